"""An HTTP proxy between a client and a real cluster, which lets a test decide the fate of each request."""

import ctypes
import http.client
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from tests.testbed.hadoop.network import ADDRESSES

_CLONE_NEWNET = 0x40000000
_HOSTS = {name: address for host, address in ADDRESSES.items() for name in (f"{host}.test", address)}
_PER_HOP = ("connection", "content-length", "transfer-encoding")


@dataclass
class Response:
    status: int
    body: bytes
    headers: tuple = ()


@dataclass
class Exchange:
    method: str
    url: SplitResult
    headers: dict
    body: bytes
    _client: socket.socket

    def deliver(self):
        with closing(http.client.HTTPConnection(_HOSTS[self.url.hostname], self.url.port, timeout=300)) as server:
            server.request(self.method, self.url._replace(scheme="", netloc="").geturl(), self.body, self.headers)
            reply = server.getresponse()
            return Response(reply.status, reply.read(), tuple(reply.getheaders()))

    def await_hang_up(self):
        with suppress(OSError):
            self._client.recv(1)


class Proxy:
    """`handle(exchange)` returns the response, or None to hang up. A client finds the proxy through `env`."""

    def __init__(self, cluster, handle):
        with ThreadPoolExecutor(1) as thread:  # a thread can join a network by itself, and its own threads follow
            self._server = thread.submit(_serve, cluster, handle).result()
        self.env = {"http_proxy": f"http://127.0.0.1:{self._server.server_port}"}

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def _serve(cluster, handle):
    with Path(f"/proc/{cluster.sandbox.holder()}/ns/net").open() as network:
        if ctypes.CDLL(None, use_errno=True).setns(network.fileno(), _CLONE_NEWNET):
            raise OSError(ctypes.get_errno(), f"cannot join the network of {cluster.name}")
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.handle = handle
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = _end_to_end(self.headers.items())
        response = self.server.handle(Exchange(self.command, urlsplit(self.path), headers, body, self.connection))
        if response is None:
            self.close_connection = True
            return
        self.send_response_only(response.status)
        for name, value in {**_end_to_end(response.headers), "Content-Length": len(response.body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body)

    do_POST = do_PUT = do_DELETE = do_GET


def _end_to_end(headers):
    return {name: value for name, value in headers if name.lower() not in _PER_HOP}
