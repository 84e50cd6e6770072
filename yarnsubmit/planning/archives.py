"""A folder as a tar stream that depends only on its names, contents and execute bits."""

from __future__ import annotations

import hashlib
import stat
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from yarnsubmit.errors import InvalidError
from yarnsubmit.planning.listing import SEND_LESS

MAX_BYTES = 64 * 2**30
CHUNK_BYTES = 2**20
_MTIME = 946684800  # the year 2000, because zip, and so pip, refuses files from before 1980


class _Entry(NamedTuple):
    name: str
    mode: int
    size: int


def tar_stream(folder: Path, names: list[str]) -> Iterator[bytes]:
    """Pack these names of the folder. Links are followed, because their targets do not exist on the node."""
    entries = [_entry(folder, name) for name in names]
    if sum(entry.size for entry in entries) > MAX_BYTES:
        raise InvalidError(f"{folder} holds over {MAX_BYTES >> 30} GiB", hint=f"put data on a volume, and {SEND_LESS}")
    for name, mode, size in entries:
        header = tarfile.TarInfo(name)
        header.mtime = _MTIME
        header.size = size
        header.mode = 0o755 if mode & stat.S_IXUSR else 0o644
        if stat.S_ISDIR(mode):
            header.type = tarfile.DIRTYPE
        yield header.tobuf(tarfile.PAX_FORMAT, "utf-8", "surrogateescape")
        if header.size:
            yield from file_stream(folder / name, header.size)
            yield bytes(-header.size % tarfile.BLOCKSIZE)
    yield bytes(2 * tarfile.BLOCKSIZE)


def file_stream(path: Path, size: int) -> Iterator[bytes]:
    with path.open("rb") as file:
        while size and (chunk := file.read(min(size, CHUNK_BYTES))):
            size -= len(chunk)
            yield chunk
    if size:
        raise InvalidError(f"{path} changed while it was read", hint="submit again when it is complete")


def file_digest(path: Path) -> str:
    digest = hashlib.sha256()
    for chunk in file_stream(path, path.stat().st_size):
        digest.update(chunk)
    return digest.hexdigest()


def _entry(folder: Path, name: str) -> _Entry:
    status = (folder / name).stat()
    return _Entry(name, status.st_mode, 0 if stat.S_ISDIR(status.st_mode) else status.st_size)
