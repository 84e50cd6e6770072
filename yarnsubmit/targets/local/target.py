"""The local target. Modules that `status` does not need are imported where they are used."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from yarnsubmit.errors import NotFoundError, RefusedError
from yarnsubmit.model.plan import Destination, Plan, Step, Upload
from yarnsubmit.model.record import Run, UnrecordedRun
from yarnsubmit.model.status import Observation, Replica
from yarnsubmit.planning.names import MAX_NAME_LENGTH, attempt_name
from yarnsubmit.records.agent_reports import AgentResult, TensorBoardAddress
from yarnsubmit.records.runs import DamagedRecord, Records
from yarnsubmit.targets.abilities import SupportsArtifacts, SupportsReadingUploads, SupportsVolumes
from yarnsubmit.targets.base import NativeName, NotLaunched, Target
from yarnsubmit.targets.local.paths import AttemptPaths
from yarnsubmit.targets.local.profile import LocalProfile
from yarnsubmit.targets.local.store import FolderStore, remove_tree
from yarnsubmit.targets.local.verdict import SupervisorReport, judge
from yarnsubmit.targets.outcome import placed_on
from yarnsubmit.volumes.layout import Layout, own_mounts

if TYPE_CHECKING:
    from yarnsubmit.agent.artifacts.storage import Storage
    from yarnsubmit.clients.logs import Log
    from yarnsubmit.loading.report import Report
    from yarnsubmit.planning.packager import Packager
    from yarnsubmit.targets.local.volumes import LocalVolumes

_SUPERVISOR_EXIT_TIMEOUT = 30


class LocalTarget(Target, SupportsArtifacts, SupportsReadingUploads, SupportsVolumes):
    profile: LocalProfile

    @cached_property
    def _store(self) -> FolderStore:
        return FolderStore(self.context.state_folder)

    @cached_property
    def records(self) -> Records:
        return Records(self._store, self.context.options)

    @cached_property
    def volumes(self) -> LocalVolumes:
        from yarnsubmit.targets.local.volumes import LocalVolumes

        return LocalVolumes(self.profile, self.context, self.records, self._store, self._layout)

    @cached_property
    def _layout(self) -> Layout:
        scratch = self.profile.scratch and self.profile.scratch.host_path
        return Layout(scratch, f"uid-{os.geteuid()}") if scratch else Layout(str(self._store.root), None)

    def run_volume_path(self, run: str, volume: str) -> str:
        return self._layout.of_run(run, volume)

    def created_volume_path(self, name: str) -> str | None:
        path = self._layout.of_created(name)
        return path if path and os.path.isdir(path) else None  # noqa: PTH112 (Path raises for a closed folder)

    def check(self, plan: Plan, step: Step, report: Report) -> None:
        from yarnsubmit.targets.local.checks import check_step

        check_step(step, report)

    def render(self, plan: Plan) -> str:
        from yarnsubmit.planning.launch import launch_script

        roles = {}
        for step, role in plan.roles():
            name = f"{step.name}/{role.name}" if step.name else role.name
            script = launch_script(role, agent=None, late_env={})
            roles[name] = {"replicas": role.replicas, "env": role.env, "script": script}
        return json.dumps({"name": plan.name, "roles": roles}, indent=2) + "\n"

    def admit(self, plan: Plan) -> None:
        from yarnsubmit.targets.local.checks import require_paths, settings_not_applied

        for _, role in plan.roles():
            require_paths(role)
        if not_applied := ", ".join(settings_not_applied(plan)):
            self.context.observer.note(f"the local target runs plain processes, and does not apply: {not_applied}")

    def stage(self, plan: Plan, packager: Packager, *, keep: bool = False) -> None:
        from yarnsubmit.planning.launch import inputs

        for upload in plan.uploads:
            content = packager.opener(upload, self.context.observer)
            self._store.upload(upload.stored_name, content())
        for _, role in plan.roles():
            for item in inputs(role):
                if item.unpack:
                    self._store.unpack(item.upload.stored_name)

    def read_upload(self, run: Run, upload: Upload) -> Iterator[bytes]:
        from yarnsubmit.planning.archives import file_stream

        path = self._store.uploads / upload.stored_name
        try:
            yield from file_stream(path, path.stat().st_size)
        except FileNotFoundError:
            raise NotFoundError(f"there is no {path}") from None

    def name_attempt(self, plan: Plan, number: int, previous: Run | None) -> NativeName:
        return NativeName(attempt_name(plan.name, number, MAX_NAME_LENGTH + 8))

    def launch(self, run: Run, *, claimed: bool) -> str | None:
        from yarnsubmit.targets.local.launch import start_supervisor

        paths = self._paths(run)
        if own_mounts(run.plan) and not paths.folder.exists():
            try:
                self.volumes.make_for(run.plan)
            except RefusedError as error:
                raise NotLaunched(error) from None
        start_supervisor(run, self._store, paths, self.context.environ)
        return run.attempt.native_name

    def observe(self, run: Run) -> Observation:
        paths = self._paths(run)
        # Without its record the attempt has no files, and any that are there belong to a later run of that name.
        if isinstance(run, UnrecordedRun) or not paths.folder.exists():
            if run.native_id:
                return Observation(state="unknown", final=True, reason=f"{paths.folder} has been removed")
            return Observation(state="pending", reason="it has not been started yet", replicas=run.step.replicas())
        alive = paths.supervisor_is_alive()  # asked first, because writing the report is the last thing that it does
        report = self._read_report(run)
        seen = judge(run, self.records.read(run, "result", AgentResult), report, alive=alive)
        tensorboard = self.records.read(run, "tensorboard", TensorBoardAddress)
        return seen.with_replicas(placed_on(each, "localhost", each.name) for each in seen.replicas).with_details(
            native_id=run.attempt.native_name,
            seconds=report.seconds if report else self.context.clock.now() - run.attempt.created,
            tensorboard=tensorboard.url if tensorboard else None,
        )

    def logs(self, run: Run, replica: Replica) -> Sequence[Log]:
        from yarnsubmit.targets.local.logs import LocalLog

        folder = self._paths(run).folder
        return [LocalLog(stream, folder / f"{replica.name}.{stream}") for stream in ("stdout", "stderr")]

    def stop(self, run: Run) -> None:
        """The supervisor also watches the record, so one that is still starting will find the request there."""
        self._paths(run).tell_supervisor_to_stop()

    def remove(self, run: Run) -> None:
        """An attempt's files are in its record's folder, which can be removed once the supervisor has exited."""
        from yarnsubmit.targets.artifacts import unfinished_copy

        clock = self.context.clock
        deadline = clock.monotonic() + _SUPERVISOR_EXIT_TIMEOUT
        while self._paths(run).supervisor_is_alive() and clock.monotonic() < deadline:
            clock.sleep(0.05)
        self.volumes.remove_for(run)
        for destination in run.step.destinations:
            with suppress(OSError):
                remove_tree(Path(unfinished_copy(run, destination)))

    def prune(self, before: float, in_use: Callable[[], Collection[str]]) -> None:
        old = [path for path in self._store.uploads.glob("*") if path.lstat().st_ctime < before]
        needed = in_use() if old else ()
        for path in old:
            is_our_program = path.suffix in (".py", ".pyz")  # the supervisor or the agent, which no plan names
            if not is_our_program and path.name.removesuffix(".d") not in needed:
                with suppress(FileNotFoundError):
                    if path.lstat().st_ctime < before:  # a submit may have begun to use it since
                        remove_tree(path)

    def open_artifacts(self, run: Run) -> AbstractContextManager[Storage]:
        from yarnsubmit.agent.artifacts.storage import FolderStorage

        return nullcontext(FolderStorage(self._store.artifacts_folder(run.name)))

    def saved_artifacts(self, run: Run) -> Iterable[int]:
        from yarnsubmit.targets.artifacts import saved_in

        with self.open_artifacts(run) as storage:
            return saved_in(storage, run)

    def read_marker(self, step: Step, destination: Destination) -> bytes | None:
        from yarnsubmit.targets.artifacts import marker_on_volume

        return marker_on_volume(self.volumes, step, destination)

    def _paths(self, run: Run) -> AttemptPaths:
        return AttemptPaths(self._store.folder(run.name), run.attempt.number)

    def _read_report(self, run: Run) -> SupervisorReport | None:
        try:
            return SupervisorReport.model_validate_json(self._paths(run).report.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            raise DamagedRecord(run.name, self._paths(run).report.name, self.context.options) from None


TARGET = LocalTarget
