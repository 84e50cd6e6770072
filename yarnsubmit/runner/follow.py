"""Reads the logs of a run's replicas as they grow. A log that cannot be read never changes the run's outcome."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from yarnsubmit.clients.logs import Log, LogsUnavailable
from yarnsubmit.errors import YarnsubmitError
from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Replica
from yarnsubmit.runner.state import RunState
from yarnsubmit.targets.base import Target
from yarnsubmit.targets.outcome import is_placed

LOG_WAIT_SECONDS = 90  # a cluster may serve a log only after it has gathered it, some time after the end
MAX_LINE_BYTES = 2**20  # a longer line is passed on in pieces
_EXIT_WAIT_SECONDS = 15  # for the replicas of an attempt that has been killed
_MAX_TAIL_BYTES = 2**16
_MIN_PAUSE, _MAX_PAUSE = 0.2, 5.0
# The lead's agent prints the reason too, so that the cluster's own view of the job shows it.
_AGENTS_REASON = re.compile(rb"(?m)^yarnsubmit: \S+ exited with \d+\n")


@dataclass(frozen=True)
class Source:
    """Says which log a piece of output comes from."""

    attempt: int
    step: str
    repeated: bool  # the step may have run before
    replica: str
    stream: str
    alone: bool  # no other replica is shown


@dataclass
class Follower:
    target: Target
    sink: Callable[[Source, bytes], None]
    replicas: Sequence[str] = ()  # if it is empty, all are followed
    step: str | None = None
    tail: int | None = None
    waits_after_success: bool = False  # logs that come late are otherwise awaited only after a failure
    missing: YarnsubmitError | None = None  # why the last poll could not read everything
    due: float = 0  # when to poll again
    _logs: dict[tuple[Source, str | None], Log] = field(default_factory=dict)  # with `restarts`, by container too
    _begun: set[Log] = field(default_factory=set)  # the logs that have been read at least once
    _finished: set[Log] = field(default_factory=set)  # the logs of replaced containers that have been read to their end
    _pause: float = _MIN_PAUSE

    def poll(self, state: RunState) -> None:
        """Read what is new in all logs. Polls become less frequent while nothing is written."""
        clock = self.target.context.clock
        began, has_news, self.missing = clock.monotonic(), False, None
        current = list(self._sources(state, state.seen.replicas))
        if state.run.step.restarts:
            self._read_replaced(state, current)
        for source, log in current:
            try:
                has_news |= self._read(source, log)
            except YarnsubmitError as error:
                self.missing = error
        now = clock.monotonic()
        if has_news:
            self._pause = _MIN_PAUSE
            self.due = now + self._pause
        else:
            self._pause = min(_MAX_PAUSE, self._pause * 1.5)
            self.due = now + max(self._pause, 4 * (now - began))  # idle polls take at most a fifth of the time

    def finish(self, state: RunState) -> None:
        """Read the rest of the logs of an attempt that has ended."""
        clock = self.target.context.clock
        waits = self.waits_after_success or state.seen.state == "failed"
        if state.seen.state != "succeeded":
            self._await_exits(state)
        deadline = clock.monotonic() + LOG_WAIT_SECONDS
        self.poll(state)
        while waits and _may_come_later(self.missing) and clock.monotonic() < deadline:
            clock.sleep(2)
            self.poll(state)

    def _read(self, source: Source, log: Log) -> bool:
        """Return whether there was anything new."""
        if self.tail is not None and log not in self._begun:
            log.skip_to_last(self.tail)
        self._begun.add(log)
        has_news = False
        for chunk in log.read():
            has_news = True
            self.sink(source, chunk)
        return has_news

    def _read_replaced(self, state: RunState, current: list[tuple[Source, Log]]) -> None:
        """Read the rest of what lost containers have written, once. Their logs have often been lost with them."""
        replaced = list(self._sources(state, state.seen.replaced if self.tail is None else ()))
        attempt = state.run.attempt.number
        followed = [(source, log) for (source, _), log in self._logs.items() if source.attempt == attempt]
        skipped = self._finished | {log for _, log in current}
        for source, log in dict.fromkeys(replaced + followed):
            if log not in skipped:
                self._finished.add(log)
                try:
                    self._read(source, log)
                except YarnsubmitError as error:
                    text = f"the {log.name} of an earlier container of {source.replica} cannot be read: {error}"
                    self.target.context.observer.note(text)

    def _await_exits(self, state: RunState) -> None:
        """Replicas that are being killed may still write their last lines."""
        clock = self.target.context.clock
        deadline = clock.monotonic() + _EXIT_WAIT_SECONDS
        for _, log in self._sources(state, state.seen.replicas):
            with suppress(YarnsubmitError):  # the next poll reports it
                while clock.monotonic() < deadline and log.may_grow():
                    clock.sleep(_MIN_PAUSE)

    def _sources(self, state: RunState, replicas: Sequence[Replica]) -> Iterator[tuple[Source, Log]]:
        run, seen = state.run, state.seen
        if self.step not in (None, run.step.name):
            return
        repeated = run.attempt.failures > 0 or run.attempt.first > 1
        wanted = {replica.name for replica in seen.replicas if not self.replicas or replica.name in self.replicas}
        for replica in replicas:
            if replica.name not in wanted or not (is_placed(replica) or seen.final):
                continue
            container = replica.native_id if run.step.restarts else None
            for log in self.target.logs(run, replica):
                source = Source(run.attempt.number, run.step.name, repeated, replica.name, log.name, len(wanted) == 1)
                yield source, self._logs.setdefault((source, container), log)


def last_lines(target: Target, run: Run, replica: Replica, count: int, *, retry_for: float) -> bytes:
    """Return the last lines of the replica's stderr, or of its stdout if stderr is empty."""
    clock = target.context.clock
    deadline = clock.monotonic() + retry_for
    while True:
        try:
            for log in reversed(target.logs(run, replica)):
                text = _AGENTS_REASON.sub(b"", log.tail(count, _MAX_TAIL_BYTES))
                if text.strip():
                    return text
            return b""
        except YarnsubmitError as error:
            if not _may_come_later(error) or clock.monotonic() >= deadline:
                target.context.observer.warn_once("logs", str(error))
                return b""
            clock.sleep(2)


def _may_come_later(error: YarnsubmitError | None) -> bool:
    return isinstance(error, LogsUnavailable) and error.later
