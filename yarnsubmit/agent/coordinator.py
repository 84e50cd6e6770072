"""The lead's second job: start all commands together, decide the verdict, end them all, and write it down."""

import contextlib
import resource
import selectors
import socket
import threading
import time
from typing import Dict, Optional

from . import result, wire
from .config import Config, Json, role_of, say
from .loop import Loop
from .result import Verdict
from .store import Store, StoreError
from .wire import Link

SPARE_CONNECTIONS = 64  # for those that have not proved the key, beyond one for each replica
SETTLE_TIME = 0.5  # news of a kill may arrive this long after the crash that it caused in a peer
REPORT_TIME = 10  # for a member to report after its command was due to be killed
FAREWELL_TIME = 5
CRASHED, KILLED, CERTAIN = range(3)  # how surely a failure is a cause, and not the effect of another


class Seat(result.Replica):
    port = 0
    link: Optional[Link] = None
    is_busy = False  # registered, and neither ended nor lost

    def send(self, kind: str, **fields: object) -> None:
        if self.link:
            self.link.send(kind, **fields)


class Coordinator:
    def __init__(self, loop: Loop, config: Config, store: Store, output_file: str) -> None:
        self._loop, self._config, self._store, self._output_file = loop, config, store, output_file
        self._seats = {name: Seat(name) for name in config.names}
        self._gang = [self._seats[name] for name in config.gang]
        self._strangers: Dict[Link, None] = {}  # oldest first
        self._verdict: Optional[Verdict] = None
        self._certainty, self._decided_at = CERTAIN, 0.0
        self._start_writer: Optional[threading.Thread] = None
        self._is_started = self._is_stopping = self._is_concluding = False
        self._result: Optional[Json] = None
        self._awaits_latecomers = False
        self.key = store.key
        with contextlib.suppress(ValueError, OSError):  # the keeper is forked already, so the command keeps its limit
            resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
        self._listener = wire.reserve_port(config.host, store.lead_port)
        self._listener.listen(1024)
        self._listener.setblocking(False)

    def claim(self) -> bool:
        """Publish our address. False if another container has been this attempt's lead."""
        lead = {"host": self._config.host, "port": self._listener.getsockname()[1], "key": self.key}
        return self._store.create("lead.json", lead) == lead

    def open(self) -> socket.socket:
        """Admit members. Returns the connection for the lead's own."""
        self._loop.selector.register(self._listener, selectors.EVENT_READ, self._accept)
        self._loop.after(1, lambda: self._look_for_result(1))
        ours, theirs = socket.socketpair()
        self._challenge(ours)
        return theirs

    def _look_for_result(self, pause: float) -> None:
        # A member that gave up before it found us has left its verdict in the store, and will never come.
        def on_read(found: Optional[Json]) -> None:
            if found:
                self._decide(Verdict(found["cause"], found["culprit"], found["reason"]))
                self._advance()
            else:
                self._loop.after(pause, lambda: self._look_for_result(min(pause * 1.5, 15)))

        if not self._is_started and not self._verdict:
            self._loop.background(lambda: self._store.peek("result.json"), on_read)

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            self._challenge(self._listener.accept()[0])
        if len(self._strangers) > len(self._seats) + SPARE_CONNECTIONS:
            next(iter(self._strangers)).drop()  # a member would try again

    def _challenge(self, sock: socket.socket) -> None:
        nonce = wire.random_text()
        link: Link = Link(
            self._loop, sock, lambda hello: self._register(link, nonce, hello), lambda _: self._strangers.pop(link)
        )
        self._strangers[link] = None
        link.send("challenge", nonce=nonce)

    def _register(self, link: Link, nonce: str, hello: Json) -> None:
        facts = [hello.get(fact) for fact in ("name", "node", "port")]
        is_plain = all(isinstance(fact, (str, int)) for fact in (*facts, hello.get("proof")))
        if not is_plain or not wire.proves(hello, self.key, "member", nonce, *facts) or facts[0] not in self._seats:
            link.drop()
            return
        seat = self._seats[hello["name"]]
        link.send("welcome", proof=wire.proof(self.key, "lead", hello.get("nonce")), is_repeat=seat.link is not None)
        if seat.link:
            link.drop()
            return
        del self._strangers[link]
        seat.link, seat.node, seat.port = link, hello["node"], hello["port"]
        seat.state, seat.is_busy = "unknown", True
        link.on_message = lambda message: self._on_message(seat, message)
        link.on_lost = lambda why: self._on_lost(seat, why)
        link.trust()
        link.keep_alive(self._config.peer_timeout)
        if self._verdict:
            self._tell_verdict(seat)
            seat.send("release" if self._result else "stop")
        elif seat not in self._gang:
            seat.send("start", peers=[])
        elif all(member.link for member in self._gang):
            self._start()

    def _start(self) -> None:
        self._is_started = True
        peers = [(seat.name, seat.node, seat.port) for seat in self._gang]
        for seat in self._gang:
            seat.send("start", peers=peers)
        started = {"nodes": {seat.name: seat.node for seat in self._seats.values() if seat.node}}
        self._start_writer = self._loop.background(lambda: self._write("started.json", started))

    def _on_message(self, seat: Seat, message: Json) -> None:
        kind = message["kind"]
        if kind == "exited":
            code = message["code"]
            seat.record_exit(code, message["was_stopped"])
            if seat.state == "failed" and seat in self._gang:
                verdict = Verdict("exit", seat.name, f"{seat.name} exited with {code}")
                self._decide(verdict, KILLED if code in (137, 143) else CRASHED)
            elif seat.name == self._config.lead and self._verdict and message["at"] <= self._decided_at:
                self._decide_on_success()  # news of a crash that the lead's exit caused has overtaken that exit
        elif kind == "ended":
            seat.is_busy = False
            if seat.exit_code is None:
                seat.state = "stopped"
        elif kind == "interrupted":
            if seat.name == self._config.lead or (seat in self._gang and seat.state != "succeeded"):
                self._decide(Verdict(message["cause"], seat.name, message["reason"]))
            if seat.name == self._config.lead:  # no time for a grace period
                self._stop()
        elif kind == "expired" and not self._is_started and seat in self._gang:
            absent = [member.name for member in self._gang if not member.link]
            names = ", ".join(absent[:3]) + (f" and {len(absent) - 3} more" if absent[3:] else "")
            self._decide(Verdict("start_timeout", None, f"{names} did not start within {message['seconds']:g} s"))
        self._advance()
        has_failed = self._verdict and self._verdict.cause
        if kind == "ended" and not has_failed and not self._is_stopping and seat.name != self._config.lead:
            seat.send("release")  # its container is free for others while the job goes on

    def _on_lost(self, seat: Seat, why: str) -> None:
        if seat.is_busy and seat.exit_code is None and seat in self._gang:
            lost = Verdict("lost", seat.name, f"{seat.name} was lost: {why}")
            was_silent_first = why == wire.SILENT and seat.link and seat.link.last_heard < self._decided_at
            if was_silent_first and self._verdict and self._certainty == CRASHED:
                # Its peers noticed a dead node before we did.
                self._verdict = lost._replace(reason=f"{lost.reason}, and {self._verdict.reason}")
                self._certainty = CERTAIN
            self._decide(lost)
        seat.is_busy = False
        self._advance()

    def _decide(self, verdict: Verdict, certainty: int = CERTAIN) -> None:
        """The first verdict stands, unless a surer cause turns up in time."""
        # Once we stop them, replicas may vanish because of us. A kill is reported as such only if it was not ours.
        is_late = self._is_concluding if certainty == KILLED else self._is_stopping
        if self._verdict and (is_late or certainty <= self._certainty):
            return
        self._verdict, self._certainty, self._decided_at = verdict, certainty, time.monotonic()
        for seat in self._seats.values():
            self._tell_verdict(seat)
        if verdict.cause and certainty == CERTAIN:
            self._stop()
        elif verdict.cause:
            self._loop.after(SETTLE_TIME, self._stop_if_failed)
        else:
            self._loop.after(self._config.grace, self._stop)

    def _stop_if_failed(self) -> None:
        if self._verdict and self._verdict.cause:
            self._stop()

    def _tell_verdict(self, seat: Seat) -> None:
        # Members write it for us if we are killed first: YARN allows 0.3 s after SIGTERM.
        if self._verdict:
            culprit = self._seats.get(self._verdict.culprit or "")
            seat.send("verdict", verdict=self._verdict, exit_code=culprit and culprit.exit_code)

    def _advance(self) -> None:
        if not self._verdict:
            self._decide_on_success()
        has_succeeded = self._verdict and not self._verdict.cause
        awaited = [seat for seat in self._gang if seat.is_busy and not (has_succeeded and seat.role == "ps")]
        if self._verdict and not awaited:
            self._stop()
        if self._is_stopping and not any(seat.is_busy for seat in self._seats.values()):
            self._conclude()
        staying = (seat.link.is_open if seat.link else self._awaits_latecomers for seat in self._seats.values())
        if self._result and not any(staying):
            self._exit()

    def _decide_on_success(self) -> None:
        config = self._config
        trainers = [name for name in config.gang if role_of(name) in ("chief", "worker") and config.success == "all"]
        if all(self._seats[name].state == "succeeded" for name in (config.lead, *trainers)):
            try:
                outputs = result.read_outputs(self._output_file, config.outputs) if config.outputs else {}
                result.check_length(outputs, self._store.longest_outputs)
            except ValueError as error:
                self._decide(Verdict("outputs", config.lead, f"{config.lead} {error}"))
            else:
                who = "every worker" if trainers[1:] else config.lead
                self._decide(Verdict(None, None, f"{who} exited with 0", outputs))

    def _stop(self) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            for seat in self._seats.values():
                seat.send("stop")
            self._loop.after(self._config.kill_after + REPORT_TIME, self._give_up_on_the_rest)
            self._loop.post(self._advance)

    def _give_up_on_the_rest(self) -> None:
        for seat in self._seats.values():
            if seat.is_busy and seat.link and seat.name != self._config.lead:
                seat.link.drop(wire.SILENT)

    def _conclude(self) -> None:
        if self._is_concluding or not self._verdict:
            return
        self._is_concluding = True
        ours = result.document(self._verdict, self._seats.values())

        def write() -> Json:
            if self._start_writer:
                self._start_writer.join(FAREWELL_TIME)
            return self._write("result.json", ours)

        self._loop.background(write, self._release)

    def _write(self, name: str, document: Json) -> Json:
        try:
            return self._store.create(name, document)
        except StoreError as error:
            say(str(error))
            return document

    def _release(self, written: Json) -> None:
        self._result = written
        for seat in self._seats.values():
            seat.send("release")
        has_run = written["cause"] in (None, "exit", "outputs")  # otherwise time is short, or they never come
        self._awaits_latecomers = has_run and self._store.wait_for_latecomers > 0
        # YARN kills the others when the lead exits, so let them go first.
        self._loop.after(self._store.wait_for_latecomers if self._awaits_latecomers else FAREWELL_TIME, self._exit)

    def _exit(self) -> None:
        if self._result and self._loop.exit_code is None:
            self._loop.finish(result.announce(self._result))
