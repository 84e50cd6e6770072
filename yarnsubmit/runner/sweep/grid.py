"""The combinations of a sweep, their run ids, and the order of their results."""

from __future__ import annotations

import hashlib
import itertools
import json
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from yarnsubmit.errors import UsageError
from yarnsubmit.loading.report import name_hint
from yarnsubmit.model.history import RunSummary
from yarnsubmit.model.scalars import quoted

MAX_RUNS = 1000
MAX_PARALLEL = 100
ID_SUFFIX_LENGTH = 11

Grid = Mapping[str, Sequence[str]]


def combinations(grid: Grid, settings: Mapping[str, str]) -> list[dict[str, str]]:
    """The last parameter changes fastest."""
    if not grid:
        raise UsageError("a sweep needs a grid", hint="give one, as in --grid lr=0.1,0.01")
    for name, values in grid.items():
        if not values:
            raise UsageError(f"--grid {quoted(name)} has no values")
        if name in settings:
            raise UsageError(f"the parameter {quoted(name)} is in both --grid and --set", hint="leave one out")
        if repeated := [value for value, count in Counter(values).items() if count > 1]:
            raise UsageError(f"--grid {quoted(name)} lists value number {values.index(repeated[0]) + 1} twice")
    if math.prod(map(len, grid.values())) > MAX_RUNS:
        sizes = " x ".join(str(len(values)) for values in grid.values())
        raise UsageError(f"a grid of {sizes} values is over the limit of {MAX_RUNS} runs", hint="split the sweep")
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def run_id_of(sweep_id: str, values: Mapping[str, str]) -> str:
    """A hash stands for the values, which may be long or secret. The order of the parameters does not matter."""
    digest = hashlib.sha256(json.dumps(sorted(values.items())).encode()).hexdigest()
    return f"{sweep_id}-{digest[: ID_SUFFIX_LENGTH - 1]}"


@dataclass(frozen=True)
class Order:
    """The value of `--sort`."""

    key: str  # an output, or else a parameter
    descending: bool

    @classmethod
    def parse(cls, text: str) -> Order:
        key, colon, direction = text.partition(":")
        if colon and direction.lower() not in ("asc", "desc"):
            raise UsageError(f"--sort takes NAME, NAME:asc or NAME:desc, not {quoted(text)}")
        return cls(key, direction.lower() == "desc")

    def check(self, known: Collection[str]) -> None:
        if self.key not in known:
            message = f"--sort: the job has no output or parameter {quoted(self.key)}"
            raise UsageError(message, hint=name_hint(self.key, known))

    def value_of(self, run: RunSummary) -> str | None:
        """Returns None for a run that has no place in the order."""
        value = ((run.params or {}) | run.outputs).get(self.key)
        return value if run.state == "succeeded" and value and not _is_nan(value) else None

    def applied_to(self, runs: Sequence[RunSummary]) -> list[RunSummary]:
        """Numbers come first, then other text, and then the runs that have not succeeded or have no value."""
        values = [(self.value_of(run), run) for run in runs]
        numbers = [(number, run) for value, run in values if (number := _number(value)) is not None]
        texts = [(value, run) for value, run in values if value is not None and _number(value) is None]
        numbers.sort(key=lambda pair: pair[0], reverse=self.descending)
        texts.sort(key=lambda pair: pair[0], reverse=self.descending)
        return [run for _, run in (*numbers, *texts)] + [run for value, run in values if value is None]


def _number(text: str | None) -> float | None:
    try:
        return float(text or "")
    except ValueError:
        return None


def _is_nan(text: str) -> bool:
    return math.isnan(_number(text) or 0)
