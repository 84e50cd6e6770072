"""The commands that look at runs: status, logs, list, stack."""

from __future__ import annotations

from enum import Enum
from functools import partial
from typing import Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format, list_text, status_text
from yarnsubmit.cli.job_output import JobOutput
from yarnsubmit.cli.options import LogsDir, Output, Run, TextOrJson
from yarnsubmit.cli.terminal import write_job_output


class State(str, Enum):
    pending = "pending"
    running = "running"
    succeeded = "succeeded"
    failed = "failed"
    stopped = "stopped"
    unknown = "unknown"


def status(common: Common, run: Run, output: Output = Format.text) -> None:
    """Show the state of a run and of its replicas.

    The exit code is 0 even if the run has failed. To get the run's outcome as an exit code, use `wait`.

    Examples:
        yarnsubmit status train --target local
        yarnsubmit status train-nightly --profile prod -o json
    """
    from yarnsubmit.runner.describe import describe
    from yarnsubmit.runner.find import find_run

    target = common.target()
    found = describe(target, find_run(target, run))
    common.printer.result(output, found.model_dump(mode="json"), status_text(found))


def logs(
    common: Common,
    run: Run,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep printing until the run ends.")] = False,
    tail: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Print only the last N lines of each log.")
    ] = None,
    replica: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Print only this replica's output, such as worker-0. Repeatable."),
    ] = None,
    step: Annotated[str | None, typer.Option(metavar="NAME", help="Print only this step's output.")] = None,
    attempt: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Print the output of this attempt. The first one is 1.")
    ] = None,
    logs_dir: LogsDir = None,
) -> None:
    """Print a run's output, while it runs or afterwards.

    Examples:
        yarnsubmit logs train --follow --profile prod
        yarnsubmit logs train --replica worker-0 --tail 100 --profile prod
    """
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
    job: Annotated[
        str | None, typer.Argument(metavar="[JOB]", help="List only the runs of the job with this name.")
    ] = None,
    state: Annotated[
        list[State] | None,
        typer.Option(metavar="NAME", help=f"List only the runs in this state: {', '.join(State)}. Repeatable."),
    ] = None,
    output: TextOrJson = Format.text,
) -> None:
    """List runs, newest first.

    For one job, it also shows each run's outputs, and the parameters in which the runs differ.

    Examples:
        yarnsubmit list --profile prod
        yarnsubmit list train --state failed --profile prod
    """
    from yarnsubmit.runner import find

    target = common.target()
    found = find.list_runs(target, job, [each.value for each in state or ()])
    documents = [each.model_dump(mode="json", exclude={"replicas"}) for each in found]
    common.printer.result(output, documents, list_text(found, compares=job is not None))


def stack(common: Common, run: Run, output: TextOrJson = Format.text) -> None:
    """Print the Python stacks of a running job that seems stuck.

    The job is not disturbed. A plain job with one replica needs `agent: true` in its job file for this.

    Examples:
        yarnsubmit stack train --profile prod
    """
    from yarnsubmit.runner.find import find_run
    from yarnsubmit.runner.stack import request_stacks

    target = common.target()
    stacks = request_stacks(target, find_run(target, run))
    lines = [f"[{name}] {line}" for name, text in stacks.items() for line in text.splitlines()]
    common.printer.result(output, {"stacks": stacks}, "\n".join(lines))
