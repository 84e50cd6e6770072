"""The IndexedFile in which a node's logs are aggregated on HDFS.

Each log is compressed by itself. The file ends with an index, which is a serialized Java object, then the index's
length, and then a hash of the application's id.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from yarnsubmit.clients.hadoop.java_objects import Fields, read_objects
from yarnsubmit.clients.hadoop.log_archives import ArchivedLog, Range, ReadRange, decompressed
from yarnsubmit.clients.hadoop.log_frames import BrokenLog

MAX_INDEX_BYTES = 4 * 2**20
_FOOTER_BYTES = 4 + 32


class _Entry(NamedTuple):
    container: str
    file: str
    length: int
    start: int
    end: int


def signature(app_id: str) -> bytes:
    """The bytes with which each IndexedFile of this application ends."""
    return hashlib.sha256(app_id.encode()).digest()


class IndexedFile:
    def __init__(self, read_range: ReadRange, size: int) -> None:
        self._read_range = read_range
        index_end = size - _FOOTER_BYTES
        if index_end < 0:
            raise BrokenLog("it is cut short")
        length = int.from_bytes(Range(read_range, index_end, size).read(4), "big")
        if length > min(index_end, MAX_INDEX_BYTES):
            raise BrokenLog(f"its index is out of place, or over {MAX_INDEX_BYTES >> 20} MiB")
        index = Range(read_range, index_end - length, index_end).read(length)
        try:
            found = read_objects(index, lambda fields: "startIndex" in fields or "compressName" in fields)
        except ValueError as error:
            raise BrokenLog(f"its index is damaged: {error}") from None
        if not found or not isinstance(compression := found.pop().get("compressName"), str):
            raise BrokenLog("its index does not say how it is compressed")
        self._compression = compression
        self._entries = [_entry(fields, index_end - length) for fields in found]
        self.containers_seen = {entry.container for entry in self._entries}

    def find(self, container_id: str, file: str) -> ArchivedLog | None:
        parts = [
            (entry.length, decompressed(Range(self._read_range, entry.start, entry.end), self._compression))
            for entry in self._entries
            if (entry.container, entry.file) == (container_id, file)
        ]
        return ArchivedLog(parts) if parts else None

    def containers(self) -> Iterator[str]:
        return iter(self.containers_seen)


def _entry(fields: Fields, index_start: int) -> _Entry:
    match [fields.get(key) for key in ("containerId", "fileName", "fileSize", "startIndex", "fileCompressedSize")]:
        case [str(container), str(file), int(length), int(start), int(stored)]:
            if min(length, start, stored) >= 0 and start + stored <= index_start:
                return _Entry(container, file, length, start, start + stored)
    raise BrokenLog("an entry of its index is damaged")
