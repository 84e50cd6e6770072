"""The verdict, and the file that carries it to the client."""

import contextlib
import json
import os
from typing import Dict, Iterable, List, NamedTuple, Optional

from .config import Json, index_of, log, role_of
from .store import MAX_OUTAGE_SECONDS, Store, StoreError

MAX_OUTPUT_FILE_BYTES = 64 * 1024
LOG_FILE = "yarnsubmit-result.json"  # in the log folder of a YARN container
EXTERNAL_CAUSES = ("signal", "lost")  # Only the cluster knows why these happened.


class Verdict(NamedTuple):
    cause: Optional[str]  # None means success.
    culprit: Optional[str]
    reason: str
    outputs: Optional[Dict[str, str]] = None

    @property
    def is_success(self) -> bool:
        return not self.cause


class Replica:
    def __init__(self, name: str, state: str = "pending") -> None:
        self.name = name
        self.role = role_of(name)
        self.state = state
        self.exit_code: Optional[int] = None
        self.node: Optional[str] = None

    def record_exit(self, code: int, was_stopped: bool) -> None:
        self.exit_code = code
        if was_stopped:
            self.state = "stopped"
        elif code == 0:
            self.state = "succeeded"
        else:
            self.state = "failed"


def document(verdict: Verdict, replicas: Iterable[Replica]) -> Json:
    return {
        "version": 1,
        "state": "succeeded" if verdict.is_success else "failed",
        "cause": verdict.cause,
        "culprit": verdict.culprit,
        "reason": verdict.reason,
        "outputs": verdict.outputs or {},
        "replicas": [
            {
                "name": replica.name,
                "role": replica.role,
                "index": index_of(replica.name),
                "state": "failed" if replica.name == verdict.culprit else replica.state,
                "exit_code": replica.exit_code,
                "node": replica.node,
            }
            for replica in replicas
        ],
    }


def announce(result: Json) -> int:
    """Log why the job failed, if it did, and return the lead's exit code."""
    if result.get("state") == "succeeded":
        return 0
    # If the only command exited with an error, its own output and exit code already say everything.
    if result.get("cause") != "exit" or len(result.get("replicas", [])) > 1 or "restarts" in result:
        log(str(result.get("reason")))
    codes = {replica["name"]: replica["exit_code"] for replica in result.get("replicas", [])}
    return codes.get(result.get("culprit")) or 1


def write(store: Store, result: Json) -> Json:
    """Store the result, and return what the store then holds.

    Only outputs are worth waiting out an outage for. The lead's exit code tells the cluster whether the job succeeded.
    """

    def log_outputs() -> None:  # They are then not lost if they are never stored.
        for name, value in result["outputs"].items():
            log(f"the job has succeeded, with the output {name}={value}")

    max_outage = MAX_OUTAGE_SECONDS if result["outputs"] else 0
    try:
        return store.create("result.json", result, max_outage=max_outage, on_delay=log_outputs)
    except StoreError:
        _leave_among_logs(result)
        raise


def _leave_among_logs(result: Json) -> None:
    """A client looks there if the record has no result, as after the end of the container's HDFS token."""
    if "CONTAINER_ID" in os.environ and "LOG_DIR" in os.environ:
        with contextlib.suppress(OSError), open(os.path.join(os.environ["LOG_DIR"], LOG_FILE), "w") as file:
            json.dump(result, file)


def read_outputs(path: str, declared: List[str]) -> Dict[str, str]:
    """Raises ValueError, whose text continues a sentence that begins with the lead's name."""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_OUTPUT_FILE_BYTES + 1)
    except OSError as error:
        raise ValueError(f"left $YARNSUBMIT_OUTPUT unreadable: {error.strerror}") from None
    if len(data) > MAX_OUTPUT_FILE_BYTES:
        raise ValueError("wrote more than 64 KiB to $YARNSUBMIT_OUTPUT")
    try:
        lines = data.decode("utf-8-sig").replace("\r\n", "\n").split("\n")
    except UnicodeDecodeError:
        raise ValueError("wrote text that is not UTF-8 to $YARNSUBMIT_OUTPUT") from None
    values = dict(line.split("=", 1) for line in lines if "=" in line)
    missing = [name for name in declared if name not in values]
    if missing:
        raise ValueError(f"wrote no KEY=VALUE line to $YARNSUBMIT_OUTPUT for: {', '.join(missing)}")
    return {name: values[name] for name in declared}


def check_size(outputs: Dict[str, str], max_bytes: Optional[int]) -> None:
    """Raises ValueError, as `read_outputs` does."""
    if max_bytes and len(json.dumps(outputs, ensure_ascii=False).encode()) > max_bytes:
        raise ValueError(f"wrote outputs of over {max_bytes} bytes, which is the limit here; put them on a volume")
