"""Every error that yarnsubmit raises on purpose. Each class knows the exit code that it becomes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Literal


@dataclass(frozen=True, order=True)
class Problem:
    """One fault in a file, at its place. `code` is stable; `message` is for people."""

    file: str
    line: int
    column: int
    message: str
    code: str
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        label = "warning: " if self.severity == "warning" else ""
        return f"{self.file}:{self.line}:{self.column}: {label}{self.message} [{self.code}]"


class YarnsubmitError(Exception):
    """The root. The message says what happened and what to do."""

    exit_code: ClassVar[int] = 70


class UsageError(YarnsubmitError):
    """The arguments make no sense together."""

    exit_code = 2


class InvalidError(YarnsubmitError):
    """A job file, Yarnfile, profile or Hadoop configuration is wrong."""

    exit_code = 3

    def __init__(self, what: str | Iterable[Problem]) -> None:
        self.problems: tuple[Problem, ...] = () if isinstance(what, str) else tuple(sorted(set(what)))
        super().__init__(what if isinstance(what, str) else "\n".join(map(str, self.problems)))


class CredentialsError(YarnsubmitError):
    """We could not log in, or may not do this."""

    exit_code = 4


class UnreachableError(YarnsubmitError):
    """The cluster did not answer. The same call, with the same run id, is safe to repeat."""

    exit_code = 5


class RefusedError(YarnsubmitError):
    """The cluster answered, and will not do it."""

    exit_code = 6


class ConflictError(RefusedError):
    """The name belongs to something else."""


class NotFoundError(RefusedError):
    """There is no such run."""


class WaitTimeoutError(YarnsubmitError):
    """Our wait ran out. The job goes on."""

    exit_code = 7
