"""Takes the cluster's place for one local attempt: it starts the replicas, and ends them on a stop or a timeout.
For a job with `restarts`, it also replaces those that are lost.

It outlives the client and runs as a separate script, so it imports nothing of ours. It reads its request from stdin.
"""

from __future__ import annotations

import contextlib
import ctypes
import fcntl
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

GRACE = 10
_PR_SET_PDEATHSIG = 1


def main() -> None:
    request = json.load(sys.stdin)
    lock = os.open(request["lock"], os.O_CREAT | os.O_RDWR, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_SH)  # held while we live, so that others can tell
        Path(request["folder"]).mkdir()
    except FileExistsError:
        return  # another supervisor has this attempt
    if os.fork():
        return
    os.setsid()
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    report = Path(request["report"])
    fresh = report.with_name(".tmp-ending")
    with fresh.open("w") as file:
        file.write(" " * (4096 + 100 * len(request["replicas"])))  # the job may fill the disk, so take the room now
        file.seek(0)
        json.dump(supervise(request), file)
        file.truncate()
    fresh.replace(report)


def supervise(request: dict[str, Any]) -> dict[str, Any]:
    began, cause = time.monotonic(), None
    try:
        processes = {replica["name"]: start(replica, Path(request["folder"])) for replica in request["replicas"]}
    except (OSError, ValueError) as error:
        return {"cause": "error", "error": str(error)}
    first_failure, replacements = None, request["replacements"]
    while True:
        codes = {name: process.poll() for name, process in processes.items()}
        if replacements and (lost := lost_replica(request, codes)):
            replacements -= 1
            with contextlib.suppress(OSError):  # it then counts as failed
                processes[lost["name"]] = start(lost, Path(request["folder"]))
            continue
        failed = (name for name, code in codes.items() if code and name not in request["may_fail"])
        first_failure = first_failure or next(failed, None)
        if None not in codes.values():
            break
        if first_failure:
            cause = "failure"
        elif is_told_to_stop(request):
            cause = "stop"
        elif request["timeout"] and time.monotonic() - began > request["timeout"]:
            cause = "timeout"
        if cause:
            # After a failure the agents end by themselves, unless it came before all of them had started.
            agents_will_end = first_failure and Path(request["started_file"]).exists()
            end(list(processes.values()), delay=GRACE + request["stop_grace"] if agents_will_end else 0)
            break
        time.sleep(0.05)
    exits = {name: exit_code(process) for name, process in processes.items()}
    return {"cause": cause, "first_failure": first_failure, "exits": exits, "seconds": time.monotonic() - began}


def lost_replica(request: dict[str, Any], codes: dict[str, int | None]) -> dict[str, Any] | None:
    """A replica whose agent has exited while the attempt goes on."""
    lost = [each for each in request["replicas"] if codes[each["name"]] and each["name"] not in request["may_fail"]]
    return lost[0] if lost and not Path(request["result_file"]).exists() and not is_told_to_stop(request) else None


def is_told_to_stop(request: dict[str, Any]) -> bool:
    try:
        return Path(request["lock"]).stat().st_mtime == 0 or any(Path(path).exists() for path in request["stop_files"])
    except FileNotFoundError:  # the run has been removed
        return True


def exit_code(process: subprocess.Popen[bytes]) -> int:
    """The code that a shell would report, which is 128 plus the number of a fatal signal."""
    code = process.wait()
    return code if code >= 0 else 128 - code


def start(replica: dict[str, Any], attempt_folder: Path) -> subprocess.Popen[bytes]:
    folder = attempt_folder / replica["name"]
    if folder.exists():  # as on a cluster, a replacement starts in an empty folder
        folder.rename(f"{folder}.lost-{time.time_ns()}")
    folder.mkdir()
    for name, source in replica["inputs"].items():
        (folder / name).symlink_to(source)
    env = {**os.environ, **replica["env"], "PWD": str(folder)}
    with Path(f"{folder}.stdout").open("ab") as out, Path(f"{folder}.stderr").open("ab") as err:
        argv = ["/bin/sh", "-c", replica["script"]]
        return subprocess.Popen(argv, cwd=folder, env=env, stdout=out, stderr=err, preexec_fn=die_with_supervisor)  # noqa: PLW1509


def die_with_supervisor() -> None:
    """If the supervisor is killed, nothing could stop the replicas any more."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM))


def end(processes: list[subprocess.Popen[bytes]], delay: float) -> None:
    for wait, number in ((delay, signal.SIGTERM), (GRACE, signal.SIGKILL)):
        deadline = time.monotonic() + wait
        while time.monotonic() < deadline and any(process.poll() is None for process in processes):
            time.sleep(0.05)
        for process in processes:
            process.send_signal(number)


if __name__ == "__main__":
    main()
