"""An attempt's Jobs and pods at one moment."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from yarnsubmit.clients.kubernetes import objects
from yarnsubmit.clients.kubernetes.objects import annotations_of, labels_of, parse_time
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Step
from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Replica, State
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec.artifacts import groups
from yarnsubmit.targets.outcome import affects_outcome, placed_on, with_state

if TYPE_CHECKING:
    from yarnsubmit.clients.kubernetes.api import Api


def container_state(pod: Json) -> Json:
    """Return the state of the container that runs the command. It is empty until the pod has reached a node."""
    state: Json = objects.container_status(pod, names.CONTAINER).get("state", {})
    return state


def _first_index(job_or_pod: Json) -> int:
    return int(labels_of(job_or_pod).get(names.FIRST_INDEX, 0)) if job_or_pod else 0


def _replica_name(pod: Json) -> str:
    role, index = labels_of(pod).get(names.ROLE), annotations_of(pod).get(names.INDEX)
    return "" if index is None else f"{role}-{int(index) + _first_index(pod)}"


def is_past_deadline(pod: Json) -> bool:
    """For a pod whose container has ended, say whether the pod's deadline ended it."""
    limit, started = pod["spec"].get("activeDeadlineSeconds"), pod["status"].get("startTime")
    if pod["status"].get("phase") == "Succeeded" or not limit or not started:
        return False
    finished = container_state(pod).get("terminated", {}).get("finishedAt")
    return not finished or bool(parse_time(finished) >= parse_time(started) + limit)


@dataclass(frozen=True)
class ReplicaPod:
    """One replica, with its Job and its pod. Each of the two is an empty dict if it does not exist."""

    replica: Replica
    job: Json
    pod: Json
    now: float  # by the server's clock

    @property
    def name(self) -> str:
        return self.replica.name

    @property
    def termination(self) -> Json:
        """How its container ended. This is empty if it has not exited, or if the node only guesses that it has."""
        terminated: Json = container_state(self.pod).get("terminated", {})
        return {} if terminated.get("reason") == "ContainerStatusUnknown" else terminated

    @property
    def exit_code(self) -> int | None:
        return self.termination.get("exitCode")

    @property
    def was_oom_killed(self) -> bool:
        return self.termination.get("reason") == "OOMKilled"

    @property
    def has_started(self) -> bool:
        return bool(self.termination) or "running" in container_state(self.pod)

    @property
    def has_ended(self) -> bool:
        if not self.pod:
            return not self.job or self.counted_as is not None or self.ended_by_client is not None
        # A deleted pod stays for good if its node has died, so it counts as ended once its grace period is over.
        deletion_due = self.pod["metadata"].get("deletionTimestamp")
        is_overdue = deletion_due is not None and parse_time(deletion_due) < self.now
        return bool(self.termination) or objects.is_terminal(self.pod) or is_overdue

    @property
    def ended_at(self) -> float | None:
        job_ending = objects.final_condition(self.job) or {}
        timestamp = self.termination.get("finishedAt") or job_ending.get("lastTransitionTime")
        return parse_time(timestamp) if timestamp else None

    @property
    def counted_as(self) -> State | None:
        """How its Job has counted it, which the Job still knows after the pod has gone."""
        status, index = self.job.get("status", {}), self.replica.index - _first_index(self.job)
        if objects.has_index(status.get("completedIndexes"), index):
            return "succeeded"
        has_job_failed = objects.condition(self.job, "Failed", "FailureTarget") is not None
        return "failed" if has_job_failed or objects.has_index(status.get("failedIndexes"), index) else None

    @property
    def is_given_up(self) -> bool:
        """Whether its Job will not replace its pod any more, although that has not succeeded."""
        is_ended = not self.job or names.ENDED in annotations_of(self.job)
        return self.counted_as == "failed" or (is_ended and self.counted_as is None)

    @property
    def ended_by_client(self) -> str | None:
        """The value of the annotation `names.ENDED`, if a client has ended it."""
        return annotations_of(self.pod or self.job).get(names.ENDED)


@dataclass(frozen=True)
class Snapshot:
    step: Step
    replicas: tuple[ReplicaPod, ...]  # the lead comes first
    pods: tuple[Json, ...]
    now: float

    @classmethod
    def take(cls, api: Api, run: Run) -> Snapshot:
        # Jobs are listed first. If a Job has counted a pod that the second list lacks, that pod has really gone.
        selector = f"{names.ATTEMPT}={names.attempt_label(run)}"
        jobs = api.items("jobs", labels=selector)
        pods = api.items("pods", labels=selector)
        return cls.of(run.step, jobs, pods, api.now())

    @classmethod
    def of(cls, step: Step, jobs: list[Json], pods: list[Json], now: float) -> Snapshot:
        job_of = {(labels_of(job).get(names.ROLE), _first_index(job)): job for job in jobs}
        pods = sorted(pods, key=lambda pod: pod["metadata"]["creationTimestamp"])
        newest_pod_of = {_replica_name(pod): pod for pod in pods}
        job_by_replica = {
            f"{group.role.name}-{group.first_index + n}": job_of.get((group.role.name, group.first_index), {})
            for group in groups(step)
            for n in range(group.replicas)
        }
        replicas = tuple(
            ReplicaPod(replica, job_by_replica[replica.name], newest_pod_of.get(replica.name, {}), now)
            for replica in step.replicas()
        )
        return cls(step, replicas, tuple(pods), now)

    @property
    def lead(self) -> ReplicaPod:
        return self.replicas[0]

    @property
    def gang(self) -> list[ReplicaPod]:
        """The replicas that start together and decide the outcome. The lead comes first."""
        return [each for each in self.replicas if affects_outcome(self.step, each.replica.role)]

    @property
    def replaced(self) -> list[Replica]:
        """The pods that have run and have been replaced, but still exist with their logs."""
        current = {each.name: each for each in self.replicas}
        return [
            placed_on(with_state(latest.replica, "failed"), pod["spec"].get("nodeName"), pod["metadata"]["name"])
            for pod in self.pods
            if (latest := current.get(_replica_name(pod))) and pod is not latest.pod
            if "terminated" in container_state(pod)
        ]

    @property
    def has_gang_started(self) -> bool:
        return all(each.has_started or each.has_ended for each in self.gang)

    @property
    def created(self) -> float | None:
        """When the first of the Jobs was created."""
        times = (parse_time(each.job["metadata"]["creationTimestamp"]) for each in self.replicas if each.job)
        return min(times, default=None)
