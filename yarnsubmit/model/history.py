"""The documents that `list`, `sweep` and `show` print."""

from __future__ import annotations

from yarnsubmit.model.base import RecordModel
from yarnsubmit.model.status import State, Status


class RunSummary(Status):
    """A run's status, with the values of its parameters. A secret's value is hidden."""

    params: dict[str, str] | None = None  # None if the record does not have them

    @classmethod
    def of(cls, status: Status, params: dict[str, str] | None) -> RunSummary:
        return cls(**dict(status), params=params)


class CodeDetails(RecordModel):
    source: str  # a folder on the submitting machine, or a repository
    digest: str
    commit: str | None = None
    uncommitted_changes: bool | None = None  # None if there is no commit


class ResourceDetails(RecordModel):
    cpus: float
    memory_mib: int
    gpus: int
    shm_mib: int | None = None
    extra: dict[str, int] = {}


class RoleDetails(RecordModel):
    name: str
    replicas: int
    command: str | tuple[str, ...] | None = None
    args: tuple[str, ...] = ()
    image: str | None = None
    environment: str | None = None
    resources: ResourceDetails
    packages: tuple[str, ...] = ()
    code: CodeDetails | None = None
    files: dict[str, str] = {}  # the source of each
    secrets: tuple[str, ...] = ()  # the names of their variables


class StepDetails(RecordModel):
    name: str  # empty in a job without `steps`
    roles: tuple[RoleDetails, ...]


class AttemptDetails(RecordModel):
    number: int
    step: str
    state: State
    reason: str | None = None
    native_id: str | None = None
    created: str | None = None
    seconds: int | None = None


class RunDetails(RunSummary):
    """What a run has run, as its latest submission has it."""

    description: str = ""
    submitted_by: str | None = None
    submitted_from: str | None = None  # the run that `submit --from` has repeated
    sweep: str | None = None
    plan: tuple[StepDetails, ...] = ()
    attempts: tuple[AttemptDetails, ...] = ()
    not_recorded: tuple[str, ...] = ()  # what the record lacks
