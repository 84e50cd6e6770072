"""`volume cp`, `create` and `delete` through the command line."""

import hashlib
import os
import random
import signal

import pytest

from tests.sites import on
from tests.testbed.system import wait_for
from tests.volumes.support import assert_no_helper_is_left, listed, tree, volume, with_scratch
from yarnsubmit.targets.yarn.paths import HELPER_PREFIX

MEBIBYTES = int(os.environ.get("YARNSUBMIT_COPY_MIB", "300"))
MAX_MEMORY_MIB = {"local": 100, "yarn": 100, "kubernetes": 250}


def awkward_folder(site):
    site.write("data/a b/$(touch x); 'ü' %2B+.txt", "text")
    site.write("data/line\nbreak", "")
    site.write("data/run.sh", "#!/bin/sh\n", 0o755)
    (site.folder / "data/empty").mkdir()
    (site.folder / "data/link").symlink_to("run.sh")
    (site.folder / "data").joinpath(os.fsdecode(b"latin-\xe9")).write_bytes(random.randbytes(9 * 2**20))
    return site.folder / "data"


@on("local", "yarn-3.1.1", "yarn-secure", "kubernetes")
@pytest.mark.release_on("yarn-secure")
def test_a_folder_goes_in_and_comes_back_as_it_was(site):
    data = awkward_folder(site)
    if site.target == "yarn":
        # The client gets a mount namespace in which the volume is not there.
        hidden = f'mount -t tmpfs -o ro none {site.shared} && exec "$@"'
        site.command = lambda argv: site.cluster.command(["unshare", "-m", "sh", "-c", hidden, "-", *argv], site.folder)
    copied = volume(site, "cp", "data", "shared:deep/er", "-o", "json")
    assert copied.json == {"files": 4, "bytes": 9 * 2**20 + 14}
    assert "uploading data (9.0 MiB)" in copied.err
    assert tree(site.shared / "deep/er") == tree(data)
    fetched = volume(site, "cp", "shared:/deep/er", "back")
    assert "downloading shared:deep/er" in fetched.err
    assert tree(site.folder / "back") == tree(data)
    assert_no_helper_is_left(site, copied, fetched)


def checksum(path):
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(2**20):
            digest.update(piece)
    return digest.hexdigest()


@on("local", "yarn-3.4.2", "kubernetes")
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
def test_a_file_larger_than_the_clients_memory_goes_in_and_back(site, record_property):
    original, back, block = site.folder / "large", site.folder / "back", random.randbytes(2**20 - 4)
    try:
        with original.open("wb") as file:
            file.writelines(number.to_bytes(4, "big") + block for number in range(MEBIBYTES))
        directions = ("large", "shared:"), ("shared:large", "back")
        peaks = [site.measure("volume", "cp", *direction)[1].mib for direction in directions]
        record_property("peaks", peaks)
        assert checksum(back) == checksum(original)
        assert max(peaks) < MAX_MEMORY_MIB[site.target]
    finally:
        for path in (original, back, site.shared / "large"):
            path.unlink(missing_ok=True)


@on("local", "yarn-3.4.2", "kubernetes")
@pytest.mark.parametrize("inwards", [True, False])
def test_a_terminated_copy_keeps_the_old_file_and_leaves_nothing(site, inwards):
    (site.folder / "here").mkdir()
    if inwards:
        source, destination, arguments = site.folder / "here", site.shared, ("here/file", "shared:file")
    else:
        source, destination, arguments = site.shared, site.folder / "here", ("shared:file", "here/file")
    with (source / "file").open("wb") as file:
        file.truncate(2**36)  # sparse, and never finished
    (destination / "file").write_text("old")
    client = site.start("volume", "cp", *arguments)
    wait_for("a partial file", lambda: len(list(destination.iterdir())) > 1 or client.poll() is not None, 400, 0.05)
    if site.target == "yarn" and inwards:
        assert HELPER_PREFIX not in site.run("list").expect(0).out
    client.send_signal(signal.SIGTERM)
    assert_no_helper_is_left(site, site.finish(client).expect(143))
    wait_for("the partial file to go", lambda: [path.name for path in destination.iterdir()] == ["file"], 60)
    assert (destination / "file").read_text() == "old"
    (source / "file").unlink()


def test_a_file_takes_the_name_given_or_goes_into_a_folder(site):
    site.write("file", "text")
    for destination in ("renamed", "new/", "new/../x", "new", ""):
        volume(site, "cp", "file", f"shared:{destination}", code=2 if ".." in destination else 0)
    assert sorted(tree(site.shared)) == ["file", "new", "new/file", "renamed"]


