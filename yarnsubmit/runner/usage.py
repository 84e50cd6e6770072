"""Compares what the replicas have used with what they have asked for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from yarnsubmit.model.status import Replica, Usage
from yarnsubmit.model.units import format_bytes

_CLOSE_TO_LIMIT = 0.9
_FAR_LESS = 0.25
_MIN_SECONDS = 300  # a job that is younger may still be loading its data
# Nobody gains from being told to give back less than this.
_MIN_SPARE_BYTES = 2 * 2**30
_MIN_SPARE_CORES = 2


def usage_advice(replicas: Iterable[Replica]) -> str | None:
    """One line. The replicas of a role share their request, so the one that has used the most stands for all."""
    by_role: dict[str, list[Usage]] = defaultdict(list)
    for replica in replicas:
        if replica.usage:
            by_role[replica.role].append(replica.usage)
    return "; ".join(f"{role} {text}" for role, usages in by_role.items() for text in _findings(usages)) or None


def _findings(usages: list[Usage]) -> Iterator[str]:
    first = usages[0]
    peak, memory = max(each.peak_memory_bytes for each in usages), first.requested_memory_bytes
    share_of_memory = f"{format_bytes(peak)} of its {format_bytes(memory)} of memory"
    if memory and peak >= _CLOSE_TO_LIMIT * memory:
        yield f"has used up to {share_of_memory}, so raise resources.memory"
    if min(each.seconds for each in usages) < _MIN_SECONDS:
        return
    unused = []
    if peak < _FAR_LESS * memory and memory - peak >= _MIN_SPARE_BYTES:
        unused.append(share_of_memory)
    cores = max(each.cores for each in usages)
    if cores < _FAR_LESS * first.requested_cpus and first.requested_cpus - cores >= _MIN_SPARE_CORES:
        unused.append(f"{cores:.1f} of its {first.requested_cpus:g} cores")
    gpu = max((each.gpu_percent for each in usages if each.gpu_percent is not None), default=100)
    if gpu < _FAR_LESS * 100:
        unused.append(f"{gpu:.0f}% of its GPU time")
    if unused:
        yield f"has used only {' and '.join(unused)}"
