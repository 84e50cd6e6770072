"""What the agents cost beside a quiet job for an hour, with every key of long jobs and the record on the real HDFS."""

import json
import subprocess
import sys
import time

from benchmarks.waiting import sample
from tests.testbed import processes
from yarnsubmit.planning.agent_archive import agent_archive

SECONDS = 3600
MAX_CPU_SHARE, MAX_GROWTH_MIB = 0.01, 2


def cost(agent):
    """The CPU seconds of an agent and its reaper, with all their threads, and their MiB."""
    pids = [agent.pid, *(pid for pid in processes.everyone() if processes.parent(pid) == agent.pid)]
    ticks = sum(sum(map(int, processes.read(pid, "stat").rpartition(")")[2].split()[11:13])) for pid in pids)
    return ticks / 100, sum(sample(pid)[1] for pid in pids)


def run(site):
    record = f"/user/alice/{site.name}"
    site.cluster.webhdfs("PUT", record, "op=MKDIRS")
    config = {"roles": {"worker": 2}, "lead": "worker", "host": "127.0.0.1", "idle_timeout": 2 * SECONDS}
    config["store"] = {"webhdfs": [site.cluster.webhdfs_url], "user": "alice", "path": record}
    config["restarts"] = {"limit": 0, "delay": 0, "never_on": [], "max_losses": 0}
    paths = [{"path": "state", "save_every": 60}]
    config["artifacts"] = {"folder": f"{record}/artifacts", "run": "r", "owner": "o", "attempt": 1, "paths": paths}
    (archive := site.folder / "agent.pyz").write_bytes(agent_archive())
    argv = [sys.executable, "-I", "-S", archive, json.dumps(config), "sh", "-c", f"echo > state; sleep {SECONDS + 30}"]
    agents = []
    try:
        for index in "01":
            (home := site.folder / index).mkdir()
            env = site.env | {"YARNSUBMIT_ROLE": "worker", "YARNSUBMIT_INDEX": index, "HOME": str(home)}
            agents.append(subprocess.Popen(site.cluster.command(argv, home), env=env))
        time.sleep(120)  # The first save is over by then.
        early = [cost(agent)[1] for agent in agents]
        time.sleep(SECONDS - 120)
        late = [cost(agent) for agent in agents]
        assert [agent.wait(120) for agent in agents] == [0, 0]
    finally:
        for agent in agents:
            agent.kill()
        site.cluster.webhdfs("DELETE", record, "op=DELETE&recursive=true")
    is_met = True
    for name, before, (cpu_seconds, after) in zip(("lead", "member"), early, late, strict=True):
        print(
            f"{name}: {cpu_seconds / SECONDS:.2%} of a core; {before:.1f} MiB after 2 minutes, {after:.1f} at the end"
        )
        is_met &= cpu_seconds / SECONDS < MAX_CPU_SHARE and after - before <= MAX_GROWTH_MIB
    return is_met
