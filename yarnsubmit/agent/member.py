"""What every agent does: find the lead, run the command when told to, and report its end.

If the lead is lost, a member stops its command and writes the result in the lead's place.
"""

import random
import signal
import socket
import sys
import time
from typing import Callable, Dict, List, NamedTuple, Optional, Union

from . import frameworks, node_manager, result, tensorboard, wire
from .artifacts.hooks import Hooks
from .config import Config, Json, log
from .loop import Loop
from .probes import Probes
from .process import Command
from .reaper import ENDING_SIGNALS, FORWARDED_SIGNALS
from .result import Verdict
from .store import Store, StoreError
from .wire import Link

# About how often all members together poll the NameNode at first. They slow down as they wait.
POLLS_PER_SECOND = 256
MAX_SAMPLE_PAUSE = 10  # between two measurements of the usage

# A search for the lead gives a connection to it, or the result of a job that is over, or nothing.
SearchResult = Union[socket.socket, Json, None]


class Parts(NamedTuple):
    """What an agent works with."""

    loop: Loop
    config: Config
    store: Store
    argv: List[str]
    variables: Dict[str, str]
    command: Command
    side_tensorboard: Optional[Command]
    artifacts: Hooks
    probes: Probes
    presence: Optional[socket.socket]  # with restarts, a port that the reaper holds too; see `Leases.await_end`


