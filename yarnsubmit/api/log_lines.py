"""Gives the replicas' output to Python callers, line by line."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from yarnsubmit.runner.follow import MAX_LINE_BYTES, Source
from yarnsubmit.runner.workers import interruptible

if TYPE_CHECKING:
    from yarnsubmit.targets.base import Target

_MAX_WAITING_LINES = 100


@dataclass(frozen=True)
class LogLine:
    """One line of a replica's output, without its line end. Bytes that are not UTF-8 become U+FFFD."""

    text: str
    replica: str
    stream: str
    step: str  # empty in a job without `steps`
    attempt: int


class LineSplitter:
    """Takes the chunks of a `Follower`. A last line without a line end is passed on when the block is left."""

    def __init__(self, on_line: Callable[[LogLine], object]) -> None:
        self._on_line = on_line
        self._unfinished: dict[Source, bytes] = {}

    def __enter__(self) -> LineSplitter:
        return self

    def __exit__(self, *_: object) -> None:
        self.flush()

    def flush(self) -> None:
        unfinished, self._unfinished = self._unfinished, {}
        for source, rest in unfinished.items():
            if rest:
                self._emit(source, rest)

    def __call__(self, source: Source, chunk: bytes) -> None:
        *lines, rest = (self._unfinished.get(source, b"") + chunk).split(b"\n")
        if len(rest) > MAX_LINE_BYTES:
            lines.append(rest)
            rest = b""
        self._unfinished[source] = rest
        for line in lines:
            self._emit(source, line)

    def _emit(self, source: Source, line: bytes) -> None:
        text = line.removesuffix(b"\r").decode(errors="replace")
        self._on_line(LogLine(text, source.replica, source.stream, source.step, source.attempt))


def stream_lines(target: Target, read: Callable[[Target, LineSplitter], None]) -> Generator[LogLine, None, None]:
    """The runner pushes output and a caller pulls it, so `read` runs in a thread. It ends when the caller stops."""
    lines: queue.Queue[LogLine | Exception | None] = queue.Queue(_MAX_WAITING_LINES)
    closed = threading.Event()

    def put(item: LogLine | Exception | None) -> None:
        if closed.is_set():
            raise KeyboardInterrupt
        lines.put(item)

    def work() -> None:
        with suppress(KeyboardInterrupt):
            try:
                with LineSplitter(put) as sink:
                    read(interruptible(target, closed), sink)
                put(None)
            except Exception as error:
                put(error)

    threading.Thread(target=work, name="yarnsubmit-logs", daemon=True).start()
    try:
        while (item := lines.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item
    finally:
        closed.set()
        with suppress(queue.Empty):
            lines.get_nowait()  # the thread may be waiting for room
