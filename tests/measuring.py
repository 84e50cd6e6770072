"""What a whole process costs."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass

# A process inherits its parent's peak memory, so a small one starts it.
_PARENT = """
import os, sys, time
began = time.monotonic()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print([time.monotonic() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024], file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    mib: float


def measure(argv, wrap=list, **options):
    """Returns the finished process and its cost. `wrap` puts the command on another host."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with tempfile.NamedTemporaryFile("r") as report:
        parent = [sys.executable, "-S", "-c", _PARENT, report.name, *map(str, argv)]
        done = subprocess.run(wrap(parent), text=True, **streams | options)
        return done, Cost(*json.load(report))
