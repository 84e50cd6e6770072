"""Keeps a queued job from running twice.

Kueue preempts a Job by suspending it. Its pods are then deleted without counting as failed, and it gets new ones when
it is resumed. So the lead's script refuses to run if there is a sign of an earlier start: a document that a client has
put in the record, or a marker that the first pod has left on a claim. With `restarts`, the agent decides instead.
"""

from __future__ import annotations

from yarnsubmit.loading.unchecked import mapping
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Mount, Step
from yarnsubmit.targets.kubernetes import names

REFUSAL = "an earlier pod has started this job, so it is not run again"
MARKERS_MEBIBYTES = 1024  # the least that most storage classes offer
_FOLDER = "/yarnsubmit/started"
_VARIABLE = "YARNSUBMIT_FIRST_POD"


def is_guarded(step: Step) -> bool:
    labels = mapping(step.overrides, "job", "metadata", "labels")
    return bool(step.queue or names.QUEUE in labels) and not step.restarts and not step.roles[0].uses_entrypoint


def has_markers(step: Step) -> bool:
    """Whether the lead leaves a marker on a claim. The plan stores this, since it changes which Jobs a step has."""
    return bool((step.target_settings or {}).get("start_markers"))


def marker_mounts(run: str, step: Step) -> list[Mount]:
    return [Mount(name="started", path=_FOLDER, claim=names.markers_claim_name(run))] if has_markers(step) else []


def guard_variable(run: str, attempt: str) -> Json:
    key = {"name": names.record_name(run), "key": names.first_pod_key(attempt), "optional": True}
    return {"name": _VARIABLE, "valueFrom": {"configMapKeyRef": key}}


def guard_lines(step: Step, attempt: str) -> list[str]:
    """Only the lead is checked, because no command starts without it."""
    marker = f"{_FOLDER}/{attempt}"
    refuse = f"echo 'yarnsubmit: {REFUSAL}' >&2; printf '{REFUSAL}' > /dev/termination-log; exit 1"
    lines = [f'if [ "$YARNSUBMIT_INDEX" = 0 ] && {{ [ -n "${_VARIABLE}" ] || [ -e {marker} ]; }}; then {refuse}; fi']
    return [*lines, f"mkdir {marker} || :"] if has_markers(step) else lines
