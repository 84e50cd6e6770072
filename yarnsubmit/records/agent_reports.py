"""The documents that the agent writes, as the client reads them."""

from __future__ import annotations

from typing import Literal

from yarnsubmit.model.base import RecordModel
from yarnsubmit.model.status import Cause, Replica, Restart, Usage


class TensorBoardAddress(RecordModel):
    url: str


class Progress(RecordModel):
    """What the lead's agent reports while the attempt runs, and once more in its result."""

    usage: dict[str, Usage] = {}  # by replica
    restarts: int = 0
    restart_causes: tuple[Restart, ...] = ()
    replaced: tuple[Replica, ...] = ()
    restarting: str | None = None  # why the commands are stopped just now


class Stacks(RecordModel):
    """The reply to `stack`."""

    stacks: dict[str, str] = {}  # by replica


class AgentResult(Progress):
    state: Literal["succeeded", "failed"]
    cause: Cause | None = None
    culprit: str | None = None  # the replica that is to blame
    reason: str | None = None
    outputs: dict[str, str] = {}
    saved: tuple[int, ...] | None = None  # the positions of the step's artifacts that have a save
    warnings: tuple[str, ...] = ()
    replicas: tuple[Replica, ...] = ()

    @property
    def came_from_outside(self) -> bool:
        """True if a replica got a signal or vanished. Only the cluster knows why."""
        return self.cause in (Cause.SIGNAL, Cause.LOST)
