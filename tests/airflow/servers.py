"""Installs a real Airflow, and runs its servers on the edge node of a site."""

import json
import os
import random
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from tests.docs.test_pages import blocks
from tests.sites import SPECS
from tests.testbed import processes
from tests.testbed.locks import lock
from tests.testbed.system import CHECKOUT, WORK, checked, run, wait_for

VERSIONS = ("2.11.2", "3.3.2")
# Airflow 2 sets an attribute on an object of cryptography's, which newer versions do not allow.
_CONSTRAINTS = {"2.11.2": ["cryptography<46"]}
DAG = "yarnsubmit_example"
_SETTINGS = {
    "CORE__LOAD_EXAMPLES": "False",
    "CORE__DAGS_ARE_PAUSED_AT_CREATION": "False",
    "CORE__PARALLELISM": "1",
    "CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS": "True",
    "API__HOST": "127.0.0.1",
    "API__WORKERS": "1",
    "SCHEDULER__PARSING_PROCESSES": "1",
    "SCHEDULER__JOB_HEARTBEAT_SEC": "2",
    "WORKERS__MIN_HEARTBEAT_INTERVAL": "2",
    "USAGE_DATA_COLLECTION__ENABLED": "False",
}
# Airflow 2 has no API without its web server. These are the calls that its buttons make.
_ON_AIRFLOW_2 = """
import sys
from airflow.models import DagBag
action, dag_id, run_id, task_id = sys.argv[1:]
dag = DagBag(read_dags_from_db=True).get_dag(dag_id)
if action == "fail":
    dag.set_task_instance_state(task_id=task_id, run_id=run_id, state="failed")
else:
    date = dag.get_dagrun(run_id=run_id).execution_date
    dag.clear(task_ids=[task_id], start_date=date, end_date=date)
"""


def installed(version):
    """Return the `bin` folder of an environment with that Airflow and this checkout. Later runs use it again."""
    folder = WORK / f"airflow-{version}"
    with lock(folder.name):
        if not folder.exists():
            run(sys.executable, "-m", "venv", "--without-pip", folder)
        uv = [Path(sys.executable).with_name("uv"), "pip", "install", "--system-certs", "--compile-bytecode"]
        wanted = [f"apache-airflow=={version}", *_CONSTRAINTS.get(version, ()), "--editable", f"{CHECKOUT}[airflow]"]
        run(*uv, "--python", folder / "bin/python", *wanted)
    return folder / "bin"


def environment(programs, home):
    settings = {f"AIRFLOW__{key}": value for key, value in _SETTINGS.items()}
    return settings | {"AIRFLOW_HOME": str(home), "SCARF_ANALYTICS": "false", "PATH": f"{programs}:/usr/bin:/bin"}


