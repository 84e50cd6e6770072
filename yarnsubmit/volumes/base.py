"""What every target offers for data volumes. Copies differ only in how the volume helper is reached."""

from __future__ import annotations

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal

from yarnsubmit.agent.volume_helper.actions import from_os_error
from yarnsubmit.agent.volume_helper.stream import Sender, VolumeError, receive
from yarnsubmit.errors import NotFoundError, RefusedError, UsageError
from yarnsubmit.loading.report import name_hint
from yarnsubmit.model.base import Json, RecordModel
from yarnsubmit.model.scalars import quoted

if TYPE_CHECKING:
    from yarnsubmit.context import Context
    from yarnsubmit.model.plan import Mount, Step
    from yarnsubmit.model.profile import Profile

# A function that reads the stream which a `get` request returns.
StreamConsumer = Callable[[BinaryIO], None]


class VolumeInfo(RecordModel):
    """One row of `volume list`."""

    name: str  # RUN/NAME for the volume of a run
    origin: Literal["profile", "created", "run", "cluster"]
    access: str | None = None
    size: str | None = None
    state: str
    reason: str | None = None  # why it is pending
    description: str = ""
    owner: str = ""
    created: str | None = None  # ISO 8601, UTC
    location: str  # a path on the nodes or on HDFS, or a claim's name


@dataclass(frozen=True)
class NewVolume:
    name: str
    size: int | None = None  # MiB
    storage_class: str | None = None
    access: str | None = None
    selector: Mapping[str, str] = field(default_factory=dict)
    description: str = ""
    owner: str = ""


class Copied(RecordModel):
    files: int
    bytes: int


class Volumes(ABC):
    def __init__(self, profile: Profile, context: Context) -> None:
        self._profile = profile
        self._context = context

    @abstractmethod
    def list(self) -> list[VolumeInfo]: ...

    @abstractmethod
    def create(self, wanted: NewVolume) -> bool:
        """Return False if the volume exists with these settings. Raises ConflictError if it has other settings."""

    @abstractmethod
    def delete(self, name: str) -> bool:
        """Return False if there was no such volume."""

    @abstractmethod
    def _run_helper(
        self, volume: str, request: Json, outgoing: Iterator[bytes] | None, consume: StreamConsumer | None
    ) -> Json:
        """Have the volume helper carry out `request` on that volume, and return its response."""

    @abstractmethod
    def run_helper_for(self, step: Step, mount: Mount, request: Json) -> Json:
        """Carry out a request that only reads, on a volume that this step uses. The helper runs as the step would."""

    def copy_in(self, source: str, volume: str, path: str) -> Copied:
        observer = self._context.observer
        with translate_local_errors():
            sender = Sender(source)
            pieces = sender.pieces(partial(observer.progress, f"uploading {source}"))
            request = {"action": "put", "path": normalize(path), "name": Path(source).name}
            require_success(volume, self._run_helper(volume, request, pieces, None))
        return self._copied(sender.summary)

    def copy_out(self, volume: str, path: str, destination: str) -> Copied:
        observer = self._context.observer
        path = normalize(path)

        def consume(stream: BinaryIO) -> None:
            name = posixpath.basename(path.rstrip("/"))
            receive(stream, destination, name, partial(observer.progress, f"downloading {volume}:{path}"))

        with translate_local_errors():
            response = self._run_helper(volume, {"action": "get", "path": path}, None, consume)
        return self._copied(require_success(volume, response))

    def _copied(self, summary: Json) -> Copied:
        if count := summary.get("links_out"):
            self._context.observer.warn(
                f"{count} of the links point out of the folder; they were copied as links, without what they point to"
            )
        return Copied.model_validate(summary)

    def _not_found(self, name: str) -> NotFoundError:
        listing = f"`yarnsubmit volume list{self._context.options}` shows the volumes"
        hint = name_hint(name, [volume.name for volume in self.list()]) or listing
        return NotFoundError(f"there is no volume {quoted(name)}", hint=hint)


def named_folders(profile: Profile) -> list[VolumeInfo]:
    return [
        VolumeInfo(
            name=name,
            origin="profile",
            access="ReadOnlyMany" if source.hdfs else "ReadWriteMany",
            state="unchecked",
            description=source.description,
            owner=source.owner,
            location=location,
        )
        for name, source in profile.volumes.items()
        if (location := source.host_path or source.hdfs)
    ]


def require_success(volume: str, response: Json) -> Json:
    if "error" in response:
        raise RefusedError(f"volume {volume}: {response['error']}", hint=response.get("hint"))
    return response


def normalize(path: str) -> str:
    """Make a path relative to the volume. A slash at the end is kept, because it says that a folder is meant."""
    names = [name for name in path.split("/") if name not in ("", ".")]
    if ".." in names:
        raise UsageError(f'{quoted(path)} has ".." in it', hint="give a path from the top of the volume")
    if names and path.endswith("/"):
        return "/".join(names) + "/"
    return "/".join(names)


@contextmanager
def translate_local_errors() -> Iterator[None]:
    """Turn the errors of this machine's end of a copy into ours."""
    try:
        yield
    except VolumeError as error:
        raise RefusedError(error.message, hint=error.hint) from None
    except OSError as os_error:
        failure = from_os_error(os_error)
        raise RefusedError(failure.message, hint=failure.hint) from None
