"""Where run records are kept: any storage that can write a small document exactly once."""

from __future__ import annotations

from abc import ABC, abstractmethod

from yarnsubmit.errors import NotFoundError


class Store(ABC):
    """Holds one record for each run. A record is a set of documents, each under a key."""

    parallel_reads = 1  # how many threads may read records at once

    @abstractmethod
    def make(self, run: str) -> None:
        """Create an empty record that only this user can read, unless the run has one."""

    @abstractmethod
    def create(self, run: str, key: str, data: bytes) -> bool:
        """Write a document unless the key is taken, and return True if this call wrote it.

        Others see all of the document or none of it. Raises NotFoundError if the run has no record.
        """

    @abstractmethod
    def read(self, run: str, key: str) -> bytes | None: ...

    @abstractmethod
    def keys(self, run: str) -> frozenset[str]: ...

    @abstractmethod
    def remove(self, run: str) -> None: ...

    @abstractmethod
    def runs(self) -> dict[str, str]:
        """Map each run's name to a stamp, which changes whenever a document is added."""

    def read_index(self) -> bytes | None:
        """Read the cache of `list`. It may be missing or out of date."""
        return None

    def write_index(self, data: bytes) -> None:  # noqa: B027 (a store that is cheap to list needs no cache)
        pass


class MemoryStore(Store):
    """Keeps records in this process only."""

    def __init__(self) -> None:
        self._runs: dict[str, dict[str, bytes]] = {}

    def make(self, run: str) -> None:
        self._runs.setdefault(run, {})

    def create(self, run: str, key: str, data: bytes) -> bool:
        if run not in self._runs:
            raise NotFoundError(f"there is no record of {run}")
        if key in self._runs[run]:
            return False
        self._runs[run][key] = data
        return True

    def read(self, run: str, key: str) -> bytes | None:
        return self._runs.get(run, {}).get(key)

    def keys(self, run: str) -> frozenset[str]:
        return frozenset(self._runs.get(run, ()))

    def remove(self, run: str) -> None:
        self._runs.pop(run, None)

    def runs(self) -> dict[str, str]:
        return {run: str(len(documents)) for run, documents in self._runs.items()}
