"""Turns a scan into a save. It sends only what the storage lacks, and removes what no save needs any more."""

import collections
import contextlib
import hashlib
from typing import Callable, Collection, Dict, Iterator, List, Optional, Set, Tuple

from . import fence, saves
from .saves import FILE, Entry, Part, Save, SaveId
from .scan import Changed, Found, Scan
from .snapshot import Piece, Snapshot, sha256_of
from .storage import BLOCK_BYTES, ArtifactError, Storage

MAX_PART_BYTES = 128 * 2**20  # HDFS's usual block. A write that fails is repeated from the start of its part.
MAX_PACKED_BYTES = 2**20  # A smaller piece shares a data file with others.
MAX_PACK_BYTES = 32 * 2**20
_CLOCK_TICK_SECONDS = 2  # On the coarsest file systems, two writes this close together can leave the same times.

Parts = Dict[Piece, Part]


class Saver:
    """Saves one path for one attempt. `discarded` are the attempts whose saves this one neither uses nor removes."""

    def __init__(
        self, storage: Storage, path: str, step: str, attempt: int, discarded: Collection[int], spool_folder: str
    ) -> None:
        self.path = path
        self._storage = storage
        self._key = saves.key_of(path)
        self._step = step
        self._attempt = attempt
        self._discarded = discarded
        self._spool_folder = spool_folder
        self._sizes: Dict[str, int] = {}  # of this path's stored files
        self._saves: Dict[SaveId, Save] = {}
        self._saved_as: Dict[str, Found] = {}  # While a file still looks like this, `_base` has its content.
        self._base: Optional[Save] = None  # our last save

    @property
    def has_save(self) -> bool:
        newest = self._newest()
        return bool(newest and newest.entries)

    def is_saved(self, scan: Scan) -> bool:
        """Whether our last save is a good one of exactly these files. This sends no request."""
        return bool(self._base and self._base.id.is_good and scan.found == self._saved_as)

    def refresh(self) -> None:
        listing = self._storage.list()
        fence.require_current(self._storage, listing)
        self._sizes = {name: size for name, size in listing.items() if name.startswith(self._key)}
        ids = saves.save_ids(self._sizes)
        if any(each.attempt > self._attempt for each in ids):
            raise ArtifactError("a later attempt has taken over")
        self._saves = {
            each: self._saves.get(each) or saves.load(self._storage, each, self._sizes[each.name]) for each in ids
        }

    def save(
        self, scan: Scan, is_good: bool, logs: Collection[str] = (), confirm: Optional[Callable[[], bool]] = None
    ) -> None:
        """Save the scanned files. Raises Changed if they have changed since.

        While the command runs, pass `confirm`. It scans the path again and says whether the result is the same, which
        proves that the first scan did not mix two states.
        """
        changed = [name for name, found in scan.found.items() if found.kind == FILE and self._differs(name, found)]
        try:
            with contextlib.closing(Snapshot(scan, set(logs))) as snapshot:
                if confirm:
                    snapshot.hold(changed)
                    if not confirm():
                        raise Changed()
                if self._base is None or not confirm:  # Otherwise the last save has left us up to date.
                    self.refresh()
                parts, groups = self._plan(snapshot, self._base or self._newest(good=True))
                if confirm:
                    snapshot.spool([piece for group in groups for piece in group], self._spool_folder)
                for group in groups:
                    parts.update(self._send(snapshot, group))
            self._commit(scan, _entries(scan, parts), is_good)
        finally:
            with contextlib.suppress(ArtifactError, OSError):  # The next save tries again.
                self._collect()

    def _differs(self, name: str, found: Found) -> bool:
        return self._saved_as.get(name) != found

    def _newest(self, good: bool = False) -> Optional[Save]:
        ids = [each for each in self._saves if each.attempt not in self._discarded and (each.is_good or not good)]
        return self._saves[max(ids)] if ids else None

    def _plan(self, snapshot: Snapshot, base: Optional[Save]) -> Tuple[Parts, List[List[Piece]]]:
        """Return the parts that are stored already, and the pieces to send, grouped by data file."""
        earlier = [entry for entry in base.entries if entry.kind == FILE] if base else []
        by_name = {entry.name: entry for entry in earlier}
        # This finds a file that was renamed.
        by_stamp = {(entry.size, entry.mtime_ns): entry for entry in earlier if entry.size >= MAX_PACKED_BYTES}
        kept: Parts = {}
        new: List[Piece] = []
        for name, found in snapshot.scan.found.items():
            if found.kind == FILE:
                entry = by_name.get(name)
                if entry is None or entry.mtime_ns != found.mtime_ns:
                    entry = by_stamp.get((found.size, found.mtime_ns), entry)
                parts = self._reusable(snapshot, name, entry) if entry else {}
                kept.update(parts)
                starts = range(sum(piece.length for piece in parts), found.size, MAX_PART_BYTES)
                new += [Piece(name, start, min(MAX_PART_BYTES, found.size - start)) for start in starts]
        # A few small files must not keep a large pack alive. They move to a pack of their own, where they can stay.
        sparse = self._sparse_packs(kept)
        moved = [piece for piece, part in kept.items() if part.data in sparse]
        return kept, [*_grouped(new), *_grouped(moved)]

    def _reusable(self, snapshot: Snapshot, name: str, earlier: Entry) -> Parts:
        """The leading parts of an earlier file with which this file still begins."""
        found = snapshot.scan.found[name]
        is_unchanged = earlier.name == name and not self._differs(name, found)
        pairs = []
        end = 0
        for part in earlier.parts:
            piece = Piece(name, end, part.length)
            if part.data not in self._sizes or end + part.length > found.size:
                break
            if not is_unchanged and sha256_of(snapshot.read(piece)) != part.sha256:
                break
            pairs.append((piece, part))
            end += part.length
        # A log grows at every save. Joining its last parts like this keeps their number logarithmic.
        while pairs and pairs[-1][0].length <= min(found.size - end, MAX_PART_BYTES // 2):
            end -= pairs.pop()[0].length
        return dict(pairs)

    def _sparse_packs(self, kept: Parts) -> Set[str]:
        used: Dict[str, int] = collections.Counter()
        for part in kept.values():
            used[part.data] += part.length
        return {data for data, size in used.items() if self._sizes[data] - size > max(size, MAX_PACKED_BYTES)}

    def _send(self, snapshot: Snapshot, pieces: List[Piece]) -> Parts:
        data = saves.new_data_name(self._key, self._attempt)
        parts: Parts = {}

        def content() -> Iterator[bytes]:
            offset = 0
            pending = bytearray()  # Small files are sent in blocks too.
            for piece in pieces:
                digest = hashlib.sha256()
                for block in snapshot.read(piece):
                    digest.update(block)
                    if not pending and len(block) == BLOCK_BYTES:
                        yield block
                    else:
                        pending += block
                    if len(pending) >= BLOCK_BYTES:
                        yield bytes(pending)
                        pending.clear()
                parts[piece] = Part(data, offset, piece.length, digest.hexdigest())
                offset += piece.length
            if pending:
                yield bytes(pending)

        self._storage.write(data, content)
        self._sizes[data] = sum(piece.length for piece in pieces)
        return parts

    def _commit(self, scan: Scan, entries: List[Entry], is_good: bool) -> None:
        save = self._newest()
        if save is None or save.entries != entries or (is_good and not save.id.is_good):
            number = 1 + max((each.number for each in self._saves), default=0)
            save = Save(SaveId(self._key, self._attempt, number, is_good), self.path, self._step, entries)
            saves.store(self._storage, save)
            self._saves[save.id] = save
        self._base = save
        settled = (scan.began - _CLOCK_TICK_SECONDS) * 1e9
        self._saved_as = {name: found for name, found in scan.found.items() if found.ctime_ns < settled}

    def _collect(self) -> None:
        """Each step keeps its newest save and its newest good one. Manifests go first, so none ever lacks its data."""
        self.refresh()  # A write that seemed to fail may have added a save.
        needed = [self._newest(), self._newest(good=True)]
        for save in list(self._saves.values()):
            is_ours = save.step == self._step and save.id.attempt not in (0, *self._discarded)
            if is_ours and not any(save is each for each in needed):
                self._storage.delete(save.id.name)
                del self._saves[save.id], self._sizes[save.id.name]
        in_use = {name for save in self._saves.values() for name in (save.id.name, *save.data_names)}
        for name in self._sizes.keys() - in_use:
            attempt = name.split(".")[1]
            if attempt.isdigit() and int(attempt) <= self._attempt:
                self._storage.delete(name)
                del self._sizes[name]


def _grouped(pieces: List[Piece]) -> List[List[Piece]]:
    groups = [[piece] for piece in pieces if piece.length >= MAX_PACKED_BYTES]
    room = 0
    for piece in pieces:
        if piece.length < MAX_PACKED_BYTES:
            if piece.length > room:
                groups.append([])
                room = MAX_PACK_BYTES
            groups[-1].append(piece)
            room -= piece.length
    return groups


def _entries(scan: Scan, parts: Parts) -> List[Entry]:
    by_file = collections.defaultdict(list)
    for piece in sorted(parts):
        by_file[piece.name].append(parts[piece])
    return [
        Entry(name, found.kind, found.mode, found.mtime_ns, found.target, tuple(by_file.get(name, ())))
        for name, found in scan.found.items()
    ]
