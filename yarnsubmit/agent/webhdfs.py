"""A WebHDFS client that logs in with the container's own delegation token, or with a user's name."""

import contextlib
import http.client
import json
import os
import posixpath
import random
import threading
import time
from typing import Callable, Dict, Iterable, Iterator, List, NamedTuple, Optional, Tuple, TypeVar, Union
from urllib.parse import quote, urlencode, urlsplit

from .config import Json, native_path
from .hdfs_errors import (
    BAD_LOGINS,
    END_OF_FILE,
    FINAL,
    STANDBY,
    Denied,
    Exists,
    HdfsError,
    NoSpace,
    NotFound,
    Unavailable,
    kind_of,
    network_problem,
    problem_in,
)
from .hdfs_login import new_token
from .hdfs_tokens import hdfs_tokens
from .http_pool import NETWORK_ERRORS, Body, ConnectionPool

T = TypeVar("T")
Route = Tuple[str, Dict[str, str]]  # a NameNode's address, and a login

REQUEST_TIMEOUT = 20
CHUNK_BYTES = 2**19
_TRIES_WITHOUT_DATA = 3
_LOGIN_PAUSE_SECONDS = 30
_SMALL_UPLOAD_BYTES = 16 * 2**10
_PREFIX = "/webhdfs/v1"
_ACTIVE_FOR_SECONDS = 30  # for this long, an active NameNode is trusted not to have become an Observer


class FileStatus(NamedTuple):
    name: str  # the last part of the path
    is_folder: bool
    size: int
    modified: int  # milliseconds since 1970
    mode: int
    file_id: int  # stays the same through a rename; 0 if the server gives none


class LoginError(Denied):
    def __init__(self, problem: str) -> None:
        super().__init__("login", "", problem)

    def __str__(self) -> str:
        return self.problem


