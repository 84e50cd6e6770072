"""`overrides.yarn`: merged into the service document."""

from __future__ import annotations

from typing import Any

# Lists whose items are matched by this key. Any other list is replaced.
_MATCHED_BY = {"components": "name", "files": "dest_file"}


def merged(document: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    result = dict(document)
    for key, value in overrides.items():
        present = result.get(key)
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            result[key] = merged(present if isinstance(present, dict) else {}, value)
        elif key in _MATCHED_BY and isinstance(present, list) and isinstance(value, list):
            result[key] = _merged_items(present, value, _MATCHED_BY[key])
        else:
            result[key] = value
    return result


def _merged_items(present: list[Any], overrides: list[Any], key: str) -> list[Any]:
    items = list(present)
    for item in overrides:
        match = (n for n, old in enumerate(present) if isinstance(item, dict) and old[key] == item.get(key))
        if (number := next(match, None)) is None:
            items.append(item)
        else:
            items[number] = merged(items[number], item)
    return items
