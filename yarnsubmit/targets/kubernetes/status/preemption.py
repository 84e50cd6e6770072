"""Notices that a queue has preempted a job that had started. The Job itself keeps no trace of that."""

from __future__ import annotations

import json

from yarnsubmit.clients.kubernetes.objects import labels_of
from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Cause, Observation
from yarnsubmit.records.store import Store
from yarnsubmit.targets import outcome
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec.preemption import REFUSAL
from yarnsubmit.targets.kubernetes.status.snapshot import ReplicaPod


def record_first_pod(store: Store, run: Run, lead: ReplicaPod) -> None:
    key = names.first_pod_key(run.attempt.native_name)
    if key not in run.keys and names.QUEUE in labels_of(lead.job) and lead.has_started and not lead.has_ended:
        store.create(run.name, key, _document(lead))


def first_pod(store: Store, run: Run) -> bytes | None:
    key = names.first_pod_key(run.attempt.native_name)
    return store.read(run.name, key) if key in run.keys else None


def with_preemption(seen: Observation, run: Run, lead: ReplicaPod, first: bytes | None) -> Observation:
    """`first` is the record's document that names the lead's first pod, or None if no client saw that pod start."""
    if run.step.restarts:  # the wait after a preemption must not count against `start_timeout`
        return seen.model_copy(update={"state": "running"}) if first and seen.state == "pending" else seen
    is_second = bool(first and lead.pod) and first != _document(lead)
    if seen.state == "succeeded":
        return seen.with_reason("it was preempted, and then ran a second time from the start") if is_second else seen
    is_gone_uncounted = bool(first) and not lead.pod and not lead.has_ended
    if is_second or is_gone_uncounted or lead.termination.get("message") == REFUSAL:
        reason = f"{lead.name} was preempted after it had started; to go on after that, set `restarts` or `retries`"
        return outcome.blame(seen, lead.name, Cause.LOST, reason, None)
    return seen


def _document(lead: ReplicaPod) -> bytes:
    return json.dumps({"pod": lead.pod["metadata"]["name"]}).encode()
