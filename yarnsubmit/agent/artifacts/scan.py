"""Looks at an artifact's path: what it holds, which of its files are logs, and which are being written."""

import contextlib
import os
import re
import stat
import time
from typing import Dict, Iterator, List, NamedTuple, Set, Tuple

from ..config import native_path
from ..process_tree import descendants
from .saves import FILE, FOLDER, LINK, is_within

_LOG_NAME = re.compile(
    r"(?i).*\.(log(\.[0-9]+)?|out|err|csv|tsv|jsonl|ndjson)|.*tfevents.*"
    r"|(.*[._-])?(logs?|stdout|stderr|history|metrics|progress)(([._-].*)?\.txt)?"
)


class Changed(Exception):
    """The path changed while it was being read."""


class Found(NamedTuple):
    """A file, folder or link. If any field differs between two scans, it has changed."""

    kind: str
    path: str  # absolute, with links resolved
    mode: int
    size: int
    mtime_ns: int
    ctime_ns: int
    inode: int
    target: str = ""


class Scan:
    """What a path holds, by names relative to the working directory. It is empty if the path does not exist.

    A link stays a link if it points into the artifact. If it points elsewhere in the working directory, it stands for
    what it points to, which would otherwise be lost. Raises Changed.
    """

    def __init__(self, workdir: str, path: str, keeps_links: bool = True) -> None:
        self.found: Dict[str, Found] = {}
        self.refused: List[str] = []  # for each name that is left out, a sentence that says why
        self.began = time.time()
        self._workdir = workdir
        self._keeps_links = keeps_links
        self._root = os.path.realpath(os.path.join(workdir, native_path(path)))
        try:
            self._follow(path, self._root, ())
        except (FileNotFoundError, NotADirectoryError):
            raise Changed() from None

    def _follow(self, name: str, real: str, parents: Tuple[str, ...]) -> None:
        if not is_within(real, self._workdir):
            self.refused.append(f"{name} was not saved: it is a link that leaves the working directory")
        elif os.path.exists(real) and not any(is_within(parent, real) for parent in parents):  # That would be a loop.
            self._add(name, real, parents)

    def _add(self, name: str, path: str, parents: Tuple[str, ...]) -> None:
        status = os.lstat(path)
        details = (stat.S_IMODE(status.st_mode) & 0o777, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        needed = os.R_OK | os.X_OK if stat.S_ISDIR(status.st_mode) else os.R_OK
        if not stat.S_ISLNK(status.st_mode) and not os.access(path, needed) and os.path.lexists(path):
            self.refused.append(f"{name} was not saved: it cannot be read")
        elif stat.S_ISREG(status.st_mode):
            self.found[name] = Found(FILE, path, *details, status.st_ino)
        elif stat.S_ISDIR(status.st_mode):
            self.found[name] = Found(FOLDER, path, *details, status.st_ino)
            for child in sorted(os.listdir(path)):
                self._add(f"{name}/{_portable(child)}", os.path.join(path, child), (*parents, path))
        elif stat.S_ISLNK(status.st_mode):
            real = os.path.realpath(path)
            if self._keeps_links and is_within(real, self._root) and is_within(path, self._root):
                target = _portable(os.path.relpath(real, os.path.dirname(path)))
                self.found[name] = Found(LINK, path, *details, status.st_ino, target)
            else:
                self._follow(name, real, parents)

    def state(self, logs: Set[str]) -> Dict[str, object]:
        """Equal for two scans if nothing has happened between them, except that logs were written to."""
        return {name: found.inode if name in logs else found for name, found in self.found.items()}

    def idle_seconds(self, logs: Set[str]) -> float:
        """How long ago the last change was, by the files' own times."""
        times = [found.ctime_ns for name, found in self.found.items() if name not in logs]
        return self.began - max(times, default=0) / 1e9

    def logs_and_writers(self) -> Tuple[Set[str], List[str]]:
        """The names of the logs, and of the other files that the command has open for writing."""
        open_files: Dict[str, bool] = {}
        for path, appends in _open_for_writing(self._workdir):
            open_files[path] = appends and open_files.get(path, True)
        files = [(name, found.path) for name, found in self.found.items() if found.kind == FILE]
        logs = {name for name, path in files if open_files.get(path) or _LOG_NAME.fullmatch(name.rpartition("/")[2])}
        return logs, [name for name, path in files if path in open_files and name not in logs]


def _portable(name: str) -> str:
    """The reverse of `native_path`."""
    return os.fsencode(name).decode("utf-8", "surrogateescape")


def _open_for_writing(folder: str) -> Iterator[Tuple[str, bool]]:
    """Yield each such file of the command in this folder, and whether it is only appended to. It needs Linux."""
    for pid in descendants():
        with contextlib.suppress(OSError):
            for number in os.listdir(f"/proc/{pid}/fd"):
                with contextlib.suppress(OSError):
                    path = os.readlink(f"/proc/{pid}/fd/{number}")
                    flags = _open_flags(pid, number) if is_within(path, folder) else 0
                    if flags & (os.O_WRONLY | os.O_RDWR):
                        yield path, bool(flags & os.O_APPEND)


def _open_flags(pid: int, number: str) -> int:
    with open(f"/proc/{pid}/fdinfo/{number}", "rb") as file:
        found = re.search(rb"flags:\s*([0-7]+)", file.read())
    return int(found[1], 8) if found else 0
