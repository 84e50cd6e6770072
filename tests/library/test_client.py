"""`Client` and `Run`."""

import dataclasses
import logging
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import yarnsubmit
from tests.docs.test_pages import blocks
from tests.packages.test_jobs import use_python
from tests.sites import on_each_target
from tests.testbed.system import CHECKOUT, wait_for
from yarnsubmit import Client, Job, Resources, Restarts, Role, Step, errors
from yarnsubmit.api import keywords

TRAIN = """
import os
print("training", os.environ["YARNSUBMIT_INDEX"])
open("model.keras", "w").write("weights " + os.environ["YARNSUBMIT_INDEX"])
"""


@pytest.fixture
def client(shell):
    client = Client(target="local")
    yield client
    for run in client.list(state=["pending", "running"]):
        client.run(run.name).stop()


def run_example(site, text):
    """The example names its own job, profile and folders."""
    site.write("src/train.py", TRAIN)
    use_python(site)
    profile = site.profile | ({"image": site.image} if site.image else {})
    site.write("yarnsubmit.yaml", str({"profiles": {"prod": profile}}))
    argv = site.command([sys.executable, site.write("example.py", text)])
    done = subprocess.run(argv, cwd=site.folder, env=site.env, capture_output=True, text=True, timeout=420)
    assert (done.returncode, done.stderr) == (0, "")
    assert {"worker-0 training 0", "worker-1 training 1"} <= set(done.stdout.splitlines())
    assert (site.folder / "out/model.keras").read_text() == "weights 0"
    return done.stdout


@on_each_target
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
def test_the_example_of_the_manual(site):
    printed = run_example(site, blocks("docs/library.md", "python")[0])
    assert printed.endswith("succeeded\n")


@pytest.mark.release
def test_the_examples_pass_a_strict_type_check_and_mistakes_do_not(tmp_path):
    """A user's project need not have pydantic's plugin."""
    (tmp_path / "example.py").write_text("\n".join(blocks("docs/library.md", "python")[:2]))
    mistakes = ["Job(command='x')", "Job(name='a', comand='x')", "Resources(gpus=[1])", "Client(profil='a')"]
    (tmp_path / "wrong.py").write_text("\n".join(["from yarnsubmit import Client, Job, Resources", *mistakes]))
    argv = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--config-file=",
        "--follow-imports=silent",
        "example.py",
        "wrong.py",
    ]
    done = subprocess.run(argv, cwd=tmp_path, env={"MYPYPATH": str(CHECKOUT)}, capture_output=True, text=True)
    places = [line.partition(": error")[0] for line in done.stdout.splitlines() if ": error" in line]
    assert places == [f"wrong.py:{line}" for line in range(2, 2 + len(mistakes))], done.stdout + done.stderr


@pytest.mark.parametrize(
    ("model", "keys"),
    [
        (Job, "JobKeys"),
        (Step, "StepKeys"),
        (Role, "RoleKeys"),
        (Resources, "ResourcesKeys"),
        (Restarts, "RestartsKeys"),
    ],
)
def test_a_type_checker_knows_exactly_the_keys_of_a_job_file(model, keys):
    assert getattr(keywords, keys).__annotations__.keys() == model.model_fields.keys()


def test_a_client_takes_the_keywords_of_where():
    assert list(keywords.WhereKeys.__annotations__) == [field.name for field in dataclasses.fields(yarnsubmit.Where)]
    with pytest.raises(errors.UsageError, match='did you mean "profile"'):
        Client(profil="prod")


def test_later_steps_start_although_nobody_waits(client):
    steps = [Step(name="a", command="echo x=1 > $YARNSUBMIT_OUTPUT", outputs=["x"])]
    steps.append(Step(name="b", command="echo got ${{ steps.a.x }} ${{ params.p }}; printf 'caf\\303\\251 \\377' >&2"))
    run = client.submit(Job(name="j", params={"p": 0}, steps=steps), params={"p": True}, run_id="r")
    lines = [(line.step, line.replica, line.stream, line.text) for line in run.logs(follow=True)]
    assert sorted(lines) == [("b", "worker-0", "stderr", "café \ufffd"), ("b", "worker-0", "stdout", "got 1 true")]
    assert [(each.name, each.state, each.params) for each in client.list("j")] == [("j-r", "succeeded", {"p": "true"})]
    assert client.run("j").show().plan[1].roles[0].command.count("<steps.a.x>") == 1
    run.delete()
    other = client.submit(Job(name=run.name, command="true"))
    run.delete()
    assert other.wait().state == "succeeded"
    with pytest.raises(errors.NotFoundError):
        list(run.logs())


