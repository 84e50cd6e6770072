"""Entry point on YARN: `python porter.pyz STORE_JSON`. Order, stream and answer pass through a folder on HDFS.

The stream is cut into numbered chunks. The reader deletes each one, and the writer stays at most WINDOW ahead.
"""

import io
import json
import os
import signal
import sys
import time
from typing import Any, BinaryIO, Callable, Iterator, Optional, TypeVar

from ..store import FolderGone, StoreError
from ..webhdfs import WebHdfsStore
from .chunks import ANSWER, ORDER, PATIENCE, WINDOW, Reader, chunk_name, chunked
from .orders import carry_out
from .stream import Refusal

T = TypeVar("T")


class _Folder(WebHdfsStore):
    def exists(self, name: str) -> bool:
        return _persist(lambda: [self._call("GET", name, op="GETFILESTATUS")])[0] is not None

    def take(self, number: int) -> bytes:
        def read() -> Optional[bytes]:
            return self._read(chunk_name(number)) or self._while_wanted()

        chunk = _persist(read)
        _persist(lambda: [self._call("DELETE", chunk_name(number), op="DELETE")])
        return chunk

    def send(self, pieces: Iterator[bytes]) -> None:
        for number, chunk in enumerate(chunked(pieces)):
            self._give(number, chunk)

    def _give(self, number: int, chunk: bytes) -> None:
        def write() -> Optional[bool]:
            if number >= WINDOW and self.exists(chunk_name(number - WINDOW)):
                return None
            # False: an earlier try, whose reply was lost, has written it.
            return self._create(f".tmp-{os.urandom(8).hex()}", chunk_name(number), chunk) or True

        _persist(write)

    def _while_wanted(self) -> Optional[bytes]:
        if not self.exists(ORDER):
            raise FolderGone()
        return None


def _persist(attempt: Callable[[], Optional[T]]) -> T:
    deadline, pause = time.monotonic() + PATIENCE, 0.02
    while True:
        trouble = "the client has gone silent"
        try:
            result = attempt()
            if result is not None:
                return result
        except FolderGone:
            raise
        except StoreError as error:
            trouble = str(error)
        if time.monotonic() > deadline:
            raise Refusal(f"gave up after {PATIENCE} s: {trouble}; try again")
        time.sleep(pause)
        pause = min(2 * pause, 1)


def _end(number: int, _frame: Any) -> None:
    signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + number)  # through the code that removes a partial file


def main() -> None:
    signal.signal(signal.SIGTERM, _end)
    settings = json.loads(sys.argv[1])
    try:
        folder = _Folder(settings, "", PATIENCE)
        if not folder.exists(ORDER):
            return
        order = _persist(lambda: folder.read(ORDER))
        parent, guard = os.path.split(order.get("guard", ""))
        if guard and not _Folder(dict(settings, path=parent), "", PATIENCE).exists(guard):
            answer = {}
        else:
            incoming: BinaryIO = io.BufferedReader(Reader(folder.take))
            answer = carry_out(order, incoming, folder.send)
        folder.create(ANSWER, answer)
    except FolderGone:
        pass  # the client has called it off
    except (StoreError, Refusal) as error:
        sys.exit(f"yarnsubmit: {error}")
