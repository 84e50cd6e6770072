"""Reads back the code and files that a run has sent."""

from __future__ import annotations

import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from shutil import copyfileobj

from yarnsubmit.errors import ConflictError, NotFoundError, RefusedError, UsageError
from yarnsubmit.model.plan import Upload
from yarnsubmit.model.record import Run
from yarnsubmit.model.scalars import quoted
from yarnsubmit.planning.archives import file_stream
from yarnsubmit.targets.abilities import SupportsReadingUploads
from yarnsubmit.targets.base import Target


def read_upload(target: Target, run: Run, upload: Upload) -> Iterator[bytes]:
    what = "the packages" if upload.kind == "packages" else f"the copy of {upload.source}"
    gone = f"the cluster no longer has {what} that {run.name} has sent; it has been pruned or removed"
    if upload.kind == "packages":
        from yarnsubmit.planning.packages.cache import find_archive

        # A target asks for packages only if it lacks them, and then only this machine can still have them.
        if (archive := find_archive(target.context, upload.digest)) is None:
            raise NotFoundError(gone)
        yield from file_stream(archive, upload.size)
    elif isinstance(target, SupportsReadingUploads):
        try:
            yield from target.read_upload(run, upload)
        except NotFoundError:
            raise NotFoundError(gone) from None
    else:
        raise UsageError(f"the {target.profile.target} target cannot give back a run's code")


def write_code(target: Target, run: Run, to: Path) -> None:
    """Write the code to a new or empty folder. If roles differ in their code, each gets a subfolder `STEP/ROLE`."""
    codes = {Path(each.name, role.name): role.code for each, role in run.plan.roles() if role.code}
    if not codes:
        raise NotFoundError(f"{run.name} has sent no code")
    if len({upload.digest for upload in codes.values()}) == 1:
        codes = {Path(): next(iter(codes.values()))}
    try:
        if to.exists() and (not to.is_dir() or any(to.iterdir())):
            raise ConflictError(f"{to} exists, and is not an empty folder", hint="name a new folder for the code")
        to.parent.mkdir(parents=True, exist_ok=True)
        # Nothing appears in `to` until everything has arrived.
        with tempfile.TemporaryDirectory(prefix=".yarnsubmit-", dir=to if to.exists() else to.parent) as staging:
            for folder, upload in codes.items():
                _unpack(read_upload(target, run, upload), Path(staging, folder))
            to.mkdir(exist_ok=True)
            for path in list(Path(staging).iterdir()):
                path.rename(to / path.name)
    except OSError as error:
        raise RefusedError(f"cannot write the code to {to}: {error.strerror or error}") from None
    except (tarfile.TarError, EOFError) as error:
        raise RefusedError(f"the code of {run.name} is damaged: {error}") from None


def _unpack(chunks: Iterator[bytes], folder: Path) -> None:
    """Our archives hold only files and folders, so anything else is refused."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as file:
        file.writelines(chunks)
        file.seek(0)
        with tarfile.open(fileobj=file, mode="r|gz", encoding="utf-8") as archive:
            for member in archive:
                name = PurePosixPath(member.name)
                if name.is_absolute() or ".." in name.parts or not (member.isdir() or member.isfile()):
                    raise tarfile.TarError(f"it holds {quoted(member.name)}")
                path = folder / name
                (path if member.isdir() else path.parent).mkdir(parents=True, exist_ok=True)
                if content := archive.extractfile(member):
                    path.touch(mode=member.mode & 0o755)
                    with path.open("wb") as written:
                        copyfileobj(content, written)