class Member:
    def __init__(self, parts: Parts) -> None:
        self._loop = loop = parts.loop
        self._config = config = parts.config
        self._store = store = parts.store
        self._argv = parts.argv
        self._variables = parts.variables
        self._command = command = parts.command
        self._side_tensorboard = side_tensorboard = parts.side_tensorboard
        self._artifacts = parts.artifacts
        self._probes = parts.probes
        self._port_holder = wire.reserve_port(config.host)

        # What this member knows of each replica, in case it has to write the result.
        self._replicas = {name: result.Replica(name, "unknown") for name in config.names}
        self._own = self._replicas[config.name]
        self._own.state = "stopped"
        self._own.node = config.host

        # The search for the lead.
        self._created_at = time.monotonic()
        self._polls = 0
        self._lead: Optional[Json] = None  # the content of lead.json
        self._lead_found_at = 0.0
        self._store_error: Optional[StoreError] = None
        self._link: Optional[Link] = None
        self._has_sent_hello = False
        self._is_registered = False
        self._start_has_timed_out = False

        self._verdict: Optional[Verdict] = None  # the lead's, or ours if we act in its place
        self._interruption: Optional[Verdict] = None  # set if this replica was signalled, or has lost its node
        self._preparations = 0  # that have not ended
        self._is_measuring = False
        self._is_stopping = False
        self._is_leaving = False

        command.attach(loop, self._on_exit, self._on_end)
        if side_tensorboard:
            side_tensorboard.attach(loop, lambda _: None, lambda: None)
        for number in FORWARDED_SIGNALS:
            loop.on_signal(number, self._on_signal)
        loop.after(store.time_to_start(config.start_timeout), self._on_start_timeout)
        if config.node_timeout:
            self._watch_node_manager()

    @property
    def peer_was_interrupted(self) -> bool:
        """Whether another replica was signalled or lost. Only the cluster can say why that happened."""
        return bool(self._verdict and self._verdict.cause in result.EXTERNAL_CAUSES and not self._interruption)

    def prepare(self, work: Callable[[], Optional[str]]) -> None:
        """Do slow work in a thread. No replica's command starts until it has ended. Call this before the loop runs.

        `work` returns None, or the rest of a sentence about this replica that says why the job must fail.
        """

        def on_end(failure: Optional[str]) -> None:
            if failure:
                self._on_preparation_failed(failure)
            else:
                self._preparations -= 1
                self._on_prepared()

        self._preparations += 1
        self._loop.background(work, on_end)

    def _on_prepared(self) -> None:
        if not self._preparations and not self._is_stopping:
            self._report("ready")

    def _on_preparation_failed(self, failure: str) -> None:
        if not self._is_stopping:
            self._interrupt("start_failed", failure, signal.SIGTERM)

    # Finding the lead

    def find_lead(self) -> None:
        if not self._is_leaving:
            self._loop.background(self._search, self._on_search_result)

    def _search(self) -> SearchResult:
        self._polls += 1
        try:
            if self._lead or self._polls % 5 == 0:
                stored_result = self._store.read("result.json")
                if stored_result:
                    return stored_result
            if not self._lead:
                self._lead = self._store.read("lead.json")
                self._lead_found_at = time.monotonic()
            self._store_error = None
        except StoreError as error:
            self._store_error = error
        return wire.connect(self._lead["host"], self._lead["port"]) if self._lead else None

    def _on_search_result(self, found: SearchResult) -> None:
        config = self._config
        now = time.monotonic()
        if self._is_leaving:
            return
        if isinstance(found, socket.socket) and self._lead:
            self.join(found, self._lead["key"])
        elif isinstance(found, dict):
            self._verdict = Verdict(found.get("cause"), found.get("culprit"), found.get("reason", ""))
            if config.is_in_gang:
                log(f"the job ended before {config.name} could start")
            self._loop.finish(1)
        elif self._interruption:
            self._finish_without_lead(self._interruption)
        elif self._start_has_timed_out and not self._lead:
            reason = f"{config.lead} did not start within {config.start_timeout:g} s"
            if self._store_error:
                reason += f" ({self._store_error})"
            self._replicas[config.lead].state = "pending"
            self._finish_without_lead(Verdict("start_timeout", None, reason))
        elif self._lead and (self._start_has_timed_out or now - self._lead_found_at > config.peer_timeout):
            address = wire.address(self._lead["host"], self._lead["port"])
            reason = f"{config.lead} was lost: {config.name} cannot reach {address}"
            self._finish_without_lead(Verdict("lost", config.lead, reason))
        else:
            pause = min(max(0.05, len(config.names) / POLLS_PER_SECOND, (now - self._created_at) / 40), 10)
            self._loop.after(pause * random.uniform(0.5, 1), self.find_lead)

    def join(self, sock: socket.socket, key: str) -> None:
        """Register with the lead. Each side proves that it knows the key, without sending it."""
        config = self._config
        nonce = wire.random_text()

        def on_handshake(message: Json) -> None:
            if message["kind"] == "challenge":
                identity = {"name": config.name, "node": config.host, "port": self._port_holder.getsockname()[1]}
                proof = wire.proof(key, "member", message.get("nonce"), *identity.values())
                link.send("hello", proof=proof, nonce=nonce, **identity, **self._hello())
                self._has_sent_hello = True
            elif not wire.proves(message, key, "lead", nonce):  # Another program may have the lead's port by now.
                link.drop()
            elif message["is_repeat"]:
                link.close()
                self._on_refused()
            else:
                self._on_registered(link)

        def on_lost(_why: str) -> None:
            self._has_sent_hello = False
            self._on_search_result(None)

        link = self._link = Link(self._loop, sock, on_handshake, on_lost)
        link.keep_alive(config.peer_timeout)

    def _hello(self) -> Json:
        return {"is_preparing": self._preparations > 0}

    def _on_refused(self) -> None:
        log(f"{self._config.name} has already been started in another container; not running it again")
        self._loop.finish(0)

    def _on_registered(self, link: Link) -> None:
        self._is_registered = True
        link.on_message = self._on_message
        link.on_lost = self._on_lead_lost
        link.trust()
        # Tell the lead what has happened while we had no connection.
        if self._interruption:
            link.send("interrupted", cause=self._interruption.cause, reason=self._interruption.reason)
        elif not self._preparations:
            link.send("ready")
        if self._start_has_timed_out:
            self._on_start_timeout()
        if self._command.has_exited and self._own.exit_code is not None:
            self._on_exit(self._own.exit_code)
        if self._command.has_ended:
            link.send("ended")

    # Following the lead

    def _report(self, kind: str, **fields: object) -> None:
        if self._link and self._is_registered:
            self._link.send(kind, **fields)

    def _on_message(self, message: Json) -> None:
        kind = message["kind"]
        if kind == "start" and not self._is_stopping:
            self._start(message)
        elif kind == "verdict":
            self._on_verdict(Verdict(*message["verdict"]), message["exit_code"])
        elif kind == "stop":
            self._stop(seconds=message["seconds"])
        elif kind == "question":
            self._answer(message["question"], message["number"])
        elif kind == "release" and self._link:
            self._on_release(self._link)

    def _answer(self, question: str, number: int) -> None:
        link = self._link

        def send(answer: object) -> None:
            if link:
                link.send("answer", number=number, answer=answer)

        self._loop.background(lambda: self._probes.answer(question), send)

    def _on_verdict(self, verdict: Verdict, culprit_exit_code: Optional[int]) -> None:
        self._verdict = verdict
        if verdict.is_success:
            self._replicas[self._config.lead].record_exit(0, was_stopped=False)
        elif verdict.culprit and culprit_exit_code is not None:
            self._replicas[verdict.culprit].exit_code = culprit_exit_code

    def _on_release(self, link: Link) -> None:
        self._is_leaving = True
        is_blamed = self._verdict is not None and self._verdict.culprit == self._config.name
        if self._config.is_lead:
            link.close()
        elif self._config.linger and self._interruption and is_blamed:
            # YARN must hear of this container first. Under Docker it reports an exit 0 later than the others linger.
            self._loop.finish(128 + signal.SIGTERM)
        else:
            self._loop.finish(0)

    def _start(self, message: Json) -> None:
        config, peers = self._config, message["peers"]
        for name, node, _ in peers:
            self._replicas[name].node = node
        self._own.state = "unknown"
        if sys.platform != "linux":  # Only Linux lets the command bind a port that we still hold.
            self._port_holder.close()
        if config.role == "tensorboard":
            tensorboard.serve(self._loop, config, self._store, self._command, self._argv, self._variables)
        else:
            variables = {**self._variables, **self._probes.variables(), **frameworks.variables(config, peers)}
            self._command.start(self._argv, dict(variables, YARNSUBMIT_RESTART=str(message["generation"])))
            self._artifacts.command_has_started(self._loop)
        self._probes.command_has_started()
        if not self._is_measuring:
            self._is_measuring = True
            self._measure_after(1)
        if self._side_tensorboard and not self._side_tensorboard.is_started:
            argv = ["tensorboard", "--logdir", self._variables["YARNSUBMIT_LOGDIR"]]
            tensorboard.serve(self._loop, config, self._store, self._side_tensorboard, argv, {})

    def _stop(self, number: int = signal.SIGTERM, seconds: Optional[float] = None) -> None:
        seconds = self._config.stop_seconds if seconds is None else seconds
        self._is_stopping = True
        if seconds == self._config.stop_grace:
            self._artifacts.grace_has_begun()
        else:
            self._artifacts.command_is_ending()
        self._command.stop(number, seconds)
        self._stop_side_tensorboard()

    def _stop_side_tensorboard(self) -> None:
        if self._side_tensorboard:
            self._side_tensorboard.stop(signal.SIGTERM, self._config.kill_after)

    def _measure_after(self, pause: float) -> None:
        def on_measured(usage: Optional[Json]) -> None:
            self._report_usage(usage)
            self._measure_after(min(2 * pause, MAX_SAMPLE_PAUSE))

        self._loop.after(pause, lambda: self._loop.background(self._probes.usage, on_measured))

    def _report_usage(self, usage: Optional[Json]) -> None:
        if usage:
            self._report("usage", usage=usage)
            self._store.keep_usage(self._config.name, usage)

    # Events in this container

    def _on_exit(self, code: int) -> None:
        self._artifacts.command_is_ending()
        self._own.record_exit(code, self._is_stopping)
        self._report("exited", code=code, was_stopped=self._is_stopping, at=self._command.exited_at)

    def _on_end(self) -> None:
        link = self._link

        def report(written: List[str]) -> None:
            if link is self._link:
                self._report("ended", written=written, was_clean=self._command.was_clean)
            self._on_reported_end()

        self._probes.command_has_ended()
        self._report_usage(self._probes.usage())
        if self._artifacts.saves and self._command.is_started and not self._interruption:
            self._loop.background(self._artifacts.written_files, report)
        else:
            report([])

    def _on_reported_end(self) -> None:
        """The lead says when we may exit."""

    def _on_signal(self, number: int) -> None:
        if number in ENDING_SIGNALS:  # A command that is already being stopped gets no second one.
            self._interrupt("signal", f"received {signal.Signals(number).name}", number)
        else:
            self._command.forward_signal(number)

    def _watch_node_manager(self) -> None:
        timeout = self._config.node_timeout
        silence = f"has not answered for {timeout:g} s"
        self._loop.background(lambda: node_manager.wait_for_silence(timeout), lambda _: self._on_node_loss(silence))
        marker = node_manager.create_marker()
        if marker:
            restart = "has restarted and forgotten its containers"
            self._loop.background(lambda: node_manager.wait_for_removal(marker), lambda _: self._on_node_loss(restart))

    def _on_node_loss(self, event: str) -> None:
        self._interrupt("lost", f"was lost: the NodeManager on {self._config.host} {event}", signal.SIGTERM)

    def _interrupt(self, cause: str, event: str, number: int) -> None:
        if self._interruption:
            return
        self._interruption = Verdict(cause, self._config.name, f"{self._config.name} {event}")
        self._artifacts.interrupt()
        # Tell the lead before signalling the command, so that it knows the cause before any peer can crash.
        self._report("interrupted", cause=cause, reason=self._interruption.reason)
        # YARN may start a retry as soon as it has given up on our node, so then there is no time for a grace period.
        self._stop(number, self._config.kill_after if cause == "lost" else None)
        if not self._has_sent_hello and not self._config.is_lead:
            self._finish_without_lead(self._interruption)

    def _on_start_timeout(self) -> None:
        self._start_has_timed_out = True
        self._report("expired", seconds=self._config.start_timeout)

    # Acting in the lead's place

    def _on_lead_lost(self, why: str) -> None:
        lead = self._config.lead
        lost = Verdict("lost", lead, f"{lead} was lost: {why}")
        self._finish_without_lead(self._verdict or self._interruption or lost)

    def _finish_without_lead(self, verdict: Verdict) -> None:
        """Stop the command and write the result, because there is no lead to do it."""
        if self._is_leaving:
            return
        self._is_leaving = True
        self._verdict = verdict
        self._stop()
        if self._link:
            self._link.close()
        if self._config.is_in_gang:
            log(f"{self._config.lead} was lost after the job had succeeded" if verdict.is_success else verdict.reason)
        self._loop.background(lambda: self._write_result(verdict), lambda _: self._loop.finish(1))

    def _write_result(self, verdict: Verdict) -> None:
        config = self._config
        if config.is_in_gang and self._command.is_started and len(config.gang) > 2:
            # Give the other members time to stop their commands. Writing in turn spares the NameNode.
            time.sleep(config.stop_seconds + 0.5 + config.gang.index(config.name) * 0.03)
        while not self._command.has_ended:
            time.sleep(0.02)
        try:
            if config.is_in_gang and not self._store.peek("result.json"):
                result.write(self._store, result.document(verdict, self._replicas.values()))
        except StoreError as error:
            log(str(error))
