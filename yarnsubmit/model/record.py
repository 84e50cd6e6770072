"""The documents of a run record, and a run as they describe it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pydantic import Field

from yarnsubmit.model.base import RecordModel
from yarnsubmit.model.plan import ArtifactHistory, Plan, Step, YarnfilePlan
from yarnsubmit.model.status import Cause, Observation, StepStatus

RECORD_VERSION = 1

# The documents of attempt N are called `N.KIND.json`. The kinds in the second line are written by the agent.
Kind = Literal[
    "attempt", "launched", "outcome", "released", "stop", "abort", "client",
    "lead", "started", "tensorboard", "result",
]  # fmt: skip


class Attempt(RecordModel):
    """A claim on one execution of one step. Only the client that writes it first may start that execution.

    A submission is the series of attempts that follow from one `submit` or `submit --rerun`.
    """

    version: int = RECORD_VERSION
    number: int
    first: int  # the number of the attempt that began this submission
    plan: YarnfilePlan | Plan | None = Field(None, union_mode="left_to_right")  # only the first attempt holds it
    step: int = 0
    failures: int = 0  # how often this step has already failed in this submission
    done: tuple[StepStatus, ...] = ()  # the steps before this one
    native_name: str
    earlier: tuple[str, ...] = ()  # native ids that had this name before, and are not this attempt
    # All runs of a Yarnfile share one name and one record. This maps each earlier run id to its last attempt.
    replaced: dict[str, int] = {}
    history: ArtifactHistory | None = None  # set once the run has had artifacts
    created: float
    began: float | None = None  # when the first attempt was created, if this is not the first
    owner: str = ""  # a random value that tells this attempt from one of a deleted run with the same name
    # True if this is no attempt, but the claim of a client that is removing the run. It takes the next attempt's
    # number, so that removing a run and starting it again cannot both succeed.
    removal: bool | None = None

    @property
    def submitted(self) -> float:
        return self.began or self.created


class Launched(RecordModel):
    native_id: str


class EndRequest(RecordModel):
    """A `stop`, which ends a whole submission, or an `abort`, which makes one attempt fail."""

    reason: str
    cause: Cause | None = None
    kill_at: float | None = None  # until this time the agent may end the attempt by itself, with `stop_grace`


class BackgroundClient(RecordModel):
    """The process that `submit --detach` has left behind for a submission."""

    host: str
    log: str


class Outcome(Observation):
    recorded: float


class Released(RecordModel):
    """Says that the target has freed what an ended attempt still held."""


@dataclass(frozen=True)
class Run:
    """One attempt of a run, usually the latest, as the record had it at one moment."""

    plan: Plan
    attempt: Attempt
    keys: frozenset[str] = frozenset()  # the names of the record's documents
    native_id: str | None = None
    outcome: Outcome | None = None
    is_being_removed: bool = False

    @property
    def name(self) -> str:
        return self.plan.name

    @cached_property
    def step(self) -> Step:
        """The attempt's step, with the outputs of earlier steps and the artifacts' history filled in."""
        step = self.plan.steps[self.attempt.step]
        step = step.model_copy(update={"history": self.attempt.history, "failures": self.attempt.failures})
        outputs = {done.name: done.outputs for done in self.attempt.done}
        return step.with_outputs(lambda earlier, name: outputs[earlier][name]) if outputs else step

    @property
    def may_go_on(self) -> bool:
        """False once no further attempt of this submission may start."""
        return not self.has("stop") and not self.is_being_removed

    @property
    def is_last_step(self) -> bool:
        return self.attempt.step + 1 == len(self.plan.steps)

    def step_status(self, seen: Observation) -> StepStatus:
        return StepStatus(
            name=self.step.name,
            state=seen.state,
            seconds=None if seen.seconds is None else round(seen.seconds),
            attempt=self.attempt.number,
            native_id=seen.native_id,
            outputs=seen.outputs,
            artifacts=tuple(each.path for n, each in enumerate(self.step.artifacts) if n in (seen.saved or ())),
            published=tuple(each.name for each in self.step.destinations if seen.state == "succeeded"),
            warnings=seen.warnings,
            restarts=seen.restarts,
            restart_causes=seen.restart_causes,
        )

    @property
    def done(self) -> tuple[StepStatus, ...]:
        """The steps that have succeeded."""
        if self.outcome and self.outcome.state == "succeeded":
            return (*self.attempt.done, self.step_status(self.outcome))
        return self.attempt.done

    @property
    def key_prefix(self) -> str:
        return f"{self.attempt.number}."

    def key(self, kind: Kind) -> str:
        return record_key(self.attempt.first if kind in ("stop", "client") else self.attempt.number, kind)

    def has(self, kind: Kind) -> bool:
        return self.key(kind) in self.keys


class UnrecordedRun(Run):
    """A run that only the cluster knows. Another tool started it, or its record is gone, or there never was one."""


def record_key(number: int, kind: str) -> str:
    return f"{number}.{kind}.json"
