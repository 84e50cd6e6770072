"""The client's view of artifacts on HDFS."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing

from yarnsubmit.agent.artifacts.publish import MARKER, MAX_MARKER_BYTES
from yarnsubmit.agent.artifacts.storage import Missing, Storage
from yarnsubmit.clients.hadoop.webhdfs import WebHdfs
from yarnsubmit.errors import NotFoundError
from yarnsubmit.model.plan import Destination
from yarnsubmit.model.web_addresses import hdfs_path


class HdfsSaves(Storage):
    def __init__(self, hdfs: WebHdfs, folder: str) -> None:
        self._hdfs, self._folder = hdfs, folder

    def list(self) -> dict[str, int]:
        return {row["pathSuffix"]: row["length"] for row in self._hdfs.listdir(self._folder) or ()}

    def read(self, name: str, offset: int, length: int) -> Generator[bytes, None, None]:
        try:
            with closing(self._hdfs.stream(f"{self._folder}/{name}", offset)) as chunks:
                for chunk in chunks:
                    yield chunk[:length]
                    length -= len(chunk)
                    if length < 0:
                        return
        except NotFoundError as error:
            raise Missing(error.message) from None


def marker_on_hdfs(hdfs: WebHdfs, destination: Destination) -> bytes | None:
    folder = hdfs_path(destination.location)
    if (found := hdfs.stat(folder)) is None:
        return None
    is_folder = found.get("type") == "DIRECTORY"
    return (hdfs.read(f"{folder}/{MARKER}", 0, MAX_MARKER_BYTES) or b"") if is_folder else b""
