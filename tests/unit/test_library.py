"""The public API, and the records that releases must go on reading."""

import inspect
import json
import shutil
from pathlib import Path

import pytest

import yarnsubmit
from tests.compat.comparison import differences
from yarnsubmit import errors

LOCAL = yarnsubmit.Where(target="local")
RECORDS = Path(__file__).with_name("records")


def test_the_public_names_and_arguments():
    """A release may add to these, and never take away."""
    assert yarnsubmit.__all__ == [
        "Client",
        "Fetched",
        "Job",
        "JobFile",
        "LogLine",
        "Replica",
        "Resources",
        "Restarts",
        "Role",
        "Run",
        "RunDetails",
        "RunSummary",
        "Status",
        "Step",
        "Where",
        "YarnsubmitError",
        "load",
        "render",
        "submit",
        "wait",
    ]
    arguments = {
        name: list(inspect.signature(getattr(yarnsubmit, name)).parameters) for name in yarnsubmit.__all__[-4:]
    }
    assert arguments == {
        "load": ["path", "params"],
        "render": ["job", "where", "run_id"],
        "submit": [
            "job",
            "where",
            "run_id",
            "detach",
            "rerun",
            "if_running",
            "wait_timeout",
            "on_interrupt",
            "resume_from",
            "rerun_from",
        ],
        "wait": ["run", "where", "timeout"],
    }


def test_a_failed_job_is_a_status_and_all_else_an_error(shell):
    path = shell.write("job.yaml", "name: a\nparams: {code: 0}\ncommand: sleep 1; exit ${{ params.code }}\n")
    started = yarnsubmit.submit(yarnsubmit.load(path, params={"code": 3}), where=LOCAL, detach=True, run_id="r")
    status = yarnsubmit.wait(started.name, where=LOCAL)
    assert (status.state, status.exit_code, status.replicas[0].exit_code) == ("failed", 1, 3)
    with pytest.raises(errors.ConflictError):
        yarnsubmit.submit(yarnsubmit.load(path), where=LOCAL, run_id="r")
    with pytest.raises(errors.NotFoundError):
        yarnsubmit.wait("b", where=LOCAL)
    with pytest.raises(errors.UsageError):
        yarnsubmit.submit(yarnsubmit.load(path), where=LOCAL, if_running="never")
    with pytest.raises(errors.InvalidError) as raised:
        yarnsubmit.load(shell.write("bad.yaml", "name: a\ncomand: x\n"))
    assert [(problem.line, problem.code) for problem in raised.value.problems] == [(2, "unknown-key")]


@pytest.fixture
def stored(shell):
    """A two-step run that failed in its second step, as format version 1 has it."""
    return Path(shutil.copytree(RECORDS / "1/nightly-r", "home/.local/state/yarnsubmit/runs/nightly-r"))


def test_a_record_of_version_1_opens_whole_and_its_job_file_still_attaches(shell, stored):
    expected = json.loads((RECORDS / "1/status.json").read_text())
    assert differences(expected, shell("status", "nightly", "--target", "local", "-o", "json").expect(0).json) == []
    assert "attaching" in shell("submit", RECORDS / "1/job.yaml", "--target", "local", "--run-id", "r").expect(1).err


def test_a_newer_or_damaged_record_says_so_and_hides_no_other(shell, stored):
    attempt = stored / "2.attempt.json"
    attempt.write_text(attempt.read_text().replace('"version":1', '"version":2'))
    assert "newer yarnsubmit" in shell("status", "nightly-r", "--target", "local").expect(6).err
    attempt.write_text("{")
    assert "damaged" in shell("status", "nightly-r", "--target", "local").expect(6).err
    assert [run["state"] for run in shell("list", "--target", "local", "-o", "json").expect(0).json] == ["unknown"]
    shell("delete", "nightly-r", "--target", "local").expect(0)
    assert not stored.exists()


def test_prune_takes_only_what_ended_long_ago(shell, stored):
    shell("submit", shell.write("job.yaml", "name: fresh\ncommand: 'true'\n"), "--target", "local").expect(0)
    outcome = stored / "2.outcome.json"
    outcome.write_text(json.dumps(json.loads(outcome.read_text()) | {"recorded": 1}))
    prune = ("prune", "--target", "local", "--older-than")
    shell(*prune, "7").expect(2)
    assert shell(*prune, "7d", "--dry-run").expect(0).out == "nightly-r would be deleted\n"
    assert shell(*prune, "7d").expect(0).out == "nightly-r deleted\n"
    assert [run["job"] for run in shell("list", "--target", "local", "-o", "json").json] == ["fresh"]
