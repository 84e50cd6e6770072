"""From a fault until both commands of a job run again: `restarts` with no delay, beside `retries`."""

import os
import signal
import statistics
import time

from tests.long_jobs.support import agent_of
from tests.testbed import processes
from tests.testbed.system import wait_for

ROUNDS = 3
LIMITS = {"a crash": 0.2, "a killed container": 0.6, "a killed lead": 0.6}
COMMAND = (
    'echo $$ > "$SHARED/$YARNSUBMIT_RUN_ID-$YARNSUBMIT_INDEX-$((YARNSUBMIT_ATTEMPT + YARNSUBMIT_RESTART))"; '
    "[ $YARNSUBMIT_ATTEMPT$YARNSUBMIT_RESTART != 10 ] || exec sleep 600"
)


def inject(site, fault):
    if fault == "a crash":
        ours = [pid for pid in site.processes() if processes.read(pid, "cmdline").startswith("sleep")]
        os.kill(next(pid for pid in ours if "YARNSUBMIT_INDEX=1" in processes.read(pid, "environ")), signal.SIGSEGV)
    else:
        os.kill(agent_of(site, "worker-0" if fault == "a killed lead" else "worker-1"), signal.SIGKILL)


def measure(site, fault, run_id, **keys):
    """A client waits in both cases. The fault comes at once, while it still polls at its fastest."""
    client = site.start("submit", site.job(COMMAND, replicas=2, **keys), "--run-id", run_id, "-q")
    site.await_files(f"{run_id}-0-1", f"{run_id}-1-1")
    wait_for("the run to start", lambda: site.status(f"{site.name}-{run_id}")["state"] == "running")
    began = time.time()
    inject(site, fault)
    site.finish(client).expect(0)
    site.await_nothing_left()
    return max((site.shared / f"{run_id}-{index}-2").stat().st_mtime for index in (0, 1)) - began


def run(site):
    is_met = True
    for number, (fault, limit) in enumerate(LIMITS.items()):
        rounds = [
            (
                measure(site, fault, f"restart{number}{each}", restarts={"limit": 1, "delay": "0s"}),
                measure(site, fault, f"retry{number}{each}", retries=1),
            )
            for each in range(ROUNDS)
        ]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        print(f"{fault}: {ours:.2f} beside {theirs:.1f} s = {ours / theirs:.2f} (limit {limit})", flush=True)
        is_met &= ours / theirs <= limit
    return is_met
