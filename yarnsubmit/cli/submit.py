"""The commands `submit` and `wait`."""

from __future__ import annotations

from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yarnsubmit.cli.formats import Format
from yarnsubmit.cli.job_output import JobOutput
from yarnsubmit.cli.options import (
    WAIT_TIMEOUT_HELP,
    Common,
    LogsDir,
    Output,
    Run,
    Settings,
    WaitTimeout,
    seconds_of,
    settings_of,
)
from yarnsubmit.cli.outcome import print_outcome
from yarnsubmit.errors import UsageError

if TYPE_CHECKING:
    from yarnsubmit.runner.wait import Waiter
    from yarnsubmit.targets.base import Target


class IfRunning(str, Enum):
    allow = "allow"
    skip = "skip"
    fail = "fail"


class OnInterrupt(str, Enum):
    stop = "stop"
    detach = "detach"


def submit(
    common: Common,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A job file or a native Yarnfile.", readable=False)
    ] = None,
    settings: Settings = None,
    run_id: Annotated[
        str | None, typer.Option(metavar="ID", help="If you submit an id again, it attaches to that run.")
    ] = None,
    from_run: Annotated[
        str | None,
        typer.Option("--from", metavar="RUN", help="In place of FILE: that run's job, with its code and packages."),
    ] = None,
    detach: Annotated[bool, typer.Option("--detach", "-d", help="Return once the cluster has the job.")] = False,
    rerun: Annotated[bool, typer.Option("--rerun", help="Give a failed or stopped run a new attempt.")] = False,
    rerun_from: Annotated[
        str | None, typer.Option(metavar="STEP", help="Like --rerun, but keep exactly the steps before this one.")
    ] = None,
    resume_from: Annotated[
        str | None, typer.Option(metavar="RUN", help="Start the new run with the artifacts of that one.")
    ] = None,
    if_running: Annotated[
        IfRunning, typer.Option(metavar="allow|skip|fail", help="If another run of the job is live.")
    ] = IfRunning.allow,
    wait_timeout: WaitTimeout = None,
    on_interrupt: Annotated[
        OnInterrupt, typer.Option(metavar="stop|detach", help="On SIGINT, SIGTERM or SIGHUP.")
    ] = OnInterrupt.stop,
    logs_dir: LogsDir = None,
    output: Output = Format.text,
) -> int:
    """Run a job, stream its logs, and exit with its outcome."""
    from yarnsubmit.loading.document import read_document
    from yarnsubmit.runner.connect import connect
    from yarnsubmit.runner.operations import submit_document
    from yarnsubmit.runner.submit import SubmitOptions

    if detach and (wait_timeout or logs_dir):
        raise UsageError(
            "--wait-timeout and --logs-dir have no effect with --detach", hint="give them to `yarnsubmit wait`"
        )
    values = settings_of(settings)
    if (file is None) == (from_run is None):
        raise UsageError("submit needs either a FILE or --from RUN")
    document = None if file is None else read_document(file)
    choice, target = connect(common.where, common.context, document)
    show = None if common.printer.quiet else common.printer.job_output
    with JobOutput(show, logs_dir, common.printer) as sink:
        waiter = None if detach else _waiter(target, wait_timeout, sink)
        options = SubmitOptions(
            rerun,
            if_running.value,
            on_interrupt.value,
            logs_dir=logs_dir,
            rerun_from=rerun_from,
            resume_from=resume_from,
        )
        if document is None:
            from yarnsubmit.runner.replay import submit_again

            state = submit_again(str(from_run), values, choice, target, waiter, run_id=run_id, options=options)
        else:
            state = submit_document(document, values, choice, target, waiter, run_id=run_id, options=options)
    return print_outcome(common, target, state, output, waiter)


def wait(
    common: Common,
    run: Run,
    wait_timeout: Annotated[
        str | None, typer.Option("--wait-timeout", "--timeout", metavar="DURATION", help=WAIT_TIMEOUT_HELP)
    ] = None,
    logs: Annotated[bool, typer.Option("--logs", help="Show the replicas' output, as `submit` does.")] = False,
    logs_dir: LogsDir = None,
    output: Output = Format.text,
) -> int:
    """Wait for a run, and exit with its outcome."""
    from yarnsubmit.runner.find import find_run

    target = common.target()
    if common.where.queue:
        common.printer.warn("--queue changes nothing here: a run keeps the queue that it was submitted to")
    with JobOutput(common.printer.job_output if logs else None, logs_dir, common.printer) as sink:
        waiter = _waiter(target, wait_timeout, sink)
        state = waiter.wait(find_run(target, run))
    return print_outcome(common, target, state, output, waiter)


def _waiter(target: Target, timeout: str | None, sink: JobOutput) -> Waiter:
    from yarnsubmit.runner.follow import Follower
    from yarnsubmit.runner.wait import Waiter

    seconds = None if timeout is None else seconds_of("--wait-timeout", timeout)
    if not (sink.shows or sink.saves):
        return Waiter(target, seconds)
    return Waiter(target, seconds, Follower(target, sink, waits_after_success=sink.saves))
