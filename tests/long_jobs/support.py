"""Ways to disturb a running job, and to see what it has done."""

import os
import signal

from tests.testbed import processes
from tests.testbed.system import wait_for

# Each command holds its replica's lock for as long as it lives, and leaves a mark for its generation.
BEGIN = (
    'set -e; umask 0; me=$YARNSUBMIT_ROLE-$YARNSUBMIT_INDEX; exec 9>> "$SHARED/$me.lock"; '
    'flock -n 9 || touch "$SHARED/overlap"; echo "generation $YARNSUBMIT_RESTART"; '
    'cat state > "$SHARED/seen-$me-$YARNSUBMIT_RESTART" 2> /dev/null || :; '
)


def pids_of(site, replica, word):
    """The processes of a replica that have this word in their command line."""
    role, _, index = replica.rpartition("-")
    wanted = {f"YARNSUBMIT_ROLE={role}", f"YARNSUBMIT_INDEX={index}"}
    ours = [pid for pid in site.processes() if wanted <= set(processes.read(pid, "environ").split("\0"))]
    return [pid for pid in ours if any(part.endswith(word) for part in processes.read(pid, "cmdline").split("\0")[:4])]


def agent_of(site, replica):
    """Its reaper has the same command line, and is its child."""
    pids = wait_for(f"the agent of {replica}", lambda: pids_of(site, replica, "agent.pyz"))
    return next(pid for pid in pids if int(processes.read(pid, "stat").rpartition(")")[2].split()[1]) not in pids)


def replica_of(site, name, run=None):
    return next(replica for replica in site.status(run)["replicas"] if replica["name"] == name)


def take_container(site, replica, run=None):
    """Do what the cluster does to a container that it wants back. On YARN and locally there is no notice."""
    if site.target == "kubernetes":
        name = replica_of(site, replica, run)["native_id"]
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
        site.cluster.api("POST", f"{site.path('pods', name)}/eviction", eviction)
    else:
        os.kill(agent_of(site, replica), signal.SIGKILL)


def causes(status):
    return [(each["cause"], each["replica"]) for each in status["restart_causes"]]


def fetched(site, path, *words):
    """Where `fetch` has put that artifact, or None if there is nothing to fetch."""
    folder = site.fetch(path, *words)
    return folder and folder / path


def await_good_save(site, text):
    def is_saved():
        file = fetched(site, "state", "--last-good")
        return file and file.read_text() == text

    wait_for("a save", is_saved, 200, pause=1)
