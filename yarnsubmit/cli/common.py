"""The options that every command takes, and the object through which it gets their values."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_type_hints

import typer

from yarnsubmit.targets.registry import TARGETS

if TYPE_CHECKING:
    from yarnsubmit.cli.printer import Printer
    from yarnsubmit.context import Context
    from yarnsubmit.loading.choice import Where
    from yarnsubmit.targets.base import Target


def _cluster_option(*names: str, kind: Any = str | None, **settings: Any) -> Any:
    return Annotated[kind, typer.Option(*names, rich_help_panel="Which cluster", **settings)]


_WHERE = {
    "config": _cluster_option(
        "--config",
        metavar="FILE",
        help="The profile file. Default: $YARNSUBMIT_CONFIG, or the nearest yarnsubmit.yaml.",
    ),
    "profile": _cluster_option(
        "--profile", metavar="NAME", help="The profile to use. Default: $YARNSUBMIT_PROFILE, or the file's `default`."
    ),
    "target": _cluster_option(
        "--target", metavar="|".join(TARGETS), help="The kind of cluster. This works without a profile file."
    ),
    "resource_managers": _cluster_option(
        "--rm",
        kind=list[str] | None,
        metavar="URL",
        help="YARN: a ResourceManager, such as http://rm:8088. Repeatable.",
    ),
    "user": _cluster_option("--user", metavar="NAME", help="YARN: the user to act as, on a cluster without Kerberos."),
    "queue": _cluster_option(
        "--queue", metavar="NAME", help="The queue to submit to. It overrides the job file and the profile."
    ),
    "context": _cluster_option("--context", metavar="NAME", help="Kubernetes: the kubeconfig context to use."),
    "namespace": _cluster_option("--namespace", "-n", metavar="NAME", help="Kubernetes: the namespace to use."),
}
_VERBOSITY = {
    "quiet": Annotated[bool, typer.Option("--quiet", "-q", help="Print nothing on success, unless -o asks for it.")],
    "debug": Annotated[bool, typer.Option("--debug", help="Show each request to the cluster, and tracebacks.")],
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
    return call
