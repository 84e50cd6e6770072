"""Lists the commands, and turns an error into a message and an exit code."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from types import ModuleType
from typing import Annotated, Any

import typer

from yarnsubmit import __version__
from yarnsubmit.cli.options import Common, with_common_options
from yarnsubmit.cli.signals import Interrupted
from yarnsubmit.cli.terminal import say
from yarnsubmit.errors import InvalidError, YarnsubmitError

# The module and the function of each command, in this package.
_COMMANDS = {
    "init": "init.init",
    "validate": "validate.validate",
    "render": "render.render",
    "submit": "submit.submit",
    "sweep": "sweep.sweep",
    "status": "runs.status",
    "show": "show.show",
    "wait": "submit.wait",
    "logs": "runs.logs",
    "stack": "runs.stack",
    "fetch": "fetch.fetch",
    "list": "runs.list_runs",
    "stop": "runs.stop",
    "delete": "runs.delete",
    "prune": "runs.prune",
    "tensorboard": "tensorboard.tensorboard",
    "doctor": "doctor.doctor",
    "import": "importing.import_file",
    "schema": "schema.schema",
}
# The module of each group of commands. It defines `HELP` and `COMMANDS`, and may define a parser class `Group`.
_GROUPS = {"volume": "volumes", "service": "service", "arena": "arena"}


def build(only: str | None = None) -> typer.Typer:
    """Build the command line. `only` limits it to one command or group, because each takes time to import."""
    app = typer.Typer(
        name="yarnsubmit",
        no_args_is_help=True,
        add_completion=only is None,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_root)
    for name, path in _COMMANDS.items():
        if only in (None, name):
            module, _, function = path.partition(".")
            _add_command(app, name, getattr(import_module(f"{__package__}.{module}"), function))
    for name, module in _GROUPS.items():
        if only in (None, name):
            app.add_typer(_build_group(import_module(f"{__package__}.{module}")), name=name)
    return app


def run() -> None:
    first_word = sys.argv[1] if len(sys.argv) > 1 else None
    is_known = first_word in _COMMANDS or first_word in _GROUPS
    build(first_word if is_known else None)(prog_name="yarnsubmit")


def _build_group(module: ModuleType) -> typer.Typer:
    parser = getattr(module, "Group", None)
    group = typer.Typer(cls=parser, no_args_is_help=True, rich_markup_mode=None, help=module.HELP)
    for name, command in module.COMMANDS.items():
        _add_command(group, name, command)
    return group


def _add_command(app: typer.Typer, name: str, command: Callable[..., int | None]) -> None:
    app.command(name)(with_common_options(_with_exit_code(command)))


def _print_version(asked: bool) -> None:
    if asked:
        say(f"yarnsubmit {__version__}", result=True)
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Run TensorFlow training on Hadoop YARN from one job file."""


def _with_exit_code(command: Callable[..., int | None]) -> Callable[..., None]:
    """Wrap a command, so that its return value or its exception becomes the exit code."""

    @wraps(command)
    def wrapper(common: Common, **arguments: Any) -> None:
        try:
            with common.printer:
                code = command(common, **arguments) or 0
        except Interrupted as interruption:
            code = interruption.exit_code
        except BrokenPipeError:  # as with `yarnsubmit logs | head`
            code = 141
        except Exception as error:
            code = _report_error(error, debug=common.debug)
        raise typer.Exit(code)

    return wrapper


def _report_error(error: Exception, *, debug: bool) -> int:
    if debug:
        import traceback

        say("".join(traceback.format_exception(error)))
    if isinstance(error, InvalidError) and error.problems:
        say(str(error))  # Each line starts with a file and a position, as editors expect.
        return error.exit_code
    if isinstance(error, YarnsubmitError):
        say(f"error: {error}")
        return error.exit_code
    say(f"error: a bug in yarnsubmit ({type(error).__name__}: {error}); please report it, with the output of --debug")
    return YarnsubmitError.exit_code