class WebHdfs:
    """Paths are absolute. Threads may share one instance.

    A call asks each NameNode once, with each token, and then raises a subclass of HdfsError. To wait for the end of an
    outage, wrap it in `retrying`.
    """

    def __init__(self, settings: Json, timeout: float = REQUEST_TIMEOUT) -> None:
        """`settings` has `webhdfs` (the addresses), and may have `ca`, and `keytab` or, without Kerberos, `user`."""
        ca = os.path.expanduser(native_path(settings["ca"])) if settings.get("ca") else None
        self._pool = ConnectionPool(ca, timeout)
        self._ca = ca
        self._keytab = native_path(settings.get("keytab", ""))
        self._next_login = 0.0
        self._login_lock = threading.Lock()
        logins = _logins(settings.get("user"))
        self._routes: List[Route] = [(base.rstrip("/"), login) for login in logins for base in settings["webhdfs"]]
        self._decodes_twice: Optional[bool] = None
        self._may_have_observer = len(settings["webhdfs"]) > 1
        self._seen_active: Dict[str, float] = {}
        self.has_worked = False  # Until it has, `Unavailable` is more likely to mean a wrong address.

    def close(self) -> None:
        self._pool.close()

    def status(self, path: str) -> Optional[FileStatus]:
        """Return None if the path does not exist."""
        try:
            found = self._ask("GET", path, "GETFILESTATUS", "FileStatus")["FileStatus"]
        except NotFound:
            return None
        return _file_status(found, path)

    def list(self, path: str, retry_for: float = 0) -> Iterator[FileStatus]:
        """Yield what is directly in a folder. For a file, yield the file itself. Each page is retried by itself."""
        after: Dict[str, str] = {}

        def next_page() -> Json:
            return self._ask("GET", path, "LISTSTATUS_BATCH", "DirectoryListing", **after)

        while True:
            page = retrying(next_page, retry_for)["DirectoryListing"]
            rows = page["partialListing"]["FileStatuses"]["FileStatus"]
            for row in rows:
                yield _file_status(row, path)
            if not (rows and page["remainingEntries"]):
                return
            after = {"startAfter": rows[-1]["pathSuffix"]}

    def read(self, path: str) -> bytes:
        """Read a small file."""
        return b"".join(self.open(path))

    def open(self, path: str, offset: int = 0, length: Optional[int] = None) -> Iterator[bytes]:
        """Yield the file from `offset`, and resume if the connection breaks.

        With a `length`, it yields exactly that many bytes, or raises an error.
        """
        end = None if length is None else offset + length
        failures = 0
        while offset != end:
            try:
                for chunk in self._open_once(path, offset, end):
                    offset += len(chunk)
                    failures = 0
                    yield chunk
                if end is not None and offset < end:
                    raise HdfsError("OPEN", path, f"the file ends after {offset} of {end} bytes")
                return
            except _BrokenStream as broken:
                failures += 1
                if failures == _TRIES_WITHOUT_DATA:
                    raise Unavailable("OPEN", path, f"the transfer broke off at byte {offset} ({broken})") from None

    def create(
        self,
        path: str,
        data: Union[bytes, Iterable[bytes]],
        *,
        mode: int = 0o600,
        overwrite: bool = False,
    ) -> FileStatus:
        """Write a file, and check that all of it has arrived. An error that `data` raises is passed on unchanged.

        Readers can see the file while it is incomplete, and a failure may leave it so. To avoid that, write to a
        temporary name and then rename it.
        """
        query = {"permission": f"{mode:o}", "overwrite": _flag(overwrite), "createparent": "false"}
        # A DataNode that refuses a large upload hangs up before we can read why, so we must find that out ourselves.
        is_small = isinstance(data, bytes) and len(data) <= _SMALL_UPLOAD_BYTES
        if not (is_small or overwrite) and self.status(path):
            raise Exists("CREATE", path, "FileAlreadyExistsException")
        source = _Source(data)
        try:
            with self._call("PUT", path, "CREATE", query, source):
                pass
        except _SourceFailed as failed:
            raise failed.error from None
        except Unavailable:
            if source.is_started and not is_small:
                self._require_space(path)
            raise
        written = self.status(path)
        if written is None:
            raise NotFound("CREATE", path, "it was deleted while it was being written")
        if written.size != source.sent:
            raise Unavailable("CREATE", path, f"only {written.size} of {source.sent} bytes arrived")
        return written

    def mkdirs(self, path: str, mode: int = 0o700) -> None:
        """Make a folder and its parents, unless they exist."""
        if not self._ask("PUT", path, "MKDIRS", "boolean", permission=f"{mode:o}")["boolean"]:
            raise HdfsError("MKDIRS", path, "the NameNode refused")

    def rename(self, source: str, destination: str, *, overwrite: bool = False) -> bool:
        """Rename atomically. Return False if the name is taken. Only a file or an empty folder can be overwritten.

        If a reply was lost, the first try may have worked, and the next raises NotFound or returns False. The
        destination's `file_id` then tells.
        """
        # Without the option, a rename onto a folder would move the source into it.
        query = {"destination": destination, "renameoptions": "OVERWRITE" if overwrite else "NONE"}
        try:
            body = self._fetch("PUT", source, "RENAME", query)
        except Exists:
            return False
        return not body or bool(_parse(body, "RENAME", source, "boolean")["boolean"])  # HttpFS ignores the option.

    def delete(self, path: str) -> bool:
        """Delete a file, or a folder with all that is in it. Return False if the path did not exist."""
        try:
            return bool(self._ask("DELETE", path, "DELETE", "boolean", recursive="true")["boolean"])
        except NotFound:
            return False

    def _require_space(self, path: str) -> None:
        """Try a small upload beside `path`, and raise its error if that explains why a large one has failed."""
        probe = posixpath.join(posixpath.dirname(path), f".tmp-{os.urandom(8).hex()}")
        try:
            self.create(probe, b"?")
        except (NoSpace, Denied, NotFound) as error:
            raise type(error)("CREATE", path, error.problem) from None
        except HdfsError:
            pass
        finally:
            with contextlib.suppress(HdfsError):
                self.delete(probe)

    def _open_once(self, path: str, offset: int, end: Optional[int]) -> Iterator[bytes]:
        query = {"offset": str(offset)}
        if end is not None:
            query["length"] = str(end - offset)
        try:
            with self._call("GET", path, "OPEN", query) as reply:
                yield from _chunks(reply)
        except HdfsError as error:
            if error.problem != END_OF_FILE:
                raise

    def _ask(self, method: str, path: str, operation: str, key: str, **query: str) -> Json:
        return _parse(self._fetch(method, path, operation, query), operation, path, key)

    def _fetch(self, method: str, path: str, operation: str, query: Dict[str, str]) -> bytes:
        try:
            with self._call(method, path, operation, query) as reply:
                return reply.read()
        except NETWORK_ERRORS as error:
            raise Unavailable(operation, path, network_problem(error)) from None

    def _call(
        self, method: str, path: str, operation: str, query: Dict[str, str], source: "Optional[_Source]" = None
    ) -> "_Reply":
        """Ask each NameNode, with each token, until one answers."""
        if not path.startswith("/") or {".", ".."} & set(path.split("/")) or ":" in path:
            raise HdfsError(operation, path, 'a path must be absolute, with no ":", "." or ".." in it')
        routes = self._routes
        problems = set()
        for position, route in enumerate(routes):
            problem = None
            try:
                reply = self._send(route, method, path, {"op": operation, **query}, source)
            except _Refused as refusal:
                problem = str(refusal)
            except NETWORK_ERRORS as error:
                problem = network_problem(error)
            if problem is None or problem in FINAL:
                if position:  # Try this route first from now on.
                    self._routes = routes[position:] + routes[:position]
                self.has_worked = True
                if problem is None:
                    return reply
                raise FINAL[problem](operation, path, problem)
            problems.add(problem)
            if source and source.is_started:
                break
        if problems & BAD_LOGINS and not (source and source.is_started) and self._log_in_again(routes):
            return self._call(method, path, operation, query, source)
        raise kind_of(problems)(operation, path, ", ".join(sorted(problems)))

    def _log_in_again(self, rejected: List[Route]) -> bool:
        """Replace the container's token, which ends after a week. Return whether there is a new one to try."""
        with self._login_lock:
            if any(route not in rejected for route in self._routes):  # Another thread has just done it.
                return True
            if not self._keytab or time.monotonic() < self._next_login:
                return False
            bases = list(dict.fromkeys(base for base, _ in rejected))
            token = next(filter(None, (new_token(base, self._keytab, self._ca) for base in bases)), None)
            self._next_login = time.monotonic() + _LOGIN_PAUSE_SECONDS
            if token:
                self._routes = [(base, {"delegation": token}) for base in bases]
            return bool(token)

    def _send(
        self, route: Route, method: str, path: str, query: Dict[str, str], source: "Optional[_Source]"
    ) -> "_Reply":
        base, login = route
        if method == "GET" and self._may_have_observer:
            self._require_active(route)
        twice = bool(set("+%") & set(path)) and self._is_decoded_twice(route)
        url_path = _url_path(path, twice=twice and method == "GET")
        reply = self._request(method, f"{base}{url_path}?{urlencode({**query, **login}, quote_via=quote)}")
        if reply.response.status != 307:
            return reply
        with reply as redirect:
            redirect.read()
            location = urlsplit(redirect.getheader("Location", ""))
        if base.startswith("https:") and location.scheme != "https":
            raise _Refused("the DataNode does not use HTTPS, so the token would travel unencrypted")
        if twice and location.netloc != urlsplit(base).netloc:  # A gateway redirects to itself.
            location = location._replace(path=_url_path(path, twice=True))
        try:
            return self._request(method, location.geturl(), source.body() if source else None)
        except _Refused as refusal:
            if str(refusal) == "InvalidToken":  # The NameNode has accepted it, so the DataNode asked a stale Observer.
                raise _Refused("the DataNode does not know the token yet") from None
            raise

    def _require_active(self, route: Route) -> None:
        """An Observer answers reads, with old data. It shows what it is only when it refuses a change."""
        base, login = route
        now = time.monotonic()
        if base in self._seen_active and now - self._seen_active[base] < _ACTIVE_FOR_SECONDS:
            return
        query = urlencode({"op": "SETTIMES", **login}, quote_via=quote)
        try:
            with self._request("PUT", f"{base}{_PREFIX}/.yarnsubmit-absent?{query}") as reply:
                reply.read()
        except _Refused as refusal:
            if str(refusal) in STANDBY:
                raise
            if str(refusal) in FINAL:
                self._seen_active[base] = now

    def _request(self, method: str, url: str, body: Body = None) -> "_Reply":
        reply = _Reply(self._pool, method, url, body)
        is_web_page = "html" in reply.response.getheader("Content-Type", "")  # such as a gateway's form to sign in
        if reply.response.status == 307 or (reply.response.status in (200, 201) and not is_web_page):
            return reply
        with reply as response:
            body = response.read(2**16)
        raise _Refused(problem_in(response.status, body), body)

    def _is_decoded_twice(self, route: Route) -> bool:
        """Hadoop 3.1.1 decodes a path twice in GETs and on DataNodes, so it takes `a+b` for `a b`.

        To find out whether this server does, we ask for an absent file and read the name in the error.
        """
        if self._decodes_twice is None:
            base, login = route
            query = urlencode({"op": "GETFILESTATUS", **login}, quote_via=quote)
            try:
                with self._request("GET", f"{base}{_PREFIX}/.yarnsubmit-absent-%2541?{query}"):
                    self._decodes_twice = False
            except _Refused as refusal:
                if FINAL.get(str(refusal)) not in (NotFound, Denied):
                    raise
                self._decodes_twice = b"absent-A" in refusal.body
        return self._decodes_twice


