"""The state of a run at one moment. Reading it writes nothing and stops nothing."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass

from yarnsubmit.errors import YarnsubmitError
from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Cause, Observation, Restart, State, Status, StepStatus, timestamp
from yarnsubmit.targets import outcome
from yarnsubmit.targets.abilities import artifacts_of, mailbox_of
from yarnsubmit.targets.base import Target

DELETED_REASON = "it was deleted"


@dataclass(frozen=True)
class RunState:
    """What the record says about a run, together with what the cluster says about its latest attempt."""

    run: Run
    seen: Observation
    target: str

    @property
    def retry_due(self) -> bool:
        has_retries_left = self.run.attempt.failures < self.run.step.retries
        return self._has_ended_as("failed") and has_retries_left and self.run.may_go_on

    @property
    def next_attempt_due(self) -> bool:
        """True if a client should now start a retry or the next step."""
        return self.retry_due or (self._is_between_steps and self.run.may_go_on)

    @property
    def release_due(self) -> bool:
        """True if the attempt has ended and may still hold resources."""
        has_outcome = self.seen.final and self.seen.state != "unknown"
        return has_outcome and self.seen.holds_resources and not self.run.has("released")

    @property
    def over(self) -> bool:
        """True if nothing runs, and nothing more will be started."""
        return self.seen.final and not self.next_attempt_due

    @property
    def ended(self) -> float | None:
        """When the attempt ended. A detached run's outcome is recorded only when somebody looks, maybe much later."""
        if (outcome := self.run.outcome) is None:
            return None
        return min(outcome.recorded, self.run.attempt.created + (outcome.seconds or math.inf))

    @property
    def status(self) -> Status:
        run, seen = self.run, self.seen
        begun = (*run.attempt.done, run.step_status(seen))
        waiting = tuple(StepStatus(name=step.name) for step in run.plan.steps[len(begun) :])
        state, reason = self._state_and_reason()
        times = [step.seconds for step in begun if step.seconds is not None]
        return Status(
            name=run.name,
            job=run.plan.job,
            run_id=run.plan.run_id,
            target=self.target,
            state=state,
            reason=reason,
            native_id=seen.native_id,
            attempt=run.attempt.number,
            created=timestamp(run.attempt.submitted) if run.attempt.submitted else None,
            seconds=sum(times) if times else None,
            failed_replica=seen.failed_replica,
            tensorboard=seen.tensorboard,
            outputs={name: value for step in begun for name, value in step.outputs.items()},
            artifacts=tuple(dict.fromkeys(path for step in begun for path in step.artifacts)),
            published=tuple(folder for step in begun for folder in step.published),
            warnings=tuple(_in_step(step.name, warning) for step in begun for warning in step.warnings),
            restarts=sum(step.restarts for step in begun),
            restart_causes=tuple(_restart_in_step(step.name, each) for step in begun for each in step.restart_causes),
            notes=seen.notes,
            steps=(*begun, *waiting) if run.step.name else (),
            replicas=seen.replicas,
        )

    def _state_and_reason(self) -> tuple[State, str | None]:
        """Those of the whole run, which differ from the attempt's while a retry or a step is due."""
        run, reason = self.run, self.seen.reason
        if reason:
            reason = _in_step(run.step.name, reason)
        if self.retry_due:
            return "pending", f"attempt {run.attempt.number} failed ({reason}); a waiting client will retry"
        if not self._is_between_steps:
            return self.seen.state, reason
        next_step = run.plan.steps[run.attempt.step + 1].name
        if not run.may_go_on:
            return "stopped", f"it was stopped before step {next_step}"
        return "pending", f"step {next_step} is next; a waiting client will start it"

    @property
    def _is_between_steps(self) -> bool:
        return self._has_ended_as("succeeded") and not self.run.is_last_step

    def _has_ended_as(self, state: State) -> bool:
        return self.seen.final and self.seen.state == state


def read_state(target: Target, run: Run) -> RunState:
    """Ask the cluster about the attempt, unless its outcome has been recorded."""
    if run.outcome:
        return RunState(run, run.outcome, target.profile.target)
    seen = target.observe(run)
    if seen.final and seen.state == "succeeded":
        seen = _with_outputs_checked(run, seen)
    if seen.final and seen.state != "succeeded":
        # Another client may have stopped the run since we read the record. It wrote its request before it acted.
        run = target.records.of(run).with_current_keys()
        if run.outcome:  # or it has recorded the outcome, and what we saw may be the effect of its release
            return RunState(run, run.outcome, target.profile.target)
        seen = as_requested(target, run, seen)
    if seen.final:
        seen = outcome.without_live_replicas(seen)
    if seen.final and run.step.needs_agent and not any(replica.usage for replica in seen.replicas):
        seen = with_progress(target, run, seen)  # the agent was killed before it could write its result
    if seen.final and seen.saved is None and run.step.artifacts:
        seen = _with_saves_looked_up(target, run, seen)
    return RunState(run, seen, target.profile.target)


def as_requested(target: Target, run: Run, seen: Observation) -> Observation:
    """If a client has asked to end the attempt, report that client's reason instead of what the cluster saw."""
    record = target.records.of(run)
    if request := record.end_request("stop"):
        ended = seen.ended("stopped", Cause.STOPPED, request.reason)
    elif request := record.end_request("abort"):
        ended = seen.ended("failed", request.cause, request.reason)
    elif record.is_deleted():  # `delete` has removed its own request with the rest of the record
        ended = seen.ended("stopped", Cause.STOPPED, DELETED_REASON)
    else:
        return seen
    return ended.with_replicas(
        outcome.with_state(replica, "stopped") if replica.name == seen.failed_replica else replica
        for replica in seen.replicas
    )


def with_progress(target: Target, run: Run, seen: Observation) -> Observation:
    """Add the usage and the restarts that the agent has last reported. Failing to read them changes no outcome."""
    with suppress(YarnsubmitError):
        if progress := mailbox_of(target, run).progress():
            return outcome.with_progress(seen, progress)
    return seen


def _with_saves_looked_up(target: Target, run: Run, seen: Observation) -> Observation:
    """An outage of the storage must not hold back the outcome."""
    with suppress(YarnsubmitError, OSError):
        return seen.with_saved(artifacts_of(target).saved_artifacts(run))
    return seen.with_saved(range(len(run.step.artifacts)))


def _in_step(step: str, text: str) -> str:
    return f"step {step}: {text}" if step else text


def _restart_in_step(step: str, restart: Restart) -> Restart:
    return restart.model_copy(update={"reason": _in_step(step, restart.reason)})


def _with_outputs_checked(run: Run, seen: Observation) -> Observation:
    for name in run.step.outputs:
        if name not in seen.outputs:  # the agent would have failed the step, so its result has been lost
            return seen.ended("unknown", Cause.OUTPUTS, f"it has ended, but its output {name} was never recorded")
        if "\0" in seen.outputs[name]:
            return seen.ended("failed", Cause.OUTPUTS, f"its output {name} holds a NUL character").without_outputs()
    return seen
