"""Formats a result as Java properties, for Oozie's capture-output."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

from yarnsubmit.errors import RefusedError

OOZIE_LIMIT = 2048  # bytes
# List every new key of the status document here, so that a result that fitted in an earlier release still fits.
_OPTIONAL_KEYS = ("warnings", "artifacts", "published", "restarts")
_MAX_BYTES_PER_CHARACTER = 12  # a surrogate pair, as two escapes of six bytes
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\f": "\\f"}


def properties(document: Mapping[str, Any]) -> str:
    """Oozie takes only 2 KB. To fit, the optional keys go first, then the end of the reason, and then the steps."""
    steps = {step["name"]: {"state": step["state"], "seconds": step["seconds"]} for step in document.get("steps", ())}
    whole = {**document, "steps": steps, "replicas": {}, "restart_causes": {}, "notes": {}}
    required = {key: value for key, value in whole.items() if key not in _OPTIONAL_KEYS}
    text = _lines(dict(_flattened(whole, "")))
    if _excess(text) > 0:
        text = _with_reason_shortened(required)
    if _excess(text) > 0:
        text = _with_reason_shortened(required | {"steps": {}})
    if _excess(text) > 0:
        raise RefusedError(
            f"the result is {_excess(text)} bytes over the 2 KB that Oozie takes", hint="make the outputs shorter"
        )
    return text


def _with_reason_shortened(document: Mapping[str, Any]) -> str:
    """Format the document, with as much of its reason as fits. The text may be too long even with none of it."""
    values = dict(_flattened(document, ""))
    reason = values.get("reason", "")
    length = min(len(reason), OOZIE_LIMIT)
    while True:
        if length < len(reason):
            values["reason"] = reason[:length] + "..."
        text = _lines(values)
        if _excess(text) <= 0 or length == 0:
            return text
        length = max(0, length - max(1, _excess(text) // _MAX_BYTES_PER_CHARACTER))


def _lines(values: Mapping[str, str]) -> str:
    return "\n".join(f"{_escaped(key, is_key=True)}={_escaped(value)}" for key, value in values.items())


def _excess(text: str) -> int:
    """The number of bytes by which the text is too long. With its final newline, it must stay below the limit."""
    return len(text) + 2 - OOZIE_LIMIT


def _flattened(document: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is None:
            yield prefix + key, ""
        elif isinstance(value, str):
            yield prefix + key, value
        elif isinstance(value, list):
            yield prefix + key, "; ".join(map(str, value))
        else:
            yield prefix + key, json.dumps(value)


def _escaped(text: str, *, is_key: bool = False) -> str:
    """The result is ASCII, so that it reads the same in all of Java's encodings."""
    escaped = "".join(_escaped_character(char, is_key=is_key) for char in text)
    return "\\" + escaped if escaped.startswith(" ") else escaped


def _escaped_character(char: str, *, is_key: bool) -> str:
    if char in _ESCAPES:
        return _ESCAPES[char]
    if is_key and char in " =:#!":
        return f"\\{char}"
    if " " <= char <= "~":
        return char
    code_units = char.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in code_units)
