"""A replica's two logs on YARN."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from yarnsubmit.targets.logs import FileLog
from yarnsubmit.targets.yarn.hadoop.container_logs import ContainerLogs
from yarnsubmit.targets.yarn.hadoop.log_sources import ContainerRef

_LAUNCH_LINES = b"Launching docker container...\nDocker run command: "


class ContainerLog(FileLog):
    def __init__(self, name: str, logs: ContainerLogs, find: Callable[[], ContainerRef | None]) -> None:
        """`find` gives the container, or None while the replica has had none."""
        self.name, self._logs, self._find = name, logs, find

    def _length(self) -> int:
        ref = self._find()
        return self._logs.length(ref, f"{self.name}.txt") if ref else 0

    def _read_from(self, offset: int) -> Iterator[bytes]:
        ref = self._find()
        return self._logs.read(ref, f"{self.name}.txt", offset) if ref else iter(())

    def read(self) -> Iterator[bytes]:
        """For an ENTRYPOINT, YARN's executor writes two lines of its own first."""
        at_start, head = self.name == "stdout" and self._offset == 0, b""
        for chunk in super().read():
            if at_start:
                head += chunk
                if _LAUNCH_LINES.startswith(head) or (head.startswith(_LAUNCH_LINES) and head.count(b"\n") < 2):
                    continue
                at_start, chunk = False, head.split(b"\n", 2)[2] if head.startswith(_LAUNCH_LINES) else head
            yield chunk
        if at_start and head.startswith(_LAUNCH_LINES[:20]):
            self._offset = 0  # they are not complete yet
        elif at_start and head:
            yield head
