"""A real cluster with Kerberos that is reached through Knox or HttpFS, and has three NameNodes."""

import json
import os
import signal
import time

import pytest

from tests.doctor.findings import examined
from tests.hadoop.on_edge import connect_here, on_edge, outcome
from tests.production.support import check_two_workers_with_artifacts, plain_service, two_workers_with_artifacts
from tests.sites import on
from tests.testbed.hadoop import httpfs, knox
from tests.testbed.hadoop.docker import THIN_IMAGE
from tests.testbed.system import wait_for

pytest.importorskip("requests_kerberos")
pytestmark = on("yarn-gateways")


def name_nodes(site):
    """The Observer comes first."""
    return [site.cluster.name_node_url(daemon) for daemon in ("observer", "namenode", "namenode2")]


def behind_knox(site):
    """The client has a password, and neither a ticket nor Hadoop's configuration."""
    site.env = {key: value for key, value in site.cluster.env().items() if key != "HADOOP_CONF_DIR"}
    site.configure(
        resource_managers=[f"{knox.URL}/resourcemanager"],
        services_api=[f"{knox.URL}/yarn-services"],
        webhdfs=[f"{knox.URL}/webhdfs"],
        login={"username": "alice", "password_file": str(site.write("password", knox.PASSWORD, 0o600))},
        kerberos=None,
    )


def behind_httpfs(site):
    site.configure(webhdfs=[httpfs.URL])


@pytest.mark.parametrize("gateway", [behind_knox, behind_httpfs])
def test_two_workers_with_artifacts_run_through_a_gateway_once_containers_have_an_address(site, gateway):
    gateway(site)
    job = two_workers_with_artifacts(site)
    assert "container_webhdfs" in site.run("submit", job).expect(6).err
    assert examined(site, job, code=6)["hdfs for containers"]["state"] == "failed"
    assert not site.apps()
    site.configure(container_webhdfs=name_nodes(site))
    check_two_workers_with_artifacts(site)
    site.run("delete", site.name).expect(0)


def test_behind_knox_a_memory_kill_that_is_answered_with_exit_0_is_a_failure(site):
    behind_knox(site)
    greedy = "import os, signal, time; signal.signal(15, lambda *_: os._exit(0)); print('filling', flush=True); "
    greedy += "held = b'x' * 2**29; time.sleep(99)"
    (site.shared / "greedy.py").write_text(greedy)
    status = site.submit(plain_service(site, f"exec /usr/bin/python3 {site.shared}/greedy.py"), code=1)
    assert "was killed for using more than" in status["reason"]
    assert "filling" in site.logs()


def test_behind_knox_a_job_whose_master_is_slow_to_end_has_not_missed_its_start_timeout(site):
    behind_knox(site)
    command = 'touch "$SHARED/started"; until [ -e "$SHARED/go" ]; do sleep 0.2; done'
    status = site.submit(site.job(command, start_timeout="1s"), "--detach")
    site.await_files("started")
    assert "cannot be read yet" in site.run("logs", site.name).expect(0).err
    client = site.start("wait", site.name)
    assert any(b"is running" in line for line in client.stderr)
    masters = site.master_pids(status["native_id"])
    assert masters
    try:
        for pid in masters:
            os.kill(pid, signal.SIGSTOP)
        (site.shared / "go").touch()
        time.sleep(20)  # longer than a client takes to confirm a start timeout
    finally:
        for pid in site.master_pids(status["native_id"]):
            os.kill(pid, signal.SIGCONT)
    assert "pending" not in site.finish(client).expect(0).err


def write_late(ca_bundle, folder):
    hdfs = connect_here({"webhdfs": [httpfs.URL], "ca_bundle": ca_bundle}).hdfs
    return outcome(lambda: hdfs.create_once(f"{folder}/1.outcome.json", b"{}"))


def test_a_late_write_through_httpfs_does_not_bring_back_a_deleted_folder(site):
    folder = f"/user/alice/{site.name}"
    assert "has just been deleted" in on_edge(site.cluster, write_late, site.cluster.ca_bundle, folder, env=site.env)
    assert site.cluster.rest("GET", f"{site.cluster.webhdfs_url}/webhdfs/v1{folder}?op=GETFILESTATUS")[0] == 404


def test_an_observer_that_is_listed_first_is_never_believed(site):
    site.configure(webhdfs=name_nodes(site), ca_bundle=None)
    site.env["REQUESTS_CA_BUNDLE"] = str(site.cluster.ca_bundle)  # the agent needs this CA too
    site.cluster.hdfs_put(probe := f"/user/alice/{site.name}", "new")
    stale = site.cluster.rest("GET", f"{name_nodes(site)[0]}/webhdfs/v1{probe}?op=GETFILESTATUS")
    assert stale[0] == 404, f"the Observer should answer with old data: {stale}"
    check_two_workers_with_artifacts(site, files={"probe": f"hdfs://{probe}"})


def test_replicas_in_docker_meet_although_the_default_network_is_not_the_hosts(site):
    assert site.submit(site.job("test -e /.dockerenv", image=THIN_IMAGE, replicas=2))["state"] == "succeeded"


def test_behind_knox_an_entrypoint_that_swallows_the_agent_is_a_failure(site):
    behind_knox(site)
    site.configure(container_webhdfs=name_nodes(site))
    site.write("image/Dockerfile", f'FROM {THIN_IMAGE}\nENTRYPOINT ["/usr/bin/true"]\n')
    site.cluster.build_image(image := f"localhost/{site.name}:1", site.folder / "image")
    assert "ENTRYPOINT swallowed it" in site.submit(site.job("true", image=image, replicas=2), code=1)["reason"]


@pytest.mark.exclusive
def test_a_job_survives_sigkill_of_the_active_name_node_during_a_save(site):
    cluster = site.cluster
    site.configure(webhdfs=name_nodes(site))
    command = "mkdir model; head -c 400M /dev/urandom > model/w; sha256sum < model/w > $SHARED/sum"
    client = site.start(
        "submit", site.job(command, artifacts=["model"], resources={"memory": "1Gi"}), "--run-id", "r", "-o", "json"
    )
    saves = f"/user/alice/.yarnsubmit/runs/{site.name}-r/artifacts"

    def saved_files():
        _, body = cluster.rest("GET", f"{cluster.webhdfs_url}/webhdfs/v1{saves}?op=LISTSTATUS")
        return [row["pathSuffix"] for row in json.loads(body).get("FileStatuses", {}).get("FileStatus", ())]

    during_save = wait_for("the save to begin", saved_files, 300, pause=0.05)
    cluster.kill("namenode")
    assert not any(name.endswith(".json") for name in during_save), "the save had not finished"
    cluster.make_name_node("namenode2", "active")

    assert site.finish(client).expect(0).json["artifacts"] == ["model"]
    site.run("fetch", site.name, "--to", "fetched").expect(0)
    with (site.folder / "fetched/model/w").open("rb") as fetched:
        assert cluster.run(["sha256sum"], input=fetched.read(), text=False).stdout.decode() == site.read("sum")
    assert len(site.apps()) == 1
