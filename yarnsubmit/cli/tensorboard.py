"""The command `tensorboard`."""

from __future__ import annotations

from typing import Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format
from yarnsubmit.cli.options import Output, Run, seconds_of
from yarnsubmit.cli.outcome import print_outcome
from yarnsubmit.cli.terminal import say
from yarnsubmit.errors import NotFoundError
from yarnsubmit.model.units import format_duration


def tensorboard(
    common: Common,
    run: Run,
    timeout: Annotated[str, typer.Option(metavar="DURATION", help="Stop TensorBoard after this long.")] = "1h",
    output: Output = Format.text,
) -> int:
    """Start TensorBoard for a run, and print its address.

    TensorBoard runs as a small job of its own, so it also works after the run has ended.

    Examples:
        yarnsubmit tensorboard train --timeout 30m --profile prod
    """
    from yarnsubmit.planning.names import new_run_id
    from yarnsubmit.planning.viewer import viewer_plan
    from yarnsubmit.runner.find import find_run
    from yarnsubmit.runner.submit import SubmitOptions, submit_plan
    from yarnsubmit.runner.wait import Waiter

    target = common.target()
    seconds = max(1, seconds_of("--timeout", timeout))
    found = find_run(target, run)
    plan = viewer_plan(found, new_run_id(), seconds, common.where.queue)
    if plan is None:
        raise NotFoundError(
            f"{found.name} kept no logs for TensorBoard",
            hint="a job needs `tensorboard.logdir` on a volume or a URL, or its logs among its `artifacts`",
        )
    waiter = Waiter(target, until=lambda state: state.seen.tensorboard is not None)
    state = submit_plan(target, plan, None, SubmitOptions(), waiter)
    address = state.seen.tensorboard
    if address is None:
        # A viewer that ended without an address has failed, even if it exited with 0.
        return print_outcome(common, target, state, output, waiter) or 1
    if output is not Format.text:
        return print_outcome(common, target, state, output, waiter)
    stop_command = f"yarnsubmit stop {plan.name}{target.context.options}"
    common.printer.note(f"TensorBoard stops in {format_duration(seconds)}; to stop it sooner: {stop_command}")
    common.printer.close()
    say(address, result=True)
    return 0
