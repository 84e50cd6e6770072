"""Reads the load and the memory of a replica's GPUs from `nvidia-smi`."""

import contextlib
import subprocess
import time
from typing import List, Optional

from ..config import Json

QUERY = ["nvidia-smi", "--query-gpu=index,uuid,utilization.gpu,memory.used", "--format=csv,noheader,nounits"]
_PAUSE_SECONDS = 30  # One query can take a tenth of a second of processor time.
_TIMEOUT = 5


class GpuMeter:
    """`visible` is the value of CUDA_VISIBLE_DEVICES, which nvidia-smi itself ignores."""

    def __init__(self, visible: Optional[str]) -> None:
        self._visible = None if visible is None else [word.strip() for word in visible.split(",") if word.strip()]
        self._due = 0.0
        self._load_sum = 0.0
        self._load_count = 0
        self._peak_mebibytes: Optional[int] = None

    def sample(self) -> None:
        if time.monotonic() < self._due:
            return
        self._due = float("inf")  # A broken driver can keep the program from ever ending, even on SIGKILL.
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            done = subprocess.run(QUERY, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, timeout=_TIMEOUT)
            self.add(done.stdout.decode(errors="replace"))
        self._due = time.monotonic() + _PAUSE_SECONDS

    def add(self, output: str) -> None:
        """A value that the device cannot give reads `[N/A]` or `[Not Supported]`."""
        rows = [[cell.strip() for cell in line.split(",")] for line in output.splitlines()]
        rows = [row for row in rows if len(row) == 4 and row[0].isdecimal() and self._is_visible(row)]
        loads = [int(row[2]) for row in rows if row[2].isdecimal()]
        sizes = [int(row[3]) for row in rows if row[3].isdecimal()]
        if loads:
            self._load_sum += sum(loads) / len(loads)
            self._load_count += 1
        if sizes:
            self._peak_mebibytes = max(self._peak_mebibytes or 0, sum(sizes))

    def usage(self) -> Json:
        usage: Json = {}
        if self._load_count:
            usage["gpu_percent"] = round(self._load_sum / self._load_count, 1)
        if self._peak_mebibytes is not None:
            usage["peak_gpu_memory_bytes"] = self._peak_mebibytes * 2**20
        return usage

    def _is_visible(self, row: List[str]) -> bool:
        return self._visible is None or any(row[0] == word or row[1].startswith(word) for word in self._visible)
