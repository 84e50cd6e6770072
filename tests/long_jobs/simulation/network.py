"""TCP between nodes. A message to or from a node that is cut off is held back, and arrives when the node returns."""

import itertools


class Network:
    def __init__(self, world):
        self.world = world
        self.nodes = {}
        self._ports = itertools.count(1024)
        self._held = []

    def joins(self, one, other):
        return not (one.is_off or other.is_off) and (one is other or not (one.is_cut_off or other.is_cut_off))

    def hold(self, sock):
        self._held.append(sock)

    def heal(self, node):
        node.is_cut_off = False
        held, self._held = self._held, []
        for sock in held:
            sock.transmit()

    # These stand in for the functions of `wire` and `socket`.

    def reserve_port(self, _host, _port=0):
        sock = Socket(self, self.world.current)
        sock.port = next(self._ports)
        return sock

    def socketpair(self, other=None):
        ours, theirs = Socket(self, self.world.current), Socket(self, other or self.world.current)
        ours.peer, theirs.peer = theirs, ours
        return ours, theirs

    def _reach(self, host, timeout):
        process, node = self.world.current, self.nodes[host]
        delay = process.node.delay + node.delay
        process.sleep(min(delay, timeout) if self.joins(process.node, node) else timeout)
        return node if delay < timeout and self.joins(process.node, node) else None

    def connect(self, host, port):
        node = self._reach(host, 10)
        if not (listener := node and node.listeners.get(port)):
            return None
        ours, theirs = self.socketpair(listener.process)
        listener.backlog.append(theirs)
        listener.wake()
        return ours

    def refuses(self, host, port):
        node = self._reach(host, 2)
        return node is not None and port not in node.listeners


class Socket:
    def __init__(self, network, process):
        self.network, self.process = network, process
        self.port = self.peer = self.on_readable = None
        self.backlog, self._outgoing, self._incoming = [], [], []  # An empty message is the end of the stream.
        self._is_closed = self._is_sending = False
        process.sockets.append(self)

    def setblocking(self, _):
        pass

    def setsockopt(self, *_):
        pass

    def getsockname(self):
        return self.process.node.name, self.port

    def listen(self, _backlog):
        self.process.node.listeners[self.port] = self

    def accept(self):
        return self.backlog.pop(0), None

    def wake(self):
        def on_ready():
            while self.on_readable and (self.backlog or self._incoming):
                self.on_readable()

        if self.backlog or self._incoming:
            self.process.post(on_ready)

    def send(self, data):
        self._outgoing.append(data)
        if not self._is_sending:
            self._is_sending = True
            self.transmit()
        return len(data)

    def transmit(self):
        here, there = self.process.node, self.peer.process.node
        delay = 0.0001 if here is there else (here.delay + there.delay) * self.network.world.random.uniform(0.2, 1)
        count = len(self._outgoing)

        def arrive():
            if not self.network.joins(here, there):
                self.network.hold(self)
                return
            self.peer._incoming += self._outgoing[:count]
            del self._outgoing[:count]
            self.peer.wake()
            self._is_sending = bool(self._outgoing)
            if self._is_sending:
                self.transmit()

        self.network.world.after(delay, arrive)

    def recv(self, _size):
        if not self._incoming:
            raise BlockingIOError
        return self._incoming.pop(0)

    def close(self):
        if not self._is_closed:
            self._is_closed = True
            self.process.node.listeners.pop(self.port, None)
            if self.peer:
                self.send(b"")