def retrying(call: Callable[[], T], seconds: float) -> T:
    """Repeat `call` while it raises Unavailable, for up to `seconds` after its first failure."""
    deadline = None
    pause = 0.2
    while True:
        try:
            return call()
        except Unavailable:
            deadline = deadline or time.monotonic() + seconds
            if time.monotonic() >= deadline:
                raise
        time.sleep(pause * random.uniform(0.5, 1))
        pause = min(pause * 2, 5)


class _Refused(Exception):
    def __init__(self, problem: str, body: bytes = b"") -> None:
        super().__init__(problem)
        self.body = body


class _BrokenStream(Exception):
    pass


class _SourceFailed(Exception):
    """Carries the error of an upload's source past the code that would take it for a network error."""

    def __init__(self, error: Exception) -> None:
        super().__init__()
        self.error = error


class _Reply:
    """A reply whose body has not been read. Leaving its `with` block frees the connection."""

    def __init__(self, pool: ConnectionPool, method: str, url: str, body: Body) -> None:
        self._stack = contextlib.ExitStack()
        self.response = self._stack.enter_context(pool.request(method, url, body))

    def __enter__(self) -> http.client.HTTPResponse:
        return self.response

    def __exit__(self, *_: object) -> None:
        self._stack.close()


class _Source:
    """The content of an upload, which can be read only once."""

    def __init__(self, data: Union[bytes, Iterable[bytes]]) -> None:
        self._data = data
        self.is_started = False
        self.sent = 0

    def body(self) -> Body:
        self.is_started = True
        if isinstance(self._data, bytes):
            self.sent = len(self._data)
            return self._data
        return self._counted(self._data)

    def _counted(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        try:
            for chunk in chunks:
                self.sent += len(chunk)
                yield chunk
        except Exception as error:
            raise _SourceFailed(error) from None


def _chunks(reply: http.client.HTTPResponse) -> Iterator[bytes]:
    while True:
        try:
            chunk = reply.read(CHUNK_BYTES)
        except NETWORK_ERRORS as error:
            raise _BrokenStream(network_problem(error)) from None
        if not chunk:
            if reply.length:  # http.client does not report that a body is shorter than its Content-Length.
                raise _BrokenStream("the connection was closed")
            return
        yield chunk


def _logins(user: Optional[str]) -> List[Dict[str, str]]:
    if user:
        return [{"user.name": user}]
    try:
        with open(os.environ["HADOOP_TOKEN_FILE_LOCATION"], "rb") as file:
            tokens = hdfs_tokens(file.read())
    except (OSError, LookupError, ValueError) as error:
        raise LoginError(f"cannot read the tokens at $HADOOP_TOKEN_FILE_LOCATION: {error}") from None
    if not tokens:
        raise LoginError("there is no HDFS delegation token at $HADOOP_TOKEN_FILE_LOCATION")
    return [{"delegation": token} for token in tokens]


def _parse(body: bytes, operation: str, path: str, key: str) -> Json:
    with contextlib.suppress(ValueError):
        document = json.loads(body.decode("utf-8", "surrogateescape"))
        if isinstance(document, dict) and key in document:
            return document
    raise Unavailable(operation, path, "the reply is not that of WebHDFS")


def _file_status(row: Json, path: str) -> FileStatus:
    return FileStatus(
        name=row.get("pathSuffix") or posixpath.basename(path.rstrip("/")),
        is_folder=row.get("type") == "DIRECTORY",
        size=int(row.get("length", 0)),
        modified=int(row.get("modificationTime", 0)),
        mode=int(row.get("permission", "644"), 8),
        file_id=int(row.get("fileId", 0)),
    )


def _url_path(path: str, *, twice: bool) -> str:
    quoted = quote(path, errors="surrogateescape")
    return _PREFIX + (quote(quoted) if twice else quoted)


def _flag(value: bool) -> str:
    return "true" if value else "false"
