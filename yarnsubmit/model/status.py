"""What is known about a run. `Status` is also the document that `-o json` prints."""

from __future__ import annotations

import time
from collections.abc import Iterable
from enum import Enum
from typing import Literal

from yarnsubmit.model.base import RecordModel

State = Literal["pending", "running", "succeeded", "failed", "stopped", "unknown"]
LIVE: tuple[State, ...] = ("pending", "running")


class Cause(str, Enum):
    """Why an attempt did not succeed. Code branches on this, and never on the wording of a reason."""

    EXIT = "exit"  # a command exited with a code other than 0
    SIGNAL = "signal"  # something other than yarnsubmit sent a replica a signal
    LOST = "lost"  # a replica or its master vanished, or was evicted or preempted
    MEMORY = "memory"
    HANG = "hang"  # nothing has happened for `idle_timeout`
    START_FAILED = "start_failed"  # a command could not be started
    START_TIMEOUT = "start_timeout"
    TIMEOUT = "timeout"
    OUTPUTS = "outputs"  # a declared output is missing or cannot be used
    ARTIFACTS = "artifacts"  # one could not be saved or published
    STOPPED = "stopped"
    OTHER = "other"

    @classmethod
    def _missing_(cls, value: object) -> Cause:
        """A later release may record causes that this one does not know."""
        return cls.OTHER


class Usage(RecordModel):
    """What a replica's current container has used, beside what it has asked for. The agent measures this."""

    seconds: float = 0  # for which its command has run
    cpu_seconds: float = 0
    memory_bytes: int = 0
    peak_memory_bytes: int = 0
    seconds_since_output: float = 0
    gpu_percent: float | None = None  # the mean over its GPUs and over time
    peak_gpu_memory_bytes: int | None = None
    requested_cpus: float = 0
    requested_memory_bytes: int = 0
    requested_gpus: int = 0

    @property
    def cores(self) -> float:
        """How many it has kept busy, on average."""
        return self.cpu_seconds / max(self.seconds, 1)


class Restart(RecordModel):
    """Why the commands of a step were started again."""

    cause: Cause
    reason: str
    replica: str | None = None
    time: str | None = None  # ISO 8601, UTC


class Replica(RecordModel):
    name: str
    role: str
    index: int
    state: State = "pending"
    exit_code: int | None = None
    node: str | None = None
    native_id: str | None = None  # its container or pod
    usage: Usage | None = None

    def with_usage(self, usage: Usage | None) -> Replica:
        return self.model_copy(update={"usage": usage or self.usage})


class StepStatus(RecordModel):
    name: str
    state: State = "pending"
    seconds: int | None = None
    attempt: int | None = None  # the run's attempt in which the step last ran
    native_id: str | None = None
    outputs: dict[str, str] = {}
    artifacts: tuple[str, ...] = ()
    published: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()  # what qualifies the step's success
    restarts: int = 0
    restart_causes: tuple[Restart, ...] = ()

    def with_warnings(self, warnings: tuple[str, ...]) -> StepStatus:
        return self.model_copy(update={"warnings": warnings})


class Status(RecordModel):
    name: str
    job: str
    run_id: str
    target: str
    state: State
    reason: str | None = None
    native_id: str | None = None
    attempt: int = 1
    created: str | None = None  # ISO 8601, UTC
    seconds: int | None = None
    failed_replica: str | None = None
    tensorboard: str | None = None
    outputs: dict[str, str] = {}
    artifacts: tuple[str, ...] = ()  # the paths that the steps which have ended have left for `fetch`
    published: tuple[str, ...] = ()  # the folders in which they have published
    warnings: tuple[str, ...] = ()  # what qualifies the success of the run, or of any of its steps
    restarts: int = 0  # in the latest attempt of each step, losses included
    restart_causes: tuple[Restart, ...] = ()
    notes: tuple[str, ...] = ()  # what is worth knowing, and does not bear on the outcome
    steps: tuple[StepStatus, ...] = ()
    replicas: tuple[Replica, ...] = ()  # of the latest attempt

    @property
    def exit_code(self) -> int:
        """What `submit` and `wait` exit with: 0, 1 for a failed or stopped run, 5 for an unknown outcome."""
        return {"failed": 1, "stopped": 1, "unknown": 5}.get(self.state, 0)

    def with_notes(self, notes: Iterable[str]) -> Status:
        return self.model_copy(update={"notes": (*self.notes, *notes)})


class Observation(RecordModel):
    """What a target sees of one attempt."""

    state: State
    final: bool = False  # waiting will not change it any more
    cause: Cause | None = None
    reason: str | None = None  # for people to read
    native_id: str | None = None
    seconds: float | None = None  # since submission, by the cluster's clock
    failed_replica: str | None = None
    tensorboard: str | None = None
    outputs: dict[str, str] = {}
    saved: tuple[int, ...] | None = None  # the positions of the step's artifacts that have a save, if that is known
    replicas: tuple[Replica, ...] = ()
    replaced: tuple[Replica, ...] = ()  # the earlier containers of replicas that the cluster has replaced
    restarts: int = 0
    restart_causes: tuple[Restart, ...] = ()  # Kubernetes may have had no room for all of them
    notes: tuple[str, ...] = ()
    fatal: str | None = None  # why a live attempt can never succeed, so that a waiting client should end it
    serving: bool = False  # it is a long-running service, and is stable
    holds_resources: bool = False  # although it has ended, something stays allocated until the target releases it

    @property
    def warnings(self) -> tuple[str, ...]:
        """A success needs no reason. If a target gives one, it says what could not be confirmed."""
        return (self.reason,) if self.state == "succeeded" and self.reason else ()

    def ended(
        self, state: State, cause: Cause | None, reason: str | None, failed_replica: str | None = None
    ) -> Observation:
        changes = {"state": state, "final": True, "cause": cause, "reason": reason, "failed_replica": failed_replica}
        return self.model_copy(update=changes)

    def with_reason(self, reason: str | None) -> Observation:
        return self.model_copy(update={"reason": reason})

    def with_fatal(self, cause: Cause, why: str) -> Observation:
        """The attempt is still live, but can never succeed."""
        return self.model_copy(update={"cause": cause, "fatal": why})

    def with_replicas(self, replicas: Iterable[Replica]) -> Observation:
        return self.model_copy(update={"replicas": tuple(replicas)})

    def with_saved(self, positions: Iterable[int]) -> Observation:
        return self.model_copy(update={"saved": tuple(positions)})

    def with_notes(self, notes: Iterable[str]) -> Observation:
        return self.model_copy(update={"notes": (*self.notes, *notes)})

    def with_replaced(self, replaced: Iterable[Replica]) -> Observation:
        return self.model_copy(update={"replaced": tuple(replaced)})

    def without_outputs(self) -> Observation:
        return self.model_copy(update={"outputs": {}})

    def with_details(
        self, *, native_id: str, seconds: float | None, tensorboard: str | None, holds_resources: bool = False
    ) -> Observation:
        """Add what does not depend on the verdict. TensorBoard's address is dropped once the attempt has ended."""
        changes = {
            "native_id": native_id,
            "seconds": seconds,
            "tensorboard": None if self.final else tensorboard,
            "holds_resources": holds_resources and self.final,
        }
        return self.model_copy(update=changes)


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
