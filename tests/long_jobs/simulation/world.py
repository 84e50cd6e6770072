"""The clock, and the containers' threads and event loops. One seed always gives the same run."""

import functools
import heapq
import itertools
import random
import time
from dataclasses import dataclass, field

from greenlet import getcurrent, greenlet


class World:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.now = 0.0
        self.current = None  # the process whose code is running
        self.trace = []
        self._events = []
        self._order = itertools.count()

    def after(self, seconds, event):
        heapq.heappush(self._events, (self.now + max(0, seconds), next(self._order), event))

    def run(self, until):
        while self._events and not until():
            self.now, _, event = heapq.heappop(self._events)
            event()

    def note(self, text):
        self.trace.append(f"{self.now:8.2f} {text}")


class Clock:
    """Stands in for the module `time`. Each process's monotonic clock has its own origin."""

    strftime, gmtime = time.strftime, time.gmtime

    def __init__(self, world):
        self._world = world

    def monotonic(self):
        return self._world.now + self._world.current.clock_origin

    def time(self):
        return self._world.now

    def sleep(self, seconds):
        self._world.current.sleep(seconds)


@dataclass(eq=False)
class Node:
    name: str
    is_cut_off: bool = False
    is_off: bool = False
    delay: float = 0.001  # of a message to or from it
    listeners: dict = field(default_factory=dict)


class Process:
    """An agent. It is also its own `Loop` and selector, and its threads are greenlets."""

    def __init__(self, world, node, label):
        self.world, self.node, self.label = world, node, label
        self.clock_origin = world.random.uniform(1000, 9000)
        self.selector = self
        self.exit_code = None
        self.is_alive = True
        self.stalled_until = 0
        self.sockets = []
        self.handlers = {}
        self.threads = []
        self._main = None  # the main thread, once it waits in `run`
        self._early = []

    def schedule(self, seconds, code):
        def run():
            if self.is_alive and self.world.now < self.stalled_until:
                self.world.after(self.stalled_until - self.world.now, run)
            elif self.is_alive:
                self.world.current = self
                code()

        self.world.after(seconds, run)

    def spawn(self, work):
        self.threads = [thread for thread in self.threads if not thread.dead]
        self.schedule(0, lambda: self._start(work))

    def _start(self, work):
        self.threads.append(thread := greenlet(work))
        thread.switch()

    def sleep(self, seconds):
        thread = getcurrent()
        self.schedule(seconds, thread.switch)
        thread.parent.switch()

    # The interface of `Loop`

    def after(self, seconds, callback):
        self.schedule(seconds + 1e-6, functools.partial(self._call, callback))

    def post(self, callback):
        self.after(0, callback)

    def _call(self, callback):
        if self._main is None:
            self._early.append(callback)
        elif self.exit_code is None:
            callback()
            if self.exit_code is not None:
                self.schedule(0, self._main.switch)

    def on_signal(self, number, callback):
        self.handlers[number] = callback

    def background(self, work, then=lambda _: None):
        thread = _Thread(self)

        def run():
            try:
                self.post(functools.partial(then, work()))
            except Exception as error:
                self.post(functools.partial(self._main.throw, error))
            thread.is_done = True

        self.spawn(run)
        return thread

    def finish(self, exit_code):
        if self.exit_code is None:
            self.exit_code = exit_code

    def run(self):
        self._main = getcurrent()
        for callback in self._early:
            self.post(callback)
        self._main.parent.switch()
        return self.exit_code

    def register(self, sock, _events, callback):
        sock.on_readable = callback
        sock.wake()

    def modify(self, _sock, _events, _callback):
        pass

    def unregister(self, sock):
        sock.on_readable = None


@dataclass
class _Thread:
    process: Process
    is_done: bool = False

    def join(self, seconds):
        deadline = self.process.world.now + seconds
        while not self.is_done and self.process.world.now < deadline:
            self.process.sleep(0.5)
