"""The help pages, and the answer to a mistyped command."""

import re
import shlex
import subprocess
import sys

import pytest
import typer

from yarnsubmit.cli.app import build

DESTRUCTIVE = {"stop", "delete", "prune", "flex", "decommission", "lifetime", "upgrade", "finalize", "cancel"}


def pages(command, words=()):
    yield words, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from pages(inner, (*words, name))


PAGES = dict(pages(typer.main.get_command(build())))
GROUPS = {words: command for words, command in PAGES.items() if hasattr(command, "commands")}


def parse(words):
    """Parse a command line as the real one does, but run nothing. Return the names of its group and command."""
    command, context, names = PAGES[()], None, []
    while hasattr(command, "commands"):
        context = command.make_context("yarnsubmit", list(words), parent=context)
        name, command, words = command.resolve_command(context, [words[0], *context.args])
        names.append(name)
    command.make_context(names[-1], words, parent=context)
    return tuple(names)


@pytest.mark.parametrize("words", PAGES, ids=" ".join)
def test_each_page_shows_examples_that_parse(shell, words):
    text = shell(*words, "--help").expect(0).out
    examples = re.search(r"(?m)^Examples:\n((?:  .+\n)+)", text)[1].splitlines()
    for example in examples:
        program, *rest = shlex.split(example.partition(" > ")[0])
        assert program == "yarnsubmit" and parse(rest)[: len(words)] == words


def test_a_wrong_example_would_not_parse():
    with pytest.raises(Exception, match="No such option"):
        parse(["volume", "list", "--size", "1"])


def test_arenas_examples_have_flags_that_it_takes(shell):
    for example in PAGES["arena", "submit"].epilog.splitlines():
        shell(*shlex.split(example)[1:], "--print").expect(0)


@pytest.mark.parametrize("words", GROUPS, ids=lambda words: " ".join(words) or "top")
@pytest.mark.parametrize("columns", ["50", "80"])
def test_every_command_is_listed_with_its_whole_summary(shell, monkeypatch, words, columns):
    monkeypatch.setenv("COLUMNS", columns)
    text = " ".join(shell(*words, "--help").expect(0).out.split())
    for name, command in GROUPS[words].commands.items():
        summary = command.help.splitlines()[0]
        assert summary.endswith(".") and text.count(f" {name} {summary}") == 1


def test_commands_are_grouped_by_task(shell):
    sections = re.findall(r"(?m)^(\S.*):\n((?:  .+\n)+)", shell("--help").out)
    names = {heading: re.findall(r"(?m)^  (\w+)", rows) for heading, rows in sections}
    assert names["Run it"] == ["submit", "sweep", "wait"]
    assert names["Stop and clean up"] == ["stop", "delete", "prune"]


def typer_keeps_the_help_of_arguments():
    app = typer.Typer()

    @app.command()
    def command(name: str = typer.Argument(help="text")):
        pass

    return bool(typer.main.get_command(app).params[0].help)


@pytest.mark.skipif(not typer_keeps_the_help_of_arguments(), reason="an old typer with a new click loses that help")
def test_every_argument_and_option_is_explained():
    for words, command in PAGES.items():
        for parameter in command.params:
            assert parameter.help and (parameter.param_type_name == "option" or parameter.metavar), words


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("run", "submit"),
        ("RUN", "submit"),
        ("sumbit", "submit"),
        ("start", "submit"),
        ("runs", "list"),
        ("stauts", "status"),
        ("volumes", "volume"),
        ("volume ls", "list"),
        ("volume copy", "cp"),
        ("service run", "start"),
        ("arena run", "submit"),
        ("arena status", "get"),
        *((typed, None) for typed in ("prun", "stpo", "kill", "rm", "volume delte", "service cancle", "arena delet")),
    ],
)
def test_a_mistyped_command(shell, typed, meant):
    result = shell(*typed.split()).expect(2)
    assert "No such command" in result.err
    assert re.findall(r"Did you mean '(\w+)'", result.err) == ([meant] if meant else [])


@pytest.mark.parametrize("words", GROUPS, ids=lambda words: " ".join(words) or "top")
def test_no_slip_of_one_key_is_answered_with_a_destructive_command(words):
    group = GROUPS[words]
    context = group.make_context("yarnsubmit", [next(iter(group.commands))])
    slips = {name[:at] + key + name[at + 1 :] for name in group.commands for at in range(9) for key in ("", "e", "p")}
    for slip in slips - group.commands.keys():
        with pytest.raises(Exception, match="No such command") as error:
            group.resolve_command(context, [slip])
        assert not DESTRUCTIVE & set(re.findall(r"\w+", str(error.value).partition("Did you mean")[2]))


def test_status_loads_neither_rich_nor_the_other_commands(site):
    program = "import sys, yarnsubmit.cli as cli\ntry: cli.main()\nfinally: print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program, "status", "a"], cwd=site.folder, env=site.env, capture_output=True
    )
    loaded = set(done.stdout.decode().split())
    assert "yarnsubmit.cli.runs" in loaded
    assert not loaded & {"rich", "yarnsubmit.cli.submit", "yarnsubmit.cli.ending", "yarnsubmit.cli.arena"}
