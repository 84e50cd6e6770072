"""The client's cache of installed package sets. Each is named after the exact wheels that it holds."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import platform
import shutil
import sysconfig
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from yarnsubmit.context import Context
from yarnsubmit.errors import RefusedError
from yarnsubmit.model.base import RecordModel
from yarnsubmit.model.packages import SUFFIX, Packages
from yarnsubmit.model.scalars import without_credentials
from yarnsubmit.planning.packages.installing import install, layer_script
from yarnsubmit.planning.packages.resolving import Resolution, resolve
from yarnsubmit.planning.packages.uv import Uv

_FOLDER = "packages/v1"  # the version of this layout
_IN_USE = "in-use"  # each submit holds a shared lock on this file, and `prune` needs the exclusive one
_ENTRY = "entry.json"
_ARCHIVE = f"packages{SUFFIX}"


class _Entry(RecordModel):
    """It is written after the archive, so it says that the archive is whole."""

    digest: str
    size: int
    versions: tuple[str, ...]


def installed(packages: Packages, context: Context, until: ExitStack) -> tuple[Packages, Path]:
    """Resolve the requirements, and install them unless they are cached. The archive stays until `until` is closed."""
    assert packages.wanted
    try:
        root, environ = _open(context, until)
        with tempfile.TemporaryDirectory(prefix="tmp-", dir=root) as scratch:
            uv = Uv(packages, packages.wanted, environ, Path(scratch))
            resolution = resolve(uv, packages.wanted, packages.provided)
            folder = root / _key(packages, resolution)
            folder.mkdir(exist_ok=True)
            archive = folder / _ARCHIVE
            with _locked(folder / "lock", fcntl.LOCK_EX):  # other submits wait, and then find it installed
                entry = _read_entry(folder)
                if entry is None or not archive.exists() or archive.stat().st_size != entry.size:
                    context.observer.note(f"installing the job's packages ({len(resolution.pins)})")
                    (folder / _ENTRY).unlink(missing_ok=True)
                    digest, versions = install(uv, resolution, archive)
                    entry = _Entry(digest=digest, size=archive.stat().st_size, versions=versions)
                    (folder / _ENTRY).write_text(entry.model_dump_json())
                os.utime(folder)
    except OSError as error:
        message = f"cannot keep the job's packages in {error.filename or context.state_folder}: {error.strerror}"
        raise RefusedError(message, hint="set YARNSUBMIT_STATE_DIR to a folder that has room") from None
    return packages.installed(entry.digest, entry.size, entry.versions), archive


def find_archive(context: Context, digest: str) -> Path | None:
    with suppress(OSError):
        for archive in (context.state_folder / _FOLDER).glob(f"*/{_ARCHIVE}"):
            if (entry := _read_entry(archive.parent)) and entry.digest == digest:
                return archive
    return None


def prune_cache(context: Context, before: float, in_use: Callable[[], Collection[str]]) -> None:
    """Remove the sets that no run needs and that were last used before that time, unless a submit is in progress."""
    root = context.state_folder / _FOLDER
    with suppress(OSError):  # there is no cache, or it is in use
        old = [path for path in root.iterdir() if path.is_dir() and path.stat().st_mtime < before]
        needed = in_use() if old else ()
        with _locked(root / _IN_USE, fcntl.LOCK_EX | fcntl.LOCK_NB):
            for folder in old:
                entry = _read_entry(folder)
                if folder.stat().st_mtime < before and not (entry and entry.digest + SUFFIX in needed):
                    shutil.rmtree(folder)


def _open(context: Context, until: ExitStack) -> tuple[Path, dict[str, str]]:
    """Return the cache's folder, and the variables for uv. An Oozie action often has no home folder to write to."""
    root = context.state_folder / _FOLDER
    try:
        context.state_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        until.enter_context(_locked(root / _IN_USE, fcntl.LOCK_SH))
    except OSError as error:
        message = f"packages cannot be cached in {root} ({error.strerror}); set YARNSUBMIT_STATE_DIR to keep them"
        context.observer.warn_once("package cache", message)
        root = Path(until.enter_context(tempfile.TemporaryDirectory(prefix="yarnsubmit-")))
        return root, {"UV_CACHE_DIR": str(root / "uv"), **context.environ}
    home = context.environ.get("XDG_CACHE_HOME") or context.environ.get("HOME", "")
    for_uv = {} if os.access(home, os.W_OK) else {"UV_CACHE_DIR": str(root.with_name("uv"))}
    return root, for_uv | dict(context.environ)


@contextmanager
def _locked(path: Path, mode: int) -> Iterator[None]:
    with path.open("a+b") as file:
        fcntl.flock(file, mode)
        yield


def _key(packages: Packages, resolution: Resolution) -> str:
    machine = packages.platform or [sysconfig.get_platform(), *platform.libc_ver()]
    pins = [without_credentials(pin) for pin in resolution.pins]
    content = json.dumps([packages.version, machine, pins, resolution.wheels, resolution.flags])
    return hashlib.sha256(content.encode() + layer_script()).hexdigest()


def _read_entry(folder: Path) -> _Entry | None:
    try:
        return _Entry.model_validate_json((folder / _ENTRY).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
