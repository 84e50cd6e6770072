"""Shows where each Python process of the command is. stack_hook.py is the part that runs inside those processes."""

import contextlib
import os
import pkgutil
import re
import shutil
import signal
import tempfile
import threading
import time
from typing import Dict, List, Optional

from ..config import log
from ..process_tree import descendants

MAX_BYTES = 2**18  # for one replica
_REPLY_SECONDS = 1  # for one process
_TOTAL_SECONDS = 20
_NOT_ASKED_FOR = "To see its stack in the next run, add `agent: true` to the job file."
_NO_HOOK = (
    "It cannot show its stack, because it was started with -I, -E or -S, or with a PYTHONPATH that replaces ours."
)


class Stacks:
    def __init__(self, cleanup: contextlib.ExitStack, argv: List[str], may_extend_path: bool) -> None:
        """Unless the job has asked for it, PYTHONPATH is set only where neither the job nor a script uses it."""
        self._lock = threading.Lock()
        self._file: Optional[str] = None
        if may_extend_path or ("PYTHONPATH" not in os.environ and os.path.basename(argv[0]).startswith("python")):
            self._install_hook(cleanup)

    def _install_hook(self, cleanup: contextlib.ExitStack) -> None:
        with contextlib.suppress(OSError):  # A job must be able to run in a container in which nothing is writable.
            folder = os.path.realpath(tempfile.mkdtemp(prefix=".yarnsubmit-", dir=os.environ.get("HOME")))
            cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
            with open(os.path.join(folder, "sitecustomize.py"), "wb") as file:
                file.write(pkgutil.get_data(__name__, "stack_hook.py") or b"")
            open(os.path.join(folder, "stacks"), "wb").close()
            self._file = os.path.join(folder, "stacks")

    def variables(self) -> Dict[str, str]:
        own = os.environ.get("PYTHONPATH")
        if not self._file or os.pathsep in self._file:
            return {}
        return {"PYTHONPATH": os.pathsep.join(filter(None, (os.path.dirname(self._file), own)))}

    def dump(self, reaper: int) -> str:
        """Write the stacks to the log, and return them."""
        parts = []
        with self._lock:
            deadline = time.monotonic() + _TOTAL_SECONDS
            for pid in descendants(reaper):
                with contextlib.suppress(OSError):  # It may have exited.
                    parts.append(self._describe(pid, deadline))
        text = "\n".join(parts)[:MAX_BYTES] or "Its command is not running."
        log(f"the processes of this replica:\n{text}")
        return text

    def _describe(self, pid: int, deadline: float) -> str:
        # Only the program's name is shown, because an argument may be a secret.
        with open(f"/proc/{pid}/status", errors="replace") as file:
            status = dict(re.findall(r"(?m)^(Name|State):\s*(.*)$", file.read()))
        heading = f"Process {pid} ({status['Name']}) is {status['State'].partition('(')[2].rstrip(')')}."
        if self._file and self._has_hook(pid):
            stack = _request_stack(pid, self._file) if time.monotonic() < deadline else ""
            return f"{heading}\n{stack}" if stack else f"{heading} It has not answered."
        is_python = os.path.basename(os.readlink(f"/proc/{pid}/exe")).startswith("python")
        return f"{heading} {_NO_HOOK if self._file else _NOT_ASKED_FOR}" if is_python else heading

    def _has_hook(self, pid: int) -> bool:
        """A process that has closed our file would write its stack to whatever now has that descriptor."""
        for number in os.listdir(f"/proc/{pid}/fd"):
            with contextlib.suppress(OSError):
                if os.readlink(f"/proc/{pid}/fd/{number}") == self._file:
                    return True
        return False


def _request_stack(pid: int, path: str) -> str:
    os.truncate(path, 0)
    os.kill(pid, signal.SIGURG)
    deadline = time.monotonic() + _REPLY_SECONDS
    size = 0
    while time.monotonic() < deadline:
        time.sleep(0.05)
        previous, size = size, os.path.getsize(path)
        if size and size == previous:
            break
    with open(path, errors="replace") as file:
        return file.read(MAX_BYTES).strip()
