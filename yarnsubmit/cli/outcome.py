"""Prints how a run has ended and what to type next, for the commands that start a run or wait for one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format
from yarnsubmit.cli.terminal import say
from yarnsubmit.model.status import LIVE

if TYPE_CHECKING:
    from yarnsubmit.cli.printer import Printer
    from yarnsubmit.model.status import Status
    from yarnsubmit.runner.state import RunState
    from yarnsubmit.runner.wait import Waiter
    from yarnsubmit.targets.base import Target

_LAST_LINES = 15
_MAX_TAIL_BYTES = 8000


def print_outcome(
    common: Common, target: Target, state: RunState, output: Format, waiter: Waiter | None, rerun: str | None = None
) -> int:
    """Print the run's status, and return the exit code.

    `waiter` is None if the command did not wait. `rerun` is the command that would try a failed run again.
    """
    printer, status, options = common.printer, state.status, target.context.options
    tail = _failed_replica_tail(target, state, waiter)
    printer.close(failed=status.exit_code != 0)
    for warning in status.warnings:  # These are printed under -q too.
        say(f"warning: {warning}")
    if status.exit_code:
        _print_failure(printer, status, tail, options, rerun)
    elif status.state in LIVE:
        suggest_watching(printer, status.name, options)
    _print_artifacts(printer, status, options)
    printer.result(output, status.model_dump(mode="json"), f"{status.name} {status.state}" if waiter else status.name)
    is_reported = output is not Format.text or status.exit_code or status.reason in status.warnings
    if status.reason and not is_reported and status.state != "pending":
        printer.note(f"note: {status.reason}")
    return status.exit_code


def suggest_watching(printer: Printer, name: str, options: str) -> None:
    printer.suggest("see its state", f"yarnsubmit status {name}{options}")
    printer.suggest("follow its output", f"yarnsubmit logs {name} --follow{options}")
    printer.suggest("wait for its outcome", f"yarnsubmit wait {name}{options}")


def _print_artifacts(printer: Printer, status: Status, options: str) -> None:
    if status.published:
        printer.note(f"published: {', '.join(status.published)}")
    if status.artifacts:
        printer.note(f"artifacts: {', '.join(status.artifacts)} (to get them: yarnsubmit fetch {status.name}{options})")


def _failed_replica_tail(target: Target, state: RunState, waiter: Waiter | None) -> bytes:
    from yarnsubmit.runner.follow import LOG_WAIT_SECONDS, last_lines

    # A waiter that follows the logs has already waited for them.
    retry_for = LOG_WAIT_SECONDS if waiter and not waiter.follower else 0
    for replica in state.seen.replicas:
        if replica.name == state.seen.failed_replica:
            return last_lines(target, state.run, replica, _LAST_LINES, retry_for=retry_for)
    return b""


def _print_failure(printer: Printer, status: Status, tail: bytes, options: str, rerun: str | None) -> None:
    """The last lines of the replica that failed first come last, where the reader looks for the cause."""
    how = "has an unknown outcome" if status.state == "unknown" else status.state
    say(f"{status.name} {how}: {status.reason}")
    if status.state == "unknown":
        printer.suggest("ask again", f"yarnsubmit wait {status.name}{options}")
    elif rerun:
        printer.suggest("rerun it", rerun)
    logs = f"yarnsubmit logs {status.name}{options}"
    if not tail:
        printer.suggest("see its output", logs)
    else:
        say(f"the last lines of {status.failed_replica} (all of them: {logs}):")
        lines = tail[-_MAX_TAIL_BYTES:].splitlines()
        printer.job_output(b"".join(b"  " + line + b"\n" for line in lines))
    if b"File system scheme 'hdfs' not implemented" in tail:
        say(
            "this TensorFlow cannot read hdfs:// paths; import tensorflow_io in the program and set "
            "`hadoop: true`, or bring the data in with `files` or a volume"
        )
