"""The example workflow, run by a real Oozie server on a cluster with Kerberos."""

import json
import sys
from pathlib import Path

from tests.sites import SPECS, on
from tests.testbed.hadoop import oozie_server
from tests.testbed.system import wait_for

pytestmark = on("yarn-3.3.5")

EXAMPLE = SPECS / "oozie"
NOMINAL_TIME = "2027-01-01T02:00Z"


def run_workflow(site, job, workflow):
    """Return the workflow's final status, and its actions by name."""
    folder = f"/user/alice/apps/{site.name}"
    site.configure(kerberos=None)
    files = {
        "workflow.xml": workflow,
        "train.yaml": job,
        "yarnsubmit.yaml": (site.folder / "yarnsubmit.yaml").read_text(),
    }
    for name, text in files.items():
        site.cluster.hdfs_put(f"{folder}/{name}", text)
    properties = {
        "user.name": "alice",
        "nameNode": "hdfs://master.test:8020",
        "resourceManager": "master.test:8032",
        "oozie.wf.application.path": f"hdfs://master.test:8020{folder}",
        "runId": NOMINAL_TIME,
        "yarnsubmit": Path(sys.executable).with_name("yarnsubmit"),
    }
    workflow_id = oozie_server.start_workflow(site.cluster, properties)

    def ended():
        report = json.loads(site.cluster.rest("GET", f"{oozie_server.URL}/v2/job/{workflow_id}?show=info")[1])
        return report["status"] not in ("PREP", "RUNNING") and report

    report = wait_for("the workflow", ended, 600, pause=2)
    return report["status"], {action["name"]: action for action in report["actions"]}


def test_the_example_succeeds_and_decides_on_the_jobs_output(site):
    job = (EXAMPLE / "train.yaml").read_text().replace("name: train", f"name: {site.name}")
    status, actions = run_workflow(site, job, (EXAMPLE / "workflow.xml").read_text())
    assert status == "SUCCEEDED", actions
    assert actions["judge"]["transition"] == "done"
    (app,) = site.apps()
    assert f"native_id={app['id']}" in actions["train"]["data"]


def test_a_failed_job_takes_the_error_path_and_its_retry_attaches_to_the_same_run(site):
    job = site.job('echo ran >> "$SHARED/runs"; exit 3').read_text()
    workflow = (EXAMPLE / "workflow.xml").read_text()
    without_pauses = workflow.replace('retry-max="3" retry-interval="5"', 'retry-max="1" retry-interval="0"')
    assert without_pauses != workflow
    status, actions = run_workflow(site, job, without_pauses)
    assert (status, actions["train"]["transition"]) == ("KILLED", "failed"), actions
    assert (actions["train"]["errorCode"], actions["train"]["userRetryCount"]) == ("1", 1)
    assert site.read("runs") == "ran\n" and len(site.apps()) == 1
