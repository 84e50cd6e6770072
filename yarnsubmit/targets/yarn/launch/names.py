"""Finds out who holds a service's name. Over time, several applications can have the same one."""

from __future__ import annotations

from yarnsubmit.clients.hadoop.application import submission_order
from yarnsubmit.clients.hadoop.resource_manager import ResourceManager
from yarnsubmit.clients.hadoop.service_errors import ServiceUnreadable
from yarnsubmit.errors import ConflictError
from yarnsubmit.model.record import Run
from yarnsubmit.targets.base import NativeName


def app_ids(rm: ResourceManager, name: str) -> list[str]:
    """The ids of all applications that have had the name, oldest first."""
    return sorted((str(app.get("id")) for app in rm.apps(name=name)), key=submission_order)


def require_available(rm: ResourceManager, name: str, previous: Run | None, options: str) -> NativeName:
    """The name must be free, or else belong to the previous attempt, which the new one replaces."""
    is_taken = _service_exists(rm, name)
    earlier_ids = app_ids(rm, name)
    replaced = previous if previous and previous.attempt.native_name == name else None
    if is_taken and not (replaced and _is_latest(replaced, earlier_ids)):
        raise ConflictError(
            f"YARN has a service named {name} that is not this run's",
            hint=f"`yarnsubmit delete {name}{options}` frees the name",
        )
    if replaced:  # YARN may have forgotten its application
        earlier_ids.insert(0, replaced.native_id or name)
    return NativeName(name, tuple(dict.fromkeys(earlier_ids)))


def free_name(rm: ResourceManager, run: Run) -> None:
    """Delete the attempt's service, unless somebody has started another under its name."""
    name = run.attempt.native_name
    if _is_latest(run, app_ids(rm, name)):
        rm.delete_service(name)


def _service_exists(rm: ResourceManager, name: str) -> bool:
    try:
        return rm.service(name) is not None
    except ServiceUnreadable:
        return True


def _is_latest(run: Run, ids: list[str]) -> bool:
    if run.native_id is None:
        return set(ids) <= set(run.attempt.earlier)
    return all(submission_order(app_id) <= submission_order(run.native_id) for app_id in ids)
