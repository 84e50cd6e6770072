"""`stop` and `delete` end a job even if its record cannot be written or read."""

import subprocess

import pytest

from tests.sites import YARNSUBMIT, on, require_mount_namespace
from tests.testbed.system import checked
from yarnsubmit.errors import RefusedError
from yarnsubmit.planning.names import attempt_name, is_attempt_of

OVER_QUOTA = RefusedError("the quota is exceeded")
SLEEP = 'touch "$SHARED/started"; exec sleep 600'


@pytest.mark.parametrize("command", ["stop", "delete"])
def test_a_record_that_cannot_be_written(memory, command):
    memory.submit(memory.job(SLEEP), "--detach")
    with memory.cluster.failing("create", OVER_QUOTA):
        assert "the stop could not be recorded" in memory.run(command, memory.name).expect(0).err
    assert memory.cluster.history[0].outcome.state == "stopped"
    assert bool(memory.cluster.store.runs()) == (command == "stop")


def test_an_unrecorded_stop_between_steps_is_an_error_but_delete_works(memory):
    steps = [{"name": "one", "command": 'touch "$SHARED/started"; sleep 0.5'}, {"name": "two", "command": "true"}]
    client = memory.start("submit", memory.job(steps=steps))
    memory.await_files("started")
    client.kill()
    memory.await_nothing_left()
    with memory.cluster.failing("create", OVER_QUOTA):
        assert "may start a retry or the next step" in memory.run("stop", memory.name).expect(6).err
        memory.run("delete", memory.name).expect(0)
    assert memory.cluster.store.runs() == {}


@pytest.mark.parametrize("command", ["stop", "delete"])
def test_a_local_job_that_has_filled_the_disk(site, command):
    require_mount_namespace()
    job = site.job(f"cat /dev/zero > filler; {SLEEP}")
    script = f"""
        mkdir small; mount -t tmpfs -o size=2m small small; export YARNSUBMIT_STATE_DIR="$PWD/small"
        "$@" submit {job} --detach -q
        until [ -e shared/started ]; do sleep 0.1; done
        "$@" {command} {site.name}
    """
    argv = ["unshare", "--mount", "sh", "-ec", script, "sh", *YARNSUBMIT]
    done = checked(subprocess.run(argv, cwd=site.folder, env=site.env, capture_output=True, text=True, timeout=120))
    assert done.stdout.split()[-1] == {"stop": "stopped", "delete": "deleted"}[command]
    site.await_nothing_left()


def test_an_attempt_is_recognised_by_its_name_however_much_that_was_shortened():
    run = "fashion-mnist-with-a-long-name-2026-12-25"
    assert all(is_attempt_of(attempt_name(run, number, room), run) for number in (1, 12) for room in (16, 30, 63))
    assert not any(is_attempt_of(attempt_name(f"{run}-b", 1, room), run) for room in (16, 30, 63))


@on("yarn-3.4.2")
@pytest.mark.release
def test_an_hdfs_quota_does_not_keep_a_job_running(site):
    site.submit(site.job(SLEEP), "--run-id", "r", "--detach")
    site.await_files("started")
    record = f"{site.cluster.webhdfs_url}/webhdfs/v1/user/alice/.yarnsubmit/runs/{site.name}-r"
    assert site.cluster.rest("PUT", f"{record}?op=SETQUOTA&namespacequota=1", user=site.cluster.superuser)[0] == 200
    stopped = site.run("stop", site.name, "-o", "json").expect(0)
    assert stopped.json["state"] == "stopped" and "the stop could not be recorded" in stopped.err
    site.await_nothing_left()
    site.run("delete", site.name).expect(0)
    assert not site.record_exists(f"{site.name}-r")


@on("yarn-3.4.2")
@pytest.mark.release
@pytest.mark.exclusive
@pytest.mark.parametrize("command", ["stop", "delete"])
def test_a_dead_name_node_does_not_keep_a_job_running(site, command):
    site.submit(site.job(SLEEP), "--run-id", "r", "--detach")
    site.await_files("started")
    site.cluster.kill("namenode")
    env = site.env | {"YARNSUBMIT_HTTP_PATIENCE": "0"}
    assert f"give that run's name: {site.name}-r" in site.run(command, site.name, env=env).expect(5).err
    assert site.live_apps()
    assert f"YARN has been told to kill {site.name}-r" in site.run(command, f"{site.name}-r", env=env).expect(5).err
    site.await_nothing_left()
