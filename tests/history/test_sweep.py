"""`sweep`."""

import json
import re
import shutil
import signal
import zipfile
from pathlib import Path

import pytest

from tests.packages.test_jobs import use_python
from tests.packages.wheels import wheel
from tests.repositories import commit, repository
from tests.sites import SPECS, UNTIL_GO, on, on_each_target, tensorflow_path
from tests.testbed.system import TENSORFLOW, wait_for
from yarnsubmit.cli.sweep import parse_grid
from yarnsubmit.model.history import RunSummary
from yarnsubmit.runner.sweep.grid import Order

JOB = {"name": "a", "params": {"n": 1, "m": 1}, "command": "true", "replicas": "${{ params.m }}", "outputs": ["loss"]}
STARTED = 'echo ${{ params.n }} >> "$SHARED/started"'


def started(site):
    return sorted(site.read("started").split()) if (site.shared / "started").exists() else []


def test_a_grid_value_can_hold_a_comma_and_other_text():
    grid = parse_grid([r"layers=64\,32,128", r"path=a\\,b\d,c=d e"])
    assert grid == {"layers": ["64,32", "128"], "path": ["a\\", r"b\d", "c=d e"]}


@pytest.mark.parametrize(("sort", "order"), [("loss", "c b a e d f g"), ("loss:desc", "a b c e d f g")])
def test_numbers_are_sorted_as_numbers_and_runs_without_a_result_come_last(sort, order):
    def run(name, loss, state="succeeded"):
        return RunSummary(name=name, job="j", run_id="r", target="local", state=state, outputs={"loss": loss})

    runs = [run("d", "nan"), run("a", "10"), run("e", "n/a"), run("f", "0", "failed"), run("b", "9"), run("c", "1e-3")]
    assert [each.name for each in Order.parse(sort).applied_to([*runs, run("g", "")])] == order.split()


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("", 2, "needs a grid"),
        ("--grid n", 2, "KEY=A,B"),
        ("--grid n=", 2, "has no values"),
        ("--grid n=1,,2", 2, "value number 2 is empty"),
        ("--grid n=1,2,1", 2, "twice"),
        ("--grid n=1 --grid n=2", 2, "given twice"),
        ("--grid n=1 --set n=2", 2, "in both"),
        ("--grid n=1,2 --grid nn=1", 3, '--grid "nn": the job has no such parameter'),
        ("--grid m=1,many", 3, '"many" is not a whole number'),
        ("--grid n=1,2 --sort los", 2, 'did you mean "loss"'),
        ("--grid n=1,2 --sort loss:up", 2, "NAME:desc"),
        ("--grid n=1,2 --parallel 0", 2, "from 1 to"),
        ("--grid n=1,2 --rerun", 2, "needs the --run-id"),
        (f"--grid n={','.join(map(str, range(501)))} --grid m=1,2", 2, "501 x 2 values is over the limit of 1000 runs"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_starts_nothing(shell, words, code, message):
    assert message in shell("sweep", shell.write("job.yaml", JOB), "--target", "local", *words.split()).expect(code).err
    assert shell("list", "--target", "local", "-o", "json").json == []


def test_what_only_one_combination_lacks_starts_nothing(shell):
    Path("one").mkdir()
    shell.profile(target="local", volumes={"v": {"host_path": str(Path("one").absolute())}})
    published = {"artifacts": [{"path": "x", "publish": "v:${{ params.m }}"}]}
    assert (
        "would publish to v:1"
        in shell("sweep", shell.write("job.yaml", JOB | published), "--grid", "n=1,2").expect(2).err
    )
    Path("one/2").mkdir()
    assert "v:2: it exists" in shell("sweep", "job.yaml", "--grid", "m=1,2").expect(6).err
    shell("sweep", shell.write("job.yaml", JOB | {"code": "${{ params.n }}"}), "--grid", "n=one,two").expect(3)
    assert shell("list", "-o", "json").json == []


def test_a_repeat_attaches_and_rerun_repeats_only_the_failures(site):
    site.write("src/bad", "2")
    command = STARTED + '; [ ${{ params.n }} != "$(cat bad)" ] && echo loss=${{ params.n }} > "$YARNSUBMIT_OUTPUT"'
    sweep = (
        "sweep",
        site.job(command, code="src", params={"n": 0}, outputs=["loss"]),
        "--run-id",
        "s",
        "--sort",
        "loss",
    )
    first = site.run(*sweep, "--grid", "n=10,2,9").expect(1)
    heading, *rows, _, best = (line.split() for line in first.out.splitlines())
    assert heading[:5] == ["NAME", "STATE", "TIME", "n", "loss"]
    assert [(row[1], row[3]) for row in rows] == [("succeeded", "9"), ("succeeded", "10"), ("failed", "2")]
    assert best == ["best:", rows[0][0]]
    assert site.run(*sweep, "--grid", "n=9,2,10").expect(1).out == first.out

    site.write("src/bad", "none")
    assert "differs in: code" in site.run(*sweep, "--grid", "n=1,10,2,9").expect(6).err
    assert started(site) == ["10", "2", "9"]
    runs = site.run(*sweep, "--grid", "n=10,2,9", "--rerun", "-o", "json").expect(0).json
    assert [(run["params"], run["attempt"]) for run in runs] == [({"n": "2"}, 2), ({"n": "9"}, 1), ({"n": "10"}, 1)]
    assert started(site) == ["10", "2", "2", "9"]


def test_after_a_kill_it_goes_on_with_the_same_commit_and_an_interrupt_stops_every_run(site):
    commit(repository(site.folder / "repo"), {"version": "old"})
    command = f'cat version >> "$SHARED/versions"; {STARTED}; {UNTIL_GO}'
    sweep = ("sweep", site.job(command, code={"git": "repo"}, params={"n": 0}), "--run-id", "s", "--grid", "n=1,2,3,4")

    def live_after(number, count, *words):
        client = site.start(*sweep, *words)
        wait_for("the runs to start", lambda: len(started(site)) >= count or client.poll(), pause=0.05)
        client.send_signal(number)
        assert site.finish(client).code in (-number, 128 + number)
        return [run["state"] for run in site.run("list", "-o", "json").json]

    assert len(live_after(signal.SIGKILL, 1, "--parallel", 1)) == 1
    commit(site.folder / "repo", {"version": "new"})
    assert set(live_after(signal.SIGTERM, 2, "--parallel", 2, "--on-interrupt", "detach")) <= {"pending", "running"}
    assert live_after(signal.SIGTERM, 3, "--parallel", 3) == ["stopped"] * 3
    assert (started(site), site.read("versions")) == (["1", "2", "3"], "old" * 3)
    site.await_nothing_left()


@on_each_target
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
def test_code_and_packages_are_uploaded_once(site):
    use_python(site)
    wheel(site.folder / "links", "base", files={"base.py": f"VERSION = {site.name!r}"})
    site.write("src/main.py", f"import base, sys; print(base.VERSION + '-' + sys.argv[1])  # {site.name}")
    keys = {"code": "src", "requirements": ["--no-index", "--find-links links", "base"], "params": {"n": 0}}
    # Unbuffered, a line takes two writes, and the lines of several runs would mix.
    job = site.job('PYTHONUNBUFFERED= python main.py ${{ params.n }} >> "$SHARED/started"', **keys)
    done = site.run("sweep", job, "--grid", "n=1,2,3", "-o", "json", "--debug").expect(0)
    assert started(site) == [f"{site.name}-{n}" for n in (1, 2, 3)]
    assert done.err.count("installing the job's packages") == 1
    if site.target == "yarn":
        assert len(set(re.findall(r"uploads/(\S+)\?\S*op=CREATE", done.err))) == 2
    if site.target == "kubernetes":
        assert len([each for each in site.objects("configmaps") if "part" in each.get("binaryData", {})]) == 2
    site.run("delete", done.json[0]["name"]).expect(0)
    site.run("show", done.json[1]["name"], "--code", "sent").expect(0)
    assert site.name in (site.folder / "sent/main.py").read_text()


@on("yarn-3.4.2")
@pytest.mark.release
@pytest.mark.tensorflow
def test_six_keras_runs_with_a_kill_halfway_and_the_best_once_more(site):
    tensorflow_path()
    project = Path(shutil.copytree(SPECS / "sweep", site.folder / "project"))
    wheel(site.folder / "links", "base", "1.0")
    site.configure(python={"path": str(TENSORFLOW / "bin/python")})
    mark = "python -c 'import base; print(base.VERSION)' >> \"$SHARED/${{ params.lr }}-${{ params.batch }}\""
    job = site.job(
        f"{mark} && python train.py --lr ${{{{ params.lr }}}} --batch ${{{{ params.batch }}}}",
        extends="project/job.yaml",
        requirements=["--no-index", "--find-links links", "base"],
        resources={"memory": "2Gi"},
    )
    sweep = ("sweep", job, "--run-id", "s", "--grid", "lr=0.00001,0.01,0.0001", "--grid", "batch=32,512")
    sweep += ("--parallel", 2, "--sort", "loss")
    client = site.start(*sweep)
    wait_for("three runs", lambda: len(list(site.shared.iterdir())) >= 3 or client.poll(), 900)
    client.kill()
    assert site.finish(client).code == -signal.SIGKILL and len(site.apps()) < 6
    wheel(site.folder / "links", "base", "2.0")

    table = site.finish(site.start(*sweep), timeout=1200).expect(0).out
    assert [path.read_text() for path in site.shared.iterdir()] == ["1.0\n"] * 6 and len(site.apps()) == 6
    best = min(site.run(*sweep, "-o", "json").expect(0).json, key=lambda run: float(run["outputs"]["loss"]))
    assert best["params"] == {"lr": "0.01", "batch": "32"} and table.endswith(f"best: {best['name']}\n")
    site.run("fetch", best["name"], "--to", "out").expect(0)
    with zipfile.ZipFile(site.folder / "out/model.keras") as model:
        optimizer = json.loads(model.read("config.json"))["compile_config"]["optimizer"]["config"]
    assert optimizer["learning_rate"] == pytest.approx(0.01)

    (project / "train.py").write_text("raise SystemExit('this is the changed code')")
    again = site.run("submit", "--from", best["name"], "-o", "json").expect(0).json
    assert again["name"] != best["name"] and site.read("0.01-32") == "1.0\n1.0\n"
    assert float(again["outputs"]["loss"]) == pytest.approx(float(best["outputs"]["loss"]), abs=0.01)
