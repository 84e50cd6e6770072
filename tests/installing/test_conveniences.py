"""Completion in a shell and in an editor."""

import json
import re

import jsonschema
import pytest
import yaml


def test_a_shell_completes_commands_and_options(site):
    def completed(*words):
        typed = {"COMP_WORDS": " ".join(["yarnsubmit", *words]), "COMP_CWORD": str(len(words))}
        return site.run(env=site.env | typed | {"_YARNSUBMIT_COMPLETE": "complete_bash"}).expect(0).out.split()

    assert completed("st") == ["status", "stack", "stop"]
    assert completed("submit", "--run") == ["--run-id"]


def test_init_gives_an_editor_the_schema(site):
    site.write("jobs/other.yaml", "")
    site.run("init", "jobs/train.yaml").expect(0)
    text = (site.folder / "jobs/train.yaml").read_text()
    schema = site.folder / "jobs" / re.match(r"# yaml-language-server: \$schema=(\S+)\n", text)[1]
    jsonschema.validate(yaml.safe_load(text), json.loads(schema.read_text()))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text) | {"gpu": 1}, json.loads(schema.read_text()))

    schema.write_text("one's own")
    site.run("init", "jobs/second.yaml").expect(0)
    assert schema.read_text() == "one's own"
