"""`Job`, `Role`, `Step` and `Resources` say what a job file says, and are refused in the same words."""

import copy
import logging
import pickle
from datetime import timedelta
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import yarnsubmit
from yarnsubmit import Job, Resources, Restarts, Role, Step
from yarnsubmit.errors import InvalidError
from yarnsubmit.loading.binding import bind
from yarnsubmit.loading.document import parse_document
from yarnsubmit.loading.report import Report
from yarnsubmit.model import job as written

YARN = yarnsubmit.Where(target="yarn")
TRICKY = ["", "null", "~", "no", "1.10", "0755", "1e3", "<<", "a: b", "# c", " x ", "a\n", "\n a\n\n", "\r\n", "\xa0x"]
texts = st.sampled_from(TRICKY) | st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0$"))
words = texts.filter(lambda text: text.strip() and text.isprintable())
names = st.sampled_from(["a", "no", "null", "Y", "_1", "on"])
scalars = texts | st.booleans() | st.integers() | st.floats(allow_nan=False)
counts = st.integers(0, 100)
sizes = st.integers(129, 2**20) | st.sampled_from(["8Gi", "1.5G", "64Mi", "1 TB"])
durations = st.integers(1, 10**8).map(lambda seconds: f"{seconds}s") | st.timedeltas(timedelta(1), timedelta(99))
native = st.recursive(
    st.none() | texts | st.booleans() | counts, lambda inner: st.dictionaries(texts, inner), max_leaves=4
)


def model(kind, required, optional):
    return st.fixed_dictionaries(required, optional=optional).map(lambda keys: kind(**keys))


resources = model(
    Resources,
    {},
    {
        "cpus": st.sampled_from([1, 0.5, "250m", 2.0]),
        "memory": sizes,
        "shm": sizes,
        "gpus": counts,
        "extra": st.dictionaries(words, counts, max_size=2),
    },
)
volumes = st.sampled_from(["/a", "/a:ro", {"path": "/b", "size": "1Gi", "class": "fast", "read_only": False}])
ROLE = {
    "image": st.just("example.com/a:1"),
    "command": words | st.just("set -e\n  a\n\nb\n") | st.lists(texts, max_size=2).map(lambda rest: ["x", *rest]),
    "args": st.lists(scalars, max_size=3),
    "env": st.dictionaries(names, scalars, max_size=3),
    "resources": resources,
    "replicas": counts,
    "code": words | st.fixed_dictionaries({"git": words}, optional={"ref": words}),
    "requirements": words | st.lists(words, max_size=2),
    "volumes": st.dictionaries(words, volumes, max_size=2),
    "hadoop": st.booleans(),
}
STAGE = ROLE | {
    "roles": st.dictionaries(st.sampled_from(["chief", "worker", "ps"]), model(Role, {}, ROLE), max_size=2),
    "tensorboard": st.booleans() | st.fixed_dictionaries({"logdir": words, "resources": resources}),
    "timeout": durations,
    "restarts": counts
    | model(Restarts, {"limit": counts}, {"delay": durations | st.just("0s"), "never_on": st.just([2])}),
    "outputs": st.lists(names, max_size=2),
    "artifacts": st.lists(names | st.fixed_dictionaries({"path": names, "save_every": durations}), max_size=2),
    "overrides": st.fixed_dictionaries({"yarn": st.dictionaries(texts, native, max_size=2)}),
}
steps = st.lists(model(Step, {"name": names}, STAGE | {"skip": st.booleans()}), max_size=2)
jobs = model(
    Job, {"name": names}, STAGE | {"description": texts, "params": st.dictionaries(names, scalars), "steps": steps}
)


@settings(max_examples=60)
@given(jobs)
def test_a_job_written_as_yaml_loads_back_equal(job):
    text = job.to_yaml()
    assert Job.from_yaml(text) == job
    # Equality is ours, so the values are also compared as the loader of job files gives them.
    document = parse_document(Path("job.yaml"), text.encode())
    loaded = bind(written.Job, document.data(), Report.on(document))
    assert loaded.model_dump(exclude_unset=True, warnings=False) == job.model_dump(exclude_unset=True, warnings=False)


