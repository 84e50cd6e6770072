"""How often to ask the cluster, and for how long to keep asking one that does not answer."""

from __future__ import annotations

from collections.abc import Mapping

from yarnsubmit.errors import UsageError

_MIN_PAUSE, _MAX_PAUSE = 0.2, 20.0
OUTAGE_VARIABLE, _DEFAULT_OUTAGE_LIMIT = "YARNSUBMIT_OUTAGE_LIMIT", 900


def pause_after(seconds_unchanged: float) -> float:
    """The longer nothing has changed, the less a delay of a few seconds matters."""
    return min(_MAX_PAUSE, max(_MIN_PAUSE, seconds_unchanged / 10))


def outage_limit(environ: Mapping[str, str]) -> float:
    text = environ.get(OUTAGE_VARIABLE) or str(_DEFAULT_OUTAGE_LIMIT)
    if not text.isdecimal():
        raise UsageError(f"{OUTAGE_VARIABLE} must be a whole number of seconds")
    return int(text)
