"""Writes the command line that gives a failed run, or a sweep's failed runs, a new attempt."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from yarnsubmit.model.scalars import HIDDEN

if TYPE_CHECKING:
    from yarnsubmit.targets.base import Target


def rerun_command(target: Target, words: Sequence[str], run_id: str, queue: str | None) -> str | None:
    """`words` are the command, its file and its parameters. Returns None if the cluster keeps no records to rerun."""
    from yarnsubmit.records.runs import TransientRecords

    if isinstance(target.records, TransientRecords):
        return None
    words = ["yarnsubmit", *words, "--run-id", run_id, "--rerun"]
    if queue:
        words += ["--queue", queue]
    return shlex.join(words) + target.context.options


def parameter_words(
    flag: str, pairs: Iterable[str] | None, visible: Sequence[Mapping[str, str] | None]
) -> Iterator[str]:
    """Repeat the KEY=VALUE options. Stderr may go to a log, so a value is hidden unless each run's `show` prints it."""
    for pair in pairs or ():
        key = pair.partition("=")[0]
        is_secret = any((params or {}).get(key, HIDDEN) == HIDDEN for params in visible)
        yield from (flag, f"{key}={HIDDEN}" if is_secret else pair)
