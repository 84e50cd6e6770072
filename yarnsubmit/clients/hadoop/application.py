"""The ResourceManager's report on an application, with what its diagnostics say as data."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from yarnsubmit.clients.hadoop.containers import Container, ExitStatus, without_quoted_output
from yarnsubmit.clients.hadoop.reply import rows
from yarnsubmit.model.base import Json

FINAL_STATES = ("FINISHED", "FAILED", "KILLED")

_FAILED_CONTAINER = re.compile(r"\[COMPINSTANCE (\S+) ?: (container_\w+)\]: (.*)", re.DOTALL)
_INVALID_REQUEST = re.compile(r"Invalid (label )?resource request|Resource request is invalid")
_MASTER_GAVE_UP = 255  # the master's exit code when it ends the service because a container has failed


class Ending(Enum):
    """An end that came to the whole application, and not from one of its containers."""

    LIFETIME_OVER = auto()
    STOPPED = auto()
    MASTER_FAILED = auto()
    REJECTED = auto()  # YARN failed the application, and names no exit status of a master


class Application(NamedTuple):
    id: str
    name: str
    queue: str
    state: str
    final_status: str
    diagnostics: str
    started: float  # in seconds since the epoch, or 0
    finished: float  # the same
    elapsed: float | None  # in seconds
    running_containers: int  # not counting the master's
    master_container: str | None
    master_address: str | None  # of its NodeManager's web server
    lifetime: int | None = None  # the seconds after which YARN kills it, counted from its submission

    @classmethod
    def parse(cls, report: Json) -> Application:
        master = re.search(r"container_\w+", str(report.get("amContainerLogs")))
        return cls(
            id=str(report.get("id")),
            name=str(report.get("name")),
            queue=str(report.get("queue")),
            state=str(report.get("state")),
            final_status=str(report.get("finalStatus")),
            diagnostics=str(report.get("diagnostics") or ""),
            started=float(report.get("startedTime") or 0) / 1000,
            finished=float(report.get("finishedTime") or 0) / 1000,
            elapsed=int(report["elapsedTime"]) / 1000 if "elapsedTime" in report else None,
            running_containers=max(0, int(report.get("runningContainers") or 0) - 1),
            master_container=master[0] if master else None,
            master_address=report.get("amHostHttpAddress") or None,
            lifetime=_lifetime(report),
        )

    @property
    def ended(self) -> bool:
        return self.state in FINAL_STATES

    @property
    def message(self) -> str:
        return without_quoted_output(self.diagnostics)

    @property
    def ending(self) -> Ending | None:
        if self.state == "KILLED":
            return Ending.LIFETIME_OVER if "exceeded the lifetime" in self.message else Ending.STOPPED
        if "Stopped by user" in self.message and not self.message.startswith("[COMPINSTANCE"):
            return Ending.STOPPED
        if self.state != "FAILED" or self.master_exit_status == _MASTER_GAVE_UP:
            return None
        return Ending.REJECTED if self.master_exit_status is None else Ending.MASTER_FAILED

    @property
    def master_exit_status(self) -> int | None:
        found = re.search(r"exitCode: (-?[0-9]+)", self.message)
        return int(found[1]) if found else None

    @property
    def failed_container(self) -> tuple[str, Container] | None:
        """The failure that made the master give up, with the name of its component instance."""
        if not (found := _FAILED_CONTAINER.match(self.diagnostics)):
            return None
        container = Container(found[2], state="failed", diagnostics=found[3])
        container.exit_status = container.memory_kill_status or ExitStatus.UNKNOWN
        return found[1], container

    @property
    def invalid_request(self) -> str | None:
        """Why the scheduler refuses the master's request for containers. Hadoop 3.1 does not report this."""
        return self.diagnostics if _INVALID_REQUEST.search(self.diagnostics) else None

    def is_in_queue(self, queue: str) -> bool:
        """Either name may be the whole path, or only its end."""
        short, full = sorted((queue, self.queue), key=len)
        return f".{full}".endswith(f".{short}")

    @property
    def scheduler_message(self) -> str:
        """Why an application that is not running yet has to wait."""
        return self.diagnostics.partition("Details :")[0]

    @property
    def master_is_placed(self) -> bool:
        return self.master_container is not None or "AM container is launched" in self.scheduler_message


def _lifetime(report: Json) -> int | None:
    for timeout in rows(report, "timeouts", "timeout"):
        if timeout.get("type") == "LIFETIME" and timeout.get("expiryTime") != "UNLIMITED":
            with suppress(ValueError, KeyError):
                expiry = datetime.strptime(str(timeout["expiryTime"]), "%Y-%m-%dT%H:%M:%S.%f%z")
                return round(expiry.timestamp() - float(report["startedTime"]) / 1000)
    return None


def submission_order(app_id: str) -> tuple[int, ...]:
    """A sort key that puts older applications first."""
    return tuple(map(int, re.findall(r"[0-9]+", app_id)))


def first_master_container(app_id: str) -> str:
    return app_id.replace("application", "container") + "_01_000001"
