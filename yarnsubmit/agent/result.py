"""The verdict, and the file that carries it to the client."""

import json
from typing import Dict, Iterable, List, NamedTuple, Optional

from .config import Json, role_of, say

OUTPUT_LIMIT = 64 * 1024
FROM_OUTSIDE = ("signal", "lost")  # causes of which only the cluster knows more


class Verdict(NamedTuple):
    cause: Optional[str]  # None is success
    culprit: Optional[str]
    reason: str
    outputs: Optional[Dict[str, str]] = None


class Replica:
    def __init__(self, name: str) -> None:
        self.name, self.role = name, role_of(name)
        self.state = "pending"
        self.exit_code: Optional[int] = None
        self.node: Optional[str] = None

    def record_exit(self, code: int, was_stopped: bool) -> None:
        self.exit_code = code
        self.state = "stopped" if was_stopped else "failed" if code else "succeeded"


def document(verdict: Verdict, replicas: Iterable[Replica]) -> Json:
    return {
        "version": 1,
        "state": "failed" if verdict.cause else "succeeded",
        "cause": verdict.cause,
        "culprit": verdict.culprit,
        "reason": verdict.reason,
        "outputs": verdict.outputs or {},
        "replicas": [
            {
                "name": replica.name,
                "role": replica.role,
                "index": int(replica.name.rpartition("-")[2]),
                "state": "failed" if replica.name == verdict.culprit else replica.state,
                "exit_code": replica.exit_code,
                "node": replica.node,
            }
            for replica in replicas
        ],
    }


def announce(result: Json) -> int:
    """Say why the job failed, if it did, and return the lead's exit code."""
    if result.get("state") == "succeeded":
        return 0
    if result.get("cause") != "exit" or len(result.get("replicas", [])) > 1:  # a lone command has said it all
        say(str(result.get("reason")))
    codes = {replica["name"]: replica["exit_code"] for replica in result.get("replicas", [])}
    return codes.get(result.get("culprit")) or 1


def read_outputs(path: str, declared: List[str]) -> Dict[str, str]:
    """Raises ValueError with words that follow the lead's name."""
    try:
        with open(path, "rb") as file:
            data = file.read(OUTPUT_LIMIT + 1)
    except OSError as error:
        raise ValueError(f"left $YARNSUBMIT_OUTPUT unreadable: {error.strerror}") from None
    if len(data) > OUTPUT_LIMIT:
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


def check_length(outputs: Dict[str, str], longest: Optional[int]) -> None:
    """Raises ValueError with words that follow the lead's name."""
    if longest and len(json.dumps(outputs, ensure_ascii=False).encode()) > longest:
        raise ValueError(f"wrote outputs of over {longest} bytes, which is the limit here; put them on a volume")
