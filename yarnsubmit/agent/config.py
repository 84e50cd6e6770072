"""The settings that the client passes to an agent, and the agent's own messages on stderr."""

import contextlib
import json
import os
from typing import Any, Dict, List, Optional

Json = Dict[str, Any]

logged_bytes = 0  # Our own messages must not be taken for a sign that the command is alive.


def log(text: str) -> None:
    global logged_bytes  # noqa: PLW0603
    # This avoids sys.stderr, whose encoding depends on the image's locale.
    with contextlib.suppress(OSError):
        written = os.write(2, f"yarnsubmit: {text}\n".encode("utf-8", "surrogateescape"))
        logged_bytes += written


def format_seconds(seconds: float) -> str:
    """Write a duration as a job file would, as in `45s` or `1h30m`."""
    rest, parts = round(seconds), []
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60), ("s", 1)):
        count, rest = divmod(rest, length)
        parts.append(f"{count}{unit}" if count else "")
    return "".join(parts) or "0s"


def native_path(path: str) -> str:
    """Convert a path so that it reaches the operating system as UTF-8 under any locale."""
    return os.fsdecode(path.encode("utf-8", "surrogateescape"))


def role_of(name: str) -> str:
    return name.rpartition("-")[0]


def index_of(name: str) -> int:
    return int(name.rpartition("-")[2])


class Config:
    """The agent's first argument, parsed. All times are in seconds."""

    def __init__(self, argument: str) -> None:
        given = json.loads(os.fsencode(argument).decode("utf-8", "surrogateescape"))
        given = {key: value for key, value in dict(given).items() if value is not None}
        roles: Dict[str, int] = given.pop("roles")
        self.names = [f"{role}-{index}" for role in sorted(roles) for index in range(roles[role])]
        self.role = os.environ["YARNSUBMIT_ROLE"]
        self.name = f"{self.role}-{int(os.environ['YARNSUBMIT_INDEX'])}"
        self.lead = f"{given.pop('lead')}-0"
        self.is_lead = self.name == self.lead
        # The gang is the replicas that start together and can fail the job. TensorBoard is in it only as the lead.
        self.gang = [name for name in self.names if role_of(name) != "tensorboard" or name == self.lead]
        self.is_in_gang = self.name in self.gang
        self.success: str = given.pop("success", "lead" if "chief" in roles else "all")
        self.framework: Optional[str] = given.pop("framework", None)
        self.keep_variables: List[str] = given.pop("keep_variables", [])  # The job sets these in our place.
        self.gpus = int(given.pop("gpus", 0))
        self.cpus = float(given.pop("cpus", 0))
        self.memory_bytes = int(given.pop("memory", 0)) * 2**20
        self.outputs: List[str] = given.pop("outputs", [])
        self.tensorboard: Json = given.pop("tensorboard", {})
        self.hdfs_folders: Dict[str, str] = given.pop("hdfs_folders", {})  # by the name of the copy in $HOME
        self.artifacts: Json = given.pop("artifacts", {})  # see artifacts/keeper.py
        self.shared_packages: str = given.pop("shared_packages", "")  # a folder that the lead serves to the others
        self.host: str = given.pop("host", None) or os.environ[given.pop("host_variable", "NM_HOST")]
        self.store: Json = given.pop("store")
        self.prefix: str = given.pop("prefix", None) or self.store.get("prefix", "")
        self.start_timeout = float(given.pop("start_timeout", 3600))
        self.grace = float(given.pop("grace", 30))  # for the other replicas to finish, once the job has succeeded
        self.node_timeout = float(given.pop("node_timeout", 0))  # for a silent NodeManager; 0 means no check
        self.peer_timeout = float(given.pop("peer_timeout", 60))  # for a silent agent
        self.store_timeout = float(given.pop("store_timeout", 120))  # for retrying a write to the store
        self.kill_after = float(given.pop("kill_after", 3))  # between SIGTERM and SIGKILL
        self.linger = float(given.pop("linger", 0))  # see main._linger
        self.stop_grace = float(given.pop("stop_grace", 0))
        self.stop_seconds = self.stop_grace or self.kill_after
        self.timeout = float(given.pop("timeout", 0))  # 0 leaves it to the cluster
        self.idle_timeout = float(given.pop("idle_timeout", 0))
        self.extend_pythonpath = bool(given.pop("extend_pythonpath", False))  # see probes/stacks.py
        self.restarts: Json = given.pop("restarts", {})  # see recovery/policy.py
        self.store_lease = float(given.pop("store_lease", 300))  # for which a job with restarts runs without the store
        self.renewal_seconds = min(self.peer_timeout, self.store_lease) / 12  # between two requests for a lease
        if given:
            raise ValueError(f"unknown keys: {', '.join(sorted(given))}")
        if self.success not in ("lead", "all"):
            raise ValueError(f"unknown success: {self.success}")
        if self.name not in self.names or self.lead not in self.names:
            raise ValueError(f"{self.name} and {self.lead} must both be among the roles")
