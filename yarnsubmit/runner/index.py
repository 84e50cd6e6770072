"""Lists the recorded runs. Those that are over are cached in an index, so that listing them costs one request."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import closing, suppress
from functools import partial

from pydantic import ValidationError

from yarnsubmit.errors import RefusedError
from yarnsubmit.model.base import RecordModel
from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Status
from yarnsubmit.planning.names import run_prefix
from yarnsubmit.runner.advance import refresh
from yarnsubmit.runner.state import RunState
from yarnsubmit.targets.base import Target

_BATCH = 100
_ABANDONED_SECONDS = 600  # after this long, an attempt that is due but has not started is taken to have no client


class Entry(RecordModel):
    """The summary of one run."""

    stamp: str  # of its record; the entry is out of date once that has changed
    status: Status
    created: float
    ended: float | None = None  # None while the run is not over
    active: bool = False  # something of it runs, or a client is about to start it
    release_due: bool = False
    unrecorded: bool = False  # its outcome is known, but could not be written to its record
    uploads: tuple[str, ...] = ()
    params: dict[str, str] | None = None

    @property
    def is_settled(self) -> bool:
        """No command has anything left to do for the run, so the index may answer for it."""
        return self.ended is not None and not self.release_due and not self.unrecorded


class _Index(RecordModel):
    entries: dict[str, Entry] = {}


def entries(target: Target, prefix: str = "") -> list[Entry]:
    """Return the recorded runs whose names start with `prefix`, oldest first."""
    store, index = target.records.store, _Index()
    stamps = store.runs()
    if stamps and (data := store.read_index()):
        with suppress(ValidationError):
            index = _Index.model_validate_json(data)
    known = {name: entry for name, entry in index.entries.items() if stamps.get(name) == entry.stamp}
    unknown = [name for name in stamps if name.startswith(prefix) and name not in known]
    with closing(_read_ahead(target, unknown)) as readers:
        for name, read_run in zip(unknown, readers, strict=True):
            if entry := _read_entry(target, name, stamps[name], read_run):
                known[name] = entry
    finished = {name: entry for name, entry in known.items() if entry.is_settled}
    if finished != index.entries:
        store.write_index(_Index(entries=finished).model_dump_json(exclude_defaults=True).encode())
    return sorted((entry for name, entry in known.items() if name.startswith(prefix)), key=lambda entry: entry.created)


def runs_of(target: Target, job: str) -> list[Entry]:
    return [entry for entry in entries(target, run_prefix(job)) if entry.status.job == job]


def _read_ahead(target: Target, names: list[str]) -> Generator[Callable[[], Run | None], None, None]:
    """Yield a function for each run that returns its latest attempt. Many runs are read in several threads."""
    threads = target.records.store.parallel_reads
    if threads == 1 or len(names) <= threads:
        yield from (partial(target.records.latest, name) for name in names)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        # In batches, so that a record is not old when it is used, and an error leaves little to wait for.
        for start in range(0, len(names), _BATCH):
            futures = [pool.submit(target.records.latest, name) for name in names[start : start + _BATCH]]
            try:
                yield from (future.result for future in futures)
            except GeneratorExit:
                pool.shutdown(cancel_futures=True)
                raise


def _read_entry(target: Target, name: str, stamp: str, read_run: Callable[[], Run | None]) -> Entry | None:
    run = None
    try:
        if (run := read_run()) is None:
            return None
        state = refresh(target, run)
    except RefusedError as error:  # a record that cannot be read must not hide the other runs
        return _unreadable_entry(target, name, stamp, run, str(error))
    return Entry(
        stamp=stamp,
        status=state.status.model_copy(update={"replicas": ()}),
        created=run.attempt.submitted,
        ended=state.ended if state.over else None,
        active=_is_active(state, target.context.clock.now()),
        release_due=state.release_due,
        unrecorded=bool(state.run.outcome) and not state.run.has("outcome"),
        uploads=tuple(upload.stored_name for upload in run.plan.uploads),
        params=run.plan.visible_params,
    )


def _unreadable_entry(target: Target, name: str, stamp: str, run: Run | None, reason: str) -> Entry:
    """`run` is given if the attempt itself could be read."""
    job, run_id = (run.plan.job, run.plan.run_id) if run else (name, "")
    return Entry(
        stamp=stamp,
        status=Status(name=name, job=job, run_id=run_id, target=target.profile.target, state="unknown", reason=reason),
        created=run.attempt.submitted if run else 0,
        uploads=tuple(upload.stored_name for upload in run.plan.uploads) if run else (),
    )


def _is_active(state: RunState, now: float) -> bool:
    if state.over:
        return False
    if outcome := state.run.outcome:  # a retry or the next step is due
        return now - outcome.recorded < _ABANDONED_SECONDS
    return bool(state.seen.native_id) or now - state.run.attempt.created < _ABANDONED_SECONDS