def test_a_link_out_of_the_volume_is_never_followed(site):
    outside = site.write("outside/secret", "secret").parent
    (site.shared / "out").symlink_to(outside)
    site.write("data/out/planted", "text")
    assert "leads out of the volume" in volume(site, "cp", "data", "shared:out", code=6).err
    assert "leads out of the volume" in volume(site, "cp", "shared:out/secret", ".", code=6).err
    assert "a link stands where a folder must be" in volume(site, "cp", "data", "shared:", code=6).err
    assert "1 of the links point out" in volume(site, "cp", "shared:", "back").err
    assert sorted(tree(outside)) == ["secret"]


def test_what_cannot_be_copied_is_explained(site):
    os.mkfifo(site.write("data/first", "text").with_name("pipe"))
    assert "data/pipe is a pipe" in volume(site, "cp", "data", "shared:", code=6).err
    assert not tree(site.shared)
    assert "absent: No such file" in volume(site, "cp", "absent", "shared:", code=6).err
    assert "absent: No such file" in volume(site, "cp", "shared:absent", "back", code=6).err
    assert 'did you mean "shared"' in volume(site, "cp", "data/first", "shard:", code=6).err
    for sides in (("a", "b"), ("shared:a", "shared:b"), ("", "shared:")):
        assert "VOLUME:PATH" in volume(site, "cp", *sides, code=2).err


def test_a_copy_into_itself_ends(site):
    site.write("shared/sub/file", "text")
    assert "grew while it was copied" in volume(site, "cp", "shared", "shared:sub", code=6).err


@on("yarn-3.4.2")
def test_a_helper_that_cannot_run_says_what_it_needs(site):
    site.write("file", "text")
    refused = volume(site, "cp", "file", "shared:", "--queue", "gpu", code=6)
    assert 'no queue "gpu"' in refused.err
    site.configure(env={"PATH": "/nowhere"})
    failed = volume(site, "cp", "file", "shared:", code=6)
    assert "Python 3.6 or newer" in failed.err
    assert_no_helper_is_left(site, refused, failed)


def test_a_created_volume_is_repeatable_and_safe_from_delete_while_it_is_used(site):
    scratch = with_scratch(site)
    create = ("create", "data", "--size", "1Gi", "--description", "for\ttests", "--owner", "vision", "-o", "json")
    assert [volume(site, *create).json["created"] for _ in range(2)] == [True, False]
    assert "exists with other settings" in volume(site, "create", "data", "--size", "2Gi", code=6).err
    assert {"size": "1Gi", "owner": "vision", "origin": "created"}.items() <= listed(site)["data"].items()

    volumes = {"shared": "/shared", "data": "/data"}
    job = site.job("touch ${{ volumes.data }}/file $SHARED/started; sleep 600", volumes=volumes)
    site.submit(job, "--detach")
    site.await_files("started")
    assert "uses the volume data" in volume(site, "delete", "data", code=6).err
    site.run("delete", site.name).expect(0)
    assert list(scratch.glob("*/volumes/data/file"))
    assert [volume(site, "delete", "data", "-o", "json").json["deleted"] for _ in range(2)] == [True, False]
    assert not list(scratch.glob("*/volumes/*"))
    assert 'no volume "data"' in site.run("submit", job).expect(3).err


def test_a_volume_that_a_live_run_will_publish_to_is_not_deleted(site):
    with_scratch(site)
    volume(site, "create", "models", "--size", "1Gi")
    site.submit(site.job("sleep 600", artifacts=[{"path": "model", "publish": "models:best"}]), "--detach")
    assert "uses the volume models" in volume(site, "delete", "models", code=6).err


@on("local", "yarn-3.4.2", "kubernetes")
def test_create_and_delete_keep_away_from_the_profiles_volumes(site):
    for verb in ("create", "delete"):
        assert "the profile names the volume" in volume(site, verb, "shared", code=6).err
    assert "no name for a volume" in volume(site, "create", "../up", code=2).err
    assert volume(site, "delete", "../..", "-o", "json").json["deleted"] is False
    assert site.shared.exists()


@on("yarn-3.4.2")
def test_on_yarn_a_volume_needs_scratch_and_a_job_may_name_only_one_that_was_created(site):
    assert "`scratch: {host_path: ...}`" in volume(site, "create", "data", code=3).err
    with_scratch(site)
    assert "--selector" in volume(site, "create", "data", "--selector", "a=b", code=2).err
    job = site.job("true", volumes={"shared": "/shared", site.name: "/data"})
    assert f'there is no volume "{site.name}"' in site.run("submit", job).expect(6).err
    assert not site.apps()
