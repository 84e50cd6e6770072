"""`doctor` on real Kubernetes."""

import yaml

from tests.doctor.findings import examined, fault
from tests.sites import on
from tests.testbed.kubernetes.cluster import ROLE
from tests.testbed.system import wait_for
from yarnsubmit.targets.kubernetes.doctor import RIGHTS

on_kubernetes = on("kubernetes")


def test_the_rights_that_are_checked_are_those_of_the_role():
    rules = yaml.safe_load(ROLE.read_text())["rules"]
    granted = {resource: " ".join(rule["verbs"]) for rule in rules for resource in rule["resources"]}
    del granted["configmaps/finalizers"]  # which only some clusters ask for
    assert granted == RIGHTS


@on_kubernetes
def test_a_healthy_namespace_passes_and_keeps_nothing(site):
    checks = examined(site, site.job("true", nodes={"gpu_node": "true"}, resources={"gpus": 1}))
    assert {check["state"] for check in checks.values()} == {"ok"}
    assert checks["nodes for worker"]["found"].startswith("node2 matches")
    assert site.objects("configmaps") == site.objects("jobs") == []
    wait_for("the trial pod to go", lambda: not site.objects("pods"), 60)


@on_kubernetes
def test_one_fault_at_a_time(site):
    assert "specs/kubernetes/role.yaml" in fault(site, "rights", "--namespace", "default", code=4)
    assert "absent" in fault(site, "claims", site.job("true", volumes={"shared": "/shared", "absent": "/a"}))
    assert "correct `nodes`" in fault(site, "nodes for worker", site.job("true", nodes={"gpu_node": "false"}))
    site.create("resourcequotas", "gpus", spec={"hard": {"requests.nvidia.com/gpu": "1"}})
    wait_for("the quota", lambda: site.objects("resourcequotas", "")[0]["status"].get("used"))
    assert "could never start" in fault(site, "quota", site.job("true", resources={"gpus": 2}))
    site.write("kubeconfig", (site.folder / "kubeconfig").read_text().replace(site.token, "expired"))
    fault(site, "login", code=4)


@on_kubernetes
def test_one_who_may_list_nodes_learns_that_none_is_large_enough(site):
    site.env["KUBECONFIG"] = str(site.cluster.kubeconfig)
    words = ["--namespace", site.namespace]
    assert examined(site, site.job("true", resources={"gpus": 4}), *words)["nodes for worker"]["found"] == "node2"
    assert "ask for less" in fault(site, "nodes for worker", site.job("true", resources={"gpus": 5}), *words)
