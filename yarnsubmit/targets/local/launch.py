"""Starts the supervisor of a local attempt, and tells it what to run."""

from __future__ import annotations

import hashlib
import json
import subprocess
import sys
from collections.abc import Iterator, Mapping
from importlib.resources import files

from yarnsubmit.agent.requests import STOP_NOW
from yarnsubmit.errors import RefusedError
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Role
from yarnsubmit.model.record import Run
from yarnsubmit.planning.agent_archive import agent_archive, agent_name
from yarnsubmit.planning.artifact_settings import artifact_settings
from yarnsubmit.planning.launch import AGENT, agent_settings, identity, inputs, is_shell_variable, launch_script
from yarnsubmit.targets.base import NotLaunched
from yarnsubmit.targets.local.paths import AttemptPaths
from yarnsubmit.targets.local.store import FolderStore
from yarnsubmit.targets.outcome import affects_outcome

_NOT_INHERITED = ("TF_CONFIG", "YARNSUBMIT_OUTPUT")  # they are set if this client runs inside another job


def start_supervisor(run: Run, store: FolderStore, paths: AttemptPaths, environ: Mapping[str, str]) -> None:
    """Does nothing if the attempt already has a supervisor."""
    step = run.step
    stop_file = run.key_prefix + STOP_NOW if step.stop_grace else run.key("stop")  # the agent gives the grace period
    request = {
        "folder": str(paths.folder),
        "lock": str(paths.lock),
        "report": str(paths.report),
        "started_file": str(paths.record / run.key("started")),
        "stop_files": [str(paths.record / name) for name in (stop_file, run.key("abort"))],
        "result_file": str(paths.record / run.key("result")),
        "timeout": step.cluster_timeout,
        "stop_grace": step.stop_grace or 0,
        "replacements": step.max_replacements,
        "may_fail": [replica.name for replica in step.replicas() if not affects_outcome(step, replica.role)],
        "replicas": [replica for role in step.roles for replica in _replicas(run, role, store)],
    }
    # It runs from a copy, because yarnsubmit may be upgraded or removed while the job runs.
    source = files(__package__).joinpath("supervisor.py").read_bytes()
    script = store.upload(f"supervisor-{hashlib.sha256(source).hexdigest()}.py", [source])
    done = subprocess.run(
        [sys.executable, "-I", str(script)],
        input=json.dumps(request).encode(),
        env={name: value for name, value in environ.items() if name not in _NOT_INHERITED},
        cwd="/",
        capture_output=True,
        start_new_session=True,
    )
    if not paths.folder.exists():
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise NotLaunched(RefusedError(f"cannot start local processes: {last_line}"))


def _replicas(run: Run, role: Role, store: FolderStore) -> Iterator[Json]:
    links = {AGENT: str(store.upload(agent_name(), [agent_archive()]))}
    for item in inputs(role):
        if item.upload.kind == "remote":  # a secret's file
            links[item.name] = item.upload.source
        else:
            links[item.name] = str(store.uploads / item.upload.stored_name) + (".d" if item.unpack else "")
    record = {"store": {"folder": str(store.folder(run.name))}, "prefix": run.key_prefix}
    agent = agent_settings(run.step, role) | record | {"host": "127.0.0.1"}
    agent |= artifact_settings(run.name, run.step, store.artifacts_folder, in_container=False)
    late_env = {name: value for name, value in role.env.items() if is_shell_variable(name)}
    early_env = {name: value for name, value in role.env.items() if name not in late_env}
    script = launch_script(role, agent=agent, late_env=late_env, python=sys.executable)
    for index in range(role.replicas):
        env = early_env | identity(run.plan.run_id, run.step, role, str(index))
        yield {"name": f"{role.name}-{index}", "inputs": links, "env": env, "script": script}