def test_jobs_that_differ_are_not_equal_and_copies_are():
    job = Job(name="a", timeout="1h", roles={"worker": Role(resources=Resources(memory="1Gi"))})
    assert job == Job(name="a", timeout="60m", roles={"worker": {"resources": {"memory": 1024}}})
    assert job == copy.deepcopy(job) == pickle.loads(pickle.dumps(job)) == Job(**yaml.safe_load(job.to_yaml()))
    assert job != Job(name="a", timeout="1h", roles={"worker": Role(resources=Resources(memory="2Gi"))})
    assert (job.timeout, job.roles["worker"].resources.memory) == (3600, 1024)


def test_a_job_renders_as_the_file_that_it_stands_for(shell):
    shell.write("src/train.py", "")
    text = "name: a\ncode: src\ncommand: x\nresources:\n  memory: 8Gi\n  gpus: 1\ntimeout: 1h30m\n"
    job = Job(name="a", code=Path("src"), command="x", resources=Resources(memory="8G", gpus=1), timeout="90m")
    assert yaml.safe_load(job.to_yaml()) == yaml.safe_load(text)
    assert yarnsubmit.render(job, where=YARN) == yarnsubmit.render(shell.write("job.yaml", text), where=YARN)


def test_any_value_may_be_a_reference_and_is_checked_when_it_is_filled_in(shell):
    def job(workers):
        train = Step(name="t", replicas="${{ params.n }}", resources=Resources(memory="${{ params.n }}Gi", cpus=2))
        skipped = Step(name="s", skip="${{ params.skip }}")
        return Job(name="a", command="x", params={"n": workers, "skip": True}, steps=[skipped, train])

    assert Job.from_yaml(job(3).to_yaml()) == job(3)
    (component,) = yaml.safe_load(yarnsubmit.render(job(3), where=YARN))["components"]
    assert (component["number_of_containers"], component["resource"]) == (3, {"cpus": 2, "memory": "3072"})
    with pytest.raises(InvalidError, match=r'<Job>:\d+:\d+: steps\[1\].replicas: "many" is not a whole number'):
        yarnsubmit.render(job("many"), where=YARN)


@pytest.mark.parametrize(
    "keys",
    [
        {"replicas": -1},
        {"replicas": True},
        {"replicas": 5000},
        {"comand": "x"},
        {"timeout": 90},
        {"env": {"A-B": "x"}},
        {"env": ["A=1"]},
        {"framework": "tensorflw"},
        {"roles": {"master": {}}},
        {"artifacts": ["../x"]},
        {"artifacts": "model.keras"},
        {"steps": [{"command": "x"}]},
        {"resources": {"memory": "8 gigs"}},
        {"resources": {"gpu": 1}},
        {"resources": {"gpus": 0.5}},
    ],
    ids=str,
)
def test_a_wrong_value_gets_the_words_of_a_job_file_and_the_callers_line(shell, keys):
    (expected,) = shell.problems({"name": "a", "command": "x", **keys}).values()
    with pytest.raises(InvalidError) as raised:
        Resources(**keys["resources"]) if "resources" in keys else Job(name="a", command="x", **keys)
    (problem,) = raised.value.problems
    assert (problem.message, problem.file) == (expected, __file__)
    assert "Resources(**keys" in Path(__file__).read_text().splitlines()[problem.line - 1]


@pytest.mark.parametrize(("value", "words"), [(None, "has no value"), ({1}, "type set"), (b"x", "type bytes")])
def test_a_value_that_no_file_can_hold_is_not_turned_into_text(value, words):
    with pytest.raises(InvalidError, match=f"env.A: .*{words}"):
        Role(env={"A": value})


def test_what_model_copy_has_changed_takes_effect_or_is_refused(shell):
    job = Job(name="a", command="x")
    assert "replicas: 2" in job.model_copy(update={"replicas": 2}).to_yaml()
    with pytest.raises(InvalidError, match='unknown key "replica"'):
        yarnsubmit.render(job.model_copy(update={"replica": 2}), where=YARN)


def test_a_size_that_was_probably_meant_in_gib_is_warned_of(caplog):
    with caplog.at_level(logging.WARNING, "yarnsubmit"):
        Resources(memory=8)
    assert "write 8Gi" in caplog.text
