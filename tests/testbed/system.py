"""Folders, programs and waits that every kind of cluster needs."""

import os
import shutil
import subprocess
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
TENSORFLOW = (CHECKOUT / ".venv-tensorflow").resolve()
WORK = Path(os.environ.get("YARNSUBMIT_TESTBED") or "/var/tmp/yarnsubmit-testbed").resolve()
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


class ClusterError(Exception):
    """A cluster did not do what was asked of it."""


def run(*argv, **options):
    """Return the output of a command that must succeed."""
    return checked(subprocess.run([str(word) for word in argv], capture_output=True, text=True, **options)).stdout


def checked(result):
    if result.returncode:
        raise ClusterError(f"{result.args} exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result


def wait_for(what, ready, seconds=180, pause=0.3):
    """Return the first true result of `ready`."""
    deadline = time.monotonic() + seconds
    while not (result := ready()):
        if time.monotonic() > deadline:
            raise ClusterError(f"waited {seconds} s in vain for {what}")
        time.sleep(pause)
    return result


def write_file(path, text, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)
    return path


def write_script(path, body):
    return write_file(path, f"#!/bin/sh\n{body}\n", 0o755)


def system_program(name):
    return shutil.which(name, path=SYSTEM_PATH)
