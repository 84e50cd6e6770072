"""Ends a run whose record cannot be read, as when the NameNode is down. The cluster knows its services by name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from yarnsubmit.errors import UnreachableError, YarnsubmitError
from yarnsubmit.model.status import LIVE, Status
from yarnsubmit.planning.names import is_attempt_of, run_prefix, safe_name
from yarnsubmit.records.runs import DamagedRecord
from yarnsubmit.targets.abilities import SupportsServices
from yarnsubmit.targets.base import Target


@contextmanager
def killing_if_unreadable(target: Target, name: str) -> Iterator[None]:
    """If the block cannot read the record, kill the run by its name. The error then says whether that worked."""
    try:
        yield
    except (UnreachableError, DamagedRecord) as error:
        report = _kill_by_name(target, name)
        error.hint = f"{error.hint}. {report}" if error.hint else report
        raise


def _kill_by_name(target: Target, name: str) -> str:
    """Return a sentence that says what has become of the job."""
    not_stopped = "The job may still be running"
    if not isinstance(target, SupportsServices):
        return not_stopped
    try:
        live = [service for service in target.list_services(()) if service.state in LIVE]
        ours = [service for service in live if is_attempt_of(service.name, safe_name(name))]
        for service in ours:
            target.kill_service(str(service.native_id))
    except YarnsubmitError:
        return not_stopped
    if ours:
        return f"YARN has been told to kill {_names(ours)} all the same; repeat this command later to finish"
    # Only the records say which job a run belongs to, and another job's name may start with this one's.
    if similar := [service for service in live if service.name.startswith(run_prefix(name))]:
        return f"{not_stopped}; to kill one of its runs, give that run's name: {_names(similar)}"
    return "YARN runs no service of that name"


def _names(services: list[Status]) -> str:
    return ", ".join(service.name for service in services)
