"""The run's record and its saves. A request can be slow, can lose its reply, and can land after its sender has died."""

from yarnsubmit.agent.artifacts.hooks import Hooks, Report
from yarnsubmit.agent.store import Outage, Store, StoreError

_TIMEOUT = 20


class Server:
    def __init__(self, world, on_write):
        self.world, self.on_write = world, on_write
        self.files, self.times = {}, {}
        self.staging_folders = set()
        self.last_save = None
        self.is_down = False
        self.delay = 0.01

    def put(self, name, data):
        self.files[name], self.times[name] = data, self.world.now
        self.on_write(name, data)

    def request(self, effect):
        world, process, replies = self.world, self.world.current, []

        def land():
            if not self.is_down:
                replies.append(effect())

        way_there, way_back = (self.delay * world.random.expovariate(1) for _ in range(2))
        if process.node.is_cut_off:
            way_there = _TIMEOUT
        else:
            world.after(way_there, land)
        process.sleep(min(way_there + way_back + 1e-6, _TIMEOUT))
        if not replies or way_there + way_back >= _TIMEOUT or process.node.is_cut_off:
            raise Outage("no answer")
        return replies[0]


class SimulatedStore(Store):
    poll_seconds = 3.0

    def __init__(self, server):
        super().__init__("", 120)
        self._server = server

    def _read(self, name):
        return self._server.request(lambda: self._server.files.get(name))

    def _list(self):
        return self._server.request(lambda: dict(self._server.times))

    def _replace(self, temporary, name, data):
        self._server.request(lambda: self._server.put(name, data))

    def _create(self, temporary, name, data):
        def create():
            if name in self._server.files:
                return False
            self._server.put(name, data)
            return True

        return self._server.request(create)


class SimulatedArtifacts(Hooks):
    """Saves are fenced as in artifacts/fence.py, whose own tests show that on the real storages."""

    saves = True

    def __init__(self, container, server, on_save):
        self._container, self._server, self._on_save = container, server, on_save
        self._term = None
        self._is_saving = False
        self._has_ended = True
        self.restored = None

    def _patiently(self, effect):
        while True:
            try:
                return self._server.request(effect)
            except StoreError:
                self._container.sleep(1)

    def take_over(self, term):
        folders, self._term = self._server.staging_folders, term
        self._patiently(lambda: folders.add(term))
        self._patiently(lambda: folders.difference_update(range(term)))

    def prepare(self, key):
        self.restored = self._patiently(lambda: self._server.last_save)

    def command_has_started(self, loop):
        def save_while_running():
            while not self._has_ended:
                self._container.sleep(self._server.world.random.uniform(1, 9))
                if not self._has_ended:
                    self._save()
            self._is_saving = False

        self._has_ended = False
        if self._term:
            self._is_saving = True
            loop.background(save_while_running)

    def command_is_ending(self):
        self._has_ended = True

    def _save(self):
        """Returns whether it has landed. The reply is awaited, as the real saver does before it goes on."""
        server, term, generation = self._server, self._term, self._container.command.generation

        def rename():
            if term in server.staging_folders:
                server.last_save = generation, server.world.now
                self._on_save(self._container, generation)
            return term in server.staging_folders

        return self._patiently(rename)

    def finish(self, is_good, has_succeeded, written):
        self._has_ended = True
        while self._is_saving:
            self._container.sleep(0.5)
        return Report([0], [], None if not is_good or self._save() else "another lead has taken over")
