"""However a pod ends, the run has the true outcome and holds nothing."""

import json
import signal

import pytest
import yaml

from tests.sites import UNTIL_GO, on, replicas
from tests.testbed.kubernetes.cluster import ROLE
from tests.testbed.kubernetes.images import ENTRYPOINT_IMAGE
from tests.testbed.system import wait_for

pytestmark = on("kubernetes")

ARRIVE = 'touch "$SHARED/$YARNSUBMIT_ROLE-$YARNSUBMIT_INDEX"; '
EXITS_0_ON_SIGTERM = (
    "import signal, sys, time; signal.signal(15, lambda *_: sys.exit()); open('/shared/worker-0', 'w'); time.sleep(600)"
)


def pod_of(site, replica):
    role, _, index = replica.partition("-")
    (pod,) = site.objects("pods", f"yarnsubmit/role={role},batch.kubernetes.io/job-completion-index={index}")
    return site.path("pods", pod["metadata"]["name"])


@pytest.mark.parametrize("victim", ["worker-0", "ps-0"], ids=["lead", "member"])
def test_a_deleted_pod_ends_its_peers_and_is_not_replaced(site, victim):
    site.submit(site.job(f'echo ran >> "$SHARED/runs"; {ARRIVE}sleep 600', roles={"worker": {}, "ps": {}}), "--detach")
    site.await_files("worker-0", "ps-0")
    site.cluster.api("DELETE", pod_of(site, victim))
    site.await_nothing_left()
    status = site.wait(1)
    assert status["failed_replica"] == victim and "deleted" in status["reason"]
    assert site.read("runs") == "ran\n" * 2


@pytest.mark.parametrize(
    "keys",
    [
        {"command": ["python3", "-c", EXITS_0_ON_SIGTERM]},
        {"image": ENTRYPOINT_IMAGE, "args": ["-c", EXITS_0_ON_SIGTERM]},
    ],
    ids=["command", "entrypoint"],
)
def test_an_evicted_program_that_exits_with_0_has_not_succeeded(site, keys):
    site.submit(site.job(**keys), "--detach")
    site.await_files("worker-0")
    pod = pod_of(site, "worker-0")
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod.rpartition("/")[2]}}
    site.cluster.api("POST", f"{pod}/eviction", eviction)
    site.await_nothing_left()
    status = site.wait(1)
    assert status["state"] == "failed" and "evicted" in status["reason"]


def test_running_out_of_memory_is_named(site):
    status = site.submit(site.job(["python3", "-c", "b'x' * 2**29"], resources={"memory": "64Mi"}), code=1)
    assert status["reason"] == "worker-0 ran out of memory (64Mi); raise resources.memory"


def test_outcomes_outlive_their_pods_and_a_lost_job_is_no_success(site):
    ends = {"good": "true", "bad": "exit 3", "lost": "true"}
    jobs = {run: f"{UNTIL_GO}; {end}" for run, end in ends.items()}
    for run, command in jobs.items():
        site.submit(site.job(command), "--detach", "--run-id", run)
    (site.shared / "go").touch()
    site.await_nothing_left()
    site.cluster.api("DELETE", site.path("jobs", f"{site.name}-lost-worker"), {"propagationPolicy": "Background"})
    site.cluster.api("DELETE", site.path("pods"))
    wait_for("the pods to go", lambda: not site.objects("pods"))
    states = {run["run_id"]: run["state"] for run in site.run("list", "-o", "json").expect(0).json}
    assert states == {"good": "succeeded", "bad": "failed", "lost": "unknown"}
    assert "has been removed" in site.run("logs", f"{site.name}-good").err
    site.run("submit", site.job(jobs["lost"]), "--run-id", "lost").expect(5)
    assert len(site.objects("jobs")) == 2


@pytest.mark.parametrize("count", [1, 2])
def test_a_sidecar_that_never_exits_holds_nothing_up(site, count):
    sidecar = {"name": "proxy", "image": site.image, "command": ["sh", "-c", "touch /shared/$HOSTNAME; exec sleep 600"]}
    sidecar["volumeMounts"] = [{"name": "volume-0", "mountPath": "/shared"}]
    overrides = {"kubernetes": {"pod": {"spec": {"containers": [sidecar]}}}}
    job = site.job(
        'until [ -e "/shared/$(uname -n)" ]; do sleep 0.2; done; echo done', replicas=count, overrides=overrides
    )
    site.submit(job, "--detach")
    site.await_nothing_left()
    assert set(replicas(site.wait(0)).values()) == {("succeeded", 0)}
    assert site.logs("--replica", "worker-0") == "done\n"


