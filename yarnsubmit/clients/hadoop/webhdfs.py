"""HDFS over WebHDFS."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from typing import TypeVar
from urllib.parse import quote, urlsplit

from yarnsubmit.clients.hadoop.failover import Failover
from yarnsubmit.clients.hadoop.reply import Reply, TryAgain, rows
from yarnsubmit.clients.hadoop.transport import Request
from yarnsubmit.clients.hadoop.urls import origin_of
from yarnsubmit.clients.hadoop.webhdfs_replies import error_for, is_absent, is_from_standby, required_field
from yarnsubmit.errors import (
    InvalidError,
    NotFoundError,
    RefusedError,
    UnreachableError,
    YarnsubmitError,
)
from yarnsubmit.loading.unchecked import mapping
from yarnsubmit.model.base import Json

T = TypeVar("T")
Content = bytes | Callable[[], Iterable[bytes]]

_SMALL_UPLOAD_BYTES = 16 * 2**10
_BYTES = "application/octet-stream"
_ABSENT = "/.yarnsubmit-absent"
_ACTIVE_FOR_SECONDS = 30  # for this long, an active NameNode is trusted not to have become an Observer


class _EndOfFile(Exception):
    """The offset is at or past the end of the file."""


class WebHdfs:
    """Paths are absolute. Every method is safe to repeat, and survives a failover of the NameNode."""

    def __init__(self, name_nodes: Failover) -> None:
        self._name_nodes = name_nodes
        self._home = ""
        self._decodes_twice: bool | None = None

    def fail_fast(self) -> WebHdfs:
        return WebHdfs(self._name_nodes.fail_fast())

    def home(self) -> str:
        if not self._home:
            self._home = str(
                self._call("GET", "/", "GETHOMEDIRECTORY", lambda reply: required_field(reply, "Path", "/"))
            )
        return self._home

    @cached_property
    def issues_tokens(self) -> bool:
        """Only a cluster with Kerberos has delegation tokens."""

        def read(reply: Reply) -> bool:
            if reply.status >= 500 and reply.exception == "NullPointerException":  # some releases say no like this
                return False
            return bool(required_field(reply, "Token", "/"))

        return self._call("GET", "/", "GETDELEGATIONTOKEN", read)

    @cached_property
    def is_gateway(self) -> bool:
        """HttpFS and Knox take a file's data themselves. The first step of an upload shows that, and makes no file."""

        def attempt(address: str) -> bool:
            reply = self._name_nodes.send(self._request(address, "PUT", _ABSENT, "CREATE"))
            if reply.status != 307:
                raise error_for(reply, _ABSENT)
            reply.discard()
            return _redirects_to_itself(address, reply)

        return self._name_nodes.call(attempt)

    def may_write_in(self, folder: str) -> bool:
        def read(reply: Reply) -> bool:
            if reply.status != 200 and reply.exception != "AccessControlException":
                raise error_for(reply, folder)
            reply.discard()
            return reply.status == 200

        return self._call("GET", folder, "CHECKACCESS", read, fsaction="-wx")

    def stat(self, path: str) -> Json | None:
        def read(reply: Reply) -> Json | None:
            return None if is_absent(reply) else mapping(required_field(reply, "FileStatus", path))

        return self._call("GET", path, "GETFILESTATUS", read)

    def listdir(self, path: str) -> list[Json] | None:
        def read(reply: Reply) -> list[Json] | None:
            return None if is_absent(reply) else rows(required_field(reply, "FileStatuses", path), "FileStatus")

        return self._call("GET", path, "LISTSTATUS", read)

    def require_listable(self, path: str) -> None:
        """Raise an error if we may not list the folder. This fetches only the first page of it."""
        self._call("GET", path, "LISTSTATUS_BATCH", lambda reply: required_field(reply, "DirectoryListing", path))

    def read(self, path: str, offset: int = 0, length: int | None = None) -> bytes | None:
        """Read a small file, or a small part of one. Return None if it does not exist."""

        def attempt(address: str) -> bytes | None:
            reply = self._open(address, path, offset, length)
            return None if reply is None else reply.body

        try:
            return self._name_nodes.call(attempt)
        except _EndOfFile:
            return b""

    def stream(self, path: str, offset: int = 0) -> Generator[bytes, None, None]:
        """Yield the file, and resume if the connection breaks. An absent file raises NotFoundError."""

        def attempt(address: str) -> tuple[bytes, Generator[bytes, None, None]]:
            reply = self._open(address, path, offset)
            if reply is None:
                raise NotFoundError(f"there is no file {path} on HDFS", hint="check the path")
            chunks = reply.chunks()
            return next(chunks, b""), chunks  # so a try that brings no data counts as failed

        while True:
            try:
                chunk, chunks = self._name_nodes.call(attempt)
            except _EndOfFile:
                return
            with closing(chunks), suppress(TryAgain):
                while chunk:
                    yield chunk
                    offset += len(chunk)
                    chunk = next(chunks, b"")
                return

    def mkdirs(self, path: str, mode: int = 0o700) -> None:
        if not self._call(
            "PUT", path, "MKDIRS", lambda reply: required_field(reply, "boolean", path), permission=f"{mode:o}"
        ):
            raise RefusedError(f"HDFS did not make the folder {path}", hint="the NameNode's log may say why")

    def mark_used(self, path: str, now: float) -> None:
        """Set the access time, if the site keeps one. A new modification time would fail jobs that are starting."""
        self._call("PUT", path, "SETTIMES", lambda reply: reply.discard(), accesstime=int(now * 1000))

    def delete(self, path: str) -> None:
        def read(reply: Reply) -> None:
            if not is_absent(reply):
                required_field(reply, "boolean", path)

        self._call("DELETE", path, "DELETE", read, recursive="true")

    def create_once(self, path: str, data: Content, mode: int = 0o600) -> bool:
        """Create the file atomically, unless it exists. Return True only if this call created it."""
        return self._write(path, data, mode, overwrite=False)

    def write(self, path: str, data: Content, mode: int = 0o600) -> None:
        """Create or replace the file atomically."""
        if not self._write(path, data, mode, overwrite=True):
            raise RefusedError(f"cannot replace {path} on HDFS", hint="if it is a folder, move it away")

    def _write(self, path: str, data: Content, mode: int, *, overwrite: bool) -> bool:
        folder = posixpath.dirname(path)
        leftovers: list[str] = []

        def upload(address: str) -> tuple[str, Json]:
            source = _Source(data)
            try:
                return self._upload(address, folder, source, mode, leftovers)
            except TryAgain:
                # A DataNode that refuses a large upload hangs up before we can read why.
                # A small upload gets the reason.
                if source.length > _SMALL_UPLOAD_BYTES:
                    self._upload(address, folder, _Source(b"?"), mode, leftovers)
                raise

        _require_valid_path(path)
        try:
            temporary, written = self._name_nodes.call(upload)
            created = self._rename(temporary, path, overwrite=overwrite) or self._has_moved(temporary, written, path)
            if created:
                leftovers.remove(temporary)
            return created
        finally:
            with suppress(YarnsubmitError):
                for leftover in leftovers:
                    self.fail_fast().delete(leftover)

    def _upload(self, address: str, folder: str, source: _Source, mode: int, leftovers: list[str]) -> tuple[str, Json]:
        """Write a temporary file, and return its path and status."""
        # Each try gets a new name, because a DataNode may still be writing the last one.
        path = posixpath.join(folder, f".tmp-{os.urandom(12).hex()}")
        request = self._request(address, "PUT", path, "CREATE", permission=f"{mode:o}", createparent="false")
        reply = self._name_nodes.send(request)
        if reply.status == 307:
            # HttpFS ignores `createparent`, and would bring back the folder of a run that has been deleted.
            if _redirects_to_itself(address, reply) and self.stat(folder) is None:
                reply.discard()
                raise _no_folder(folder)
            leftovers.append(path)
            try:
                reply = self._follow(address, path, reply, replace(request, body=source.body(), slow=True))
            finally:
                source.raise_source_error()
        if is_absent(reply):
            raise _no_folder(folder)
        if reply.status != 201:
            raise error_for(reply, folder)
        reply.close()
        written = self.stat(path)
        if written is None:
            raise _no_folder(folder)
        if written.get("length") != source.length:
            raise TryAgain(f"only {written.get('length')} of {source.length} bytes arrived")
        return path, written

    def _rename(self, source: str, destination: str, *, overwrite: bool = False) -> bool:
        """False is not conclusive, because an earlier try whose reply was lost may have renamed the file."""

        def read(reply: Reply) -> bool:
            if reply.status == 200 and (not reply.body or "boolean" in reply.json):
                return reply.json.get("boolean", True) is True
            if is_absent(reply) or reply.exception == "FileAlreadyExistsException" or "directories" in reply.message:
                return False
            raise error_for(reply, destination)

        # Without the option, a rename onto a folder would move the file into it.
        option = "OVERWRITE" if overwrite else "NONE"
        return self._call("PUT", source, "RENAME", read, destination=destination, renameoptions=option)

    def _has_moved(self, temporary: str, written: Json, path: str) -> bool:
        """Is the file at `path` the one that we wrote as `temporary`?"""
        found = self.stat(path)
        if found is None:
            if self.stat(posixpath.dirname(path)) is None:
                raise _no_folder(posixpath.dirname(path))
            raise UnreachableError(f"{path} was deleted from HDFS while we were making it", hint="try again")
        if written.get("fileId"):
            return bool(found.get("fileId") == written["fileId"])
        return self.stat(temporary) is None

    def _open(self, address: str, path: str, offset: int, length: int | None = None) -> Reply | None:
        limit = {} if length is None else {"length": length}
        request = replace(self._request(address, "GET", path, "OPEN", offset=offset, **limit), accept="*/*")
        reply = self._name_nodes.send(request)
        if reply.status == 307:
            reply = self._follow(address, path, reply, request)
        if reply.status == 200 and "html" not in reply.headers.get("Content-Type", ""):
            return reply
        if "not a file" in reply.message:
            raise RefusedError(f"{path} on HDFS is a folder", hint="name a file")
        if is_absent(reply):
            return None
        if "out of the range" in reply.message:  # the NameNode will not open a file at its end
            raise _EndOfFile
        raise error_for(reply, path)

    def _follow(self, address: str, path: str, redirect: Reply, request: Request) -> Reply:
        """Follow a redirect. A DataNode's URL holds its own token, so only a gateway gets our login again."""
        redirect.discard()
        location = redirect.headers.get("Location", "")
        name_node = origin_of(address)
        data_node = origin_of(location)
        if name_node is None or data_node is None:
            raise TryAgain("it named no usable DataNode")
        if name_node.scheme == "https" and data_node.scheme != "https":
            raise RefusedError(
                f"{address} sends us to {data_node}, where our token would travel unencrypted",
                hint="have dfs.http.policy checked on the DataNodes",
            )
        request = replace(request, url=location, query={}, content_type=_BYTES)
        if data_node == name_node:  # a gateway redirects to itself
            return self._name_nodes.send(request)
        if self._is_decoded_twice(address, path):
            request = replace(request, url=urlsplit(location)._replace(path=_url_path(path, twice=True)).geturl())
        try:
            reply = self._name_nodes.transport.send_anonymously(request, self._name_nodes.timing)
        except TryAgain as failure:
            raise TryAgain(f"its DataNode {data_node}, which must be reachable too: {failure}") from None
        if reply.status == 403 and reply.exception == "InvalidToken":  # it has asked an Observer that lags behind
            raise TryAgain(f"its DataNode {data_node} does not know the token yet")
        return reply

    def _is_decoded_twice(self, address: str, path: str) -> bool:
        """Hadoop 3.1.1 decodes a path twice in GETs and on DataNodes, so it takes `a+b` for `a b`.

        To find out whether this server does, we ask for an absent file and read the name in the error.
        """
        if not set("+%") & set(path):
            return False
        if self._decodes_twice is None:
            probe = Request("GET", f"{address}/webhdfs/v1/.yarnsubmit-absent-%2541", {"op": "GETFILESTATUS"})
            reply = self._name_nodes.send(probe)
            if not is_absent(reply):
                raise error_for(reply, path)
            self._decodes_twice = "absent-A" in reply.message
        return self._decodes_twice

    def _require_active(self, address: str) -> None:
        """An Observer answers reads, with old data. It shows what it is only when it refuses a change."""
        name_nodes, now = self._name_nodes, self._name_nodes.timing.monotonic()
        seen = name_nodes.seen_active.get(address)
        if len(name_nodes.configured) == 1 or (seen is not None and now - seen < _ACTIVE_FOR_SECONDS):
            return
        reply = name_nodes.send(self._request(address, "PUT", _ABSENT, "SETTIMES"))
        if is_from_standby(reply):
            raise error_for(reply, _ABSENT)
        if reply.status < 500:
            name_nodes.seen_active[address] = now

    def _request(self, address: str, method: str, path: str, operation: str, **query: str | int) -> Request:
        _require_valid_path(path)
        if method == "GET" and operation != "GETHOMEDIRECTORY":
            self._require_active(address)
        twice = method == "GET" and self._is_decoded_twice(address, path)
        return Request(method, address + _url_path(path, twice=twice), {"op": operation, **query})

    def _call(self, method: str, path: str, operation: str, read: Callable[[Reply], T], **query: str | int) -> T:
        return self._name_nodes.call(
            lambda address: read(self._name_nodes.send(self._request(address, method, path, operation, **query)))
        )


