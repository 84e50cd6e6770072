"""The agent's side of a command. reaper.py is the other side, which runs in a process of its own."""

import contextlib
import os
import signal
import socket
import time
import traceback
from typing import Callable, ClassVar, Dict, List, Tuple

from .config import Json, log
from .loop import Loop
from .process_tree import signal_descendants
from .reaper import MAX_KILL_SECONDS, Reaper
from .wire import Link


class Command:
    """The agent's handle on a command. It forks the reaper, so create it before any thread or socket."""

    reapers: ClassVar[Dict[int, socket.socket]] = {}

    def __init__(self, kill_after: float, has_grace: bool = False, output: Tuple[int, int] = (1, 2)) -> None:
        """`kill_after` is for the processes that the command leaves behind. `output` is its stdout and stderr."""
        self._socket, reapers_end = socket.socketpair()
        self.reaper = os.fork()
        if self.reaper == 0:
            try:
                for inherited in (self._socket, *self.reapers.values()):
                    inherited.close()
                self.reapers.clear()
                os._exit(Reaper(reapers_end, kill_after, has_grace, output).loop.run())
            except BaseException:
                log(traceback.format_exc())
            finally:
                os._exit(70)
        reapers_end.close()
        self.reapers[self.reaper] = self._socket
        self.has_reaper = True
        self.peak_memory_bytes = 0  # of the largest single process that has ended
        self._clear()

    def _clear(self) -> None:
        self.was_clean = False  # Its processes have ended by themselves, with the exit code 0.
        self.is_started = False
        self.has_exited = False
        self.has_ended = False  # Every process that the command started has exited too.
        self.exited_at = float("inf")  # as the reaper saw it, on this machine's monotonic clock

    @property
    def is_running(self) -> bool:
        return self.is_started and not self.has_ended

    def attach(self, loop: Loop, on_exit: Callable[[int], object], on_end: Callable[[], object]) -> None:
        """`on_exit` gets the command's exit code at once. `on_end` is called when its other processes are gone too."""
        self._on_exit = on_exit
        self._on_end = on_end
        self._link = Link(loop, self._socket, self._on_message, self._on_reaper_gone)

    def start(self, argv: List[str], variables: Dict[str, str]) -> None:
        self.is_started = True
        self._link.send("start", argv=argv, variables=variables)

    def forward_signal(self, number: int) -> None:
        self._link.send("signal", number=number)

    def stop(self, number: int, seconds: float) -> None:
        """Send this signal, and SIGKILL after that time. A later call sends no signal, but can shorten the time."""
        self._link.send("stop", number=number, seconds=seconds)

    def kill_at(self, deadline: float) -> None:
        """Have the reaper kill the command then, even if this process is stalled. A later call replaces the time."""
        self._link.send("deadline", at=deadline)

    def reset(self) -> None:
        """Allow another start. The command must have ended, or not have been started."""
        self._clear()
        self._link.send("reset")

    def kill_and_wait(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)
            self._socket.settimeout(MAX_KILL_SECONDS + 1)
            while self._socket.recv(4096):
                pass

    def _on_message(self, message: Json) -> None:
        if message["kind"] == "exited":
            self.has_exited = True
            self.exited_at = message.get("at", time.monotonic())
            self._on_exit(message["code"])
        else:
            self.has_ended = True
            self.was_clean = message.get("was_clean", False)
            self.peak_memory_bytes = message.get("peak_memory_bytes", 0)
            self._on_end()

    def _on_reaper_gone(self, _why: str) -> None:
        del self.reapers[self.reaper]
        self.has_reaper = False
        if self.has_ended:
            self._on_end()
        else:  # The reaper was killed, and its orphans are now our children.
            if not self.has_exited:
                self._on_message({"kind": "exited", "code": 128 + signal.SIGKILL})
            deadline = time.monotonic() + MAX_KILL_SECONDS
            while signal_descendants(signal.SIGKILL, spared_children=self.reapers) and time.monotonic() < deadline:
                time.sleep(0.02)
            self._on_message({"kind": "ended"})
