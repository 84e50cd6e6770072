"""The store of a Kubernetes pod, which has no API rights and shares no folder with the other pods.

The lead is found through DNS, the key comes from a Secret, and the result is the container's termination message.
The lead keeps all other documents in a folder, which clients reach by running a command in its pod.
"""

import contextlib
import itertools
import json
import os
import signal
import time
from typing import Dict, List, Optional

from . import wire
from .config import Json
from .store import FolderStore

LEAD_PORT = 21987
ARTIFACTS_PORT = 21988  # The other replicas restore their artifacts from the lead.
PACKAGES_PORT = 21989
SOME_NEVER_STARTED = 75  # This exit code makes the Job remove its other pods, which have no logs worth keeping.
JOB_HAS_FAILED = 76  # With restarts, this exit code keeps the Job from replacing the lead.
MAX_OUTPUTS_BYTES = 2048
_MAX_MESSAGE_BYTES = 3000  # Kubernetes allows 4096, but less when a pod has many containers.
_MIN_START_SECONDS = 30
_SIDECAR_GRACE_SECONDS = 20


class PodStore(FolderStore):
    is_shared = False
    max_outputs_bytes = MAX_OUTPUTS_BYTES
    wait_for_latecomers = 30.0  # A late pod cannot learn from this store that the job is over.

    def __init__(self, settings: Json, prefix: str = "", is_lead: bool = False, restarts: bool = False) -> None:
        super().__init__(settings.get("mailbox", ""), prefix, 0)
        self._is_lead = is_lead
        self._restarts = restarts
        self._usage: Json = {}
        self._secret_folder = settings["pod"]
        self._lead_name = settings["lead"]
        self._message_file = settings.get("message_file", "/dev/termination-log")
        self.lead_port = settings.get("port", LEAD_PORT)
        self.key = self._read_file("key")
        self._result: Optional[Json] = None
        if is_lead:
            with contextlib.suppress(OSError):
                os.mkdir(self._folder, 0o700)

    def time_to_start(self, limit: float) -> float:
        """Count from the launch, so that a pod that starts late does not hold its GPUs for another hour."""
        try:
            time_left = float(self._read_file("launched")) + limit - time.time()
        except ValueError:
            return limit
        return min(limit, max(time_left, _MIN_START_SECONDS))

    def launch_time(self, listing: Dict[str, float]) -> float:
        with contextlib.suppress(ValueError):
            return float(self._read_file("launched"))
        return time.time()

    def keep_usage(self, name: str, usage: Json) -> None:
        self._usage = {name: usage}

    def before_exit(self, code: int) -> int:
        _end_sidecars()
        if self._usage and not self._result:
            with contextlib.suppress(OSError), open(self._message_file, "w") as file:
                json.dump({"usage": self._usage}, file)
        if self._restarts and self._result:  # Nothing may be replaced any more.
            return JOB_HAS_FAILED if code and self._is_lead else 0
        if self._result and self._result["cause"] == "start_timeout":
            return SOME_NEVER_STARTED
        return 1 if code == SOME_NEVER_STARTED else code

    def _read_file(self, name: str) -> str:
        with open(os.path.join(self._secret_folder, name)) as file:
            return file.read()

    def _read(self, name: str) -> Optional[bytes]:
        if name.startswith(f"{self._prefix}journal-"):
            return super()._read(name)
        # The lead's name resolves as soon as its pod exists, which may be long before its image is pulled.
        if name == f"{self._prefix}lead.json" and wire.answers(self._lead_name, self.lead_port):
            return json.dumps({"host": self._lead_name, "port": self.lead_port, "key": self.key}).encode()
        return None

    def _create(self, temporary: str, name: str, data: bytes) -> bool:
        if name.startswith(f"{self._prefix}journal-"):
            return super()._create(temporary, name, data)
        if name == f"{self._prefix}result.json":
            self._result = result = json.loads(data.decode())
            with open(self._message_file, "wb") as file:
                file.write(compact(dict(result, usage=self._usage)))  # Each pod reports its own usage.
        return True


def compact(result: Json) -> bytes:
    """Shorten a result so that it fits in a termination message.

    Consecutive replicas that ended in the same way become one row: role, first index, count, state and exit code.
    """
    rows = []
    for (role, state, code), group in itertools.groupby(
        result["replicas"], lambda each: (each["role"], each["state"], each["exit_code"])
    ):
        indexes = [each["index"] for each in group]
        rows.append([role, indexes[0], len(indexes), state, code])
    rows.sort(key=lambda row: (row[3] != "failed", row[0], row[1]))  # Failures come first, as the end may be cut.
    causes = [dict(each, reason=each["reason"][:200]) for each in result.get("restart_causes", ())]
    rows = rows[:200]
    short = dict(result, reason=result["reason"][:400], replicas=rows, restart_causes=causes, replaced=[])
    while True:
        message = json.dumps(short, separators=(",", ":"), ensure_ascii=False).encode("utf-8", "replace")
        if len(message) <= _MAX_MESSAGE_BYTES or not (rows or causes or short.get("usage")):
            return message
        if len(causes) > 2 or (causes and not rows):
            causes.pop(min(1, len(causes) - 1))  # The first cause and the last say the most.
        elif rows:
            rows.pop()
        else:
            del short["usage"]


def expanded(message: str) -> Json:
    """Read the result back from a termination message. Raises ValueError if it holds none."""
    try:
        short = json.loads(message)
        replicas = [
            {"name": f"{role}-{index}", "role": role, "index": index, "state": state, "exit_code": code}
            for role, first, count, state, code in short["replicas"]
            for index in range(first, first + min(count, 4096))
        ]
    except (TypeError, KeyError) as error:
        raise ValueError(error) from None
    return dict(short, replicas=replicas)


def _end_sidecars() -> None:
    """End the pod's other containers. One that never exits would keep the pod and its GPUs forever."""
    # Only the first process of a container has no parent. It can see no process outside its pod.
    if os.getppid() != 0:
        return
    pids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    others = _signal([pid for pid in pids if pid not in (1, os.getpid())], signal.SIGTERM)
    deadline = time.monotonic() + _SIDECAR_GRACE_SECONDS
    while others and time.monotonic() < deadline:
        time.sleep(0.05)
        others = _signal(others, 0)
    _signal(others, signal.SIGKILL)


def _signal(pids: List[int], number: int) -> List[int]:
    """Send a signal to each process, and return those that received it."""
    reached = []
    for pid in pids:
        with contextlib.suppress(OSError):
            os.kill(pid, number)
            reached.append(pid)
    return reached
