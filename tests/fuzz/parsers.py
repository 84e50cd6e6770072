"""For each parser, a function that checks what must hold for any input. Any fuzzer can drive these functions."""

import base64
import io
import json
import os
import selectors
import socket
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import requests

from tests.hadoop import files
from yarnsubmit.agent.artifacts.hooks import Hooks
from yarnsubmit.agent.config import Config
from yarnsubmit.agent.coordinator import Coordinator
from yarnsubmit.agent.store import FolderStore
from yarnsubmit.agent.wire import Link
from yarnsubmit.clients.hadoop.indexed_file import IndexedFile
from yarnsubmit.clients.hadoop.log_frames import BrokenLog, Frame
from yarnsubmit.clients.hadoop.reply import Reply
from yarnsubmit.clients.hadoop.scrubbing import scrub
from yarnsubmit.clients.hadoop.tfile import TFile
from yarnsubmit.clients.hadoop.token_file import parse_tokens
from yarnsubmit.context import Context
from yarnsubmit.errors import InvalidError
from yarnsubmit.loading.choice import Choice
from yarnsubmit.loading.document import parse_document
from yarnsubmit.loading.references import Names, Value
from yarnsubmit.loading.report import Report
from yarnsubmit.model import units
from yarnsubmit.planning.shell import UnsafeReference, splice
from yarnsubmit.runner.prepare import problems
from yarnsubmit.targets.registry import open_target
from yarnsubmit.targets.yarn.profile import YarnProfile

SPECS = Path(__file__).parents[2] / "specs"


