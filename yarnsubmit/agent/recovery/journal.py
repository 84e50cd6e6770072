"""The state of an attempt that has `restarts`, which must outlive any container.

It is a series of numbered documents, each of which holds the whole state and can be written only once. So of two
agents that want to make the next change, one finds that it is too late.
"""

import re
import time
from typing import Callable, Iterable, TypeVar

from ..config import Json, log
from ..store import FolderGone, Store, StoreError
from ..wire import random_text

T = TypeVar("T")

VERSION = 1
_ENTRY = re.compile(r"journal-([0-9]+)\.json")
_RETRY_SECONDS = 2


def entry_name(number: int) -> str:
    return f"journal-{number}.json"


def last_entry(names: Iterable[str]) -> int:
    return max((int(match.group(1)) for match in map(_ENTRY.fullmatch, names) if match), default=0)


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.number = 0  # of the last entry that we know
        self.state: Json = {
            "lead": None,  # its address and key
            "started": 0,  # the number of generations
            "failures": [],  # one for each generation that has failed
            "running": {},  # for each replica, the container in which its command may still run
            "used": {},  # for each replica, the container in which it last started
            "replaced": [],
            "result": None,
        }

    @property
    def is_running(self) -> bool:
        return bool(self.state["started"] > len(self.state["failures"]))

    def refresh(self) -> None:
        """Raises StoreError."""
        number = last_entry(self._store.list())
        state = self._store.read(entry_name(number)) if number > self.number else None
        if state:
            self.number, self.state = number, state
        elif number > self.number:
            raise StoreError(f"{entry_name(number)} has gone")

    def append(self, retry_for: float, **changes: object) -> bool:
        """Return False if another agent has added an entry since the last that we knew. Raises StoreError."""
        entry = {**self.state, **changes, "version": VERSION, "writer": random_text()}
        stored = retry_store(lambda: self._store.create(entry_name(self.number + 1), entry, max_outage=0), retry_for)
        if stored["writer"] != entry["writer"]:
            return False
        self.number, self.state = self.number + 1, entry
        return True


def retry_store(work: Callable[[], T], seconds: float) -> T:
    """Repeat `work` while the store fails. Only the store knows what has run, and a guess could run the job twice."""
    deadline = time.monotonic() + seconds
    has_logged = False
    while True:
        try:
            return work()
        except StoreError as error:
            if isinstance(error, FolderGone) or time.monotonic() >= deadline:
                raise
            if not has_logged:
                has_logged = True
                log(f"waiting for the run's record: {error}")
        time.sleep(_RETRY_SECONDS)
