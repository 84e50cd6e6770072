"""Reads, hashes and packs a plan's uploads on the submitting machine."""

from __future__ import annotations

import hashlib
import json
import tempfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from yarnsubmit.context import Context, Observer
from yarnsubmit.errors import InvalidError, RefusedError
from yarnsubmit.model.packages import Packages
from yarnsubmit.model.plan import Plan, Role, Upload
from yarnsubmit.planning.own_output import OwnOutput

Progress = Callable[[int], None]  # the bytes read so far
_MADE_LATER = ("git", "packages")  # these need the network


class Packager(ExitStack):
    """Holds checked-out repositories and installed packages until it is closed.

    It reads, fetches and installs each thing once, so all plans that it is given get the same code and packages.
    """

    def __init__(self, git_urls: Mapping[str, str], own_output: OwnOutput | None = None) -> None:
        """`git_urls` maps each URL without credentials to the URL that the job file gives."""
        super().__init__()
        self._git_urls = git_urls
        self._own_output = own_output
        self._checkouts: dict[str, Path] = {}
        self._package_archives: dict[str, Path] = {}
        self._context: Context | None = None
        self._digested: dict[Upload, Upload] = {}  # maps a planned upload to the same one with its digest
        self._installed: dict[object, Packages] = {}  # by their request
        self._warned_of: set[Upload] = set()

    def keep_packages_of(self, earlier: Plan) -> None:
        """Requirements that an earlier plan has resolved keep their versions."""
        self._installed |= {role.packages.request: role.packages for _, role in earlier.roles() if role.packages}

    def keep_commits_of(self, earlier: Plan) -> None:
        """Repositories that an earlier plan has fetched keep their commits."""
        self._digested |= {upload.as_planned(): upload for upload in earlier.uploads if upload.kind == "git"}

    def measure(self, plan: Plan) -> Plan:
        """Name local files by their content, and add that to the plan's own hash. Needs no network."""
        plan = map_uploads(plan, lambda upload: upload if upload.kind in _MADE_LATER else self._with_digest(upload))
        return with_uploads_in_content(plan)

    def fetch(self, plan: Plan) -> Plan:
        """Resolve each repository to one commit."""
        return map_uploads(plan, lambda upload: self._with_digest(upload) if upload.kind == "git" else upload)

    def install(self, plan: Plan, context: Context, earlier: Plan | None = None) -> Plan:
        """Resolve and install the requirements. Those that an `earlier` plan of the run has keep their versions."""
        self._context = context
        if earlier:
            self.keep_packages_of(earlier)

        def with_installed(role: Role) -> Role:
            if role.packages is None or role.packages.wanted is None:
                return role
            if role.packages.request not in self._installed:
                from yarnsubmit.planning.packages.cache import installed

                packages, archive = installed(role.packages, context, until=self)
                self._installed[packages.request] = packages
                self._package_archives[packages.digest] = archive
            return role.with_packages(self._installed[role.packages.request])

        return plan.map_roles(with_installed)

    def warn_of_unwanted_code(self, plan: Plan, observer: Observer) -> None:
        """Warn of secrets, virtual environments and the like in each folder that is sent as `code`."""
        folders = dict.fromkeys(role.code for _, role in plan.roles() if role.code and role.code.kind == "folder")
        for upload in folders:
            from yarnsubmit.planning.upload_warnings import artifacts_in_code, code_warnings

            if upload in self._warned_of:
                continue
            self._warned_of.add(upload)
            folder = Path(upload.source)
            with _reading(folder):
                names = self._names(upload, folder)
                warnings = [*code_warnings(folder, names), *artifacts_in_code(plan, upload, names)]
            for warning in warnings:
                observer.warn(warning)

    def packed(self, upload: Upload, progress: Progress) -> Iterator[bytes]:
        """Yield the bytes to store under `upload.stored_name`."""
        digest = hashlib.sha256()
        done = 0
        gzip = None if upload.kind in ("file", "packages") else zlib.compressobj(1, wbits=31)
        for chunk in self._uncompressed(upload):
            digest.update(chunk)
            done += len(chunk)
            progress(done)
            packed = gzip.compress(chunk) if gzip else chunk
            if packed:  # an empty chunk would end an HTTP body
                yield packed
        if digest.hexdigest() != upload.digest:
            raise InvalidError(f"{upload.source} changed while it was sent", hint="submit again when it is complete")
        if gzip:
            yield gzip.flush()

    def opener(self, upload: Upload, observer: Observer) -> Callable[[], Iterator[bytes]]:
        """Return a function that starts `packed` afresh, as a repeated request needs, and reports its progress."""
        label = f"uploading {upload.source}"
        return lambda: self.packed(upload, lambda done: observer.progress(label, done, upload.size))

    def _with_digest(self, upload: Upload) -> Upload:
        if upload not in self._digested:
            self._digested[upload] = self._fetched(upload) if upload.kind == "git" else self._measured(upload)
        return self._digested[upload]

    def _fetched(self, upload: Upload) -> Upload:
        from yarnsubmit.planning.git import check_out, fetch_lfs_files

        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="yarnsubmit-")))
        url = self._git_urls[upload.source]
        commit = check_out(url, upload.ref, folder)
        with _reading(folder):
            fetch_lfs_files(url, folder, self._names(upload, folder))
        self._checkouts[commit] = folder
        return self._measured(upload.model_copy(update={"commit": commit}))

    def _measured(self, upload: Upload) -> Upload:
        digest = hashlib.sha256()
        size = 0
        for chunk in self._uncompressed(upload):
            digest.update(chunk)
            size += len(chunk)
        return upload.model_copy(update={"digest": digest.hexdigest(), "size": size})

    def _uncompressed(self, upload: Upload) -> Iterator[bytes]:
        from yarnsubmit.planning.archives import file_stream, tar_stream

        path = self._path(upload)
        with _reading(path):
            if upload.kind in ("file", "packages"):
                yield from file_stream(path, path.stat().st_size)
            else:
                yield from tar_stream(path, self._names(upload, path))

    def _path(self, upload: Upload) -> Path:
        if upload.commit and upload.commit not in self._checkouts:
            message = f"the copy of {upload.source} that an earlier run has sent is no longer on the cluster"
            raise RefusedError(message, hint="submit it with another --run-id")
        if upload.kind != "packages":
            return self._checkouts[upload.commit] if upload.commit else Path(upload.source)
        from yarnsubmit.planning.packages.cache import find_archive

        # The packages of a recorded plan have not been installed just now, but this machine may still have them.
        archive = self._package_archives.get(upload.digest)
        if archive is None and self._context:
            archive = find_archive(self._context, upload.digest)
        if archive is None:
            message = "the packages that this run recorded are neither on the cluster nor on this machine"
            raise RefusedError(message, hint="submit it with another --run-id")
        return archive

    def _names(self, upload: Upload, folder: Path) -> list[str]:
        from yarnsubmit.planning.listing import list_folder

        ignore_file = Path(upload.ignore_file) if upload.ignore_file else None
        return list_folder(
            folder, links_may_leave=upload.kind == "folder", ignore_file=ignore_file, own_output=self._own_output
        )


