"""Real namespaces at the `restricted` Pod Security level, and a real cluster without a default storage class."""

import os

import pytest

from tests.doctor.findings import examined, fault
from tests.sites import on
from tests.testbed.kubernetes.provisioner import DEFAULT_CLASS

pytestmark = on("kubernetes")


def restrict(site):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    site.cluster.api("PATCH", f"/api/v1/namespaces/{site.namespace}", {"metadata": {"labels": labels}})
    site.configure(helper_image=site.image)


def test_one_setting_makes_jobs_and_helper_pods_pass_the_restricted_level(site):
    restrict(site)
    job = site.job('id -u > "$SHARED/uid-$YARNSUBMIT_INDEX"; cat "$SHARED/note"', replicas=2)
    copy = ("volume", "cp", site.write("note", "copied"), "shared:note")
    for words in (("submit", job), copy):
        assert "set `pod_security: restricted`" in site.run(*words).expect(6).err
    site.configure(pod_security="restricted")
    site.run(*copy).expect(0)
    site.submit(job)
    assert site.read("uid-0") == site.read("uid-1") == "1000\n"


@pytest.mark.release
def test_large_uploads_artifacts_and_doctor_pass_the_restricted_level(site):
    restrict(site)
    site.configure(pod_security="restricted", run_as_user=2001)
    (site.folder / "large").write_bytes(os.urandom(9 * 2**20))
    job = site.job("mkdir model; (id -u; wc -c < large) > model/w", files={"large": "large"}, artifacts=["model"])
    assert {check["state"] for check in examined(site, job).values()} == {"ok"}
    site.submit(job)
    site.run("fetch", site.name, "--to", "fetched").expect(0)
    assert (site.folder / "fetched/model/w").read_text().split() == ["2001", str(9 * 2**20)]


@pytest.mark.release
@pytest.mark.parametrize(("user", "is_warned"), [(1000, False), (1337, True)])
def test_a_sidecar_of_another_user_draws_a_warning_and_is_ended_by_the_next_client(site, user, is_warned):
    site.configure(pod_security="restricted")
    sidecar = {
        "name": "proxy",
        "image": site.image,
        "command": ["sleep", "600"],
        "securityContext": {"runAsUser": user},
    }
    job = site.job("sleep 3", overrides={"kubernetes": {"pod": {"spec": {"containers": [sidecar]}}}})
    submitted = site.run("submit", job, "--detach").expect(0)
    assert ("cannot end the sidecar proxy" in submitted.err) == is_warned
    if is_warned:
        site.wait(0)
    site.await_nothing_left()


@pytest.mark.release
@pytest.mark.exclusive
def test_a_volume_without_a_class_fails_at_once_where_there_is_no_default_one(site):
    def set_default(value):
        annotations = {"storageclass.kubernetes.io/is-default-class": value}
        path = f"/apis/storage.k8s.io/v1/storageclasses/{DEFAULT_CLASS}"
        site.cluster.api("PATCH", path, {"metadata": {"annotations": annotations}})

    site.configure(scratch=None)
    job = site.job("true", volumes={"shared": "/shared", "work": {"path": "/work", "size": "1Gi"}})
    set_default("false")
    try:
        assert "the cluster has no default one" in fault(site, "claims", job)
        assert "the cluster has no default one" in site.submit(job, code=1)["reason"]
    finally:
        set_default("true")
