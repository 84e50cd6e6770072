"""Run one command, and leave none of its processes behind.

The command's parent is a reaper, which is forked from the agent into a process group of its own. It adopts the
command's orphans, and kills them all when its socket to the agent closes. That happens even if the agent's group gets
SIGKILL. No process starts a new session, so that YARN's memory accounting sees all of them.
"""

import contextlib
import errno
import fcntl
import functools
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from typing import Dict, List, Optional, Tuple

from .config import Json, log
from .loop import Loop
from .process_tree import children_by_parent, program_name, signal_descendants
from .wire import Link

ENDING_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
FORWARDED_SIGNALS = (*ENDING_SIGNALS, signal.SIGUSR1, signal.SIGUSR2, signal.SIGQUIT)
PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
_SHELLS = ("sh", "dash", "bash", "ash", "ksh", "zsh")
MAX_KILL_SECONDS = 5  # A process that is stuck in the kernel must not delay the verdict for longer.


def prctl(option: int, value: int) -> None:
    with contextlib.suppress(ImportError, OSError, AttributeError):  # It needs Linux, and a Python with ctypes.
        import ctypes

        ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))


def _kill_group_at_our_death(group: int) -> None:
    """Leave the kernel to kill a process group, in case the agent and its reaper get SIGKILL together.

    Our death closes both ends of this pipe. The end that is closed last signals the group that its peer has gone.
    """
    with contextlib.suppress(OSError, AttributeError):  # It needs Linux.
        for end in os.pipe():
            fcntl.fcntl(end, fcntl.F_SETOWN, -group)
            fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)


def _original_environment() -> Dict[bytes, bytes]:
    """The environment as it was at the start. Under the C locale, Python adds LC_CTYPE to os.environ."""
    try:
        with open("/proc/self/environ", "rb") as file:
            entries = [entry.partition(b"=") for entry in file.read().split(b"\0")]
        return {name: value for name, equals, value in entries if name and equals}
    except OSError:
        return dict(os.environb)


def _exit_code(status: int) -> int:
    return 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)


class Reaper:
    """Runs in the forked process. It carries out the agent's requests, and exits once the agent has gone."""

    def __init__(self, sock: socket.socket, kill_after: float, has_grace: bool, output: Tuple[int, int]) -> None:
        os.setpgid(0, 0)
        prctl(PR_SET_CHILD_SUBREAPER, 1)
        self.loop = Loop()
        self._link = Link(self.loop, sock, self._on_message, lambda _: self._execution.kill())
        self._link.trust()
        self._new_execution = functools.partial(Execution, self.loop, self._link, kill_after, has_grace, output)
        self._execution = self._new_execution()
        self.loop.on_signal(signal.SIGCHLD, lambda _: self._execution.on_child_signal())
        for number in FORWARDED_SIGNALS:  # They are caught, because the command would inherit SIG_IGN.
            self.loop.on_signal(number, lambda _: None)

    def _on_message(self, message: Json) -> None:
        kind, execution = message["kind"], self._execution
        if kind == "signal":
            execution.signal_group(message["number"])
        elif kind == "stop":
            execution.stop(message["number"], message["seconds"])
        elif kind == "deadline":
            execution.kill_at(message["at"])
        elif kind == "reset":
            execution.is_over = True
            self._execution = self._new_execution()
        else:
            execution.start(message["argv"], message["variables"])


