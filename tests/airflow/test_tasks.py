"""How the tries of a task instance map to runs. These need no Airflow; the release tests use the real one."""

from types import SimpleNamespace

import pytest

from tests.testbed.system import wait_for
from yarnsubmit import Client, Job
from yarnsubmit.airflow.polling import Poller
from yarnsubmit.airflow.tasks import TaskId, TaskRuns

TASK = {"dag_id": "d", "task_id": "t", "run_id": "scheduled__2026-12-25T00:00:00+00:00", "map_index": -1}
COMMAND = 'echo ran >> "$HERE/runs"; until [ -e "$HERE/code" ]; do sleep 0.05; done; exit $(cat "$HERE/code")'


@pytest.fixture
def client(shell):
    client = Client(target="local")
    yield client
    for run in client.list(state=["pending", "running"]):
        client.run(run.name).stop()


@pytest.fixture
def runs(client, tmp_path):
    def of(*, max_tries=1, description=""):
        job = Job(name="a", command=COMMAND, env={"HERE": tmp_path}, description=description)
        return TaskRuns(client, job, None, TaskId.of(SimpleNamespace(**TASK, max_tries=max_tries)))

    return of


def test_each_task_instance_has_its_own_run_id():
    changes = [{}, {"dag_id": "e"}, {"task_id": "u"}, {"run_id": "manual"}, {"map_index": 0}, {"max_tries": 2}]
    ids = [TaskId.of(SimpleNamespace(**{**TASK, "max_tries": 1, **change})).run_id for change in changes]
    assert len(set(ids)) == len(changes)
    assert TaskId.of(SimpleNamespace(**TASK | {"map_index": None}, max_tries=1)).run_id == ids[0]


def test_a_retry_attaches_unless_the_run_has_failed(runs, shell, tmp_path):
    first = runs().start(is_first_try=True)
    assert runs(description="deployed since").start(is_first_try=False).name == first.name
    shell.write("code", "3")
    assert (first.wait().state, (tmp_path / "runs").read_text()) == ("failed", "ran\n")
    shell.write("code", "0")
    for _ in range(2):
        status = runs().start(is_first_try=False).wait()
        assert (status.name, status.state, status.attempt) == (first.name, "succeeded", 2)
    assert runs(max_tries=4).start(is_first_try=False).wait().name != first.name
    assert (tmp_path / "runs").read_text() == "ran\n" * 3


def test_a_cleared_task_stops_the_run_that_was_left_and_a_killed_one_its_own(runs):
    left = runs().start(is_first_try=True)
    new = runs(max_tries=2).start(is_first_try=False)
    assert (left.status().state, new.status().state in ("pending", "running")) == ("stopped", True)
    runs(max_tries=2).stop()
    assert new.status().state == "stopped"


def test_polling_streams_the_output_until_the_outcome(client, tmp_path):
    steps = [{"name": "a", "command": "echo one"}, {"name": "b", "command": "printf two; exit 3"}]
    lines = []
    poller = Poller(client.where, str(tmp_path), client.submit(Job(name="a", steps=steps)).name, lines.append)
    assert wait_for("the outcome", poller.poll, pause=0.05).state == "failed"
    assert lines == ["[a/worker-0] one", "[b/worker-0] two"]
