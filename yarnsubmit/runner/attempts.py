"""Claims and starts attempts. The claim in the record is what keeps two clients from both doing so."""

from __future__ import annotations

import os
from contextlib import suppress

from yarnsubmit.errors import ConflictError, YarnsubmitError
from yarnsubmit.model.plan import Plan
from yarnsubmit.model.record import Attempt, Launched, Outcome, Run
from yarnsubmit.runner.inspection import remember
from yarnsubmit.targets.agent_reports import replicas_of
from yarnsubmit.targets.base import NotLaunched, Target


def claim(target: Target, plan: Plan, previous: Run | None, *, retry: bool = False) -> Run | None:
    """The attempt after `previous`, which has ended; None if another client has claimed it.

    A `retry` goes on with the same submission. Otherwise a new one begins, with this plan.
    """
    number = previous.attempt.number + 1 if previous else 1
    try:
        native_name, earlier = target.name_attempt(plan, number, previous)
    except ConflictError:
        latest = target.records.latest(plan.name, previous)
        if latest and latest.attempt.number >= number:
            return None
        raise
    continued = previous.attempt if previous and retry else None
    attempt = Attempt(
        number=number,
        first=continued.first if continued else number,
        plan=None if continued else plan,
        failures=continued.failures + 1 if continued else 0,
        native_name=native_name,
        earlier=earlier,
        created=target.clock.now(),
        owner=os.urandom(8).hex(),
    )
    run = Run(plan, attempt)
    if previous and previous.native_id and previous.outcome and previous.outcome.state != "succeeded":
        target.stop(previous)  # the outcome can be known while some of its processes still run
    return run if target.records.claim(run) else None


def start(target: Target, run: Run, *, claimed: bool) -> Run:
    try:
        native_id = target.launch(run, claimed=claimed)
    except NotLaunched as refusal:
        with suppress(YarnsubmitError):
            _withdraw(target, run, str(refusal.error))
        raise refusal.error from None
    return remember(target, run, Launched(native_id=native_id)) if native_id else run


def _withdraw(target: Target, run: Run, reason: str) -> None:
    if run.attempt.number == 1:
        target.records.store.remove(run.name)  # nothing has run, so the same run id may be used again
    else:
        replicas = replicas_of(run.step, "stopped")
        outcome = Outcome(state="failed", final=True, reason=reason, replicas=replicas, recorded=target.clock.now())
        target.records.add(run, "outcome", outcome)
