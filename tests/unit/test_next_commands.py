"""A command that a message suggests can be typed as it is, and reaches the same cluster."""

import re
import shlex
import signal

import pytest

from tests.hadoop.servers import INFO, Answer, Server
from tests.sites import UNTIL_GO

JOB = {"name": "train", "params": {"code": "0", "api_key": ""}, "command": "echo hello; exit ${{ params.code }}"}
LOCAL = ("--target", "local")


@pytest.fixture
def empty_yarn(monkeypatch):
    def answer(seen):
        if "/services/" in seen.path:
            return Answer(404, {"diagnostics": "Service train-r not found", "code": 404004})
        return Answer(200, {"apps": None}) if seen.path.endswith("/apps") else INFO

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = Server(answer)
    yield server
    server.stop()


@pytest.fixture
def other_default(shell, empty_yarn):
    """The default profile is for another cluster, which a suggested command must not ask."""
    prod = {"target": "yarn", "resource_managers": [empty_yarn.url]}
    shell.write("yarnsubmit.yaml", {"default": "prod", "profiles": {"prod": prod, "laptop": {"target": "local"}}})
    yield
    assert empty_yarn.seen == []


def suggested(result):
    """Each suggested command's words, by its name."""
    lines = re.findall(r"(?m)yarnsubmit ([a-z]+ .*?)(?:`|\):?$|$)", result.err)
    return {line.split()[0]: shlex.split(line) for line in lines}


@pytest.mark.parametrize(
    ("words", "variables", "options"),
    [
        ("job.yaml --target local", {}, "--target local"),
        ("job.yaml --profile laptop", {}, "--profile laptop"),
        ("job.yaml", {"YARNSUBMIT_PROFILE": "laptop"}, "--profile laptop"),
        (
            "job.yaml",
            {"YARNSUBMIT_CONFIG": "my project/yarnsubmit.yaml"},
            "--config 'my project/yarnsubmit.yaml' --profile own",
        ),
        ("'my project/job.yaml'", {}, "--config '{}/my project/yarnsubmit.yaml' --profile own"),
    ],
)
@pytest.mark.usefixtures("other_default")
def test_the_options_name_the_cluster_however_it_was_chosen(shell, monkeypatch, tmp_path, words, variables, options):
    shell.write("my project/yarnsubmit.yaml", {"default": "own", "profiles": {"own": {"target": "local"}}})
    for path in ("job.yaml", "my project/job.yaml"):
        shell.write(path, JOB)
    with monkeypatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        done = shell("submit", *shlex.split(words), "--run-id", "r").expect(0)
    assert done.out == "train-r succeeded\n"
    assert suggested(done) == {"logs": ["logs", "train-r", *shlex.split(options.format(tmp_path))]}
    assert shell(*suggested(done)["logs"]).expect(0).out == "hello\n"


def test_a_detached_run_can_be_watched(site):
    job = site.job(f"echo hello; {UNTIL_GO}")
    done = site.run("submit", job, "--run-id", "r", "--detach").expect(0)
    assert done.out == f"{site.name}-r\n"
    quiet = site.run("submit", job, "--run-id", "r", "--detach", "-q", "-o", "json").expect(0)
    assert quiet.err == "" and quiet.json["run_id"] == "r"
    timed_out = site.run("wait", site.name, "--wait-timeout", "0").expect(7)
    assert suggested(timed_out)["wait"] == suggested(done)["wait"] == ["wait", f"{site.name}-r", "--profile", "here"]
    (site.shared / "go").touch()
    printed = {name: site.run(*words).expect(0).out for name, words in suggested(done).items()}
    assert list(printed) == ["status", "logs", "wait"] and printed["logs"] == "hello\n"


def test_an_interrupt_that_leaves_the_job_running_says_how_to_go_on(site):
    client = site.start("submit", site.job(f"echo hello; {UNTIL_GO}"), "--on-interrupt", "detach")
    next(line for line in client.stderr if line == b"hello\n")
    client.send_signal(signal.SIGTERM)
    done = site.finish(client).expect(143)
    (site.shared / "go").touch()
    site.run(*suggested(done)["wait"]).expect(0)


@pytest.mark.parametrize("job", [["job.yaml"], ["--from", "train"]])
@pytest.mark.usefixtures("other_default")
def test_a_failed_run_can_be_rerun(shell, job):
    shell("submit", shell.write("job.yaml", JOB), *LOCAL, "--run-id", "first").expect(0)
    failed = shell("submit", *job, "--set", "code=3", *LOCAL).expect(1)
    assert failed.err.endswith("  hello\n")
    again = shell(*suggested(failed)["submit"]).expect(1)
    assert again.out == failed.out and "exited with 3" in again.err
    assert f"submitted {failed.out.split()[0]}, attempt 2\n" in again.err
    assert shell(*suggested(again)["logs"]).expect(0).out == "hello\n"


