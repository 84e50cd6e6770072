"""The run's folder, where agents find the lead and leave the verdict. Its files are written once."""

import abc
import json
import os
import random
import time
from typing import Optional

from .config import Json, native_path
from .wire import random_text


class StoreError(Exception):
    """Its text never holds a URL or a token."""


class FolderGone(StoreError):
    def __init__(self) -> None:
        super().__init__("the run's folder is gone")


class Store(abc.ABC):
    lead_port = 0  # any free one
    longest_outputs: Optional[int] = None
    wait_for_latecomers = 0.0

    def __init__(self, prefix: str, patience: float) -> None:
        self._prefix, self._patience = prefix, patience
        self.key = random_text()  # which the lead publishes

    def time_to_start(self, limit: float) -> float:
        """How long this agent waits for the others."""
        return limit

    def leave(self, code: int) -> int:
        """The agent's last act. Returns its exit code."""
        return code

    def read(self, name: str) -> Optional[Json]:
        """One try. None if there is no such file."""
        try:
            data = self._read(self._prefix + name)
            return None if data is None else dict(json.loads(data.decode()))
        except OSError as error:
            raise StoreError(error.strerror) from None
        except (ValueError, TypeError):
            raise StoreError(f"{name} is damaged") from None

    def peek(self, name: str) -> Optional[Json]:
        """For those who will look again: trouble counts as no file."""
        try:
            return self.read(name)
        except StoreError:
            return None

    def create(self, name: str, document: Json) -> Json:
        """Write the file unless it exists, and return what it then holds: the first writer's document."""
        deadline, pause = time.monotonic() + self._patience, 0.2
        while True:
            try:
                # If the reply to our rename is lost, the next round finds the name taken and reads our own document.
                if self._create(f".tmp-{random_text()}", self._prefix + name, json.dumps(document).encode()):
                    return document
                existing = self.read(name)
                if existing is not None:
                    return existing
                raise StoreError("the rename was refused")
            except (StoreError, OSError) as error:
                if isinstance(error, FolderGone) or time.monotonic() >= deadline:
                    raise StoreError(f"cannot write {self._prefix}{name}: {error}") from None
            time.sleep(pause * random.uniform(0.5, 1))
            pause = min(pause * 2, 5)

    @abc.abstractmethod
    def _read(self, name: str) -> Optional[bytes]: ...

    @abc.abstractmethod
    def _create(self, temporary: str, name: str, data: bytes) -> bool:
        """Write `temporary` with mode 600, and give it the name unless that is taken. Never make the folder."""


class FolderStore(Store):
    def __init__(self, folder: str, prefix: str, patience: float) -> None:
        super().__init__(prefix, patience)
        self._folder = native_path(folder)

    def _read(self, name: str) -> Optional[bytes]:
        try:
            with open(os.path.join(self._folder, name), "rb") as file:
                return file.read()
        except FileNotFoundError:
            return None

    def _create(self, temporary: str, name: str, data: bytes) -> bool:
        path = os.path.join(self._folder, temporary)
        try:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileNotFoundError:
            raise FolderGone() from None
        try:
            with open(descriptor, "wb") as file:
                file.write(data)
            os.link(path, os.path.join(self._folder, name))  # rename() would overwrite
            return True
        except FileExistsError:
            return False
        finally:
            os.unlink(path)
