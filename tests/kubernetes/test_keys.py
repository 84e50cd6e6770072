"""No key of the job file is dropped in silence, on any target."""

import json
import subprocess
from typing import get_args

import pytest
from pydantic import BaseModel

from tests.kubernetes import effects, keys
from yarnsubmit.context import Context, Observer
from yarnsubmit.errors import InvalidError
from yarnsubmit.loading.choice import Where
from yarnsubmit.loading.document import read_document
from yarnsubmit.model.job import Job
from yarnsubmit.planning.packager import Packager
from yarnsubmit.runner.connect import connect
from yarnsubmit.runner.prepare import prepare


class Listener(Observer):
    def __init__(self):
        super().__init__()
        self.notes, self.warnings = [], []
        self.note, self.warn = self.notes.append, self.warnings.append


def profile(target, folder):
    folders = {"volumes": {"data": {"host_path": str(folder)}}, "scratch": {"host_path": str(folder)}}
    return {"target": target} | {
        "yarn": folders
        | {"user": "alice", "webhdfs": "http://nn.test:9870", "secrets": {"key": {"hdfs": "/key"}}}
        | {"placement_constraints": True, "nodes": {"ssd_node=true": {"partition": "ssd"}}},
        "kubernetes": {"image": "example/one:1", "secrets": {"key": {"secret": "keys", "key": "api"}}},
        "local": folders | {"secrets": {"key": {"file": "src/a.txt"}}},
    }[target]


def outcome(folder, target_name, job):
    """What the job leads to, by the names in `keys.EFFECTS`. Its content's hash is left out: any edit changes it."""
    (folder / "job.json").write_text(json.dumps({key: value for key, value in job.items() if value is not None}))
    document, listener = read_document(folder / "job.json"), Listener()
    context = Context(listener, environ={"HOME": str(folder)})
    choice, target = connect(Where(config=folder / "yarnsubmit.yaml"), context, document)
    try:
        draft = prepare(document, {}, choice, target, "r")
    except InvalidError as error:
        return {"error": str(error)}
    with Packager(draft.git_urls) as packager:
        plan = packager.measure(draft.plan).model_copy(update={"content": "same"}).with_placeholders()
        carried_out = [effects.decisions(plan), effects.uploads(plan, packager)]
    if target_name == "local":
        target.admit(plan)
        carried_out.append(effects.supervisor_request(target, plan))
    if target_name != "kubernetes":
        effects.begin_to_make_folders(target, plan)
    seen = {"warning": listener.warnings, "yes": target.render(plan), "note": listener.notes}
    return seen | {"tool": carried_out, "record": plan}


def make_repository(folder):
    """Its tag v2 is not its HEAD."""
    folder.mkdir()
    git = "git -c user.name=a -c user.email=a@example.com"
    commit = f"{git} add . && {git} commit -qm next"
    script = f"git init -q && echo 1 > a && {commit} && git tag v2 && echo 2 > a && {commit}"
    subprocess.run(["sh", "-c", script], cwd=folder, check=True)


@pytest.mark.parametrize("target", keys.TARGETS)
def test_each_key_takes_effect_or_is_objected_to(target, tmp_path):
    make_repository(tmp_path / "repository")
    (tmp_path / "src").mkdir()
    (tmp_path / "base.yaml").write_text("env: {TEAM: vision}")
    (tmp_path / "src/.gitignore").write_text("a.txt")
    for name in ("src/a.txt", "env.tar.gz"):
        (tmp_path / name).write_text("text")
    (tmp_path / "yarnsubmit.yaml").write_text(
        json.dumps({"default": "p", "profiles": {"p": profile(target, tmp_path)}})
    )

    seen = {}
    for key in keys.KEYS:
        before, after = (outcome(tmp_path, target, keys.BASE | key.given | change) for change in ({}, key.change))
        seen[key.name] = "error" if "error" in after else next((k for k in after if after[k] != before[k]), "-")
        if seen[key.name] == "record" or (target, key.name) == ("local", "tensorboard.resources"):  # only for the usage
            seen[key.name] = _objection(key, after) or seen[key.name]
    assert seen == {key.name: key.effects.split()[keys.TARGETS.index(target)] for key in keys.KEYS}


def _objection(key, seen):
    """A note or a warning names a kind of key once, so a second value of that kind does not change it."""
    word = key.name.rpartition(".")[2]
    return next((kind for kind in ("note", "warning") if any(word in t.partition(":")[2] for t in seen[kind])), None)


def test_only_a_description_may_have_no_effect_but_to_be_recorded():
    assert [key.name for key in keys.KEYS if "record" in key.effects] == ["description"]


def test_the_table_has_every_key():
    def models(annotation):
        is_model = not get_args(annotation) and isinstance(annotation, type) and issubclass(annotation, BaseModel)
        return [annotation] if is_model else [model for inner in get_args(annotation) for model in models(inner)]

    wanted = set()
    for name, field in Job.model_fields.items():
        inner = {each.alias or key for model in models(field.annotation) for key, each in model.model_fields.items()}
        if name in ("roles", "steps"):  # they repeat the job's own keys
            inner -= Job.model_fields.keys()
        if name == "kerberos":  # its keys go together
            inner = set()
        wanted |= {f"{name}.{key}" for key in inner} or {name}
    assert wanted - {key.name for key in keys.KEYS} == set()


def test_the_page_is_current():
    assert keys.PAGE.read_text() == keys.page(), "run `make schemas`"
