"""What only some targets can do. A target inherits from each ability that it has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from yarnsubmit.errors import UsageError
from yarnsubmit.records.mailbox import Mailbox, RecordMailbox
from yarnsubmit.targets.base import Target

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from yarnsubmit.agent.artifacts.storage import Storage
    from yarnsubmit.loading.document import Document
    from yarnsubmit.loading.report import Report
    from yarnsubmit.model.plan import Destination, Plan, Step, Upload, YarnfilePlan
    from yarnsubmit.model.record import Run, UnrecordedRun
    from yarnsubmit.model.status import Observation, Status
    from yarnsubmit.targets.doctor import Check
    from yarnsubmit.volumes.base import Volumes
    from yarnsubmit.yarnfile.services import Services


class SupportsVolumes(ABC):
    """The target can make data volumes, and copy files to and from them."""

    @property
    @abstractmethod
    def volumes(self) -> Volumes: ...

    def run_volume_path(self, run: str, volume: str) -> str | None:
        """The path on the nodes of a volume that is made for a run, if it has one. Offline. May raise InvalidError."""
        return None

    def created_volume_path(self, name: str) -> str | None:
        """The path on the nodes that `volume create` would give to this name, if there is one. Offline."""
        return None


class SupportsDiscard(ABC):
    """The target keeps uploads for each run, where they use up a quota. Other targets share them between runs."""

    @abstractmethod
    def discard(self, name: str) -> None:
        """Remove what `stage` has uploaded for the run of this name, unless that run has a record."""


class SupportsServices(ABC):
    """The target runs native Yarnfiles, and can work on services that have no run record."""

    @property
    @abstractmethod
    def services(self) -> Services: ...

    @abstractmethod
    def plan_yarnfile(
        self, document: Document, run_id: str | None, queue: str | None, report: Report
    ) -> YarnfilePlan | None:
        """Check and plan a Yarnfile, offline. Returns None if it has errors."""

    @abstractmethod
    def service_name(self, plan: Plan) -> str:
        """The name under which `find_service` will find the plan's first attempt."""

    @abstractmethod
    def find_service(self, name: str) -> UnrecordedRun | None:
        """Describe the service of this name from what the cluster says, without looking at any record."""

    @abstractmethod
    def list_services(self, recorded: Collection[str]) -> Iterable[Status]:
        """List the services whose name or id is not among those given."""

    @abstractmethod
    def kill_service(self, native_id: str) -> None:
        """End a service without touching any storage, so that it works when the records cannot be reached."""


class SupportsHdfs(ABC):
    """The target's jobs can take folders from HDFS."""

    @abstractmethod
    def find_hdfs_folders(self, plan: Plan) -> Plan:
        """Ask HDFS which of the plan's `files` are folders, and mark them. Raises an error for a missing folder."""


class SupportsArtifacts(ABC):
    """The target keeps a run's artifacts. They must go when its record is removed."""

    @abstractmethod
    def open_artifacts(self, run: Run) -> AbstractContextManager[Storage]:
        """Give access to the run's saves, for reading."""

    @abstractmethod
    def saved_artifacts(self, run: Run) -> Iterable[int]:
        """The positions of the step's artifacts that have a save, for an attempt whose agent could not say."""

    @abstractmethod
    def read_marker(self, step: Step, destination: Destination) -> bytes | None:
        """Read the destination's `_SUCCESS`. Returns b"" if that file is missing, and None if the folder is."""


class SupportsMailbox(ABC):
    """The target's agents cannot reach the run record, so it has another way to exchange documents with them."""

    @abstractmethod
    def mailbox(self, run: Run) -> Mailbox: ...


class SupportsReadingUploads(ABC):
    """The target can give back the code and files that a run has sent."""

    @abstractmethod
    def read_upload(self, run: Run, upload: Upload) -> Iterator[bytes]:
        """Yield the bytes that `stage` has stored. Raises NotFoundError if they have been removed."""


class SupportsExport(ABC):
    """The target can write a job in a form that another tool submits."""

    @abstractmethod
    def render_as(self, plan: Plan, form: str) -> str | None:
        """Return the documents, or None if the target does not know this form."""


class SupportsDoctor(ABC):
    """The target has checks of its own for `doctor`."""

    @abstractmethod
    def doctor(self, plan: Plan | None) -> Iterable[Check]:
        """Check that the cluster can be used, and for this plan if one is given. It starts no job."""

    def after_trial(self, run: Run, seen: Observation) -> Iterable[Check]:
        """Check what only this target can learn from the trial job of `doctor --run`."""
        return ()


def with_hdfs_folders(target: Target, plan: Plan) -> Plan:
    return target.find_hdfs_folders(plan) if isinstance(target, SupportsHdfs) else plan


def mailbox_of(target: Target, run: Run) -> Mailbox:
    return target.mailbox(run) if isinstance(target, SupportsMailbox) else RecordMailbox(target.records.store, run)


def artifacts_of(target: Target) -> SupportsArtifacts:
    if not isinstance(target, SupportsArtifacts):
        raise UsageError(f"the {target.profile.target} target cannot keep artifacts")
    return target


def volumes_of(target: Target) -> Volumes:
    if not isinstance(target, SupportsVolumes):
        raise UsageError(f"the {target.profile.target} target cannot manage volumes")
    return target.volumes


def services_of(target: Target) -> Services:
    if not isinstance(target, SupportsServices):
        raise UsageError(f"only YARN has services, and this is the {target.profile.target} target")
    return target.services
