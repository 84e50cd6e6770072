"""`doctor` on real YARN clusters: healthy ones, and one fault at a time."""

import pytest

from tests.doctor.findings import examined, fault
from tests.sites import on
from tests.testbed.hadoop.docker import THIN_IMAGE


@on("yarn-docker", "yarn-labels", "yarn-secure")
def test_a_healthy_cluster_passes_every_check(site):
    job = site.job("true", image=THIN_IMAGE, resources={"gpus": 2})
    if site.cluster.labelled:
        assert "send it to the partition that has them: gpu" in fault(site, "job", job)
        site.configure(placement_constraints=True, nodes={"gpu_node=true": {"partition": "gpu"}})
        job = site.job("true", image=THIN_IMAGE, resources={"gpus": 2}, nodes={"gpu_node": "true"})
    checks = examined(site, job)
    assert {name: check["state"] for name, check in checks.items() if check["state"] != "ok"} == {}
    security = "with" if site.cluster.secure else "without"
    assert checks["login"]["found"] == f"as alice, on a cluster {security} Kerberos"
    assert checks["largest container"]["found"] == "16Gi and 16 cores"
    assert {"services api", "webhdfs", "history server", "gpus", "placement handler", "docker", "job"} < set(checks)
    assert not site.apps()


@on("yarn-3.4.2", "yarn-3.1.1")
def test_nodes_that_would_ignore_an_image(site):
    plain = examined(site, site.job("true"))
    assert {name: check["state"] for name, check in plain.items() if check["state"] != "ok"} == {"docker": "warning"}
    assert "LinuxContainerExecutor" in fault(site, "docker", site.job("true", image=THIN_IMAGE))
    site.configure(runtime="process")
    assert site.run("doctor", "-q").expect(0).out == ""


@on("yarn-docker")
def test_a_profile_that_does_not_suit_the_cluster(site):
    assert 'did you mean "ml"?' in fault(site, "queue", "--queue", "mll")
    assert "maximum for one container is 4" in fault(site, "job", site.job("true", resources={"gpus": 5}))
    assert "maximum for one container is 16Gi" in fault(site, "job", site.job("true", resources={"memory": "17Gi"}))
    assert "/user/carol" in fault(site, "webhdfs", "--user", "carol", code=4)
    site.configure(placement_constraints=True)
    assert "placement-constraints.handler" in fault(site, "placement handler")
    site.configure(placement_constraints=None, history_server="http://master.test:1")
    assert examined(site)["history server"]["state"] == "warning"
    closed = "http://master.test:1"
    assert "check the address" in fault(site, f"resource manager {closed}", "--rm", closed, code=5)


@on("yarn-labels")
def test_a_partition_that_is_not_there(site):
    site.configure(placement_constraints=True, nodes={"gpu_node=true": {"partition": "gpus"}})
    assert 'did you mean "gpu"?' in fault(site, "partitions")


@on("yarn-secure")
def test_what_kerberos_and_failover_add(site):
    standby = next(url for url in site.cluster.rm_urls if url != site.cluster.active_rm_url())
    assert "list every ResourceManager" in fault(site, "active resource manager", "--rm", standby, code=5)
    site.configure(kerberos=None)
    assert "jobs run on your tokens, for at most 7d" in examined(site)["service principal"]["found"]
    site.env = site.cluster.env()
    assert "kinit" in fault(site, "login", code=4)
    site.env = site.cluster.login()
    site.configure(ca_bundle=None)
    assert "ca_bundle" in fault(site, "login", code=4)


@pytest.mark.exclusive
@on("yarn-3.1.1")
@pytest.mark.release
def test_daemons_that_are_down(site):
    site.cluster.kill("node2")
    site.cluster.kill("namenode")
    checks = examined(site, code=5)
    assert (checks["webhdfs"]["state"], checks["nodes"]["state"]) == ("failed", "warning")
    assert "node2.test" in checks["nodes"]["found"]


def test_nothing_says_where(site):
    (site.folder / "yarnsubmit.yaml").unlink()
    assert "HADOOP_CONF_DIR" in fault(site, "configuration", code=2)
    assert site.run("doctor").out.startswith("failed   configuration: nothing says where to run\n         cure: give")
