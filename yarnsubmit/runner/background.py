"""The client that `submit --detach` leaves behind, to start a run's later steps and retries."""

from __future__ import annotations

import fcntl
import json
import logging
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from yarnsubmit.context import Context
from yarnsubmit.errors import UnreachableError, YarnsubmitError
from yarnsubmit.model.record import BackgroundClient, Run
from yarnsubmit.runner.polling import OUTAGE_VARIABLE
from yarnsubmit.runner.presence import has_client
from yarnsubmit.runner.wait import Waiter
from yarnsubmit.targets.base import Target
from yarnsubmit.targets.registry import open_target

_OUTAGE_LIMIT = 24 * 3600  # nobody would start it again
_READY = b"ready"
# It must find this very yarnsubmit, however our own interpreter has found it.
_START = f"import json, sys; sys.path[:] = json.loads(sys.argv[1]); import {__name__} as client; client.main()"

_log = logging.getLogger("yarnsubmit")


def start_client(target: Target, run: Run) -> None:
    """Start the client, unless this host has one for the run. It outlives this process and the user's login."""
    context = target.context
    log = _logs_folder(context) / f"{run.name}.{run.attempt.first}.{round(run.attempt.submitted)}.log"
    try:
        if not has_client(log):
            _spawn(target, run, log)
    except OSError as error:
        raise UnreachableError(
            f"{run.name} has been submitted, but the client for its later steps and retries did not start: {error}",
            hint=f"go on with: yarnsubmit wait {run.name}{context.options}",
        ) from None
    with suppress(YarnsubmitError):  # it only helps `status` to notice that the client has died
        target.records.of(run).add("client", BackgroundClient(host=os.uname().nodename, log=str(log)))
    context.observer.note(f"a background client starts the later steps and retries; it logs to {log}")


def prune_logs(context: Context, before: float) -> None:
    for log in _logs_folder(context).glob("*.log"):
        with suppress(OSError):
            if log.stat().st_mtime < before and not has_client(log):
                log.unlink()


def _logs_folder(context: Context) -> Path:
    return context.state_folder / "clients"


def _spawn(target: Target, run: Run, log: Path) -> None:
    context = target.context
    context.state_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    log.parent.mkdir(mode=0o700, exist_ok=True)
    with log.open("a+b") as file:
        fcntl.flock(file, fcntl.LOCK_SH)  # the client inherits this lock, and holds it until it exits
        started = subprocess.run(
            [sys.executable, "-I", "-c", _START, json.dumps(sys.path), run.name],
            input=pickle.dumps((target.profile, context.options, run)),
            stdout=subprocess.PIPE,
            stderr=file,
            env={OUTAGE_VARIABLE: str(_OUTAGE_LIMIT), **context.environ},
            start_new_session=True,
        )
    if started.stdout != _READY:
        raise OSError(f"see {log}")


def main() -> None:
    profile, options, run = pickle.load(sys.stdin.buffer)
    target = open_target(profile, Context(options=options))
    if os.fork():  # Our parent waits for this half, and so has no child left to reap.
        os.write(1, _READY)
        os._exit(0)
    os.dup2(2, 1)
    logging.basicConfig(format="%(asctime)s %(message)s")
    _log.setLevel(logging.INFO)
    _log.info("process %d is waiting for %s", os.getpid(), run.name)
    try:
        status = Waiter(target).wait(run).status
        _log.info("%s %s%s", status.name, status.state, f": {status.reason}" if status.reason else "")
    except YarnsubmitError as error:
        _log.error("error: %s", error)
