"""Notices when the command writes to stdout or stderr.

A log file shows that by its size. A pipe, as on Kubernetes, shows nothing, so the agent passes its bytes on itself.
"""

import contextlib
import os
import stat
import threading
import time
from typing import Dict, List, Tuple

from .. import config

_DRAIN_SECONDS = 5


class Output:
    """Create it before the reaper is forked, and call `relay` afterwards."""

    def __init__(self) -> None:
        self._files: Dict[Tuple[int, int], int] = {}  # one descriptor for each file
        self._pipes: Dict[int, Tuple[int, int]] = {}  # by the descriptor that it stands for
        for descriptor in (1, 2):
            status = os.fstat(descriptor)
            if stat.S_ISREG(status.st_mode):
                self._files[status.st_dev, status.st_ino] = descriptor
            else:
                self._pipes[descriptor] = os.pipe()
        self._threads: List[threading.Thread] = []
        self._size = 0
        self._written_at = time.monotonic()

    @property
    def descriptors(self) -> Tuple[int, int]:
        """The command's stdout and stderr."""
        stdout, stderr = (self._pipes[each][1] if each in self._pipes else each for each in (1, 2))
        return stdout, stderr

    def relay(self) -> None:
        for descriptor, (source, other_end) in self._pipes.items():
            os.close(other_end)
            self._threads.append(threading.Thread(target=self._copy, args=(source, descriptor), daemon=True))
            self._threads[-1].start()

    def drain(self) -> None:
        """Call this once the reapers have exited, so that the command's last lines are not lost."""
        for thread in self._threads:
            thread.join(_DRAIN_SECONDS)

    def count_from_now(self) -> None:
        self._size, self._written_at = self._size_of_files(), time.monotonic()

    def idle_seconds(self) -> float:
        """A file's growth counts from the call that notices it, so this is never too high."""
        if self._size_of_files() != self._size:
            self.count_from_now()
        return time.monotonic() - self._written_at

    def _size_of_files(self) -> int:
        ours = 0 if 2 in self._pipes else config.logged_bytes
        return sum(os.fstat(descriptor).st_size for descriptor in self._files.values()) - ours

    def _copy(self, source: int, destination: int) -> None:
        for data in iter(lambda: os.read(source, 2**16), b""):
            self._written_at = time.monotonic()
            with contextlib.suppress(OSError):  # The command must not block if nobody reads its log any more.
                while data:
                    data = data[os.write(destination, data) :]
