"""The result of one check of `doctor`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from yarnsubmit.errors import YarnsubmitError


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ok", "warning", "failed", "unknown"]
    found: str
    hint: str | None = None
    exit_code: int = 0


class CheckWarning(YarnsubmitError):
    """Some jobs would fail on this cluster, but not all."""


class CheckUnknown(YarnsubmitError):
    """The cluster does not give the answer."""


def check(name: str, probe: Callable[[], str]) -> Check:
    """Run one check. The probe returns what it has found, or raises an error."""
    try:
        return Check(name, "ok", probe())
    except CheckUnknown as error:
        return Check(name, "unknown", error.message, error.hint)
    except CheckWarning as error:
        return Check(name, "warning", error.message, error.hint)
    except YarnsubmitError as error:
        return failure(name, error)


def failure(name: str, error: YarnsubmitError) -> Check:
    return Check(name, "failed", error.message, error.hint, error.exit_code)
