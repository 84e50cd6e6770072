"""Volumes that are folders, as they are on YARN and on this machine."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from yarnsubmit.errors import ConflictError, RefusedError, UsageError
from yarnsubmit.model.base import Json
from yarnsubmit.model.record import Run, record_key
from yarnsubmit.model.scalars import quoted
from yarnsubmit.model.status import timestamp
from yarnsubmit.model.units import format_size
from yarnsubmit.volumes.base import NewVolume, StreamConsumer, VolumeInfo, Volumes, named_folders, require_success
from yarnsubmit.volumes.layout import Layout, own_mounts, root_of
from yarnsubmit.volumes.notes import Note, NoteStore

if TYPE_CHECKING:
    from yarnsubmit.context import Context
    from yarnsubmit.model.plan import Mount, Plan, Step
    from yarnsubmit.model.profile import Profile
    from yarnsubmit.records.runs import Records


class FolderVolumes(Volumes):
    def __init__(self, profile: Profile, context: Context, records: Records, notes: NoteStore) -> None:
        super().__init__(profile, context)
        self._records = records
        self._notes = notes

    @property
    @abstractmethod
    def _layout(self) -> Layout:
        """Raises InvalidError if there is nowhere to make volumes."""

    @abstractmethod
    def _dispatch(
        self,
        request: Json,
        outgoing: Iterator[bytes] | None = None,
        consume: StreamConsumer | None = None,
        *,
        step: Step | None = None,
        unless_deleted: str | None = None,
    ) -> Json:
        """Pass a request to the volume helper, and return its response.

        `step` is the step that needs it. If the run `unless_deleted` has been deleted by then, nothing is done.
        """

    def list(self) -> list[VolumeInfo]:
        return named_folders(self._profile) + [_info(note) for note in self._notes.all()]

    def create(self, wanted: NewVolume) -> bool:
        if wanted.selector:
            raise UsageError(
                "--selector chooses among Kubernetes' volumes", hint="name an existing folder in the profile"
            )
        layout = self._layout
        note = Note(
            name=wanted.name,
            root=layout.root,
            location=layout.of_created(wanted.name) or "",
            size=wanted.size,
            description=wanted.description,
            owner=wanted.owner,
            created=self._context.clock.now(),
        )
        self._warn_of_unused_settings(
            has_size=bool(wanted.size), has_class_or_access=bool(wanted.storage_class or wanted.access)
        )
        self._require_no_other(note)
        require_success(note.name, self._dispatch(_make_request([note])))
        is_new = self._notes.add(note)
        self._require_no_other(note)  # Another client may have written its note first.
        return is_new

    def delete(self, name: str) -> bool:
        if (note := self._notes.get(name)) is None:
            return False
        require_success(name, self._dispatch(_remove_request(note.root, note.location)))
        self._notes.remove(name)
        return True

    def require_created(self, mount: Mount) -> None:
        if (note := self._notes.get(mount.name)) is None:
            raise self._not_found(mount.name)
        if note.location != mount.host_path:
            raise RefusedError(
                f"the volume {quoted(mount.name)} was made with another scratch or user name",
                hint=f"add `{mount.name}: {{host_path: {note.location}}}` to the profile's volumes",
            )

    def make_for(self, plan: Plan) -> None:
        """Make the volumes that belong to this run."""
        if not (mounts := own_mounts(plan)):
            return
        kubernetes_only = any(mount.made and (mount.made.storage_class or mount.made.access) for mount in mounts)
        self._warn_of_unused_settings(has_size=True, has_class_or_access=kubernetes_only)
        root = root_of(mounts[0])
        now = self._context.clock.now()
        notes = [
            Note(
                name=f"{plan.name}/{mount.name}",
                root=root,
                location=mount.host_path or "",
                size=mount.made.size if mount.made else None,
                created=now,
            )
            for mount in mounts
        ]
        require_success(notes[0].name, self._dispatch(_make_request(notes), step=plan.steps[0]))
        for note in notes:
            self._notes.add(note)

    def remove_for(self, run: Run) -> None:
        """Remove the volumes that belong to this run.

        This is called once for each attempt. The call for the last attempt removes the volumes of all of them,
        because a rerun may have had different volumes.
        """
        if record_key(run.attempt.number + 1, "attempt") in run.keys:
            return
        planned = {mount for attempt in self._records.attempts(run) for mount in own_mounts(attempt.plan)}
        mounts = [mount for mount in planned if self._notes.has(f"{run.name}/{mount.name}")]
        folders = {str(PurePosixPath(mount.host_path or "").parent): root_of(mount) for mount in mounts}
        for folder, root in folders.items():
            request = _remove_request(root, folder)
            require_success(f"of {run.name}", self._dispatch(request, step=run.step, unless_deleted=run.name))
        for name in {mount.name for mount in mounts}:
            self._notes.remove(f"{run.name}/{name}")

    def _run_helper(
        self, volume: str, request: Json, outgoing: Iterator[bytes] | None, consume: StreamConsumer | None
    ) -> Json:
        if source := self._profile.volumes.get(volume):
            root = source.host_path
        elif note := self._notes.get(volume):
            root = note.location
        else:
            raise self._not_found(volume)
        return self._dispatch(request | {"root": root}, outgoing, consume)

    def run_helper_for(self, step: Step, mount: Mount, request: Json) -> Json:
        return self._dispatch(request | {"root": mount.host_path}, step=step)

    def _require_no_other(self, wanted: Note) -> None:
        found = self._notes.get(wanted.name)
        if found and not found.has_settings_of(wanted):
            raise ConflictError(f"the volume {quoted(wanted.name)} exists with other settings", hint="use another name")

    def _warn_of_unused_settings(self, *, has_size: bool, has_class_or_access: bool) -> None:
        facts = []
        if has_size:
            facts.append("its size is not enforced")
        if has_class_or_access:
            facts.append("class and access apply on Kubernetes alone")
        if facts:
            self._context.observer.warn_once("folder", f"a volume is a folder here: {', and '.join(facts)}")


def _make_request(notes: Sequence[Note]) -> Json:
    root = notes[0].root
    return {"action": "make", "root": root, "paths": [_below(root, note.location) for note in notes]}


def _remove_request(root: str, folder: str) -> Json:
    return {"action": "remove", "root": root, "path": _below(root, folder)}


def _below(root: str, path: str) -> str:
    return str(PurePosixPath(path).relative_to(root))


def _info(note: Note) -> VolumeInfo:
    return VolumeInfo(
        name=note.name,
        origin="run" if "/" in note.name else "created",
        access="ReadWriteMany",
        size=format_size(note.size) if note.size else None,
        state="ready",
        description=note.description,
        owner=note.owner,
        created=timestamp(note.created),
        location=note.location,
    )
