"""The clusters themselves, without the product: when these fail, no other failure means much."""

import json
import signal
import subprocess
import uuid

import pytest

from tests.testbed.hadoop.docker import THIN_IMAGE
from tests.testbed.system import wait_for


def service(command, image=None, resources=None):
    component = {
        "name": "main",
        "number_of_containers": 1,
        "launch_command": command,
        "restart_policy": "NEVER",
        "resource": {"cpus": 1, "memory": "256", "additional": {name: {"value": 1} for name in resources or ()}},
    }
    if image:
        component["artifact"] = {"id": image, "type": "DOCKER"}
    return {"name": f"testbed-{uuid.uuid4().hex[:8]}", "version": "1", "components": [component]}


def post(cluster, spec):
    status, reply = cluster.rest("POST", "/app/v1/services", json=spec)
    assert status == 202, reply


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("yarn-3.4.2", None),
        ("yarn-3.1.1", None),
        ("yarn-docker", THIN_IMAGE),
        ("yarn-secure", None),
        ("yarn-secure", THIN_IMAGE),
    ],
)
@pytest.mark.release_on("yarn-3.1.1", "yarn-secure")
def test_a_service_runs(clusters, name, image):
    cluster = clusters(name)
    proof = cluster.volumes / "rw" / uuid.uuid4().hex
    spec = service(f"/usr/bin/python3 -V && touch {proof} && sleep 1", image)
    if image:
        mounts = f"{proof.parent}:{proof.parent}:rw"
        spec["components"][0]["configuration"] = {"env": {"YARN_CONTAINER_RUNTIME_DOCKER_MOUNTS": mounts}}
    post(cluster, spec)
    try:
        wait_for("the container", proof.exists)
    finally:
        cluster.rest("DELETE", f"/app/v1/services/{spec['name']}")
    assert [app["user"] for app in cluster.apps(spec["name"])] == ["alice"]


@pytest.mark.parametrize("name", ["yarn-3.4.2", "yarn-secure"])
@pytest.mark.release_on("yarn-secure")
def test_hadoops_client_launches_a_service(clusters, name, tmp_path):
    cluster, spec = clusters(name), service("true")
    (tmp_path / "Yarnfile").write_text(json.dumps(spec))
    cluster.run(["yarn", "app", "-launch", spec["name"], "Yarnfile"], env=cluster.login(), cwd=tmp_path, check=True)
    assert cluster.apps(spec["name"])
    cluster.rest("DELETE", f"/app/v1/services/{spec['name']}")


@pytest.mark.parametrize("name", ["yarn-3.1.1", "yarn-secure"])
def test_files_go_to_hdfs_and_back(clusters, name):
    cluster, path = clusters(name), f"/user/alice/{uuid.uuid4().hex}"
    cluster.hdfs_put(path, "é\n", mode=0o600)
    assert cluster.hdfs_read(path) == "é\n"
    assert cluster.rest("GET", f"{cluster.webhdfs_url}/webhdfs/v1{path}?op=OPEN", user="bob")[0] == 403


@pytest.mark.parametrize("name", ["yarn-3.4.2"])
def test_signals_reach_a_client(clusters, name):
    cluster = clusters(name)
    with cluster.popen(["sh", "-c", "echo $$; exec sleep 60"], stdout=subprocess.PIPE) as client:
        assert int(client.stdout.readline()) == client.pid
        cluster.send_signal(client, signal.SIGTERM)
        assert client.wait() == -signal.SIGTERM


@pytest.mark.exclusive
@pytest.mark.parametrize("name", ["yarn-docker"])
@pytest.mark.release
def test_a_node_dies_with_its_containers(clusters, name):
    cluster, marker = clusters(name), uuid.uuid4().hex
    spec = service(f"exec -a {marker} sleep 300", THIN_IMAGE, resources=["example.com/fpga"])
    post(cluster, spec)
    try:
        wait_for("the container", lambda: cluster.processes(f"{marker} 300"))
        cluster.kill_node("node1")
        assert not cluster.processes(marker)
    finally:
        cluster.rest(
            "PUT", f"/ws/v1/cluster/apps/{cluster.apps(spec['name'])[0]['id']}/state", json={"state": "KILLED"}
        )
