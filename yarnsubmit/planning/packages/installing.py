"""Installs resolved packages into an archive that is the same on whichever machine it is made."""

from __future__ import annotations

import gzip
import re
from importlib.resources import files
from pathlib import Path

from yarnsubmit.model.packages import package_name
from yarnsubmit.planning.archives import file_digest, tar_stream
from yarnsubmit.planning.packages.resolving import Resolution
from yarnsubmit.planning.packages.uv import Uv

# uv starts a script with this machine's Python, through /bin/sh if that path is long or has spaces.
_SHEBANG = re.compile(rb"#!/bin/sh\n'''exec' .*\n' '''\n|#!\S*/(python|pypy)[\w.]*\r?\n")
_ABOUT_THIS_MACHINE = ("direct_url.json", "uv_cache.json")


def layer_script() -> bytes:
    return files(__package__).joinpath("layer.py").read_bytes()


def install(uv: Uv, resolution: Resolution, archive: Path) -> tuple[str, tuple[str, ...]]:
    """Write the archive. Return its digest, and `name==version` for each package in it."""
    root = uv.scratch / "packages"
    library = root / "lib"
    library.mkdir(parents=True)
    (root / "layer.py").write_bytes(layer_script())
    if resolution.pins:
        uv.install(resolution.pins, library, *resolution.flags)
    for script in library.glob("bin/*"):
        _use_python_on_path(script)
    versions = []
    for metadata in library.glob("*.dist-info"):
        _forget_this_machine(metadata)
        name, _, version = metadata.stem.rpartition("-")
        versions.append(f"{package_name(name)}=={version}")
    names = sorted(str(path.relative_to(root)) for path in root.rglob("*"))
    with archive.open("wb") as file, gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as packed:
        packed.writelines(tar_stream(root, names))
    return file_digest(archive), tuple(sorted(versions))


def _use_python_on_path(script: Path) -> None:
    if not script.is_file():
        return
    with script.open("rb") as file:
        shebang = _SHEBANG.match(file.read(8192))
    if shebang:
        _replace(script, b"#!/usr/bin/env python3\n" + script.read_bytes()[shebang.end() :])
        script.chmod(0o755)


def _forget_this_machine(metadata: Path) -> None:
    """Remove where a wheel came from, which may hold credentials, and the hashes of the files that we have changed."""
    for name in _ABOUT_THIS_MACHINE:
        (metadata / name).unlink(missing_ok=True)
    removed = tuple(f"{metadata.name}/{name},".encode() for name in _ABOUT_THIS_MACHINE)
    rows = [row for row in (metadata / "RECORD").read_bytes().splitlines() if not row.startswith(removed)]
    _replace(metadata / "RECORD", b"".join(re.sub(rb"^(bin/.*),.*,.*", rb"\1,,", row) + b"\n" for row in rows))


def _replace(path: Path, content: bytes) -> None:
    path.unlink()  # it may be a hard link into uv's cache
    path.write_bytes(content)
