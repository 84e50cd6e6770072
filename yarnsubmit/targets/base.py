"""What every target offers. A target only places processes. The runner decides what runs, and when."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from yarnsubmit.errors import YarnsubmitError

if TYPE_CHECKING:
    from yarnsubmit.clients.logs import Log
    from yarnsubmit.context import Context
    from yarnsubmit.loading.report import Report
    from yarnsubmit.model.plan import Plan, Step
    from yarnsubmit.model.profile import Profile
    from yarnsubmit.model.record import Run
    from yarnsubmit.model.status import Observation, Replica
    from yarnsubmit.planning.packager import Packager
    from yarnsubmit.records.runs import Records


class NotLaunched(Exception):
    """The cluster has refused an attempt, and it is certain that nothing was started."""

    def __init__(self, error: YarnsubmitError) -> None:
        super().__init__(error)
        self.error = error


class NativeName(NamedTuple):
    """What the cluster will call an attempt."""

    name: str
    earlier_ids: tuple[str, ...] = ()  # of other things that have had this name


class Target(ABC):
    """One kind of cluster. Creating a target sends no request. Optional features are in abilities.py."""

    def __init__(self, profile: Profile, context: Context) -> None:
        self.profile, self.context = profile, context

    # These three work offline.

    def resolve(self, step: Step, queue_option: str | None, report: Report) -> Step:
        """Copy into the step every profile value that `launch` needs, so that any client can start it later."""
        return step

    @abstractmethod
    def check(self, plan: Plan, step: Step, report: Report) -> None:
        """Report every setting that cannot take effect on this target."""

    @abstractmethod
    def render(self, plan: Plan) -> str:
        """Return the native documents. The same plan always gives the same text."""

    # The rest talk to the cluster. Each is safe to repeat, and to call from several clients at once.

    @property
    @abstractmethod
    def records(self) -> Records: ...

    @abstractmethod
    def admit(self, plan: Plan) -> None:
        """Raise an error if this cluster could never run the plan."""

    @abstractmethod
    def stage(self, plan: Plan, packager: Packager, *, keep: bool = False) -> None:
        """Upload what the replicas need, unless it is there already. With `keep`, `prune` must never remove it."""

    @abstractmethod
    def name_attempt(self, plan: Plan, number: int, previous: Run | None) -> NativeName:
        """Choose the name of an attempt. Raises ConflictError if something else has that name."""

    @abstractmethod
    def launch(self, run: Run, *, claimed: bool) -> str | None:
        """Start the attempt unless it has been started. Return its native id, or None if it was stopped first.

        `claimed` says that this client has just made the claim, so no other has tried yet. May raise NotLaunched.
        """

    @abstractmethod
    def observe(self, run: Run) -> Observation:
        """Find out what has become of the attempt. This starts and ends nothing on the cluster."""

    @abstractmethod
    def logs(self, run: Run, replica: Replica) -> Sequence[Log]: ...

    @abstractmethod
    def stop(self, run: Run) -> None:
        """End the attempt, and make sure that a launch which is still on its way starts nothing."""

    def release(self, run: Run) -> None:
        """Free what an ended attempt still holds. This is called only if its outcome has `holds_resources`."""
        self.stop(run)

    @abstractmethod
    def remove(self, run: Run) -> None:
        """Remove everything that an ended attempt has left, except the record."""

    @abstractmethod
    def prune(self, before: float, in_use: Callable[[], Collection[str]]) -> None:
        """Remove uploads that were last used before that time. Call `in_use` as late as possible, and spare those."""
