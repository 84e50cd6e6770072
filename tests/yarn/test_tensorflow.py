"""The examples, with real TensorFlow and TensorBoard."""

import json
import re
import subprocess

import pytest
import yaml

from tests.sites import SPECS, on, tensorflow_path
from tests.testbed.system import wait_for

pytestmark = pytest.mark.tensorflow

# Only one node has each of these.
ON_NODE_1 = {"resources": {"extra": {"example.com/fpga": 1}}}
ON_NODE_2 = {"resources": {"gpus": 1}}


def example(site, name, **keys):
    site.configure(env={"PATH": tensorflow_path(), "TEST_MARK": site.name})
    job = yaml.safe_load((SPECS / name).read_text()) | {"name": site.name, "code": str(SPECS / "digits")} | keys
    return site.write("job.json", json.dumps({key: value for key, value in job.items() if value is not None}))


def nodes(status):
    return {replica["node"] for replica in status["replicas"]}


@on("local", "yarn-3.4.2")
@pytest.mark.release_on("yarn-3.4.2")
def test_two_workers_end_with_equal_weights(site):
    apart = {"replicas": None, "roles": {"chief": ON_NODE_1, "worker": ON_NODE_2}} if site.target == "yarn" else {}
    status = site.submit(example(site, "digits.yaml", **apart))
    results = re.findall(r"workers: 2, weights: (\w+), accuracy: ([\d.]+)", site.logs())
    assert len(results) == 2 and results[0] == results[1]
    assert float(results[0][1]) > 0.9
    assert nodes(status) == ({"node1.test", "node2.test"} if apart else {"localhost"})


@on("local", "yarn-3.4.2")
@pytest.mark.release
def test_a_parameter_server_job_trains_and_ends(site):
    roles = {"chief": {}, "worker": {"replicas": 1, **ON_NODE_2}, "ps": ON_NODE_1}
    status = site.submit(example(site, "digits-ps.yaml", **{"roles": roles} if site.target == "yarn" else {}))
    assert float(re.search(r"accuracy: ([\d.]+)", site.logs("--replica", "chief-0"))[1]) > 0.85
    assert len(nodes(status)) == (2 if site.target == "yarn" else 1)
    site.await_nothing_left()


def scalars(site, url, run="."):
    argv = ["curl", "-sf", "--noproxy", "*", f"{url}data/plugin/scalars/scalars?run={run}&tag=accuracy"]
    return json.loads(subprocess.run(site.command(argv), capture_output=True, text=True).stdout or "[]")


@on("yarn-docker")
@pytest.mark.release
def test_tensorboard_serves_a_running_jobs_scalars_and_a_viewer_does_afterwards(site):
    job = example(
        site,
        "digits.yaml",
        image=site.image,
        replicas=1,
        command="python train.py --epochs 3 && until [ -e /logs/go ]; do sleep 0.2; done",
        volumes={"shared": "/logs"},
        tensorboard={"logdir": "${{ volumes.shared }}/${{ run.id }}"},
    )
    name = site.submit(job, "--detach")["name"]
    url = wait_for("TensorBoard's address", lambda: site.status()["tensorboard"], 400, pause=3)
    wait_for("the scalars", lambda: len(scalars(site, url)) == 3, 300, pause=2)
    (link,) = json.loads(site.cluster.rest("GET", f"/app/v1/services/{name}")[1])["quicklinks"].values()
    assert url in site.cluster.run(["curl", "-sL", link]).stdout
    (site.shared / "go").touch()
    assert site.wait(0)["tensorboard"] is None
    site.await_nothing_left()

    url = site.run("tensorboard", name, "--timeout", "10m").expect(0).out.strip()
    wait_for("the scalars", lambda: len(scalars(site, url)) == 3, 300, pause=2)
    site.run("stop", f"{site.name}-tensorboard").expect(0)


@on("local")
def test_without_a_volume_tensorboard_runs_beside_the_lead(site):
    command = f"python train.py --epochs 2 && until [ -e {site.shared}/go ]; do sleep 0.2; done"
    site.submit(example(site, "digits.yaml", replicas=1, command=command, tensorboard=True), "--detach")
    url = wait_for("TensorBoard's address", lambda: site.status()["tensorboard"], 400, pause=2)
    wait_for("the scalars", lambda: len(scalars(site, url)) == 2, 300, pause=2)
    (site.shared / "go").touch()
    site.wait(0)
    site.await_nothing_left()
    assert "kept no logs" in site.run("tensorboard", site.name).expect(6).err


@on("local", "yarn-3.4.2", "kubernetes")
@pytest.mark.release
def test_a_viewer_shows_the_events_among_a_runs_artifacts(site):
    script = (
        "import tensorflow as tf; writer = tf.summary.create_file_writer('logs'); writer.set_as_default();"
        "tf.summary.scalar('accuracy', 0.5, step=1); writer.close()"
    )
    keys = {"artifacts": ["logs"], "resources": {"memory": "2Gi"}, "env": {"PATH": tensorflow_path()}}
    name = site.submit(site.job(["python", "-c", script], **keys))["name"]
    url = site.run("tensorboard", name, "--timeout", "10m").expect(0).out.strip()
    if site.target == "kubernetes":
        (pod,) = [pod for pod in site.objects("pods") if pod["status"]["phase"] == "Running"]
        url = f"http://{pod['status']['podIP']}:6006/"
    assert wait_for("the scalars", lambda: scalars(site, url, run="logs"), 300, pause=2)[0][1:] == [1, 0.5]
    site.run("stop", f"{site.name}-tensorboard").expect(0)


@on("yarn-3.1.1")
@pytest.mark.release
def test_a_tensorboard_that_fails_or_is_never_placed_changes_nothing(site):
    nowhere = {"gpus": 1, "extra": {"example.com/fpga": 1}}
    for run, resources in (("fails", {"memory": 256}), ("unplaced", nowhere)):  # PATH has no tensorboard
        job = site.job("sleep 5", tensorboard={"logdir": "/shared/logs", "resources": resources})
        site.submit(job, "--run-id", run)
    site.await_nothing_left()
