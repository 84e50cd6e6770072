"""Real clusters of Hadoop 3.2.1, whose default file system is ViewFS, and of 3.3.5, which has rules for queues."""

from tests.doctor.findings import examined
from tests.production.support import check_two_workers_with_artifacts
from tests.sites import UNTIL_GO, on
from tests.testbed.hadoop.site import SHORT_QUEUE_SECONDS

on_both = on("yarn-3.2.1", "yarn-3.3.5")


@on_both
def test_two_workers_with_artifacts(site):
    check_two_workers_with_artifacts(site)


@on_both
def test_a_failure_and_a_stop(site):
    failed = site.submit(site.job("exit 3"), "--run-id", "a", code=1)
    assert failed["reason"] == "worker-0 exited with 3"
    running = site.submit(site.job(f'touch "$SHARED/up"; {UNTIL_GO}'), "--run-id", "b", "--detach")
    site.await_files("up")
    assert site.run("stop", running["name"], "-o", "json").expect(0).json["state"] == "stopped"
    site.await_nothing_left()


@on("yarn-3.2.1")
def test_files_are_found_through_the_mount_table(site):
    for path in ("one", "two", "folder/three"):
        site.cluster.hdfs_put(f"/tmp/datasets/{site.name}/{path}", f"{path}\n")
    files = {
        "one": f"viewfs://site/datasets/{site.name}/one",
        "two": f"hdfs:///tmp/datasets/{site.name}/two",
        "folder": f"viewfs:///datasets/{site.name}/folder",
        "four": str(site.write("four", "four\n")),
    }
    site.submit(site.job('cat one two folder/three four > "$SHARED/read"', files=files))
    assert site.read("read").split() == ["one", "two", "folder/three", "four"]

    site.cluster.hdfs_put(f"/unlinked/{site.name}", "x", "root")
    refusals = {
        f"hdfs:///unlinked/{site.name}": (3, "has no link to"),
        "viewfs:///absent/one": (6, "has no link for"),
        f"hdfs://other-ns/tmp/datasets/{site.name}/one": (6, "is not on this cluster's HDFS"),
    }
    for source, (code, message) in refusals.items():
        assert message in site.run("submit", site.job("true", files={"a": source})).expect(code).err
    assert len(site.apps()) == 1


@on("yarn-3.2.1")
def test_an_upload_that_yarn_cannot_find_on_its_default_file_system_is_refused_once(site):
    site.configure(resource_managers=site.cluster.rm_urls, webhdfs=[site.cluster.webhdfs_url])
    del site.env["HADOOP_CONF_DIR"]  # so the client cannot know of the view
    site.cluster.hdfs_put(f"/unlinked/{site.name}", "x", "root")
    refused = site.run("submit", site.job("true", files={"a": f"hdfs:///unlinked/{site.name}"}), "--debug")
    assert refused.code == 6 and "fs.defaultFS" in refused.err
    assert sum("POST" in line and "/app/v1/services" in line for line in refused.err.splitlines()) == 1


@on("yarn-3.3.5")
def test_a_mapping_that_overrides_the_queue_is_reported_even_under_quiet(site):
    site.env = site.cluster.login("bob")
    site.configure(kerberos=None)
    assert "u:bob:default" in examined(site, "--queue", "ml")["queue rules"]["found"]
    result = site.run("submit", site.job("true", queue="ml"), "-q").expect(0)
    assert "is in the queue default instead of ml" in result.err.replace("root.", "")


@on("yarn-3.3.5")
def test_a_queue_that_limits_lifetimes_is_named(site):
    job, limit = site.job("sleep 600", queue="short", timeout="6h"), f"{SHORT_QUEUE_SECONDS}s"
    assert examined(site, job)["queue rules"]["found"] == f"the queue short ends each job after {limit}"
    assert f"after {limit}, before its timeout of 6h" in site.run("submit", job, "-q", "--detach").expect(0).err
    assert site.wait(1)["reason"].startswith(f"timed out after {limit}, which is the limit of the queue")
