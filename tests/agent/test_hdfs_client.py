"""The agent's WebHDFS client, on real clusters."""

import resource
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.hadoop.on_edge import on_edge
from tests.hadoop.test_real_webhdfs import AWKWARD_NAMES
from tests.testbed.oozie import token_file
from yarnsubmit.agent.hdfs_copy import CopyError, FolderCopy
from yarnsubmit.agent.hdfs_errors import HdfsError
from yarnsubmit.agent.webhdfs import WebHdfs

RELEASE_ONLY = [pytest.param(name, marks=pytest.mark.release) for name in ("yarn-3.1.1", "yarn-secure")]


@pytest.fixture(params=["yarn-3.4.2", *RELEASE_ONLY])
def cluster(request, clusters):
    return clusters(request.param)


@pytest.fixture
def folder(cluster):
    path = f"/user/alice/test-{uuid.uuid4().hex}"
    cluster.webhdfs("PUT", path, "op=MKDIRS")
    yield path
    cluster.webhdfs("DELETE", path, "op=DELETE&recursive=true")


@pytest.fixture
def run(cluster, folder, tmp_path):
    settings = {"webhdfs": [cluster.webhdfs_url], "user": "alice"}
    env = cluster.login()
    if cluster.secure:
        settings = {"webhdfs": [cluster.webhdfs_url], "ca": cluster.ca_bundle}
        (tmp_path / "tokens").write_bytes(token_file(cluster))
        env = env | {"HADOOP_TOKEN_FILE_LOCATION": str(tmp_path / "tokens")}
    return lambda function: on_edge(cluster, function, settings, folder, env=env)


def megabytes(count=20):
    return (bytes([number]) * 2**20 for number in range(count))


def error_of(call):
    try:
        return call()
    except HdfsError as error:
        return f"{type(error).__name__} {error.path}"


def use_awkward_names(settings, folder):
    hdfs = WebHdfs(settings)
    folder += "/+%41 ;é"
    hdfs.mkdirs(folder)

    def write(name):
        hdfs.create(f"{folder}/{name}.tmp", [name.encode()])
        return hdfs.rename(f"{folder}/{name}.tmp", f"{folder}/{name}")

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(write, AWKWARD_NAMES))
    found = {file.name: hdfs.read(f"{folder}/{file.name}").decode() for file in hdfs.list(folder)}
    assert all(hdfs.status(f"{folder}/{name}").size == len(name.encode()) for name in found)
    assert all(hdfs.delete(f"{folder}/{name}") for name in found)
    return found


def test_names_may_hold_any_character(run):
    assert run(use_awkward_names) == {name: name for name in AWKWARD_NAMES}


def use_every_call(settings, folder):
    hdfs = WebHdfs(settings)
    hdfs.create(f"{folder}/big", megabytes(3))
    hdfs.mkdirs(f"{folder}/in")
    hdfs.create(f"{folder}/in/empty", [])
    return {
        "range": list(b"".join(hdfs.open(f"{folder}/big", 2**20 - 1, 2))),
        "at the end": list(hdfs.open(f"{folder}/big", 3 * 2**20)),
        "past the end": error_of(lambda: list(hdfs.open(f"{folder}/big", 3 * 2**20 - 1, 2))),
        "empty": list(hdfs.open(f"{folder}/in/empty")),
        "absent": [hdfs.status(f"{folder}/no"), hdfs.delete(f"{folder}/no")],
        "read absent": error_of(lambda: hdfs.read(f"{folder}/no")),
        "list absent": error_of(lambda: list(hdfs.list(f"{folder}/no"))),
        "rename absent": error_of(lambda: hdfs.rename(f"{folder}/no", f"{folder}/other")),
        "no parent": error_of(lambda: hdfs.create(f"{folder}/no/file", megabytes())),
        "denied": error_of(lambda: hdfs.create("/user/bob/file", megabytes())),
        "taken": error_of(lambda: hdfs.create(f"{folder}/big", megabytes())),
        "onto a folder": hdfs.rename(f"{folder}/big", f"{folder}/in"),
        "onto a file": [hdfs.rename(f"{folder}/big", f"{folder}/in/empty", overwrite=flag) for flag in (False, True)],
        "left": [(file.name, file.size, file.mode) for file in hdfs.list(f"{folder}/in")],
    }


def test_each_call_and_its_errors(run, folder):
    assert run(use_every_call) == {
        "range": [0, 1],
        "at the end": [],
        "past the end": f"HdfsError {folder}/big",
        "empty": [],
        "absent": [None, False],
        "read absent": f"NotFound {folder}/no",
        "list absent": f"NotFound {folder}/no",
        "rename absent": f"NotFound {folder}/no",
        "no parent": f"NotFound {folder}/no/file",
        "denied": "Denied /user/bob/file",
        "taken": f"Exists {folder}/big",
        "onto a folder": False,
        "onto a file": [False, True],
        "left": [["empty", 3 * 2**20, 0o600]],
    }


def upload_too_much(settings, folder):
    return error_of(lambda: WebHdfs(settings).create(f"{folder}/file", megabytes()))


@pytest.mark.parametrize("cluster", ["yarn-3.4.2"], indirect=True)
@pytest.mark.parametrize("quota", ["storagespacequota=1000000", "namespacequota=1"])
def test_a_full_quota_is_named(cluster, run, folder, quota):
    cluster.webhdfs("PUT", folder, f"op=SETQUOTA&{quota}", user=cluster.superuser)
    assert run(upload_too_much) == f"NoSpace {folder}/file"


def copy_without_room(settings, folder):
    hdfs = WebHdfs(settings)
    hdfs.create(f"{folder}/big é", megabytes(2))
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))  # A write then fails as it does on a full disk.
    with tempfile.TemporaryDirectory() as destination, pytest.raises(CopyError) as caught:
        FolderCopy(hdfs, 0).run(folder, destination)
    return str(caught.value).replace(destination, "COPY")


def test_a_copy_that_has_no_room_names_the_file(run):
    assert run(copy_without_room) == "cannot write COPY/big é: File too large"


def copy_while_replacing(settings, folder):
    class Replacing(WebHdfs):
        def open(self, path, *arguments):
            self.create(path, megabytes(1), overwrite=True)
            return super().open(path, *arguments)

    WebHdfs(settings).create(f"{folder}/file", megabytes(1))
    with tempfile.TemporaryDirectory() as destination, pytest.raises(CopyError) as caught:
        FolderCopy(Replacing(settings), 0).run(folder, destination)
    return str(caught.value)


def test_a_file_that_is_replaced_during_a_copy_fails_it(run, folder):
    assert run(copy_while_replacing) == f"{folder}/file was replaced while it was being copied"


def list_many(settings, folder):
    hdfs = WebHdfs(settings)
    names = [f"{number:04} +%41é" for number in range(1003)]  # A page holds 1000.
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: hdfs.mkdirs(f"{folder}/{name}"), names))
    return [file.name for file in hdfs.list(folder)] == names


@pytest.mark.release
def test_a_large_folder_is_listed_in_pages(run):
    assert run(list_many)