class Airflow:
    def __init__(self, site, version):
        self.site, self.is_2, self.home = site, version.startswith("2."), site.folder / "airflow"
        self._programs, self._servers = installed(version), {}
        port = random.randrange(20000, 30000)
        self._url = f"http://127.0.0.1:{port}"
        self.env = site.env | environment(self._programs, self.home)
        self.env |= {
            "AIRFLOW__API__PORT": str(port),
            "AIRFLOW__API__BASE_URL": self._url,
        }
        shutil.copytree(SPECS / "airflow", self.home / "dags")

    def up(self):
        self.run("airflow", "db", "migrate")
        (command,) = blocks("docs/cron-and-oozie.md", "sh", "Airflow")
        command = command.replace("prod", "here").replace("/srv/ml", str(self.site.folder)).replace("\\\n", "")
        self.run(*shlex.split(command))
        self.run("airflow", "dags", "reserialize")
        for name in ("scheduler", "triggerer") if self.is_2 else ("api-server", "scheduler", "triggerer"):
            self.start(name)
        if not self.is_2:
            wait_for("Airflow's API", lambda: self._curl("GET", "/api/v2/version").returncode == 0, 300, pause=2)

    def start(self, name):
        options = [] if name == "api-server" else ["--skip-serve-logs"]
        with (self.home / f"{name}.out").open("a") as log:
            self._servers[name] = subprocess.Popen(
                self.site.command([self._programs / "airflow", name, *options]),
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def shut_down(self, name):
        server = self._servers.pop(name)
        server.terminate()
        server.wait(120)

    def down(self):
        for pid in self._processes():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        for server in self._servers.values():
            server.wait()

    def run(self, program, *words):
        argv = self.site.command([self._programs / program, *words])
        return checked(subprocess.run(argv, env=self.env, capture_output=True, text=True, timeout=600)).stdout

    def trigger(self, run_id, **conf):
        if self.is_2:
            self.run("airflow", "dags", "trigger", DAG, "--run-id", run_id, "--conf", json.dumps(conf))
        else:
            self._call("POST", "dagRuns", {"dag_run_id": run_id, "logical_date": None, "conf": conf})

    def mark_failed(self, run_id, task):
        if self.is_2:
            self.run("python", "-c", _ON_AIRFLOW_2, "fail", DAG, run_id, task)
        else:
            self._call("PATCH", f"dagRuns/{run_id}/taskInstances/{task}", {"new_state": "failed"})

    def clear(self, run_id, task):
        """Wait until the DAG run has ended. A task that is cleared while it ends is never scheduled again."""
        ended = "select id from dag_run where run_id = ? and state in ('success', 'failed')"
        wait_for("the end of the DAG run", lambda: self._query(ended, run_id), 300, pause=1)
        if self.is_2:
            self.run("python", "-c", _ON_AIRFLOW_2, "clear", DAG, run_id, task)
        else:
            body = {"dag_run_id": run_id, "task_ids": [task], "dry_run": False, "only_failed": False}
            self._call("POST", "clearTaskInstances", body)

    def task(self, run_id, task):
        rows = self._query("select * from task_instance where run_id = ? and task_id = ?", run_id, task)
        return rows[0] if rows else {"state": None, "try_number": 0}

    def await_state(self, run_id, task, state, try_number=1):
        def has_it():
            found = self.task(run_id, task)
            has_ended = found["state"] in ("failed", "success", "upstream_failed")
            assert not has_ended or found["state"] == state, f"{task} is {found['state']}\n{self.log(run_id, task)}"
            return (found["state"], found["try_number"]) == (state, try_number)

        wait_for(f"try {try_number} of {task} to be {state}", has_it, 600, pause=1)

    def xcom(self, run_id, task):
        rows = self._query("select key, value from xcom where run_id = ? and task_id = ?", run_id, task)
        return {row["key"]: json.loads(row["value"]) for row in rows}

    def run_names(self):
        return [json.loads(row["value"]) for row in self._query("select value from xcom where key = 'run_name'")]

    def log(self, run_id, task):
        files = sorted(self.home.glob(f"logs/dag_id={DAG}/run_id={run_id}/task_id={task}/*"))
        return "".join(file.read_text() for file in files)

    def kill_task_process(self, run_id, task):
        """The id that Airflow has stored is that of the process which runs the operator."""
        pid = self.task(run_id, task)["pid"]
        assert pid in self._processes()
        os.kill(pid, signal.SIGKILL)

    def _processes(self):
        """The servers that we have started, and their descendants."""
        servers = {server.pid for server in self._servers.values()}

        def is_ours(pid):
            return bool(pid) and (pid in servers or is_ours(processes.parent(pid)))

        return [pid for pid in processes.everyone() if is_ours(pid)]

    def _query(self, statement, *values):
        with closing(sqlite3.connect(self.home / "airflow.db", timeout=60)) as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute(statement, values)]

    def _call(self, method, path, body):
        token = json.loads(checked(self._curl("GET", "/auth/token")).stdout)["access_token"]
        headers = ["-H", f"Authorization: Bearer {token}", "-H", "Content-Type: application/json"]
        checked(self._curl(method, f"/api/v2/dags/{DAG}/{path}", *headers, "-d", json.dumps(body)))

    def _curl(self, method, path, *options):
        argv = ["curl", "-sS", "--fail-with-body", "-X", method, *options, self._url + path]
        return subprocess.run(self.site.command(argv), env=self.site.env, capture_output=True, text=True)
