"""Turns a command's return value or exception into a message and an exit code."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.signals import Interrupted
from yarnsubmit.cli.terminal import say
from yarnsubmit.errors import InvalidError, YarnsubmitError


def with_exit_code(command: Callable[..., int | None]) -> Callable[..., None]:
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
