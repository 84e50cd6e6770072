"""`yarnsubmit status` beside `yarn app -status`: whole processes, in turn, on one running job."""

import statistics
import sys
from pathlib import Path

ROUNDS = 7
MOST_CPU_SHARE, MOST_MIB = 1 / 4, 50
# A process inherits its parent's peak memory, so each is started by a small one.
MEASURE = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, code, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(code != 0)
"""


def measure(site, argv):
    done = site.cluster.run([sys.executable, "-S", "-c", MEASURE, *argv], cwd=site.folder, check=True)
    return tuple(map(float, done.stdout.split()))


def run(site):
    name = site.submit(site.job('touch "$SHARED/started"; sleep 900'), "--detach")["name"]
    site.await_files("started")
    commands = {
        "yarnsubmit status": [Path(sys.executable).with_name("yarnsubmit"), "status", name],
        "yarn app -status": ["yarn", "app", "-status", name],
    }
    rounds = [[measure(site, argv) for argv in commands.values()] for _ in range(ROUNDS)]
    ours, peer = [
        [statistics.median(column) for column in zip(*runs, strict=True)] for runs in zip(*rounds, strict=True)
    ]
    for label, (seconds, mib) in zip(commands, (ours, peer), strict=True):
        print(f"{label:<18} {seconds:5.2f} CPU s {mib:5.0f} MiB")
    print(f"ratio              {ours[0] / peer[0]:5.2f}       {ours[1] / peer[1]:5.2f}")
    return ours[0] / peer[0] <= MOST_CPU_SHARE and ours[1] <= MOST_MIB
