"""Arguments and options that several commands have, and the parsing of their values."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from yarnsubmit.cli.formats import Format
from yarnsubmit.errors import UsageError

OUTPUT_HELP = "The format in which to print the result."
WAIT_TIMEOUT_HELP = "Stop waiting after this long, such as 30m, and exit with 7. The job keeps running."


class Interrupt(str, Enum):
    stop = "stop"
    detach = "detach"


def _refuse_properties(output: Format) -> Format:
    if output == Format.properties:
        raise typer.BadParameter("this command prints text or json")
    return output


Run = Annotated[str, typer.Argument(metavar="RUN", help="A run's name. A job's name stands for its newest run.")]
Output = Annotated[Format, typer.Option("--output", "-o", metavar="text|json|properties", help=OUTPUT_HELP)]
TextOrJson = Annotated[
    Format, typer.Option("--output", "-o", metavar="text|json", callback=_refuse_properties, help=OUTPUT_HELP)
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Give one of the job's `params` another value. Repeatable."),
]
WaitTimeout = Annotated[str | None, typer.Option(metavar="DURATION", help=WAIT_TIMEOUT_HELP)]
LogsDir = Annotated[Path | None, typer.Option(metavar="DIR", help="Also save each replica's logs in this folder.")]
OnInterrupt = Annotated[
    Interrupt,
    typer.Option(metavar="stop|detach", help="On Ctrl-C, SIGTERM or SIGHUP, stop the job or leave it running."),
]


def settings_of(pairs: Sequence[str] | None) -> dict[str, str]:
    settings = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise UsageError("--set takes KEY=VALUE")
        settings[key] = value
    return settings


def is_bare_number(text: str) -> bool:
    return text.replace(".", "").isdecimal()


def seconds_of(option: str, text: str) -> int:
    """Parse a duration. A bare number counts seconds, as it does for `sleep` and `timeout`."""
    from yarnsubmit.model import units

    if text in ("0", "0s"):
        return 0
    try:
        return units.seconds(f"{text}s" if is_bare_number(text) else text)
    except ValueError as error:
        raise UsageError(f"{option}: {error}") from None


def wait_seconds(timeout: str | None) -> int | None:
    return None if timeout is None else seconds_of("--wait-timeout", timeout)
