"""How long 256 waiting agents take to meet and run their commands, beside starting the same commands directly.

The members start first. The clock runs from the lead's launch until the last command has begun.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from yarnsubmit.planning.agent_archive import agent_archive

LIMIT_SECONDS = 5
# Leaves a mark, then waits for the end of its input, so that no exit competes with the starts being timed.
COMMAND = ["sh", "-c", ': > "$YARNSUBMIT_INDEX"; read -r _; true']


def wait_for(condition, what: str) -> None:
    deadline = time.monotonic() + 300
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting for {what}")
        time.sleep(0.02)


def is_waiting(agent: subprocess.Popen) -> bool:
    """An agent sleeps in epoll only once it has begun to look for the lead."""
    return "poll" in Path(f"/proc/{agent.pid}/wchan").read_text()


def measure(argv: list[str], replicas: int, marks: Path, *, members_first: bool) -> float:
    marks.mkdir()
    gate, gate_closer = os.pipe()
    processes = []

    def start(index: int) -> None:
        env = {**os.environ, "YARNSUBMIT_ROLE": "worker", "YARNSUBMIT_INDEX": str(index)}
        processes.append(subprocess.Popen(argv, env=env, cwd=marks, stdin=gate))

    try:
        began = time.time()
        for index in range(1, replicas):
            start(index)
        if members_first:
            for member in processes:
                wait_for(lambda member=member: is_waiting(member), "the members to start")
            began = time.time()
        start(0)
        wait_for(lambda: len(list(marks.iterdir())) == replicas, "the commands to start")
        os.close(gate_closer)
        if any(process.wait(300) for process in processes):
            sys.exit("a replica failed")
        return max(mark.stat().st_mtime for mark in marks.iterdir()) - began
    finally:
        for process in processes:
            process.kill()


def run(_site, replicas: int = 256) -> bool:
    load = os.getloadavg()[0]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        config = {"roles": {"worker": replicas}, "lead": "worker", "success": "all", "framework": "tensorflow"}
        config |= {"store": {"folder": name}, "host": "127.0.0.1", "start_timeout": 600}
        (folder / "agent.pyz").write_bytes(agent_archive())
        agent = [sys.executable, "-I", "-S", str(folder / "agent.pyz"), json.dumps(config)]
        direct = measure(COMMAND, replicas, folder / "direct", members_first=False)
        met = measure([*agent, *COMMAND], replicas, folder / "agents", members_first=True)
    print(f"{replicas} replicas, {os.cpu_count()} cores, load {load:.1f} beforehand")
    print(f"commands started directly  {direct:5.2f} s")
    print(f"through the rendezvous     {met:5.2f} s  ({met / direct:.1f}x; limit {LIMIT_SECONDS} s)")
    return met < LIMIT_SECONDS
