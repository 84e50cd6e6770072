"""The shell script that starts one replica, the same on every target.

A target gives the replica an empty, writable folder that holds the `inputs` by name, and runs the script there.
"""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from yarnsubmit.model.frameworks import FRAMEWORKS
from yarnsubmit.model.plan import REPLICA_FOLDER, Role, Step, Upload
from yarnsubmit.model.web_addresses import hdfs_path
from yarnsubmit.planning.environment import environment_lines
from yarnsubmit.planning.packages.activation import python_lines

AGENT = "agent.pyz"

_PLAIN_WORDS = re.compile(r"""(?:[\w@%+=:,./ \t-]|'[^']*'|"[^"$`\\]*")+""")
_SHELL_BUILTINS = frozenset(
    ". : alias bg break case cd command continue do done echo elif else esac eval exec exit export fc fg fi for "
    "getopts hash if jobs kill local printf pwd read readonly return set shift source test then time times trap type "
    "ulimit umask unalias unset until wait while".split()
)
_SHELL_VARIABLE = re.compile(
    r"_|BASH.*|CDPATH|COLUMNS|DIRSTACK|ENV|EPOCH(REALTIME|SECONDS)|E?UID|FUNCNAME|GROUPS|HISTCMD|HOME|IFS|LINENO|LINES"
    r"|OLDPWD|OPT(ARG|ERR|IND)|PATH|PIPESTATUS|POSIXLY_CORRECT|PPID|PS[0-4]|PWD|S?RANDOM|SECONDS|SHELLOPTS|SHLVL|COMP_.*"
    r"|LD_PRELOAD|LD_LIBRARY_PATH|PYTHONHOME"
)
_SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH")
_FIND_PYTHON = (
    "_yarnsubmit_python=$(command -v python3 || command -v python) || { echo 'yarnsubmit: there is no python3 on PATH "
    "here; several replicas, outputs, artifacts, restarts and the other settings that use the agent need Python 3.6 or "
    "newer in each image' >&2; exit 127; }"
)
_HADOOP = (
    'PATH="$PATH:${HADOOP_HOME:-/usr}/bin"',
    "_yarnsubmit_jars=$(hadoop classpath --glob) || { echo 'yarnsubmit: `hadoop: true` needs Hadoop and Java where "
    "the job runs; set HADOOP_HOME and JAVA_HOME in env' >&2; exit 127; }",
    'export CLASSPATH="${CLASSPATH:+$CLASSPATH:}$_yarnsubmit_jars"',
    'export HADOOP_HDFS_HOME="${HADOOP_HDFS_HOME:-$HADOOP_HOME}"',
    'export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$JAVA_HOME/lib/server:'
    '$JAVA_HOME/jre/lib/amd64/server:$HADOOP_HOME/lib/native"',
)


@dataclass(frozen=True)
class Input:
    name: str
    upload: Upload
    unpack: bool = False


def inputs(role: Role) -> list[Input]:
    """What the target must put in the replica's folder before it runs the script."""
    found = []
    if role.code:
        found.append(Input("code", role.code, unpack=True))
    if role.environment:
        found.append(Input("environment", role.environment, unpack=True))
    if role.package_archive:
        found.append(Input("packages", role.package_archive, unpack=True))
    for number, file in enumerate(role.files.values()):
        if not file.is_hdfs_folder:
            found.append(Input(f"file-{number}", file, unpack=file.kind == "folder"))
    for number, source in enumerate(role.secrets.values()):
        found.append(Input(f"secret-{number}", Upload(kind="remote", source=source)))
    return found


def is_shell_variable(name: str) -> bool:
    """Whether the launch script would change this variable, or be changed by it. If so, it belongs in `late_env`."""
    return bool(_SHELL_VARIABLE.fullmatch(name))


def identity(run_id: str, step: Step, role: Role, index: str) -> dict[str, str]:
    """The variables that every replica gets, on every target."""
    return {
        "YARNSUBMIT_RUN_ID": run_id,
        "YARNSUBMIT_ROLE": role.name,
        "YARNSUBMIT_INDEX": index,
        "YARNSUBMIT_ATTEMPT": str(step.failures + 1),
        "YARNSUBMIT_RESTART": "0",  # the agent counts on from there
        # Without a terminal, Python holds its output back, and loses it if the process is killed.
        "PYTHONUNBUFFERED": role.env.get("PYTHONUNBUFFERED", "1"),
    }


def agent_settings(step: Step, role: Role) -> dict[str, Any]:
    """The agent's settings that are the same on every target. Each target adds where the run's record is."""
    settings: dict[str, Any] = {
        "roles": {each.name: each.replicas for each in step.roles},
        "lead": step.roles[0].name,
        "success": step.success,
        "start_timeout": step.start_timeout,
        "cpus": role.request.cpus,
        "memory": role.request.memory,
        "gpus": role.request.gpus,
    }
    if step.asks_for_agent:
        settings["extend_pythonpath"] = True
    if step.restarts:
        settings["restarts"] = step.restarts.model_dump()
    if step.stop_grace:
        settings["stop_grace"] = step.stop_grace
    if step.agent_timeout:
        settings["timeout"] = step.agent_timeout
    if step.idle_timeout:
        settings["idle_timeout"] = step.idle_timeout
    if step.framework:
        settings["framework"] = step.framework
        if set_by_job := FRAMEWORKS[step.framework].default_variables & {*role.env, *role.secrets}:
            settings["keep_variables"] = sorted(set_by_job)
    if role.hdfs_folders:
        settings["hdfs_folders"] = {name: hdfs_path(url) for name, url in role.hdfs_folders.items()}
    if step.outputs:
        settings["outputs"] = step.outputs
    if step.tensorboard:
        settings["tensorboard"] = {"logdir": role.logdir, "beside_lead": step.tensorboard == "beside_lead"}
    return settings


