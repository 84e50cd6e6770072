"""A job file that starts from the keys of another."""

import json
from pathlib import Path

import pytest

from yarnsubmit.loading.document import MAX_EXTENDED_FILES, read_document
from yarnsubmit.loading.report import Report
from yarnsubmit.planning.planner import plan_job


def plan(path, **settings):
    document = read_document(Path(path))
    report = Report.on(document)
    draft = plan_job(document, settings, None, "r", report)
    report.raise_if_failed()
    return draft.plan


def problems(shell, path):
    found = shell("validate", path, "-o", "json").expect(3).json["problems"]
    return [(f"{each['file']}:{each['line']}:{each['column']}", each["code"], each["message"]) for each in found]


def test_it_gives_the_same_plan_and_hash_as_one_file_with_all_the_keys(shell):
    top = {"queue": "ml", "env": {"A": "top", "B": "top"}, "resources": {"gpus": 1, "extra": {"x": 1}}}
    team = {
        "extends": "../top.json",
        "params": {"lr": 1, "epochs": 2},
        "env": {"B": "team", "C": "team"},
        "nodes": {"a": "b"},
        "artifacts": ["logs", {"path": "model", "save_every": "5m"}],
        "command": "never",
    }
    own = {"name": "a", "command": "x ${{ params.lr }} ${{ params.epochs }}", "nodes": {"c": "d"}}
    merging = {"params": {"lr": 3}, "env": {"C": "own"}, "resources": {"extra": {"y": 2}}, "artifacts": ["./model"]}
    flat = {
        "queue": "ml",
        "params": {"lr": 3, "epochs": 2},
        "env": {"A": "top", "B": "team", "C": "own"},
        "resources": {"gpus": 1, "extra": {"x": 1, "y": 2}},
        "artifacts": ["logs", "model"],
    }
    shell.write("top.json", top)
    shell.write("team/base.yaml", json.dumps(team, indent=1).replace("\n", "\r\n").encode("utf-16"))
    extending = shell.write("job.yaml", {"extends": "team/base.yaml", **own, **merging})
    assert plan(extending, epochs="9") == plan(shell.write("flat.yaml", own | flat), epochs="9")


def test_a_path_starts_at_the_file_that_names_it(shell):
    for name in ("team/src/a.py", "team/.gitignore", "team/vocab", "team/w/x-1-py3-none-any.whl", "jobs/vocab"):
        shell.write(name, "")
    shell.write("team/more.txt", "pandas\n")
    base = {
        "params": {"vocab": "vocab"},
        "code": {"folder": "src", "ignore": ".gitignore"},
        "requirements": ["numpy>=1", "-r more.txt", "w/x-1-py3-none-any.whl"],
        "roles": {"chief": {"files": {"v": "${{ params.vocab }}", "h": "hdfs:///h"}}, "worker": {}},
    }
    shell.write("team/base.yaml", base)
    job = shell.write(
        "jobs/job.yaml", {"extends": "../team/base.yaml", "name": "a", "command": "x", "files": {"v": "vocab"}}
    )
    chief, worker = plan(job).steps[0].roles
    here = Path.cwd()
    assert (chief.code.source, chief.code.ignore_file) == (f"{here}/team/src", f"{here}/team/.gitignore")
    assert [upload.source for upload in chief.files.values()] == [f"{here}/team/vocab", "hdfs:///h"]
    assert worker.files["v"].source == f"{here}/jobs/vocab"
    assert chief.packages.wanted.lines == ("numpy>=1", "pandas", f"x @ file://{here}/team/w/x-1-py3-none-any.whl")
    assert plan(job, vocab=f"{here}/jobs/vocab").steps[0].roles[0].files["v"].source == f"{here}/jobs/vocab"


def test_a_problem_is_reported_in_the_file_that_has_it(shell):
    shell.write("team/base.yaml", "resources:\n  gpu: 1\ncode: gone\nenv: {A: 1, A: 2}\nartifacts: [a, b]\n")
    shell.write("job.yaml", "extends: team/base.yaml\nname: a\ncommand: x\nresources: {cpus: y}\nartifacts: [c, c]\n")
    assert [(place, code) for place, code, _ in problems(shell, "job.yaml")] == [
        ("job.yaml:4:19", "bad-number"),
        ("job.yaml:5:16", "repeated-name"),
        ("team/base.yaml:2:3", "unknown-key"),
        ("team/base.yaml:3:7", "missing-file"),
        ("team/base.yaml:4:13", "repeated-key"),
    ]


def test_a_cycle_is_spelled_out(shell):
    shell.write("a.yaml", "name: a\nextends: team/b.yaml\n")
    shell.write("team/b.yaml", "extends: ../a.yaml\n")
    message = "extends: the files form a cycle: a.yaml extends team/b.yaml extends a.yaml"
    assert problems(shell, "a.yaml") == [("team/b.yaml:1:10", "extends-cycle", message)]


@pytest.mark.parametrize(
    ("value", "base", "place", "code"),
    [
        ("gone.yaml", "", "job.yaml:4:10", "missing-file"),
        ("[base.yaml]", "", "job.yaml:4:1", "wrong-type"),
        ("", "", "job.yaml:4:1", "wrong-type"),
        ("${{ params.x }}", "", "job.yaml:4:10", "bad-reference"),
        ("hdfs:///base.yaml", "", "job.yaml:4:10", "bad-value"),
        ("base.yaml", "profiles: {}", "job.yaml:4:10", "wrong-type"),
        ("base.yaml", "a: [", "base.yaml:2:1", "syntax"),
        ("base.yaml", "version: 2", "base.yaml:1:10", "newer-version"),
        ("base.yaml", "env: [A]", "base.yaml:1:1", "wrong-type"),
    ],
)
def test_a_base_that_cannot_be_used(shell, value, base, place, code):
    shell.write("base.yaml", base)
    job = shell.write("job.yaml", f"name: a\nversion: 1\ncommand: x\nextends: {value}\nenv: {{B: 1}}\n")
    assert [found[:2] for found in problems(shell, job)] == [(place, code)]


def test_the_limit_on_the_number_of_files(shell):
    shell.write("0.yaml", "name: a\ncommand: x\n")
    for number in range(1, MAX_EXTENDED_FILES + 2):
        shell.write(f"{number}.yaml", f"extends: {number - 1}.yaml\n")
    shell("validate", f"{MAX_EXTENDED_FILES}.yaml").expect(0)
    assert problems(shell, f"{MAX_EXTENDED_FILES + 1}.yaml")[0][1] == "limit"
