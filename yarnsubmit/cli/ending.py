"""The commands that end or remove runs: stop, delete, prune."""

from __future__ import annotations

import re
from typing import Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format
from yarnsubmit.cli.options import Output, TextOrJson, is_bare_number, seconds_of
from yarnsubmit.errors import UsageError

OneRun = Annotated[str, typer.Argument(metavar="RUN", help="A run's name, or the name of a job that has only one run.")]


def stop(
    common: Common,
    run: OneRun,
    now: Annotated[
        bool, typer.Option("--now", help="Do not wait for the job's `stop_grace`, its time to save and exit.")
    ] = False,
    output: Output = Format.text,
) -> None:
    """Stop a run, and keep its logs and artifacts.

    The command returns when the run has ended.

    Examples:
        yarnsubmit stop train-nightly --profile prod
    """
    from yarnsubmit.runner.find import find_run
    from yarnsubmit.runner.kill import killing_if_unreadable
    from yarnsubmit.runner.stop import stop as stop_run

    target = common.target()
    with killing_if_unreadable(target, run):
        found = find_run(target, run, unambiguous=True)
        stopped = stop_run(target, found, "it was stopped with `yarnsubmit stop`", now=now).status
    common.printer.result(output, stopped.model_dump(mode="json"), f"{stopped.name} {stopped.state}")


def delete(common: Common, run: OneRun, output: Output = Format.text) -> None:
    """Stop a run, and remove it with its artifacts.

    The run's own volumes are removed too, and its run id can be used again. What it has published stays.

    Examples:
        yarnsubmit delete train-nightly --profile prod
    """
    from yarnsubmit.runner import remove as removal

    target = common.target()
    name = removal.delete(target, run)
    if name is None:
        common.printer.note(f"there is no run {run} on the {target.profile.target} target; nothing to delete")
    common.printer.result(output, {"name": name or run, "deleted": name is not None}, f"{name} deleted" if name else "")


def prune(
    common: Common,
    older_than: Annotated[
        str, typer.Option(metavar="DURATION", help="Delete the runs that ended more than this long ago, such as 7d.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be deleted.")] = False,
    output: TextOrJson = Format.text,
) -> None:
    """Delete the runs that ended long ago.

    It also deletes the uploads and cached packages that no run needs any more.

    Examples:
        yarnsubmit prune --older-than 30d --dry-run --profile prod
    """
    from yarnsubmit.runner import remove as removal

    seconds = _parse_age(older_than)
    names = removal.prune(common.target(), seconds, dry_run=dry_run)
    text = "\n".join(f"{name} {'would be deleted' if dry_run else 'deleted'}" for name in names)
    common.printer.result(output, {"runs": names, "deleted": not dry_run}, text)


def _parse_age(text: str) -> int:
    """What is pruned is gone for good, so an age that may be meant as a much longer one is refused."""
    if is_bare_number(text) and text.strip("0."):
        raise UsageError(f"--older-than needs a unit, as in {text}d")
    if re.search(r"[0-9]\s*M(?![A-Za-z])", text):
        raise UsageError(
            "--older-than: a capital M could mean months or minutes", hint="write 30d for a month, or 30m for minutes"
        )
    return seconds_of("--older-than", text)
