"""A container of a service, and what YARN's exit status and diagnostics say about its end."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

# `ended` means that it is over, but we do not know how it went.
ContainerState = Literal["running", "succeeded", "failed", "ended"]

_QUOTED_OUTPUT = re.compile(r"Last 4096 bytes of std(?:err|out)")
_CONTAINER_ID = re.compile(r"container_(?:e([0-9]{1,9})_)?[0-9]+_[0-9]+_([0-9]{1,9})_([0-9]{1,19})")
_TIMESTAMP = re.compile(r"\[(\d{4}-\d\d-\d\d|\w{3} \w{3} \d\d) [^\]]*\]")
_EXIT_CODE = re.compile(r"[Ee]xit ?[Cc]ode[:=] ?([0-9]+)")
_LAUNCH_ERROR = re.compile(
    r"^.*(is not trusted|does not allow mount|Invalid mount|Unable to find image|No such image|pull access denied"
    r"|Error response from daemon|executable file not found|changed on src filesystem|File does not exist"
    r"|Disallowed network|Failed to launch container: ).*$",
    re.MULTILINE,
)
_MEMORY_KILL = re.compile(
    r"containerID=(container_\w+)\] is running (?:\w+ )?beyond (?:the ')?(physical|virtual)'? memory limit",
    re.IGNORECASE,
)
_ENDING_SIGNAL = re.compile(
    r"Sent signal \w+ \((SIGTERM|SIGKILL)\) to pid .* for container (container_\w+), result=success"
)


class ExitStatus(IntEnum):
    """The statuses that YARN gives in place of a process's exit code."""

    UNKNOWN = -1
    NODE_LOST = -100
    DISKS_FAILED = -101
    PREEMPTED = -102
    OUT_OF_VIRTUAL_MEMORY = -103
    OUT_OF_MEMORY = -104
    KILLED_BY_MASTER = -105
    KILLED_BY_RESOURCE_MANAGER = -106
    KILLED_AFTER_APPLICATION = -107
    KILLED_TO_MAKE_ROOM = -108


class ContainerRef(NamedTuple):
    """`node_http` and `node_id` are `host:port`, as the ResourceManager gives them. `host` alone is enough too."""

    app_id: str
    container_id: str
    node_http: str | None = None
    node_id: str | None = None
    host: str | None = None

    def host_name(self) -> str:
        address = self.node_id or self.node_http
        if not address:
            return self.host or ""
        return address.rpartition("://")[2].rpartition(":")[0]


@dataclass
class Container:
    id: str
    node: str | None = None
    state: ContainerState = "running"
    exit_status: int | None = None  # an exit code, or a negative ExitStatus
    diagnostics: str = ""

    @property
    def ended_by_yarn(self) -> bool:
        return self.exit_status is not None and self.exit_status < ExitStatus.UNKNOWN

    @property
    def ended_with_application(self) -> bool:
        return self.exit_status in (
            ExitStatus.KILLED_BY_MASTER,
            ExitStatus.KILLED_BY_RESOURCE_MANAGER,
            ExitStatus.KILLED_AFTER_APPLICATION,
        )

    @property
    def exit_code(self) -> int | None:
        """The exit code of the container's process, if it is known."""
        if self.exit_status == ExitStatus.UNKNOWN:
            # When a Docker container fails at once, Hadoop 3.1 gives the code only in the diagnostics.
            found = _EXIT_CODE.search(self.message)
            return int(found[1]) if found else None
        return None if self.ended_by_yarn else self.exit_status

    @property
    def message(self) -> str:
        return without_quoted_output(self.diagnostics)

    @property
    def launch_error(self) -> str | None:
        """The line of the diagnostics that says why the container could not be started."""
        found = _LAUNCH_ERROR.search(self.message)
        return found[0] if found else None

    @property
    def ending_signal(self) -> str | None:
        """The signal with which somebody ended the container through YARN's API for signals."""
        signals = (name for name, container_id in _ENDING_SIGNAL.findall(self.message) if container_id == self.id)
        return next(signals, None)

    @property
    def memory_kill_status(self) -> ExitStatus | None:
        """The status of a kill for memory. YARN reports another if the process answers SIGTERM with an exit code."""
        for container_id, kind in _MEMORY_KILL.findall(self.diagnostics):
            if container_id == self.id:
                return ExitStatus.OUT_OF_VIRTUAL_MEMORY if kind.lower() == "virtual" else ExitStatus.OUT_OF_MEMORY
        return None


def master_among(container_ids: Iterable[str]) -> str | None:
    """The master has the first container of the last attempt. A restart of the ResourceManager starts a new epoch."""
    ranked = [
        (-int(found[2]), int(found[1] or 0), int(found[3]), found[0])
        for found in filter(None, map(_CONTAINER_ID.fullmatch, container_ids))
    ]
    return min(ranked)[-1] if ranked else None


def without_quoted_output(diagnostics: str) -> str:
    """Keep only YARN's own words. After them, diagnostics quote the end of the job's output."""
    return _QUOTED_OUTPUT.split(diagnostics)[0]


def one_line(diagnostics: str, max_length: int = 300) -> str:
    """Shorten diagnostics for a message, and drop their timestamps."""
    line = " ".join(_TIMESTAMP.sub(" ", diagnostics).split())
    return line if len(line) <= max_length else line[: max_length - 3] + "..."
