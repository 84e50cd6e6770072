"""Warns of a size such as `memory: 8`, which counts MiB although its author almost surely meant GiB.

This looks at the data before it is bound to the model, because the model no longer knows whether a unit was written.
"""

from __future__ import annotations

from typing import Any

from yarnsubmit.loading.report import Report
from yarnsubmit.loading.tree import Keys
from yarnsubmit.loading.unchecked import mapping, tasks_in

_MAX_LIKELY_GIB = 128


def warn_of_small_sizes(job: dict[str, Any], report: Report) -> None:
    for keys, task in tasks_in(job):
        _check_level(task, keys, report)
        _check_level(mapping(task, "tensorboard"), (*keys, "tensorboard"), report)


def _check_level(level: dict[str, Any], keys: Keys, report: Report) -> None:
    """`level` is the data of the job, a step, a role or TensorBoard, and `keys` lead to it."""
    size_keys: list[tuple[str, ...]] = [("resources", "memory"), ("resources", "shm")]
    size_keys += [("volumes", name, "size") for name in mapping(level, "volumes")]
    for *outer, key in size_keys:
        size = mapping(level, *outer).get(key)
        if _is_small_bare_number(size):
            message = f"a bare number counts MiB; write {size}Gi, or {size}Mi if that is meant"
            report.warning((*keys, *outer, key), message, "bad-unit")


def _is_small_bare_number(size: object) -> bool:
    return isinstance(size, str) and size.isdecimal() and len(size) <= 3 and 0 < int(size) <= _MAX_LIKELY_GIB
