"""Code, environments and Hadoop's class path reach the containers."""

import json
import os
import subprocess
import sys

import pytest

from tests.repositories import commit, repository
from tests.sites import on
from tests.testbed.system import SYSTEM_PATH

UPLOADS = "/user/alice/.yarnsubmit/uploads"


def uploads(site):
    listing = json.loads(site.cluster.webhdfs("GET", UPLOADS, "op=LISTSTATUS"))["FileStatuses"]["FileStatus"]
    return {file["pathSuffix"]: file["fileId"] for file in listing}


def stored_as(site, job):
    files = json.loads(site.run("render", job).expect(0).out)["components"][0]["configuration"]["files"]
    return files[0]["src_file"].rpartition("/")[2]


@on("local", "yarn-3.4.2")
@pytest.mark.release_on("yarn-3.4.2")
def test_a_job_runs_from_a_packed_environment(site):
    venv = site.folder / "venv"
    subprocess.run(["/usr/bin/python3", "-m", "venv", "--without-pip", venv], check=True)
    (next(venv.glob("lib/*/site-packages")) / "packed.py").write_text("WORD = 'from the archive'")
    subprocess.run([sys.executable, "-m", "venv_pack", "-q", "-p", venv, "-o", site.folder / "env.tar.gz"], check=True)
    subprocess.run(["rm", "-r", venv], check=True)
    site.submit(site.job(["python", "-c", "import packed; print(packed.WORD)"], environment="env.tar.gz", replicas=2))
    assert site.logs() == "[worker-0] from the archive\n[worker-1] from the archive\n"


@on("yarn-3.4.2")
def test_unchanged_code_is_sent_once(site):
    source = site.write("src/name.txt", site.name)
    job = site.job("true", code="src")
    assert "uploading" in site.run("submit", job, "--detach").expect(0).err
    first = uploads(site)[stored_as(site, job)]
    os.utime(source, (0, 0))
    assert "uploading" not in site.run("submit", job, "--detach").expect(0).err
    assert uploads(site)[stored_as(site, job)] == first


@on("yarn-3.4.2")
def test_a_gigabyte_goes_up_in_under_100_mib(site):
    with (site.folder / "env.tar").open("wb") as archive:
        archive.write(site.name.encode())
        archive.truncate(2**30)
    job = site.job("true", environment="env.tar")
    spec, cost = site.measure("render", job, "--stage")
    path = json.loads(spec)["components"][0]["configuration"]["files"][0]["src_file"]
    size = json.loads(site.cluster.webhdfs("GET", path, "op=GETFILESTATUS"))["FileStatus"]["length"]
    site.cluster.webhdfs("DELETE", path, "op=DELETE")
    assert size == 2**30
    assert cost.mib < 100


@on("local", "yarn-3.4.2")
@pytest.mark.release_on("yarn-3.4.2")
def test_git_code_is_one_commit_which_attaching_keeps(site):
    origin = repository(site.folder / "origin")
    first = commit(origin, {"version.txt": "one\n"})
    job = site.job("cat code/app/version.txt", code={"git": "origin", "ref": "main", "into": "code/app"}, replicas=2)
    site.submit(job, "--run-id", "r", "--detach")
    commit(origin, {"version.txt": "two\n"})
    assert f"keeps the commit {first[:12]}" in site.run("submit", job, "--run-id", "r").expect(0).err
    assert site.logs() == "[worker-0] one\n[worker-1] one\n"
    if site.target == "yarn":
        assert first in site.cluster.hdfs_read(f"/user/alice/.yarnsubmit/runs/{site.name}-r/1.attempt.json")


@on("yarn-docker")
@pytest.mark.release
def test_hadoop_true_gives_a_class_path_that_reads_hdfs(site):
    cluster = site.cluster
    cluster.hdfs_put(path := f"/user/alice/{site.name}.txt", "from HDFS\n", mode=0o600)
    homes = {"HADOOP_HOME": str(cluster.hadoop_home), "JAVA_HOME": str(cluster.java_home)}
    site.configure(env={"PATH": SYSTEM_PATH, **homes})
    shell = f'"$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 org.apache.hadoop.fs.FsShell -cat hdfs://{path} 2>/dev/null'
    libjvm = (
        'for folder in $(echo "$LD_LIBRARY_PATH" | tr : " "); do ls "$folder" 2>/dev/null; done | grep -x libjvm.so'
    )
    files = {"remote.txt": f"hdfs://{path}"}
    site.submit(
        site.job(f"{shell} && cat remote.txt && {libjvm}", hadoop=True, files=files, resources={"memory": "1Gi"})
    )
    assert site.logs() == "from HDFS\nfrom HDFS\nlibjvm.so\n"
