"""A member of an attempt that has `restarts`. It outlives its command, and it outlives the lead."""

import contextlib
import os
import random
import signal
import time
from typing import Optional

from .. import result, wire
from ..config import Json, log
from ..member import POLLS_PER_SECOND, Member, Parts, SearchResult
from ..result import Verdict
from ..store import StoreError
from ..wire import Link
from . import containers
from .journal import Journal

REPLACE_ME = 128 + signal.SIGTERM  # The cluster replaces a container that does not exit with 0.


class RestartingMember(Member):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        assert parts.presence
        parts.presence.listen(1)
        self._container = {
            "id": wire.random_text(),
            "born": time.time(),
            "host": self._config.host,
            "port": parts.presence.getsockname()[1],
            "native_id": os.environ.get("CONTAINER_ID"),
        }
        self._journal = Journal(self._store)
        self._generation: Optional[int] = None  # the generation in which our command last started
        self._culprit_exit_code: Optional[int] = None
        self._lease_until = 0.0
        self._is_searching = False
        self._searching_since = time.monotonic()
        self._restores = 0  # how many are running
        self._needs_restore = False
        self._is_restored = False

    # Finding a lead

    def find_lead(self) -> None:
        """This waits for our command to end, so whoever we register with knows that it has."""
        is_busy = self._restores or self._command.is_running
        if not self._is_searching and not self._is_registered and not (is_busy and self._config.is_in_gang):
            self._is_searching = True
            self._searching_since = time.monotonic()
            super().find_lead()

    def _search(self) -> SearchResult:
        try:
            lead = self._read_lead()
            self._store_error = None
        except StoreError as error:
            self._store_error = error
            lead = self._lead
        if self._journal.state["result"]:
            return dict(self._journal.state["result"])
        self._lead = lead
        return wire.connect(lead["host"], lead["port"]) if lead else None

    def _read_lead(self) -> Optional[Json]:
        if not self._store.is_shared:
            return self._store.read("lead.json")
        known = self._journal.number
        self._journal.refresh()
        if self._journal.number > known:
            self._searching_since = time.monotonic()
        lead: Optional[Json] = self._journal.state["lead"]
        return lead

    def _on_search_result(self, found: SearchResult) -> None:
        config, waited = self._config, time.monotonic() - self._searching_since
        if self._is_leaving:
            return
        if isinstance(found, dict):
            self._is_leaving = True
            self._loop.background(lambda: self._publish(found), lambda _: self._loop.finish(int(bool(found["cause"]))))
        elif found and self._lead:
            self.join(found, self._lead["key"])
        elif waited > config.start_timeout:
            self._is_leaving = True
            self._loop.background(self._give_up, lambda _: self._loop.finish(1))
        else:
            pause = min(max(0.1, len(config.names) / POLLS_PER_SECOND, waited / 20), 10)
            self._loop.after(pause * random.uniform(0.5, 1), super().find_lead)

    def _give_up(self) -> None:
        """End the attempt, unless another container does our work, or the journal shows that a lead has come."""
        config, journal = self._config, self._journal
        reason = f"{config.name} found no {config.lead} within {config.start_timeout:g} s"
        if self._store_error:
            reason += f" ({self._store_error})"
        log(reason)
        last_used = journal.state["used"].get(config.name, self._container)
        if not config.is_in_gang or (journal.is_running and last_used["id"] != self._container["id"]):
            return
        self._replicas[config.lead].state = "pending"
        document = result.document(Verdict("start_timeout", None, reason), self._replicas.values())
        document = containers.add_to_result(document, journal.state, {config.name: self._container})
        with contextlib.suppress(StoreError):
            if not self._store.is_shared or journal.append(0, result=document):
                self._publish(document)

    def _publish(self, document: Json) -> None:
        """The agent that has ended the journal may have died before it wrote the result."""
        with contextlib.suppress(StoreError):
            if not self._store.peek("result.json"):
                result.write(self._store, document)

    def _hello(self) -> Json:
        return {"container": self._container, "at": time.monotonic()}

    def _on_refused(self) -> None:
        log(f"a later container has taken over as {self._config.name}")
        self._loop.finish(REPLACE_ME)

    def _on_registered(self, link: Link) -> None:
        self._is_searching = False
        self._is_registered = True
        self._lease_until = 0.0
        link.on_message = self._on_message
        link.on_lost = self._on_lead_lost
        link.trust()
        if self._verdict and self._generation is not None:
            link.send("witness", generation=self._generation, verdict=self._verdict, exit_code=self._culprit_exit_code)
        self._loop.after(self._config.renewal_seconds, lambda: self._renew(link))

    def _on_lead_lost(self, why: str) -> None:
        self._is_registered = self._has_sent_hello = self._needs_restore = self._is_restored = False
        if self._config.is_lead or self._is_leaving:
            self._loop.finish(REPLACE_ME)
            return
        log(f"{self._config.lead} was lost: {why}; waiting for its replacement")
        if self._config.is_in_gang and self._command.is_started:
            self._stop()
        self.find_lead()

    def _on_start_timeout(self) -> None:
        """The lead times each generation, and `_on_search_result` each search."""

    # The lease

    def _renew(self, link: Link) -> None:
        if link.is_open:
            link.send("renew", at=time.monotonic())
            self._loop.after(self._config.renewal_seconds, lambda: self._renew(link))

    def _on_lease(self, until: float) -> None:
        self._check_lease()  # If this agent was stalled for too long, its reaper has killed the command already.
        self._lease_until = max(self._lease_until, until)
        if self._config.is_in_gang:
            self._command.kill_at(self._lease_until + self._config.kill_after)
            self._loop.after(self._lease_until - time.monotonic(), self._check_lease)

    def _check_lease(self) -> None:
        is_running = self._config.is_in_gang and self._command.is_running
        if is_running and not self._is_stopping and time.monotonic() >= self._lease_until:
            self._fail("lost", f"was cut off from {self._config.lead}")

    def _fail(self, cause: str, event: str) -> None:
        self._report("failed", cause=cause, reason=f"{self._config.name} {event}")
        self._stop()

    # Following the lead

    def _on_message(self, message: Json) -> None:
        kind = message["kind"]
        if kind == "lease":
            self._on_lease(message["until"])
        elif kind == "next" and not self._is_leaving:
            self._is_stopping = self._is_restored = self._needs_restore = False
            self._command.reset()
        elif kind == "restore":
            self._needs_restore = True
            self._on_prepared()
        else:
            super()._on_message(message)

    def _on_prepared(self) -> None:
        if self._preparations or self._restores or self._is_stopping:
            return
        if self._needs_restore:
            self._needs_restore = self._is_restored = False
            self._restores += 1
            self._loop.background(lambda: self._artifacts.prepare(self._store.key), self._on_restored)
        elif self._is_restored:
            self._report("ready")

    def _on_restored(self, failure: Optional[str]) -> None:
        self._restores -= 1
        if not self._is_registered:
            self.find_lead()
        elif failure:
            self._fail("start_failed", failure)
        else:
            self._is_restored = True
            self._on_prepared()

    def _on_preparation_failed(self, failure: str) -> None:
        """Only a lead can record this, so it waits for one."""
        if self._is_registered:
            self._fail("start_failed", failure)
        self._loop.after(1, lambda: self._on_preparation_failed(failure))

    def _start(self, message: Json) -> None:
        if not self._config.is_in_gang:
            if not self._command.is_started:
                super()._start(message)
        elif time.monotonic() >= self._lease_until:
            self._fail("lost", f"was cut off from {self._config.lead}")
        else:
            self._generation, self._verdict = message["generation"], None
            self._command.kill_at(self._lease_until + self._config.kill_after)
            super()._start(message)

    def _on_verdict(self, verdict: Verdict, culprit_exit_code: Optional[int]) -> None:
        if self._command.is_started:  # Otherwise it is not the verdict on a generation in which we have run.
            self._verdict, self._culprit_exit_code = verdict, culprit_exit_code

    def _on_release(self, link: Link) -> None:
        self._is_leaving = True
        if self._config.is_lead:
            link.close()
        else:
            self._loop.finish(0)

    def _stop_side_tensorboard(self) -> None:
        """TensorBoard runs on from one generation to the next."""

    # Events in this container

    def _on_exit(self, code: int) -> None:
        self._leave_if_reaper_has_gone()
        if code:
            self._check_lease()
        if code and not self._is_stopping and self._probes.meter.kernel_has_killed_for_memory():
            self._fail("memory", "ran out of memory")
        super()._on_exit(code)

    def _leave_if_reaper_has_gone(self) -> None:
        if not self._command.has_reaper:  # Nothing could start the command again.
            self._interrupt("lost", "was lost: a part of its agent was killed", signal.SIGTERM)

    def _on_reported_end(self) -> None:
        self._leave_if_reaper_has_gone()
        if self._interruption and not self._config.is_lead:
            self._loop.finish(REPLACE_ME)
        elif not self._config.is_lead:
            self.find_lead()

    def _interrupt(self, cause: str, event: str, number: int) -> None:
        if cause == "signal" and self._probes.meter.is_at_memory_limit():
            cause, event = "memory", "was killed for using more than its memory"
        is_idle = not self._command.is_running
        super()._interrupt(cause, event, number)
        if is_idle and not (self._config.is_lead and self._is_registered):
            self._loop.finish(REPLACE_ME)

    def _finish_without_lead(self, verdict: Verdict) -> None:
        """Our replacement goes on. We exit as soon as our command has ended."""
