"""A container: a real agent, over a made-up reaper and program."""

import json
import os
import signal
from types import SimpleNamespace
from unittest import mock

from tests.long_jobs.simulation.storage import SimulatedArtifacts, SimulatedStore
from tests.long_jobs.simulation.world import Process
from yarnsubmit.agent.artifacts.hooks import Hooks
from yarnsubmit.agent.config import Config
from yarnsubmit.agent.main import serve
from yarnsubmit.agent.member import Parts
from yarnsubmit.agent.store import StoreError


class Container(Process):
    def __init__(self, cluster, name, node, number):
        super().__init__(cluster.world, node, f"{name}#{number}")
        self.cluster, self.name = cluster, name
        self.is_given_up = False  # by the cluster, which has replaced it
        self.command = Command(self)
        self.artifacts = SimulatedArtifacts(self, cluster.server, cluster.on_save) if cluster.saves else Hooks()
        self.spawn(self._be_agent)

    def _be_agent(self):
        role, _, index = self.name.rpartition("-")
        with mock.patch.object(os, "environ", {"YARNSUBMIT_ROLE": role, "YARNSUBMIT_INDEX": index}):
            config = Config(json.dumps(self.cluster.settings | {"host": self.node.name}))
        store, presence = SimulatedStore(self.cluster.server), self.cluster.network.reserve_port(config.host)
        parts = Parts(self, config, store, [], {}, self.command, None, self.artifacts, Probes(self.command), presence)
        try:
            code = serve(parts)
        except StoreError:
            code = 1
        self.die(code)

    def signal(self):
        if handler := self.handlers.get(signal.SIGTERM):
            self.post(lambda: handler(signal.SIGTERM))

    def die(self, code):
        if self.is_alive:
            self.world.note(f"{self.label} exits with {code}")
            self.is_alive = False
            self.command.exit(137)
            for sock in self.sockets:
                sock.close()
            self.cluster.on_exit(self, code)


class Command:
    """It goes on while its agent is stalled, as the real reaper does."""

    has_reaper = True

    def __init__(self, container):
        self.container, self.world = container, container.world
        self.generation = None
        self.has_process = False
        self.reset()

    def reset(self):
        assert not self.has_process, "reset while the command runs"
        self.is_started = self.has_exited = self.has_ended = self.was_clean = self.is_signalled = False
        self.exited_at = self._deadline = float("inf")
        self.hung_at = None
        self._is_over = False
        self._execution = object()

    @property
    def is_running(self):
        return self.is_started and not self.has_ended

    def attach(self, loop, on_exit, on_end):
        self._on_exit, self._on_end = on_exit, on_end

    def later(self, seconds, event):
        execution = self._execution
        self.world.after(seconds, lambda: execution is self._execution and event())

    def start(self, argv, variables):
        self.is_started = True
        if not self._is_over:
            self.generation, self.has_process = int(variables["YARNSUBMIT_RESTART"]), True
            self.container.cluster.on_start(self)

    def stop(self, number, seconds):
        if not self.has_process:
            self._end()
        elif not self.is_signalled:
            self.is_signalled = True
            code, delay = self.world.random.choice([(143, 0.01), (143, 0.01), (0, 2), (0, 15), (137, 1000)])
            self.later(delay, lambda: self.exit(code))
        self.later(seconds, lambda: self.exit(137))

    def kill_at(self, deadline):
        self._deadline = deadline
        seconds = deadline - self.container.clock_origin - self.world.now
        self.later(seconds, lambda: self._deadline == deadline and self.exit(137))

    def exit(self, code):
        if self.has_process:
            self.has_process = False
            at = self.world.now + self.container.clock_origin
            self.container.cluster.on_command_exit(self, code)

            def tell():
                self.has_exited, self.exited_at, self.was_clean = True, at, code == 0
                self._on_exit(code)

            self._tell(tell)
            self._end()

    def _end(self):
        def tell():
            self.has_ended = True
            self._on_end()

        if not self._is_over:
            self._is_over = True
            self._tell(tell)

    def _tell(self, callback):
        self.container.post(callback)


class Probes:
    meter = SimpleNamespace(is_at_memory_limit=lambda: False, kernel_has_killed_for_memory=lambda: False)

    def __init__(self, command):
        self._command = command
        self._started_at = command.world.now

    def variables(self):
        return {}

    def command_has_started(self):
        self._started_at = self._command.world.now

    def command_has_ended(self):
        pass

    def usage(self):
        return None

    def answer(self, question):
        """A parameter server writes nothing, and nor does a container in which no command has started."""
        command, now = self._command, self._command.world.now
        is_writing = command.has_process and not command.container.name.startswith("ps")
        return "" if question == "stacks" else now - (command.hung_at or (now if is_writing else self._started_at))
