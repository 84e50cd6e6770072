"""Reads from parsed data that has not been validated, and so may have any shape."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from yarnsubmit.loading.tree import Keys


def mapping(value: object, *keys: str) -> dict[str, Any]:
    """Return the mapping that `keys` lead to, or an empty one if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def tasks_in(job: dict[str, Any]) -> Iterator[tuple[Keys, dict[str, Any]]]:
    """Yield each level that can hold the keys of a role, with the keys that lead to it: the job, steps and roles."""
    stages: list[tuple[Keys, dict[str, Any]]] = [((), job)]
    if isinstance(steps := job.get("steps"), list):
        stages += [(("steps", number), mapping(step)) for number, step in enumerate(steps)]
    for keys, stage in stages:
        yield keys, stage
        for name, role in mapping(stage, "roles").items():
            yield (*keys, "roles", name), mapping(role)
