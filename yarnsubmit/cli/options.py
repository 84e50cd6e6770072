"""Options that several commands share."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_type_hints

import typer

from yarnsubmit.cli.formats import Format
from yarnsubmit.errors import UsageError
from yarnsubmit.targets.registry import TARGETS

if TYPE_CHECKING:
    from yarnsubmit.cli.printer import Printer
    from yarnsubmit.context import Context
    from yarnsubmit.loading.choice import Where
    from yarnsubmit.targets.base import Target


Run = Annotated[str, typer.Argument(metavar="RUN", help="A run's name, or a job's for its newest run.")]
File = Annotated[Path, typer.Argument(metavar="FILE", help="A job file or a native Yarnfile.", readable=False)]
Output = Annotated[
    Format, typer.Option("--output", "-o", metavar="text|json|properties", help="The form of the result.")
]
TextOrJson = Annotated[Format, typer.Option("--output", "-o", metavar="text|json", help="The form of the result.")]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Set a parameter. Repeatable.")]
WAIT_TIMEOUT_HELP = "Stop waiting after this long and exit with 7. The job keeps running."
WaitTimeout = Annotated[str | None, typer.Option(metavar="DURATION", help=WAIT_TIMEOUT_HELP)]
LogsDir = Annotated[Path | None, typer.Option(metavar="DIR", help="Also save each replica's logs in this folder.")]


def _option(kind: Any, *names: str, **settings: Any) -> Any:
    return Annotated[kind, typer.Option(*names, **settings)]


_WHERE = {
    "config": _option(str | None, "--config", metavar="FILE", help="The profile file. Or YARNSUBMIT_CONFIG."),
    "profile": _option(str | None, "--profile", metavar="NAME", help="The profile. Or YARNSUBMIT_PROFILE."),
    "target": _option(
        str | None, "--target", metavar="|".join(TARGETS), help="The kind of cluster; needs no profile file."
    ),
    "resource_managers": _option(list[str] | None, "--rm", metavar="URL", help="A ResourceManager. Repeatable."),
    "user": _option(str | None, "--user", metavar="NAME", help="The user, on a cluster without Kerberos."),
    "queue": _option(str | None, "--queue", metavar="NAME", help="The queue; outranks the job file and the profile."),
    "context": _option(str | None, "--context", metavar="NAME", help="The kubeconfig context."),
    "namespace": _option(str | None, "--namespace", "-n", metavar="NAME", help="The Kubernetes namespace."),
}
_VERBOSITY = {
    "quiet": _option(bool, "--quiet", "-q", help="Print nothing on success, unless -o asks for it."),
    "debug": _option(bool, "--debug", help="Show requests and tracebacks."),
}


@dataclass(frozen=True)
class Common:
    """The values of the shared options. Every command gets them as its first parameter."""

    printer: Printer
    debug: bool
    _where: dict[str, Any]

    @property
    def where(self) -> Where:
        from yarnsubmit.loading.choice import Where

        return Where(**self._where)

    @property
    def context(self) -> Context:
        from yarnsubmit.context import Context

        return Context(self.printer)

    def target(self) -> Target:
        from yarnsubmit.runner.connect import connect

        return connect(self.where, self.context)[1]


# A command that needs no cluster gives its first parameter this type, and gets only --quiet and --debug.
Offline = Annotated[Common, "offline"]


def with_common_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the command's first parameter with the shared options, and pass their values to it as a `Common`."""
    hints = get_type_hints(command, include_extras=True)
    first, *own = inspect.signature(command).parameters.values()
    where = {} if "offline" in get_args(hints[first.name]) else _WHERE

    def call(*, quiet: bool, debug: bool, **arguments: Any) -> None:
        from yarnsubmit.cli.printer import Printer

        if debug:
            import logging

            logging.basicConfig(format="%(asctime)s %(message)s")
            logging.getLogger("yarnsubmit").setLevel(logging.DEBUG)
        values = {name: arguments.pop(name) for name in where}
        given = {name: value for name, value in values.items() if value is not None}
        command(Common(Printer(quiet=quiet, plain=debug), debug, given), **arguments)

    parameters = [parameter.replace(annotation=hints[parameter.name]) for parameter in own]
    for options, default in ((where, None), (_VERBOSITY, False)):
        parameters += [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
            for name, annotation in options.items()
        ]
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    call.__doc__ = command.__doc__
    return call


def require_text_or_json(command: str, output: Format) -> None:
    if output is Format.properties:
        raise UsageError(f"{command} prints text or json")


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
