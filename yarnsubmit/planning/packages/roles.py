"""Plans a role's interpreter and packages from its `requirements` and the profile's `python`."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from yarnsubmit.errors import InvalidError
from yarnsubmit.loading.report import Report
from yarnsubmit.model.job import Task
from yarnsubmit.model.packages import Interpreter, Packages, Requirements
from yarnsubmit.model.profile import Python
from yarnsubmit.model.scalars import without_credentials
from yarnsubmit.planning.sources import NOT_RECORDED


@dataclass(frozen=True)
class PythonPlanner:
    folder: Path  # the job file's
    settings: Python
    recorded: Mapping[str, str] | None = None  # the `digests` of an earlier run, which then stand for the files
    _read: dict[str | tuple[str, ...], Requirements | InvalidError] = field(default_factory=dict)

    def plan(
        self, task: Task, report: Report, *, in_container: bool, has_environment: bool
    ) -> tuple[Interpreter | None, Packages | None]:
        python = self.settings
        if not task.requirements:
            brings_its_own = has_environment or (in_container and task.image) or not task.command
            if brings_its_own or not python.model_fields_set & {"path", "version"}:
                return None, None
            return Interpreter(path=python.path, version=python.version), None
        if has_environment:
            message = (
                "requirements cannot be added to an `environment`; install them in it, or remove it and name the "
                "nodes' interpreter as `python.path` in the profile"
            )
            report.error(("requirements",), message, "bad-value", at_key=True)
        wanted = self._requirements(task.requirements)
        if isinstance(wanted, InvalidError):
            report.error(("requirements",), str(wanted), "bad-requirements")
            return None, None
        version = python.version or f"{sys.version_info.major}.{sys.version_info.minor}"
        packages = Packages(
            requirements=wanted.digest,
            version=version,
            platform=python.platform,
            provided=python.provided,
            wanted=wanted,
        )
        return Interpreter(path=python.path, version=version), packages

    @property
    def digests(self) -> dict[str, str]:
        """What each value of `requirements` has led to, for the record."""
        return {_key(written): read.digest for written, read in self._read.items() if isinstance(read, Requirements)}

    def _requirements(self, written: str | tuple[str, ...]) -> Requirements | InvalidError:
        """Many roles and steps inherit the same requirements, which are read once."""
        if written not in self._read:
            try:
                self._read[written] = self._read_now(written)
            except InvalidError as error:
                self._read[written] = error
        return self._read[written]

    def _read_now(self, written: str | tuple[str, ...]) -> Requirements:
        from yarnsubmit.planning.packages.reading import read_requirements

        if self.recorded is None:
            return read_requirements(written, self.folder)
        if _key(written) not in self.recorded:
            raise InvalidError(f"requirements: {NOT_RECORDED}")
        return Requirements(digest=self.recorded[_key(written)], folder=self.folder)


def _key(written: str | tuple[str, ...]) -> str:
    text = written if isinstance(written, str) else "".join(f"{line}\n" for line in written)
    return hashlib.sha256(without_credentials(text).encode()).hexdigest()[:16]
