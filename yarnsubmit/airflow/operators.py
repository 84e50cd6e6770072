"""The operator that runs a job."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from yarnsubmit.airflow.compat import BaseOperator, conf

if TYPE_CHECKING:
    from yarnsubmit.airflow.tasks import TaskRuns
    from yarnsubmit.api.jobs import AnyJob
    from yarnsubmit.api.run import Run


class YarnsubmitOperator(BaseOperator):
    """Runs a job, streams its logs, and returns its outputs.

    :param job: The path of a job file (templated), or a `Job`.
    :param parameters: Values for the job's `params` (templated).
    :param yarnsubmit_conn_id: A connection whose extra holds keywords of `Where` (templated).
    :param where: Keywords of `Where`, such as `{"profile": "prod"}` (templated). They outrank the connection's.
    :param deferrable: Wait in the triggerer, so that the task holds no worker slot while the job runs.
    :param poll_interval: The seconds between two polls of a deferred task.
    """

    template_fields: Sequence[str] = ("job", "parameters", "yarnsubmit_conn_id", "where")
    template_fields_renderers = {"parameters": "json", "where": "json"}
    ui_color = "#ffe9b3"

    def __init__(
        self,
        *,
        job: AnyJob,
        parameters: Mapping[str, object] | None = None,
        yarnsubmit_conn_id: str | None = None,
        where: Mapping[str, Any] | None = None,
        deferrable: bool = conf.getboolean("operators", "default_deferrable", fallback=False),
        poll_interval: float = 30,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if poll_interval <= 0:
            raise ValueError("poll_interval must be more than 0")
        # A model is kept out of the templated fields, which Airflow stores and shows. It may hold a login.
        is_model = any(kind.__module__.startswith("yarnsubmit.") for kind in type(job).__mro__)
        self._model = job if is_model else None
        self.job: Any = f"<{type(job).__name__}>" if is_model else _plain(job)
        self.parameters = parameters
        self.yarnsubmit_conn_id = yarnsubmit_conn_id
        self.where = {key: _plain(value) for key, value in where.items()} if isinstance(where, Mapping) else where
        self.deferrable = deferrable
        self.poll_interval = poll_interval
        self._runs: TaskRuns | None = None
        self._run: Run | None = None
        self._is_killed = False

    def execute(self, context: Any) -> dict[str, str]:
        from yarnsubmit.airflow.hooks import YarnsubmitHook
        from yarnsubmit.airflow.tasks import TaskId, TaskRuns, format_line

        task = context["ti"]
        client = YarnsubmitHook(self.yarnsubmit_conn_id, self.where).get_conn()
        self._runs = TaskRuns(client, self._model or self.job, self.parameters, TaskId.of(task))
        self._run = self._runs.start(is_first_try=task.try_number <= 1)
        if self._is_killed:  # the signal came while the job was being submitted
            self.on_kill()
        self.log.info("The run is %s", self._run.name)
        if self.do_xcom_push:
            task.xcom_push(key="run_name", value=self._run.name)
        if self.deferrable and not self._is_killed:
            self._defer(self._run.name, self._runs.folder)
        status = self._run.wait(on_line=lambda line: self.log.info("%s", format_line(line)))
        return self.execute_complete(context, {"status": status.model_dump(mode="json")})

    def _defer(self, name: str, folder: str) -> None:
        from yarnsubmit.airflow.triggers import YarnsubmitTrigger

        trigger = YarnsubmitTrigger(name, folder, self.yarnsubmit_conn_id, dict(self.where or {}), self.poll_interval)
        # Airflow 3 does not apply `execution_timeout` to a deferred task by itself.
        self.defer(trigger=trigger, method_name="execute_complete", timeout=self.execution_timeout)

    def execute_complete(self, context: Any, event: Mapping[str, Any]) -> dict[str, str]:
        if "error" in event:
            raise RuntimeError(event["error"])
        status = event["status"]
        for warning in status["warnings"]:
            self.log.warning("%s", warning)
        if status["state"] in ("failed", "stopped", "unknown"):
            how = "has an unknown outcome" if status["state"] == "unknown" else status["state"]
            raise RuntimeError(f"{status['name']} {how}: {status['reason']}")
        if self.do_xcom_push:  # Airflow 2 may have cleared it when the task was resumed
            context["ti"].xcom_push(key="run_name", value=status["name"])
        return dict(status["outputs"])

    def on_kill(self) -> None:
        from yarnsubmit.airflow.tasks import STOP_REASON

        self._is_killed = True
        if self._run:
            self._run.stop(reason=STOP_REASON)
        elif self._runs:
            self._runs.stop()


def _plain(value: object) -> object:
    """Airflow can template and store a path only as text."""
    return os.fspath(value) if isinstance(value, os.PathLike) else value
