"""Kueue's actions, replayed on a real API server. It admits a Job by resuming it, and preempts one by suspending it."""

import pytest

from tests.sites import UNTIL_GO, on
from tests.testbed.system import wait_for

pytestmark = on("kubernetes")

COMMAND = f'echo ran >> "$SHARED/runs-$YARNSUBMIT_INDEX"; {UNTIL_GO}'


def queued(site, **keys):
    """Kueue's webhook would suspend the Job as it is created."""
    overrides = {"job": {"spec": {"suspend": True}}, "pod": {"spec": {"terminationGracePeriodSeconds": 2}}}
    job = site.job(COMMAND, queue="ml", overrides={"kubernetes": overrides}, **keys)
    return site.run("submit", job, "--detach").expect(0)


def job_paths(site):
    return [site.path("jobs", job["metadata"]["name"]) for job in site.objects("jobs")]


def admit(site):
    for path in job_paths(site):
        site.cluster.api("PATCH", path, {"spec": {"suspend": False}})


def preempt(site):
    for path in job_paths(site):
        site.cluster.api("PATCH", path, {"spec": {"suspend": True}})
    wait_for("the pods to go", lambda: not site.objects("pods"))
    for path in job_paths(site):
        site.cluster.api("PATCH", f"{path}/status", {"status": {"startTime": None}})


def await_ended_pod(site):
    wait_for("a second pod to end", lambda: any(pod["status"]["phase"] == "Failed" for pod in site.objects("pods")))


@pytest.mark.parametrize("replicas", [1, pytest.param(2, marks=pytest.mark.release)])
def test_a_preempted_job_never_runs_again_although_no_client_has_seen_it_start(site, replicas):
    assert "warning" not in queued(site, replicas=replicas).err
    admit(site)
    site.await_files("runs-0")
    preempt(site)
    admit(site)
    await_ended_pod(site)
    assert "worker-0 was preempted" in site.wait(1)["reason"]
    assert {path.read_text() for path in site.shared.glob("runs-*")} == {"ran\n"}
    site.await_nothing_left()


@pytest.mark.release
@pytest.mark.parametrize("is_resumed", [False, True])
def test_without_a_storage_class_the_record_says_that_it_has_started(site, is_resumed):
    site.configure(scratch=None)
    assert "could run the command again" in queued(site).err
    admit(site)
    wait_for("the start", lambda: site.status()["state"] == "running")
    site.await_files("runs-0")
    preempt(site)
    if is_resumed:
        admit(site)
        await_ended_pod(site)
    status = site.status()
    assert status["state"] == "failed" and "worker-0 was preempted" in status["reason"]
    assert site.read("runs-0") == "ran\n"


@pytest.mark.release
def test_with_restarts_a_preempted_job_goes_on_when_it_is_admitted_again(site):
    queued(site, restarts=1)
    admit(site)
    wait_for("the start", lambda: site.status()["state"] == "running")
    site.await_files("runs-0")
    preempt(site)
    status = site.status()
    assert status["state"] == "running" and "waits in the queue ml" in status["reason"]
    admit(site)
    wait_for("the restart", lambda: site.read("runs-0") == "ran\nran\n", 240)
    (site.shared / "go").touch()
    site.wait(0)