def test_threads_share_a_client_and_a_run_and_nothing_is_printed(client, capsys, monkeypatch):
    monkeypatch.setattr(logging.getLogger(), "handlers", [])  # as in a program that has not set up logging
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)]
    job = Job(name="j", command="echo up; sleep 60", env={"API_TOKEN": "draws-a-warning"})
    with ThreadPoolExecutor(4) as pool:
        (run,) = set(pool.map(lambda _: client.submit(job, run_id="r"), range(4)))
        seen = []
        waiting = pool.submit(run.wait, on_line=seen.append)
        wait_for("the first line", lambda: seen, pause=0.05)
        with pytest.raises(errors.WaitTimeoutError):
            run.wait(0)
        assert pool.submit(run.stop, now=True).result().state == waiting.result().state == "stopped"
    assert (seen[0].text, run.status().attempt) == ("up", 1)
    assert capsys.readouterr() == ("", "")
    assert handlers == [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)]


def test_restarts_usage_and_stacks(client):
    command = f'[ "$YARNSUBMIT_RESTART" = 1 ] && exec {sys.executable} -c "import time; print(1); time.sleep(60)"'
    run = client.submit(Job(name="j", command=command, restarts=Restarts(limit=1, delay="0s"), stop_grace="1m"))
    next(line for line in run.logs(follow=True) if line.text == "1")
    assert "<string>" in run.stack()["worker-0"]
    status = run.stop(now=True)
    assert (status.restarts, [each.cause for each in run.show().restart_causes]) == (1, ["exit"])
    assert status.replicas[0].usage.peak_memory_bytes > 0


@pytest.mark.parametrize("command", ["echo one; sleep 60", "seq 100000; sleep 60"])
def test_leaving_a_loop_over_the_logs_ends_its_thread_and_not_the_run(client, command):
    run = client.submit(Job(name="j", command=command))
    for _ in run.logs(follow=True):
        break
    wait_for(
        "the thread to end", lambda: "yarnsubmit-logs" not in [each.name for each in threading.enumerate()], 30, 0.05
    )
    assert run.status().state == "running"


def test_a_sweep_and_its_best_run_once_more(client, shell):
    shell.write("src/factor", "10")
    command = "echo loss=$(($(cat factor) * ${{ params.n }})) > $YARNSUBMIT_OUTPUT"
    job = Job(name="j", code="src", params={"n": 1}, command=command, outputs=["loss"])
    best, other = client.sweep(job, {"n": range(9, 11)}, sort="loss:desc")
    assert (best.params, best.outputs, other.outputs) == ({"n": "10"}, {"loss": "100"}, {"loss": "90"})
    shell.write("src/factor", "0")
    again = client.submit_from(best.name, params={"n": 7})
    assert again.wait().outputs == {"loss": "70"}
    again.fetch_code("sent")
    assert Path("sent/factor").read_text() == "10"
    assert client.prune("1d") == []


@pytest.mark.parametrize(
    "call",
    [
        lambda client, job: client.submit({"name": "a"}),
        lambda client, job: client.submit(job, params={"n": None}),
        lambda client, job: client.submit(job, params={"n": [1]}),
        lambda client, job: client.submit(job, run_id=7),
        lambda client, job: client.submit(job, if_running="never"),
        lambda client, job: client.submit(job, rerun=True),
        lambda client, job: client.sweep(job, {"n": "0.1"}),
        lambda client, job: client.sweep(job, {"n": range(10**12)}),
        lambda client, job: client.sweep(job, {"n": [1]}, run_id=7),
        lambda client, job: client.list(state="done"),
        lambda client, job: client.prune(7),
        lambda client, job: client.prune("1M"),
    ],
)
def test_a_wrong_argument_raises_our_error_and_starts_nothing(client, call):
    with pytest.raises(errors.UsageError):
        call(client, Job(name="a", command="true", params={"n": 1}))
    assert client.list() == []
