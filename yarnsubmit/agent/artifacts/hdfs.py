"""Saves and published folders on HDFS."""

import contextlib
import posixpath
from typing import Dict, Generator, Iterator, Optional

from .. import hdfs_errors
from ..config import Json
from ..webhdfs import WebHdfs
from .publish import MARKER, MAX_MARKER_BYTES, FileSystem
from .storage import ArtifactError, Content, Missing, Storage, Unavailable, temporary_name

_REQUEST_TIMEOUT = 60


@contextlib.contextmanager
def _our_errors() -> Iterator[None]:
    try:
        yield
    except hdfs_errors.Unavailable as error:
        raise Unavailable(str(error)) from None
    except hdfs_errors.HdfsError as error:
        raise ArtifactError(str(error)) from None


class HdfsStorage(Storage):
    def __init__(self, settings: Json, folder: str) -> None:
        with _our_errors():
            self._hdfs = WebHdfs(settings, _REQUEST_TIMEOUT)
        self._folder = folder

    def list(self) -> Dict[str, int]:
        with _our_errors(), contextlib.suppress(hdfs_errors.NotFound):
            return {file.name: file.size for file in self._hdfs.list(self._folder)}
        return {}

    def read(self, name: str, offset: int, length: int) -> Generator[bytes, None, None]:
        with _our_errors():
            try:
                yield from self._hdfs.open(f"{self._folder}/{name}", offset, length)
            except hdfs_errors.NotFound as error:
                raise Missing(str(error)) from None

    def make_folder(self) -> None:
        with _our_errors():
            if self._hdfs.status(posixpath.dirname(self._folder)) is None:
                raise ArtifactError("the run's folder is gone")
            self._hdfs.mkdirs(posixpath.join(self._folder, self.staging).rstrip("/"))

    def write(self, name: str, content: Content) -> None:
        # No manifest names a data file until it is complete, so only the others need a temporary name.
        is_data = name.endswith(".data")
        first_name = name if is_data else posixpath.join(self.staging, temporary_name(name))
        path = f"{self._folder}/{first_name}"
        with _our_errors():
            self._hdfs.create(path, content(), overwrite=True)
            if not is_data:
                self._hdfs.rename(path, f"{self._folder}/{name}", overwrite=True)

    def delete(self, name: str) -> None:
        with _our_errors():
            self._hdfs.delete(f"{self._folder}/{name}")


class HdfsFileSystem(FileSystem):
    """Others may read what is published, as far as the folders above it let them."""

    def __init__(self, settings: Json) -> None:
        with _our_errors():
            self._hdfs = WebHdfs(settings, _REQUEST_TIMEOUT)

    def exists(self, path: str) -> bool:
        with _our_errors():
            return self._hdfs.status(path) is not None

    def read_marker(self, folder: str) -> Optional[bytes]:
        with _our_errors():
            status = self._hdfs.status(folder)
            if status is None or not status.is_folder:
                return None
            found = self._hdfs.status(f"{folder}/{MARKER}")
            if found is None or found.is_folder or not 0 < found.size <= MAX_MARKER_BYTES:
                return None
            return self._hdfs.read(f"{folder}/{MARKER}")

    def make_folders(self, path: str) -> None:
        with _our_errors():
            self._hdfs.mkdirs(path, 0o755)

    def write(self, path: str, content: Content, mode: int) -> None:
        with _our_errors():
            self._hdfs.create(path, content(), mode=0o755 if mode & 0o100 else 0o644, overwrite=True)

    def rename(self, source: str, destination: str) -> None:
        with _our_errors():
            if not self._hdfs.rename(source, destination):
                raise ArtifactError(f"something else has made {destination} meanwhile")

    def remove(self, path: str) -> None:
        with _our_errors():
            self._hdfs.delete(path)
