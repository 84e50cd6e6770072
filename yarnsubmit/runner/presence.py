"""Tells whether a run that needs a client has one. Each client on a host holds a lock on the run's log there."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from yarnsubmit.errors import YarnsubmitError
from yarnsubmit.model.record import BackgroundClient, Run
from yarnsubmit.runner.state import RunState
from yarnsubmit.targets.base import Target

_OVERDUE_SECONDS = 120  # a waiting client starts what is due well within this time


def recorded_client(target: Target, run: Run) -> BackgroundClient | None:
    with suppress(YarnsubmitError):
        return target.records.read(run, "client", BackgroundClient) if run.has("client") else None
    return None


def has_client(log: Path) -> bool:
    try:
        with log.open("r+b") as file:  # NFS gives this lock only to a writer
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        pass
    return False


@contextmanager
def as_client(target: Target, run: Run) -> Iterator[None]:
    """Hold the lock of the run's background client, so that `status` on this host sees that a client is waiting."""
    with ExitStack() as held:
        if client := recorded_client(target, run):
            with suppress(OSError):
                fcntl.flock(held.enter_context(Path(client.log).open("rb")), fcntl.LOCK_SH)
        yield


def missing_client(target: Target, state: RunState) -> str | None:
    """Return a sentence for `status` if the run will stall because it has no client."""
    run = state.run
    has_more_to_start = not run.is_last_step or run.attempt.failures < run.step.retries
    if state.over or not has_more_to_start or not run.may_go_on:
        return None
    client = recorded_client(target, run)
    needs = f"the run needs a client to go on: yarnsubmit wait {run.name}{target.context.options}"
    if client and client.host == os.uname().nodename:
        if has_client(Path(client.log)):
            return None
        return f"its background client has ended (see {client.log}). Unless another host has taken over, {needs}"
    if state.next_attempt_due and target.context.clock.now() - (state.ended or 0) > _OVERDUE_SECONDS:
        where = f" (its background client logged to {client.log} on {client.host})" if client else ""
        return f"nobody is waiting for it{where}, and {needs}"
    return None
