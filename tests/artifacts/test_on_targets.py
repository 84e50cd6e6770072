"""Artifacts outlive the container, in the same way on every target."""

import json

import pytest

from tests.sites import UNTIL_GO, content_of, on, on_each_target
from tests.testbed.hadoop.docker import THIN_IMAGE
from tests.testbed.oozie import token_file
from tests.testbed.system import wait_for

ODD = "a b%20+=é"


def fetched(site, *words, run=None):
    """The files that `fetch` gives, or None if there is nothing to fetch."""
    folder = site.fetch(*words, run=run)
    return folder and content_of(folder)


def published(site, path):
    """The files in a destination that `destination` has named."""
    if site.target != "yarn":
        return content_of(site.shared / path)
    folder = site.folder / f"published-{len(site.clients)}"
    site.run("volume", "cp", f"models:{path}", folder).expect(0)
    return content_of(folder)


def destination(site, path):
    if site.target != "yarn":
        return f"shared:{path}"
    top = f"/user/alice/models/{site.name}"
    site.configure(volumes=site.profile["volumes"] | {"models": {"hdfs": top}})
    return f"hdfs://{top}/{path}"


def is_anything_left(site, run):
    if site.target == "yarn":
        return site.record_exists(run)
    if site.target == "kubernetes":
        return bool(site.objects("persistentvolumeclaims"))
    return any(site.folder.glob(f"home/**/*{run}*"))


def hand_over_and_publish(site):
    write = (
        f'mkdir -p out/empty; echo "$YARNSUBMIT_INDEX" > "out/{ODD}"; echo "$YARNSUBMIT_INDEX" > out/$YARNSUBMIT_INDEX'
    )
    read = f'test -d out/empty && test ! -e out/1 && cat "out/{ODD}" > "{ODD}.keras" && grep -x 0 "{ODD}.keras"'
    steps = [
        {"name": "one", "command": write, "artifacts": ["out", "never"]},
        {"name": "two", "command": read + " && echo two > out/0", "artifacts": ["out"]},
    ]
    folder = destination(site, f"{ODD}/v1")
    job = site.job(steps=steps, replicas=2, artifacts=[{"path": f"{ODD}.keras", "publish": folder}])
    done = site.run("submit", job, "--run-id", "r", "-o", "json").expect(0)
    run = f"{site.name}-r"
    assert (done.json["artifacts"], done.json["published"]) == (["out", f"{ODD}.keras"], [folder])
    assert f"artifacts: out, {ODD}.keras (to get them: yarnsubmit fetch {run} --profile here)" in done.err
    (warning,) = done.json["warnings"]
    assert "nothing at these artifacts' paths: never" in warning and "worker-1 wrote, such as out/1" in warning
    assert fetched(site) == {f"out/{ODD}": "0\n", "out/0": "two\n", f"{ODD}.keras": "0\n"}
    assert fetched(site, "out/0", "--step", "one") == {"out/0": "0\n"}

    refused = site.run("submit", job, "--run-id", "again").expect(6)
    assert f"cannot publish to {folder}: it exists" in refused.err
    assert [each["name"] for each in site.run("list", site.name, "-o", "json").json] == [run]
    assert is_anything_left(site, run)
    site.run("delete", run).expect(0)
    assert not is_anything_left(site, run)
    files = published(site, ODD)
    assert json.loads(files.pop("v1/_SUCCESS"))["run"] == run
    assert files == {f"v1/{ODD}.keras": "0\n"}


@on_each_target
def test_steps_hand_files_to_every_replica_and_what_is_published_outlives_the_run(site):
    hand_over_and_publish(site)


@pytest.mark.release
@on("yarn-3.1.1", "yarn-docker", "yarn-secure")
def test_the_same_on_the_other_clusters(site):
    if site.cluster.secure:  # as under Oozie, with tokens and no ticket
        (site.folder / "tokens").write_bytes(token_file(site.cluster))
        site.env = site.cluster.env() | {"HADOOP_TOKEN_FILE_LOCATION": str(site.folder / "tokens")}
    hand_over_and_publish(site)


@pytest.mark.release
@on("yarn-secure")
def test_a_container_under_kerberos_saves_and_another_run_resumes(site):
    job = site.job("test -e /.dockerenv && echo x >> state", image=THIN_IMAGE, artifacts=["state"])
    site.submit(job, "--run-id", "a")
    site.submit(job, "--run-id", "b", "--resume-from", f"{site.name}-a")
    assert fetched(site) == {"state": "x\nx\n"}


@pytest.mark.release
@on("yarn-3.4.2")
def test_a_full_quota_names_the_path_and_keeps_the_last_good_save(site):
    job = site.job(f"echo good > state; {UNTIL_GO}; echo later > state", artifacts=["state"], save_every="1s")
    run = site.submit(job, "--detach")["name"]
    wait_for("a save during the run", lambda: fetched(site, "--last-good"), 200, pause=1)
    folder = f"/user/alice/.yarnsubmit/runs/{run}/artifacts"
    site.cluster.webhdfs("PUT", folder, "op=SETQUOTA&storagespacequota=1000", user=site.cluster.superuser)
    (site.shared / "go").touch()
    reason = site.wait(1)["reason"]
    assert "cannot save the artifact state" in reason and folder in reason and "quota" in reason
    assert fetched(site) == {"state": "good\n"}


@on_each_target
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
def test_a_retry_and_another_run_go_on_from_the_last_good_save(site):
    script = (
        'if [ -e state ]; then cat state > "$SHARED/seen-$YARNSUBMIT_RUN_ID-$YARNSUBMIT_INDEX"; exit 0; fi; '
        f"echo good > state; {UNTIL_GO}; printf ha > state; exit 3"
    )
    job = site.job("umask 0; " + script, replicas=2, artifacts=["state"], save_every="1s", retries=1)
    client = site.start("submit", job, "--run-id", "a", "-o", "json")
    wait_for("a save during the run", lambda: fetched(site, "--last-good"), 200, pause=1)
    (site.shared / "go").touch()
    assert site.finish(client).expect(0).json["attempt"] == 2
    assert site.read("seen-a-0") == site.read("seen-a-1") == "good\n"

    site.submit(job, "--run-id", "b", "--resume-from", f"{site.name}-a")
    assert site.read("seen-b-0") == site.read("seen-b-1") == "good\n"
    deleted = site.run("delete", f"{site.name}-a").expect(0)
    assert (f"stays until these runs go: {site.name}-b" in deleted.err) == (site.target == "kubernetes")
    assert fetched(site) == {"state": "good\n"}
    site.run("delete", f"{site.name}-b").expect(0)
    wait_for("the first run's storage to go", lambda: not is_anything_left(site, f"{site.name}-a"), 60, pause=1)
