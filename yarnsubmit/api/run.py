"""`Run`: the commands that work on one run."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from yarnsubmit.api.log_lines import LineSplitter, LogLine, stream_lines
from yarnsubmit.api.values import seconds_of
from yarnsubmit.context import Context
from yarnsubmit.errors import NotFoundError, UsageError, YarnsubmitError
from yarnsubmit.runner.find import find_run
from yarnsubmit.runner.follow import Follower
from yarnsubmit.runner.kill import killing_if_unreadable
from yarnsubmit.runner.logs import read_logs
from yarnsubmit.runner.stop import stop
from yarnsubmit.runner.wait import Waiter
from yarnsubmit.targets.registry import open_target

if TYPE_CHECKING:
    from yarnsubmit.model import record
    from yarnsubmit.model.history import RunDetails
    from yarnsubmit.model.profile import Profile
    from yarnsubmit.model.status import Status
    from yarnsubmit.runner.fetch import Fetched
    from yarnsubmit.targets.base import Target


@dataclass(frozen=True, repr=False)
class Run:
    """A run on a cluster, from `Client.submit` or `Client.run`. Threads may share it."""

    _profile: Profile
    name: str

    def __repr__(self) -> str:
        return f"<Run {self.name} on {self._profile.target}>"

    def __hash__(self) -> int:
        return hash(self.name)

    def status(self) -> Status:
        from yarnsubmit.runner.describe import describe

        target = self._open()
        return describe(target, self._find(target))

    def wait(
        self, timeout: float | timedelta | str | None = None, *, on_line: Callable[[LogLine], object] | None = None
    ) -> Status:
        """Wait for the outcome, and start later steps and retries meanwhile. `on_line` gets each line of output.

        After `timeout` it raises WaitTimeoutError. Neither that nor a KeyboardInterrupt stops the run.
        """
        target = self._open()
        waiter = Waiter(target, None if timeout is None else seconds_of("timeout", timeout))
        if on_line is None:
            return waiter.wait(self._find(target)).status
        with LineSplitter(on_line) as sink:
            waiter.follower = Follower(target, sink)
            return waiter.wait(self._find(target)).status

    def logs(
        self,
        *,
        follow: bool = False,
        tail: int | None = None,
        replicas: Sequence[str] = (),
        step: str | None = None,
        attempt: int | None = None,
    ) -> Generator[LogLine, None, None]:
        """Yield the lines that the replicas have written. With `follow`, go on until the run ends."""
        for name, value, least in (("tail", tail, 0), ("attempt", attempt, 1)):
            if value is not None and not (isinstance(value, int) and value >= least):
                raise UsageError(f"{name} must be a whole number from {least} up")
        names = [replicas] if isinstance(replicas, str) else replicas

        def read(target: Target, sink: LineSplitter) -> None:
            follower = Follower(target, sink, names, step, tail, waits_after_success=True)
            read_logs(follower, self._find(target), attempt=attempt, follow=follow)

        return stream_lines(self._open(), read)

    def fetch(
        self,
        *paths: str,
        to: str | os.PathLike[str] = ".",
        step: str | None = None,
        attempt: int | None = None,
        overwrite: bool = False,
        last_good: bool = False,
    ) -> Fetched:
        """Copy the run's artifacts, or only these paths, to the folder `to`."""
        from yarnsubmit.runner.fetch import fetch

        if not all(isinstance(path, str | os.PathLike) for path in paths):
            raise UsageError('give each path as an argument of its own, as in fetch("a", "b", to="out")')
        target = self._open()
        run = self._find(target)
        return fetch(target, run, Path(to), paths, step=step, attempt=attempt, overwrite=overwrite, last_good=last_good)

    def show(self) -> RunDetails:
        """Return what has run: the parameters, the commands, the code's commit, the attempts and so on."""
        from yarnsubmit.runner.history import details_of

        target = self._open()
        return details_of(target, self._find(target))

    def fetch_code(self, to: str | os.PathLike[str]) -> None:
        """Write the code that the run has sent to a new or empty folder."""
        from yarnsubmit.runner.uploads import write_code

        target = self._open()
        write_code(target, self._find(target), Path(to))

    def stack(self) -> dict[str, str]:
        """Return where the Python processes of each replica are, without disturbing them."""
        from yarnsubmit.runner.stack import request_stacks

        target = self._open()
        return request_stacks(target, self._find(target))

    def stop(self, *, now: bool = False, reason: str = "it was stopped from Python") -> Status:
        """Stop the run, and wait until it has ended. With `now`, the commands do not get their `stop_grace`."""
        target = self._open()
        with killing_if_unreadable(target, self.name):
            return stop(target, self._find(target), reason, now=now).status

    def delete(self) -> None:
        """Stop the run, and remove its record and its artifacts. It is no error if that has been done before."""
        from yarnsubmit.runner.remove import delete

        target = self._open()
        try:
            self._find(target)
        except NotFoundError:
            return
        except YarnsubmitError:
            pass  # `delete` deals with a record that cannot be read
        delete(target, self.name)

    def _find(self, target: Target) -> record.Run:
        """Once this run has been deleted, a job that has the same name must not be taken for it."""
        if (run := find_run(target, self.name)).name != self.name:
            raise NotFoundError(f"{self.name} has been deleted")
        return run

    def _open(self) -> Target:
        """Each call has its own connections, so one thread can stop the run while another waits for it."""
        return open_target(self._profile, Context())
