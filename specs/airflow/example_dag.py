"""Trains a model, and then checks it. Copy this folder into your DAG folder, and see docs/cron-and-oozie.md."""

from datetime import datetime, timedelta
from pathlib import Path

from airflow import DAG

from yarnsubmit import Job, Resources
from yarnsubmit.airflow import YarnsubmitOperator

CHECK = """\
set -e
echo "checking the slope $SLOPE"
sleep "$PAUSE"
python3 -c 'import os; print("error=%.3f" % abs(float(os.environ["SLOPE"]) - 3))' > "$YARNSUBMIT_OUTPUT"
"""

with DAG(
    dag_id="yarnsubmit_example",
    start_date=datetime(2026, 1, 1),
    schedule=None,
    params={"epochs": 10, "pause": 5},
    default_args={"yarnsubmit_conn_id": "yarnsubmit_default", "retries": 1, "retry_delay": timedelta(seconds=5)},
):
    train = YarnsubmitOperator(
        task_id="train",
        job=Path(__file__).parent / "regression/job.yaml",
        parameters={"epochs": "{{ params.epochs }}", "day": "{{ dag_run.start_date | ds }}"},
    )
    check = YarnsubmitOperator(
        task_id="check",
        job=Job(
            name="regression-check",
            params={"slope": 0, "pause": 0},
            env={"SLOPE": "${{ params.slope }}", "PAUSE": "${{ params.pause }}"},
            command=CHECK,
            resources=Resources(memory="256Mi"),
            outputs=["error"],
        ),
        parameters={"slope": "{{ ti.xcom_pull(task_ids='train')['slope'] }}", "pause": "{{ params.pause }}"},
        deferrable=True,
        poll_interval=3,
    )
    train >> check
