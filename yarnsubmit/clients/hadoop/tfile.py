"""The TFile in which a node's logs are aggregated on HDFS.

It holds a record for each container, whose value is that container's files, one after another. An index at the end
says where the records stop and how they are compressed.
"""

from __future__ import annotations

from collections.abc import Iterator

from yarnsubmit.clients.hadoop.log_archives import ArchivedLog, Range, ReadRange, Stream, UnsupportedLog, decompressed
from yarnsubmit.clients.hadoop.log_frames import BrokenLog

MAGIC = bytes.fromhex("d111d36891b5d7b639df414092bae150")
_FOOTER_BYTES = 8 + 4 + len(MAGIC)  # the index's offset, a version, the magic
_MAX_INDEX_BYTES = 4096


class TFile:
    def __init__(self, read_range: ReadRange, size: int) -> None:
        self._read_range = read_range
        self._size = size
        self.containers_seen: set[str] = set()

    def find(self, container_id: str, file: str) -> ArchivedLog | None:
        for key, value in self._entries():
            if key == container_id:
                self.containers_seen.add(key)
                while not value.at_end():
                    name, length = value.java_string(), value.java_string()
                    if not (length.isascii() and length.isdigit() and len(length) < 20):
                        raise BrokenLog("a log's length is not a number")
                    if name == file:
                        return ArchivedLog([(int(length), value)])
                    value.skip(int(length))
        return None

    def containers(self) -> Iterator[str]:
        return (key for key, _ in self._entries() if key.startswith("container_"))

    def _entries(self) -> Iterator[tuple[str, _Value]]:
        records = self._records()
        while not records.at_end():
            key = records.prefixed_bytes()[2:].decode(errors="replace")
            value = _Value(records)
            yield key, value
            value.skip_rest()

    def _records(self) -> Stream:
        tail_start = max(0, self._size - _MAX_INDEX_BYTES)
        tail = self._read_range(tail_start, self._size - tail_start) if self._size else b""
        if len(tail) < _FOOTER_BYTES or not tail.endswith(MAGIC):
            raise UnsupportedLog("it is not a whole TFile")
        index_start = int.from_bytes(tail[-_FOOTER_BYTES:][:8], "big") - tail_start
        if index_start < 0:
            raise BrokenLog("its index is out of place")
        index = Range(lambda offset, length: tail[offset : offset + length], index_start, len(tail))
        end = self._size
        compression = b""
        for _ in range(index.number()):
            name, algorithm = index.prefixed_bytes(), index.prefixed_bytes()
            offset, _stored_size, _raw_size = index.number(), index.number(), index.number()
            end = min(end, offset)
            if name == b"data:BCFile.index":
                compression = algorithm
        return decompressed(Range(self._read_range, len(MAGIC), end), compression.decode(errors="replace"))


class _Value(Stream):
    """A record's value. It is a series of chunks, each preceded by its length, which is negative if more follow."""

    def __init__(self, records: Stream) -> None:
        self._records = records
        self._left = 0
        self._is_last = False

    def at_end(self) -> bool:
        while not self._left and not self._is_last:
            length = self._records.number()
            self._left = abs(length)
            self._is_last = length >= 0
        return not self._left

    def read(self, count: int) -> bytes:
        return b"".join(self._records.read(step) for step in self._steps(count))

    def skip(self, count: int) -> None:
        for step in self._steps(count):
            self._records.skip(step)

    def skip_rest(self) -> None:
        while not self.at_end():
            self.skip(self._left)

    def _steps(self, count: int) -> Iterator[int]:
        while count:
            if self.at_end():
                raise BrokenLog("a log is shorter than its stated length")
            step = min(count, self._left)
            self._left -= step
            count -= step
            yield step
