"""Plans a step's artifacts: which paths it saves, whether it restores any, and where it publishes them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from yarnsubmit.errors import InvalidError
from yarnsubmit.loading.report import Report
from yarnsubmit.loading.tree import Keys
from yarnsubmit.model import job as written
from yarnsubmit.model.plan import REPLICA_FOLDER, TENSORBOARD, Artifact, Destination, Step
from yarnsubmit.model.scalars import quoted
from yarnsubmit.model.web_addresses import hdfs_path
from yarnsubmit.planning.volumes import Volumes

DEFAULT_SAVE_EVERY = 60
_MARKER = "_SUCCESS"


@dataclass(frozen=True)
class Listed:
    """An artifact as it was written, with the report for its place in the file."""

    artifact: written.Artifact
    report: Report
    is_final: bool  # False for one of the job's artifacts in any step but the last


def listed(stage: written.Stage, report: Report, *, is_final: bool = True) -> list[Listed]:
    found: dict[str, Listed] = {}
    for number, artifact in enumerate(stage.artifacts or ()):
        here = report.exactly("artifacts", number)
        if artifact.path in found:
            here.error((), f"{quoted(artifact.path)} is listed twice", "repeated-name")
        found[artifact.path] = Listed(artifact, here, is_final)
    return list(found.values())


def check_save_every(job: written.Job, report: Report) -> None:
    stages: dict[Keys, written.Stage] = {(): job}
    stages |= {("steps", number): step for number, step in enumerate(job.steps or ())}
    if any(stage.artifacts for stage in stages.values()):
        return
    for keys, stage in stages.items():
        if stage.save_every is not None:
            message = "`save_every` has no effect without `artifacts`"
            report.error((*keys, "save_every"), message, "missing-key", at_key=True)


@dataclass
class ArtifactPlanner:
    """One instance plans all steps of a job, in their order."""

    volumes: Volumes
    _saved_paths: list[str] = field(default_factory=list)  # by the steps so far
    _published: dict[Destination, str] = field(default_factory=dict)  # with the name of the step that does it

    def plan(self, step: Step, entries: Sequence[Listed], save_every: int | None, report: Report) -> Step:
        """Of two entries with the same path, the later one counts. It keeps the earlier one's `publish` by default."""
        artifacts: dict[str, Artifact] = {}
        for entry in entries:
            artifact = self._artifact(step, entry, DEFAULT_SAVE_EVERY if save_every is None else save_every)
            if (earlier := artifacts.get(artifact.path)) and earlier.publish and artifact.publish:
                message = f"the job publishes {quoted(artifact.path)} after this step already"
                entry.report.error(("publish",), message, "bad-value")
            elif earlier and earlier.publish:
                artifact = artifact.model_copy(update={"publish": earlier.publish})
            artifacts[artifact.path] = artifact
            _check_names_in_destination(artifact, list(artifacts.values()), entry.report)
        if len(artifacts) > written.MAX_ARTIFACTS:
            message = f"{len(artifacts)} artifacts are over the limit of {written.MAX_ARTIFACTS}; list their folder"
            report.error(("artifacts",), message, "limit", at_key=True)
        if artifacts and step.role("ps"):
            message = (
                "only the lead's files are saved, and parameter servers write their shards of a checkpoint "
                "themselves; put checkpoints on a volume that all replicas share"
            )
            report.warning(("artifacts",), message, "sharded-artifacts", at_key=True)

        step = step.model_copy(update={"artifacts": tuple(artifacts.values())})
        if obstacle := obstacle_to_artifacts(step, self.volumes.in_container):
            if artifacts:
                report.error(("artifacts",), f"artifacts cannot be kept: {obstacle}", "cannot-keep", at_key=True)
            elif self._saved_paths:
                message = f"the step {step.name} does not get the artifacts of the steps before it: {obstacle}"
                report.warning(("name",), message, "cannot-keep")
        elif self._saved_paths:
            step = step.model_copy(update={"restores": True})
            for path in self._saved_paths:
                if path not in artifacts and (overlap := overlapping_input(path, step)):
                    message = f"{quoted(path)}, an artifact of an earlier step, would replace {overlap}"
                    report.error(("name",), f"{message}; use another path", "bad-value")
        self._saved_paths += [path for path in artifacts if path not in self._saved_paths]
        return step

    def _artifact(self, step: Step, entry: Listed, save_every: int) -> Artifact:
        artifact, report = entry.artifact, entry.report
        _check_path(artifact.path, step, report)
        if artifact.overwrite and not artifact.publish:
            report.error(("overwrite",), "`overwrite` has no effect without `publish`", "missing-key", at_key=True)
        destination = self._destination(artifact, report) if artifact.publish and entry.is_final else None
        if destination:
            self._check_is_apart(destination, step.name, report)
        return Artifact(
            path=artifact.path,
            save_every=save_every if artifact.save_every is None else artifact.save_every,
            publish=destination,
            optional=not entry.is_final,
        )

    def _destination(self, artifact: written.Artifact, report: Report) -> Destination | None:
        name = artifact.publish or ""
        volume, colon, path = name.partition(":")
        is_url = volume == "hdfs" and path.startswith("/")
        names = [each for each in (hdfs_path(name) if is_url else path).split("/") if each not in ("", ".")]
        try:
            if not is_url and (not colon or not volume or path.startswith("//")):
                raise InvalidError(f"{quoted(name)} is neither an hdfs:// URL nor VOLUME:PATH")
            if not names or ".." in names:
                raise InvalidError(f'{quoted(name)} must name a folder below the top, with no ".." in its path')
            mount = None if is_url else self.volumes.for_publishing(volume)
            if mount and not mount.hdfs:
                return Destination(name=name, location="/".join(names), volume=mount, overwrite=artifact.overwrite)
            if ":" in "".join(names) + PurePosixPath(artifact.path).name:
                raise InvalidError('a name on HDFS cannot hold ":", as a time of day does')
        except InvalidError as error:
            report.error(("publish",), str(error), "bad-destination")
            return None
        top = str(mount.hdfs).rstrip("/") if mount else re.sub(r"^(hdfs:(//[^/]*)?).*", r"\1", name)
        return Destination(name=name, location="/".join([top, *names]), overwrite=artifact.overwrite)

    def _check_is_apart(self, destination: Destination, step: str, report: Report) -> None:
        """A folder appears whole and once, so nothing can be added to it later."""
        ours = _place(destination)
        for other, other_step in self._published.items():
            if _overlap(ours, _place(other)) and (other, other_step) != (destination, step):
                message = (
                    f"this overlaps {other.name}, which is published too; artifacts can share a folder only in one "
                    "step, and with the same `publish` and `overwrite`"
                )
                report.error(("publish",), message, "bad-destination")
        self._published[destination] = step


