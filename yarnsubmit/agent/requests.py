"""The names of the requests that a client can leave for the lead's agent, and of its replies."""

import re
from typing import Iterable, List

STOP = "request-stop.json"
STOP_NOW = "request-stop-now.json"
_STACK_REQUEST = re.compile(r"request-stack-(\w+)\.json")


def stack_request(token: str) -> str:
    return f"request-stack-{token}.json"


def stack_reply(token: str) -> str:
    return f"reply-stack-{token}.json"


def unanswered_stack_requests(names: Iterable[str]) -> List[str]:
    """The tokens of the requests among these names that have no reply among them."""
    names = set(names)
    tokens = [match.group(1) for match in map(_STACK_REQUEST.fullmatch, names) if match]
    return sorted(token for token in tokens if stack_reply(token) not in names)
