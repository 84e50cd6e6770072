"""`Client`: the commands that start and find runs."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Mapping
from dataclasses import fields
from datetime import timedelta
from itertools import islice
from typing import TYPE_CHECKING

from yarnsubmit.api.jobs import document_and_settings
from yarnsubmit.api.run import Run
from yarnsubmit.api.values import parameter_text, parameter_texts, require_choice, seconds_of
from yarnsubmit.context import Context
from yarnsubmit.errors import UsageError
from yarnsubmit.loading.choice import Where
from yarnsubmit.loading.report import name_hint
from yarnsubmit.model.history import RunSummary
from yarnsubmit.model.scalars import quoted
from yarnsubmit.model.status import State
from yarnsubmit.runner.connect import connect
from yarnsubmit.runner.find import find_run, list_runs
from yarnsubmit.runner.operations import render_document, submit_document
from yarnsubmit.runner.submit import IfRunning, OnInterrupt, SubmitOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from yarnsubmit.api.jobs import AnyJob
    from yarnsubmit.api.keywords import WhereKeys


class Client:
    """Works on one cluster. It takes the keywords of `Where`, holds no connection, and may be shared by threads."""

    def __init__(self, **where: Unpack[WhereKeys]) -> None:
        known = [field.name for field in fields(Where)]
        for name in where.keys() - known:
            raise UsageError(f"Client has no keyword {quoted(name)}", hint=name_hint(name, known))
        if isinstance(address := where.get("resource_managers"), str):
            where["resource_managers"] = [address]
        self.where = Where(**where)

    def __repr__(self) -> str:
        return f"Client({', '.join(f'{key}={value!r}' for key, value in vars(self.where).items() if value)})"

    def render(self, job: AnyJob, *, params: Mapping[str, object] | None = None, run_id: str | None = None) -> str:
        """Return the native documents that `submit` would send. This needs no cluster."""
        document, settings = document_and_settings(job, params)
        choice, target = connect(self.where, Context(), document)
        return render_document(document, settings, choice, target, run_id=run_id)

    def submit(
        self,
        job: AnyJob,
        *,
        params: Mapping[str, object] | None = None,
        run_id: str | None = None,
        rerun: bool = False,
        rerun_from: str | None = None,
        resume_from: str | None = None,
        if_running: IfRunning = "allow",
    ) -> Run:
        """Start the job, or attach to the run that has this id. Returns once the cluster has the run."""
        options = _options(rerun, rerun_from, resume_from, if_running)
        document, settings = document_and_settings(job, params)
        choice, target = connect(self.where, Context(), document)
        state = submit_document(document, settings, choice, target, None, run_id=run_id, options=options)
        return Run(choice.profile, state.run.name)

    def submit_from(
        self,
        run: Run | str,
        *,
        params: Mapping[str, object] | None = None,
        run_id: str | None = None,
        rerun: bool = False,
        rerun_from: str | None = None,
        resume_from: str | None = None,
        if_running: IfRunning = "allow",
    ) -> Run:
        """Run the job of an earlier run again, with the code and the packages that it has recorded."""
        from yarnsubmit.runner.replay import submit_again

        options = _options(rerun, rerun_from, resume_from, if_running)
        name = run.name if isinstance(run, Run) else run
        choice, target = connect(self.where, Context())
        state = submit_again(name, parameter_texts(params), choice, target, None, run_id=run_id, options=options)
        return Run(choice.profile, state.run.name)

    def sweep(
        self,
        job: AnyJob,
        grid: Mapping[str, Iterable[object]],
        *,
        params: Mapping[str, object] | None = None,
        run_id: str | None = None,
        parallel: int = 4,
        rerun: bool = False,
        sort: str | None = None,
        on_interrupt: OnInterrupt = "stop",
    ) -> builtins.list[RunSummary]:
        """Run the job once for each combination of the grid's values, and return when all runs have ended."""
        from yarnsubmit.runner.sweep.grid import MAX_RUNS
        from yarnsubmit.runner.sweep.running import SweepOptions, sweep

        require_choice("on_interrupt", on_interrupt, OnInterrupt)
        texts = {}
        for name, values in grid.items():
            if isinstance(values, str | bytes) or not isinstance(values, Iterable):
                raise UsageError(f"the grid needs a list of values for {quoted(name)}")
            texts[name] = [parameter_text(name, value) for value in islice(values, MAX_RUNS + 1)]
        document, settings = document_and_settings(job, params)
        choice, target = connect(self.where, Context(), document)
        options = SweepOptions(run_id, parallel, rerun, sort, on_interrupt)
        result = sweep(document, settings, texts, choice, target, options)
        if result.error:
            raise result.error
        return result.runs

    def run(self, name: str) -> Run:
        """Return the run of this name, or a job's newest run. Raises NotFoundError if there is none."""
        choice, target = connect(self.where, Context())
        return Run(choice.profile, find_run(target, name).name)

    def list(self, job: str | None = None, *, state: State | Iterable[State] = ()) -> builtins.list[RunSummary]:
        """Return the runs, newest first: all of them, or only those of one job or in some states."""
        states = [state] if isinstance(state, str) else [*state]
        for each in states:
            require_choice("state", each, State)
        return list_runs(connect(self.where, Context())[1], job, states)

    def prune(self, older_than: timedelta | str, *, dry_run: bool = False) -> builtins.list[str]:
        """Delete the runs that ended that long ago, and the uploads that no run needs. Returns the runs' names."""
        from yarnsubmit.runner.remove import prune

        if not isinstance(older_than, timedelta | str) or "M" in str(older_than):
            raise UsageError('older_than must be a timedelta, or a duration in lower case such as "7d"')
        return prune(connect(self.where, Context())[1], seconds_of("older_than", older_than), dry_run=dry_run)


def _options(rerun: bool, rerun_from: str | None, resume_from: str | None, if_running: IfRunning) -> SubmitOptions:
    require_choice("if_running", if_running, IfRunning)
    return SubmitOptions(rerun, if_running, rerun_from=rerun_from, resume_from=resume_from)
