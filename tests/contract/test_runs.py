"""One run per id, on every target."""

import re
import signal
import sys

from tests.sites import UNTIL_GO, on_each_target, on_each_target_and_memory

COUNT = 'echo ran >> "$SHARED/runs"; '
START_AND_WAIT = 'touch "$SHARED/started"; ' + UNTIL_GO
OVERTAKEN_BY_DELETE = """
import subprocess, sys
from yarnsubmit import Where
from yarnsubmit.context import Context
from yarnsubmit.runner.advance import refresh
from yarnsubmit.runner.connect import connect
from yarnsubmit.runner.find import find_run

_, target = connect(Where(), Context())
run = find_run(target, sys.argv[1])
subprocess.run([sys.executable, "-m", "yarnsubmit", "delete", run.name], stdout=sys.stderr, check=True)
status = refresh(target, run).status
print(status.state, status.reason, sep=": ")
"""


@on_each_target_and_memory
def test_ten_clients_with_one_id_start_one_run_and_all_get_its_outcome(site):
    job = site.job(COUNT + "sleep 2; exit 3")
    # The local target's records lie in the home folder, so there it must be the same.
    homes = [{} if site.target == "local" else {"HOME": str(site.folder / f"home{n}")} for n in range(10)]
    clients = [site.start("submit", job, "--run-id", "r", "-q", "-o", "json", env=site.env | home) for home in homes]
    statuses = [site.finish(client).expect(1).json for client in clients]
    assert {(status["native_id"], status["reason"]) for status in statuses} == {
        (statuses[0]["native_id"], "worker-0 exited with 3")
    }
    assert site.read("runs") == "ran\n"
    if site.target == "yarn":
        assert len(site.apps()) == 1


@on_each_target_and_memory
def test_conflict_rerun_and_delete(site):
    job = site.job(COUNT + "echo code ${{ params.code }}; exit ${{ params.code }}", params={"code": 3})
    run = ("--run-id", "r")
    site.submit(job, *run, code=1)
    assert site.submit(job, *run, code=1)["attempt"] == 1
    assert "--rerun" in site.run("submit", job, *run, "--set", "code=0").expect(6).err
    assert site.submit(job, *run, "--set", "code=0", "--rerun")["attempt"] == 2
    assert site.submit(job, *run, "--set", "code=0", "--rerun")["attempt"] == 2
    site.run("submit", job, *run, "--rerun").expect(6)
    assert site.read("runs") == "ran\n" * 2
    assert (site.logs(), site.logs("--attempt", "1")) == ("code 0\n", "code 3\n")

    for deleted in (True, False):
        assert site.run("delete", site.name, "-o", "json").expect(0).json["deleted"] is deleted
    site.run("status", f"{site.name}-r").expect(6)
    assert site.submit(job, *run, "--set", "code=0")["attempt"] == 1
    assert site.read("runs") == "ran\n" * 3


@on_each_target_and_memory
def test_another_client_retries_after_the_first_has_died(site):
    job = site.job(COUNT + START_AND_WAIT + '; test "$(wc -l < "$SHARED/runs")" = 2', retries=3)
    client = site.start("submit", job)
    site.await_files("started")
    client.send_signal(signal.SIGKILL)
    (site.shared / "go").touch()
    site.await_nothing_left()
    assert site.status()["state"] == "pending"
    assert site.wait(0)["attempt"] == 2
    assert site.read("runs") == "ran\n" * 2


@on_each_target_and_memory
def test_if_running_and_names_that_match_several_runs(site):
    job = site.job(COUNT + START_AND_WAIT, retries=1)
    first = site.start("submit", job, "--run-id", "a")
    site.await_files("started")
    assert site.submit(job, "--run-id", "b", "--if-running", "skip")["run_id"] == "a"
    assert f"{site.name}-a" in site.run("submit", job, "--run-id", "b", "--if-running", "fail").expect(6).err
    site.run("stop", site.name).expect(0)
    site.finish(first).expect(1)  # and a stop is not retried

    (site.shared / "go").touch()
    site.submit(job, "--run-id", "b", "--if-running", "fail")
    assert site.read("runs") == "ran\n" * 2
    assert site.status()["run_id"] == "b"
    for command in ("stop", "delete"):
        assert "2 runs" in site.run(command, site.name).expect(6).err


def test_a_suggested_command_works_as_typed(site):
    (site.folder / "yarnsubmit.yaml").unlink()
    job = site.write("job.yaml", f"name: {site.name}\ncommand: echo why; exit 3")
    hint = re.search(r"yarnsubmit (logs .*)\):", site.run("submit", job, "--target", "local").expect(1).err)
    assert site.run(*hint[1].split()).expect(0).out == "why\n"


@on_each_target
def test_a_run_that_is_deleted_after_its_record_was_read_has_been_stopped(site):
    site.submit(site.job(START_AND_WAIT), "--detach")
    site.await_files("started")
    out, _ = site.measure(site.name, program=[sys.executable, "-c", OVERTAKEN_BY_DELETE])
    assert out == "stopped: it was deleted\n"
