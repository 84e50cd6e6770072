"""What the formats of aggregated logs share: reading parts of a remote file in bounded memory, and inflating them."""

from __future__ import annotations

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from yarnsubmit.clients.hadoop.log_frames import BrokenLog

ReadRange = Callable[[int, int], bytes]  # offset, length

_MAX_NAME_BYTES = 2**16
_READ_AHEAD = 32 * 2**10
_PIECE_BYTES = 2**20
_INPUT_BYTES = 2**13


class UnsupportedLog(BrokenLog):
    """The file is in a form that we do not read."""


class Archive(Protocol):
    """The logs of one application's containers on one node."""

    containers_seen: set[str]  # after `find`, this holds the container if the archive has any log of it

    def find(self, container_id: str, file: str) -> ArchivedLog | None: ...

    def containers(self) -> Iterator[str]: ...


class ArchivedLog:
    def __init__(self, parts: Sequence[tuple[int, Stream]]) -> None:
        """Each part has its length. There are several if the node has uploaded the log while it was growing."""
        self.length = sum(length for length, _ in parts)
        self._parts = list(reversed(parts))

    def content(self, offset: int) -> Iterator[bytes]:
        """Yield the log from `offset`. This consumes the streams, so it can be called only once."""
        while self._parts:
            length, stream = self._parts.pop()  # so that its buffers are freed before the next part is read
            if offset < length:
                stream.skip(offset)
                for position in range(offset, length, _PIECE_BYTES):
                    yield stream.read(min(_PIECE_BYTES, length - position))
            offset = max(0, offset - length)


def decompressed(stored: Range, compression: str) -> Stream:
    if compression == "none":
        return stored
    if compression == "gz":
        return Inflated(stored)
    raise UnsupportedLog(f"it is compressed with {compression[:20]!r}")


class Stream(ABC):
    @abstractmethod
    def at_end(self) -> bool: ...

    @abstractmethod
    def read(self, count: int) -> bytes: ...

    @abstractmethod
    def skip(self, count: int) -> None: ...

    def number(self) -> int:
        """Read one of TFile's variable-length integers. The first byte holds the size and the highest bits."""
        first = int.from_bytes(self.read(1), "big", signed=True)
        for lowest, bias, size in ((-32, 0, 0), (-72, 52, 1), (-104, 88, 2), (-120, 112, 3)):
            if first >= lowest:
                return ((first + bias) << 8 * size) | int.from_bytes(self.read(size), "big")
        return int.from_bytes(self.read(first + 129), "big", signed=True)

    def prefixed_bytes(self) -> bytes:
        length = self.number()
        if not 0 <= length <= _MAX_NAME_BYTES:
            raise BrokenLog("a name has an impossible length")
        return self.read(length)

    def java_string(self) -> str:
        return self.read(int.from_bytes(self.read(2), "big")).decode(errors="replace")


class Range(Stream):
    """Part of a remote file. What is skipped is not fetched."""

    def __init__(self, read_range: ReadRange, start: int, end: int) -> None:
        self._read_range = read_range
        self._position = self._buffer_start = start
        self._end = end
        self._buffer = b""

    def remaining(self) -> int:
        return self._end - self._position

    def at_end(self) -> bool:
        return self.remaining() <= 0

    def read(self, count: int) -> bytes:
        start = self._position
        self.skip(count)
        buffered = self._buffer[start - self._buffer_start : self._position - self._buffer_start]
        if len(buffered) == count:
            return buffered
        fetch_from = start + len(buffered)
        self._buffer = buffered + self._read_range(
            fetch_from, min(self._position + _READ_AHEAD, self._end) - fetch_from
        )
        self._buffer_start = start
        if len(self._buffer) < count:
            raise BrokenLog("it is cut short")
        return self._buffer[:count]

    def skip(self, count: int) -> None:
        if count > self.remaining():
            raise BrokenLog("it is cut short")
        self._position += count


class Inflated(Stream):
    """The decompressed bytes of a series of blocks, each of which is a zlib stream."""

    def __init__(self, stored: Range) -> None:
        self._pieces = self._inflate(stored)
        self._buffer = bytearray()

    def at_end(self) -> bool:
        return not self._fill(1)

    def read(self, count: int) -> bytes:
        if not self._fill(count):
            raise BrokenLog("it is cut short")
        taken = bytes(self._buffer[:count])
        del self._buffer[:count]
        return taken

    def skip(self, count: int) -> None:
        for done in range(0, count, _PIECE_BYTES):
            self.read(min(_PIECE_BYTES, count - done))

    def _fill(self, count: int) -> bool:
        while len(self._buffer) < count and (piece := next(self._pieces, None)) is not None:
            self._buffer += piece
        return len(self._buffer) >= count

    @staticmethod
    def _inflate(stored: Range) -> Iterator[bytes]:
        # At the end of each block zlib copies the rest of its input. Small inputs keep that cheap for many blocks.
        fetched = iter(lambda: stored.read(min(_PIECE_BYTES, max(0, stored.remaining()))), b"")
        inputs = (part[at : at + _INPUT_BYTES] for part in fetched for at in range(0, len(part), _INPUT_BYTES))
        pending = b""
        while pending := pending or next(inputs, b""):
            block = zlib.decompressobj(wbits=32 + zlib.MAX_WBITS)  # with a zlib or a gzip header
            while not block.eof:
                pending = pending or next(inputs, b"")
                try:
                    piece = block.decompress(pending, _PIECE_BYTES)
                except zlib.error:
                    raise BrokenLog("its compressed data is damaged") from None
                if not (piece or pending or block.eof):
                    raise BrokenLog("it is cut short")
                pending = block.unused_data if block.eof else block.unconsumed_tail
                yield piece
