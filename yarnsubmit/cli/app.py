"""Lists the commands, and builds the command line from them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Annotated

import typer

from yarnsubmit import __version__
from yarnsubmit.cli.common import with_common_options
from yarnsubmit.cli.exits import with_exit_code
from yarnsubmit.cli.help import Command, Group, split_help
from yarnsubmit.cli.terminal import say

_HELP = """Run TensorFlow training on Hadoop YARN, on Kubernetes or on this machine, from one job file.

A job file says what to run, and a profile says where. Each submission of a job is a run.

Examples:
    yarnsubmit init
    yarnsubmit submit job.yaml --target local
    yarnsubmit status train --target local
"""
# Under each heading of the help, the module and the function of each command, in this package.
# A module alone is a group of commands. It defines `HELP` and `COMMANDS`, and may define a parser class `GROUP`.
_SECTIONS = {
    "Prepare a job": {
        "init": "init.init",
        "validate": "validate.validate",
        "render": "render.render",
        "doctor": "doctor.doctor",
        "schema": "schema.schema",
    },
    "Run it": {"submit": "submit.submit", "sweep": "sweep.sweep", "wait": "submit.wait"},
    "Look at runs": {
        "list": "runs.list_runs",
        "status": "runs.status",
        "logs": "runs.logs",
        "show": "show.show",
        "stack": "runs.stack",
        "tensorboard": "tensorboard.tensorboard",
    },
    "Move data": {"fetch": "fetch.fetch", "volume": "volumes"},
    "Stop and clean up": {"stop": "ending.stop", "delete": "ending.delete", "prune": "ending.prune"},
    "Work with Yarnfiles, Kubeflow and Arena": {
        "import": "importing.import_file",
        "service": "service",
        "arena": "arena",
    },
}
_COMMANDS = {name: path for section in _SECTIONS.values() for name, path in section.items()}


class _Root(Group):
    sections = _SECTIONS


def build(only: str | None = None) -> typer.Typer:
    """Build the command line. `only` limits it to one command or group, because each takes time to import."""
    app = typer.Typer(
        name="yarnsubmit",
        cls=_Root,
        no_args_is_help=True,
        add_completion=only is None,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
        **split_help(_HELP),
    )
    app.callback()(_root)
    for name in [only] if only else _COMMANDS:
        module_name, _, function = _COMMANDS[name].partition(".")
        module = import_module(f"{__package__}.{module_name}")
        if function:
            _add_command(app, name, getattr(module, function))
        else:
            app.add_typer(_build_group(module), name=name)
    return app


def run() -> None:
    first_word = sys.argv[1] if len(sys.argv) > 1 else None
    build(first_word if first_word in _COMMANDS else None)(prog_name="yarnsubmit")


def _build_group(module: ModuleType) -> typer.Typer:
    parser = getattr(module, "GROUP", Group)
    group = typer.Typer(cls=parser, no_args_is_help=True, rich_markup_mode=None, **split_help(module.HELP))
    for name, command in module.COMMANDS.items():
        _add_command(group, name, command)
    return group


def _add_command(app: typer.Typer, name: str, command: Callable[..., int | None]) -> None:
    app.command(name, cls=Command, **split_help(command.__doc__))(with_common_options(with_exit_code(command)))


def _print_version(asked: bool) -> None:
    if asked:
        say(f"yarnsubmit {__version__}", result=True)
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass
