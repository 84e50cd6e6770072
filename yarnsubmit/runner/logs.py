"""The `logs` command: which attempts to read, and for how long."""

from __future__ import annotations

from dataclasses import replace

from yarnsubmit.errors import NotFoundError, UsageError
from yarnsubmit.loading.report import name_hint
from yarnsubmit.model.record import Run
from yarnsubmit.model.scalars import quoted
from yarnsubmit.runner.advance import refresh
from yarnsubmit.runner.follow import Follower
from yarnsubmit.runner.state import RunState, with_progress
from yarnsubmit.runner.wait import Waiter
from yarnsubmit.targets.outcome import is_placed


def read_logs(follower: Follower, run: Run, *, attempt: int | None, follow: bool) -> None:
    """Read the logs of each step's latest attempt, or of the one attempt given.

    If a log cannot be read, the others still are, and the error is raised at the end.
    """
    target = follower.target
    state = refresh(target, run)
    _check_names(follower, state)
    if run.step.restarts and not state.seen.final:  # only the agent knows which containers have been replaced
        state = replace(state, seen=with_progress(target, state.run, state.seen))
    if attempt and follower.step:
        raise UsageError("give --step or --attempt, not both")
    if attempt and attempt > run.attempt.number:
        raise NotFoundError(f"{run.name} has no attempt {attempt}; its last is {run.attempt.number}")
    numbers = {attempt} if attempt else {run.attempt.number, *(step.attempt for step in run.attempt.done)}
    missing = None
    if numbers != {run.attempt.number}:
        for earlier in target.records.attempts(run)[:-1]:
            if earlier.attempt.number in numbers:
                follower.finish(refresh(target, earlier))
                missing = missing or follower.missing

    def has_read_all(now: RunState) -> bool:
        return any(step.name == follower.step for step in now.run.done) or (bool(attempt) and now.seen.final)

    if run.attempt.number in numbers:
        if follow and not state.over:
            follower.poll(state)
            Waiter(target, follower=follower, watch_only=True, until=has_read_all).wait(state.run)
        elif state.seen.final:
            follower.finish(state)
        else:
            follower.poll(state)
    if missing := missing or follower.missing:
        raise missing
    if state.status.state == "pending" and not follow:
        target.context.observer.note(f"{run.name} is pending: {state.status.reason}")
    if state.seen.state == "running" and not follow and not any(map(is_placed, state.seen.replicas)):
        unknown = "the cluster has not said where it runs, so its logs cannot be read yet"
        target.context.observer.note(f"{run.name} is running, but {unknown}; --follow waits for them")


def _check_names(follower: Follower, state: RunState) -> None:
    plan = state.run.plan
    steps = plan.step_names
    if follower.step is not None and follower.step not in steps:
        raise NotFoundError(f"{plan.name} has no step {quoted(follower.step)}", hint=name_hint(follower.step, steps))
    known = {replica.name for replica in state.seen.replicas}
    for step in plan.steps:
        if follower.step in (None, step.name):
            known.update(replica.name for replica in step.replicas())
    for name in follower.replicas:
        if name not in known:
            raise NotFoundError(f"{plan.name} has no replica {quoted(name)}", hint=name_hint(name, known))
