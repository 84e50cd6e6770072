"""`stop_grace`: one SIGTERM, the time to write a checkpoint, and no success."""

import os
import signal

import pytest

from tests.long_jobs.support import agent_of, fetched, take_container
from tests.sites import on, on_each_target
from tests.testbed.system import wait_for

HANDLER = """
import os, signal, sys, time
me, shared, signals = os.environ["YARNSUBMIT_INDEX"], os.environ["SHARED"], []
os.umask(0)
if os.path.exists("state"):
    sys.exit(open("state").read() != "1 signal")
signal.signal(signal.SIGTERM, lambda *_: signals.append(1))
open(f"{shared}/started-{me}", "w").close()
while not signals:
    if me == "1" and os.path.exists(f"{shared}/crash"):
        sys.exit(3)
    time.sleep(0.05)
open(f"{shared}/signalled-{me}", "w").close()
time.sleep(float(sys.argv[1]))
print("saving")
with open("state", "w") as file:
    file.write(f"{len(signals)} signal")
"""


def handler_job(site, seconds, command="python3 handler.py", **keys):
    site.write("src/handler.py", HANDLER)
    return site.job(f"{command} {seconds}", code="src", artifacts=["state"], **{"stop_grace": "60s"} | keys)


def expect_checkpoint(site):
    assert fetched(site, "state", "--last-good").read_text() == "1 signal"
    site.await_nothing_left()
    if site.target == "yarn":
        assert [app["finalStatus"] in ("FAILED", "KILLED") for app in site.apps()] == [True]


@on_each_target
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
@pytest.mark.parametrize("restarts", [0, pytest.param(1, marks=pytest.mark.release)])
def test_a_slow_handler_finishes_on_stop_even_while_a_client_waits(site, restarts):
    client = site.start("submit", handler_job(site, 10, replicas=2, restarts=restarts), "-o", "json")
    site.await_files("started-0", "started-1")
    wait_for("the status", lambda: site.status()["state"] == "running", pause=1)
    stopped = site.run("stop", site.name, "-o", "json").expect(0)
    assert "has up to 1m to finish" in stopped.err
    for status in (stopped.json, site.finish(client).expect(1).json):
        assert (status["state"], status["reason"]) == ("stopped", "it was stopped with `yarnsubmit stop`")
        assert [(each["state"], each["exit_code"]) for each in status["replicas"]] == [("stopped", 0)] * 2
    expect_checkpoint(site)


@on_each_target
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
def test_a_slow_handler_finishes_before_the_timeout_with_no_client(site):
    seconds, grace, timeout = (1, "5s", "9s") if site.target == "local" else (10, "20s", "1m10s")
    site.submit(handler_job(site, seconds, stop_grace=grace, timeout=timeout), "--detach")
    site.await_files("signalled-0")
    site.await_nothing_left()
    status = site.wait(1)
    assert (status["state"], status["reason"]) == ("failed", f"timed out after {timeout}")
    expect_checkpoint(site)


@on_each_target
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
def test_stop_now_cuts_the_grace_period_short(site):
    site.submit(handler_job(site, 3000, stop_grace="50m", timeout="1h"), "--detach")
    site.await_files("started-0")
    wait_for("the status", lambda: site.status()["state"] == "running", pause=1)
    patient = site.start("stop", site.name)
    site.await_files("signalled-0")
    assert site.run("stop", "--now", site.name, "-o", "json").expect(0).json["state"] == "stopped"
    site.finish(patient).expect(0)
    site.await_nothing_left()


LAUNCHER = """
import signal, subprocess, sys, time
worker = subprocess.Popen(["python3", "handler.py", "1"], start_new_session=True)
signal.signal(signal.SIGTERM, lambda *_: time.sleep(0.3) or worker.terminate())
sys.exit(worker.wait())
"""


@pytest.mark.parametrize(
    "command",
    [
        "python3 handler.py",
        "python3 handler.py 1; exit $? #",
        "bash -o pipefail -ec 'python3 handler.py 1 2>&1 | tee log' #",
        "python3 launcher.py; exit $? #",
    ],
    ids=["alone", "under a shell", "with tee", "under a launcher"],
)
def test_the_checkpoint_of_a_handler_is_restored_after_a_peer_has_failed(site, command):
    site.write("src/launcher.py", LAUNCHER)
    job = handler_job(site, 1, command, replicas=2, restarts={"limit": 1, "delay": "0s"})
    client = site.start("submit", job, "-o", "json")
    site.await_files("started-0", "started-1")
    (site.shared / "crash").touch()
    assert site.finish(client).expect(0).json["restarts"] == 1


def test_what_a_command_without_a_handler_leaves_is_not_restored(site):
    """Its helper exits with 0, as the resource tracker of `multiprocessing` does."""
    helper = '(trap "sleep 0.3; exit 0" TERM; touch "$SHARED/started"; while :; do sleep 0.1; done) & '
    script = f"exec 3> state; printf hal >&3; {helper} exec sleep 600"
    site.submit(site.job(script, artifacts=["state"], stop_grace="1m"), "--detach")
    site.await_files("started")
    wait_for("the status", lambda: site.status()["state"] == "running")
    site.run("stop", site.name).expect(0)
    assert "will not be restored" in site.logs()
    assert (fetched(site, "state").read_text(), fetched(site, "state", "--last-good")) == ("hal", None)


def test_a_checkpoint_is_saved_in_the_grace_period_even_if_the_command_must_be_killed(site):
    script = "trap 'echo last > state' TERM; touch \"$SHARED/started\"; while :; do sleep 0.1; done"
    site.submit(site.job(script, artifacts=["state"], stop_grace="7s", save_every="1h"), "--detach")
    site.await_files("started")
    wait_for("the status", lambda: site.status()["state"] == "running")
    assert site.run("stop", site.name, "-o", "json").expect(0).json["replicas"][0]["exit_code"] == 137
    assert fetched(site, "state", "--last-good").read_text() == "last\n"


@on_each_target
@pytest.mark.release
def test_the_lead_gets_its_grace_period_when_a_peers_container_is_killed(site):
    seconds = 100 if site.target == "kubernetes" else 50  # longer than a client or YARN would otherwise wait
    client = site.start("submit", handler_job(site, seconds, replicas=2, stop_grace="3m"), "-o", "json")
    site.await_files("started-0", "started-1")
    os.kill(agent_of(site, "worker-1"), signal.SIGKILL)
    assert site.finish(client).expect(1).json["failed_replica"] == "worker-1"
    expect_checkpoint(site)


@on("kubernetes")
@pytest.mark.release
def test_an_evicted_lead_gets_its_grace_period(site):
    site.submit(handler_job(site, 35, restarts=1), "--detach")
    site.await_files("started-0")
    take_container(site, "worker-0")
    assert site.wait(0)["restarts"] == 1
