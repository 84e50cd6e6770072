"""Run one command and leave nothing of it behind.

The command's parent is a keeper, forked from the agent into a process group of its own. It adopts whatever the command
orphans, and kills it all when its line to the agent closes, which even a SIGKILL of the agent's group brings about.
Nobody starts a new session, so that YARN's memory accounting sees every process.
"""

import contextlib
import errno
import os
import signal
import socket
import subprocess
import time
import traceback
from typing import Callable, ClassVar, Dict, List, Optional, Tuple

from .config import Json, say
from .loop import Loop
from .wire import Link

ENDING_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
PASSED_SIGNALS = (*ENDING_SIGNALS, signal.SIGUSR1, signal.SIGUSR2, signal.SIGQUIT)
PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
UNKILLABLE_AFTER = 5  # seconds; a process stuck in the kernel must not hold up the verdict


def prctl(option: int, value: int) -> None:
    with contextlib.suppress(ImportError, OSError, AttributeError):  # not Linux, or a Python without ctypes
        import ctypes

        ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))


def original_environment() -> Dict[bytes, bytes]:
    try:  # under the C locale, Python adds LC_CTYPE to its own environment
        with open("/proc/self/environ", "rb") as file:
            entries = [entry.partition(b"=") for entry in file.read().split(b"\0")]
        return {name: value for name, equals, value in entries if name and equals}
    except OSError:
        return dict(os.environb)


def signal_descendants(number: int, spared_group: int = -1) -> int:
    """Signal every living process below this one, but for keepers and what they keep. Returns how many."""
    children: Dict[int, List[Tuple[int, int]]] = {}
    with contextlib.suppress(OSError):
        # In a PID namespace that has kept its parent's /proc, the numbers there are other processes'.
        for entry in os.listdir("/proc") if os.readlink("/proc/self") == str(os.getpid()) else []:
            with contextlib.suppress(OSError, ValueError), open(f"/proc/{int(entry)}/stat", "rb") as file:
                _, parent, group = file.read().rpartition(b")")[2].split()[:3]
                children.setdefault(int(parent), []).append((int(entry), int(group)))
    found = [child for child in children.pop(os.getpid(), []) if child[0] not in Command.keepers]
    for pid, group_id in found:
        found.extend(children.pop(pid, []))
        if group_id != spared_group:
            with contextlib.suppress(OSError):
                os.kill(pid, number)
    return len(found)


class Command:
    """The agent's side. Create it before any thread or socket, since it forks."""

    keepers: ClassVar[Dict[int, socket.socket]] = {}

    def __init__(self, kill_after: float) -> None:
        self._socket, keepers_end = socket.socketpair()
        self._keeper = os.fork()
        if self._keeper == 0:
            try:
                for inherited in (self._socket, *self.keepers.values()):
                    inherited.close()
                self.keepers.clear()
                os._exit(Keeper(keepers_end, kill_after).loop.run())
            except BaseException:
                say(traceback.format_exc())
            finally:
                os._exit(70)
        keepers_end.close()
        self.keepers[self._keeper] = self._socket
        self.is_started = self.has_exited = self.has_ended = False
        self.exited_at = float("inf")  # by the keeper, on this machine's monotonic clock

    def attach(self, loop: Loop, on_exit: Callable[[int], object], on_end: Callable[[], object]) -> None:
        """`on_exit` gets the command's exit code at once; `on_end` follows when all that it started is gone too."""
        self._on_exit, self._on_end = on_exit, on_end
        self._link = Link(loop, self._socket, self._on_message, self._on_keeper_gone)

    def start(self, argv: List[str], variables: Dict[str, str]) -> None:
        self.is_started = True
        self._link.send("start", argv=argv, variables=variables)

    def pass_signal(self, number: int) -> None:
        self._link.send("signal", number=number)

    def stop(self, number: int = signal.SIGTERM) -> None:
        """Send this signal, and SIGKILL later. Only the first call counts."""
        self._link.send("stop", number=number)

    def kill_and_wait(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)
            self._socket.settimeout(UNKILLABLE_AFTER + 1)
            while self._socket.recv(4096):
                pass

    def _on_message(self, message: Json) -> None:
        if message["kind"] == "exited":
            self.has_exited, self.exited_at = True, message.get("at", time.monotonic())
            self._on_exit(message["code"])
        else:
            self.has_ended = True
            self._on_end()

    def _on_keeper_gone(self, _why: str) -> None:
        del self.keepers[self._keeper]
        if not self.has_ended:  # the keeper was killed, and its orphans are now ours
            if not self.has_exited:
                self._on_message({"kind": "exited", "code": 128 + signal.SIGKILL})
            deadline = time.monotonic() + UNKILLABLE_AFTER
            while signal_descendants(signal.SIGKILL) and time.monotonic() < deadline:
                time.sleep(0.02)
            self._on_message({"kind": "ended"})


