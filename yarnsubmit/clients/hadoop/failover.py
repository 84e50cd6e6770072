"""Tries a server and its standbys until one answers."""

from __future__ import annotations

import copy
import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from yarnsubmit.clients.hadoop.errors import UntrustedHost
from yarnsubmit.clients.hadoop.login import Server
from yarnsubmit.clients.hadoop.reply import Reply, TooLarge, TryAgain
from yarnsubmit.clients.hadoop.timing import Timing
from yarnsubmit.clients.hadoop.transport import Request, Transport
from yarnsubmit.errors import CredentialsError, UnreachableError, YarnsubmitError

T = TypeVar("T")

_FIRST_PAUSE = 0.25
_MAX_PAUSE = 4.0


class TokenRejected(TryAgain):
    """A standby rejects a good token too, so this counts only if every server rejects it."""


class Failover:
    def __init__(self, server: Server, addresses: Sequence[str], transport: Transport, timing: Timing) -> None:
        self.server = server
        self.configured = tuple(addresses)
        self.transport = transport
        self.timing = timing
        self.seen_active: dict[str, float] = {}  # when each address last showed that it is the active server
        self._ranks = dict.fromkeys(addresses, 0)

    def fail_fast(self) -> Failover:
        """Return a copy that makes one short try at each address. Both share what they learn about the active one."""
        shallow_copy = copy.copy(self)
        shallow_copy.timing = self.timing.fail_fast()
        return shallow_copy

    def addresses(self) -> list[str]:
        """Return the addresses, starting with the one that answered last."""
        ranks = self._ranks.copy()  # another thread may add an address
        return sorted(ranks, key=lambda address: -ranks[address])

    def prefer(self, address: str) -> None:
        self._ranks[address] = max(self._ranks.copy().values()) + 1

    def send(self, request: Request) -> Reply:
        reply = self.transport.send(request, self.server, self.timing)
        if reply.status == 403 and "InvalidToken" in f"{reply.exception} {reply.message}":
            if "standby" in reply.message.lower():
                raise TryAgain("it is on standby", harmless=True)
            raise TokenRejected(str(reply), harmless=True)
        return reply

    def call(self, attempt: Callable[[str], T]) -> T:
        """Call `attempt` with each address in turn, until it stops raising TryAgain or the retry time is over."""
        failures: dict[str, TryAgain | UntrustedHost] = {}
        first_failure = None  # the retry time counts from here, so that one stalled request does not use it up
        pause = _FIRST_PAUSE
        while True:
            tried: set[str] = set()
            while address := self._next_address(tried):
                tried.add(address)
                try:
                    result = attempt(address)
                except (TryAgain, UntrustedHost) as failure:
                    failures[address] = failure
                else:
                    self.prefer(address)
                    return result
                if first_failure is None:
                    first_failure = self.timing.monotonic()
                retry_for = self.timing.retry_several_for if len(self._ranks) > 1 else self.timing.retry_one_for
                remaining = first_failure + retry_for - self.timing.monotonic()
                fatal = all(isinstance(failure, UntrustedHost | TooLarge) for failure in failures.values())
                if len(failures) == len(self._ranks) and (remaining <= 0 or fatal):
                    raise self._give_up(failures) from None
            self.timing.sleep(max(0, min(remaining, pause * random.uniform(0.5, 1))))
            pause = min(2 * pause, _MAX_PAUSE)

    def _next_address(self, tried: set[str]) -> str | None:
        """The order is read again each time, because a standby may just have named the active server."""
        return next((address for address in self.addresses() if address not in tried), None)

    def _give_up(self, failures: dict[str, TryAgain | UntrustedHost]) -> YarnsubmitError:
        for failure in failures.values():
            if isinstance(failure, UntrustedHost):
                return failure
        causes = "; ".join(f"{address}: {failure}" for address, failure in failures.items())
        if all(isinstance(failure, TokenRejected) for failure in failures.values()):
            return CredentialsError(
                f"the {self.server.value} rejects our token ({causes})",
                hint=f"either no active server is among these, or {self.transport.login.hint()}",
            )
        return UnreachableError(
            f"no {self.server.value} gave an answer ({causes})",
            hint="check the address and that it is up, then try again",
        )