def argv(role: Role) -> list[str]:
    """The command as a list. A string of plain words runs without a shell, which would keep signals from it."""
    if role.script is None:
        return list(role.argv or ())
    script = role.script.strip(" \t\n")
    if _PLAIN_WORDS.fullmatch(script):
        words = shlex.split(script)
        if words[0] not in _SHELL_BUILTINS and re.fullmatch(r"[\w./][\w./+-]*", words[0]):
            return words
    return ["/bin/sh", "-c", role.script]


def launch_script(
    role: Role,
    *,
    agent: Mapping[str, Any] | None,
    late_env: Mapping[str, str],
    supervise: Callable[[str], str] | None = None,
    python: str | None = None,
) -> str:
    """Build the script, as one line.

    `agent` holds the agent's settings, or is None if the command runs without it. `late_env` holds the variables that
    the target cannot set before the script starts. `supervise` gives the line that runs a command without the agent,
    in place of `exec`. `python` runs the agent, and is looked up on PATH by default.
    """
    lines = ["set -e", 'export HOME="$PWD"', *_working_directory(role), *_exports(role, late_env)]
    words = argv(role)
    if role.workdir and _starts_in_copy(role):
        words = ["/bin/sh", "-c", 'cd "$0" && exec "$@"', _anchored(role.workdir), *words]
    command = shlex.join(_with_variables(words, {k: v for k, v in late_env.items() if k not in _SEARCH_PATHS}))
    if agent is not None:
        settings = shlex.quote(json.dumps(agent, separators=(",", ":")))
        lines.append(f"_yarnsubmit_python={shlex.quote(python)}" if python and not role.python else _FIND_PYTHON)
        lines.append(f'exec "$_yarnsubmit_python" -I -S "$HOME/{AGENT}" {settings} {command}')
    elif supervise:
        lines.append(supervise(command))
    elif command.startswith("-"):
        lines.append(f"exec -- {command}")
    else:
        lines.append(f"exec {command}")
    # Every user's text is in single quotes here, and so is the placeholder.
    return "; ".join(lines).replace(REPLICA_FOLDER, """'"$HOME"'""")


def _exports(role: Role, late_env: Mapping[str, str]) -> list[str]:
    # The search paths come first, because the lines below extend them, and the agent's Python may need them.
    lines = [f"export {name}={shlex.quote(late_env[name])}" for name in _SEARCH_PATHS if name in late_env]
    lines += [f'_yarnsubmit_secret{n}=$(cat "$HOME/secret-{n}")' for n in range(len(role.secrets))]
    lines += environment_lines(role) + python_lines(role)
    if role.hadoop:
        lines += _HADOOP
    lines += [f'export {name}="$_yarnsubmit_secret{n}"' for n, name in enumerate(role.secrets)]
    return lines


def _with_variables(words: list[str], variables: Mapping[str, str]) -> list[str]:
    """Wrap a command so that these variables are set for it alone."""
    if not variables:
        return words
    if "=" in words[0]:  # `env` would take such a program name for a variable.
        words = ["/bin/sh", "-c", 'exec "$@"', "sh", *words]
    return ["/usr/bin/env", *(f"{name}={value}" for name, value in variables.items()), *words]


def _working_directory(role: Role) -> list[str]:
    lines = []
    if role.code or role.files:
        folders = {str(PurePosixPath("work", name).parent) for name in role.files}
        code = str(PurePosixPath("work", role.code_folder or ""))
        lines.append(f"mkdir -p {shlex.join(sorted({code, *folders}))}")
        if role.code:
            lines += [f"cp -R code/. {shlex.quote(code)}", "chmod -R u+w work"]
        for number, name in enumerate(role.files):
            link = shlex.quote(f"work/{name}")
            if role.code:
                lines.append(f"rm -rf {link}")
            lines.append(f'ln -s "$HOME/file-{number}" {link}')
        lines.append("cd ./work")
    if role.workdir and not _starts_in_copy(role):
        lines.append(f"cd {shlex.quote(_anchored(role.workdir))}")
    return lines


def _anchored(workdir: str) -> str:
    """Keep `cd` from taking the path for an option, or from looking it up in CDPATH."""
    return workdir if workdir.startswith(("/", REPLICA_FOLDER)) else f"./{workdir}"


def _starts_in_copy(role: Role) -> bool:
    """Whether `workdir` is in a folder from HDFS, which does not exist until the agent has copied it."""
    copies = [REPLICA_FOLDER, *(name for name, file in role.files.items() if file.is_hdfs_folder)]
    return any(PurePosixPath(role.workdir or "").is_relative_to(copy) for copy in copies)