class StoredPackager(Packager):
    """For a plan whose uploads are on the cluster already. It never reads the user's files.

    A target that needs a copy of an upload gets it from `read`, which raises an error if it is gone.
    """

    def __init__(self, read: Callable[[Upload], Iterator[bytes]]) -> None:
        super().__init__({})
        self._read = read

    def measure(self, plan: Plan) -> Plan:
        return plan

    def fetch(self, plan: Plan) -> Plan:
        return plan

    def warn_of_unwanted_code(self, plan: Plan, observer: Observer) -> None:
        """Whoever has uploaded the code has been warned."""

    def packed(self, upload: Upload, progress: Progress) -> Iterator[bytes]:
        yield from self._read(upload)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidError(f"cannot read {error.filename or path}: {error.strerror}") from None


def with_uploads_in_content(plan: Plan) -> Plan:
    """Make the plan's hash cover its files and requirements too."""
    requirements = [role.packages.requirements for _, role in plan.roles() if role.packages]
    content = json.dumps([plan.content, *(upload.digest for upload in plan.uploads), *requirements])
    return plan.model_copy(update={"content": hashlib.sha256(content.encode()).hexdigest()})


def map_uploads(plan: Plan, change: Callable[[Upload], Upload]) -> Plan:
    changed = {upload: change(upload) for upload in plan.uploads}

    def new(upload: Upload | None) -> Upload | None:
        return None if upload is None else changed.get(upload, upload)

    def with_new_uploads(role: Role) -> Role:
        files = {name: new(upload) for name, upload in role.files.items()}
        return role.model_copy(update={"code": new(role.code), "environment": new(role.environment), "files": files})

    return plan.map_roles(with_new_uploads)
