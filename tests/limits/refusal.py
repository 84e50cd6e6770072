"""One case, given to the real command line."""

import subprocess
import sys
from dataclasses import dataclass

from tests.sites import YARNSUBMIT

MOST_MIB = 200
# A process inherits its parent's peak memory, so a small one starts it. The caps end a run that no limit stopped.
MEASURE = """
import os, resource, sys, time
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
began = time.monotonic()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(os.waitstatus_to_exitcode(status), time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


@dataclass(frozen=True)
class Refusal:
    code: int
    message: str
    seconds: float
    cpu_seconds: float
    mib: float


def provoke(case, folder):
    with case.prepare(folder) as (words, variables):
        argv, env = [sys.executable, "-S", "-c", MEASURE, *YARNSUBMIT, *words], {"HOME": str(folder), **variables}
        done = subprocess.run(argv, cwd=folder, env=env, capture_output=True, text=True, check=True)
    code, seconds, cpu_seconds, kib = done.stdout.split()[-4:]
    return Refusal(int(code), done.stderr, float(seconds), float(cpu_seconds), int(kib) / 1024)
