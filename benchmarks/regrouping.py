"""How long 256 agents take to start their commands again after one has crashed, and how often they ask the record."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.rendezvous import wait_for
from yarnsubmit.planning.agent_archive import agent_archive

LIMIT_SECONDS = 5
COMMAND = ["sh", "-c", 'echo $$ > "marks/$YARNSUBMIT_RESTART-$YARNSUBMIT_INDEX"; read -r _; true']
# Runs the agent, and adds a byte to a file for each request to its record.
COUNTING = """
import sys
sys.path.insert(0, "agent.pyz")
from yarnsubmit_agent import main, store
def counted(method):
    def call(*arguments):
        with open("requests", "ab") as file:
            file.write(b".")
        return method(*arguments)
    return call
for name in ("_read", "_list", "_create", "_replace"):
    setattr(store.FolderStore, name, counted(getattr(store.FolderStore, name)))
store.FolderStore.poll_seconds = 3  # as on HDFS
main.main()
"""


def measure(replicas):
    """Returns the seconds and the requests."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "agent.pyz").write_bytes(agent_archive())
        (marks := folder / "marks").mkdir()
        (folder / "record").mkdir()
        config = {"roles": {"worker": replicas}, "lead": "worker", "framework": "tensorflow", "host": "127.0.0.1"}
        config |= {"store": {"folder": "record"}, "restarts": {"limit": 1, "delay": 0, "never_on": [], "max_losses": 0}}
        argv = [sys.executable, "-I", "-S", "-c", COUNTING, json.dumps(config), *COMMAND]
        gate, gate_closer = os.pipe()
        agents = []
        try:
            for index in range(replicas):
                env = os.environ | {"YARNSUBMIT_ROLE": "worker", "YARNSUBMIT_INDEX": str(index), "HOME": name}
                agents.append(subprocess.Popen(argv, env=env, cwd=folder, stdin=gate))
            wait_for(lambda: len(list(marks.iterdir())) == replicas, "the commands to start")
            time.sleep(20)
            began, requests_before = time.time(), (folder / "requests").stat().st_size
            os.kill(int((marks / "0-1").read_text()), signal.SIGSEGV)
            wait_for(lambda: len(list(marks.iterdir())) == 2 * replicas, "the commands to start again")
            requests = (folder / "requests").stat().st_size - requests_before
            os.close(gate_closer)
            if any(agent.wait(300) for agent in agents):
                sys.exit("a replica failed")
            return max(mark.stat().st_mtime for mark in marks.iterdir()) - began, requests
        finally:
            for agent in agents:
                agent.kill()


def run(_site):
    (_, few_requests), (seconds, requests) = measure(2), measure(256)
    print(f"256 agents: {seconds:.2f} s (limit {LIMIT_SECONDS} s); {requests} requests, beside {few_requests} for 2")
    # The lead's polls and reports go by the clock, so a slower restart may see a few more of them.
    return seconds < LIMIT_SECONDS and requests <= few_requests + 4
