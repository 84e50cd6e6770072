"""What the client tells an agent, and the agent's own lines on stderr."""

import contextlib
import json
import os
from typing import Any, Dict, List, Optional

Json = Dict[str, Any]


def say(text: str) -> None:
    # Not through sys.stderr, whose encoding depends on the image's locale.
    with contextlib.suppress(OSError):
        os.write(2, f"yarnsubmit: {text}\n".encode("utf-8", "surrogateescape"))


def native_path(path: str) -> str:
    """Spell a path so that it reaches the system as UTF-8 under any locale."""
    return os.fsdecode(path.encode("utf-8", "surrogateescape"))


def role_of(name: str) -> str:
    return name.rpartition("-")[0]


class Config:
    def __init__(self, argument: str) -> None:
        given = json.loads(os.fsencode(argument).decode("utf-8", "surrogateescape"))
        given = {key: value for key, value in dict(given).items() if value is not None}
        roles: Dict[str, int] = given.pop("roles")
        self.names = [f"{role}-{index}" for role in sorted(roles) for index in range(roles[role])]
        self.role = os.environ["YARNSUBMIT_ROLE"]
        self.name = f"{self.role}-{int(os.environ['YARNSUBMIT_INDEX'])}"
        self.lead = f"{given.pop('lead')}-0"
        self.is_lead = self.name == self.lead
        # TensorBoard is neither waited for nor able to fail a job, unless it is the job.
        self.gang = [name for name in self.names if role_of(name) != "tensorboard" or name == self.lead]
        self.success: str = given.pop("success", "lead" if "chief" in roles else "all")
        self.framework: Optional[str] = given.pop("framework", None)
        self.gpus = int(given.pop("gpus", 0))
        self.outputs: List[str] = given.pop("outputs", [])
        self.tensorboard: Json = given.pop("tensorboard", {})
        self.host: str = given.pop("host", None) or os.environ[given.pop("host_variable", "NM_HOST")]
        self.store: Json = given.pop("store")
        self.prefix: str = given.pop("prefix", None) or self.store.get("prefix", "")
        self.start_timeout = float(given.pop("start_timeout", 3600))
        self.grace = float(given.pop("grace", 30))
        self.node_timeout = float(given.pop("node_timeout", 0))
        self.peer_timeout = float(given.pop("peer_timeout", 60))
        self.store_timeout = float(given.pop("store_timeout", 120))
        self.kill_after = float(given.pop("kill_after", 3))
        self.linger = float(given.pop("linger", 0))
        if given:
            raise ValueError(f"unknown keys: {', '.join(sorted(given))}")
        if self.success not in ("lead", "all") or self.framework not in (None, "tensorflow", "pytorch"):
            raise ValueError(f"unknown success or framework: {self.success}, {self.framework}")
        if self.name not in self.names or self.lead not in self.names:
            raise ValueError(f"{self.name} and {self.lead} must both be among the roles")
