"""A folder as a tar stream that depends only on its names, contents and execute bits."""

from __future__ import annotations

import os
import stat
import tarfile
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from yarnsubmit.errors import InvalidError
from yarnsubmit.loading.text import decode
from yarnsubmit.loading.tree import Malformed

IGNORE_FILE = ".yarnsubmitignore"
MOST_FILES = 200_000
CHUNK = 2**20
_ALWAYS_IGNORED = (".git", "__pycache__/")
_TIME = 946684800  # not 0: zip, and so pip, refuses files from before 1980


def tar_stream(folder: Path, *, links_may_leave: bool) -> Iterator[bytes]:
    """Links are followed: what they point to is not on the node."""
    entries = []
    for entry in _walk(folder, "", _ignored(folder), None if links_may_leave else folder.resolve(), frozenset()):
        entries.append(entry)
        if len(entries) > MOST_FILES:
            raise InvalidError(
                f"{folder} holds over {MOST_FILES} files; list what the job does not need in {IGNORE_FILE}"
            )
    for name, status in entries:
        header = tarfile.TarInfo(name)
        header.mtime = _TIME
        header.mode = 0o755 if status.st_mode & stat.S_IXUSR else 0o644
        if stat.S_ISDIR(status.st_mode):
            header.type = tarfile.DIRTYPE
        else:
            header.size = status.st_size
        yield header.tobuf(tarfile.PAX_FORMAT, "utf-8", "surrogateescape")
        if header.size:
            yield from file_stream(folder / name, header.size)
            yield bytes(-header.size % tarfile.BLOCKSIZE)
    yield bytes(2 * tarfile.BLOCKSIZE)


def file_stream(path: Path, size: int) -> Iterator[bytes]:
    with path.open("rb") as file:
        while size and (chunk := file.read(min(size, CHUNK))):
            size -= len(chunk)
            yield chunk
    if size:
        raise InvalidError(f"{path} changed while it was read; submit again when it is complete")


def _ignored(folder: Path) -> GitIgnoreSpec:
    path = folder / IGNORE_FILE
    try:
        lines = decode(path.read_bytes()).split("\n") if path.exists() else []
        return GitIgnoreSpec.from_lines([*_ALWAYS_IGNORED, *lines])
    except (Malformed, ValueError) as error:
        raise InvalidError(f"{path}: {error}") from None


def _walk(
    root: Path, prefix: str, ignored: GitIgnoreSpec, boundary: Path | None, above: frozenset[tuple[int, int]]
) -> Iterator[tuple[str, os.stat_result]]:
    here = (root / prefix).stat()
    if (identity := (here.st_dev, here.st_ino)) in above:
        raise InvalidError(f"the link {root / prefix} leads to a folder that holds it; list it in {IGNORE_FILE}")
    for entry in sorted(os.scandir(root / prefix), key=lambda entry: os.fsencode(entry.name)):
        name = prefix + entry.name + "/" * entry.is_dir()
        if ignored.match_file(name):
            continue
        if not entry.is_dir() and not entry.is_file():
            raise InvalidError(
                f"{entry.path} is a broken link or no ordinary file; remove it or list it in {IGNORE_FILE}"
            )
        if boundary and entry.is_symlink() and not Path(entry.path).resolve().is_relative_to(boundary):
            raise InvalidError(f"the link {name} leads out of the repository; list it in {IGNORE_FILE}")
        yield name, entry.stat()
        if entry.is_dir():
            yield from _walk(root, name, ignored, boundary, above | {identity})
