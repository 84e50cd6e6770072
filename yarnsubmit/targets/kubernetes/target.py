"""The Kubernetes target.

Each method imports what it needs, so that `status` does not load the rendering and `render` does not load the client.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from yarnsubmit.model.plan import Destination, Plan, Step, Upload
from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Observation, Replica
from yarnsubmit.planning.names import attempt_name
from yarnsubmit.records.runs import Records
from yarnsubmit.targets.abilities import (
    SupportsArtifacts,
    SupportsDiscard,
    SupportsDoctor,
    SupportsExport,
    SupportsMailbox,
    SupportsReadingUploads,
    SupportsVolumes,
)
from yarnsubmit.targets.base import NativeName, Target
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.profile import KubernetesProfile

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from yarnsubmit.agent.artifacts.storage import Storage
    from yarnsubmit.clients.kubernetes.api import Api
    from yarnsubmit.clients.logs import Log
    from yarnsubmit.loading.report import Report
    from yarnsubmit.planning.packager import Packager
    from yarnsubmit.records.mailbox import Mailbox
    from yarnsubmit.targets.doctor import Check
    from yarnsubmit.targets.kubernetes.launch.launcher import Launcher
    from yarnsubmit.targets.kubernetes.spec.rendering import Rendering
    from yarnsubmit.targets.kubernetes.status.watch import Watch
    from yarnsubmit.targets.kubernetes.store import ConfigMapStore
    from yarnsubmit.targets.kubernetes.volumes.claims import KubernetesVolumes


class KubernetesTarget(
    Target,
    SupportsArtifacts,
    SupportsDiscard,
    SupportsDoctor,
    SupportsExport,
    SupportsMailbox,
    SupportsReadingUploads,
    SupportsVolumes,
):
    profile: KubernetesProfile

    @cached_property
    def api(self) -> Api:
        from yarnsubmit.clients.kubernetes.api import Api

        return Api(self.profile, self.context.environ, self.context.clock)

    @cached_property
    def _store(self) -> ConfigMapStore:
        from yarnsubmit.targets.kubernetes.store import ConfigMapStore

        return ConfigMapStore(self.api)

    @cached_property
    def _watches(self) -> dict[str, Watch]:
        return {}

    @cached_property
    def records(self) -> Records:
        return Records(self._store, self.context.options)

    @cached_property
    def volumes(self) -> KubernetesVolumes:
        from yarnsubmit.targets.kubernetes.volumes.claims import KubernetesVolumes

        return KubernetesVolumes(self.profile, self.context, self.api)

    def resolve(self, step: Step, queue_option: str | None, report: Report) -> Step:
        return self._complete_step(step)

    def check(self, plan: Plan, step: Step, report: Report) -> None:
        from yarnsubmit.targets.kubernetes.spec.checks import check_step

        check_step(self._rendering(plan, step, 1), report)

    def render(self, plan: Plan) -> str:
        from yarnsubmit.clients.kubernetes.manifests import as_yaml

        documents = []
        for number, step in enumerate(plan.steps, 1):
            documents += self._rendering(plan, step, number).documents()
        return as_yaml(documents, self.profile.namespace)

    def render_as(self, plan: Plan, form: str) -> str | None:
        from yarnsubmit.clients.kubernetes.manifests import as_yaml
        from yarnsubmit.targets.kubernetes.spec import tfjob

        if form != "tfjob":
            return None
        documents = tfjob.documents(self._rendering(plan, plan.steps[0], 1), self.context.observer.warn)
        return as_yaml(documents, self.profile.namespace)

    def doctor(self, plan: Plan | None) -> Iterable[Check]:
        from yarnsubmit.targets.kubernetes.doctor import Doctor

        return Doctor(self.profile, lambda: self.api, plan).checks()

    def admit(self, plan: Plan) -> None:
        from yarnsubmit.targets.kubernetes.launch.admission import admit

        admit(self.api, self._complete(plan).with_placeholders(), self.context.observer)

    def stage(self, plan: Plan, packager: Packager, *, keep: bool = False) -> None:
        from yarnsubmit.targets.kubernetes.launch.staging import Uploader

        Uploader(self.api, self._complete(plan), packager, self.context.observer, keep).stage()

    def read_upload(self, run: Run, upload: Upload) -> Iterator[bytes]:
        from yarnsubmit.targets.kubernetes.launch.staging import read_upload

        return read_upload(self.api, self._complete(run.plan), upload, self.context.observer)

    def discard(self, name: str) -> None:
        from yarnsubmit.targets.kubernetes.launch.staging import remove_unowned

        if self.api.get("configmaps", names.record_name(name)) is None:
            remove_unowned(self.api, f"{names.RUN}={name}")

    def name_attempt(self, plan: Plan, number: int, previous: Run | None) -> NativeName:
        return NativeName(attempt_name(plan.name, number, names.MAX_ATTEMPT_NAME_LENGTH))

    def launch(self, run: Run, *, claimed: bool) -> str | None:
        return self._launcher(run).launch()

    def observe(self, run: Run) -> Observation:
        from yarnsubmit.targets.kubernetes.status.watch import Watch

        watch = self._watches.setdefault(names.attempt_label(run), Watch(self.api, self._store, self.context.observer))
        return watch.observe(run)

    def logs(self, run: Run, replica: Replica) -> Sequence[Log]:
        from yarnsubmit.clients.kubernetes.logs import PodLog

        has_run = replica.state in ("succeeded", "failed")
        warn = partial(self.context.observer.warn_once, f"rotation of {replica.native_id}")
        return [PodLog(self.api, replica.native_id, names.CONTAINER, owner=replica.name, has_run=has_run, warn=warn)]

    def mailbox(self, run: Run) -> Mailbox:
        from yarnsubmit.targets.kubernetes.status.mailbox import PodMailbox

        return PodMailbox(self.api, run)

    def stop(self, run: Run) -> None:
        from yarnsubmit.targets.kubernetes.launch.ending import end_attempt

        if run.native_id is None:
            self._launcher(run).fence()
        end_attempt(self.api, run)

    def release(self, run: Run) -> None:
        from yarnsubmit.targets.kubernetes.launch.ending import end_attempt

        end_attempt(self.api, run)

    def remove(self, run: Run) -> None:
        """Kubernetes deletes what the record owns. This handles unowned uploads, and claims that other runs use."""
        from yarnsubmit.targets.kubernetes.launch.staging import remove_unowned

        if run.attempt.number == 1:
            remove_unowned(self.api, f"{names.RUN}={run.name}")
            self.volumes.leave_to_other_runs(run.name)

    def prune(self, before: float, in_use: Callable[[], Collection[str]]) -> None:
        from yarnsubmit.targets.kubernetes.launch import package_cache
        from yarnsubmit.targets.kubernetes.launch.staging import remove_unowned

        remove_unowned(self.api, names.RUN, before, spared=self._store.runs())
        package_cache.prune(self.api, before, in_use)

    def open_artifacts(self, run: Run) -> AbstractContextManager[Storage]:
        from yarnsubmit.targets.kubernetes.volumes.artifacts import open_saves

        return open_saves(self.api, self.volumes, run)

    def saved_artifacts(self, run: Run) -> Iterable[int]:
        """Looking would take a helper pod, so once the lead has had its claim, all of them are listed."""
        claim = self.api.get("persistentvolumeclaims", names.artifacts_claim_name(run.name))
        return range(len(run.step.artifacts)) if claim and claim["status"].get("phase") == "Bound" else ()

    def read_marker(self, step: Step, destination: Destination) -> bytes | None:
        from yarnsubmit.targets.artifacts import marker_on_volume

        return marker_on_volume(self.volumes, step, destination)

    def _rendering(self, plan: Plan, step: Step, number: int) -> Rendering:
        from yarnsubmit.targets.kubernetes.spec.rendering import Rendering

        name = self.name_attempt(plan, number, None).name
        return Rendering(plan, self._complete_step(step), name, name)

    def _launcher(self, run: Run) -> Launcher:
        from yarnsubmit.targets.kubernetes.launch.launcher import Launcher

        return Launcher(self.api, self._store, replace(run, plan=self._complete(run.plan)))

    def _complete(self, plan: Plan) -> Plan:
        return plan.with_steps(self._complete_step(step) for step in plan.steps)

    def _complete_step(self, step: Step) -> Step:
        """Give a step the current profile's values unless it has its own. A step from an old record has none."""
        from yarnsubmit.targets.kubernetes.spec.settings import with_settings

        return with_settings(step, self.profile) if step.target_settings is None else step


TARGET = KubernetesTarget
