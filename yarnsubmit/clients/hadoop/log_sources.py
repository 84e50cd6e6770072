"""The sources of a container's log: a NodeManager, the JobHistory server, and the aggregated file on HDFS."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple, Protocol, TypeVar
from urllib.parse import quote

from yarnsubmit.clients.hadoop.containers import ContainerRef
from yarnsubmit.clients.hadoop.indexed_file import IndexedFile, signature
from yarnsubmit.clients.hadoop.log_archives import Archive, ArchivedLog, UnsupportedLog
from yarnsubmit.clients.hadoop.log_frames import BrokenLog, Frame
from yarnsubmit.clients.hadoop.login import Server
from yarnsubmit.clients.hadoop.reply import Reply, TryAgain, rows
from yarnsubmit.clients.hadoop.site import Site
from yarnsubmit.clients.hadoop.tfile import TFile
from yarnsubmit.clients.hadoop.timing import Timing
from yarnsubmit.clients.hadoop.transport import Request, Transport
from yarnsubmit.clients.hadoop.urls import same_host
from yarnsubmit.clients.hadoop.webhdfs import WebHdfs
from yarnsubmit.errors import CredentialsError, RefusedError

T = TypeVar("T")

_FIRST_TAIL_BYTES = 256
_MAX_TAIL_REQUESTS = 8
_ARCHIVE_TAIL_BYTES = 2**14
_UNKNOWN = re.compile(r"NotFound|Can ?not find|not exist|Unknown container", re.IGNORECASE)
_DENIED = re.compile(r"not authorized|Permission denied|AccessControlException", re.IGNORECASE)


class NotHere(Exception):
    """The source works, but has no logs of this container yet, or has them no longer."""


class LogSource(Protocol):
    name: str
    is_node: bool

    def read(self, ref: ContainerRef, file: str, offset: int) -> Iterator[bytes]:
        """Yield nothing if the container has no such file."""

    def length(self, ref: ContainerRef, file: str) -> int:
        """Return 0 if the container has no such file."""


class LogServer:
    """A NodeManager or the JobHistory server. Neither takes an offset, but both give a tail and the whole length."""

    def __init__(self, server: Server, address: str, transport: Transport, timing: Timing) -> None:
        self.name = f"the {server.value} {address}"
        self.is_node = server is Server.NODE_MANAGER
        self._server = server
        self._address = address
        self._transport = transport
        self._timing = timing

    def read(self, ref: ContainerRef, file: str, offset: int) -> Iterator[bytes]:
        tail = _FIRST_TAIL_BYTES if offset else None
        known_length = None
        for _ in range(_MAX_TAIL_REQUESTS):
            with closing(self._get(self._file_url(ref, file), "text/plain", tail)) as reply:
                chunks = reply.chunks() if reply.status == 200 else iter(())
                try:
                    frame = Frame(chunks, tail)
                except BrokenLog:
                    self._confirm_nothing_to_read(ref, file)
                    return
                if frame.start <= offset:
                    yield from frame.content(offset)
                    next(chunks, None)  # reaching the reply's end keeps the connection for the next poll
                    return
            # The log may grow again before the next request, so ask for more than is missing.
            missing = frame.log_length - offset
            growth = frame.log_length - (known_length or frame.log_length)
            tail = missing + max(missing // 2, 2 * growth) + _FIRST_TAIL_BYTES
            known_length = frame.log_length
        raise TryAgain("the log grows faster than it can be followed")

    def length(self, ref: ContainerRef, file: str) -> int:
        with closing(self._get(self._file_url(ref, file), "text/plain", 1)) as reply:
            try:
                return Frame(reply.chunks() if reply.status == 200 else iter(()), 1).log_length
            except BrokenLog:
                self._confirm_nothing_to_read(ref, file)
                return 0

    def is_running(self, ref: ContainerRef) -> bool:
        """Only a NodeManager knows this."""
        url = f"{self._address}/ws/v1/node/containers/{quote(ref.container_id, safe='')}"
        with closing(self._get(url, "application/json")) as reply:
            described = reply.document if reply.status == 200 else None
        return any(container.get("state") in ("RUNNING", "KILLING") for container in rows(described, "container"))

    def _confirm_nothing_to_read(self, ref: ContainerRef, file: str) -> None:
        """The reply is the same for an unknown file and an unknown container; the listing tells them apart."""
        api = "node" if self.is_node else "history"
        url = f"{self._address}/ws/v1/{api}/containers/{quote(ref.container_id, safe='')}/logs"
        with closing(self._get(url, "application/json")) as reply:
            if reply.status >= 500 and not _UNKNOWN.search(reply.message):
                raise TryAgain(str(reply))
            listed = reply.document if reply.status == 200 else None
        groups = rows(listed, "containerLogsInfo") or rows(listed)
        sizes = [
            (log.get("fileName"), log.get("fileSize")) for group in groups for log in rows(group, "containerLogInfo")
        ]
        if not sizes or any(name == file and str(size) != "0" for name, size in sizes):
            raise NotHere("it has no log of this container")

    def _file_url(self, ref: ContainerRef, file: str) -> str:
        container = quote(ref.container_id, safe="")
        name = quote(file, safe="")
        if self.is_node:
            return f"{self._address}/ws/v1/node/containers/{container}/logs/{name}"
        return f"{self._address}/ws/v1/history/containerlogs/{container}/{name}"

    def _get(self, url: str, accept: str, tail: int | None = None) -> Reply:
        request = Request("GET", url, {} if tail is None else {"size": -tail}, accept=accept)
        reply = self._transport.send(request, self._server, self._timing)
        if reply.status == 403 or (reply.status != 200 and _DENIED.search(reply.message)):
            raise CredentialsError(f"it denies us this log ({reply})")
        return reply


class NodeFile(NamedTuple):
    path: str
    size: int
    written: float  # in seconds since the epoch


class AggregatedLogs:
    """The files that NodeManagers put on HDFS once an application has ended."""

    name = "HDFS"
    is_node = False

    def __init__(self, hdfs: WebHdfs, site: Site, user: Callable[[], str]) -> None:
        self._hdfs = hdfs
        self._site = site
        self._user = user
        self._folders: dict[str, str] = {}

    def read(self, ref: ContainerRef, file: str, offset: int) -> Iterator[bytes]:
        return self._from_log(ref, file, lambda log: log.content(offset))

    def length(self, ref: ContainerRef, file: str) -> int:
        return sum(self._from_log(ref, file, lambda log: [log.length]))

    def containers(self, app_id: str) -> dict[str, NodeFile]:
        """Return each container that has logs here, with the file that holds them."""
        found: dict[str, NodeFile] = {}
        for file in self._node_files(app_id, ""):
            with self._archive(app_id, file) as archive:
                found |= dict.fromkeys(archive.containers(), file)
        return found

    def _from_log(self, ref: ContainerRef, file: str, extract: Callable[[ArchivedLog], Iterable[T]]) -> Iterator[T]:
        container_found = False
        for node_file in self._node_files(ref.app_id, ref.host_name()):
            with self._archive(ref.app_id, node_file) as archive:
                if log := archive.find(ref.container_id, file):
                    yield from extract(log)
                    return
            container_found |= ref.container_id in archive.containers_seen
        if not container_found:
            raise NotHere(f"no aggregated log of this container is under {' or '.join(self._site.log_roots)}")

    @contextmanager
    def _archive(self, app_id: str, file: NodeFile) -> Iterator[Archive]:
        """The file's end tells its format, and is where both formats are read first."""
        tail_start = max(0, file.size - _ARCHIVE_TAIL_BYTES)
        tail = self._read_range(file.path, tail_start, file.size - tail_start) if file.size else b""

        def read(offset: int, length: int) -> bytes:
            if offset >= tail_start:
                return tail[offset - tail_start :][:length]
            return self._read_range(file.path, offset, length)

        try:
            yield (IndexedFile if tail.endswith(signature(app_id)) else TFile)(read, file.size)
        except BrokenLog as error:
            hint = "; set history_server to read it" if isinstance(error, UnsupportedLog) else ""
            raise UnsupportedLog(f"{file.path} cannot be read, as {error}{hint}") from None

    def _read_range(self, path: str, offset: int, length: int) -> bytes:
        content = self._hdfs.read(path, offset, length)
        if content is None:
            raise NotHere(f"{path} has just been deleted")
        return content

    def _node_files(self, app_id: str, host: str) -> list[NodeFile]:
        """Return the files of the host, or of all hosts if it has none."""
        known_folder = self._folders.get(app_id)
        for folder in [known_folder] if known_folder else self._app_folders(app_id):
            if listing := self._hdfs.listdir(folder):
                self._folders[app_id] = folder
                named = {str(row.get("pathSuffix")): row for row in listing if type(row.get("length")) is int}
                names = [name for name in named if same_host(_host_of(name), host)] or list(named)
                # A node that adds to an IndexedFile keeps a file NAME-checksum beside it until it has finished.
                growing = tuple(name.removesuffix("-checksum") for name in named if name.endswith("-checksum"))
                return [
                    NodeFile(f"{folder}/{name}", named[name]["length"], named[name].get("modificationTime", 0) / 1000)
                    for name in names
                    if not (name.endswith(".tmp") or name.startswith(growing))
                ]
        return []

    def _app_folders(self, app_id: str) -> Iterator[str]:
        """A user's folder has one for each format and layout, such as `logs` or `bucket-logs-ifile`."""
        roots = [re.sub(r"^(hdfs|s?webhdfs):(//[^/]*)?", "", root) for root in self._site.log_roots]
        if not any(root.startswith("/") for root in roots):
            raise RefusedError(
                f"logs are aggregated in {roots[0]}, outside HDFS", hint="set history_server to read them"
            )
        bucket = app_id.rpartition("_")[2][-4:]
        for home in (posixpath.join(root, self._user()) for root in roots if root.startswith("/")):
            for layout in sorted(str(row.get("pathSuffix")) for row in self._hdfs.listdir(home) or []):
                folder = f"{home}/{layout}/{bucket}" if layout.startswith("bucket-") else f"{home}/{layout}"
                yield f"{folder}/{app_id}"


def _host_of(file_name: str) -> str:
    """An aggregated file is named HOST_PORT, followed by a time if logs are rolled."""
    return re.sub(r"(_\d+)+(\.tmp)?$", "", file_name)
