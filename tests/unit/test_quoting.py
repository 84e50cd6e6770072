"""Arguments and variables arrive unchanged, through a shell and through YARN."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import yarnsubmit
from tests.hostile import NAMES, VALUES
from yarnsubmit.loading.document import read_document
from yarnsubmit.loading.references import Value
from yarnsubmit.loading.report import Report
from yarnsubmit.planning.planner import plan_job
from yarnsubmit.planning.shell import UnsafeReference, splice

FRAGMENTS = [*"\\\"'`$#=,;&|<>(){}*?~! \n\r\ta1é", "{{", "}}", "${", "${USER}", "${A}", "<LOG_DIR>", "<CPS>", "$(id)"]
TEXT = st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join) | st.text(
    st.characters(exclude_characters="\0", exclude_categories=["Cs"]), max_size=8
)


def through_yarn(component, folder):
    """Rewrite a component as the application master and the NodeManager do in shell mode, and run it with bash."""
    tokens = {"USER": "alice", "COMPONENT_ID": "0", "WORK_DIR": "$PWD"}

    def rewritten(text, tokens):
        text = re.sub(r"\$\{(\w+)\}", lambda found: tokens.get(found[1], found[0]), text)
        return text.replace("<LOG_DIR>", folder).replace("<CPS>", ":").replace("{{", "$").replace("}}", "")

    env = component["configuration"]["env"] | dict.fromkeys(("HOME", "USER", "LOGNAME", "WORK_DIR", "LANGUAGE"), "yarn")
    command = rewritten(component["launch_command"] + " 1><LOG_DIR>/stdout.txt", tokens | env)
    script = "".join(f'export {name}="{rewritten(value, tokens)}"\n' for name, value in env.items())
    Path(folder, "launch.sh").write_bytes(f'{script}exec /bin/bash -c "{command}"\n'.encode())
    subprocess.run(["bash", "launch.sh"], cwd=folder, check=True, env={"PATH": os.environ["PATH"]})
    return Path(folder, "stdout.txt").read_bytes().decode()


@given(st.lists(TEXT, max_size=4), st.dictionaries(st.sampled_from(["A", "B", "_c", *NAMES]), TEXT, max_size=4))
@example(VALUES, {f"V{number}": value for number, value in enumerate(VALUES)})
@settings(max_examples=150)
def test_any_argument_and_variable_survives_yarns_shell_mode(arguments, env):
    def literal(text):
        return text.replace("${{", "$${{")

    def received(command):
        job = {"name": "a", "command": command, "env": {name: literal(value) for name, value in env.items()}}
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "job.json")).write_text(json.dumps(job))
            service = json.loads(yarnsubmit.render(yarnsubmit.load(path), where=yarnsubmit.Where(target="yarn")))
            (container := Path(folder, "container")).mkdir()  # the supervisor leaves a file beside this folder
            return through_yarn(service["components"][0], str(container)).split("\0")[:-1]

    assert received(["printf", "%s\\0", "first", *map(literal, arguments)]) == ["first", *arguments]
    variables = dict(line.split("=", 1) for line in received(["env", "-0"]))
    assert {name: variables[name] for name in env} == env


# Scripts with a reference at each @, and what they print.
SCRIPTS = {
    "printf %s @": "@",
    "printf %s a@b": "a@b",
    'printf %s "a @ b"': "a @ b",
    "printf %s 'a @ b'": "a @ b",
    "printf %s \"it's @\" '\"'": "it's @\"",
    'v=@; printf %s "$v"': "@",
    "v=x; printf %s $v@": "x@",
    'printf %s "$(printf %s @ .)"': "@.",
    'printf %s "$(printf %s "@" \'@\' .)"': "@@.",
    'printf %s "`printf %s @ .`"': "@.",
    'printf %s "${unset:-@}"': "@",
    "# it's @\nprintf %s @": "@",
    'cat <<END\nit\'s "@"\nEND\nprintf %s @': 'it\'s "@"\n@',
    "printf %s $((1 << 2)) '@'": "4@",
    "printf %s @>&1": "@",
    "(case a in a) printf %s @;; esac)": "@",
}


@pytest.mark.parametrize("program", ["sh", "bash"])
@given(st.sampled_from(list(SCRIPTS)), TEXT)
@settings(max_examples=250)
def test_a_looked_up_value_stays_one_piece_of_text(program, template, text):
    first, *rest = template.split("@")
    script = splice([first, *(piece for after in rest for piece in (Value(text, ""), after))])
    done = subprocess.run([shutil.which(program), "-c", script], capture_output=True, check=True, cwd="/")
    assert done.stdout.decode() == SCRIPTS[template].replace("@", text)


@pytest.mark.parametrize("before", ["echo $((", "cat <<'END'\n", "echo \\"])
def test_a_reference_is_refused_where_its_value_cannot_be_kept_as_text(before):
    with pytest.raises(UnsafeReference):
        splice([before, Value("a[$(id)]", "${{ params.x }}"), ""])


INJECTION = 'a\'; touch marker; "$(touch marker)"'
SHELLS = [
    ["bash", "-c"],
    ["bash", "-euo", "pipefail", "-c"],
    ["bash", "-e", "-c"],
    ["bash", "-Eec"],
    ["bash", "-co", "pipefail"],
    ["bash", "+O", "extglob", "-c"],
    ["bash", "--norc", "--rcfile", "/dev/null", "-c"],
    ["sh", "-c", "-e", "--"],
    ["/usr/bin/env", "A=1", "bash", "-c"],
    ["timeout", "60", "/bin/sh", "-ec"],
    ["sh", "-c", 'exec "$@"', "sh", "bash", "-c"],
]


def planned_role(shell, job, **settings):
    document = read_document(shell.write("job.json", {"name": "a", **job}))
    report = Report.on(document)
    draft = plan_job(document, settings, None, None, report)
    assert report.problems == []
    return draft.plan.steps[-1].roles[0]


def output_of(argv):
    printed = subprocess.run(argv, capture_output=True, check=True, text=True).stdout
    assert not Path("marker").exists()
    return printed


@pytest.mark.parametrize("words", SHELLS, ids=" ".join)
def test_a_parameter_stays_text_however_the_shell_is_started(shell, words):
    script = "printf %s ${{ params.x }}"
    for keys in ({"command": [*words, script]}, {"command": words, "args": [script]}):
        assert output_of(planned_role(shell, {"params": {"x": ""}, **keys}, x=INJECTION).argv) == INJECTION
    role = planned_role(shell, {"params": {"x": ""}, "image": "i", "args": [*words, script]}, x=INJECTION)
    assert output_of(role.args) == INJECTION


@pytest.mark.parametrize("words", SHELLS, ids=" ".join)
@pytest.mark.parametrize(("key", "field"), [("command", "argv"), ("args", "args")])
def test_an_output_stays_text_however_the_shell_is_started(shell, words, key, field):
    second = {"name": "b", key: [*words, 'printf %s ${{ steps.a.o }} "$1"', "sh", "${{ steps.a.o }}"]}
    role = planned_role(shell, {"image": "i", "steps": [{"name": "a", "command": "x", "outputs": ["o"]}, second]})
    assert output_of(getattr(role.with_outputs(lambda step, name: INJECTION), field)) == INJECTION * 2


@pytest.mark.parametrize(
    "words",
    [["python", "-c"], ["bash", "run.sh", "-c"], ["bash", "-o", "pipefail", "--"], ["sh", "-c", 'x "$@"', "sh", "-c"]],
    ids=" ".join,
)
def test_a_word_that_no_shell_reads_as_its_script_gets_the_plain_value(shell, words):
    role = planned_role(shell, {"params": {"x": INJECTION}, "command": [*words, "${{ params.x }}"]})
    assert role.argv == (*words, INJECTION)


def test_a_shell_with_another_syntax_gets_a_warning(shell):
    job = "name: a\nparams: {x: 1}\ncommand: [/bin/tcsh, -fc, 'echo ${{ params.x }}']"
    assert "pass it in env" in shell.problems(job)["3:33 bad-reference"]
    shell("validate", "job.yaml").expect(0)
