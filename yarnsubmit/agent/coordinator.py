"""What only the lead does: gather the members, start their commands together, and write the result."""

import socket
import threading
from typing import Callable, Dict, Optional, TypeVar

from . import result
from .artifacts.hooks import Hooks, Report
from .config import Config, Json, log
from .generation import Generation, Slot
from .lobby import Lobby
from .loop import Loop
from .mailbox import Mailbox
from .questions import Questions
from .result import Verdict
from .store import Store, StoreError
from .watchdog import watch_for_hang
from .wire import Link

T = TypeVar("T")

DISCONNECT_SECONDS = 5  # Members have this long to leave, after the result is written.


class Coordinator:
    def __init__(self, loop: Loop, config: Config, store: Store, output_file: str, artifacts: Hooks) -> None:
        self._loop = loop
        self._config = config
        self._store = store
        self._output_file = output_file
        self._artifacts = artifacts
        self._slots = {name: Slot(name) for name in config.names}
        self._lobby = Lobby(loop, config, store, self._admits, self._on_join)
        self._questions = Questions(loop, self._slots.values())
        self._mailbox = Mailbox(loop, config, store, self._questions, self._progress, self._halt)
        self._generation = self._new_generation()
        self._start_writer: Optional[threading.Thread] = None
        self._result: Optional[Json] = None
        self._awaits_latecomers = False

    def claim(self) -> Optional[Json]:
        """Become the lead, by publishing our address. If the attempt is over, return its result instead."""
        address = self._lobby.address
        is_first = self._store.create("lead.json", address, max_outage=self._config.start_timeout) == address
        earlier_result = self._store.peek("result.json")
        if not is_first and not earlier_result:
            raise StoreError(f"{self._config.name} has already been started in another container; not running it again")
        return earlier_result

    def open(self) -> socket.socket:
        """Start to accept members. Return the connection that the lead's own member uses."""
        self._mailbox.open()
        self._gather()
        return self._lobby.open()

    def _new_generation(self) -> Generation:
        def must_save() -> bool:
            return self._artifacts.saves

        slots = self._generation_slots()
        return Generation(self._loop, self._config, slots, self._read_outputs, must_save, self._on_end)

    def _generation_slots(self) -> Dict[str, Slot]:
        """The replicas whose commands end with a generation."""
        return self._slots

    def _read_outputs(self) -> Dict[str, str]:
        outputs = result.read_outputs(self._output_file, self._config.outputs) if self._config.outputs else {}
        result.check_size(outputs, self._store.max_outputs_bytes)
        return outputs

    # Gathering the members

    def _gather(self) -> None:
        self._loop.after(1, lambda: self._poll_for_result(1))

    def _poll_for_result(self, pause: float) -> None:
        """A member that gave up before it found us has left its verdict in the store, and will never connect."""

        def on_read(found: Optional[Json]) -> None:
            if found:
                self._generation.end_with(Verdict(found["cause"], found["culprit"], found["reason"]))
            else:
                self._loop.after(pause, lambda: self._poll_for_result(min(pause * 1.5, 15)))

        if not self._generation.is_started and not self._generation.verdict:
            self._loop.background(lambda: self._store.peek("result.json"), on_read)

    def _admits(self, hello: Json) -> bool:
        return self._slots[hello["name"]].link is None

    def _connect(self, link: Link, hello: Json) -> Slot:
        slot = self._slots[hello["name"]]
        slot.link = link
        slot.node = hello["node"]
        slot.port = hello["port"]
        link.on_message = lambda message: self._on_message(slot, message)
        link.on_lost = lambda why: self._on_lost(slot, why)
        return slot

    def _on_join(self, link: Link, hello: Json) -> None:
        slot = self._connect(link, hello)
        slot.activate()
        if self._generation.verdict:
            self._generation.send_verdict(slot)
            slot.send("release" if self._result else "stop", seconds=0)
        elif not hello.get("is_preparing"):
            self._on_ready(slot)

    def _on_ready(self, slot: Slot) -> None:
        if slot.is_ready or self._generation.verdict:
            return
        slot.is_ready = True
        if slot not in self._generation.gang:
            slot.send("start", peers=[], generation=0)
        elif all(member.is_ready for member in self._generation.gang):
            self._on_all_ready()

    def _on_all_ready(self) -> None:
        self._start(0)

    def _start(self, number: int) -> None:
        self._generation.start(number)
        watch_for_hang(self._loop, self._config, self._generation, self._questions)
        if not self._start_writer:
            started = {"nodes": {slot.name: slot.node for slot in self._slots.values() if slot.node}}
            self._start_writer = self._loop.background(lambda: self._write("started.json", started))
        self._mailbox.report_soon()

    # While the commands run

    def _on_message(self, slot: Slot, message: Json) -> None:
        kind = message["kind"]
        if kind == "ready":
            self._on_ready(slot)
        elif kind == "usage":
            slot.usage = message["usage"]
        elif kind == "answer":
            self._questions.on_answer(slot, message)
        else:
            self._on_report(slot, message)

    def _on_report(self, slot: Slot, message: Json) -> None:
        generation = self._generation
        if message["kind"] == "expired" and slot in generation.gang:
            generation.on_start_timeout(message["seconds"])
        generation.on_message(slot, message)
        goes_on = not generation.has_failed and not generation.is_stopping
        if message["kind"] == "ended" and goes_on and slot.name != self._config.lead:
            slot.send("release")  # This frees its container for others while the job goes on.

    def _on_lost(self, slot: Slot, why: str) -> None:
        self._generation.on_lost(slot, why)
        self._exit_if_all_have_left()

    def _halt(self, verdict: Verdict, at_once: bool) -> None:
        """A client has asked for a stop, or the timeout is near."""
        self._generation.end_with(verdict)
        if at_once:
            self._generation.stop()
            self._generation.kill_within(self._config.kill_after)

    def _progress(self) -> Json:
        return {"usage": {slot.name: slot.usage for slot in self._slots.values() if slot.usage}}

    # Ending the job

    def _on_end(self) -> None:
        assert self._generation.verdict
        self._conclude(self._generation.verdict)

    def _conclude(self, verdict: Verdict) -> None:
        generation = self._generation
        document = self._document(verdict)

        def save() -> Report:
            written = dict(generation.written)
            return self._artifacts.finish(generation.may_restore_last_state, verdict.is_success, written)

        def write() -> Json:
            if not (self._artifacts.saves and generation.is_started):
                return self._store_result(document)
            if self._config.linger and verdict.cause in result.EXTERNAL_CAUSES:  # YARN will kill us in a moment.
                written = self._store_result(document)
                save()
                return written
            return self._store_result(self._result_with(verdict, save()))

        self._background(write, self._release_members)

    def _background(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        self._loop.background(work, then)

    def _document(self, verdict: Verdict) -> Json:
        return dict(result.document(verdict, self._slots.values()), **self._progress())

    def _result_with(self, verdict: Verdict, report: Report) -> Json:
        if verdict.is_success and report.error:
            verdict = self._generation.lead_interruption or Verdict("artifacts", self._config.lead, report.error)
        return dict(self._document(verdict), saved=report.saved, warnings=report.warnings)

    def _store_result(self, document: Json) -> Json:
        if self._start_writer:
            self._start_writer.join(5)  # Readers expect started.json before result.json.
        try:
            return result.write(self._store, document)
        except StoreError as error:
            log(str(error))
            return document

    def _write(self, name: str, document: Json) -> None:
        try:
            self._store.create(name, document)
        except StoreError as error:
            log(str(error))

    def _release_members(self, written: Json) -> None:
        self._result = written
        self._mailbox.close()
        for slot in self._slots.values():
            slot.send("release")
        self._awaits_latecomers = self._expects_latecomers(written["cause"]) and self._store.wait_for_latecomers > 0
        # YARN kills the other containers when the lead exits, so let them leave first.
        wait = self._store.wait_for_latecomers if self._awaits_latecomers else DISCONNECT_SECONDS
        self._loop.after(wait, self._exit)

    def _expects_latecomers(self, cause: Optional[str]) -> bool:
        """After any other cause, either the lead is about to be killed or the absent replicas will never come."""
        return cause in (None, "exit", "outputs", "artifacts")

    def _exit_if_all_have_left(self) -> None:
        if self._result and all(self._has_left(slot) for slot in self._slots.values()):
            self._exit()

    def _has_left(self, slot: Slot) -> bool:
        return not slot.is_connected if slot.link else not self._awaits_latecomers

    def _exit(self) -> None:
        if self._result and self._loop.exit_code is None:
            self._loop.finish(result.announce(self._result))
