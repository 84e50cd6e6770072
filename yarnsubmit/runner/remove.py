"""Removes runs, together with what was made for them and nothing else."""

from __future__ import annotations

from contextlib import suppress

from yarnsubmit.errors import NotFoundError, RefusedError, UnreachableError
from yarnsubmit.model.record import Run, UnrecordedRun
from yarnsubmit.planning.names import safe_name
from yarnsubmit.records.runs import DamagedRecord
from yarnsubmit.runner import index
from yarnsubmit.runner.advance import refresh
from yarnsubmit.runner.find import find_run, find_service
from yarnsubmit.runner.kill import killing_if_unreadable
from yarnsubmit.runner.state import DELETED_REASON
from yarnsubmit.runner.stop import stop
from yarnsubmit.targets.abilities import SupportsDiscard
from yarnsubmit.targets.base import Target

_MIN_UPLOAD_AGE = 3600  # a submit uploads first, and writes the record that names its uploads later
_MAX_DELETE_TRIES = 20


def delete(target: Target, name: str) -> str | None:
    """Stop and remove a run, and return its name. If there is none, return None, so that a delete can be repeated."""
    with killing_if_unreadable(target, name):
        try:
            return _delete(target, name)
        except DamagedRecord as damage:
            _delete_damaged(target, damage.run)
            return damage.run


def prune(target: Target, older_than: float, *, dry_run: bool = False) -> list[str]:
    """Remove the runs that ended more than that many seconds ago, and the uploads that no run needs."""
    clock = target.context.clock
    before, removed = clock.now() - older_than, []
    for entry in index.entries(target):
        if entry.ended and entry.ended < before:
            with suppress(DamagedRecord):  # `list` shows it, and `delete` removes it
                if (run := _unchanged_run(target, entry)) and (dry_run or _remove(target, run)):
                    removed.append(run.name)
    if not dry_run:
        from yarnsubmit.planning.packages.cache import prune_cache
        from yarnsubmit.runner.background import prune_logs

        prune_logs(target.context, before)
        unused_since = min(before, clock.now() - _MIN_UPLOAD_AGE)
        target.prune(unused_since, lambda: _uploads_in_use(target))
        prune_cache(target.context, unused_since, lambda: _uploads_in_use(target))
    return removed


def _unchanged_run(target: Target, entry: index.Entry) -> Run | None:
    """Return None if the run has been submitted again since it was listed."""
    run = target.records.latest(entry.status.name)
    if run is None or (run.attempt.number, run.attempt.submitted) != (entry.status.attempt, entry.created):
        return None
    if run.outcome is None:  # the listing could not record it
        run = refresh(target, run).run
    return run if run.outcome else None


def _uploads_in_use(target: Target) -> set[str]:
    return {name for entry in index.entries(target) for name in entry.uploads}


def _delete(target: Target, name: str) -> str | None:
    try:
        run = find_run(target, name, unambiguous=True)
    except NotFoundError:
        if isinstance(target, SupportsDiscard):  # a submit may have been killed between its uploads and its record
            target.discard(safe_name(name))
        return None
    if isinstance(run, UnrecordedRun):
        _delete_service(target, run)
        return run.name
    for _ in range(_MAX_DELETE_TRIES):
        if _remove(target, _stopped(target, run)) or (latest := target.records.latest(run.name)) is None:
            return run.name
        run = latest  # a `--rerun` was quicker, so that is stopped too
    raise UnreachableError(f"other clients keep submitting {run.name}", hint="try again")


def _stopped(target: Target, run: Run) -> Run:
    try:
        return stop(target, run, DELETED_REASON).run
    except RefusedError:  # on a full disk the stop cannot be recorded, and deleting is the way to make room
        state = refresh(target, run)
        if state.seen.native_id and not state.seen.final:
            raise
        return state.run


def _remove(target: Target, run: Run) -> bool:
    """Remove a run that has ended. Returns False if another client has started it again, or has removed it."""
    if not target.records.claim_removal(run, target.context.clock.now()):
        return False
    for attempt in target.records.attempts(run):
        target.remove(attempt)
    target.records.of(run).remove()  # last, so that a delete that was cut short can be repeated
    return True


def _delete_service(target: Target, service: UnrecordedRun) -> None:
    target.remove(stop(target, service, DELETED_REASON).run)
    # A service that was started again by hand may still have the record of its earlier run.
    if (earlier := target.records.latest(service.name)) and earlier.outcome:
        target.records.of(earlier).remove()


def _delete_damaged(target: Target, name: str) -> None:
    """Stop and remove what the readable documents name, and any service that has an attempt's name."""
    for attempt in target.records.readable_attempts(name):
        if not attempt.outcome:
            target.stop(attempt)
        target.remove(attempt)
    for number in target.records.attempt_numbers(name):
        if service := find_service(target, name if number == 1 else f"{name}--{number}"):
            target.remove(stop(target, service, DELETED_REASON).run)
    target.records.store.remove(name)
