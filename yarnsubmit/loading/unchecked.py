"""Looks into parsed data whose shape nobody has checked."""

from __future__ import annotations

from typing import Any


def mapping(value: object, *keys: str) -> dict[str, Any]:
    """What lies under these keys; empty if that is no mapping."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
