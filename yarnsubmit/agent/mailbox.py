"""While the job runs, the lead polls the store for the clients' requests, and writes its progress there."""

import contextlib
import functools
import time
from typing import Callable, Dict, Optional, Set

from . import requests
from .config import Config, Json, format_seconds
from .loop import Loop
from .questions import STACKS_TIMEOUT, Answers, Questions
from .result import Verdict
from .store import Store, StoreError

Listing = Dict[str, float]  # the attempt's documents, with the times at which they were written

MAX_REPORT_PAUSE = 30


class Mailbox:
    """`halt` is given the verdict with which the job must end, and whether it must do so without its grace period."""

    def __init__(
        self,
        loop: Loop,
        config: Config,
        store: Store,
        questions: Questions,
        progress: Callable[[], Json],
        halt: Callable[[Verdict, bool], object],
    ) -> None:
        self._loop = loop
        self._config = config
        self._store = store
        self._questions = questions
        self._progress = progress
        self._halt = halt
        self._handled: Set[str] = set()
        self._has_deadline = False
        self._is_closed = False
        self._report_due: Optional[float] = None
        self._report_pause = 0.0
        self._is_reporting = False
        self.on_listing: Callable[[float, Listing], object] = lambda asked_at, listing: None

    def open(self) -> None:
        self._loop.after(self._store.poll_seconds, self._poll)

    def close(self) -> None:
        self._is_closed = True

    def report_soon(self) -> None:
        """Something has changed. Reports then become less and less frequent."""
        self._report_due = 0
        self._report_pause = self._store.poll_seconds

    def _poll(self) -> None:
        asked_at = time.monotonic()

        def on_reply(listing: Optional[Listing]) -> None:
            if listing is not None:
                self.handle(asked_at, listing)
            self._loop.after(self._store.poll_seconds, self._poll)

        if not self._is_closed:
            self._loop.background(self.try_to_list, on_reply)
            self._report_if_due()

    def try_to_list(self) -> Optional[Listing]:
        with contextlib.suppress(StoreError):
            return self._store.list()
        return None

    def handle(self, asked_at: float, listing: Listing) -> None:
        self.on_listing(asked_at, listing)
        if self._config.timeout and not self._has_deadline:
            self._set_deadline(self._store.launch_time(listing))
        for name in (requests.STOP, requests.STOP_NOW):
            if name in listing and name not in self._handled:
                self._handled.add(name)
                self._halt(Verdict("stopped", None, "it was asked to stop"), name == requests.STOP_NOW)
        tokens = set(requests.unanswered_stack_requests(listing)) - self._handled
        if tokens:
            self._handled |= tokens
            self._questions.ask("stacks", STACKS_TIMEOUT, functools.partial(self._reply, tokens))

    def _set_deadline(self, launched: float) -> None:
        """The cluster gives no notice before its own limit, so we begin the grace period in time."""
        config = self._config
        self._has_deadline = True
        verdict = Verdict("timeout", None, f"timed out after {format_seconds(config.timeout)}")
        self._loop.after(
            launched + config.timeout - config.stop_grace - time.time(), lambda: self._halt(verdict, False)
        )

    def _reply(self, tokens: Set[str], stacks: Answers) -> None:
        for token in tokens:
            self._loop.background(
                functools.partial(self._try_to_write, requests.stack_reply(token), {"stacks": stacks})
            )

    def _report_if_due(self) -> None:
        def on_written(_: None) -> None:
            self._is_reporting = False

        if self._report_due is not None and self._report_due <= time.monotonic() and not self._is_reporting:
            self._is_reporting = True
            self._report_due = time.monotonic() + self._report_pause
            self._report_pause = min(2 * self._report_pause, MAX_REPORT_PAUSE)
            self._loop.background(functools.partial(self._try_to_write, "progress.json", self._progress()), on_written)

    def _try_to_write(self, name: str, document: Json) -> None:
        with contextlib.suppress(StoreError):  # The job must not suffer for a report.
            self._store.replace(name, document)
