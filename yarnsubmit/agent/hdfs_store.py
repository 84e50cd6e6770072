"""The run's folder on HDFS."""

import contextlib
from typing import Dict, Iterator, Optional

from .config import Json
from .hdfs_errors import HdfsError, NoSpace, NotFound, Unavailable
from .store import FolderGone, Outage, Store, StoreError
from .webhdfs import LoginError, WebHdfs


class WebHdfsStore(Store):
    poll_seconds = 3.0

    def __init__(self, settings: Json, prefix: str, retry_for: float) -> None:
        super().__init__(prefix, retry_for)
        self.folder: str = settings["path"].rstrip("/")
        try:
            self.hdfs = WebHdfs(settings)
        except LoginError as error:
            raise StoreError(str(error)) from None

    def _read(self, name: str) -> Optional[bytes]:
        with self._store_errors(), contextlib.suppress(NotFound):
            return self.hdfs.read(f"{self.folder}/{name}")
        return None

    def _list(self) -> Dict[str, float]:
        with self._store_errors(), contextlib.suppress(NotFound):
            return {file.name: file.modified / 1000 for file in self.hdfs.list(self.folder)}
        raise FolderGone()

    def _replace(self, temporary: str, name: str, data: bytes) -> None:
        """The file is written in place, which takes the fewest requests. A reader may find it empty for a moment."""
        with self._store_errors():
            if self.hdfs.status(self.folder) is None:
                raise FolderGone()
            self.hdfs.create(f"{self.folder}/{name}", data, overwrite=True)

    def _create(self, temporary: str, name: str, data: bytes) -> bool:
        with self._store_errors():
            # HttpFS ignores `createparent`, so check that the folder exists.
            if self.hdfs.status(self.folder) is None:
                raise FolderGone()
            path = f"{self.folder}/{temporary}"
            is_renamed = False
            try:
                self.hdfs.create(path, data, overwrite=True)
                with contextlib.suppress(NotFound):  # An earlier try, whose reply was lost, may have renamed it.
                    is_renamed = self.hdfs.rename(path, f"{self.folder}/{name}")
                return is_renamed
            except NotFound:
                raise FolderGone() from None
            finally:
                if not is_renamed:
                    with contextlib.suppress(HdfsError):
                        self.hdfs.delete(path)

    @contextlib.contextmanager
    def _store_errors(self) -> Iterator[None]:
        try:
            yield
        except HdfsError as error:
            message = f"WebHDFS {error.operation} failed: {error.problem}"
            # A full quota is waited out too, since somebody may make room.
            if isinstance(error, (Unavailable, NoSpace)) and self.hdfs.has_worked:
                raise Outage(message) from None
            raise StoreError(message) from None
