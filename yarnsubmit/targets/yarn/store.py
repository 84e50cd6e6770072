"""Run records in the user's HDFS home."""

from __future__ import annotations

from contextlib import suppress

from yarnsubmit.clients.hadoop.webhdfs import WebHdfs
from yarnsubmit.errors import YarnsubmitError
from yarnsubmit.records.store import Store
from yarnsubmit.targets.yarn.paths import FOLDER


class HdfsStore(Store):
    parallel_reads = 8

    def __init__(self, hdfs: WebHdfs) -> None:
        self._hdfs = hdfs

    def _path(self, *parts: str) -> str:
        return "/".join((self._hdfs.home(), FOLDER, *parts))

    def make(self, run: str) -> None:
        self._hdfs.mkdirs(self._path("runs", run))

    def create(self, run: str, key: str, data: bytes) -> bool:
        return self._hdfs.create_once(self._path("runs", run, key), data)

    def read(self, run: str, key: str) -> bytes | None:
        return self._hdfs.read(self._path("runs", run, key))

    def keys(self, run: str) -> frozenset[str]:
        return frozenset(str(row.get("pathSuffix")) for row in self._hdfs.listdir(self._path("runs", run)) or ())

    def remove(self, run: str) -> None:
        self._hdfs.delete(self._path("runs", run))

    def runs(self) -> dict[str, str]:
        rows = self._hdfs.listdir(self._path("runs")) or ()
        return {str(row.get("pathSuffix")): f"{row.get('modificationTime')}-{row.get('childrenNum')}" for row in rows}

    def read_index(self) -> bytes | None:
        with suppress(YarnsubmitError):
            return self._hdfs.fail_fast().read(self._path("index.json"))
        return None

    def write_index(self, data: bytes) -> None:
        with suppress(YarnsubmitError):
            self._hdfs.fail_fast().delete(self._path("index.json"))
            self._hdfs.fail_fast().create_once(self._path("index.json"), data)
