"""What every agent does: find the lead, run the command when told, report its end, and stand in for a lost lead."""

import os
import random
import signal
import socket
import sys
import time
from typing import Dict, List, Optional

from . import frameworks, result, tensorboard, wire
from .config import Config, Json, say
from .loop import Loop
from .process import ENDING_SIGNALS, PASSED_SIGNALS, Command
from .result import Verdict
from .store import Store, StoreError
from .wire import Link

POLLS_PER_SECOND = 256  # about what all members together ask of the NameNode at first; it falls as they wait


class Member:
    def __init__(
        self,
        loop: Loop,
        config: Config,
        store: Store,
        argv: List[str],
        variables: Dict[str, str],
        command: Command,
        side_tensorboard: Optional[Command],
    ) -> None:
        self._loop, self._config, self._store, self._argv, self._variables = loop, config, store, argv, variables
        self._command, self._side_tensorboard = command, side_tensorboard
        self._replicas = {name: result.Replica(name) for name in config.names}
        for replica in self._replicas.values():
            replica.state = "unknown"
        self._own = self._replicas[config.name]
        self._own.state, self._own.node = "stopped", config.host
        self._port_holder = wire.reserve_port(config.host)
        self._born_at, self._lead_seen_at, self._polls = time.monotonic(), 0.0, 0
        self._lead: Optional[Json] = None
        self._store_trouble = ""
        self._link: Optional[Link] = None
        self._verdict: Optional[Verdict] = None  # the lead's, or ours in its place
        self._interruption: Optional[Verdict] = None
        self._is_registered = self._is_introduced = self._is_stopping = self._is_leaving = self._has_expired = False
        command.attach(loop, self._on_exit, lambda: self._report("ended"))
        if side_tensorboard:
            side_tensorboard.attach(loop, lambda _: None, lambda: None)
        for number in PASSED_SIGNALS:
            loop.on_signal(number, self._on_signal)
        loop.after(store.time_to_start(config.start_timeout), self._on_start_timeout)
        if config.node_timeout:
            loop.background(self._wait_for_node_loss, lambda _: self._on_node_loss())

    @property
    def has_outlived_a_victim(self) -> bool:
        """Another replica was signalled or lost, and only the cluster can say why."""
        return bool(self._verdict and self._verdict.cause in result.FROM_OUTSIDE and not self._interruption)

    def seek_lead(self) -> None:
        if not self._is_leaving:
            self._loop.background(self._try_to_connect, self._on_try)

    def _try_to_connect(self) -> object:
        """Returns a connection, or the result of a job that is over, or None."""
        self._polls += 1
        try:
            if self._lead or self._polls % 5 == 0:
                ended = self._store.read("result.json")
                if ended:
                    return ended
            if not self._lead:
                self._lead, self._lead_seen_at = self._store.read("lead.json"), time.monotonic()
            self._store_trouble = ""
        except StoreError as error:
            self._store_trouble = f" ({error})"
        try:
            return self._lead and socket.create_connection((self._lead["host"], self._lead["port"]), timeout=10)
        except OSError:
            return None

    def _on_try(self, found: object) -> None:
        config, now = self._config, time.monotonic()
        if self._is_leaving:
            return
        if isinstance(found, socket.socket) and self._lead:
            self.join(found, self._lead["key"])
        elif isinstance(found, dict):
            self._verdict = Verdict(found.get("cause"), found.get("culprit"), found.get("reason", ""))
            if config.name in config.gang:
                say(f"the job ended before {config.name} could start")
            self._loop.finish(1)
        elif self._interruption:
            self._stand_in(self._interruption)
        elif self._has_expired and not self._lead:
            reason = f"{config.lead} did not start within {config.start_timeout:g} s{self._store_trouble}"
            self._replicas[config.lead].state = "pending"
            self._stand_in(Verdict("start_timeout", None, reason))
        elif self._lead and (self._has_expired or now - self._lead_seen_at > config.peer_timeout):
            where = wire.address(self._lead["host"], self._lead["port"])
            self._stand_in(Verdict("lost", config.lead, f"{config.lead} was lost: {config.name} cannot reach {where}"))
        else:
            pause = min(max(0.05, len(config.names) / POLLS_PER_SECOND, (now - self._born_at) / 40), 10)
            self._loop.after(pause * random.uniform(0.5, 1), self.seek_lead)

    def join(self, sock: socket.socket, key: str) -> None:
        config, nonce = self._config, wire.random_text()

        def on_greeting(message: Json) -> None:
            if message["kind"] == "challenge":
                facts = {"name": config.name, "node": config.host, "port": self._port_holder.getsockname()[1]}
                proof = wire.proof(key, "member", message.get("nonce"), *facts.values())
                link.send("hello", proof=proof, nonce=nonce, **facts)
                self._is_introduced = True
            elif not wire.proves(message, key, "lead", nonce):  # the port may have passed to another program
                link.drop()
            elif message["is_repeat"]:
                say(f"{config.name} has already been started in another container; not running it again")
                link.close()
                self._loop.finish(0)
            else:
                self._on_registered(link)

        def on_lost(_why: str) -> None:
            self._is_introduced = False
            self._on_try(None)

        link = self._link = Link(self._loop, sock, on_greeting, on_lost)
        link.keep_alive(config.peer_timeout)

    def _on_registered(self, link: Link) -> None:
        self._is_registered = True
        link.on_message, link.on_lost = self._on_message, self._on_lead_lost
        link.trust()
        if self._interruption:
            link.send("interrupted", cause=self._interruption.cause, reason=self._interruption.reason)
        if self._has_expired:
            self._on_start_timeout()
        if self._command.has_exited and self._own.exit_code is not None:
            self._on_exit(self._own.exit_code)
        if self._command.has_ended:
            link.send("ended")

    def _report(self, kind: str, **fields: object) -> None:
        if self._link and self._is_registered:
            self._link.send(kind, **fields)

    def _on_message(self, message: Json) -> None:
        kind = message["kind"]
        if kind == "start" and not self._is_stopping:
            self._start(message["peers"])
        elif kind == "verdict":
            self._verdict = Verdict(*message["verdict"])
            if not self._verdict.cause:
                self._replicas[self._config.lead].record_exit(0, was_stopped=False)
            elif self._verdict.culprit and message["exit_code"] is not None:
                self._replicas[self._verdict.culprit].exit_code = message["exit_code"]
        elif kind == "stop":
            self._stop()
        elif kind == "release" and self._link:
            self._is_leaving = True
            if self._config.is_lead:
                self._link.close()
            else:
                # Under Docker, YARN would report an exit 0 later than the others linger.
                self._loop.finish(128 + signal.SIGTERM if self._config.linger and self._is_victim() else 0)

    def _is_victim(self) -> bool:
        return bool(self._interruption and self._verdict and self._verdict.culprit == self._config.name)

    def _start(self, peers: frameworks.Peers) -> None:
        loop, config, store = self._loop, self._config, self._store
        for name, node, _ in peers:
            self._replicas[name].node = node
        self._own.state = "unknown"
        if sys.platform != "linux":  # elsewhere nobody can bind beside us
            self._port_holder.close()
        if config.role == "tensorboard":
            tensorboard.serve(loop, config, store, self._command, self._argv, self._variables)
        else:
            self._command.start(self._argv, {**self._variables, **frameworks.variables(config, peers)})
        if self._side_tensorboard:
            argv = ["tensorboard", "--logdir", self._variables["YARNSUBMIT_LOGDIR"]]
            tensorboard.serve(loop, config, store, self._side_tensorboard, argv, {})

    def _stop(self, number: int = signal.SIGTERM) -> None:
        self._is_stopping = True
        self._command.stop(number)
        if self._side_tensorboard:
            self._side_tensorboard.stop()

    def _on_exit(self, code: int) -> None:
        self._own.record_exit(code, self._is_stopping)
        self._report("exited", code=code, was_stopped=self._is_stopping, at=self._command.exited_at)

    def _on_signal(self, number: int) -> None:
        if number not in ENDING_SIGNALS or self._is_stopping:
            self._command.pass_signal(number)
        if number in ENDING_SIGNALS:
            self._interrupt("signal", f"received {signal.Signals(number).name}", number)

    def _wait_for_node_loss(self) -> None:
        # The web port is tried first, since the RPC port may log each empty connection.
        ports = [int(os.environ[name]) for name in ("NM_HTTP_PORT", "NM_PORT") if os.environ.get(name, "").isdigit()]
        host, timeout = os.environ.get("NM_HOST"), self._config.node_timeout
        has_answered, down_since = False, None
        while down_since is None or time.monotonic() - down_since < timeout:
            if host and any(wire.answers(host, port) for port in ports):
                has_answered, down_since = True, None
            elif has_answered and down_since is None:
                down_since = time.monotonic()
            time.sleep(min(5, timeout / 5))

    def _on_node_loss(self) -> None:
        silence = f"the NodeManager on {self._config.host} has not answered for {self._config.node_timeout:g} s"
        self._interrupt("lost", f"was lost: {silence}", signal.SIGTERM)

    def _interrupt(self, cause: str, what: str, number: int) -> None:
        if self._interruption:
            return
        self._interruption = Verdict(cause, self._config.name, f"{self._config.name} {what}")
        # The lead hears of it before the command does, and so before any peer can crash.
        self._report("interrupted", cause=cause, reason=self._interruption.reason)
        self._stop(number)
        if not self._is_introduced and not self._config.is_lead:
            self._stand_in(self._interruption)

    def _on_start_timeout(self) -> None:
        self._has_expired = True
        self._report("expired", seconds=self._config.start_timeout)

    def _on_lead_lost(self, why: str) -> None:
        lead = self._config.lead
        self._stand_in(self._verdict or self._interruption or Verdict("lost", lead, f"{lead} was lost: {why}"))

    def _stand_in(self, verdict: Verdict) -> None:
        """With no lead to do it, end the command and write the result."""
        if self._is_leaving:
            return
        self._is_leaving, self._verdict = True, verdict
        self._stop()
        if self._link:
            self._link.close()
        config = self._config
        is_in_gang = config.name in config.gang
        if is_in_gang:
            say(verdict.reason if verdict.cause else f"{config.lead} was lost after the job had succeeded")

        def write() -> None:
            if is_in_gang and self._command.is_started and config.gang[2:]:
                # The other members need as long to end their commands. Taking turns spares the NameNode.
                time.sleep(config.kill_after + 0.5 + config.gang.index(config.name) * 0.03)
            while not self._command.has_ended:
                time.sleep(0.02)
            try:
                if is_in_gang and not self._store.peek("result.json"):
                    self._store.create("result.json", result.document(verdict, self._replicas.values()))
            except StoreError as error:
                say(str(error))

        self._loop.background(write, lambda _: self._loop.finish(1))
