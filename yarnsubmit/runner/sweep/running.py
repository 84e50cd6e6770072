"""Runs a sweep. Each thread submits one run at a time and waits for it, as a `submit` command would."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from yarnsubmit.context import Observer
from yarnsubmit.errors import NotFoundError, Problem, UsageError, YarnsubmitError
from yarnsubmit.loading.choice import Choice
from yarnsubmit.loading.document import Document
from yarnsubmit.model.history import RunSummary
from yarnsubmit.model.plan import Plan, Upload
from yarnsubmit.planning.names import new_run_id
from yarnsubmit.planning.own_output import OwnOutput
from yarnsubmit.planning.packager import Packager, StoredPackager
from yarnsubmit.runner.submit import OnInterrupt, Submission, SubmitOptions, submit_packaged
from yarnsubmit.runner.sweep import planning
from yarnsubmit.runner.sweep.grid import MAX_PARALLEL, Grid, Order
from yarnsubmit.runner.sweep.planning import Member
from yarnsubmit.runner.wait import Waiter
from yarnsubmit.runner.workers import interruptible
from yarnsubmit.targets.base import Target
from yarnsubmit.targets.registry import open_target

T = TypeVar("T")

_MIN_PAUSE_ON_CLUSTERS = 2.0  # nobody watches one run of a sweep, and many of them poll at once


@dataclass(frozen=True)
class SweepOptions:
    run_id: str | None = None
    parallel: int = 4
    rerun: bool = False
    sort: str | None = None
    on_interrupt: OnInterrupt = "stop"


@dataclass(frozen=True)
class SweepResult:
    id: str
    runs: list[RunSummary]  # those that exist
    best: RunSummary | None  # the first in the order that was asked for
    error: Exception | None  # what has kept the sweep from starting or following all of its runs

    @property
    def exit_code(self) -> int:
        """An unknown outcome outranks a failure, since it asks for the same command again."""
        return max((run.exit_code for run in self.runs), default=0)


def sweep(
    document: Document, settings: Mapping[str, str], grid: Grid, choice: Choice, target: Target, options: SweepOptions
) -> SweepResult:
    if not (isinstance(options.parallel, int) and 1 <= options.parallel <= MAX_PARALLEL):
        raise UsageError(f"--parallel must be from 1 to the limit of {MAX_PARALLEL}")
    if options.rerun and options.run_id is None:
        raise UsageError("--rerun needs the --run-id of the sweep to repeat")
    order = None if options.sort is None else Order.parse(options.sort)
    sweep_id = new_run_id() if options.run_id is None else options.run_id
    target = open_target(target.profile, replace(target.context, observer=_SharedObserver(target.context.observer)))
    plans, git_urls = planning.plan_runs(document, settings, grid, sweep_id, choice, target)
    if order:
        order.check({name for plan in plans for name in _sortable_names(plan)})
    members = [Member(plan) for plan in plans]
    pool = _Pool(target, members, options)
    try:
        with Packager(git_urls, OwnOutput(target.context.state_folder)) as packager:
            for member in members:
                member.plan = packager.measure(member.plan)
            planning.look_up(target, members, rerun=options.rerun)
            planning.stage(target, members, packager, rerun=options.rerun)
        starting = sum(member.must_start for member in members)
        target.context.observer.note(f"sweep {sweep_id}: {starting} of its {len(members)} runs are to be started")
        pool.run()
    except KeyboardInterrupt:
        pool.interrupt()
        raise
    finally:
        with suppress(YarnsubmitError):  # `prune` removes them too
            planning.discard_unused(target, members)
    runs = [RunSummary.of(each.state.status, each.state.run.plan.visible_params) for each in members if each.state]
    runs = order.applied_to(runs) if order else runs
    return SweepResult(sweep_id, runs, runs[0] if order and runs and order.value_of(runs[0]) else None, pool.error)


def _sortable_names(plan: Plan) -> list[str]:
    return [*(name for step in plan.steps for name in step.outputs), *(plan.visible_params or ())]


class _Pool:
    def __init__(self, target: Target, members: Sequence[Member], options: SweepOptions) -> None:
        self._target, self._members, self._options = target, members, options
        self._queue: deque[Member] = deque()
        self._interrupted = threading.Event()
        self._finished: list[threading.Event] = []
        self._lost: list[Member] = []  # an error has ended the wait for these, so they may be live
        self.error: Exception | None = None

    def run(self) -> None:
        # Runs that an earlier command has left running go first, so that they count against `parallel`.
        self._queue.extend(member for member in self._members if member.is_live)
        self._queue.extend(member for member in self._members if member.must_start)
        for _ in range(min(self._options.parallel, len(self._queue))):
            self._start_thread()
        self._join()

    def interrupt(self) -> None:
        """Each thread stops the run that it waits for. Live runs that no thread has are stopped here."""
        self._interrupted.set()
        self._join()
        if self._options.on_interrupt == "stop":
            live = [member.state.run.plan for member in self._members if member.state and member.is_live]
            for plan in [*live, *(member.plan for member in self._lost)]:
                Submission(self._target, plan, SubmitOptions()).stop_after_interrupt(None)

    def _start_thread(self) -> None:
        finished = threading.Event()

        def run() -> None:
            try:
                self._work()
            finally:
                finished.set()

        # It is a daemon, so that a second Ctrl-C can end the process.
        threading.Thread(target=run, name="yarnsubmit-sweep", daemon=True).start()
        self._finished.append(finished)

    def _join(self) -> None:
        for finished in self._finished:
            while not finished.wait(1):  # a signal that another thread has received is handled only between waits
                pass

    def _work(self) -> None:
        target = interruptible(self._target, self._interrupted)
        with suppress(KeyboardInterrupt):
            while member := self._next():
                try:
                    self._submit(target, member)
                except Exception as error:
                    # The run may still be live, so starting another one could exceed `parallel`.
                    self.error = self.error or error
                    self._lost.append(member)
                    target.context.observer.warn(f"no further run is started, because of {member.plan.name}: {error}")

    def _next(self) -> Member | None:
        with suppress(IndexError):
            while not self._interrupted.is_set():
                member = self._queue.popleft()
                if not (self.error and member.must_start):
                    return member
        return None

    def _submit(self, target: Target, member: Member) -> None:
        options = SubmitOptions(
            rerun=self._options.rerun and member.must_start, on_interrupt=self._options.on_interrupt
        )
        waiter = Waiter(target, min_pause=0 if target.profile.is_this_machine else _MIN_PAUSE_ON_CLUSTERS)
        member.state = submit_packaged(target, member.plan, StoredPackager(_removed), options, waiter)
        status = member.state.status
        ended = sum(not each.must_start and not each.is_live for each in self._members) + member.must_start
        member.must_start = False
        reason = f": {status.reason}" if status.reason else ""
        target.context.observer.note(f"{status.name} {status.state} ({ended} of {len(self._members)}){reason}")


def _removed(upload: Upload) -> Iterator[bytes]:
    raise NotFoundError(f"the upload of {upload.source} has been removed from the cluster", hint="repeat the sweep")


class _SharedObserver(Observer):
    """Passes on the messages of all threads, one at a time. A message that each run would give is given once."""

    def __init__(self, observer: Observer) -> None:
        super().__init__()
        self._observer = observer
        self._lock = threading.Lock()
        self._given: set[object] = set()

    def note(self, text: str) -> None:
        self._once(self._observer.note, text)

    def warn(self, text: str) -> None:
        self._once(self._observer.warn, text)

    def insist(self, topic: str, text: str) -> None:
        with self._lock:
            self._observer.insist(topic, text)

    def problem(self, problem: Problem) -> None:
        self._once(self._observer.problem, problem)

    def progress(self, label: str, done: int, total: int) -> None:
        with self._lock:
            self._observer.progress(label, done, total)

    def _once(self, give: Callable[[T], None], message: T) -> None:
        with self._lock:
            if message not in self._given:
                self._given.add(message)
                give(message)
