"""A stream in numbered chunks, and what both ends call them."""

import io
import itertools
from typing import Any, Callable, Iterable, Iterator

ORDER, ANSWER = "order.json", "answer.json"
CHUNK = 4 * 2**20
WINDOW = 16
PATIENCE = 600  # seconds without a sign of the client


def chunk_name(number: int) -> str:
    return f"chunk-{number}"


def chunked(pieces: Iterable[bytes]) -> Iterator[bytes]:
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size >= CHUNK:
            yield b"".join(held)
            held, size = [], 0
    if held:
        yield b"".join(held)


class Reader(io.RawIOBase):
    """`take` returns the chunk of that number, and an empty one at the end."""

    def __init__(self, take: Callable[[int], bytes]) -> None:
        self._chunks = map(take, itertools.count())
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
