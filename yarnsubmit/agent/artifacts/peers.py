"""On Kubernetes only the lead mounts the storage. The other replicas read it through the lead, to restore from it.

Each request has its own connection: a challenge, the request with a proof of the attempt's key, and the reply.
"""

import contextlib
import json
import socket
import threading
from typing import Dict, Generator

from .. import wire
from ..config import Json
from .storage import BLOCK_BYTES, ArtifactError, Missing, Storage, Unavailable, explain

_TIMEOUT = 120
_MAX_REQUEST_BYTES = 1024


def serve(storage: Storage, host: str, port: int, key: str) -> None:
    """Serve in the background until the agent exits."""
    listener = wire.reserve_port(host, port)
    listener.listen(1024)

    def accept() -> None:
        while True:
            with contextlib.suppress(OSError):
                threading.Thread(target=_answer, args=(listener.accept()[0], storage, key), daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()


def _answer(sock: socket.socket, storage: Storage, key: str) -> None:
    errors = (OSError, ValueError, TypeError, KeyError, ArtifactError)
    with contextlib.suppress(*errors), sock, sock.makefile("rb") as file:
        sock.settimeout(_TIMEOUT)
        nonce = wire.random_text()
        _send(sock, {"nonce": nonce})
        message = dict(json.loads(file.readline(_MAX_REQUEST_BYTES).decode()))
        name, offset, length = message["request"]
        if not wire.proves(message, key, "artifacts", nonce, name, offset, length):
            return
        if name is None:
            _send(sock, storage.list())
        elif "/" not in name:
            for block in storage.read(name, offset, length):
                sock.sendall(block)


def _send(sock: socket.socket, message: Json) -> None:
    sock.sendall(json.dumps(message).encode() + b"\n")


class LeadStorage(Storage):
    def __init__(self, host: str, port: int, key: str) -> None:
        self._address = (host, port)
        self._key = key

    def list(self) -> Dict[str, int]:
        try:
            return dict(json.loads(b"".join(self._request(None, 0, 0)).decode()))
        except ValueError:
            raise ArtifactError("the lead did not list its saves") from None

    def read(self, name: str, offset: int, length: int) -> Generator[bytes, None, None]:
        for block in self._request(name, offset, length):
            length -= len(block)
            yield block
        if length:
            raise Missing(f"the lead did not send all of {name}")

    def _request(self, *request: object) -> Generator[bytes, None, None]:
        try:
            with socket.create_connection(self._address, _TIMEOUT) as sock, sock.makefile("rb") as file:
                nonce = json.loads(file.readline(_MAX_REQUEST_BYTES).decode())["nonce"]
                _send(sock, {"request": request, "proof": wire.proof(self._key, "artifacts", nonce, *request)})
                yield from iter(lambda: file.read(BLOCK_BYTES), b"")
        except OSError as error:  # Its pod may not have started yet.
            raise Unavailable(f"the lead does not answer: {explain(error)}") from None
        except ValueError:
            raise ArtifactError("the lead closed the connection") from None
