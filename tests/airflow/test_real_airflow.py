"""The example DAG, on real Airflow servers and the real YARN."""

import copy

import pytest

from tests.airflow.servers import VERSIONS, Airflow
from tests.sites import on
from tests.testbed.system import ClusterError, wait_for

pytestmark = pytest.mark.release
OTHER_DAG = """
from datetime import datetime, timedelta
from airflow import DAG
from yarnsubmit import Job
from yarnsubmit.airflow import YarnsubmitOperator

fails_once = Job(name="flaky", command='[ -e "$MARK" ] || { touch "$MARK"; exit 3; }', params={"mark": ""},
                 env={"MARK": "${{ params.mark }}"})
common = {"where": {"target": "local"}, "retry_delay": timedelta(0)}
with DAG("other", start_date=datetime(2026, 1, 1), schedule=None, default_args=common):
    marks = [{"mark": __file__ + ".{{ ti.map_index }}"}] * 2
    flaky = YarnsubmitOperator.partial(task_id="flaky", job=fails_once, retries=1).expand(parameters=marks)
    slow = Job(name="slow", command="sleep 300")
    flaky >> YarnsubmitOperator(task_id="slow", job=slow, execution_timeout=timedelta(seconds=5))
"""


@pytest.fixture(params=VERSIONS)
def airflow(request, site):
    servers = Airflow(site, request.param)
    try:
        servers.up()
        yield servers
    finally:
        servers.down()
        for run in site.run("list", "--state", "running", "--state", "pending", "-o", "json").json:
            if run["name"] in servers.run_names():
                site.run("stop", run["name"])


def applications(site, airflow, run_id, task):
    """Those of one task instance, with the ones from before it was cleared."""
    return named(site, airflow.xcom(run_id, task)["run_name"].rpartition("-")[0]).apps()


def named(site, name):
    """The site, for finding the applications that have this text in their name."""
    other = copy.copy(site)
    other.name = name
    return other


def await_line(airflow, run_id, task, text):
    def has_come():
        assert airflow.task(run_id, task)["state"] not in ("failed", "up_for_retry"), airflow.log(run_id, task)
        return text in airflow.log(run_id, task)

    wait_for(f"{text!r} in the log of {task}", has_come, 600, pause=1)


def await_stopped(site, name):
    wait_for(f"{name} to be stopped", lambda: site.status(name)["state"] == "stopped", 120, pause=3)
    assert site.status(name)["reason"] == "its Airflow task was ended"
    wait_for("its application to end", lambda: not named(site, name).live_apps(), 60)
    assert [app["finalStatus"] for app in named(site, name).apps()] == ["KILLED"]


@pytest.mark.parametrize("version", VERSIONS)
def test_mapped_tasks_a_retry_after_a_failure_and_a_timeout(site, version):
    """`dags test` runs the tasks in one process, with no servers."""
    airflow = Airflow(site, version)
    site.write("airflow/dags/other.py", OTHER_DAG)
    airflow.run("airflow", "db", "migrate")
    airflow.run("airflow", "dags", "reserialize")
    with pytest.raises(ClusterError, match="exited with 1") as failure:
        airflow.run("airflow", "dags", "test", "other")
    runs = sorted((run["job"], run["state"], run["attempt"]) for run in site.run("list", "-o", "json").json)
    assert runs == [("flaky", "succeeded", 2), ("flaky", "succeeded", 2), ("slow", "stopped", 1)], str(failure.value)


@on("yarn-3.4.2")
def test_the_example_dag(site, airflow):
    """This is one test, since Airflow takes a minute to start."""
    first, second = (f"{site.name}-{number}" for number in (1, 2))

    # The task's process is killed, and the retry attaches.
    airflow.trigger(first, epochs=25, pause=600)
    await_line(airflow, first, "train", "[worker-0] epoch 2 of 20")
    airflow.kill_task_process(first, "train")
    airflow.await_state(first, "train", "success", try_number=2)
    assert "attaching" in airflow.log(first, "train")
    assert len(applications(site, airflow, first, "train")) == 1
    slope = airflow.xcom(first, "train")["return_value"]["slope"]
    assert float(slope) == pytest.approx(3, abs=0.1)

    # A deferred task outlives its triggerer, and its job is stopped when the task is marked failed.
    airflow.await_state(first, "check", "deferred")
    name = airflow.xcom(first, "check")["run_name"]
    line = f"[worker-0] checking the slope {slope}"
    await_line(airflow, first, "check", line)
    airflow.shut_down("triggerer")
    assert site.status(name)["state"] == "running"
    airflow.start("triggerer")
    wait_for("the new triggerer", lambda: airflow.log(first, "check").count(line) > 1, 300, pause=1)
    airflow.mark_failed(first, "check")
    await_stopped(site, name)

    # A whole run succeeds, and a task that has succeeded runs again when it is cleared.
    airflow.trigger(second, epochs=4, pause=0)
    airflow.await_state(second, "check", "success")
    assert 0 <= float(airflow.xcom(second, "check")["return_value"]["error"]) < 0.2
    airflow.clear(second, "check")
    wait_for("the second try", lambda: airflow.task(second, "check")["try_number"] == 2, 300, pause=1)
    airflow.await_state(second, "check", "success", try_number=2)
    assert len(applications(site, airflow, second, "check")) == 2

    # A task that is marked failed on its worker stops its job.
    third = f"{first}-long"
    airflow.trigger(third, epochs=600)
    await_line(airflow, third, "train", "[worker-0] epoch 1 of 20")
    name = airflow.xcom(third, "train")["run_name"]
    airflow.mark_failed(third, "train")
    await_stopped(site, name)