@pytest.mark.parametrize("command", ["status", pytest.param("stop", marks=pytest.mark.release)])
def test_a_release_that_fails_is_repeated_by_the_next_command(site, command):
    script = "trap '' TERM; touch /shared/go; exec sleep 600"
    sidecar = {"name": "proxy", "image": site.image, "command": ["sh", "-c", script]}
    sidecar["volumeMounts"] = [{"name": "volume-0", "mountPath": "/shared"}]
    overrides = {"kubernetes": {"pod": {"spec": {"containers": [sidecar], "terminationGracePeriodSeconds": 1}}}}
    role = yaml.safe_load(ROLE.read_text())
    role_path = f"/apis/rbac.authorization.k8s.io/v1/namespaces/{site.namespace}/roles/{role['metadata']['name']}"
    no_patching_of_pods = [
        {**rule, "resources": [resource], "verbs": [v for v in rule["verbs"] if (v, resource) != ("patch", "pods")]}
        for rule in role["rules"]
        for resource in rule["resources"]
    ]
    site.cluster.api("PATCH", role_path, {"rules": no_patching_of_pods})
    site.submit(site.job(UNTIL_GO, overrides=overrides), "--detach")
    wait_for("the command to exit", lambda: '"exitCode": 0' in json.dumps(site.objects("pods")))

    first = site.run("status", site.name, "-o", "json").expect(0)
    assert first.json["state"] == "succeeded" and "may still hold resources" in first.err
    assert [pod["status"]["phase"] for pod in site.objects("pods")] == ["Running"]

    site.cluster.api("PATCH", role_path, {"rules": role["rules"]})
    assert "may still hold" not in site.run(command, site.name).expect(0).err
    site.await_nothing_left()


def test_delete_leaves_no_object_behind_and_spares_a_named_volume(site):
    site.write("src/a.txt", "a")
    volumes = {"shared": "/shared", "work": {"path": "/work", "size": "1Gi"}}
    site.submit(site.job(ARRIVE + "sleep 600", roles={"worker": {}, "ps": {}}, code="src", volumes=volumes), "--detach")
    site.await_files("worker-0", "ps-0")
    assert all(site.objects(kind) for kind in site.KINDS)
    site.run("delete", site.name).expect(0)
    left = [each["metadata"]["name"] for kind in site.KINDS for each in site.objects(kind, "")]
    assert left == ["kube-root-ca.crt", "shared"]


def test_a_submit_whose_run_is_deleted_reports_a_stop(site):
    client = site.start("submit", site.job(ARRIVE + "sleep 600"), "-o", "json")
    site.await_files("worker-0")
    next(line for line in client.stderr if line.startswith(b"submitted"))
    client.send_signal(signal.SIGSTOP)  # so that it finds the record gone, and does not see the stop before that
    site.run("delete", site.name).expect(0)
    client.send_signal(signal.SIGCONT)
    status = site.finish(client).expect(1).json
    assert (status["state"], status["reason"]) == ("stopped", "it was deleted")


def test_a_job_of_the_same_name_that_is_not_ours_is_left_alone(site):
    pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": site.image}]}
    theirs = site.create("jobs", f"{site.name}-r-worker", spec={"suspend": True, "template": {"spec": pod}})
    assert "not this run's" in site.run("submit", site.job("true"), "--run-id", "r").expect(6).err
    assert [job["metadata"]["uid"] for job in site.objects("jobs", "")] == [theirs["metadata"]["uid"]]
    assert site.objects("configmaps") == []


@pytest.mark.exclusive
@pytest.mark.release
def test_a_wait_and_its_log_survive_a_restart_of_the_api_server(site):
    client = site.start("submit", site.job(f"echo before; {UNTIL_GO}; echo after"), "-o", "json")
    next(line for line in client.stderr if line == b"before\n")
    site.cluster.kill("apiserver")
    next(line for line in client.stderr if b"still trying" in line)
    (site.shared / "go").touch()
    site.cluster.repair()
    rest = client.stderr.read().splitlines()
    assert json.load(client.stdout)["state"] == "succeeded"
    assert (client.wait(), rest.count(b"before"), rest.count(b"after")) == (0, 0, 1)
