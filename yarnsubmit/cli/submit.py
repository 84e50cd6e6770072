"""The commands `submit` and `wait`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format
from yarnsubmit.cli.job_output import JobOutput
from yarnsubmit.cli.options import (
    WAIT_TIMEOUT_HELP,
    Interrupt,
    LogsDir,
    OnInterrupt,
    Output,
    Run,
    Settings,
    WaitTimeout,
    settings_of,
    wait_seconds,
)
from yarnsubmit.cli.outcome import print_outcome
from yarnsubmit.cli.resubmitting import parameter_words, rerun_command
from yarnsubmit.errors import UsageError

if TYPE_CHECKING:
    from yarnsubmit.model.plan import Plan
    from yarnsubmit.runner.wait import Waiter
    from yarnsubmit.targets.base import Target


class IfRunning(str, Enum):
    allow = "allow"
    skip = "skip"
    fail = "fail"


def submit(
    common: Common,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A job file or a Yarnfile.", readable=False)
    ] = None,
    settings: Settings = None,
    run_id: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="The run is named JOB-ID. If that run exists, attach to it and start nothing. Default: a new id.",
        ),
    ] = None,
    from_run: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="RUN",
            help="Instead of a FILE, submit this run's job again, with the same code and packages.",
        ),
    ] = None,
    detach: Annotated[
        bool, typer.Option("--detach", "-d", help="Return as soon as the cluster has accepted the job.")
    ] = False,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="If the run with this --run-id has failed or was stopped, try it again.")
    ] = False,
    rerun_from: Annotated[
        str | None,
        typer.Option(
            metavar="STEP", help="Like --rerun, but start at this step, and keep the results of the steps before it."
        ),
    ] = None,
    resume_from: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="Start with the artifacts of this earlier run, such as its checkpoints."),
    ] = None,
    if_running: Annotated[
        IfRunning,
        typer.Option(
            metavar="allow|skip|fail",
            help="If another run of this job has not ended: start anyway, skip this one, or exit with 6.",
        ),
    ] = IfRunning.allow,
    wait_timeout: WaitTimeout = None,
    on_interrupt: OnInterrupt = Interrupt.stop,
    logs_dir: LogsDir = None,
    output: Output = Format.text,
) -> int:
    """Run a job, and show its output until it ends.

    The exit code is 0 if the job has succeeded, and 1 if it has failed or was stopped.

    Examples:
        yarnsubmit submit job.yaml --target local
        yarnsubmit submit job.yaml --profile prod --set epochs=10 --detach
        yarnsubmit submit job.yaml --profile prod --run-id nightly --rerun
    """
    from yarnsubmit.loading.document import read_document
    from yarnsubmit.runner.connect import connect
    from yarnsubmit.runner.operations import submit_document
    from yarnsubmit.runner.submit import SubmitOptions

    if detach and (wait_timeout or logs_dir):
        raise UsageError(
            "--wait-timeout and --logs-dir have no effect with --detach",
            hint="leave out --detach, or give them to a later `wait`",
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
        with _suggesting_wait_if_interrupted(common, waiter, on_interrupt):
            if document is None:
                from yarnsubmit.runner.replay import submit_again

                state = submit_again(str(from_run), values, choice, target, waiter, run_id=run_id, options=options)
            else:
                state = submit_document(document, values, choice, target, waiter, run_id=run_id, options=options)
    status, plan, rerun_line = state.status, state.run.plan, None
    if status.state == "succeeded":
        common.printer.suggest("see its output", f"yarnsubmit logs {status.name}{target.context.options}")
    elif status.exit_code:
        words = ["submit", *_job_words(file, plan), *parameter_words("--set", settings, [plan.visible_params])]
        if if_running is not IfRunning.allow:
            words += ["--if-running", if_running.value]
        rerun_line = rerun_command(target, words, status.run_id, choice.queue)
    return print_outcome(common, target, state, output, waiter, rerun_line)


def _job_words(file: Path | None, plan: Plan) -> list[str]:
    """After --from the record names the run, because a job's name would stand for the new run by now."""
    if file is None and plan.source and plan.source.copied_from:
        return ["--from", plan.source.copied_from]
    return [str(file or "FILE")]


@contextmanager
def _suggesting_wait_if_interrupted(common: Common, waiter: Waiter | None, on_interrupt: Interrupt) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if waiter and waiter.known and on_interrupt is Interrupt.detach:
            command = f"yarnsubmit wait {waiter.known.name}{waiter.target.context.options}"
            common.printer.note(f"interrupted. The job has not been stopped; go on with: {command}")
        raise


def wait(
    common: Common,
    run: Run,
    wait_timeout: Annotated[
        str | None, typer.Option("--wait-timeout", "--timeout", metavar="DURATION", help=WAIT_TIMEOUT_HELP)
    ] = None,
    logs: Annotated[
        bool, typer.Option("--logs", help="Show the job's output while waiting, as `submit` does.")
    ] = False,
    logs_dir: LogsDir = None,
    output: Output = Format.text,
) -> int:
    """Wait for a run to end.

    The exit code is 0 if the run has succeeded, and 1 if it has failed or was stopped. Ctrl-C ends only the wait, and
    not the run.

    Examples:
        yarnsubmit wait train-nightly --logs --profile prod
    """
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

    seconds = wait_seconds(timeout)
    if not (sink.shows or sink.saves):
        return Waiter(target, seconds)
    return Waiter(target, seconds, Follower(target, sink, waits_after_success=sink.saves))
