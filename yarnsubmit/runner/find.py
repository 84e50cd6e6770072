"""Finds runs by their own name or by their job's, in the records and among the cluster's services."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from yarnsubmit.errors import ConflictError, NotFoundError
from yarnsubmit.loading.report import nearest
from yarnsubmit.model.plan import YarnfilePlan
from yarnsubmit.model.record import Run, UnrecordedRun
from yarnsubmit.model.scalars import quoted
from yarnsubmit.planning.names import safe_name
from yarnsubmit.runner import index
from yarnsubmit.runner.advance import refresh
from yarnsubmit.targets.abilities import SupportsServices
from yarnsubmit.targets.base import Target

if TYPE_CHECKING:
    from yarnsubmit.model.history import RunSummary


def find_run(target: Target, name: str, *, unambiguous: bool = False) -> Run:
    """Find a run by its name, or a job's newest run. With `unambiguous`, the job must have only one."""
    records, spellings = target.records, dict.fromkeys((name, safe_name(name)))
    for spelling in spellings:
        if run := records.latest(spelling):
            return _restarted_service(target, run) or run
    runs = [entry.status.name for entry in index.runs_of(target, name)]
    if unambiguous:
        _require_unambiguous(target, name, runs)
    if runs and (run := records.latest(runs[-1])):
        return run
    for spelling in spellings:
        if service := find_service(target, spelling):
            return service
    hint = (
        f"`yarnsubmit list{target.context.options}` shows the runs there. No other target is searched, "
        "so give the --target or --profile that the run was submitted with"
    )
    close = nearest(name, records.store.runs().keys())
    raise NotFoundError(
        f"there is no run or job {quoted(name)} on the {target.profile.target} target",
        hint=f"did you mean {quoted(close)}? {hint}" if close else hint,
    )


def find_service(target: Target, name: str) -> UnrecordedRun | None:
    return target.find_service(name) if isinstance(target, SupportsServices) else None


def list_runs(target: Target, job: str | None = None, states: Collection[str] = ()) -> list[RunSummary]:
    """Return one job's runs, or else all runs and the services that have no record. The newest comes first."""
    from yarnsubmit.model.history import RunSummary

    entries = index.entries(target) if job is None else index.runs_of(target, job)
    found = [RunSummary.of(entry.status, entry.params) for entry in entries]
    if job is None and isinstance(target, SupportsServices):
        services = target.list_services({status.native_id or status.name for status in found})
        found += [RunSummary.of(status, None) for status in services]
    found.sort(key=lambda run: run.created or "")
    return [run for run in reversed(found) if not states or run.state in states]


def _require_unambiguous(target: Target, job: str, runs: list[str]) -> None:
    if len(runs) > 1:
        listed = ", ".join(runs[-5:]) + (", ..." if len(runs) > 5 else "")
        raise ConflictError(f"the job {quoted(job)} has {len(runs)} runs", hint=f"name one of them: {listed}")
    if runs and find_service(target, job):
        message = f"{quoted(job)} is a job, and also a service that has no record"
        raise ConflictError(message, hint=f"the job's run is {runs[0]}")


def _restarted_service(target: Target, run: Run) -> Run | None:
    """A Yarnfile's service may have been started or saved again since its run ended, and no record shows that."""
    if not isinstance(run.plan, YarnfilePlan) or not refresh(target, run).over:
        return None
    service = find_service(target, run.name)
    if service and service.native_id not in (None, run.native_id, *run.attempt.earlier):
        return service
    return None
