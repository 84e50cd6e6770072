"""Observes an attempt: its verdict, what it waits for, and the address of its TensorBoard."""

from __future__ import annotations

from collections.abc import Iterable

from yarnsubmit.agent.wire import address
from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.clients.kubernetes.objects import container_status
from yarnsubmit.context import Observer
from yarnsubmit.errors import YarnsubmitError
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import TENSORBOARD
from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Cause, Observation
from yarnsubmit.records.store import Store
from yarnsubmit.targets import outcome
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.status import obstacles, preemption
from yarnsubmit.targets.kubernetes.status.snapshot import ReplicaPod, Snapshot, container_state
from yarnsubmit.targets.kubernetes.status.verdict import verdict


class Watch:
    """Keeps what one client has learnt about one attempt from one observation to the next."""

    def __init__(self, api: Api, store: Store, observer: Observer) -> None:
        self._api, self._store, self._observer = api, store, observer
        self._first_seen_ended: dict[str, float] = {}
        self._tensorboard: str | None = None

    def observe(self, run: Run) -> Observation:
        snapshot = Snapshot.take(self._api, run)
        # The lead's Job is created last. A Job with no completions only keeps a stopped attempt from starting.
        if not run.native_id and not snapshot.lead.job.get("spec", {}).get("completions"):
            return outcome.not_launched(run.step)
        for replica in snapshot.replicas:
            if replica.has_ended:
                self._first_seen_ended.setdefault(replica.name, snapshot.now)
        seen = self._with_obstacle(verdict(snapshot, self._first_seen_ended), snapshot)
        try:
            preemption.record_first_pod(self._store, run, snapshot.lead)
        except YarnsubmitError as error:
            self._observer.warn_once("record", f"the record of {run.name} could not be updated: {error}")
        seen = preemption.with_preemption(seen, run, snapshot.lead, preemption.first_pod(self._store, run))
        if run.step.tensorboard and not seen.final and not self._tensorboard:
            self._tensorboard = self._find_tensorboard(run, snapshot)
        return seen.with_replaced(snapshot.replaced).with_details(
            native_id=run.attempt.native_name,
            seconds=_seconds(snapshot, seen),
            tensorboard=self._tensorboard,
            holds_resources=True,  # pods that still run or wait, and TensorBoard's node port
        )

    def _with_obstacle(self, seen: Observation, snapshot: Snapshot) -> Observation:
        """Add why the replicas are waiting, or why they missed their start timeout."""
        if seen.state != "pending" and seen.cause is not Cause.START_TIMEOUT:
            return seen
        reason, is_fatal = self._why_waiting(snapshot.gang)
        if seen.final:
            return seen.with_reason(f"{seen.reason}: {reason}") if reason else seen
        if reason and is_fatal:
            seen = seen.with_fatal(Cause.START_FAILED, reason)
        return seen.with_reason(reason or "its pods are starting")

    def _why_waiting(self, replicas: Iterable[ReplicaPod]) -> tuple[str | None, bool]:
        """Return one reason, and whether it is fatal. A fatal reason is preferred."""
        first_reason = None
        for first, *others in _waiting_alike(replicas):
            obstacle = obstacles.of_pod(self._api, first.pod) if first.pod else obstacles.of_job(self._api, first.job)
            if obstacle is None:
                continue
            reason = obstacle.describe(first.name)
            if others:
                reason += f" (likewise {outcome.format_names([each.name for each in others])})"
            if obstacle.fatal:
                return reason, True
            first_reason = first_reason or reason
        return first_reason, False

    def _find_tensorboard(self, run: Run, snapshot: Snapshot) -> str | None:
        server = next((each for each in snapshot.replicas if each.replica.role == TENSORBOARD), snapshot.lead)
        if container_status(server.pod, names.CONTAINER).get("ready"):
            service = self._api.get("services", names.tensorboard_service(run.attempt.native_name))
            host_and_port = _service_address(service, server.pod, self._api.namespace) if service else None
            return f"http://{host_and_port}/" if host_and_port else None
        if server is not snapshot.lead:
            reason, _ = self._why_waiting([server])
            if reason:
                self._observer.warn_once("tensorboard", reason)
        return None


def _waiting_alike(replicas: Iterable[ReplicaPod]) -> list[list[ReplicaPod]]:
    """Group the waiting replicas by role and state. A group mostly has one reason, so one request is enough for it."""
    groups: dict[object, list[ReplicaPod]] = {}
    for each in replicas:
        if each.job and not each.has_started and not each.has_ended:
            reason = container_state(each.pod).get("waiting", {}).get("reason")
            groups.setdefault((each.replica.role, bool(each.pod), reason), []).append(each)
    return list(groups.values())


def _seconds(snapshot: Snapshot, seen: Observation) -> float | None:
    if snapshot.created is None:
        return None
    ended_at = snapshot.lead.ended_at if seen.final else None
    return max(0, (ended_at or snapshot.now) - snapshot.created)


def _service_address(service: Json, pod: Json, namespace: str) -> str | None:
    kind, port = service["spec"]["type"], service["spec"]["ports"][0]
    if kind == "NodePort":
        return address(pod["status"]["hostIP"], port["nodePort"])
    if kind == "LoadBalancer":
        ingress = service["status"].get("loadBalancer", {}).get("ingress")
        return address(ingress[0].get("hostname") or ingress[0]["ip"], port["port"]) if ingress else None
    return f"{service['metadata']['name']}.{namespace}.svc:{port['port']}"
