"""The public functions. `yarnsubmit` re-exports them; docs/library.md describes them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from yarnsubmit.api.jobs import JobFile, document_and_settings
from yarnsubmit.api.values import require_choice
from yarnsubmit.context import Context
from yarnsubmit.errors import InvalidError, UsageError
from yarnsubmit.loading.choice import Where
from yarnsubmit.model.status import Status
from yarnsubmit.runner.connect import connect
from yarnsubmit.runner.find import find_run
from yarnsubmit.runner.operations import render_document, submit_document
from yarnsubmit.runner.prepare import problems
from yarnsubmit.runner.submit import IfRunning, OnInterrupt, SubmitOptions
from yarnsubmit.runner.wait import Waiter

if TYPE_CHECKING:
    from yarnsubmit.api.jobs import AnyJob

_DEFAULT_WHERE = Where()


def load(path: str | os.PathLike[str], *, params: Mapping[str, object] | None = None) -> JobFile:
    """Read a job file or a Yarnfile. Raises InvalidError with every problem that needs no profile to be found."""
    document, settings = document_and_settings(Path(path), params)
    found = problems(document, settings, None, None)
    if any(problem.severity == "error" for problem in found):
        raise InvalidError(found)
    return JobFile(Path(path), settings, document)


def render(job: AnyJob, *, where: Where = _DEFAULT_WHERE, run_id: str | None = None) -> str:
    """Return the native documents that `submit` would send. This needs no cluster."""
    document, settings = document_and_settings(job)
    choice, target = connect(where, Context(), document)
    return render_document(document, settings, choice, target, run_id=run_id)


def submit(
    job: AnyJob,
    *,
    where: Where = _DEFAULT_WHERE,
    run_id: str | None = None,
    detach: bool = False,
    rerun: bool = False,
    if_running: IfRunning = "allow",
    wait_timeout: float | None = None,
    on_interrupt: OnInterrupt = "stop",
    resume_from: str | None = None,
    rerun_from: str | None = None,
) -> Status:
    """Submit, and unless `detach` is set wait for the outcome. A job that fails raises nothing: see `Status.state`."""
    require_choice("if_running", if_running, IfRunning)
    require_choice("on_interrupt", on_interrupt, OnInterrupt)
    document, settings = document_and_settings(job)
    choice, target = connect(where, Context(), document)
    if detach and wait_timeout is not None:
        raise UsageError("wait_timeout has no effect with detach", hint="leave one out")
    waiter = None if detach else Waiter(target, wait_timeout)
    options = SubmitOptions(rerun, if_running, on_interrupt, rerun_from=rerun_from, resume_from=resume_from)
    return submit_document(document, settings, choice, target, waiter, run_id=run_id, options=options).status


def wait(run: str, *, where: Where = _DEFAULT_WHERE, timeout: float | None = None) -> Status:
    """Wait for a run, or a job's newest run. After `timeout` seconds, raise WaitTimeoutError and leave it running."""
    _, target = connect(where, Context())
    return Waiter(target, timeout).wait(find_run(target, run)).status
