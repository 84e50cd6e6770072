"""Decides what to do next about a run. Nothing here does any I/O; advance.py and wait.py carry the actions out."""

from __future__ import annotations

from dataclasses import dataclass

from yarnsubmit.model.record import UnrecordedRun
from yarnsubmit.model.status import Cause
from yarnsubmit.model.units import format_duration
from yarnsubmit.runner.state import RunState
from yarnsubmit.targets.outcome import timeout_reason

# A cluster that is recovering may show no containers for a moment, which must not count as a start timeout.
_CONFIRM_START_TIMEOUT_SECONDS = 8


class Action:
    """Something that a client should do."""


# Every command that looks at a run takes these three.


@dataclass(frozen=True)
class RecordLaunch(Action):
    native_id: str


@dataclass(frozen=True)
class RecordOutcome(Action):
    """Write the outcome down before the cluster forgets it."""


@dataclass(frozen=True)
class Release(Action):
    """Free what the ended attempt still holds. This is due until the record says that it has been done."""


# Only `submit` and `wait` take the other four.


@dataclass(frozen=True)
class Launch(Action):
    """Start an attempt whose client may have died between the claim and the launch."""


@dataclass(frozen=True)
class End(Action):
    """Carry out a recorded stop or abort, whose client may have died before it acted."""


@dataclass(frozen=True)
class Abort(Action):
    """End the attempt as failed, once this has been the decision for `after` seconds."""

    cause: Cause | None
    reason: str
    after: float = 0


@dataclass(frozen=True)
class StartNextAttempt(Action):
    """Start a retry or the next step."""


def next_actions(state: RunState) -> list[Action]:
    """Return what is due, in the order in which it must be done."""
    run, seen = state.run, state.seen
    actions: list[Action] = []
    if seen.native_id and not run.native_id:
        actions.append(RecordLaunch(seen.native_id))
    # `unknown` is never recorded, since evidence of the real outcome may still turn up.
    if seen.final and seen.state != "unknown" and not run.outcome:
        actions.append(RecordOutcome())
    # The outcome is recorded first, or another client might take the effect of the release for the outcome.
    if state.release_due:
        actions.append(Release())
    if state.next_attempt_due:
        actions.append(StartNextAttempt())
    if not seen.final and (action := _for_live_attempt(state)):
        actions.append(action)
    return actions


def _for_live_attempt(state: RunState) -> Action | None:
    run, seen = state.run, state.seen
    if run.has("stop") or run.has("abort"):
        return End()
    if seen.native_id is None:
        return Launch()
    if isinstance(run, UnrecordedRun):
        return None  # it may be another tool's, so only an explicit `stop` ends it
    if seen.fatal:
        return Abort(seen.cause, seen.fatal)
    timeout = run.step.agent_timeout
    if timeout and seen.state == "pending" and (seen.seconds or 0) >= timeout:
        return Abort(Cause.TIMEOUT, timeout_reason(run.step))  # the cluster's own limit comes later
    limit = run.step.start_timeout
    if limit is not None and seen.state == "pending" and (seen.seconds or 0) >= limit:
        reason = f"it did not start within {format_duration(limit)} (start_timeout): {seen.reason}"
        return Abort(Cause.START_TIMEOUT, reason, after=_CONFIRM_START_TIMEOUT_SECONDS)
    return None