def test_the_suggested_rerun_still_keeps_away_from_a_live_run(site):
    job = site.job(f'[ "$YARNSUBMIT_RUN_ID" = live ] || exit 1; {UNTIL_GO}')
    failed = site.run("submit", job, "--if-running", "fail").expect(1)
    site.submit(job, "--run-id", "live", "--detach")
    assert "has not ended" in site.run(*suggested(failed)["submit"]).expect(6).err


def test_a_failure_without_output_still_leads_to_the_logs_unless_quiet(shell):
    words = ("submit", shell.write("job.yaml", {"name": "a", "command": "exit 1"}), *LOCAL, "--run-id", "r")
    assert list(suggested(shell(*words).expect(1))) == ["submit", "logs"]
    assert shell(*words, "-q").expect(1).err == "a-r failed: worker-0 exited with 1\n"


def test_a_secret_is_not_repeated(shell):
    job = shell.write("job.yaml", JOB)
    for command in (["submit", "--set", "code=1"], ["sweep", "--grid", "code=1"]):
        failed = shell(*command, job, "--set", "api_key=hunter2", *LOCAL).expect(1)
        assert "hunter2" not in failed.err and "api_key=***" in suggested(failed)[command[0]]


@pytest.mark.usefixtures("other_default")
def test_a_sweep_without_an_id_can_be_rerun(shell):
    failed = shell("sweep", shell.write("job.yaml", JOB), "--grid", "code=0,1", *LOCAL).expect(1)
    assert "1 of its 2 runs are to be started" in shell(*suggested(failed)["sweep"]).expect(1).err
    assert shell(*suggested(failed)["logs"]).expect(0).out == "hello\n"
    assert len(shell(*suggested(failed)["list"], "-o", "json").json) == 2


@pytest.mark.usefixtures("other_default")
def test_the_artifacts_that_a_rerun_leaves_behind_can_be_fetched(shell, tmp_path):
    job = JOB | {"command": "echo ${{ params.code }} > model; exit ${{ params.code }}", "artifacts": ["model"]}
    words = ("submit", shell.write("job.yaml", job), *LOCAL, "--run-id", "r")
    shell(*words, "--set", "code=1").expect(1)
    (line,) = re.findall(r"yarnsubmit (fetch .*--attempt.*)", shell(*words, "--rerun").expect(0).err)
    shell(*line.split()).expect(0)
    assert (tmp_path / "model").read_text() == "1\n"


@pytest.mark.usefixtures("other_default")
def test_errors_name_the_cluster_too(shell, tmp_path):
    words = ("submit", shell.write("job.yaml", JOB), *LOCAL, "--run-id", "r")
    shell(*words).expect(0)
    shell(*suggested(shell(*words, "--set", "code=1").expect(6))["wait"]).expect(0)
    shell(*suggested(shell("status", "other", *LOCAL).expect(6))["list"]).expect(0)
    (attempt,) = tmp_path.rglob("1.attempt.json")
    attempt.write_text("")
    shell(*suggested(shell("status", "train-r", *LOCAL).expect(6))["delete"]).expect(0)


@pytest.mark.parametrize("command", ["status", "wait"])
def test_no_other_target_is_asked(shell, monkeypatch, empty_yarn, command):
    shell.write("project/yarnsubmit.yaml", {"default": "own", "profiles": {"own": {"target": "local"}}})
    shell("submit", shell.write("project/job.yaml", JOB), "--run-id", "r").expect(0)
    assert "nothing says where to run" in shell(command, "train-r").expect(2).err
    missing = shell(command, "train-r", "--rm", empty_yarn.url).expect(6)
    assert "on the yarn target" in missing.err and "the --target or --profile that the run was" in missing.err
    monkeypatch.setenv("YARNSUBMIT_PROFILE", "own")
    assert "no yarnsubmit.yaml was found" in shell(command, "train-r").expect(3).err


def test_what_init_suggests_works_without_a_profile(shell, tmp_path):
    done = shell("init").expect(0)
    (in_the_file,) = re.findall(r"yarnsubmit (submit .*)", (tmp_path / "job.yaml").read_text())
    assert in_the_file.split() == suggested(done)["submit"]
    shell(*in_the_file.split()).expect(0)
