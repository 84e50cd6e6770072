"""Commands on native services: save, start, flex, decommission, lifetime, upgrade, finalize, cancel, diff."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format, format_document
from yarnsubmit.cli.options import Output, TextOrJson, WaitTimeout, seconds_of, wait_seconds
from yarnsubmit.cli.terminal import say
from yarnsubmit.errors import UsageError
from yarnsubmit.model.units import format_duration
from yarnsubmit.targets.abilities import services_of

if TYPE_CHECKING:
    from yarnsubmit.model.plan import YarnfilePlan
    from yarnsubmit.targets.base import Target

HELP = """Manage long-running YARN services that Yarnfiles describe.

The commands `submit`, `status`, `logs`, `stop` and `delete` work on such services too.

Examples:
    yarnsubmit service save web.json
    yarnsubmit service start web
"""

Name = Annotated[str, typer.Argument(metavar="NAME", help="The service's name.")]
Yarnfile = Annotated[Path, typer.Argument(metavar="FILE", help="A Yarnfile.", readable=False)]
Wait = Annotated[
    bool, typer.Option("--wait/--detach", " /-d", help="Wait until the change has taken effect, or return at once.")
]


def save(common: Common, file: Yarnfile, output: Output = Format.text) -> None:
    """Store a Yarnfile on the cluster, without starting it.

    Examples:
        yarnsubmit service save web.json
    """
    target, plan = _read_yarnfile(common, file)
    target.admit(plan)  # YARN itself checks sizes only when the service starts.
    services_of(target).save(plan.yarnfile)
    common.printer.suggest("start it", f"yarnsubmit service start {plan.name}{target.context.options}")
    _print(common, output, plan.name, "saved")


def start(
    common: Common, name: Name, wait: Wait = True, wait_timeout: WaitTimeout = None, output: Output = Format.text
) -> int:
    """Start a saved or stopped service.

    The command waits until the service is stable or has ended.

    Examples:
        yarnsubmit service start web
    """
    from yarnsubmit.cli.outcome import print_outcome
    from yarnsubmit.runner.advance import refresh
    from yarnsubmit.runner.find import find_run
    from yarnsubmit.runner.wait import Waiter

    target = _target(common, name)
    timeout = _timeout(wait, wait_timeout)
    services_of(target).start(name)
    run = find_run(target, name)
    waiter = Waiter(target, timeout) if wait else None
    state = waiter.wait(run) if waiter else refresh(target, run)
    return print_outcome(common, target, state, output, waiter)


def flex(
    common: Common,
    name: Name,
    counts: Annotated[
        list[str],
        typer.Argument(
            metavar="COMPONENT=COUNT...", help="A new count, such as server=3, or a change, such as server=+1."
        ),
    ],
    wait: Wait = True,
    wait_timeout: WaitTimeout = None,
    output: Output = Format.text,
) -> None:
    """Change how many containers a component has.

    Examples:
        yarnsubmit service flex web server=3
    """
    pairs = [pair.partition("=") for pair in counts]
    wanted = {component: count for component, _, count in pairs}
    if len(wanted) < len(counts) or not all(re.fullmatch(r"[+-]?[0-9]{1,9}", count) for count in wanted.values()):
        raise UsageError("give each component once, as web=3, web=+1 or web=-1")
    target = _target(common, name)
    timeout = _timeout(wait, wait_timeout)
    _finish_change(common, target, services_of(target).flex(name, wanted), wait, timeout, output, name, "flexed")


def decommission(
    common: Common,
    name: Name,
    instances: Annotated[
        list[str], typer.Argument(metavar="INSTANCE...", help="An instance of a component, such as server-1.")
    ],
    wait: Wait = True,
    wait_timeout: WaitTimeout = None,
    output: Output = Format.text,
) -> None:
    """Remove particular instances of a component for good.

    Examples:
        yarnsubmit service decommission web server-1
    """
    target = _target(common, name)
    timeout = _timeout(wait, wait_timeout)
    _finish_change(
        common, target, services_of(target).decommission(name, instances), wait, timeout, output, name, "flexed"
    )


def lifetime(
    common: Common,
    name: Name,
    duration: Annotated[str, typer.Argument(metavar="DURATION", help="The time from now, such as 6h.")],
    output: Output = Format.text,
) -> None:
    """Set the time after which YARN ends a running service.

    Examples:
        yarnsubmit service lifetime web 6h
    """
    seconds = seconds_of("DURATION", duration)
    if seconds == 0:
        command = f"yarnsubmit stop {name}{common.target().context.options}"
        raise UsageError("a lifetime must be 1s or more", hint=f"to end the service now: {command}")
    services_of(_target(common, name)).set_lifetime(name, seconds)
    _print(common, output, name, f"ends in {format_duration(seconds)}")


def upgrade(
    common: Common,
    file: Yarnfile,
    keep_open: Annotated[
        bool,
        typer.Option("--keep-open", help="Leave the upgrade open, so that you can `finalize` or `cancel` it later."),
    ] = False,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Upgrade only this component or instance. Implies --keep-open. Repeatable."),
    ] = None,
    wait: Wait = True,
    wait_timeout: WaitTimeout = None,
    output: Output = Format.text,
) -> None:
    """Upgrade a running service to a changed Yarnfile.

    The Yarnfile must have a new `version`.

    Examples:
        yarnsubmit service upgrade web.json
        yarnsubmit service upgrade web.json --only server-0
    """
    timeout = _timeout(wait, wait_timeout)
    keep_open = keep_open or bool(only)
    target, plan = _read_yarnfile(common, file)
    effect = services_of(target).upgrade(plan.yarnfile, only or (), keep_open=keep_open)
    result = "upgraded, not finalized" if keep_open else "upgraded"
    _finish_change(common, target, effect, wait, timeout, output, plan.name, result)


def finalize(
    common: Common, name: Name, wait: Wait = True, wait_timeout: WaitTimeout = None, output: Output = Format.text
) -> None:
    """Finish an open upgrade, and keep the new version.

    Examples:
        yarnsubmit service finalize web
    """
    target = _target(common, name)
    timeout = _timeout(wait, wait_timeout)
    _finish_change(common, target, services_of(target).finalize(name), wait, timeout, output, name, "finalized")


def cancel(
    common: Common, name: Name, wait: Wait = True, wait_timeout: WaitTimeout = None, output: Output = Format.text
) -> None:
    """Cancel an open upgrade, and go back to the old version.

    Examples:
        yarnsubmit service cancel web
    """
    target = _target(common, name)
    timeout = _timeout(wait, wait_timeout)
    _finish_change(common, target, services_of(target).cancel(name), wait, timeout, output, name, "rolled back")


def diff(
    common: Common,
    file: Yarnfile,
    exit_code: Annotated[bool, typer.Option("--exit-code", help="Exit with 1 if they differ.")] = False,
    output: TextOrJson = Format.text,
) -> int:
    """Show how a Yarnfile differs from its service on the cluster.

    A line that starts with - has the service's value, and one that starts with + has the file's.

    Examples:
        yarnsubmit service diff web.json
    """
    target, plan = _read_yarnfile(common, file)
    found = services_of(target).differences(plan.yarnfile)
    if output is Format.json:
        say(format_document([vars(each) for each in found], output), result=True)
    elif found:
        lines = []
        for difference in found:
            for sign, value in (("-", difference.service), ("+", difference.file)):
                if value is not None:
                    lines.append(f"{sign} {difference.key}: {json.dumps(value, ensure_ascii=False)}")
        say("\n".join(lines), result=True)
    else:
        common.printer.note(f"{plan.name} does not differ from {file}")
    return 1 if exit_code and found else 0


COMMANDS: dict[str, Callable[..., int | None]] = {
    command.__name__: command
    for command in (save, start, flex, decommission, lifetime, upgrade, finalize, cancel, diff)
}


def _read_yarnfile(common: Common, file: Path) -> tuple[Target, YarnfilePlan]:
    from yarnsubmit.loading.document import read_document
    from yarnsubmit.model.plan import YarnfilePlan
    from yarnsubmit.runner.connect import connect
    from yarnsubmit.runner.prepare import prepare
    from yarnsubmit.runner.services import require_native

    document = read_document(file)
    if document.kind != "yarnfile":
        raise UsageError(
            f"{file} is not a Yarnfile, since it has no `components`",
            hint="the `service` commands take only Yarnfiles; run a job file with `submit`",
        )
    choice, target = connect(common.where, common.context, document)
    plan = prepare(document, {}, choice, target, None).plan
    assert isinstance(plan, YarnfilePlan)
    require_native(target, plan.name)
    # A Yarnfile that was exported from a cluster has `state` and `id`, which are not settings.
    service = {key: value for key, value in plan.yarnfile.items() if key not in ("state", "id")}
    return target, plan.model_copy(update={"yarnfile": service})


def _target(common: Common, name: str) -> Target:
    from yarnsubmit.runner.services import require_native

    if common.where.queue:
        raise UsageError("--queue changes nothing here: a service keeps the queue that it was saved with")
    target = common.target()
    require_native(target, name)
    return target


def _timeout(wait: bool, text: str | None) -> int | None:
    if text and not wait:
        raise UsageError("--wait-timeout has no effect with --detach", hint="leave one out")
    return wait_seconds(text)


def _finish_change(
    common: Common,
    target: Target,
    effect: Callable[[], str | None],
    wait: bool,
    timeout: int | None,
    output: Format,
    name: str,
    result: str,
) -> None:
    """Wait for a change to take effect, unless --detach was given, and print the result."""
    from yarnsubmit.runner.services import await_effect

    if wait:
        await_effect(target, effect, timeout)
    else:
        common.printer.suggest("see how far it has got", f"yarnsubmit status {name}{target.context.options}")
    _print(common, output, name, result if wait else "is changing")


def _print(common: Common, output: Format, name: str, result: str) -> None:
    common.printer.result(output, {"name": name, "result": result}, f"{name} {result}")
