"""The commands that work on existing runs: status, logs, list, stack, stop, delete, prune."""

from __future__ import annotations

import re
from enum import Enum
from functools import partial
from typing import Annotated

import typer

from yarnsubmit.cli.formats import Format, format_document, format_status, list_text
from yarnsubmit.cli.job_output import JobOutput
from yarnsubmit.cli.options import (
    Common,
    LogsDir,
    Output,
    Run,
    TextOrJson,
    is_bare_number,
    require_text_or_json,
    seconds_of,
)
from yarnsubmit.cli.terminal import say, write_job_output
from yarnsubmit.errors import UsageError


class State(str, Enum):
    pending = "pending"
    running = "running"
    succeeded = "succeeded"
    failed = "failed"
    stopped = "stopped"
    unknown = "unknown"


def status(common: Common, run: Run, output: Output = Format.text) -> None:
    """Show a run's state. Exits with 0 whenever it could answer."""
    from yarnsubmit.runner.describe import describe
    from yarnsubmit.runner.find import find_run

    target = common.target()
    found = describe(target, find_run(target, run))
    if output is not Format.text or not common.printer.quiet:
        say(format_status(found, output), result=True)


def logs(
    common: Common,
    run: Run,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on until the run ends.")] = False,
    tail: Annotated[int | None, typer.Option(min=0, metavar="N", help="Only the last N lines of each log.")] = None,
    replica: Annotated[list[str] | None, typer.Option(metavar="NAME", help="As worker-0. Repeatable.")] = None,
    step: Annotated[str | None, typer.Option(metavar="NAME", help="Only this step.")] = None,
    attempt: Annotated[int | None, typer.Option(min=1, metavar="N", help="An earlier attempt.")] = None,
    logs_dir: LogsDir = None,
) -> None:
    """Print the replicas' output, while the run lasts or after it."""
    from yarnsubmit.runner.find import find_run
    from yarnsubmit.runner.follow import Follower
    from yarnsubmit.runner.logs import read_logs

    target = common.target()
    common.printer.shows_status = False
    only_saves = logs_dir and common.printer.quiet
    show = None if only_saves else partial(write_job_output, result=True)
    with JobOutput(show, logs_dir, common.printer) as sink:
        follower = Follower(target, sink, replica or (), step, tail, waits_after_success=True)
        read_logs(follower, find_run(target, run), attempt=attempt, follow=follow)


def list_runs(
    common: Common,
    job: Annotated[str | None, typer.Argument(metavar="[JOB]", help="Only this job's runs.")] = None,
    state: Annotated[
        list[State] | None, typer.Option(metavar="NAME", help="Only the runs in this state, as failed. Repeatable.")
    ] = None,
    output: TextOrJson = Format.text,
) -> None:
    """List runs, newest first. For one job, also show the parameters that differ, and the outputs."""
    from yarnsubmit.runner import find

    require_text_or_json("list", output)
    target = common.target()
    found = find.list_runs(target, job, [each.value for each in state or ()])
    if output is Format.json:
        documents = [each.model_dump(mode="json", exclude={"replicas"}) for each in found]
        say(format_document(documents, output), result=True)
    elif not common.printer.quiet:
        say(list_text(found, compares=job is not None), result=True)


def stack(common: Common, run: Run, output: TextOrJson = Format.text) -> None:
    """Show where each Python process of a running job is, without disturbing it."""
    from yarnsubmit.runner.find import find_run
    from yarnsubmit.runner.stack import request_stacks

    require_text_or_json("stack", output)
    target = common.target()
    stacks = request_stacks(target, find_run(target, run))
    if output is Format.json:
        say(format_document({"stacks": stacks}, output), result=True)
    elif not common.printer.quiet:
        say("\n".join(f"[{name}] {line}" for name, text in stacks.items() for line in text.splitlines()), result=True)


def stop(
    common: Common,
    run: Run,
    now: Annotated[bool, typer.Option("--now", help="Do not give the commands their stop_grace.")] = False,
    output: Output = Format.text,
) -> None:
    """Stop a run, and wait until it has ended. Its record and logs stay."""
    from yarnsubmit.runner.find import find_run
    from yarnsubmit.runner.kill import killing_if_unreadable
    from yarnsubmit.runner.stop import stop as stop_run

    target = common.target()
    with killing_if_unreadable(target, run):
        found = find_run(target, run, unambiguous=True)
        stopped = stop_run(target, found, "it was stopped with `yarnsubmit stop`", now=now).status
    if output is not Format.text:
        say(format_status(stopped, output), result=True)
    elif not common.printer.quiet:
        say(f"{stopped.name} {stopped.state}", result=True)


def delete(common: Common, run: Run, output: Output = Format.text) -> None:
    """Stop a run, and remove its record and its service. Its run id is then free again."""
    from yarnsubmit.runner import remove as removal

    name = removal.delete(common.target(), run)
    if name is None:
        common.printer.note(f"there is no run {run}; nothing to delete")
    if output is not Format.text:
        say(format_document({"name": name or run, "deleted": name is not None}, output), result=True)
    elif name and not common.printer.quiet:
        say(f"{name} deleted", result=True)


def prune(
    common: Common,
    older_than: Annotated[str, typer.Option(metavar="DURATION", help="Since the run's end, as 7d.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be deleted.")] = False,
    output: TextOrJson = Format.text,
) -> None:
    """Delete runs that ended long ago, and the uploads and cached packages that no run needs."""
    from yarnsubmit.runner import remove as removal

    require_text_or_json("prune", output)
    seconds = _parse_age(older_than)
    names = removal.prune(common.target(), seconds, dry_run=dry_run)
    if output is Format.json:
        say(format_document({"runs": names, "deleted": not dry_run}, output), result=True)
    elif names and not common.printer.quiet:
        say("\n".join(f"{name} {'would be deleted' if dry_run else 'deleted'}" for name in names), result=True)


def _parse_age(text: str) -> int:
    """What is pruned is gone for good, so an age that may be meant as a much longer one is refused."""
    if is_bare_number(text) and text.strip("0."):
        raise UsageError(f"--older-than needs a unit, as in {text}d")
    if re.search(r"[0-9]\s*M(?![A-Za-z])", text):
        raise UsageError(
            "--older-than: a capital M could mean months or minutes", hint="write 30d for a month, or 30m for minutes"
        )
    return seconds_of("--older-than", text)
