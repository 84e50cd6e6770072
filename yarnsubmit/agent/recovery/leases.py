"""The lead's side of the leases: it grants them, and finds out when those of lost containers are over."""

import time
from typing import Callable, Dict, Tuple

from .. import wire
from ..config import Config, Json, log
from ..generation import Slot
from ..loop import Loop

_KILL_SECONDS = 2  # for a reaper to kill a command whose lease is over, and for clocks that run at different rates


class Leases:
    def __init__(self, loop: Loop, config: Config) -> None:
        self._loop = loop
        self._config = config
        # For each container, when it last asked for a lease: by its own clock, and by ours.
        self._requests: Dict[str, Tuple[float, float]] = {}
        self._own_until = 0.0

    @property
    def own_seconds_left(self) -> float:
        return self._own_until - time.monotonic()

    def renew_own(self, asked_at: float) -> None:
        """Call this when a listing of the store, requested at `asked_at`, shows no later lead."""
        self._own_until = max(self._own_until, asked_at + self._config.store_lease)

    def on_request(self, slot: Slot, container: Json, at: float) -> None:
        self._requests[container["id"]] = at, time.monotonic()
        self.grant(slot, container)

    def grant(self, slot: Slot, container: Json) -> None:
        """A lease counts from its request, so a message that is delayed cannot make it longer."""
        asked_at, _ = self._requests[container["id"]]
        slot.send("lease", until=asked_at + min(self._config.peer_timeout, self.own_seconds_left))

    def end_of(self, container: Json) -> float:
        """When the command in a container that we have lost must have been killed."""
        _, heard_at = self._requests[container["id"]]
        return heard_at + self._config.peer_timeout + self._config.kill_after + _KILL_SECONDS

    def end_of_predecessors(self) -> float:
        """When every command with a lease from an earlier lead must have been killed. Call this after our claim."""
        return time.monotonic() + self._config.store_lease + self._config.kill_after + _KILL_SECONDS

    def await_end(
        self, name: str, container: Json, deadline: float, is_needed: Callable[[], bool], then: Callable[[], object]
    ) -> None:
        """Call `then` once no command can run in this container, unless that is no longer needed.

        Its agent and its reaper hold a port open. If their host refuses a connection to it, both have exited.
        """
        began = time.monotonic()
        has_logged = False

        def probe() -> None:
            if is_needed():
                self._loop.background(lambda: wire.refuses(container["host"], container["port"]), on_probed)

        def on_probed(is_gone: bool) -> None:
            nonlocal has_logged
            now = time.monotonic()
            if is_gone or now >= deadline:
                then()
                return
            if not has_logged and now - began > 5 and is_needed():
                has_logged = True
                log(f"waiting for up to {deadline - now:.0f} s, until the earlier {name} can no longer be running")
            self._loop.after(min(0.2 + (now - began) / 4, deadline - now, 10), probe)

        probe()