class Keeper:
    def __init__(self, sock: socket.socket, kill_after: float) -> None:
        os.setpgid(0, 0)
        prctl(PR_SET_CHILD_SUBREAPER, 1)
        self.loop = Loop()
        self._kill_after = kill_after
        self._child: Optional[subprocess.Popen[bytes]] = None
        self._is_stopping = False
        self._link = Link(self.loop, sock, self._on_message, lambda _: self._kill())
        self._link.trust()
        self.loop.on_signal(signal.SIGCHLD, lambda _: self._reap())
        for number in PASSED_SIGNALS:  # caught, not ignored: the command would inherit that
            self.loop.on_signal(number, lambda _: None)

    def _on_message(self, message: Json) -> None:
        if message["kind"] == "signal":
            self._signal_group(message["number"])
        elif message["kind"] == "stop":
            self._stop(message["number"])
        elif not self._is_stopping:
            self._start(message["argv"], message["variables"])

    def _start(self, argv: List[str], variables: Dict[str, str]) -> None:
        def prepare() -> None:
            os.setpgid(0, 0)
            prctl(PR_SET_PDEATHSIG, signal.SIGKILL)

        environment = original_environment()
        environment.update({os.fsencode(name): os.fsencode(value) for name, value in variables.items()})
        try:
            self._child = subprocess.Popen(argv, env=environment, close_fds=False, preexec_fn=prepare)  # noqa: PLW1509
        except OSError as error:
            if error.errno == errno.ENOEXEC:  # a script with no #! line, which a shell would run
                self._start(["/bin/sh", "-c", 'exec "$@"', "sh", *argv], variables)
                return
            say(f"cannot run {argv[0]}: {os.strerror(error.errno or 0)}")
            self._link.send("exited", code=127 if isinstance(error, FileNotFoundError) else 126)
            self._end()

    def _signal_group(self, number: int) -> bool:
        with contextlib.suppress(OSError):
            if self._child:
                os.killpg(self._child.pid, number)
                return True
        return False

    def _stop(self, number: int) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            self._signal_group(number)
            self.loop.after(self._kill_after, self._kill)
            self._reap()

    def _kill(self) -> None:
        self.loop.after(UNKILLABLE_AFTER, self._end)
        self._signal_group(signal.SIGKILL)
        if self._reap():
            signal_descendants(signal.SIGKILL)
            self.loop.after(0.05, self._kill)

    def _reap(self) -> bool:
        """Collect the dead, and end if nobody is left. Returns whether anybody is."""
        exited_now = has_children = False
        with contextlib.suppress(ChildProcessError):
            while not has_children:
                pid, status = os.waitpid(-1, os.WNOHANG)
                has_children = pid == 0
                if self._child and pid == self._child.pid:
                    exited_now = True
                    code = 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
                    self._link.send("exited", code=code, at=time.monotonic())
        if not has_children and not self._signal_group(0):
            self._end()
            return False
        if exited_now and self._child:
            signal_descendants(signal.SIGTERM, spared_group=self._child.pid)
            self._stop(signal.SIGTERM)
        return True

    def _end(self) -> None:
        if self.loop.exit_code is None:
            self._link.send("ended")
            self.loop.finish(0)
