"""Measures the processor time, the memory and the GPUs that a replica uses. It needs Linux."""

import contextlib
import os
import threading
import time
from typing import Dict, List, Optional

from ..config import Config, Json
from ..process_tree import descendants, process_status
from .gpus import GpuMeter

_CGROUP = "/sys/fs/cgroup"
_AT_LIMIT = 0.97  # YARN also counts the shell that has started the agent.
# Positions in /proc/PID/stat, counted from the state. The times are those of the process and of its reaped children.
_CPU_TICKS = slice(11, 15)
_RESIDENT_PAGES = 21


class Cgroup:
    """The container's own memory accounting, in version 1 or 2. It counts a page that processes share only once."""

    def __init__(self, limit: int, root: str = _CGROUP) -> None:
        self._folder = None
        for folder, name in ((root, "memory.max"), (f"{root}/memory", "memory.limit_in_bytes")):
            with contextlib.suppress(OSError), open(f"{folder}/{name}") as file:
                if file.read().strip() == str(limit):  # Any other limit is that of a group around us.
                    self._folder = folder

    def used_bytes(self) -> int:
        """This leaves out the page cache, which the kernel frees before it kills anything. It is 0 if unknown."""
        counts = self._counts("memory.stat")
        return counts.get("anon", counts.get("total_rss", 0)) + counts.get("total_shmem", counts.get("shmem", 0))

    def kills(self) -> int:
        return (self._counts("memory.events") or self._counts("memory.oom_control")).get("oom_kill", 0)

    def _counts(self, name: str) -> Dict[str, int]:
        if self._folder:
            with contextlib.suppress(OSError, ValueError), open(f"{self._folder}/{name}") as file:
                return {key: int(value) for key, value in map(str.split, file)}
        return {}


class Meter:
    """The figures cover all generations that have run in this container."""

    def __init__(self, config: Config, reaper: int) -> None:
        self._config = config
        self._reaper = reaper
        self._cgroup = Cgroup(config.memory_bytes)
        self._gpus = GpuMeter(os.environ.get("CUDA_VISIBLE_DEVICES")) if config.gpus else None
        self._lock = threading.Lock()
        self._started_at: Optional[float] = None
        self._earlier_seconds: Optional[float] = None  # None until the command has started once
        self._kills_at_start = 0
        self._cpu_seconds = 0.0
        self._memory = 0
        self._peak_memory = 0

    def start(self) -> None:
        self._earlier_seconds = self._earlier_seconds or 0.0
        self._started_at = time.monotonic()
        self._kills_at_start = self._cgroup.kills()
        self._memory = 0

    def stop(self, largest_process_bytes: int) -> None:
        """The kernel knows the peak of each single process, even one that lay between two samples."""
        if self._started_at is not None:
            self._earlier_seconds, self._started_at = self._seconds(), None
            self._peak_memory = max(self._peak_memory, largest_process_bytes)

    def sample(self) -> Optional[Json]:
        if self._earlier_seconds is None:
            return None
        self._measure()
        config = self._config
        usage = {
            "seconds": round(self._seconds(), 1),
            "cpu_seconds": round(self._cpu_seconds, 2),
            "memory_bytes": self._memory,
            "peak_memory_bytes": self._peak_memory,
            "requested_cpus": config.cpus,
            "requested_memory_bytes": config.memory_bytes,
            "requested_gpus": config.gpus,
        }
        if self._gpus and self._started_at is not None:
            self._gpus.sample()
        return dict(usage, **(self._gpus.usage() if self._gpus else {}))

    def is_at_memory_limit(self) -> bool:
        """YARN ends a container that is over its limit with the same signal as one that it preempts."""
        before = self._memory
        self._measure()
        is_on_yarn = bool(self._config.linger)  # No other target sets this.
        limit = self._config.memory_bytes
        return is_on_yarn and limit > 0 and max(before, self._memory) >= _AT_LIMIT * limit

    def kernel_has_killed_for_memory(self) -> bool:
        return self._cgroup.kills() > self._kills_at_start

    def _seconds(self) -> float:
        return (self._earlier_seconds or 0) + (0 if self._started_at is None else time.monotonic() - self._started_at)

    def _measure(self) -> None:
        with self._lock:
            is_running = self._started_at is not None
            command = _statuses([self._reaper, *(descendants(self._reaper) if is_running else ())])
            ticks = sum(int(field) for status in command for field in status[_CPU_TICKS])
            self._cpu_seconds = max(self._cpu_seconds, ticks / os.sysconf("SC_CLK_TCK"))
            if is_running:
                pages = sum(int(status[_RESIDENT_PAGES]) for status in command + _statuses([os.getpid()]))
                self._memory = self._cgroup.used_bytes() or pages * os.sysconf("SC_PAGE_SIZE")
                self._peak_memory = max(self._peak_memory, self._memory)


def _statuses(pids: List[int]) -> List[List[bytes]]:
    return [status for status in map(process_status, pids) if status]
