import random
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.hadoop.files import framed, tfile
from yarnsubmit.clients.hadoop.log_archives import UnsupportedLog
from yarnsubmit.clients.hadoop.log_frames import BrokenLog, Frame
from yarnsubmit.clients.hadoop.tfile import TFile

LOGS = st.lists(st.binary() | st.sampled_from([b"End of LogType:stdout.txt", framed(b"inner")])).map(b"".join)
COMPRESSIONS = st.sampled_from(["none", "gz"])


def pieces(content, size):
    return [content[start : start + size] for start in range(0, len(content), size)]


def find(content, container, file):
    return TFile(lambda offset, length: content[offset : offset + length], len(content)).find(container, file)


@given(LOGS, st.none() | st.integers(1, 300), st.integers(1, 400), st.integers(0, 300))
def test_a_frame_gives_exactly_the_log(log, tail, chunk_size, skip):
    frame = Frame(pieces(framed(log, tail and -tail), chunk_size), tail)
    assert b"".join(frame.content(frame.start + skip)) == log[-(tail or 0) :][skip:]


def test_a_frame_that_breaks_off_is_noticed():
    with pytest.raises(BrokenLog):
        list(Frame([framed(b"x" * 1000)[:500]], None).content(0))


def test_an_endless_reply_without_a_header_is_given_up():
    with pytest.raises(BrokenLog):
        Frame(iter(lambda: b"junk" * 100, None), None)


@given(st.lists(st.binary() | st.sampled_from([b"\nLogLength:", b"7", b"9" * 5000, b"\nLogContents:\n"])))
def test_junk_in_a_frame_is_read_or_refused(chunks):
    with suppress(BrokenLog):
        frame = Frame(chunks, None)
        assert len(b"".join(frame.content(0))) == frame.log_length


@given(st.lists(LOGS, min_size=3, max_size=3), COMPRESSIONS, st.integers(1, 300), st.integers(0, 100))
def test_a_tfile_gives_exactly_the_log(logs, compression, chunk_size, offset):
    content = tfile({"c1": {"out": logs[0]}, "c2": {"err": logs[1], "out": logs[2]}}, compression, chunk_size)
    assert b"".join(find(content, "c2", "out").content(offset)) == logs[2][offset:]
    assert find(content, "c1", "err") is find(content, "c3", "out") is None


@given(COMPRESSIONS, st.lists(st.tuples(st.integers(0, 400), st.integers(0, 4), st.binary(max_size=9)), max_size=4))
def test_a_damaged_tfile_is_read_or_refused(compression, damage):
    content = bytearray(tfile({"c1": {"out": b"one" * 20}, "c2": {"out": b"two" * 20}}, compression, 16))
    for position, length, junk in damage:
        position %= len(content)
        content[position : position + length] = junk.ljust(length, b"\x80")[:length]
    with suppress(BrokenLog):
        log = find(bytes(content), "c2", "out")
        assert log is None or len(b"".join(log.content(0))) == log.length


def test_another_compression_is_named():
    with pytest.raises(UnsupportedLog, match="lzo"):
        find(tfile({}, "lzo"), "c1", "out")


def test_other_logs_are_skipped_without_being_fetched():
    content = tfile({"c1": {"out": random.Random(1).randbytes(20 * 2**20)}, "c2": {"out": b"small"}})
    fetched = []

    def read_range(offset, length):
        fetched.append(length)
        return content[offset : offset + length]

    assert list(TFile(read_range, len(content)).find("c2", "out").content(0)) == [b"small"]
    assert sum(fetched) < 2**20


def test_a_log_that_compresses_well_is_inflated_in_pieces():
    content = tfile({"c1": {"out": bytes(50 * 2**20)}}, "gz")
    tracemalloc.start()
    try:
        assert sum(map(len, find(content, "c1", "out").content(0))) == 50 * 2**20
        assert tracemalloc.get_traced_memory()[1] < 10 * 2**20
    finally:
        tracemalloc.stop()
