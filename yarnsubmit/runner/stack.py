"""The `stack` command: asks the agents where their Python processes are."""

from __future__ import annotations

import os

from yarnsubmit.agent.requests import stack_reply, stack_request
from yarnsubmit.errors import RefusedError, UnreachableError
from yarnsubmit.model.record import Run
from yarnsubmit.records.agent_reports import Stacks
from yarnsubmit.runner.advance import refresh
from yarnsubmit.targets.abilities import mailbox_of
from yarnsubmit.targets.base import Target

_REPLY_TIMEOUT = 60


def request_stacks(target: Target, run: Run) -> dict[str, str]:
    """Return the stacks of each replica. The agents also write them to their logs."""
    _require_running(target, run)
    if not run.step.needs_agent and not target.profile.is_this_machine:
        hint = "add `agent: true` to the job file for the next run"
        raise RefusedError(f"{run.name} runs without the agent, which is what reads the stacks", hint=hint)
    clock, mailbox, token = target.context.clock, mailbox_of(target, run), os.urandom(6).hex()
    mailbox.send(stack_request(token))
    deadline = clock.monotonic() + _REPLY_TIMEOUT
    while clock.monotonic() < deadline:
        clock.sleep(0.5)
        if reply := mailbox.read(stack_reply(token), Stacks):
            return reply.stacks
    _require_running(target, target.records.of(run).with_current_keys())
    raise UnreachableError(
        f"the agent of {run.name} has not answered in {_REPLY_TIMEOUT} s",
        hint="its lead may have been lost, or an older yarnsubmit may have submitted the run",
    )


def _require_running(target: Target, run: Run) -> None:
    state = refresh(target, run)
    if state.seen.state != "running":
        raise RefusedError(f"{run.name} is not running, so it has no stacks; its state is {state.status.state}")
