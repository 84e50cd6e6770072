"""Where the saves of one run are kept: a flat folder of files that never change."""

import abc
import contextlib
import os
import shutil
from typing import Callable, Dict, Generator, Iterable

BLOCK_BYTES = 2**20
Content = Callable[[], Iterable[bytes]]  # It is called again if a write has to be repeated.


class ArtifactError(Exception):
    """An artifact cannot be saved, restored or published. The text is for the user."""


class Unavailable(ArtifactError):
    """The storage does not answer for now."""


class Missing(ArtifactError):
    """A stored file is not there. A newer save may have replaced it."""


class Storage(abc.ABC):
    """Only the lead writes, so a storage that is used by others has only `list` and `read`."""

    staging = ""  # the subfolder through which files are added, if it has one; see fence.py

    @abc.abstractmethod
    def list(self) -> Dict[str, int]:
        """The size of each file, by name."""

    @abc.abstractmethod
    def read(self, name: str, offset: int, length: int) -> Generator[bytes, None, None]:
        """Yield that part of a file, in blocks. Raises Missing."""

    def make_folder(self) -> None:
        """Make it, with its staging folder. This never makes its parent, because the run may have been deleted."""
        raise NotImplementedError

    def write(self, name: str, content: Content) -> None:
        """Add a file, which others see whole or not at all."""
        raise NotImplementedError

    def delete(self, name: str) -> None:
        raise NotImplementedError


def temporary_name(name: str) -> str:
    """It starts as the real name does, so that what a killed agent leaves is collected with its other files."""
    return f"{name}.tmp-{os.urandom(6).hex()}"


def explain(error: OSError, path: str = "") -> str:
    return f"{error.filename2 or error.filename or path}: {error.strerror or error}".lstrip(": ")


class FolderStorage(Storage):
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def list(self) -> Dict[str, int]:
        sizes = {}
        with contextlib.suppress(FileNotFoundError):
            for name in os.listdir(self._folder):
                with contextlib.suppress(FileNotFoundError):
                    sizes[name] = os.stat(os.path.join(self._folder, name)).st_size
        return sizes

    def read(self, name: str, offset: int, length: int) -> Generator[bytes, None, None]:
        try:
            descriptor = os.open(os.path.join(self._folder, name), os.O_RDONLY)
        except FileNotFoundError:
            raise Missing(f"{name} is not in {self._folder}") from None
        try:
            yield from read_blocks(descriptor, offset, length)
        finally:
            os.close(descriptor)

    def make_folder(self) -> None:
        for folder in (self._folder, os.path.join(self._folder, self.staging)):
            with contextlib.suppress(FileExistsError):
                os.mkdir(folder, 0o700)

    def write(self, name: str, content: Content) -> None:
        temporary = os.path.join(self._folder, self.staging, temporary_name(name))
        try:
            write_file(temporary, content())
            os.rename(temporary, os.path.join(self._folder, name))
        finally:
            with contextlib.suppress(OSError):
                os.unlink(temporary)

    def delete(self, name: str) -> None:
        path = os.path.join(self._folder, name)
        with contextlib.suppress(FileNotFoundError):
            if os.path.isdir(path):
                unused = temporary_name(path)
                os.rename(path, unused)  # Somebody may still be adding files under its old name.
                shutil.rmtree(unused, ignore_errors=True)
            else:
                os.unlink(path)


def read_blocks(descriptor: int, offset: int, length: int) -> Generator[bytes, None, None]:
    """Yield less than `length` if the file is shorter."""
    end = offset + length
    while offset < end:
        block = os.pread(descriptor, min(BLOCK_BYTES, end - offset), offset)
        if not block:
            return
        offset += len(block)
        yield block


def write_file(path: str, blocks: Iterable[bytes], mode: int = 0o666) -> None:
    """Write a new file through to the disk, so that a node's crash cannot undo it after it was relied on."""
    try:
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.writelines(blocks)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        error.filename = error.filename or os.path.dirname(path)  # A failed write() names no file.
        raise
