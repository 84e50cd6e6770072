"""Turns saves into files again. Files are checked and gathered in a hidden folder, and only then moved into place."""

import collections
import contextlib
import hashlib
import os
import shutil
import tempfile
from typing import Callable, Dict, Iterator, List, Tuple, TypeVar

from ..config import native_path
from .saves import FILE, FOLDER, LINK, Entry, Part, Save, SaveId, is_within, load_newest, merged
from .snapshot import sha256_of
from .storage import ArtifactError, Missing, Storage, read_blocks

T = TypeVar("T")
_MAX_RACES = 20

# A part, with the file that it belongs to and its position there.
Placed = Tuple[Part, Entry, int]


def with_newest(storage: Storage, accepts: Callable[[SaveId], bool], use: Callable[[List[Save]], T]) -> T:
    """Call `use` with the newest saves. If a running job replaces one of them meanwhile, start again."""
    for _ in range(_MAX_RACES):
        with contextlib.suppress(Missing):
            found = load_newest(storage, accepts)
            try:
                return use(found)
            except Missing as error:
                if all(save.id.name in storage.list() for save in found):
                    raise ArtifactError(f"a save is damaged: {error}") from None
    raise ArtifactError("the job replaces its saves faster than they can be read; give it a longer save_every")


@contextlib.contextmanager
def hidden_folder(parent: str) -> Iterator[str]:
    try:
        folder = tempfile.mkdtemp(prefix=".yarnsubmit-", dir=parent)
    except OSError as error:  # the user knows the parent, and not the temporary name
        raise OSError(error.errno, error.strerror, parent) from None
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def download(storage: Storage, entries: List[Entry], folder: str, advance: Callable[[int], object]) -> None:
    """Write the entries into an empty folder. `advance` is told of each number of bytes that has arrived."""
    # Two files may share a part. A data file is then read once for each of them.
    by_data: Dict[Tuple[str, int], List[Placed]] = collections.defaultdict(list)
    uses: Dict[Part, int] = collections.Counter()
    for parent in {os.path.dirname(entry.name) for entry in entries}:
        os.makedirs(local_path(folder, parent), exist_ok=True)
    for entry in entries:
        path = local_path(folder, entry.name)
        if entry.kind == FOLDER:
            os.makedirs(path, exist_ok=True)
        elif entry.kind == LINK:
            os.symlink(native_path(entry.target), path)
        elif not entry.parts:
            os.close(_open(path, entry))
        position = 0
        for part in entry.parts:
            uses[part] += 1
            by_data[part.data, uses[part]].append((part, entry, position))
            position += part.length
    # The newest data is the first to be replaced by a running job.
    for placed in sorted(by_data.values(), key=lambda placed: -placed[0][1].mtime_ns):
        _download_data(storage, sorted(placed), folder, advance)
    for entry in entries:  # Programs find their latest checkpoint by its time.
        os.utime(local_path(folder, entry.name), ns=(entry.mtime_ns, entry.mtime_ns), follow_symlinks=False)


def _download_data(storage: Storage, placed: List[Placed], folder: str, advance: Callable[[int], object]) -> None:
    """Read a data file once, from the first part that is wanted to the last."""
    first, last = placed[0][0], placed[-1][0]
    blocks = storage.read(first.data, first.offset, last.offset + last.length - first.offset)
    with contextlib.closing(blocks):
        reader = _Reader(blocks, first.offset)
        for part, entry, position in placed:
            path = local_path(folder, entry.name)
            digest = hashlib.sha256()
            try:
                with open(_open(path, entry), "wb") as file:
                    file.seek(position)
                    for block in reader.take(part.offset, part.length):
                        digest.update(block)
                        file.write(block)
                        advance(len(block))
            except OSError as error:
                error.filename = error.filename or path
                raise
            if digest.hexdigest() != part.sha256:
                raise Missing(f"{part.data} does not hold the saved content of {entry.name}")


class _Reader:
    def __init__(self, blocks: Iterator[bytes], offset: int) -> None:
        self._blocks = blocks
        self._rest = memoryview(b"")
        self._offset = offset  # of `_rest`

    def take(self, offset: int, length: int) -> Iterator[memoryview]:
        end = offset + length
        while self._offset < end:
            self._rest = self._rest or memoryview(next(self._blocks, b""))
            if not self._rest:
                return
            block, self._rest = self._rest[: end - self._offset], self._rest[end - self._offset :]
            skipped = max(0, offset - self._offset)
            self._offset += len(block)
            yield block[skipped:]


def _open(path: str, entry: Entry) -> int:
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, entry.mode & 0o777 | 0o600)


def local_path(folder: str, name: str) -> str:
    return os.path.join(folder, native_path(name))


def is_same(path: str, entry: Entry) -> bool:
    """Whether what lies at this path is what the entry describes. For a folder, its content is not compared."""
    if os.path.islink(path):
        return entry.kind == LINK and os.readlink(path) == native_path(entry.target)
    if entry.kind != FILE:
        return entry.kind == FOLDER and os.path.isdir(path)
    if not os.path.isfile(path) or os.path.getsize(path) != entry.size:
        return False
    with open(path, "rb") as file:
        position = 0
        for part in entry.parts:
            if sha256_of(read_blocks(file.fileno(), position, part.length)) != part.sha256:
                return False
            position += part.length
    return True


def require_inside(folder: str, name: str) -> None:
    """Refuse a name whose parent is reached through a link that leaves the folder."""
    parent = os.path.dirname(local_path(folder, name))
    if not is_within(os.path.realpath(parent), os.path.realpath(folder)):
        raise ArtifactError(f"{parent} leads out of {folder} through a link, so nothing is written there")


def restore(storage: Storage, accepts: Callable[[SaveId], bool], workdir: str) -> List[str]:
    """Put the newest good saves in the place of whatever their paths hold, and return those paths."""

    def replace(found: List[Save]) -> List[str]:
        if not found:
            return []
        paths = sorted(save.path for save in found)
        with hidden_folder(workdir) as staging:
            download(storage, merged(found), staging, lambda _: None)
            for path in paths:
                source, destination = local_path(staging, path), local_path(workdir, path)
                if os.path.lexists(source):  # Otherwise it has moved with a path that holds it.
                    require_inside(workdir, path)
                    remove(destination)
                    os.makedirs(os.path.dirname(destination), exist_ok=True)
                    os.rename(source, destination)
        return paths

    return with_newest(storage, lambda each: each.is_good and accepts(each), replace)


def remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        for folder, _, _ in os.walk(path):
            with contextlib.suppress(OSError):  # A program may have made its checkpoint read-only.
                os.chmod(folder, os.stat(folder).st_mode | 0o700)
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)
