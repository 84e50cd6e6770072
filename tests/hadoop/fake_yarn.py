"""A ResourceManager and NodeManager that play a script, with the real ones' replies, and a client that never waits."""

import json
from pathlib import Path

from tests.hadoop import servers
from tests.hadoop.files import framed
from tests.hadoop.servers import ACCEPTED, API_VERSION, APP_ID, INFO, Answer, in_turn, java_error
from yarnsubmit.context import Clock, Context
from yarnsubmit.loading.choice import Where
from yarnsubmit.loading.document import parse_document
from yarnsubmit.runner.connect import connect
from yarnsubmit.runner.operations import submit_document
from yarnsubmit.runner.submit import SubmitOptions
from yarnsubmit.runner.wait import Waiter

FORGOTTEN = java_error(404, "NotFoundException", f"java.lang.Exception: app with id: {APP_ID} not found")
_NO_SERVICE = Answer(404, {"diagnostics": "Service a-r not found", "code": 404004})
_MAXIMUM = Answer(200, {"maximum-resource-capability": {"memory": 16384, "vCores": 16}})


def container(attempt, number):
    return f"{APP_ID.replace('application', 'container')}_{attempt:02}_{number:06}"


def master_log(attempt, exit_code=None):
    worker = container(attempt, 2)
    lines = [f"[COMPONENT worker]: Assigned {worker} to component instance worker-0 and launch on host node1.test:8041"]
    if exit_code is not None:
        how = "failed" if exit_code else "succeeded"
        lines += [
            f"[COMPINSTANCE worker-0 : {worker}] {how} without retry, exitStatus=ContainerStatus: "
            f"[ContainerId: {worker}, State: COMPLETE, Diagnostics: , ExitStatus: {exit_code}, IP: null]",
            f"All component finished, exiting Service Master... , final status={how.title()}",
        ]
    return "".join(f"2026-12-25 06:42:08,005 INFO component.Component: {line}\n" for line in lines).encode()


def app(state, final="UNDEFINED", *, attempt=1, diagnostics=""):
    return {
        "id": APP_ID,
        "name": "a-r",
        "state": state,
        "finalStatus": final,
        "diagnostics": diagnostics,
        "runningContainers": 2 if state == "RUNNING" else -1,
        "logAggregationStatus": "DISABLED",
        "amContainerLogs": f"http://node1.test:8042/node/containerlogs/{container(attempt, 1)}/alice",
    }


class Yarn:
    """Each poll of the application gets the next of `polls`, and then the last for ever."""

    def __init__(self, *polls, logs=None):
        self.next_poll = in_turn(*polls)
        self.logs = logs or {}
        self.posts = self.kills = 0

    def __call__(self, seen):
        leaf = seen.path.rpartition("/")[2]
        if seen.path.startswith("/ws/v1/node/"):
            log = self.logs.get(seen.path.split("/")[5]) if leaf == "serviceam-err.txt" else None
            return Answer(200, framed(log, seen.query.get("size"))) if log else java_error(404, "NotFoundException", "")
        if leaf == "services":
            self.posts += 1
            return ACCEPTED
        if leaf == "state":
            self.kills += 1
            self.next_poll = in_turn(app("KILLED", "KILLED", diagnostics="Application killed by user alice"))
            return Answer(200, {"state": "KILLED"})
        if leaf == APP_ID:
            poll = self.next_poll(seen)
            node = {"amHostHttpAddress": seen.headers["Host"]}
            return Answer(200, {"app": poll | node}) if isinstance(poll, dict) else poll
        empty = {key: Answer(200, {key: None}) for key in ("apps", "nodes")}
        return ({"info": INFO, "version": API_VERSION, "new-application": _MAXIMUM} | empty).get(leaf, _NO_SERVICE)


class Client:
    """Submits a job, by default of one replica and with no record."""

    def __init__(self, folder, *resource_managers, environ=None, clock=None, webhdfs=None, **keys):
        self.clock = clock = clock or servers.Clock()
        job = {"name": "a", "command": "true", "timeout": "1d", **keys}
        self._document = parse_document(Path(folder, "job.json"), json.dumps(job).encode())
        context = Context(
            clock=Clock(now=lambda: clock.now, monotonic=lambda: clock.now, sleep=clock.sleep),
            environ={"HADOOP_USER_NAME": "alice", "HOME": str(folder), **(environ or {})},
        )
        where = Where(target="yarn", resource_managers=resource_managers)
        if webhdfs:
            profile = {"target": "yarn", "resource_managers": resource_managers, "webhdfs": [webhdfs]}
            Path(folder, "yarnsubmit.yaml").write_text(json.dumps({"default": "p", "profiles": {"p": profile}}))
            where = Where()
        self._choice, self.target = connect(where, context, self._document)

    def submit(self, *, detach=False, wait_timeout=None):
        waiter = None if detach else Waiter(self.target, wait_timeout)
        return submit_document(
            self._document, {}, self._choice, self.target, waiter, run_id="r", options=SubmitOptions()
        )
