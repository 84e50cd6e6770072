"""`submit --detach` of a job that needs a client."""

import os
import re
import signal
from pathlib import Path

import pytest

from tests.sites import UNTIL_GO, on_each_target
from tests.testbed import processes
from tests.testbed.system import wait_for

STEPS = [
    {"name": "one", "command": f'umask 0; echo one >> "$SHARED/runs"; {UNTIL_GO}'},
    {"name": "two", "command": 'echo two >> "$SHARED/runs"; [ $YARNSUBMIT_ATTEMPT = 2 ]', "retries": 1},
]


def detach(site, job, **options):
    """Returns the background client's log and its process id."""
    client = site.start("submit", job, "--detach", "--run-id", "r", **options)
    log = Path(re.search(r"it logs to (\S+)", site.finish(client).expect(0).err)[1])
    return log, int(wait_for("its first line", lambda: re.findall(r"process (\d+) is waiting", log.read_text()))[-1])


@on_each_target
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
def test_a_background_client_outlives_the_login_and_finishes_the_run(site):
    job = site.job(steps=STEPS)
    site.env["YARNSUBMIT_STATE_DIR"] = str(site.folder / "state")
    log, pid = detach(site, job, start_new_session=True)
    assert os.getsid(pid) != site.clients[-1].pid  # The hang-up of a terminal goes to its session.
    assert detach(site, job) == (log, pid)
    assert site.status()["notes"] == []
    (site.shared / "go").touch()
    wait_for("its end", lambda: f"{site.name}-r succeeded" in log.read_text(), 300)
    assert site.read("runs").split() == ["one", "two", "two"]
    wait_for("its exit", lambda: not processes.read(pid, "cmdline"))
    if site.target == "local":  # On a cluster, this would remove the runs of other tests.
        site.run("prune", "--older-than", "0s").expect(0)
        assert not log.exists()


def test_status_says_when_the_client_has_died_and_a_wait_takes_over(site):
    log, pid = detach(site, site.job(steps=STEPS))
    os.kill(pid, signal.SIGKILL)
    (note,) = wait_for("the note", lambda: site.status()["notes"])
    assert str(log) in note and f"the run needs a client to go on: yarnsubmit wait {site.name}-r" in note
    waiting = site.start("wait", site.name)
    wait_for("the note to go", lambda: not site.status()["notes"])
    (site.shared / "go").touch()
    site.finish(waiting).expect(0)
    assert site.read("runs").split() == ["one", "two", "two"]


def test_a_job_that_needs_no_client_gets_none(site):
    done = site.run("submit", site.job(steps=[{"name": "one", "command": "true"}], restarts=1), "--detach").expect(0)
    assert "background" not in done.err and not list(site.folder.glob("home/**/clients/*"))


def test_a_client_that_cannot_start_is_an_error_that_says_how_to_go_on(site):
    site.write("home/.local/state/yarnsubmit/clients", "not a folder")
    done = site.run("submit", site.job(steps=STEPS), "--detach", "--run-id", "r").expect(5)
    assert f"go on with: yarnsubmit wait {site.name}-r" in done.err
