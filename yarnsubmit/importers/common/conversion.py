"""A job that an importer is building, together with the problems found on the way."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from yarnsubmit.errors import Problem
from yarnsubmit.loading.tree import Position
from yarnsubmit.model import units

Settings = dict[str, Any]
START: Position = (1, 1)


class SourceText(str):
    """Text that knows where it was written, so that a problem with it can be reported in the imported file."""

    position: Position

    @classmethod
    def at(cls, position: Position, text: str) -> SourceText:
        result = cls(text)
        result.position = position
        return result


def position_of(value: Any) -> Position:
    """Return the position of the first text in the value that has one, or else START."""
    if isinstance(value, SourceText):
        return value.position
    if isinstance(value, dict):
        return position_of([*value, *value.values()])
    if isinstance(value, list):
        for item in value:
            if (position := position_of(item)) != START:
                return position
    return START


def without_empty(settings: Settings) -> Settings:
    return {key: value for key, value in settings.items() if value}


def reference(name: str) -> str:
    """Return a marker that becomes `${{ name }}` in the job file, while a user's own `${{` is escaped.

    The marker uses NUL characters, which imported text never contains.
    """
    return f"\0{name}\0"


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


def duration(seconds: int) -> str:
    """Format the duration as briefly as possible without rounding it."""
    short = units.format_duration(seconds)
    return short if units.seconds(short) == seconds else f"{seconds}s"


@dataclass
class Conversion:
    """Each role holds all its own settings, with its overrides under `yarn` or `kubernetes`.

    layout.py later drops empty values, and moves what the roles share to the top of the file.
    """

    path: Path
    job: Settings = field(default_factory=dict)
    roles: dict[str, Settings] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    _meanings: dict[str, object] = field(default_factory=dict)

    def unique_name(self, wanted: str, meaning: object) -> str:
        """Return a name for an entry of the profile. A number is added if `wanted` already means something else."""
        name, number = wanted, 1
        while self._meanings.setdefault(name, meaning) != meaning:
            number += 1
            name = f"{wanted}-{number}"
        return name

    def note(self, position: Position, message: str, code: str = "not-carried") -> None:
        if all(problem.message != message for problem in self.problems):  # Several roles often cause the same note.
            self.problems.append(Problem(str(self.path), *position, message, code, "warning"))

    def refuse(self, position: Position, message: str, code: str = "cannot-import") -> None:
        self.problems.append(Problem(str(self.path), *position, message, code))

    @property
    def failed(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)

    def replicas(self, *names: str) -> int:
        """Count the replicas of these roles, or of all roles if none is named."""
        return sum(role.get("replicas", 1) for name, role in self.roles.items() if name in names or not names)

    def add_host_path(self, role: Settings, source: SourceText, path: str) -> None:
        name = self.unique_name(slug(source) or "host", source)
        while name in role["volumes"]:
            name += "-again"
        role["volumes"][SourceText.at(source.position, name)] = path
        self.note(source.position, f"add to the profile's volumes: {name}: {{host_path: {source}}}", "needs-profile")

    def set_kubeflow_success(self, position: Position, *, all_workers: bool) -> None:
        if not self.replicas("chief") and self.replicas("worker") > 1:
            self.job["success"] = "all" if all_workers else "lead"
        elif all_workers and self.replicas("chief"):
            self.note(position, "AllWorkers has no effect beside a chief, whose exit ends the job")

    def note_default_memory(self) -> None:
        """A pod that asks for no memory has no limit, but a job file has a default one."""
        if names := [name for name, role in self.roles.items() if not role["resources"].get("memory")]:
            message = f"no memory is requested for {', '.join(names)}, so each replica gets the default limit of 2Gi"
            self.note(position_of(names), message, "changed")

    def note_fractional_cpus(self) -> None:
        for name, role in self.roles.items():
            cpus = role["resources"].get("cpus")
            if cpus and cpus != int(cpus):
                message = (
                    f"YARN refuses {cpus} cpus, since it gives out whole cores; to run there, write {math.ceil(cpus)}"
                )
                self.note(position_of(name), message, "changed")
