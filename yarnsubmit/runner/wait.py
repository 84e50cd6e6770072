"""Waits for a run, and meanwhile starts its later steps and retries, and finishes what a dead client left undone."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

from yarnsubmit.errors import CredentialsError, NotFoundError, UnreachableError, WaitTimeoutError
from yarnsubmit.model.record import Run
from yarnsubmit.model.units import format_duration
from yarnsubmit.records.runs import RunDeleted
from yarnsubmit.runner import attempts, presence
from yarnsubmit.runner.advance import refresh
from yarnsubmit.runner.decide import Abort, End, Launch, StartNextAttempt, next_actions
from yarnsubmit.runner.follow import Follower
from yarnsubmit.runner.polling import outage_limit, pause_after
from yarnsubmit.runner.state import RunState
from yarnsubmit.runner.stop import abort, begin_grace, end, is_in_grace, state_after_deletion
from yarnsubmit.targets.base import Target

_RELEASE_RETRY_PAUSES = (1, 2)


def _is_serving(state: RunState) -> bool:
    return state.seen.serving


@dataclass
class Waiter:
    target: Target
    timeout: float | None = None
    follower: Follower | None = None
    watch_only: bool = False  # start and end nothing, as `logs -f` does
    until: Callable[[RunState], bool] = _is_serving  # ends the wait before the run is over
    known: Run | None = None  # the latest attempt that the wait has seen
    min_pause: float = 0  # between two polls
    _abort_due_since: float | None = None
    _grace_has_begun: bool = False
    _ended_attempt: int = 0  # the number of the last attempt that we have told the cluster to end

    def wait(self, run: Run) -> RunState:
        """Return when the run is over. A poll that fails is repeated, and never taken for a failed job."""
        with nullcontext() if self.watch_only else presence.as_client(self.target, run):
            return self._wait(run)

    def _wait(self, run: Run) -> RunState:
        clock, observer = self.target.context.clock, self.target.context.observer
        retry_for = outage_limit(self.target.context.environ)
        last_change = last_answer = clock.monotonic()
        deadline = math.inf if self.timeout is None else last_change + self.timeout
        state: RunState | None = None
        self.known = run
        while True:
            try:
                before, state = state, self._poll(run)
                run, last_answer = state.run, clock.monotonic()
                if state.over or self.until(state):
                    return self._with_release_retried(state)
                if before is None or _progress(before) != _progress(state):
                    last_change = last_answer
                observer.status(state.status)
            except RunDeleted:
                return self._state_after_deletion(self.known)
            except UnreachableError as error:
                never_answered_in_time = state is None and clock.monotonic() >= deadline
                if never_answered_in_time or clock.monotonic() - last_answer >= retry_for:
                    raise UnreachableError(f"{error}\n{self._how_to_go_on(run)}") from None
                observer.warn_once("outage", f"{error}; still trying")
            except CredentialsError as error:
                raise CredentialsError(f"{error}\n{self._how_to_go_on(run)}") from None
            now = clock.monotonic()
            if now >= deadline:
                waited = format_duration(self.timeout or 0)
                raise WaitTimeoutError(f"gave up waiting after {waited}. {self._how_to_go_on(run)}")
            pause = max(self.min_pause, pause_after(now - last_change))
            self._follow_logs_until(min(deadline, now + pause), state)

    def _poll(self, known: Run) -> RunState:
        target = self.target
        if (run := target.records.of(known).reload()) is None:
            return self._state_after_deletion(known)
        self.known = run
        if self.follower and run.attempt.number != known.attempt.number:  # another client has moved the run on
            for passed in target.records.attempts(run)[known.attempt.number - 1 : -1]:
                self.follower.finish(refresh(target, passed))
        state = refresh(target, run)
        if not self.watch_only:
            state = self._act_on_live_attempt(state)
        if self.follower and state.seen.final:
            self.follower.finish(state)
            if self.follower.missing:
                target.context.observer.warn_once("logs", str(self.follower.missing))
        if not self.watch_only and StartNextAttempt() in next_actions(state):
            return self._start_next_attempt(state)
        return state

    def _act_on_live_attempt(self, state: RunState) -> RunState:
        target, run = self.target, state.run
        abort_due_since, self._abort_due_since = self._abort_due_since, None
        for action in next_actions(state):
            match action:
                case Launch():
                    return refresh(target, attempts.start(target, run, claimed=False))
                case End() if self._leaves_end_to_agent(run):
                    pass
                case End() if self._ended_attempt != run.attempt.number:
                    state = end(target, run)
                    self._ended_attempt = run.attempt.number
                case Abort(cause, reason, after):
                    now = target.context.clock.monotonic()
                    self._abort_due_since = now if abort_due_since is None else abort_due_since
                    if now - self._abort_due_since >= after:
                        return abort(target, run, cause, reason)
        return state

    def _leaves_end_to_agent(self, run: Run) -> bool:
        """The client that has asked for a stop with a grace period may have died before it told the agent."""
        if self._grace_has_begun:
            return is_in_grace(self.target, run)
        self._grace_has_begun = run.has("stop") and begin_grace(self.target, run)
        return self._grace_has_begun

    def _start_next_attempt(self, state: RunState) -> RunState:
        target, run, observer = self.target, state.run, self.target.context.observer
        if state.retry_due:
            what = f"step {run.step.name}" if run.step.name else f"attempt {run.attempt.number}"
            observer.note(f"{what} failed ({state.seen.reason}); trying again")
        if (following := attempts.claim_next(target, run)) is None:
            return state
        self.known = following
        if following.step.name:
            observer.note(f"starting step {following.step.name}")
        return refresh(target, attempts.start(target, following, claimed=True))

    def _with_release_retried(self, state: RunState) -> RunState:
        """Under cron no later command may come, so a release that has failed is tried again before we return."""
        for pause in _RELEASE_RETRY_PAUSES:
            if state.release_due:
                self.target.context.clock.sleep(pause)
                state = refresh(self.target, state.run)
        return state

    def _state_after_deletion(self, known: Run) -> RunState:
        if known.native_id is None:
            raise NotFoundError(f"{known.name} was deleted, or refused by the cluster, before it started")
        return state_after_deletion(self.target, known)

    def _follow_logs_until(self, until: float, state: RunState | None) -> None:
        clock, follower = self.target.context.clock, self.follower
        while follower and state and follower.due <= until:
            clock.sleep(max(0, follower.due - clock.monotonic()))
            follower.poll(state)
        clock.sleep(max(0, until - clock.monotonic()))

    def _how_to_go_on(self, run: Run) -> str:
        return f"The job has not been stopped; go on with: yarnsubmit wait {run.name}{self.target.context.options}"


def _progress(state: RunState) -> object:
    """What must change for polling to speed up again."""
    return state.run.attempt.number, state.seen.state, [replica.state for replica in state.seen.replicas]
