"""Ends a run. The request is recorded first, so that no client starts or retries the run afterwards."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from yarnsubmit.agent.requests import STOP, STOP_NOW
from yarnsubmit.errors import NotFoundError, RefusedError, UnreachableError, YarnsubmitError
from yarnsubmit.model.record import EndRequest, Run, UnrecordedRun
from yarnsubmit.model.status import Cause, Observation
from yarnsubmit.model.units import format_duration
from yarnsubmit.runner.advance import record_outcome, refresh
from yarnsubmit.runner.state import DELETED_REASON, RunState, as_requested
from yarnsubmit.targets import outcome
from yarnsubmit.targets.abilities import mailbox_of
from yarnsubmit.targets.base import Target

_STOP_TIMEOUT = 120


def stop(target: Target, run: Run, reason: str, *, now: bool = False) -> RunState:
    """Stop a run, and wait until it has ended. A run that has already ended keeps its outcome.

    With `now`, the commands do not get their `stop_grace`.
    """
    state = refresh(target, run)
    if state.over and state.seen.state != "unknown":
        return state
    request = EndRequest(reason=reason, kill_at=None if now else _kill_time(target, state))
    try:
        run = target.records.of(state.run).add("stop", request)
    except NotFoundError:
        return state_after_deletion(target, state.run)
    except YarnsubmitError as error:
        return _stop_without_request(target, state, error)
    if not now and not state.seen.final and begin_grace(target, run):
        _await_grace(target, run)
    deadline = target.context.clock.monotonic() + _STOP_TIMEOUT
    told_to_end: set[int] = set()
    while latest := target.records.of(run).reload():  # another client may have claimed a retry meanwhile
        must_be_told = not latest.outcome and latest.attempt.number not in told_to_end
        state = end(target, latest) if must_be_told else refresh(target, latest)
        told_to_end.add(latest.attempt.number)
        if state.over:
            return state
        run = state.run
        _pause(target, run, deadline)
    return state_after_deletion(target, run)


def abort(target: Target, run: Run, cause: Cause | None, reason: str) -> RunState:
    """End one attempt as failed."""
    return end(target, target.records.of(run).add("abort", EndRequest(reason=reason, cause=cause)))


def begin_grace(target: Target, run: Run) -> bool:
    """Ask the agent to carry out the recorded stop. Return False if it is too late, or if it cannot be asked."""
    if not is_in_grace(target, run):
        return False
    try:
        mailbox_of(target, run).send(STOP)
    except YarnsubmitError as error:
        target.context.observer.warn(f"{run.name} is stopped without its stop_grace: {error}")
        return False
    return True


def is_in_grace(target: Target, run: Run) -> bool:
    request = target.records.of(run).end_request("stop") if run.step.stop_grace and run.native_id else None
    return bool(request and request.kill_at and target.context.clock.now() < request.kill_at)


def end(target: Target, run: Run) -> RunState:
    """Carry out the stop or abort that the record holds, with no grace."""
    if run.step.stop_grace or run.step.restarts:
        # The agent would otherwise take the cluster's signal for an eviction, which has a grace period and a restart.
        with suppress(YarnsubmitError):
            mailbox_of(target, run).send(STOP_NOW)
    target.stop(run)
    state = refresh(target, run)
    if state.seen.native_id or state.seen.final:
        return state
    # It was never launched, and now it cannot be. The cluster will never report an outcome, so we record one.
    seen = as_requested(target, state.run, state.seen)
    if not seen.final:  # it has no record
        return state
    return refresh(target, record_outcome(target, state.run, outcome.without_live_replicas(seen)))


def state_after_deletion(target: Target, known: Run) -> RunState:
    """The record is gone, so only what the cluster still knows can be reported. Nothing may run on without it."""
    run = UnrecordedRun(known.plan, known.attempt, frozenset(), known.native_id, known.outcome)
    if known.native_id:
        state = refresh(target, run)
        if state.seen.state == "succeeded" and known.is_last_step:
            return state
        if not state.seen.final:
            target.stop(run)
    seen = Observation(
        state="stopped", final=True, cause=Cause.STOPPED, reason=DELETED_REASON, native_id=known.native_id
    )
    return RunState(replace(run, outcome=None), seen, target.profile.target)


def _kill_time(target: Target, state: RunState) -> float | None:
    step = state.run.step
    if step.stop_grace is None or state.seen.state != "running":
        return None
    return target.context.clock.now() + step.stop_grace + step.seconds_after_grace


def _await_grace(target: Target, run: Run) -> None:
    grace, command = format_duration(run.step.stop_grace or 0), f"yarnsubmit stop --now {run.name}"
    target.context.observer.note(
        f"{run.name} has up to {grace} to finish (stop_grace); `{command}{target.context.options}` ends it at once"
    )
    while is_in_grace(target, run) and (latest := target.records.of(run).reload()):
        if latest.attempt.number != run.attempt.number or refresh(target, latest).seen.final:
            return
        run = latest
        target.context.clock.sleep(1)


def _stop_without_request(target: Target, state: RunState, error: YarnsubmitError) -> RunState:
    """The record cannot be written, as on a full disk. That must not keep the job running."""
    name, deadline = state.run.name, target.context.clock.monotonic() + _STOP_TIMEOUT
    # An attempt that has not been launched is left as it is: with no request in the record, nobody could end it.
    if state.seen.native_id and not state.seen.final:
        target.stop(state.run)
        state = refresh(target, state.run)
    while state.seen.native_id and not state.seen.final:
        _pause(target, state.run, deadline)
        state = refresh(target, state.run)
    if state.over and state.seen.state != "unknown":
        target.context.observer.warn(f"{name} has ended, but the stop could not be recorded: {error}")
        return state
    kind = RefusedError if isinstance(error, RefusedError) else UnreachableError
    raise kind(
        f"nothing of {name} is running, but the stop could not be recorded ({error})",
        hint="until it has been, a waiting client may start a retry or the next step, so stop it again",
    )


def _pause(target: Target, run: Run, deadline: float) -> None:
    if target.context.clock.monotonic() > deadline:
        raise UnreachableError(f"{run.name} was told to stop {_STOP_TIMEOUT} s ago and has not ended", hint="try again")
    target.context.clock.sleep(0.2)