class _Source:
    """One pass over the bytes of an upload."""

    def __init__(self, data: Content) -> None:
        self._data = data
        self._error: Exception | None = None
        self.length = len(data) if isinstance(data, bytes) else 0

    def body(self) -> bytes | Iterator[bytes]:
        return self._data if isinstance(self._data, bytes) else self._counted(self._data)

    def raise_source_error(self) -> None:
        if self._error:
            raise self._error

    def _counted(self, open_stream: Callable[[], Iterable[bytes]]) -> Iterator[bytes]:
        try:
            for chunk in open_stream():
                self.length += len(chunk)
                yield chunk
        except Exception as failure:  # requests would report an OSError as a network failure
            self._error = failure


def _redirects_to_itself(address: str, redirect: Reply) -> bool:
    return origin_of(redirect.headers.get("Location", "")) == origin_of(address)


def _require_valid_path(path: str) -> None:
    if not path.startswith("/") or {".", ".."} & set(path.split("/")) or ":" in path:
        raise InvalidError(
            f'"{path}" is not a path on HDFS', hint='give an absolute one, with no ":", "." or ".." in it'
        )


def _url_path(path: str, *, twice: bool) -> str:
    quoted = quote(path, errors="surrogateescape")
    return f"/webhdfs/v1{quote(quoted) if twice else quoted}"


def _no_folder(folder: str) -> NotFoundError:
    return NotFoundError(f"the folder {folder} is not on HDFS, or has just been deleted", hint="make it again")
