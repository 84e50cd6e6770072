"""Folders on HDFS, as `files` and as volumes, on real clusters."""

import pytest

from tests.sites import content_of, on
from tests.testbed.oozie import token_file

CLUSTERS = ("yarn-3.4.2", "yarn-3.1.1", "yarn-docker", "yarn-secure")
CONTENT = {"a b+c%41=d;é.txt": "awkward", "deep/er/big.bin": "x" * 2**20, "empty": ""}


@pytest.fixture
def data(site):
    """The path of a folder on HDFS, which is also the volume `data`."""
    path = f"/user/alice/{site.name} +%41é"
    for name, text in CONTENT.items():
        site.cluster.hdfs_put(f"{path}/{name}", text)
    site.cluster.webhdfs("PUT", f"{path}/nothing", "op=MKDIRS")
    site.configure(volumes=site.profile["volumes"] | {"data": {"hdfs": path}})
    yield path
    site.cluster.webhdfs("DELETE", path, "op=DELETE&recursive=true")


@on(*CLUSTERS)
@pytest.mark.release_on(*CLUSTERS[1:])
def test_each_replica_has_the_folder_and_the_volume_before_its_command(site, data):
    if site.cluster.secure:  # as under Oozie, with tokens and no ticket
        (site.folder / "tokens").write_bytes(token_file(site.cluster))
        site.env = site.cluster.env() | {"HADOOP_TOKEN_FILE_LOCATION": str(site.folder / "tokens")}
    command = (
        'out="$SHARED/$YARNSUBMIT_INDEX"; mkdir "$out"; cp -RL in/folder "$out/files"; cp one "$out"; '
        'cd /; cp -R ${{ volumes.data }} "$out/volume"; cp -R "$DATA" "$out/variable"'
    )
    job = site.job(
        command,
        replicas=2,
        files={"in/folder": f"hdfs://{data}", "one": f"hdfs://{data}/empty"},
        volumes={"shared": "/shared", "data": "/data:ro"},
        env={"DATA": "${{ volumes.data }}"},
    )
    site.submit(job)
    for index in "01":
        for way in ("files", "volume", "variable"):
            assert content_of(site.shared / index / way) == CONTENT
            assert (site.shared / index / way / "nothing").is_dir()
        assert site.read(f"{index}/one") == ""


@on("yarn-3.4.2", "yarn-secure")
@pytest.mark.release
def test_a_single_replica_can_start_inside_a_folder(site, data):
    job = site.job('cp big.bin "$SHARED"', files={"data": f"hdfs://{data}"}, workdir="data/deep/er")
    site.submit(job)
    assert site.read("big.bin") == CONTENT["deep/er/big.bin"]


@on("yarn-3.4.2")
@pytest.mark.release
def test_a_file_that_cannot_be_read_fails_the_job_and_is_named(site, data):
    site.cluster.webhdfs("PUT", f"{data}/deep/er/big.bin", "op=SETPERMISSION&permission=000")
    status = site.submit(site.job('touch "$SHARED/ran"', files={"data": f"hdfs://{data}"}), code=1)
    assert f"OPEN of {data}/deep/er/big.bin failed: AccessControlException" in status["reason"]
    assert not (site.shared / "ran").exists()


@on("yarn-3.4.2")
def test_a_folder_that_cannot_be_used_starts_nothing(site, data):
    def refusal(code=6, **keys):
        return site.run("submit", site.job("true", **keys)).expect(code).err

    assert f"there is no folder hdfs://{data}/no/ on" in refusal(files={"data": f"hdfs://{data}/no/"})
    assert "is not on this cluster's HDFS" in refusal(files={"data": f"hdfs://other.test{data}"})
    site.cluster.webhdfs("PUT", f"{data}/deep", "op=SETPERMISSION&permission=000")
    assert f"HDFS denies access to {data}/deep" in refusal(4, files={"data": f"hdfs://master.test:8020{data}/deep"})
    site.cluster.webhdfs("PUT", f"{data}/deep", "op=SETPERMISSION&permission=755")
    site.configure(volumes=site.profile["volumes"] | {"data": {"hdfs": f"{data}/empty"}})
    assert "volume data: " in refusal(volumes={"shared": "/shared", "data": "/data:ro"})
    assert site.apps() == []


@on(*CLUSTERS[:2], "yarn-secure")
@pytest.mark.release_on(*CLUSTERS[1:])
def test_volume_commands_reach_hdfs_directly(site, data):
    site.configure(queue=site.name)  # There is no such queue, so a helper could not start.
    row = next(row for row in site.run("volume", "list", "-o", "json").expect(0).json if row["name"] == "data")
    assert (row["access"], row["location"]) == ("ReadOnlyMany", data)

    copied = site.run("volume", "cp", "data:", "out", "-o", "json").expect(0).json
    assert copied == {"files": 3, "bytes": 2**20 + 7}
    assert content_of(site.folder / "out") == CONTENT

    site.write("out/deep/er/big.bin", "replaced")
    site.run("volume", "cp", "out", "data:").expect(0)
    site.run("volume", "cp", "out/a b+c%41=d;é.txt", "data:new/").expect(0)
    site.run("volume", "cp", "data:", "again").expect(0)
    changes = {"deep/er/big.bin": "replaced", "new/a b+c%41=d;é.txt": "awkward"}
    assert content_of(site.folder / "again") == CONTENT | changes

    (site.folder / "out/link").symlink_to("empty")
    assert "HDFS has no links" in site.run("volume", "cp", "out", "data:other").expect(6).err
    assert f"there is no {data}/other" in site.run("volume", "cp", "data:other", "x").expect(6).err
