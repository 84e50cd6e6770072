"""Replaces containers as YARN does, injects the faults, and checks the promises as things happen."""

import contextlib
import json
from collections import defaultdict
from importlib import import_module
from unittest import mock

from tests.long_jobs.simulation.container import Container
from tests.long_jobs.simulation.network import Network
from tests.long_jobs.simulation.storage import Server
from tests.long_jobs.simulation.world import Clock, Node, World
from yarnsubmit.agent import lobby, requests, wire

HORIZON = 20_000
MAX_CONTAINERS = 60  # Then the cluster gives up, as YARN does at its threshold.
_MODULES = [
    import_module(f"yarnsubmit.agent.{name}")
    for name in (
        "main coordinator generation mailbox member result store wire "
        "recovery.coordinator recovery.journal recovery.leases recovery.member"
    ).split()
]


class Cluster:
    def __init__(self, seed):
        self.world = world = World(seed)
        self.random = rng = world.random
        self.network, self.server = Network(world), Server(world, self._on_write)
        self.is_generous = rng.random() < 0.6  # Its limits are so high that only a stop can keep it from succeeding.
        limit, max_losses = (40, 40) if self.is_generous else (rng.randrange(3), rng.randrange(3))
        self.policy = {"limit": limit, "max_losses": max_losses, "delay": rng.choice([0, 5]), "never_on": [9]}
        roles = rng.choice([{"worker": 1}, {"worker": 2}, {"worker": 3}, {"chief": 1, "worker": 1, "ps": 1}])
        self.settings = {
            "roles": roles,
            "lead": next(iter(roles)),
            "store": {},
            "restarts": self.policy,
            "store_lease": 120,
            "idle_timeout": 50,
            "stop_grace": rng.choice([0, 20]),
            "start_timeout": 3000 if self.is_generous else 200,
        }
        self.names = [f"{role}-{index}" for role, count in roles.items() for index in range(count)]
        self.needed = ["chief-0"] if "chief" in roles else self.names
        self.saves = rng.random() < 0.7
        self.work_seconds = rng.choice([30, 30, 30, 250])  # Only a program that outlasts a lease can overrun it.
        self.containers, self.faults = [], []
        self.exits = {}  # the last exit code of each replica that the cluster has seen
        self.starts = defaultdict(dict)  # what each replica has restored, by generation
        self.successes = defaultdict(set)
        self.leads = []  # in the order of their claims
        self.result = None
        self._places = {name: self._new_node() for name in self.names}
        if rng.random() < 0.3:
            self._places = dict.fromkeys(self.names, self._places[self.names[0]])
        self._launches_due = 0

    def run(self):
        """Returns the result. Raises AssertionError, with the story of the run, if a promise is broken."""
        for name in self.names:
            self._launch_later(name)
        moment = 0
        for _ in range(self.random.randint(1, 6)):
            moment += self.random.choice([0.02, 1, 10, 40, 70]) * self.random.random()
            self.world.after(moment, self._inject_fault)
        try:
            with self._simulating():
                self.world.run(until=self._is_over)
            self._check_end()
        except Exception as error:
            raise AssertionError("\n".join([str(self.settings), *self.world.trace[-80:], repr(error)])) from error
        finally:
            for thread in (thread for container in self.containers for thread in container.threads):
                thread.throw()
        return self.result

    @contextlib.contextmanager
    def _simulating(self):
        world, network = self.world, self.network
        stand_ins = {"time": Clock(world), "random": self.random}
        stand_ins["log"] = lambda text: world.note(f"{world.current.label}: {text}")
        with contextlib.ExitStack() as patches:
            for module in _MODULES:
                for name in stand_ins.keys() & vars(module).keys():
                    patches.enter_context(mock.patch.object(module, name, stand_ins[name]))
            for name in ("reserve_port", "connect", "refuses"):
                patches.enter_context(mock.patch.object(wire, name, getattr(network, name)))
            patches.enter_context(mock.patch.object(lobby, "socket", network))
            patches.enter_context(mock.patch.object(lobby.resource, "setrlimit", lambda *_: None))
            yield

    def _is_over(self):
        is_idle = self.result and not self._launches_due and not any(each.is_alive for each in self.containers)
        return is_idle or self.world.now > HORIZON

    # The cluster's own work

    def _new_node(self):
        node = Node(f"node{len(self.network.nodes)}")
        self.network.nodes[node.name] = node
        return node

    def _launch_later(self, name):
        def launch():
            self._launches_due -= 1
            node = self._places[name]
            if node.is_off or node.is_cut_off:
                node = self._places[name] = self._new_node()
            self.containers.append(Container(self, name, node, len(self.containers)))
            self.world.note(f"{self.containers[-1].label} starts on {node.name}")

        has_failed_often = self.result and self.exits.get(name) and len(self.containers) > 12
        if len(self.containers) < MAX_CONTAINERS and not has_failed_often:
            self._launches_due += 1
            self.world.after(self.random.choice([0.1, 3, 20]) * self.random.random(), launch)

    def on_exit(self, container, code):
        if container.node.is_cut_off or container.node.is_off:
            self.world.after(self.random.uniform(1, 100), lambda: self._give_up(container))
        elif not container.is_given_up:
            self.exits[container.name] = code
            if code:
                self._give_up(container)

    def _give_up(self, container):
        """A real cluster waits for minutes. Ours may be much quicker, and the agents must not rely on it."""
        if not container.is_given_up:
            container.is_given_up = True
            self._launch_later(container.name)

    # The program

    def _running(self):
        return [each.command for each in self.containers if each.command.has_process]

    def on_start(self, command):
        container, generation = command.container, command.generation
        self.world.note(f"{container.label} runs generation {generation}")
        others = {each.generation for each in self._running()} - {generation}
        assert not others, f"generation {generation} has started beside {others}"
        assert generation >= max(self.starts, default=0), "an old generation has started"
        assert generation in self.starts or not self.result, "a generation has started after the result"
        assert container.name not in self.starts[generation], "a replica has started twice in one generation"
        assert generation <= self.policy["limit"] + self.policy["max_losses"]
        self.starts[generation][container.name] = getattr(container.artifacts, "restored", None)
        assert len(set(self.starts[generation].values())) == 1, "the replicas have restored different saves"
        if not container.name.startswith("ps"):
            command.later(self.work_seconds + self.random.uniform(0, 3), lambda: self._finish(command))

    def _finish(self, command):
        if not command.is_signalled and not command.hung_at:
            command.exit(0)

    def on_command_exit(self, command, code):
        if code == 0 and not command.is_signalled:
            self.successes[command.generation].add(command.container.name)
            command.hung_at = self.world.now
            return
        for peer in self._running():
            peer.hung_at = peer.hung_at or self.world.now
            if self.random.random() < 0.5:
                peer.later(self.random.choice([0.001, 1, 30]), lambda peer=peer: peer.exit(1))

    def on_save(self, container, generation):
        latest = max(self.starts)
        assert generation == latest, f"{container.label} has saved generation {generation} after {latest} started"

    def _on_write(self, name, data):
        entry = json.loads(data) if name.startswith("journal") else {}
        if entry and entry["lead"] not in self.leads:
            self.leads.append(entry["lead"])
        if result := entry.get("result"):
            assert self.result is None, "there are two results"
            assert entry["lead"] == self.leads[-1], "the lead of an old generation has written the result"
            self.result = result
            self.world.note(f"the result is: {result['reason']}")
            if result["state"] == "succeeded":
                assert self.successes[max(self.starts)] >= set(self.needed), (
                    "a success that is not the last generation's"
                )
        elif name == "result.json":
            assert json.loads(data) == self.result

    def _check_end(self):
        assert self.result, "there is no result"
        assert self.world.now <= HORIZON and not self._running(), "something is still running"
        assert "result.json" in self.server.files
        if self.result["state"] == "failed":
            assert any(self.exits.get(name) != 0 for name in self.names), "the cluster sees a success"
        was_told = "stop" in self.faults or "fatal_crash" in self.faults
        assert self.result["state"] == "succeeded" or was_told or not self.is_generous, "it has given up"
        crashes = [each for each in self.result.get("restart_causes", ()) if each["cause"] not in ("lost", "signal")]
        assert len(crashes) <= self.policy["limit"]
        assert self.result.get("restarts", 0) - len(crashes) <= self.policy["max_losses"]

    # Faults

    def _inject_fault(self):
        weights = {"crash": 3, "hang": 2, "kill": 3, "preempt": 2, "evict": 1, "stall": 2, "power_off": 2, "cut_off": 4}
        weights |= {"delay": 2, "slow_store": 2, "outage": 2, "split_brain": 2, "stop": 0.3, "fatal_crash": 0.3}
        (fault,) = self.random.choices(list(weights), list(weights.values()))
        if (alive := [each for each in self.containers if each.is_alive]) and not self.result:
            victim, seconds = self.random.choice(alive), self.random.choice([5, 70, 150, 400]) * self.random.random()
            self.world.note(f"FAULT {fault} of {victim.label} on {victim.node.name} for {seconds:.0f} s")
            self.faults.append(fault)
            getattr(self, f"_{fault}")(victim, seconds)

    def _on(self, node):
        return [each for each in self.containers if each.node is node and each.is_alive]

    def _crash(self, victim, _):
        victim.command.exit(3)

    def _fatal_crash(self, victim, _):
        victim.command.exit(9)

    def _hang(self, _victim, _):
        for command in self._running():
            command.hung_at = self.world.now

    def _kill(self, victim, _):
        victim.die(137)

    def _preempt(self, victim, _, notice=0.3):
        victim.signal()
        self.world.after(notice, lambda: victim.die(137))

    def _evict(self, victim, seconds):
        self._preempt(victim, seconds, notice=30)

    def _stall(self, victim, seconds):
        victim.stalled_until = max(victim.stalled_until, self.world.now + seconds)
        if self.random.random() < 0.5:
            self.world.after(seconds * self.random.random(), lambda: victim.is_alive and self._give_up(victim))

    def _power_off(self, victim, _):
        victim.node.is_off = True
        for container in self._on(victim.node):
            container.die(137)

    def _cut_off(self, victim, seconds):
        node = victim.node
        node.is_cut_off = True
        self.world.after(seconds, lambda: self.network.heal(node))
        if self.random.random() < 0.7:
            noticed = seconds * self.random.random()
            for container in self._on(node):
                self.world.after(noticed, lambda container=container: self._give_up(container))
                self.world.after(seconds + self.random.uniform(0, 60), lambda container=container: container.die(137))

    def _split_brain(self, victim, _):
        """The cluster replaces a node's containers at once, and they run on for longer than any lease."""
        node = victim.node
        node.is_cut_off = True
        self.world.after(400, lambda: self.network.heal(node))
        for container in self._on(node):
            self._give_up(container)
            self.world.after(400, lambda container=container: container.die(137))

    def _delay(self, victim, seconds):
        victim.node.delay = self.random.choice([0.5, 5, 40, 90])
        self.world.after(seconds, lambda: setattr(victim.node, "delay", 0.001))

    def _slow_store(self, _victim, seconds):
        self.server.delay = self.random.choice([0.5, 3, 15])
        self.world.after(seconds, lambda: setattr(self.server, "delay", 0.01))

    def _outage(self, _victim, seconds):
        self.server.is_down = True
        self.world.after(seconds, lambda: setattr(self.server, "is_down", False))

    def _stop(self, _victim, _):
        self.server.put(self.random.choice([requests.STOP, requests.STOP_NOW]), b"{}")
