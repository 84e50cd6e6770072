"""Copies a run's artifacts to this machine, while the run lasts or after it."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from yarnsubmit.agent.artifacts import download
from yarnsubmit.agent.artifacts.saves import FILE, FOLDER, LINK, Entry, Save, SaveId, is_within, key_of, merged
from yarnsubmit.agent.artifacts.storage import Storage
from yarnsubmit.context import Observer
from yarnsubmit.errors import ConflictError, NotFoundError, UsageError
from yarnsubmit.loading.report import listing_hint, name_hint
from yarnsubmit.model.base import RecordModel
from yarnsubmit.model.record import Run
from yarnsubmit.model.scalars import quoted
from yarnsubmit.runner.artifacts import artifact_errors
from yarnsubmit.targets.abilities import artifacts_of
from yarnsubmit.targets.base import Target
from yarnsubmit.targets.outcome import format_names


class Fetched(RecordModel):
    name: str  # of the run
    to: str
    paths: tuple[str, ...]
    files: int
    bytes: int
    partial: tuple[str, ...]  # the artifacts that may hold a half-written file


def fetch(
    target: Target,
    run: Run,
    to: Path,
    paths: Sequence[str] = (),
    *,
    step: str | None = None,
    attempt: int | None = None,
    overwrite: bool = False,
    last_good: bool = False,
) -> Fetched:
    """Nothing in `to` changes until everything has arrived and has been checked."""
    wanted = [_relative(path) for path in paths]
    if attempt is not None:
        run = _at_attempt(target, run, attempt)
    if (history := run.attempt.history) is None:
        raise NotFoundError(f"{run.name} has no artifacts", hint="list the files to keep under `artifacts` in its job")
    is_of_step = _saves_of_step(target, run, step) if step is not None else lambda _: True

    def accepts(save: SaveId) -> bool:
        is_valid = save.attempt not in history.discarded and (attempt is None or save.attempt <= attempt)
        return is_valid and (save.is_good or not last_good) and is_of_step(save)

    with artifact_errors(), artifacts_of(target).open_artifacts(run) as storage:
        copy = _Copy(storage, run.name, to, wanted, overwrite, target.context.observer)
        return download.with_newest(storage, accepts, copy.run)


def _relative(path: str) -> str:
    normal = posixpath.normpath(path)
    if normal.startswith("/") or {".", ".."} & set(normal.split("/")):
        raise UsageError(f"{quoted(path)} is not a path inside the job's working directory", hint="for DIR, use --to")
    return normal


def _at_attempt(target: Target, run: Run, number: int) -> Run:
    for each in target.records.attempts(run):
        if each.attempt.number == number:
            return each
    raise NotFoundError(f"{run.name} has no attempt {number}; its latest is {run.attempt.number}")


def _saves_of_step(target: Target, run: Run, name: str) -> Callable[[SaveId], bool]:
    """A step that leaves a path unchanged makes no new save of it, so the saves of earlier attempts count too."""
    steps = run.plan.step_names
    if name not in steps:
        raise UsageError(f"{run.name} has no step {quoted(name)}", hint=name_hint(name, steps))
    attempts = [each for each in target.records.attempts(run) if each.step.name == name]
    if not attempts or steps.index(name) > run.attempt.step:
        raise NotFoundError(f"step {name} of {run.name} has not started")
    keys = {key_of(artifact.path) for artifact in attempts[-1].step.artifacts}
    return lambda save: save.key in keys and save.attempt <= attempts[-1].attempt.number


def _with_link_targets(entries: list[Entry], paths: set[str]) -> list[Entry]:
    """The entries at or below these paths, and those that their links point to."""
    while True:
        chosen = [each for each in entries if not paths.isdisjoint([each.name, *map(str, Path(each.name).parents)])]
        links = [each for each in chosen if each.kind == LINK]
        targets = {posixpath.normpath(posixpath.join(posixpath.dirname(link.name), link.target)) for link in links}
        if targets <= paths:
            return chosen
        paths = paths | targets


@dataclass(frozen=True)
class _Copy:
    storage: Storage
    name: str
    to: Path
    wanted: Sequence[str]
    overwrite: bool
    observer: Observer

    def run(self, saves: list[Save]) -> Fetched:
        entries = self._chosen(saves)
        new = self._lacking(entries)
        self.to.mkdir(parents=True, exist_ok=True)
        if new:
            with download.hidden_folder(str(self.to)) as staging:
                advance = self.observer.transfer(f"fetching {self.name}", sum(entry.size for entry in new))
                download.download(self.storage, new, staging, advance)
                self._move(self._lacking(new), Path(staging))  # a long download leaves time for other changes
        names = {entry.name for entry in entries}
        partial = [save for save in saves if not save.id.is_good and any(each.name in names for each in save.entries)]
        return Fetched(
            name=self.name,
            to=str(self.to),
            paths=tuple(dict.fromkeys(self.wanted or sorted(save.path for save in saves))),
            files=sum(entry.kind == FILE for entry in entries),
            bytes=sum(entry.size for entry in entries),
            partial=tuple(sorted(save.path for save in partial)),
        )

    def _chosen(self, saves: list[Save]) -> list[Entry]:
        if not saves:
            raise NotFoundError(f"{self.name} has no such save of its artifacts, or none yet")
        entries = merged(saves)
        for path in self.wanted:
            if not any(is_within(entry.name, path) for entry in entries):
                hint = listing_hint([save.path for save in saves])
                raise NotFoundError(f"{quoted(path)} is not among the artifacts of {self.name}", hint=hint)
        return _with_link_targets(entries, set(self.wanted)) if self.wanted else entries

    def _lacking(self, entries: list[Entry]) -> list[Entry]:
        """The entries that `to` does not hold yet. Raises an error for whatever is in their way."""
        to = str(self.to)
        for parent in {posixpath.dirname(entry.name) for entry in entries}:
            download.require_inside(to, posixpath.join(parent, "*"))
        lacking, different = [], []
        for entry in entries:
            path = self.to / entry.name
            if not os.path.lexists(path):
                lacking.append(entry)
            elif not (path.is_dir() if entry.kind == FOLDER else download.is_same(str(path), entry)):
                if entry.kind == FOLDER or (path.is_dir() and not path.is_symlink()):
                    kinds = "a folder, and here it is not" if entry.kind == FOLDER else "no folder, and here it is one"
                    raise ConflictError(f"{path}: the artifact is {kinds}", hint="move it away, or use another --to")
                lacking.append(entry)
                different.append(str(path))
        if different and not self.overwrite:
            raise ConflictError(
                f"nothing was fetched, because these exist with other content: {format_names(different)}",
                hint="add --overwrite to replace them, or use another --to",
            )
        return lacking

    def _move(self, entries: list[Entry], staging: Path) -> None:
        """A new folder moves with all that is in it, so it appears whole."""
        for entry in entries:
            source, destination = staging / entry.name, self.to / entry.name
            if os.path.lexists(source):
                destination.parent.mkdir(parents=True, exist_ok=True)
                source.replace(destination)
