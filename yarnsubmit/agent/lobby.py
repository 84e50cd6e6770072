"""The lead's port. It lets in only the members that prove that they know the attempt's key."""

import contextlib
import resource
import selectors
import socket
from typing import Callable, Dict

from . import wire
from .config import Config, Json
from .loop import Loop
from .store import Store
from .wire import Link

SPARE_CONNECTIONS = 64  # Besides one for each replica, this many connections may be waiting to prove the key.


class Lobby:
    """`admits` is given a member's hello, and says whether it may join. If so, `on_join` takes over its link."""

    def __init__(
        self,
        loop: Loop,
        config: Config,
        store: Store,
        admits: Callable[[Json], bool],
        on_join: Callable[[Link, Json], object],
    ) -> None:
        self._loop = loop
        self._config = config
        self._names = set(config.names)
        self._key = store.key
        self._admits = admits
        self._on_join = on_join
        self._unauthenticated: Dict[Link, None] = {}  # an ordered set, oldest first
        # Each member needs a socket. The reaper has been forked already, so the command keeps its own limit.
        with contextlib.suppress(ValueError, OSError):
            _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
        self._listener = wire.reserve_port(config.host, store.lead_port)
        self._listener.listen(1024)
        self._listener.setblocking(False)
        self.address: Json = {"host": config.host, "port": self._listener.getsockname()[1], "key": store.key}

    def open(self) -> socket.socket:
        """Start to accept members. Return the connection that the lead's own member uses."""
        self._loop.selector.register(self._listener, selectors.EVENT_READ, self._accept)
        ours, theirs = socket.socketpair()
        self._challenge(ours)
        return theirs

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            self._challenge(self._listener.accept()[0])
        if len(self._unauthenticated) > len(self._names) + SPARE_CONNECTIONS:
            oldest = next(iter(self._unauthenticated))
            oldest.drop()  # If it was a member, it will connect again.

    def _challenge(self, sock: socket.socket) -> None:
        nonce = wire.random_text()
        link: Link = Link(
            self._loop,
            sock,
            on_message=lambda hello: self._on_hello(link, nonce, hello),
            on_lost=lambda _: self._unauthenticated.pop(link),
        )
        self._unauthenticated[link] = None
        link.send("challenge", nonce=nonce)

    def _is_authentic(self, hello: Json, nonce: str) -> bool:
        identity = [hello.get(field) for field in ("name", "node", "port")]
        if not all(isinstance(value, (str, int)) for value in (*identity, hello.get("proof"))):
            return False
        return wire.proves(hello, self._key, "member", nonce, *identity) and hello["name"] in self._names

    def _on_hello(self, link: Link, nonce: str, hello: Json) -> None:
        if not self._is_authentic(hello, nonce):
            link.drop()
            return
        is_repeat = not self._admits(hello)
        link.send("welcome", proof=wire.proof(self._key, "lead", hello.get("nonce")), is_repeat=is_repeat)
        if is_repeat:
            link.drop()
            return
        del self._unauthenticated[link]
        link.trust()
        self._on_join(link, hello)
        link.keep_alive(self._config.peer_timeout)
