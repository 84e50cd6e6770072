"""What the library needs from its caller: an observer for messages and progress, a clock and the environment."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yarnsubmit.errors import Problem
    from yarnsubmit.model.status import Status

_log = logging.getLogger("yarnsubmit")


class Observer:
    """Receives messages and progress. This class logs them, and the command line's subclass prints them."""

    def __init__(self) -> None:
        self._warned: set[str] = set()

    def note(self, text: str) -> None:
        _log.info("%s", text)

    def warn(self, text: str) -> None:
        _log.warning("%s", text)

    def warn_once(self, topic: str, text: str) -> None:
        if topic not in self._warned:
            self._warned.add(topic)
            self.warn(text)

    def insist(self, topic: str, text: str) -> None:
        """Warn once that a setting has not taken effect. This is shown even where other warnings are not."""
        self.warn_once(topic, text)

    def problem(self, problem: Problem) -> None:
        """Report a warning about a file."""
        self.warn(str(problem))

    def transfer(self, label: str, total: int) -> Callable[[int], None]:
        """Announce a transfer of `total` bytes, with a label such as "uploading src".

        Call the result, from any thread, with the size of each piece that has been moved.
        """
        lock = threading.Lock()
        done = 0

        def advance(count: int) -> None:
            nonlocal done
            with lock:
                done += count
                self.progress(label, done, total)

        advance(0)
        return advance

    def progress(self, label: str, done: int, total: int) -> None:
        """Report how far a transfer has got. A caller that keeps its own count may call this directly."""

    def status(self, status: Status) -> None:
        _log.debug("%s is %s", status.name, status.state)


@dataclass(frozen=True)
class Clock:
    now: Callable[[], float] = time.time
    monotonic: Callable[[], float] = time.monotonic
    sleep: Callable[[float], object] = time.sleep


@dataclass(frozen=True)
class Context:
    observer: Observer = field(default_factory=Observer)
    clock: Clock = field(default_factory=Clock)
    environ: Mapping[str, str] = field(default_factory=lambda: os.environ)
    # The flags that name this cluster, as in ` --profile prod`. A message appends them to a command that it suggests.
    options: str = ""

    @property
    def state_folder(self) -> Path:
        """Where the local target keeps its runs, and where installed packages are cached."""
        if chosen := self.environ.get("YARNSUBMIT_STATE_DIR"):
            return Path(chosen).absolute()
        default = os.path.expanduser("~/.local/state")  # noqa: PTH111 (Path may raise)
        return Path(self.environ.get("XDG_STATE_HOME") or default, "yarnsubmit").absolute()
