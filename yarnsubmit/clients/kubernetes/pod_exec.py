"""Runs a command in a container, as `kubectl exec` does, with its input and output streamed over a WebSocket."""

from __future__ import annotations

import json
import select
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import unquote, urlsplit

from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.clients.kubernetes.server import Server
from yarnsubmit.errors import CredentialsError, RefusedError, UnreachableError
from yarnsubmit.model.base import Json

_READ_TIMEOUT = 600
_FRAME_BYTES = 2**18
_MAX_STDERR_BYTES = 4096

# The first byte of each frame names its channel.
_STDIN = b"\x00"
_STDOUT = b"\x01"
_STDERR = b"\x02"
_STATUS = b"\x03"
_CLOSE = b"\xff"


class CommandFailed(RefusedError):
    def __init__(self, code: int | None, stderr: str) -> None:
        detail = stderr.strip() or f"exit code {code}"
        super().__init__(f"a command in a pod failed: {detail}")
        self.code, self.stderr = code, stderr


def execute(
    api: Api,
    pod: str,
    container: str,
    argv: Sequence[str],
    stdin: Iterable[bytes] | None,
    timeout: float = _READ_TIMEOUT,
) -> Iterator[bytes]:
    """Yield the command's stdout, and raise CommandFailed unless it exits with 0. Nothing runs until this is read.

    To the command, a broken connection looks like the end of its input, so it must check what it has received.
    """
    from websocket import WebSocketException

    socket = _connect(api, pod, container, argv, timeout, has_input=stdin is not None)
    output = _Output(socket)
    try:
        for frame in _input_frames(stdin):
            while output.status is None and output.is_ready():
                yield from output.receive()
            if output.status is not None:
                break
            try:
                socket.send_binary(frame)
            except (OSError, WebSocketException):  # the command may have exited, and its status may say why
                break
        while output.status is None:
            yield from output.receive()
    finally:
        socket.shutdown()
    if output.status.get("status") != "Success":
        causes = output.status.get("details", {}).get("causes", ())
        code = next((int(cause["message"]) for cause in causes if cause.get("reason") == "ExitCode"), None)
        raise CommandFailed(code, output.stderr.decode(errors="replace") or output.status.get("message", ""))


def _connect(api: Api, pod: str, container: str, argv: Sequence[str], timeout: float, *, has_input: bool) -> Any:
    from websocket import WebSocket, WebSocketException

    streams = {"stdin": "true" if has_input else "false", "stdout": "true", "stderr": "true"}
    url = api.url("pods", pod, "exec", container=container, command=list(argv), **streams)
    # The official client's `create_websocket` would drop the headers that impersonate a user.
    headers = [f"{name}: {value}" for name, value in api.login.headers()]
    socket = WebSocket(sslopt=_tls_options(api.login.server))
    try:
        socket.connect(
            "ws" + url.removeprefix("http"),
            header=[*headers, "Sec-WebSocket-Protocol: v5.channel.k8s.io"],
            timeout=timeout,
            **_proxy_options(api.login.server),
        )
    except (OSError, WebSocketException) as error:
        status = getattr(error, "status_code", None)
        if status in (401, 403):
            hint = "ask for the right to pods/exec that specs/kubernetes/role.yaml has"
            raise CredentialsError(f"we may not run a command in the pod {pod}", hint=hint) from None
        raise UnreachableError(f"cannot reach the pod {pod}: {status or error}", hint="try again") from None
    socket.settimeout(timeout)
    return socket


def _tls_options(server: Server) -> Json:
    options = {
        "ca_certs": server.authority_file,
        "certfile": server.certificate_file,
        "keyfile": server.key_file,
        "server_hostname": server.tls_name,
    }
    return {key: value for key, value in options.items() if value} | {"cert_reqs": server.verification}


def _proxy_options(server: Server) -> Json:
    """`http_no_proxy` is always given, because the library would otherwise take it from the environment."""
    if not server.proxy_url:
        return {"http_no_proxy": ["*"]}
    proxy = urlsplit(server.proxy_url)
    if proxy.scheme != "http":
        raise RefusedError(
            f"a command in a pod cannot be run through a {proxy.scheme} proxy", hint="use an http:// one"
        )
    return {
        "http_proxy_host": proxy.hostname,
        "http_proxy_port": proxy.port or 80,
        "http_proxy_auth": (unquote(proxy.username), unquote(proxy.password or "")) if proxy.username else None,
        "http_no_proxy": [".invalid"],
    }


class _Output:
    """What the server sends. `status` is None until the command has exited."""

    def __init__(self, socket: Any) -> None:
        self._socket = socket
        self.stderr = b""
        self.status: Json | None = None

    def is_ready(self) -> bool:
        return bool(select.select([self._socket.sock], [], [], 0)[0])

    def receive(self) -> Iterator[bytes]:
        """Read one frame, and yield its data if that is stdout."""
        from websocket import ABNF, WebSocketException

        try:
            opcode, frame = self._socket.recv_data(control_frame=True)
        except (OSError, WebSocketException):
            opcode, frame = ABNF.OPCODE_CLOSE, b""
        if opcode == ABNF.OPCODE_CLOSE:
            raise UnreachableError("the connection to a pod broke", hint="try again")
        channel, data = frame[:1], frame[1:]
        if opcode != ABNF.OPCODE_BINARY or not data:
            return
        if channel == _STDOUT:
            yield data
        elif channel == _STDERR:
            self.stderr = (self.stderr + data)[-_MAX_STDERR_BYTES:]
        elif channel == _STATUS:
            self.status = json.loads(data)


def _input_frames(stdin: Iterable[bytes] | None) -> Iterator[bytes]:
    if stdin is None:
        return
    for chunk in stdin:
        for start in range(0, len(chunk), _FRAME_BYTES):
            yield _STDIN + chunk[start : start + _FRAME_BYTES]
    yield _CLOSE + _STDIN
