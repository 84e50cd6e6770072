"""Native Yarnfiles, Hadoop's own client, the library, and a cluster of which only the ResourceManager is known."""

import json
import sys

import pytest

from tests.sites import SPECS, on
from tests.testbed.system import wait_for

both_versions = on("yarn-3.4.2", "yarn-3.1.1")


def yarnfile(site, **component):
    service = json.loads((SPECS / "hello.json").read_text()) | {"name": site.name}
    service["components"][0] |= component
    return site.write("service.json", json.dumps(service))


@both_versions
@pytest.mark.release_on("yarn-3.1.1")
def test_a_finished_yarnfile_of_ours_is_replaced(site):
    assert "hello from a native Yarnfile\n" in site.run("submit", yarnfile(site), "--run-id", "a").expect(0).err
    status = site.submit(yarnfile(site, launch_command="echo first; echo why >&2; echo last; exit 3"), code=1)
    assert (status["name"], status["reason"]) == (site.name, "greeter-0 exited with 3")
    logs = site.run("logs", site.name).expect(0)
    assert sorted((logs.out + logs.err).split()) == ["first", "last", "why"]
    assert site.submit(yarnfile(site), "--run-id", "a")["attempt"] == 1  # as a scheduler's late retry
    assert len(site.apps()) == 2
    site.run("delete", site.name).expect(0)
    assert not site.service_exists(site.name) and not site.record_exists(site.name)


@on("yarn-3.4.2")
@pytest.mark.release
def test_a_long_running_service_is_a_success_once_stable(site):
    quick = {"configuration": {"properties": {"yarn.service.default-readiness-check.enabled": "false"}}}
    path = yarnfile(site, restart_policy="ALWAYS", launch_command="sleep 600", **quick)
    assert site.submit(path)["state"] == "running"
    assert site.submit(path, "--if-running", "skip")["state"] == "running"
    assert "still running" in site.run("submit", path).expect(6).err
    assert site.run("stop", site.name, "-o", "json").expect(0).json["state"] == "stopped"
    assert len(site.apps()) == 1 and not site.live_apps()


@on("yarn-3.4.2", "yarn-3.1.1", "yarn-docker")
@pytest.mark.release_on("yarn-docker")
def test_hadoops_own_client_launches_what_render_printed(site):
    site.write("src/hello.sh", 'echo "$1 $X" > "$SHARED/ran"; chmod a+r "$SHARED/ran"')
    job = site.job(["sh", "hello.sh", "a }} b"], code="src", env={"X": '"$y"'})
    rendered = site.run("render", job, "--stage").expect(0).out
    assert rendered == site.run("render", job).expect(0).out
    site.cluster.run(["yarn", "app", "-launch", site.name, site.write("rendered.json", rendered)], check=True)
    wait_for("the job to end", lambda: site.apps() and not site.live_apps(), 300, pause=1)
    assert site.read("ran") == 'a }} b "$y"\n'
    user = site.apps()[0]["user"]  # Hadoop 3.1.1's client ignores HADOOP_USER_NAME
    assert site.run("wait", site.name, "--user", user).expect(0).out == f"{site.name} succeeded\n"  # with no record


@on("yarn-3.4.2")
def test_with_only_a_resource_manager_one_replica_runs_without_a_record(site):
    env = {name: value for name, value in site.env.items() if name != "HADOOP_CONF_DIR"}
    rm = ("--rm", site.cluster.rm_urls[0])
    assert "webhdfs" in site.run("submit", site.job("true", replicas=2), *rm, env=env).expect(3).err

    job = site.job('echo ran >> "$SHARED/runs"; echo hello; exit 3')
    for notice in ("no record", "submitted before"):
        result = site.run("submit", job, "--run-id", "r", *rm, env=env).expect(1)
        assert "worker-0 exited with 3" in result.err and "hello\n" in result.err
        assert result.err.count(notice) == 1
    assert site.read("runs") == "ran\n"
    assert f"{site.name}-r " in site.run("list", *rm, env=env).expect(0).out
    site.run("delete", f"{site.name}-r", *rm, env=env).expect(0)
    site.run("status", f"{site.name}-r", *rm, env=env).expect(6)


@on("yarn-3.4.2")
def test_the_typed_models_run_as_a_library(site):
    program = f"""
import yarnsubmit
from yarnsubmit.services import Component, Resource, Service

worker = Component(
    name="worker", number_of_containers=1, restart_policy="NEVER", launch_command="true",
    resource=Resource.of(memory=256, gpus=1),
)
started = yarnsubmit.submit(Service(name="{site.name}", version="1", components=[worker]), detach=True)
status = yarnsubmit.wait(started.name)
print(status.state, status.replicas[0].node)
"""
    assert (
        site.cluster.run([sys.executable, "-c", program], cwd=site.folder, check=True).stdout
        == "succeeded node2.test\n"
    )
