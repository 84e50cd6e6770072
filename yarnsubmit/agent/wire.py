"""Ports, and connections that carry one JSON object per line."""

import contextlib
import hmac
import json
import os
import re
import selectors
import socket
import time
from typing import Any, Callable, Optional

from .config import Json
from .loop import Loop

HEARTBEATS_PER_TIMEOUT = 12
CLOSED = "its connection closed"
SILENT = "it stopped answering"
_MAX_LINE_BYTES = 2048
_MAX_TRUSTED_LINE_BYTES = 1 << 24


def is_loopback(host: str) -> bool:
    return re.fullmatch(r"localhost|::1|127(\.\d+){3}", host) is not None


def bind_address(host: str) -> str:
    if is_loopback(host):
        return host
    return "::" if ":" in host else "0.0.0.0"


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def reserve_port(host: str, port: int = 0) -> socket.socket:
    """Bind a free port, to keep it for a server that starts later.

    While this socket is open and not listening, Linux does not give the port to anyone who asks for a free one. A
    server that sets SO_REUSEADDR, as gRPC and TensorBoard do, can still bind it by number.
    """
    holder = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    holder.bind((bind_address(host), port))
    # Set this after the bind. Old kernels may give one free port to two sockets that both have the option set.
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    return holder


def connect(host: str, port: int) -> Optional[socket.socket]:
    with contextlib.suppress(OSError):
        return socket.create_connection((host, port), timeout=10)
    return None


def refuses(host: str, port: int) -> bool:
    """Whether the host is there, and says that nothing listens on this port."""
    try:
        socket.create_connection((host, port), timeout=2).close()
    except OSError as error:
        return isinstance(error, ConnectionRefusedError)
    return False


def answers(host: str, port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_connection((host, port), timeout=5):
        return True
    return False


def random_text() -> str:
    return os.urandom(16).hex()


def proof(key: str, *values: object) -> str:
    return hmac.new(key.encode(), json.dumps(values).encode(), "sha256").hexdigest()


def proves(message: Json, key: str, *values: object) -> bool:
    return hmac.compare_digest(ascii(message.get("proof")), ascii(proof(key, *values)))


class Link:
    """A connection that never blocks the loop. `on_lost` is called once, with the reason, unless we close it first."""

    def __init__(
        self, loop: Loop, sock: socket.socket, on_message: Callable[[Json], object], on_lost: Callable[[str], object]
    ) -> None:
        self.on_message = on_message
        self.on_lost = on_lost
        self.is_open = True
        self.last_heard = time.monotonic()
        self._loop = loop
        self._socket = sock
        self._received = bytearray()
        self._unsent = b""
        self._max_line_bytes = _MAX_LINE_BYTES
        self._missed_heartbeats = 0
        sock.setblocking(False)
        with contextlib.suppress(OSError):  # Not every link is TCP.
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        loop.selector.register(sock, selectors.EVENT_READ, self._on_ready)

    def trust(self) -> None:
        """Allow long messages, now that the peer is known."""
        self._max_line_bytes = _MAX_TRUSTED_LINE_BYTES

    def keep_alive(self, timeout: float) -> None:
        """Send heartbeats, and drop the link if the peer is silent for `timeout` seconds."""
        # Silence is counted in our own heartbeats, so time that we spent stalled does not count against the peer.
        self._missed_heartbeats += 1
        if self._missed_heartbeats > HEARTBEATS_PER_TIMEOUT:
            self.drop(SILENT)
        elif self.is_open:
            self.send("beat")
            self._loop.after(timeout / HEARTBEATS_PER_TIMEOUT, lambda: self.keep_alive(timeout))

    def send(self, kind: str, **fields: Any) -> None:
        if self.is_open:
            self._unsent += json.dumps(dict(fields, kind=kind)).encode() + b"\n"
            self._flush()

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._loop.selector.unregister(self._socket)
            self._socket.close()

    def drop(self, why: str = CLOSED) -> None:
        if self.is_open:
            self.close()
            self.on_lost(why)

    def _flush(self) -> None:
        try:
            self._unsent = self._unsent[self._socket.send(self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:  # The next read reports the loss, after the peer's last messages.
            self._unsent = b""
        events = selectors.EVENT_READ
        if self._unsent:
            events |= selectors.EVENT_WRITE
        self._loop.selector.modify(self._socket, events, self._on_ready)

    def _on_ready(self) -> None:
        if self.is_open and self._unsent:
            self._flush()
        try:
            data = self._socket.recv(min(self._max_line_bytes, 65536))
        except BlockingIOError:
            return
        except OSError:
            data = b""
        self._missed_heartbeats = 0
        self.last_heard = time.monotonic()
        self._received += data
        lines = []
        if b"\n" in data:  # Without this test, a long line would be copied once for each of its pieces.
            *lines, self._received = self._received.split(b"\n")
        for line in lines:
            try:
                if len(line) > self._max_line_bytes:
                    raise ValueError("too long")
                message = json.loads(line.decode())
                is_heartbeat = message["kind"] == "beat"
            except (ValueError, TypeError, KeyError, RecursionError):
                self.drop()
                return
            if self.is_open and not is_heartbeat:
                self.on_message(message)
        if not data or len(self._received) > self._max_line_bytes:
            self.drop()
