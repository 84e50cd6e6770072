"""What a cluster cannot run gets its own message, and leaves no name taken."""

import socket

import pytest

from tests.sites import on

REFUSALS = [
    ({"queue": "mll"}, 'the cluster has no queue "mll" that takes jobs; did you mean "ml"?'),
    (
        {"resources": {"memory": "64Gi"}},
        "asks for 64Gi of memory, and this cluster's maximum for one container is 16Gi",
    ),
    ({"resources": {"cpus": 17}}, "asks for 17 cores, and this cluster's maximum for one container is 16"),
    ({"resources": {"gpus": 6}}, "asks for 6 GPUs, and this cluster's maximum for one container is 4"),
    (
        {"resources": {"extra": {"example.com/fgpa": 1}}},
        'does not count; check the name; did you mean "example.com/fpga"?',
    ),
    ({"files": {"x": "hdfs:///no/such"}}, "there is no file hdfs:///no/such"),
]


@on("yarn-3.4.2", "yarn-3.1.1")
def test_each_refusal_is_explained_and_the_run_id_stays_free(site):
    name = f"{site.name}-r"
    for keys, message in REFUSALS:
        assert message in site.run("submit", site.job("true", **keys), "--run-id", "r").expect(6).err
        assert not site.service_exists(name) and not site.record_exists(name)
    status = site.submit(site.job("true", queue="mll"), "--run-id", "r", "--queue", "ml")
    assert [app["queue"].removeprefix("root.") for app in site.apps() if app["id"] == status["native_id"]] == ["ml"]
    again = ("submit", "job.json", "--run-id", "r", "--queue")
    assert "does not apply" not in site.run(*again, "root.ml").expect(0).err
    assert "the queue default does not apply" in site.run(*again, "default").expect(0).err


@on("yarn-3.1.1")
def test_a_spec_that_hadoop_3_1_1_could_not_read_back_is_refused(site):
    job = site.job("true", env={"LONG": "x" * 70_000})
    assert "cannot start a spec this large" in site.run("submit", job).expect(6).err
    assert not site.apps()


@on("yarn-3.4.2")
def test_a_service_that_is_not_ours_is_left_alone(site):
    name = f"{site.name}-r"
    component = {"name": "c", "number_of_containers": 1, "launch_command": "true", "resource": {"memory": "256"}}
    saved = {"name": name, "version": "1", "state": "STOPPED", "components": [component]}
    assert site.cluster.rest("POST", "/app/v1/services", json=saved)[0] == 202
    assert "not this run's" in site.run("submit", site.job("true"), "--run-id", "r").expect(6).err
    assert site.service_exists(name) and not site.record_exists(name)


@pytest.fixture
def closed_port():
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def test_an_unreachable_resource_manager(site, closed_port):
    site.configure(target="yarn", resource_managers=f"http://127.0.0.1:{closed_port}")
    result = site.run("submit", site.job("true"), env=site.env | {"YARNSUBMIT_HTTP_PATIENCE": "0"}).expect(5)
    assert f"127.0.0.1:{closed_port}" in result.err and "refused" in result.err