def _overlap(first: PurePosixPath, second: PurePosixPath) -> bool:
    return first.is_relative_to(second) or second.is_relative_to(first)


def _place(destination: Destination) -> PurePosixPath:
    if destination.volume:
        return PurePosixPath(destination.volume.name, destination.location)
    return PurePosixPath(hdfs_path(destination.location))


def _check_names_in_destination(artifact: Artifact, all_so_far: list[Artifact], report: Report) -> None:
    name = PurePosixPath(artifact.path).name
    names = [PurePosixPath(each.path).name for each in all_so_far if each.publish == artifact.publish]
    if artifact.publish and [*names, _MARKER].count(name) > 1:
        report.error(("publish",), f"that folder gets something else called {quoted(name)}", "bad-destination")


def _check_path(path: str, step: Step, report: Report) -> None:
    if "*" in path or "$" in path:
        message = f"{quoted(path)} is taken as it is written, and is not expanded; to keep many files, list a folder"
        report.warning(("path",), message, "unexpanded-variable")
    if overlap := overlapping_input(path, step):
        report.error(("path",), f"restoring {quoted(path)} would replace {overlap}; use another path", "bad-value")


def overlapping_input(path: str, step: Step) -> str | None:
    """Describe an input or a volume that lies in the artifact's path on some replica, or that holds that path."""
    for role in step.roles:
        workdir = PurePosixPath(role.workdir or "")
        places = {name: f"{quoted(name)} of `files`" for name in role.files}
        places |= {mount.path: f"what is on the volume {mount.name}" for mount in role.mounts}
        for place, description in places.items():
            # `obstacle_to_artifacts` reports a workdir that lies in such a place.
            if _overlap(workdir / path, PurePosixPath(place)) and not workdir.is_relative_to(place):
                return description
    return None


def obstacle_to_artifacts(step: Step, in_container: Callable[[str | None], bool]) -> str | None:
    """Why the step can neither save nor restore. Restoring replaces files, so each replica needs its own folder."""
    for role in step.roles:
        if role.name == TENSORBOARD:
            continue
        if role.uses_entrypoint and role.image:
            return "nothing can run before an image's ENTRYPOINT; give the program as `command`"
        workdir = PurePosixPath(role.workdir or "")
        shared = [REPLICA_FOLDER, *role.files, *(mount.path for mount in role.mounts)]
        is_on_node = (workdir.is_absolute() or ".." in workdir.parts) and not in_container(role.image)
        if is_on_node or any(workdir.is_relative_to(folder) for folder in shared):
            return f"the workdir of the {role.name} is not that replica's own folder; remove `workdir`"
    return None