class Execution:
    """One run of the command, inside the reaper."""

    def __init__(self, loop: Loop, link: Link, kill_after: float, has_grace: bool, output: Tuple[int, int]) -> None:
        self._loop = loop
        self._link = link
        self._kill_after = kill_after
        self._has_grace = has_grace
        self._output = output
        self._child: Optional[subprocess.Popen[bytes]] = None
        self._deadline = float("inf")
        self._is_stopping = False
        self._has_signalled_others = False
        self._statuses: Dict[int, Optional[int]] = {}  # of the programs that a shell was running at the stop
        self.is_over = False

    def start(self, argv: List[str], variables: Dict[str, str]) -> None:
        def prepare() -> None:
            os.setpgid(0, 0)
            prctl(PR_SET_PDEATHSIG, signal.SIGKILL)

        if self._is_stopping or self.is_over:
            return
        if time.monotonic() >= self._deadline:
            self._link.send("exited", code=128 + signal.SIGKILL)
            self._end()
            return
        environment = _original_environment()
        environment.update({os.fsencode(name): os.fsencode(value) for name, value in variables.items()})
        stdout, stderr = self._output
        try:
            self._child = subprocess.Popen(
                argv,
                env=environment,
                stdout=stdout,
                stderr=stderr,
                close_fds=False,
                preexec_fn=prepare,  # noqa: PLW1509
            )
            _kill_group_at_our_death(self._child.pid)
        except OSError as error:
            if error.errno == errno.ENOEXEC:  # It is a script with no #! line, which a shell would run.
                self.start(["/bin/sh", "-c", 'exec "$@"', "sh", *argv], variables)
                return
            log(f"cannot run {argv[0]}: {os.strerror(error.errno or 0)}")
            self._link.send("exited", code=127 if isinstance(error, FileNotFoundError) else 126)
            self._end()

    def signal_group(self, number: int) -> bool:
        with contextlib.suppress(OSError):
            if self._child and not self.is_over:
                os.killpg(self._child.pid, number)
                return True
        return False

    def stop(self, number: int, seconds: float) -> None:
        self._loop.after(seconds, self.kill)
        if not self._is_stopping:
            self._is_stopping = True
            if self._child and not self.is_over and self._has_grace:
                self._signal_programs(self._child.pid, number)
            else:
                self.signal_group(number)
            self._reap()

    def _signal_programs(self, group: int, number: int) -> None:
        """A shell dies of the signal at once, so only the programs that it has started show whether they handle it."""
        children = children_by_parent()
        members = {pid: program_name(pid) for each in children.values() for pid, pgid in each if pgid == group}
        shells = [group] if members.get(group) in _SHELLS else []
        for shell in shells:
            for pid, _ in children.get(shell, ()):
                if members.get(pid) in _SHELLS:
                    shells.append(pid)
                elif members.get(pid) != "tee":
                    self._statuses[pid] = None
        if "tee" not in members.values():
            self.signal_group(number)
            return
        for pid, name in members.items():
            if name != "tee":  # It ends with its input. Its death would break the handler's first `print`.
                with contextlib.suppress(OSError):
                    os.kill(pid, number)

    def kill_at(self, deadline: float) -> None:
        def check() -> None:
            if self._deadline == deadline and self._child:
                self.kill()

        self._deadline = deadline
        self._loop.after(deadline - time.monotonic(), check)

    def kill(self) -> None:
        if self.is_over:
            self._exit_if_alone()
            return
        self._loop.after(MAX_KILL_SECONDS, self._end)
        self.signal_group(signal.SIGKILL)
        if self._reap():
            signal_descendants(signal.SIGKILL)
            self._loop.after(0.05, self.kill)

    def on_child_signal(self) -> None:
        if self._child:
            self._reap()

    def _reap(self) -> bool:
        """Reap the children that have exited, and end if none is left. Return whether any is left."""
        has_children = False
        with contextlib.suppress(ChildProcessError):
            while not has_children:
                pid, status = os.waitpid(-1, os.WNOHANG)
                has_children = pid == 0
                if self._child and pid == self._child.pid:
                    # With a return code, `subprocess` does not wait for this id again, when it may be another's.
                    self._child.returncode = code = _exit_code(status)
                    self._link.send("exited", code=code, at=time.monotonic())
                elif pid in self._statuses:
                    self._statuses[pid] = status
        has_group = self.signal_group(0)
        if not has_children and not has_group:
            self._end()
            return False
        # A launcher that has outlived its shell passes our signal on by itself, and nobody must get it twice.
        is_left_to_launcher = self._is_stopping and has_group
        may_signal_others = not is_left_to_launcher and not self._has_signalled_others
        if self._child and self._child.returncode is not None and may_signal_others:
            self._has_signalled_others = True
            signal_descendants(signal.SIGTERM, spared_group=self._child.pid)
            if not self._is_stopping:
                self.stop(signal.SIGTERM, self._kill_after)
        return True

    def _end(self) -> None:
        if not self.is_over:
            self.is_over = True
            kibibytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss if sys.platform == "linux" else 0
            was_clean = bool(self._child and self._child.returncode == 0) or set(self._statuses.values()) == {0}
            self._link.send("ended", was_clean=was_clean, peak_memory_bytes=kibibytes * 1024)
            self._exit_if_alone()

    def _exit_if_alone(self) -> None:
        if not self._link.is_open:
            self._loop.finish(0)
