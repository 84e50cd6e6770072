"""How a task instance maps to runs. This module does not need Airflow."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from yarnsubmit.api.client import Client
from yarnsubmit.api.jobs import document_and_settings
from yarnsubmit.api.run import Run
from yarnsubmit.context import Context
from yarnsubmit.model.status import LIVE
from yarnsubmit.runner.connect import connect
from yarnsubmit.runner.find import list_runs
from yarnsubmit.runner.operations import submit_document
from yarnsubmit.runner.submit import SubmitOptions
from yarnsubmit.targets.registry import open_target

if TYPE_CHECKING:
    from yarnsubmit.api.jobs import AnyJob
    from yarnsubmit.api.log_lines import LogLine
    from yarnsubmit.model.history import RunSummary

STOP_REASON = "its Airflow task was ended"


@dataclass(frozen=True)
class TaskId:
    """A task instance's run id is `PREFIX-NUMBER`. The number is the same for all retries, and grows with a clear."""

    prefix: str
    number: int

    @classmethod
    def of(cls, task: Any) -> TaskId:
        """Airflow raises `max_tries` when a task is cleared, and at no other time."""
        map_index = -1 if task.map_index is None else task.map_index
        identity = json.dumps([task.dag_id, task.task_id, task.run_id, map_index])
        return cls(f"airflow-{hashlib.sha256(identity.encode()).hexdigest()[:12]}", task.max_tries)

    @property
    def run_id(self) -> str:
        return f"{self.prefix}-{self.number}"


class TaskRuns:
    """The runs of one task instance."""

    def __init__(self, client: Client, job: AnyJob, params: Mapping[str, object] | None, task: TaskId) -> None:
        self._document, self._settings = document_and_settings(job, params)
        self._choice, self._target = connect(client.where, Context(), self._document)
        self._task = task
        self.folder = str(self._document.folder)  # where the search for the profile file starts

    def start(self, *, is_first_try: bool) -> Run:
        """Attach to the task's run if it is live or has succeeded. Otherwise submit it, or give it a new attempt."""
        earlier = [] if is_first_try else self._list()
        for run in earlier:
            if run.run_id != self._task.run_id and run.state in LIVE:  # it must not go on beside its successor
                self._handle(run.name).stop(reason="its Airflow task was cleared")
        for run in earlier:
            # The job is not compared, since a deployment between two tries must not start it a second time.
            if run.run_id == self._task.run_id and run.state in (*LIVE, "succeeded"):
                self._target.context.observer.note(f"an earlier try has submitted {run.name}; attaching to it")
                return self._handle(run.name)
        options = SubmitOptions(rerun=not is_first_try)
        state = submit_document(
            self._document, self._settings, self._choice, self._target, None, run_id=self._task.run_id, options=options
        )
        return self._handle(state.run.name)

    def stop(self) -> None:
        """Stop the task's live runs. This is used before `start` has returned, while the run's name is not known."""
        for run in self._list():
            if run.state in LIVE:
                self._handle(run.name).stop(reason=STOP_REASON)

    def _list(self) -> list[RunSummary]:
        # A signal handler may call this in the middle of a request, so it has connections of its own.
        target = open_target(self._choice.profile, Context())
        return [run for run in list_runs(target) if run.run_id.startswith(f"{self._task.prefix}-")]

    def _handle(self, name: str) -> Run:
        return Run(self._choice.profile, name)


def format_line(line: LogLine) -> str:
    return f"[{'/'.join(filter(None, (line.step, line.replica)))}] {line.text}"
