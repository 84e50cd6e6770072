"""How `overrides` change a native document."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

# Takes a key, the list that the document has there, and the list from the overrides. Returns the merged list.
ListMerger = Callable[[str, list[Any], list[Any]], list[Any]]


def merge(document: dict[str, Any], changes: dict[str, Any], merge_lists: ListMerger) -> dict[str, Any]:
    """Return the document with the changes merged into it, at any depth. A null removes a key."""
    result = dict(document)
    for key, value in changes.items():
        present = result.get(key)
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            result[key] = merge(present if isinstance(present, dict) else {}, value, merge_lists)
        elif isinstance(value, list) and isinstance(present, list):
            result[key] = merge_lists(key, present, value)
        else:
            result[key] = value
    return result
