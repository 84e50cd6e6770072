"""Ends whatever part of an attempt still runs or waits, without losing its logs."""

from __future__ import annotations

from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.clients.kubernetes.objects import (
    annotations_of,
    final_condition,
    is_being_deleted,
    is_terminal,
    labels_of,
    parse_time,
)
from yarnsubmit.model.base import Json
from yarnsubmit.model.record import Run
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.status.snapshot import Snapshot, container_state, is_past_deadline

_SECONDS_TO_END = 30


def end_attempt(api: Api, run: Run) -> None:
    if run.step.restarts:  # without its key, no replacement of a pod can start
        api.delete("secrets", names.key_secret(names.attempt_label(run)))
    snapshot = Snapshot.take(api, run)
    for pod in snapshot.pods:
        if not is_terminal(pod) and not is_being_deleted(pod):
            _end_pod(api, pod)
    if run.step.restarts:
        _end_jobs_soon(api, snapshot)
    for name in _jobs_with_pods_to_come(snapshot):
        # With the deadline alone, a queued Job would still start its pods for a second when its turn came.
        spec = {"activeDeadlineSeconds": 1, "parallelism": 0}
        api.patch("jobs", name, {"metadata": {"annotations": {names.ENDED: names.ENDED_WHILE_RUNNING}}, "spec": spec})
    if run.step.tensorboard:
        _delete_tensorboard_service(api, run)


def _end_pod(api: Api, pod: Json) -> None:
    """A pod that is past its deadline gets the same signals as a deleted one, but it stays, and so does its log."""
    name = pod["metadata"]["name"]
    if not pod["spec"].get("nodeName"):
        api.delete("pods", name)
    elif names.ENDED not in annotations_of(pod):
        has_exited = "terminated" in container_state(pod) and not is_past_deadline(pod)
        annotations = {names.ENDED: names.ENDED_AFTER_EXIT if has_exited else names.ENDED_WHILE_RUNNING}
        api.patch("pods", name, {"metadata": {"annotations": annotations}, "spec": {"activeDeadlineSeconds": 1}})


def _end_jobs_soon(api: Api, snapshot: Snapshot) -> None:
    """A Job that fails deletes its live pods with their logs, so those get the time to end first."""
    jobs = {each.job["metadata"]["name"]: each.job for each in snapshot.replicas if each.job}
    for name, job in jobs.items():
        if not final_condition(job) and names.ENDED not in annotations_of(job):
            started = job.get("status", {}).get("startTime")
            age = max(0, snapshot.now - parse_time(started)) if started else 0
            metadata = {"annotations": {names.ENDED: names.ENDED_WHILE_RUNNING}}
            api.patch(
                "jobs", name, {"metadata": metadata, "spec": {"activeDeadlineSeconds": round(age) + _SECONDS_TO_END}}
            )


def _jobs_with_pods_to_come(snapshot: Snapshot) -> set[str]:
    return {
        each.job["metadata"]["name"]
        for each in snapshot.replicas
        if each.job and not each.pod and not each.counted_as and not final_condition(each.job)
    }


def _delete_tensorboard_service(api: Api, run: Run) -> None:
    """It would otherwise keep one of the cluster's few node ports until the run is deleted."""
    name = names.tensorboard_service(run.attempt.native_name)
    service = api.get("services", name)
    if service and labels_of(service).get(names.ATTEMPT) == names.attempt_label(run):
        api.delete("services", name)
