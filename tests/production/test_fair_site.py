"""A real site with the FairScheduler, IndexedFile logs, and a ResourceManager that has restarted and forgets."""

import json
from contextlib import suppress

import pytest

from tests.doctor.findings import examined
from tests.sites import UNTIL_GO, on
from tests.testbed.system import wait_for

pytestmark = on("yarn-fair")


def without_history_server(site):
    """Ended jobs' logs must then come from the aggregated files."""
    site.configure(resource_managers=site.cluster.rm_urls, webhdfs=[site.cluster.webhdfs_url])
    del site.env["HADOOP_CONF_DIR"]


def await_aggregated_and_forgotten(site, app_id):
    cluster = site.cluster
    folder = f"/tmp/logs/alice/bucket-logs-ifile/{app_id[-4:]}/{app_id}"

    def is_aggregated():
        with suppress(FileNotFoundError):
            files = json.loads(cluster.webhdfs("GET", folder, "op=LISTSTATUS"))["FileStatuses"]["FileStatus"]
            on_nodes = list(cluster.state.glob(f"node*/logs/{app_id}/*/*"))
            return files and not on_nodes and not any(file["pathSuffix"].endswith(".tmp") for file in files)

    def is_forgotten():
        # It remembers one ended application. One that is rejected at once is the cheapest way to displace that.
        component = {"name": "a", "number_of_containers": 1, "launch_command": "true", "resource": {"memory": "128"}}
        service = {"name": site.name, "version": "1", "components": [component]}
        cluster.rest("POST", "/app/v1/services", "bob", service)
        return cluster.rest("GET", f"/ws/v1/cluster/apps/{app_id}")[0] == 404

    wait_for("the aggregation", is_aggregated, pause=1)
    wait_for("the ResourceManager to forget", is_forgotten, pause=1)


def test_a_job_in_a_replaced_queue_keeps_its_outcome_and_logs_when_it_is_forgotten(site):
    without_history_server(site)
    result = site.run("submit", site.job("seq 30000; exit 3", queue="mll"), "--detach", "-q", "-o", "json").expect(0)
    assert "is in the queue root.alice instead of mll" in result.err
    await_aggregated_and_forgotten(site, result.json["native_id"])
    status = site.wait(1)
    assert status["reason"] == "worker-0 exited with 3"
    assert status["replicas"][0]["native_id"].startswith("container_e")
    assert site.logs().split() == [str(number) for number in range(1, 30001)]


@pytest.mark.release
def test_a_forgotten_job_that_timed_out_has_failed(site):
    without_history_server(site)
    app_id = site.submit(site.job("sleep 600", timeout="25s"), "--detach")["native_id"]
    site.await_nothing_left()
    await_aggregated_and_forgotten(site, app_id)
    assert site.wait(1)["reason"] == "timed out after 25s"


def test_what_the_scheduler_cannot_do_is_refused_at_once(site):
    rejected = site.run("submit", site.job("true"), "--user", "bob", "--run-id", "r").expect(6)
    assert "placement rules" in rejected.err and "try again" not in rejected.err
    assert not site.record_exists(f"{site.name}-r", "bob")
    site.configure(placement_constraints=True, nodes={"ssd=true": {"attribute": "disk=ssd"}})
    constrained = site.run("submit", site.job("true", nodes={"ssd": "true"})).expect(6)
    assert "FairScheduler ignores placement constraints" in constrained.err


@pytest.mark.release
def test_a_request_that_the_queue_can_never_grant_fails_at_once(site):
    status = site.submit(site.job("true", queue="no-gpus", resources={"memory": "256Mi", "gpus": 1}), code=1)
    assert "YARN will never grant what it asks for" in status["reason"] and "root.no-gpus" in status["reason"]


@pytest.mark.release
@pytest.mark.parametrize("restarts", [None, 1])
def test_a_launch_that_fails_in_the_master_ends_the_job_and_quotes_the_exception(site, restarts):
    job = site.job(UNTIL_GO, replicas=2, restarts=restarts)
    service = site.run("render", job, "--run-id", "r").expect(0).json
    folder = f"/tmp/hadoop-root/.yarn/services/{service['name']}/components/{service['version']}/worker/worker-1"
    site.cluster.webhdfs("PUT", folder, "op=MKDIRS&permission=755", "bob")  # so worker-0's folder cannot be made
    status = site.submit(job, "--run-id", "r", code=1)
    assert status["failed_replica"] == (None if restarts else "worker-0")
    assert "could not be started" in status["reason"] and "Permission denied: user=alice" in status["reason"]


@pytest.mark.release
@pytest.mark.exclusive
def test_doctor_finds_a_launch_folder_that_cannot_be_written(site):
    folder = "/tmp/hadoop-root/.yarn/services"
    site.cluster.webhdfs("PUT", folder, "op=SETPERMISSION&permission=755", "root")
    try:
        found = examined(site, code=6)["launch folder"]
    finally:
        site.cluster.webhdfs("PUT", folder, "op=SETPERMISSION&permission=1777", "root")
    assert found["state"] == "failed" and folder in found["found"]


@pytest.mark.release
@pytest.mark.exclusive
def test_a_job_for_the_only_gpu_node_may_be_submitted_again_when_that_is_back(site):
    site.cluster.kill("node2")
    wait_for("the loss of node2", lambda: "node2" in site.cluster.rest("GET", "/ws/v1/cluster/nodes?states=LOST")[1])
    result = site.run("submit", site.job("true", resources={"gpus": 1})).expect(5)
    assert "no node with GPUs is up" in result.err
