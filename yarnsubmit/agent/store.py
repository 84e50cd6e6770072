"""The run's folder, where agents find the lead and leave the result. What decides anything is written only once."""

import abc
import contextlib
import errno
import json
import os
import random
import time
from typing import Callable, Dict, Optional

from .config import Json, log, native_path
from .wire import random_text

# A finished job waits this long for HDFS, unless its timeout ends it first. Its outputs are stored nowhere else.
MAX_OUTAGE_SECONDS = 12 * 3600


class StoreError(Exception):
    """The store cannot be read or written. The text never holds a URL or a token."""


class Outage(StoreError):
    """The store is out of service for now, as HDFS is in safe mode. This may last much longer than other errors."""


class FolderGone(StoreError):
    def __init__(self, message: str = "the run's folder is gone") -> None:
        super().__init__(message)


class Store(abc.ABC):
    is_shared = True  # All agents see the same files.
    poll_seconds = 0.5  # between the lead's looks for requests
    lead_port = 0  # 0 means any free port.
    max_outputs_bytes: Optional[int] = None
    wait_for_latecomers = 0.0  # how long the lead stays after the end, for replicas that have not yet started

    def __init__(self, prefix: str, retry_for: float) -> None:
        self._prefix = prefix
        self._retry_for = retry_for
        self.key = random_text()  # The lead publishes its key, and members prove that they know it.

    def time_to_start(self, limit: float) -> float:
        """How long this agent waits for the others."""
        return limit

    def launch_time(self, listing: Dict[str, float]) -> float:
        """When the attempt was submitted, in seconds since 1970. Each of these files is written after that."""
        names = ("launched.json", "lead.json", "journal-1.json")
        return min([listing[name] for name in names if name in listing], default=time.time())

    def keep_usage(self, name: str, usage: Json) -> None:  # noqa: B027
        """The lead reports the usage of all replicas, unless the store has no room for that."""

    def before_exit(self, code: int) -> int:
        """Clean up just before the agent exits, and return the exit code to use."""
        return code

    def read(self, name: str) -> Optional[Json]:
        """Read a file, without retries. Return None if there is no such file."""
        try:
            data = self._read(self._prefix + name)
            return None if data is None else dict(json.loads(data.decode()))
        except OSError as error:
            raise StoreError(error.strerror) from None
        except (ValueError, TypeError):
            raise StoreError(f"{name} is damaged") from None

    def list(self) -> Dict[str, float]:
        """The attempt's files, each with the time at which it was written. There are no retries."""
        try:
            times = self._list()
        except FileNotFoundError:
            raise FolderGone() from None
        except OSError as error:
            raise StoreError(error.strerror) from None
        return {name[len(self._prefix) :]: time for name, time in times.items() if name.startswith(self._prefix)}

    def replace(self, name: str, document: Json) -> None:
        """Write a report, on which nothing depends, in place of an earlier one. There are no retries."""
        try:
            self._replace(f".tmp-{random_text()}", self._prefix + name, json.dumps(document).encode())
        except OSError as error:
            raise StoreError(error.strerror) from None

    def peek(self, name: str) -> Optional[Json]:
        """Like `read`, but an error counts as a missing file. This suits callers that will ask again."""
        try:
            return self.read(name)
        except StoreError:
            return None

    def create(
        self,
        name: str,
        document: Json,
        max_outage: float = MAX_OUTAGE_SECONDS,
        on_delay: Callable[[], object] = lambda: None,
    ) -> Json:
        """Write the file unless it exists, and return what it then holds: the first writer's document.

        An outage or a full disk is waited out for `max_outage` seconds, and other errors for `retry_for`. `on_delay` is
        called once, if the first try fails.
        """
        outage_deadline = time.monotonic() + max(max_outage, self._retry_for)
        deadline = time.monotonic() + self._retry_for
        pause = 0.2
        is_first_try = True
        while True:
            try:
                return self._try_to_create(name, document)
            except (StoreError, OSError) as error:
                now = time.monotonic()
                is_outage = isinstance(error, Outage) or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
                if is_outage and now < outage_deadline:
                    deadline = now + self._retry_for  # The time for other errors starts when the outage ends.
                elif is_outage or isinstance(error, FolderGone) or now >= deadline:
                    kind = FolderGone if isinstance(error, FolderGone) else StoreError
                    raise kind(f"cannot write {self._prefix}{name}: {error}") from None
                if is_first_try:
                    log(f"cannot write {self._prefix}{name} yet: {error}; trying again")
                    on_delay()
            is_first_try = False
            time.sleep(pause * random.uniform(0.5, 1))
            pause = min(pause * 2, 5)

    def _try_to_create(self, name: str, document: Json) -> Json:
        # If the reply to our rename is lost, the next try finds the name taken and reads our own document.
        if self._create(f".tmp-{random_text()}", self._prefix + name, json.dumps(document).encode()):
            return document
        existing = self.read(name)
        if existing is None:
            raise StoreError("the rename was refused")
        return existing

    @abc.abstractmethod
    def _read(self, name: str) -> Optional[bytes]: ...

    @abc.abstractmethod
    def _list(self) -> Dict[str, float]: ...

    @abc.abstractmethod
    def _replace(self, temporary: str, name: str, data: bytes) -> None: ...

    @abc.abstractmethod
    def _create(self, temporary: str, name: str, data: bytes) -> bool:
        """Write `temporary` with mode 600, and rename it unless the name is taken. Never create the folder."""


class FolderStore(Store):
    def __init__(self, folder: str, prefix: str, retry_for: float) -> None:
        super().__init__(prefix, retry_for)
        self._folder = native_path(folder)

    def _read(self, name: str) -> Optional[bytes]:
        try:
            with open(os.path.join(self._folder, name), "rb") as file:
                return file.read()
        except FileNotFoundError:
            return None

    def _list(self) -> Dict[str, float]:
        times = {}
        for name in os.listdir(self._folder):
            with contextlib.suppress(FileNotFoundError):
                times[name] = os.lstat(os.path.join(self._folder, name)).st_mtime
        return times

    def _replace(self, temporary: str, name: str, data: bytes) -> None:
        self._write(temporary, name, data, os.rename)

    def _create(self, temporary: str, name: str, data: bytes) -> bool:
        try:
            self._write(temporary, name, data, os.link)  # rename() would overwrite an existing file.
        except FileExistsError:
            return False
        return True

    def _write(self, temporary: str, name: str, data: bytes, move: Callable[[str, str], None]) -> None:
        path = os.path.join(self._folder, temporary)
        try:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileNotFoundError:
            raise FolderGone() from None
        try:
            with open(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)  # The next lead may read it after this node's crash.
            move(path, os.path.join(self._folder, name))
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(path)
