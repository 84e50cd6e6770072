"""Waits for a run, and does the client's part: what a dead client left, steps, retries, the start deadline."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import attrgetter

from yarnsubmit.errors import CredentialsError, NotFoundError, UnreachableError, UsageError, WaitTimeoutError
from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Observation
from yarnsubmit.model.units import spell_duration
from yarnsubmit.runner import attempts
from yarnsubmit.runner.following import Follower
from yarnsubmit.runner.inspection import Sight, look
from yarnsubmit.runner.stopping import abort, end
from yarnsubmit.targets.base import Target
from yarnsubmit.targets.records import RunDeleted

_FASTEST, _SLOWEST = 0.2, 20.0
_OUTAGE_VARIABLE, _OUTAGE_SECONDS = "YARNSUBMIT_OUTAGE_LIMIT", 900
_SECOND_LOOK = 8  # a cluster that is recovering may show no containers for a moment


@dataclass
class Waiter:
    target: Target
    timeout: float | None = None
    follower: Follower | None = None
    drives: bool = True  # False: only watches, as `logs -f` does
    until: Callable[[Sight], bool] = attrgetter("seen.serving")  # ends the wait before the run is over
    known: Run | None = None  # the latest attempt that the wait has met
    _overdue_since: float | None = None
    _told_to_end: int = 0

    def wait(self, run: Run) -> Sight:
        """Returns when the run is over. A failed poll is never a failed job."""
        clock, observer, patience = self.target.clock, self.target.observer, outage_limit(self.target)
        changed = answered = clock.monotonic()
        deadline = math.inf if self.timeout is None else changed + self.timeout
        sight: Sight | None = None
        self.known = run
        while True:
            try:
                before, sight = sight, self._advance(run)
                run, answered = sight.run, clock.monotonic()
                if sight.over or self.until(sight):
                    return sight
                if before is None or _outline(before) != _outline(sight):
                    changed = answered
                observer.status(sight.status)
            except RunDeleted:
                return self._deleted(self.known)
            except UnreachableError as error:
                if clock.monotonic() - answered >= patience or (sight is None and clock.monotonic() >= deadline):
                    raise UnreachableError(f"{error}\n{_goes_on(self.target, run)}") from None
                observer.warn_once("outage", f"{error}; still trying")
            except CredentialsError as error:
                raise CredentialsError(f"{error}\n{_goes_on(self.target, run)}") from None
            if clock.monotonic() >= deadline:
                raise WaitTimeoutError(
                    f"gave up waiting after {spell_duration(self.timeout or 0)}. {_goes_on(self.target, run)}"
                )
            self._pass_time(min(deadline, clock.monotonic() + pause_after(clock.monotonic() - changed)), sight)

    def _advance(self, known: Run) -> Sight:
        target = self.target
        run = target.records.last_of_submission(known) if known.attempt.owner else known
        if run is None:
            return self._deleted(known)
        self.known = run
        if self.follower and run.attempt.number != known.attempt.number:
            for passed in target.records.attempts(run)[known.attempt.number - 1 : -1]:
                self.follower.finish(look(target, passed))
        sight = look(target, run)
        if self.drives and not sight.seen.final:
            sight = self._drive(sight)
        if self.follower and sight.seen.final:
            self.follower.finish(sight)
            if self.follower.missing:
                target.observer.warn_once("logs", str(self.follower.missing))
        if self.drives and sight.next_due:
            if sight.retry_due:
                what = f"step {run.step.name}" if run.step.name else f"attempt {run.attempt.number}"
                target.observer.note(f"{what} failed ({sight.seen.reason}); trying again")
            if following := attempts.claim(target, run.plan, sight.run, goes_on=True):
                self.known = following
                if following.step.name:
                    target.observer.note(f"starting step {following.step.name}")
                return look(target, attempts.start(target, following, claimed=True))
        return sight

    def _drive(self, sight: Sight) -> Sight:
        target, run, seen = self.target, sight.run, sight.seen
        if run.has("stop") or run.has("abort"):  # whoever recorded it may have died before acting on it
            if self._told_to_end == run.attempt.number:
                return sight
            sight, self._told_to_end = end(target, run), run.attempt.number
            return sight
        if seen.native_id is None:
            return look(target, attempts.start(target, run, claimed=False))
        if run.attempt.owner and (reason := seen.hopeless or self._overdue(sight)):
            return abort(target, run, reason)
        return sight

    def _overdue(self, sight: Sight) -> str | None:
        limit, now = sight.run.step.start_timeout, self.target.clock.monotonic()
        if limit is None or sight.seen.state != "pending" or (sight.seen.seconds or 0) < limit:
            self._overdue_since = None
            return None
        if self._overdue_since is None:
            self._overdue_since = now
        if now - self._overdue_since < _SECOND_LOOK:
            return None
        return f"it did not start within {spell_duration(limit)} (start_timeout): {sight.seen.reason}"

    def _deleted(self, known: Run) -> Sight:
        """The record has gone. What is left to report is whatever the cluster still knows."""
        if known.native_id is None:
            raise NotFoundError(f"{known.name} was deleted, or refused by the cluster, before it started")
        run = replace(known, attempt=known.attempt.model_copy(update={"owner": ""}), keys=frozenset())
        seen = look(self.target, run).seen
        if seen.state != "succeeded" or run.attempt.step + 1 < len(run.plan.steps):
            seen = Observation(state="stopped", final=True, reason="it was deleted", native_id=known.native_id)
        return Sight(replace(run, outcome=None), seen, self.target.name)

    def _pass_time(self, until: float, sight: Sight | None) -> None:
        clock, follower = self.target.clock, self.follower
        while follower and sight and follower.due <= until:
            clock.sleep(max(0, follower.due - clock.monotonic()))
            follower.poll(sight)
        clock.sleep(max(0, until - clock.monotonic()))


def pause_after(calm: float) -> float:
    """The longer nothing has changed, the less a few seconds matter."""
    return min(_SLOWEST, max(_FASTEST, calm / 10))


def outage_limit(target: Target) -> float:
    spelled = target.environ.get(_OUTAGE_VARIABLE) or str(_OUTAGE_SECONDS)
    if not spelled.isdecimal():
        raise UsageError(f"{_OUTAGE_VARIABLE} must be a whole number of seconds")
    return int(spelled)


def _outline(sight: Sight) -> object:
    return sight.run.attempt.number, sight.seen.state, [replica.state for replica in sight.seen.replicas]


def _goes_on(target: Target, run: Run) -> str:
    return f"The job has not been stopped; go on with: yarnsubmit wait {run.name}{target.options}"
