"""Whoever writes `memory: 8` means GiB. That shows only before binding, which keeps no spelling."""

from __future__ import annotations

from typing import Any

from yarnsubmit.loading.report import Report
from yarnsubmit.loading.tree import Keys
from yarnsubmit.loading.unchecked import mapping

_LIKELY_GIB = 128


def warn_of_small_sizes(level: Any, keys: Keys, report: Report) -> None:
    volumes = (("volumes", name, "size") for name in mapping(level, "volumes"))
    for *outer, key in (("resources", "memory"), ("resources", "shm"), *volumes):
        size = mapping(level, *outer).get(key)
        if isinstance(size, str) and size.isdecimal() and len(size) <= 3 and 0 < int(size) <= _LIKELY_GIB:
            message = f"a bare number counts MiB; write {size}Gi, or {size}Mi if that is meant"
            report.warning((*keys, *outer, key), message, "bad-unit")
    for name, role in mapping(level, "roles").items():
        warn_of_small_sizes(role, (*keys, "roles", name), report)
    if board := mapping(level, "tensorboard"):
        warn_of_small_sizes(board, (*keys, "tensorboard"), report)
    if isinstance(steps := mapping(level).get("steps"), list):
        for number, step in enumerate(steps):
            warn_of_small_sizes(step, (*keys, "steps", number), report)
