"""What differs between Airflow 2 and 3."""

from __future__ import annotations

from typing import Any, cast

try:
    import airflow
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("yarnsubmit.airflow needs Airflow; install yarnsubmit[airflow]") from error

IS_AIRFLOW_2 = airflow.__version__.startswith("2.")

if IS_AIRFLOW_2:
    from airflow.models.baseoperator import BaseOperator
else:
    from airflow.sdk import BaseOperator

try:
    from airflow.sdk.bases.hook import BaseHook
except ImportError:  # before Airflow 3.1
    from airflow.hooks.base import BaseHook

try:
    from airflow.sdk.configuration import conf
except ImportError:  # before Airflow 3.2
    from airflow.configuration import conf

__all__ = ["BaseHook", "BaseOperator", "conf", "task_state"]


def task_state(task: Any) -> str | None:
    """Ask Airflow for the current state of a task instance. It is None for one that has been cleared."""
    if IS_AIRFLOW_2:
        return cast("str | None", task.current_state())
    from airflow.sdk.execution_time.task_runner import RuntimeTaskInstance

    states = RuntimeTaskInstance.get_task_states(
        dag_id=task.dag_id, task_ids=[task.task_id], run_ids=[task.run_id], map_index=task.map_index
    )
    return cast("str | None", next(iter(states.get(task.run_id, {}).values()), None))
