"""Every wait has a reason, and a wait that cannot end fails at once."""

import pytest

from tests.sites import on, replicas
from tests.testbed.kubernetes.layout import EMPTY_REGISTRY
from tests.testbed.system import wait_for

pytestmark = on("kubernetes")


def overriding(**parts):
    return {"overrides": {"kubernetes": parts}}


def await_reason(site, words):
    """`status` changes nothing, so it may be asked for as long as the cluster takes."""
    return wait_for(words, lambda: (status := site.status()) and words in (status["reason"] or "") and status, pause=2)


def test_what_can_be_known_beforehand_is_refused_and_leaves_nothing(site):
    site.configure(volumes=site.profile["volumes"] | {"nfs": {"host_path": "/nfs"}})
    site.create("resourcequotas", "gpus", spec={"hard": {"requests.nvidia.com/gpu": "3"}})
    cases = [
        ({"volumes": {"shared": "/shared", "absent": "/a"}}, 6, "needs the claim absent"),
        ({"volumes": {"shared": "/shared", "nfs": "/nfs"}}, 6, "violates PodSecurity"),
        ({"replicas": 4, "resources": {"gpus": 1}}, 6, "could never start"),
        ({"queue": "ml"}, 6, "Kueue does not manage"),
        (overriding(pod={"spec": {"nodeSelectors": {}}}), 3, "unknown field"),
    ]
    for keys, code, message in cases:
        assert message in site.run("submit", site.job("true", **keys), "--detach").expect(code).err
    assert site.objects("configmaps") == site.objects("jobs") == []


def test_an_image_that_the_registry_lacks_fails_at_once(site):
    status = site.submit(site.job("true", image=f"{EMPTY_REGISTRY}/absent:1"), code=1)
    assert f"worker-0 cannot pull the image {EMPTY_REGISTRY}/absent:1" in status["reason"]
    site.await_nothing_left()


@pytest.mark.release
def test_a_missing_secret_and_a_claim_that_gets_no_volume_fail_at_once(site):
    site.configure(secrets={"key": {"secret": "absent", "key": "api"}})
    secret = site.submit(site.job("true", secrets={"KEY": "key"}), code=1)
    assert 'secret "absent" not found' in secret["reason"]
    work = {"path": "/work", "size": "1Gi", "class": "one-node", "access": "ReadWriteMany"}
    claim = site.submit(site.job("true", volumes={"shared": "/shared", "work": work}), code=1)
    assert "gets no volume" in claim["reason"] and "access mode not supported" in claim["reason"]
    site.await_nothing_left()


def test_a_pod_that_is_refused_later_fails_at_once(site):
    site.create("serviceaccounts", "trainer")
    parts = overriding(job={"spec": {"suspend": True}}, pod={"spec": {"serviceAccountName": "trainer"}})
    status = site.submit(site.job("true", queue="ml", **parts), "--detach")
    assert status["reason"] == "worker-0 waits in the queue ml"
    site.cluster.api("DELETE", site.path("serviceaccounts", "trainer"))
    site.cluster.api("PATCH", site.path("jobs", f"{status['native_id']}-worker"), {"spec": {"suspend": False}})
    assert "worker-0 is refused a pod: " in site.wait(1)["reason"]


def test_a_gang_that_has_only_part_of_a_quota_waits_and_runs_nothing(site):
    site.create("resourcequotas", "pods", spec={"hard": {"pods": "2"}})
    wait_for("the quota", lambda: site.objects("resourcequotas", "")[0]["status"].get("used"))
    blocker = {"nodeSelector": {"no": "where"}, "containers": [{"name": "main", "image": site.image}]}
    site.create("pods", "blocker", spec=blocker)
    site.submit(site.job('touch "$SHARED/ran"', replicas=2), "--detach")
    status = await_reason(site, "worker-1 waits for quota")
    (listed,) = site.run("list", "-o", "json").expect(0).json
    assert (status["state"], listed["state"], listed["reason"]) == ("pending", "pending", status["reason"])
    assert site.run("stop", site.name, "-o", "json").expect(0).json["state"] == "stopped"
    site.cluster.api("DELETE", site.path("pods", "blocker"))
    site.await_nothing_left()
    assert not (site.shared / "ran").exists()


def test_a_replica_that_is_never_placed_frees_its_peers_with_no_client(site):
    # One pod to a node, and there are two nodes.
    term = {"labelSelector": {"matchLabels": {"yarnsubmit/role": "worker"}}, "topologyKey": "kubernetes.io/hostname"}
    apart = {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}}
    job = site.job('touch "$SHARED/ran"', replicas=3, start_timeout="5s", **overriding(pod={"spec": apart}))
    site.submit(job, "--detach")
    site.await_nothing_left()
    status = site.wait(1)
    assert "did not start within 5 s" in status["reason"]
    assert not (site.shared / "ran").exists()


def test_a_role_that_is_never_placed_says_why_and_is_removed_by_the_next_command(site):
    roles = {"worker": {}, "ps": {"resources": {"gpus": 5}}}
    site.submit(site.job("true", roles=roles, start_timeout="5s"), "--detach")
    status = site.wait(1)
    assert "ps-0 waits for a node: " in status["reason"] and "nvidia.com/gpu" in status["reason"]
    assert replicas(status)["ps-0"] == ("stopped", None)
    site.await_nothing_left()


def test_a_replica_that_dies_before_it_meets_the_lead_fails_the_job_at_once(site):
    status = site.submit(site.job("true", roles={"worker": {}, "ps": {"workdir": "/absent"}}), code=1)
    assert (status["failed_replica"], status["reason"]) == ("ps-0", "ps-0 exited with 2")
    site.await_nothing_left()
