"""The YARN target, which hands each task to the module that does it.

Most imports are inside methods, because `status` needs no rendering and `render` needs no HTTP.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from yarnsubmit.clients.hadoop.site import Site, find_site
from yarnsubmit.errors import CredentialsError, InvalidError, RefusedError
from yarnsubmit.model.record import Run, UnrecordedRun
from yarnsubmit.model.status import Cause, Observation, Replica, Status
from yarnsubmit.records.runs import Records, TransientRecords
from yarnsubmit.targets import outcome
from yarnsubmit.targets.abilities import (
    SupportsArtifacts,
    SupportsDoctor,
    SupportsHdfs,
    SupportsReadingUploads,
    SupportsServices,
    SupportsVolumes,
)
from yarnsubmit.targets.base import NativeName, NotLaunched, Target
from yarnsubmit.targets.yarn.paths import HdfsPaths, scratch_layout
from yarnsubmit.targets.yarn.profile import YarnProfile
from yarnsubmit.volumes.layout import own_mounts

if TYPE_CHECKING:
    from yarnsubmit.agent.artifacts.storage import Storage
    from yarnsubmit.clients.hadoop.connection import Hadoop
    from yarnsubmit.clients.logs import Log
    from yarnsubmit.context import Context
    from yarnsubmit.loading.document import Document
    from yarnsubmit.loading.report import Report
    from yarnsubmit.model.base import Json
    from yarnsubmit.model.plan import Destination, Plan, Step, Upload, YarnfilePlan
    from yarnsubmit.planning.packager import Packager
    from yarnsubmit.targets.doctor import Check
    from yarnsubmit.targets.yarn.launch.hdfs_folders import HdfsFolders
    from yarnsubmit.targets.yarn.launch.posting import Posting
    from yarnsubmit.targets.yarn.launch.uploads import Uploads
    from yarnsubmit.targets.yarn.status.monitor import Monitor
    from yarnsubmit.targets.yarn.volumes.folders import YarnVolumes
    from yarnsubmit.yarnfile.services import Services


class YarnTarget(
    Target,
    SupportsArtifacts,
    SupportsDoctor,
    SupportsHdfs,
    SupportsReadingUploads,
    SupportsServices,
    SupportsVolumes,
):
    profile: YarnProfile

    def __init__(self, profile: YarnProfile, context: Context) -> None:
        super().__init__(profile, context)
        self._known_paths: HdfsPaths | None = None
        self._monitors: dict[tuple[str, type[Plan]], Monitor] = {}

    # Offline.

    def resolve(self, step: Step, queue_option: str | None, report: Report) -> Step:
        from yarnsubmit.targets.yarn.spec.placement import resolve_nodes

        step = step.model_copy(update={"docker_client_config": self.profile.docker_client_config})
        return resolve_nodes(step, self.profile, queue_option, report)

    def check(self, plan: Plan, step: Step, report: Report) -> None:
        from yarnsubmit.targets.yarn.spec.checks import check_step

        check_step(plan, step, self._offline_paths(step), report)

    def render(self, plan: Plan) -> str:
        from yarnsubmit.targets.yarn.spec.documents import format_document, service_document

        return "".join(
            format_document(service_document(plan, step, self._offline_paths(step), number))
            for number, step in enumerate(plan.steps, 1)
        )

    # Runs.

    @cached_property
    def records(self) -> Records:
        from yarnsubmit.targets.yarn.store import HdfsStore

        return Records(HdfsStore(self._hadoop.hdfs), self.context.options) if self._hadoop.hdfs else TransientRecords()

    def find_hdfs_folders(self, plan: Plan) -> Plan:
        return self._hdfs_folders.find(plan) if self._hdfs_folders else plan

    def admit(self, plan: Plan) -> None:
        from yarnsubmit.targets.yarn.launch import admission

        if self._hadoop.hdfs is None:
            admission.check_runs_without_hdfs(plan, self._site)
            warning = "there is no `webhdfs`, so this run has no record and YARN may forget its outcome"
            self.context.observer.warn_once("record", warning)
        if self._hdfs_folders:
            self._hdfs_folders.check_secrets(plan)
        admission.admit(plan, self._hadoop, lambda: self._paths, self.context.observer)
        self._require_created_volumes(plan)
        if self._hdfs_folders:
            self._hdfs_folders.check_destinations(plan, self._paths.home)

    def stage(self, plan: Plan, packager: Packager, *, keep: bool = False) -> None:
        from yarnsubmit.targets.yarn.launch.admission import check_runs_without_hdfs

        if self._uploads:
            self._uploads.stage_files(plan, packager, keep=keep)
            self._uploads.stage_agent(plan)
        else:
            check_runs_without_hdfs(plan, self._site)
        if own_mounts(plan):
            self.volumes.make_for(plan)

    def read_upload(self, run: Run, upload: Upload) -> Iterator[bytes]:
        assert self._hadoop.hdfs  # a run that has uploads has been admitted
        return self._hadoop.hdfs.stream(f"{self._paths.uploads}/{upload.stored_name}")

    def name_attempt(self, plan: Plan, number: int, previous: Run | None) -> NativeName:
        from yarnsubmit.targets.yarn.launch.names import require_available

        name = self._paths.service_name(plan, number)
        return require_available(self._hadoop.rm, name, previous, self.context.options)

    def launch(self, run: Run, *, claimed: bool) -> str | None:
        is_submitter = claimed and run.attempt.number == run.attempt.first
        if self._uploads and not is_submitter:  # this client may be of another release, with another agent
            self._uploads.stage_agent(run.plan)
        try:
            document = self._document(run)
        except InvalidError as error:
            raise NotLaunched(error) from None
        return self._posting(run, lambda: document).launch(claimed=claimed)

    def observe(self, run: Run) -> Observation:
        if app_id := run.native_id or self._posting(run).find():
            from yarnsubmit.targets.yarn.status.queue_rules import overruled_settings

            monitor = self._monitor(run, app_id)
            seen = monitor.observe(run)
            for setting, warning in overruled_settings(run, monitor.watch.app):
                self.context.observer.insist(f"{setting} of {run.name}", warning)
            return seen
        if isinstance(run, UnrecordedRun):
            reason = "it is saved, and was never started"
            return Observation(state="stopped", final=True, cause=Cause.STOPPED, reason=reason)
        return outcome.not_launched(run.step)

    def logs(self, run: Run, replica: Replica) -> Sequence[Log]:
        return self._monitor(run, run.native_id).logs(replica) if run.native_id else ()

    def stop(self, run: Run) -> None:
        app_id = run.native_id
        if app_id is None and not isinstance(run, UnrecordedRun):
            app_id = self._posting(run).fence()
        if app_id:
            self._monitor(run, app_id).stop()

    def release(self, run: Run) -> None:
        if run.native_id and run.outcome:
            self._hadoop.rm.kill(run.native_id, f"The job has {run.outcome.state}")

    def remove(self, run: Run) -> None:
        from yarnsubmit.targets.artifacts import unfinished_copy
        from yarnsubmit.targets.yarn.launch.names import free_name

        free_name(self._hadoop.rm, run)
        if own_mounts(run.plan) or run.attempt.first > 1:
            self.volumes.remove_for(run)
        for destination in run.step.destinations:
            if self._hadoop.hdfs and not destination.volume:
                with suppress(CredentialsError, RefusedError):  # then the agent could not write there either
                    self._hadoop.hdfs.delete(unfinished_copy(run, destination))

    def prune(self, before: float, in_use: Callable[[], Collection[str]]) -> None:
        if self._uploads:
            self.volumes.sweep()
            self._uploads.prune(before, in_use)

    # Artifacts. A run that has any has been admitted, so there is an HDFS.

    def open_artifacts(self, run: Run) -> AbstractContextManager[Storage]:
        from yarnsubmit.targets.yarn.artifacts import HdfsSaves

        assert self._hadoop.hdfs
        return nullcontext(HdfsSaves(self._hadoop.hdfs, self._paths.artifacts(run.name)))

    def saved_artifacts(self, run: Run) -> Iterable[int]:
        from yarnsubmit.targets.artifacts import saved_in
        from yarnsubmit.targets.yarn.artifacts import HdfsSaves

        assert self._hadoop.hdfs
        return saved_in(HdfsSaves(self._hadoop.hdfs.fail_fast(), self._paths.artifacts(run.name)), run)

    def read_marker(self, step: Step, destination: Destination) -> bytes | None:
        from yarnsubmit.targets.artifacts import marker_on_volume
        from yarnsubmit.targets.yarn.artifacts import marker_on_hdfs

        assert self._hadoop.hdfs
        if destination.volume:
            return marker_on_volume(self.volumes, step, destination)
        return marker_on_hdfs(self._hadoop.hdfs, destination)

    # Services.

    @cached_property
    def services(self) -> Services:
        from yarnsubmit.yarnfile.services import Services

        return Services(self._hadoop, self.context.clock, self.context.observer, self.context.options)

    def plan_yarnfile(
        self, document: Document, run_id: str | None, queue: str | None, report: Report
    ) -> YarnfilePlan | None:
        from yarnsubmit.targets.yarn.spec.yarnfile import plan_yarnfile

        return plan_yarnfile(document, self.profile, run_id, queue, report)

    def service_name(self, plan: Plan) -> str:
        return self._paths.service_name(plan, 1)

    def find_service(self, name: str) -> UnrecordedRun | None:
        from yarnsubmit.targets.yarn.status.unrecorded import find_service

        return find_service(self._hadoop.rm, name)

    def list_services(self, recorded: Collection[str]) -> Iterable[Status]:
        from yarnsubmit.targets.yarn.status.unrecorded import list_services

        # The ResourceManager keeps listing deleted runs. Where runs have records, only live services are added to them.
        return list_services(self._hadoop.rm, recorded, live=self._hadoop.hdfs is not None)

    def kill_service(self, native_id: str) -> None:
        self._hadoop.rm.kill(native_id, "Stopped through yarnsubmit")

    # Volumes and `doctor`.

    @cached_property
    def volumes(self) -> YarnVolumes:
        from yarnsubmit.targets.yarn.volumes.folders import YarnVolumes

        return YarnVolumes(self.profile, self.context, self.records, self._hadoop, self._paths)

    def run_volume_path(self, run: str, volume: str) -> str:
        return scratch_layout(self.profile, self._site).of_run(run, volume)

    def created_volume_path(self, name: str) -> str | None:
        return scratch_layout(self.profile, self._site).of_created(name) if self.profile.scratch else None

    def _require_created_volumes(self, plan: Plan) -> None:
        for mount in {mount for _, role in plan.roles() for mount in role.mounts if not mount.made}:
            if mount.name not in self.profile.volumes and mount.host_path == self.created_volume_path(mount.name):
                self.volumes.require_created(mount)

    def doctor(self, plan: Plan | None) -> Iterable[Check]:
        from yarnsubmit.targets.yarn.doctor import Doctor

        return Doctor(self.profile, lambda: self._hadoop, plan, self.context.environ).checks()

    def after_trial(self, run: Run, seen: Observation) -> Iterable[Check]:
        from yarnsubmit.targets.yarn.trial import trial_checks

        return trial_checks(run, seen, self._monitor(run, run.native_id).watch) if run.native_id else ()

    # The parts, each made when it is first needed.

    @cached_property
    def _site(self) -> Site:
        return find_site(self.profile, self.context.environ)

    @cached_property
    def _hadoop(self) -> Hadoop:
        from yarnsubmit.clients.hadoop.connection import Hadoop

        clock = self.context.clock
        return Hadoop(self._site, self.profile, self.context.environ, sleep=clock.sleep, monotonic=clock.monotonic)

    @property
    def _paths(self) -> HdfsPaths:
        self._known_paths = self._known_paths or HdfsPaths.from_cluster(self._hadoop)
        return self._known_paths

    def _offline_paths(self, step: Step) -> HdfsPaths:
        return self._known_paths or HdfsPaths.guessed(self._site, has_principal=bool(step.principal))

    @cached_property
    def _hdfs_folders(self) -> HdfsFolders | None:
        from yarnsubmit.targets.yarn.launch.hdfs_folders import HdfsFolders

        return HdfsFolders(self._hadoop.hdfs, self._site, self.context.observer) if self._hadoop.hdfs else None

    @cached_property
    def _uploads(self) -> Uploads | None:
        from yarnsubmit.targets.yarn.launch.uploads import Uploads

        return Uploads(self._hadoop.hdfs, self._paths, self.context) if self._hadoop.hdfs else None

    def _document(self, run: Run) -> Json:
        from yarnsubmit.targets.yarn.spec.documents import service_document

        return service_document(run.plan, run.step, self._paths, run.attempt.number, run.attempt.native_name)

    def _posting(self, run: Run, document: Callable[[], Json] | None = None) -> Posting:
        from yarnsubmit.targets.yarn.launch.posting import Posting

        document = document or (lambda: self._document(run))
        return Posting(run, self._hadoop.rm, self.records.store, self.context.clock, document)

    def _monitor(self, run: Run, app_id: str) -> Monitor:
        from yarnsubmit.targets.yarn.status.monitor import monitor_for
        from yarnsubmit.targets.yarn.status.watch import Watch

        key = app_id, type(run.plan)  # without its record, the same application counts as a Yarnfile's
        if key not in self._monitors:
            watch = Watch(self._hadoop, self.context.clock, app_id, run.attempt.native_name)
            self._monitors[key] = monitor_for(run, watch, self.records)
        return self._monitors[key]


TARGET = YarnTarget
