"""The IndexedFile format of aggregated logs."""

import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.hadoop.files import REAL_INDEXED_FILE, indexed_file, with_index
from yarnsubmit.clients.hadoop.containers import master_among
from yarnsubmit.clients.hadoop.indexed_file import MAX_INDEX_BYTES, IndexedFile, signature
from yarnsubmit.clients.hadoop.log_frames import BrokenLog

HEADER = b"\xac\xed\0\5"
LIST = b"sr\0\1L" + bytes(8) + b"\3\0\0xp"  # the start of an object that holds any values, up to an `x`
SAME_CLASS = b"sq\0\x7e\0\0"


def opened(content):
    return IndexedFile(lambda offset, length: content[offset : offset + length], len(content))


def test_a_file_that_a_node_manager_wrote():
    content, container = REAL_INDEXED_FILE.read_bytes(), "container_1798539099494_0007_01_000002"
    assert content.endswith(signature("application_1798539099494_0007"))
    archive = opened(content)
    assert list(archive.containers()) == [container]
    assert b"".join(archive.find(container, "prelaunch.out").content(0)).endswith(b"Launching container\n")
    assert archive.find(container, "stdout.txt").length == 0
    assert archive.find(container, "absent") is None


@given(st.lists(st.binary(), min_size=1, max_size=4), st.sampled_from(["none", "gz"]), st.integers(0, 40))
def test_the_uploads_of_one_log_are_joined(parts, compression, offset):
    logs = [entry for part in parts for entry in (("c1", "out", b"other"), ("c2", "out", part), ("c2", "err", b"e"))]
    log = opened(indexed_file(logs, compression)).find("c2", "out")
    assert log.length == len(b"".join(parts))
    assert b"".join(log.content(offset)) == b"".join(parts)[offset:]


def test_an_unknown_compression_is_named():
    with pytest.raises(BrokenLog, match="lzo"):
        opened(indexed_file([("c", "out", b"x")], "lzo")).find("c", "out")


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_log_that_inflates_a_thousandfold_is_streamed():
    content = indexed_file([("c", "out", bytes(2**26))], "gz")
    sizes = []
    assert peak_bytes(lambda: sizes.extend(map(len, opened(content).find("c", "out").content(0)))) < 2**23
    assert sum(sizes) == 2**26


@pytest.mark.parametrize(
    ("index", "fault"),
    [
        (bytes(MAX_INDEX_BYTES + 1), "over 4 MiB"),
        (HEADER + LIST + b"t\0\2ab" * 500_000, "over 400000 values"),
        (HEADER + LIST + SAME_CLASS * 5000, "levels deep"),
        (HEADER + b"q\0\x7e\0\0", "does not hold"),
        (HEADER + b"sr\0\1L" + bytes(8) + b"\2\0\0xq\0\x7e\0\0", "how it is compressed"),  # its own parent
    ],
    ids=["long", "many values", "deep", "dangling", "cyclic"],
)
def test_a_hostile_index_is_refused_in_bounded_memory(index, fault):
    content = with_index(index)

    def refuse():
        with pytest.raises(BrokenLog, match=fault):
            opened(content)

    assert peak_bytes(refuse) < 2**25


def test_the_master_is_the_first_container_of_the_last_attempt():
    ids = ["container_e02_1_0001_02_000001", "container_e01_1_0001_02_000003", "container_e01_1_0001_01_000001", "x"]
    assert master_among(ids) == "container_e01_1_0001_02_000003"
    assert master_among(["VERSION"]) is None
