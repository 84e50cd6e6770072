"""Decides when a path is saved, and whether that save may be restored.

Nothing tells us that a checkpoint is complete. It is taken to be so if the command is alive, has no file of it open for
writing, and has not touched it for a while, which covers the gaps between the files of one checkpoint.
"""

import threading
import time
from typing import Dict, Optional, Set

from ..config import log
from .saver import Saver
from .scan import Changed, Scan
from .storage import ArtifactError, Unavailable, explain

QUIET_SECONDS = 2.0
MIN_QUIET_SECONDS = 0.15
MIN_WAIT_SECONDS = 5.0
_POLL_SECONDS = 0.03
_HURRIED_SECONDS = 1.0


class Pauses:
    """Watches the pauses between the changes to a path. All times are in seconds.

    A full pause lasts QUIET_SECONDS. If there is none for `max_wait`, a shorter one is accepted.
    """

    def __init__(self, max_wait: float, started: float) -> None:
        self._max_wait = max_wait
        self._started = started  # when the command started
        self._has_rested = False  # There has been a full pause after a change that the command made.
        self._state: Optional[Dict[str, object]] = None
        self._changed_at = 0.0
        self._busy_for = 0.0  # how long we have watched without seeing a full pause
        self._longest = 0.0
        self._seen_at: Optional[float] = None

    def stop_watching(self) -> None:
        self._seen_at = None

    def is_quiet(self, state: Optional[Dict[str, object]], now: float, idle: float = 0) -> bool:
        """`state` is None while a file is being written. `idle` is the length of the pause by the files' own times."""
        is_watching = self._seen_at is not None
        if self._seen_at is not None:
            self._busy_for += now - self._seen_at
        self._seen_at = now
        if state is None or state != self._state:
            self._state, self._changed_at = state, now
            return False
        pause = now - self._changed_at
        # Even after a long pause we watch for a moment, in case the command has just died with a file half written.
        if pause >= QUIET_SECONDS or (idle >= QUIET_SECONDS and pause >= MIN_QUIET_SECONDS):
            self._busy_for = self._longest = 0
            self._has_rested = self._has_rested or now - max(pause, idle) > self._started
            return True
        if is_watching:
            self._longest = max(self._longest, pause)
        # A job that writes checkpoints more often never pauses for so long. Its longest pauses lie between two of them.
        # But one that has rested before is more likely to be in the middle of a slow checkpoint.
        max_wait = 10 * self._max_wait if self._has_rested else self._max_wait
        return self._busy_for >= max_wait and pause >= max(MIN_QUIET_SECONDS, 0.6 * self._longest)


class Schedule:
    def __init__(self, saver: Saver, workdir: str, every: float, has_ended: threading.Event) -> None:
        self._saver = saver
        self._workdir = workdir
        self._every = every
        self._has_ended = has_ended  # set as soon as the command exits, or is told to
        self._max_wait = max(every, MIN_WAIT_SECONDS)
        self._pauses = Pauses(self._max_wait, time.monotonic())
        self._logged: Set[str] = set()

    def save_while_running(self) -> None:
        began = time.monotonic()
        while not self._has_ended.wait(min(max(0.0, began + self._every - time.monotonic()), _HURRIED_SECONDS)):
            if time.monotonic() < began + self._every:
                continue
            began = time.monotonic()
            try:
                self._save_when_quiet()
            except (ArtifactError, OSError) as error:
                self._log_once(f"{self._failure(error)}; its last save is kept, and saving goes on")
            self._pauses.stop_watching()

    def hurry(self) -> None:
        """The command is about to be killed, and may be writing its last checkpoint."""
        self._every = min(self._every, _HURRIED_SECONDS)

    def save_at_end(self, is_good: bool, max_outage: float) -> Scan:
        """Save what the command has left. Raises ArtifactError."""
        deadline = time.monotonic() + max_outage
        while True:
            try:
                scan = Scan(self._workdir, self._saver.path)
                self._saver.refresh()
                # If the job has removed the path on purpose, an earlier save must not bring it back.
                if scan.found or (is_good and self._saver.has_save and not scan.refused):
                    self._saver.save(scan, is_good)
                return scan
            except Changed:
                raise ArtifactError(f"the artifact {self._saver.path} still changes after the command's end") from None
            except (ArtifactError, OSError) as error:
                if not isinstance(error, Unavailable) or time.monotonic() > deadline:
                    raise ArtifactError(self._failure(error)) from None
                self._log_once(f"{self._failure(error)}; trying again")
                time.sleep(2)

    def _save_when_quiet(self) -> None:
        deadline = time.monotonic() + 2 * self._max_wait
        while True:
            began = time.monotonic()
            try:
                if self._try_to_save(is_overdue=began > deadline):
                    return
            except Changed:
                self._pauses.is_quiet(None, time.monotonic())
            # Scanning a large folder must not take much of the job's CPU.
            if self._has_ended.wait(min(max(_POLL_SECONDS, 5 * (time.monotonic() - began)), self._every)):
                return

    def _try_to_save(self, is_overdue: bool) -> bool:
        scan = Scan(self._workdir, self._saver.path)
        for refusal in scan.refused:
            self._log_once(refusal)
        if not scan.found or self._saver.is_saved(scan):
            return True
        logs, writers = scan.logs_and_writers()
        state = scan.state(logs)
        is_good = self._pauses.is_quiet(None if writers else state, time.monotonic(), scan.idle_seconds(logs))
        if not is_good and not is_overdue:
            return False
        if not is_good:
            why = f"{writers[0]} stays open for writing, and is not named like a log" if writers else "it never rests"
            self._log_once(f"for now {self._saver.path} is saved only for `fetch`, and not to be restored: {why}")

        def confirm() -> bool:
            return Scan(self._workdir, self._saver.path).state(logs) == state and not self._has_ended.is_set()

        self._saver.save(scan, is_good, logs, confirm)
        return True

    def _failure(self, error: Exception) -> str:
        why = explain(error) if isinstance(error, OSError) else error
        return f"cannot save the artifact {self._saver.path}: {why}"

    def _log_once(self, text: str) -> None:
        if text not in self._logged:
            self._logged.add(text)
            log(text)