def pieces(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


def token_file(data):
    try:
        tokens = parse_tokens(data)
    except ValueError:
        return
    for token in tokens:
        token.owner()
        assert parse_tokens(files.token_file(base64.urlsafe_b64decode(token.url_string() + "=="))) == [token]


def log_frame(data):
    def read(size, tail):
        with suppress(BrokenLog):
            frame = Frame(pieces(data, size), tail)
            content = b"".join(frame.content(frame.start))
            assert len(content) == frame.log_length - frame.start
            return content

    for tail in (None, 5):
        assert read(7, tail) == read(2**16, tail)


def _read_archive(kind, data, container, file):
    def read_range(offset, length):
        assert 0 <= offset < offset + length <= len(data), "HDFS would refuse this range"
        return data[offset : offset + length]

    with suppress(BrokenLog):
        archive = kind(read_range, len(data))
        if log := archive.find(container, file):
            assert sum(map(len, log.content(0))) == log.length
        assert all(isinstance(each, str) for each in archive.containers())


def aggregated_log(data):
    _read_archive(TFile, data, "c2", "out")


def indexed_log(data):
    _read_archive(IndexedFile, data, "c2", "out")


def java_index(data):
    """Most edits of a whole file only move its index, so the index is fuzzed by itself too."""
    _read_archive(
        IndexedFile, _REAL_LOGS + files.with_index(data), "container_1798539099494_0007_01_000002", "prelaunch.out"
    )


def reply(data):
    response = requests.Response()
    response.status_code, response.raw = 500, io.BytesIO(data)
    message = Reply(response, scrub).message
    assert len(message) <= 1000
    assert not any(char < " " or "\x7f" <= char <= "\x9f" for char in message)


def references(data):
    template = data.decode(errors="replace").replace("\0", "")
    report = Report.on(parse_document(Path("job.json"), b'{"command": "x"}'))
    found = Names({"params.a": "7", "params.b": "'; \"$(x)"}, {}).split(template, ("command",), report)
    assert (found is None) == report.failed
    if found is not None:
        written = (piece.reference if isinstance(piece, Value) else piece.replace("${{", "$${{") for piece in found)
        assert "".join(written) == template
        with suppress(UnsafeReference):
            assert splice(found).count("$(x)") <= template.count("x") + 1, "a value is written once, in quotes"


def unit(data):
    text = data.decode(errors="replace")
    for parse, least in ((units.mebibytes, 1), (units.seconds, 1), (units.count, 0), (units.cores, 0.001)):
        with suppress(ValueError):
            assert least <= parse(text) <= units.MAX_INT
    with suppress(ValueError):
        size = units.mebibytes(text)
        assert units.mebibytes(units.format_size(size)) == size


def job_file(data):
    """The data may also be a profile file or a Yarnfile."""
    choice = Choice(YarnProfile(target="yarn"))
    try:
        document = parse_document(SPECS / "job.yaml", data)
        found = problems(document, {}, choice, open_target(choice.profile, Context(environ={"USER": "alice"})))
    except InvalidError as error:
        found = error.problems
        assert found
    assert all(problem.line >= 1 and problem.column >= 1 for problem in found)


class Loop:
    """The agent's loop without its timers and signals."""

    def __init__(self):
        self.selector = selectors.DefaultSelector()
        self.after = lambda *_: None

    def feed(self, sock, chunks):
        for chunk in chunks:
            with suppress(ConnectionError):
                sock.sendall(chunk)
            while ready := self.selector.select(0):
                ready[0][0].data()

    def close(self):
        for key in self.selector.get_map().values():
            key.fileobj.close()
        self.selector.close()


def agent_link(data):
    def hear(size):
        ours, theirs = socket.socketpair()
        heard = SimpleNamespace(messages=[], losses=[])
        with closing(Loop()) as loop, theirs:
            Link(loop, ours, lambda message: heard.messages.append(json.dumps(message)), heard.losses.append)
            loop.feed(theirs, pieces(data, size))
        assert len(heard.losses) <= 1
        return heard

    assert hear(13) == hear(2**16)


def agent_lead(data):
    """Whatever a program without the key sends to the lead, it gets no answer."""
    settings = {"roles": {"worker": 2}, "lead": "worker", "host": "127.0.0.1", "store": {}}
    with mock.patch.dict(os.environ, YARNSUBMIT_ROLE="worker", YARNSUBMIT_INDEX="0"):
        config = Config(json.dumps(settings))
    with closing(Loop()) as loop, Coordinator(loop, config, FolderStore("", "", 1), "", Hooks()).open() as stranger:
        assert b"challenge" in stranger.recv(4096)
        loop.feed(stranger, [data])
        with suppress(BlockingIOError, ConnectionError):
            assert stranger.recv(4096, socket.MSG_DONTWAIT) == b""


_LOGS = {"c1": {"out": b"one" * 20}, "c2": {"err": b"", "out": b"two" * 20}}
_UPLOADS = [(container, name, log) for container, logs in _LOGS.items() for name, log in logs.items()]
_REAL_LOGS, _JAVA_HEADER, _REAL_INDEX = files.REAL_INDEXED_FILE.read_bytes()[:-36].rpartition(b"\xac\xed\0\5")
_HELLO = b'{"kind": "hello", "name": "worker-1", "node": "n", "port": 1, "nonce": "n", "proof": "00"}\n'
_PROTOBUF_TOKEN = b"HDTS\1\x1b\n\x19\n\1a\x12\x14\n\2id\x12\2pw\x1a\4KIND\x22\4host"
# Valid input for each function, from which a fuzzer starts.
SAMPLES = {
    token_file: [files.token_file(files.token("A", "host:1"), files.token("B", password=b"p" * 200)), _PROTOBUF_TOKEN],
    log_frame: [files.framed(b"one\ntwo\n" * 3), files.framed(b"")],
    aggregated_log: [files.tfile(_LOGS, "none", 16), files.tfile(_LOGS, "gz", 16)],
    indexed_log: [files.indexed_file(_UPLOADS), files.indexed_file(_UPLOADS, "gz")],
    java_index: [_JAVA_HEADER + _REAL_INDEX],
    reply: [b'{"RemoteException": {"message": "a\\n\\tat b.c(d) \\u001b"}}', b"<head>a</head><b>&#27; &#155; c</b>"],
    references: [b"a ${{ params.a }} '${{params.b}}' $${{ $(( ${{ params.a }} )) <<E\n\"${{ params.b }}\"\nE\n"],
    unit: [b"4 GiB", b"1.5k", b"1h30m", b"2 days", b"500m", b"+7.0"],
    job_file: [(SPECS / name).read_bytes() for name in ("fashion-mnist.yaml", "digits-ps.yaml", "hello.json")],
    agent_link: [_HELLO + b'{"kind": "beat"}\n{"kind": "exited", "code": 1}\n', b'{"kind": "%s"}\n' % (b"x" * 2030)],
    agent_lead: [b'{"kind": "beat"}\n' + _HELLO],
}
