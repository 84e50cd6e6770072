"""Which steps a rerun keeps, and what a conflict says."""

from types import SimpleNamespace

import pytest

from yarnsubmit.model.packages import Packages
from yarnsubmit.model.plan import Artifact, Plan, Role, Step
from yarnsubmit.model.record import Attempt, Run
from yarnsubmit.runner.artifacts import first_history
from yarnsubmit.runner.changes import changed_inputs, changed_work

RUN = ("--run-id", "r")


def pipeline(site, **train):
    count = 'echo {} >> "$SHARED/runs"; '
    steps = [
        {"name": "prepare", "command": count.format("prepare")},
        {"name": "train", "command": count.format("train") + 'echo lr=${{ params.lr }} > "$YARNSUBMIT_OUTPUT"'},
        {"name": "evaluate", "command": count.format("evaluate") + "exit ${{ params.code }}"},
    ]
    steps[1] |= {"outputs": ["lr"], **train}
    return site.job(steps=steps, params={"lr": 0.5, "code": 3})


def rerun(site, job, *words, code=0):
    """Returns the result, and the steps that ran."""
    (site.shared / "runs").write_text("")
    result = site.run("submit", job, *RUN, "--set", "code=0", "-o", "json", *words).expect(code)
    return result, site.read("runs").split()


def test_a_step_whose_command_changed_runs_again_with_those_after_it(memory):
    memory.submit(job := pipeline(memory), *RUN, code=1)
    result, ran = rerun(memory, job, "--rerun", "--set", "lr=0.01")
    assert (ran, result.json["outputs"]) == (["train", "evaluate"], {"lr": "0.01"})


@pytest.mark.parametrize("change", [{"env": {"A": "b"}}, {"image": "example/other:1"}, {"workdir": "/tmp"}], ids=str)
def test_other_changes_that_make_a_step_run_again(memory, change):
    memory.submit(pipeline(memory), *RUN, code=1)
    assert rerun(memory, pipeline(memory, **change), "--rerun")[1] == ["train", "evaluate"]


@pytest.mark.parametrize("key", ["command", "args"])
def test_a_changed_word_of_a_list_makes_a_step_run_again(memory, key):
    def job(word):
        first = {"name": "one", "command": ["echo"]} | {key: ["echo", word]}
        return memory.job(steps=[first, {"name": "two", "command": "exit 3"}])

    memory.submit(job("old"), *RUN, code=1)
    assert [step["attempt"] for step in memory.submit(job("new"), *RUN, "--rerun", code=1)["steps"]] == [3, 4]


def test_the_arguments_of_an_entrypoint_count_as_a_change():
    before, after = (Step(roles=(Role(name="worker", image="trainer", args=(lr,)),)) for lr in ("0.5", "0.01"))
    assert changed_work(before, after) == ["args"]


def test_another_environment_on_the_nodes_counts_as_a_changed_input():
    before, after = (Step(roles=(Role(name="worker", environment_folder=path),)) for path in ("/opt/a", "/opt/b"))
    assert changed_inputs(before, after) == ["environment"]


def test_checkpoints_are_kept_with_a_warning_when_the_requirements_change():
    def plan(requirements):
        role = Role(name="worker", packages=Packages(requirements=requirements, version="3.11"))
        step = Step(roles=(role,), artifacts=(Artifact(path="checkpoints", save_every=60),))
        return Plan(name="job-r", job="job", run_id="r", steps=(step,))

    warnings = []
    context = SimpleNamespace(observer=SimpleNamespace(warn=warnings.append))
    earlier = Run(plan("old"), Attempt(number=1, first=1, native_name="job-r", created=0), frozenset())
    assert first_history(plan("old"), [earlier], 0, None, context).discarded == () and not warnings
    assert first_history(plan("new"), [earlier], 0, None, context).discarded == ()
    assert "its inputs have changed (requirements)" in warnings[0]


def test_rerun_from_chooses_the_step(memory):
    memory.submit(job := pipeline(memory), *RUN, code=1)
    assert 'did you mean "train"' in rerun(memory, job, "--rerun-from", "trian", code=2)[0].err
    result, ran = rerun(memory, job, "--rerun-from", "evaluate", "--set", "lr=0.01")
    assert (ran, result.json["outputs"]) == (["evaluate"], {"lr": "0.5"})
    assert "step train is kept, though its settings have changed (command)" in result.err
    assert rerun(memory, job, "--rerun-from", "prepare")[1] == ["prepare", "train", "evaluate"]


def test_a_step_is_compared_with_how_it_ran_and_not_with_a_later_rerun_that_kept_it(memory):
    memory.submit(job := pipeline(memory), *RUN, code=1)
    memory.submit(job, *RUN, "--rerun-from", "evaluate", "--set", "lr=0.01", code=1)
    assert rerun(memory, job, "--rerun", "--set", "lr=0.01")[1] == ["train", "evaluate"]


def test_changed_code_keeps_a_step_with_a_warning_and_is_named_in_a_conflict(site):
    site.write("src/a.py", "old")
    site.submit(job := pipeline(site, code="src"), *RUN, code=1)
    site.write("src/a.py", "new")
    assert "(it differs in: code)" in site.run("submit", job, *RUN).expect(6).err
    result, ran = rerun(site, job, "--rerun", "-q")
    assert ran == ["evaluate"]
    (warning,) = site.status()["warnings"]
    assert warning.startswith("step train: it is kept, though its settings have changed (code)")
    assert warning in result.err


def test_a_conflict_names_no_value_and_says_that_another_id_runs_the_job_again(memory):
    memory.submit(memory.job("true", env={"A": "first"}), *RUN)
    message = memory.run("submit", memory.job("true", env={"A": "second"}, retries=1), *RUN).expect(6).err
    assert "(it differs in: env, retries)" in message and "to run the job again" in message
    assert "first" not in message
