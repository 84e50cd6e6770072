"""Single values of a file: how they get a type, and how a message shows them."""

from __future__ import annotations

import json
import re
from typing import Any

HIDDEN = "***"  # stands for a secret
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_BOOLEANS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")


class Bare(str):
    """A value written without quotes. It stays text (`1.10`, `no`, `0755`) until a field gives it a type."""

    __slots__ = ()


def is_null(value: object) -> bool:
    return value is None or (isinstance(value, Bare) and value in _NULLS)


def null_as_empty(value: Any) -> Any:
    return {} if is_null(value) else value


def typed(value: Any) -> Any:
    """Return plain JSON data for a cluster's own document. A number that JSON would write differently stays text."""
    if isinstance(value, dict):
        return {str(key): typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, Bare):
        return value
    if value in _NULLS:
        return None
    if value in _BOOLEANS:
        return _BOOLEANS[value]
    if _NUMBER.fullmatch(value):
        number = json.loads(value)
        if str(number) == value:
            return number
    return str(value)


def quoted(value: object) -> str:
    """Format a user's value for a message: on one line, short, and without the password of a URL."""
    text = without_credentials("null" if value is None else str(value))
    return json.dumps(text if len(text) <= 80 else text[:77] + "...", ensure_ascii=False)


def without_credentials(text: str) -> str:
    """Drop `user:password@` and `token@` from each URL. The login name of an ssh URL is no secret, and stays."""
    text = re.sub(r"(?<=ssh://)([^/\s:@]*):[^/\s]*@", r"\1@", text)
    return re.sub(r"(?<!ssh)://[^/\s]*@", "://", text)
