"""What happens to each recorded job. A scenario's name is that of its file in `recordings/`.

A job with one replica runs without the agent, unless it has outputs or TensorBoard. A gang is a job with several.
"""

import json

from tests.sites import UNTIL_GO
from tests.testbed.kubernetes.images import ENTRYPOINT_IMAGE
from tests.testbed.kubernetes.layout import EMPTY_REGISTRY
from tests.testbed.system import wait_for
from tests.verdicts.kubernetes.replay import RUN

SCENARIOS = {}

ARRIVE = 'touch "$SHARED/$YARNSUBMIT_ROLE-$YARNSUBMIT_INDEX"; '
EXITS_0_ON_SIGTERM = {
    "image": ENTRYPOINT_IMAGE,
    "args": [
        "-c",
        "import signal, sys, time; signal.signal(15, lambda *_: sys.exit()); open('/shared/worker-0', 'w'); "
        "time.sleep(600)",
    ],
}
USE_512_MIB = "exec python3 -c \"b'x' * 2**29\""
WORKER_AND_PS = {"worker": {}, "ps": {}}
TOO_MANY_GPUS = {"gpus": 5}


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


# The moments to wait for.


def shows(*texts):
    return lambda objects: all(text in json.dumps(objects) for text in texts)


def all_running(objects):
    return objects["pods"] and all(pod["status"]["phase"] == "Running" for pod in objects["pods"])


def all_ended(objects):
    pods_ended = all(pod["status"]["phase"] in ("Succeeded", "Failed") for pod in objects["pods"])
    conditions = [{each["type"] for each in job["status"].get("conditions", ())} for job in objects["jobs"]]
    return pods_ended and all(kinds & {"Complete", "Failed"} for kinds in conditions)


def no_pods(objects):
    return not objects["pods"]


def remove_pods_then_jobs(job):
    job.delete("pods")
    job.save("pods removed", no_pods)
    job.delete("jobs")
    job.save("Jobs removed", lambda objects: not objects["jobs"])


def run_to_end(job, command=None, **keys):
    job.submit(command and f"{UNTIL_GO}; {command}", **keys)
    job.go()
    job.save("ended", all_ended)


def submit_suspended(job, command, pod=None, container=None, **keys):
    overrides = {"job": {"spec": {"suspend": True}}}
    if pod:
        overrides["pod"] = {"spec": pod}
    if container:
        overrides["container"] = container
    job.submit(command, overrides={"kubernetes": overrides}, **keys)


def start_later(job, command, **keys):
    """`submit` would see an early failure and end the run, so the Job is suspended until `submit` has exited."""
    submit_suspended(job, command, **keys)
    job.suspend(False)


def await_start(job, *replicas):
    """A pod's status can lag behind its command."""
    job.site.await_files(*replicas)
    wait_for("the pods to run", lambda: all_running({"pods": job.site.objects("pods")}), pause=1)


def evict(job, pod):
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod.rpartition("/")[2]}}
    job.cluster.api("POST", f"{pod}/eviction", eviction)


# One replica.


@scenario
def success(job):
    job.submit(UNTIL_GO)
    job.save("running", all_running)
    job.go()
    job.save("ended", all_ended)
    remove_pods_then_jobs(job)


@scenario
def exit_code(job):
    run_to_end(job, "exit 3")
    job.delete("pods")
    job.save("pods removed", no_pods)


@scenario
def out_of_memory(job):
    run_to_end(job, USE_512_MIB)


@scenario
def evicted(job):
    job.submit(**EXITS_0_ON_SIGTERM)
    await_start(job, "worker-0")
    evict(job, job.hold("worker-0"))
    job.save("ended", all_ended)
    job.release()
    job.save("pods removed", no_pods)


@scenario
def deleted_pod(job):
    job.submit(ARRIVE + "sleep 600")
    await_start(job, "worker-0")
    job.cluster.api("DELETE", job.hold("worker-0"))
    job.save("ended", all_ended)


@scenario
def deleted_pod_exits_0(job):
    job.submit(**EXITS_0_ON_SIGTERM)
    await_start(job, "worker-0")
    job.cluster.api("DELETE", job.hold("worker-0"))
    job.save("terminating", shows("deletionTimestamp"))
    job.save("ended", all_ended)
    job.release()
    job.save("pods removed", no_pods)


@scenario
def deleted_after_success(job):
    run_to_end(job, "true")
    job.cluster.api("DELETE", job.hold("worker-0"))
    job.save("deleted", shows("deletionTimestamp"))
    del job.moments["ended"]


@scenario
def deleted_job(job):
    job.submit(ARRIVE + "trap '' TERM; " + UNTIL_GO)
    await_start(job, "worker-0")
    job.hold("worker-0")
    job.delete("jobs")
    job.save("terminating", shows("deletionTimestamp"))
    job.go()
    job.save("ended", all_ended)


@scenario
def rejected_by_node(job):
    start_later(job, "true", pod={"nodeName": "node1", "nodeSelector": {"gpu_node": "true"}})
    job.save("ended", all_ended)


@scenario
def timeout(job):
    job.submit("sleep 600", timeout="20s")
    job.save("ended", all_ended)
    job.delete("pods")
    job.save("pods removed", no_pods)


@scenario
def timeout_exits_0(job):
    job.submit(timeout="20s", **EXITS_0_ON_SIGTERM)
    job.save("ended", all_ended)


@scenario
def stopped(job):
    job.submit(**EXITS_0_ON_SIGTERM)
    await_start(job, "worker-0")
    job.site.run("stop", RUN).expect(0)
    job.save("ended", all_ended)


@scenario
def sidecar(job):
    script = "trap '' TERM; touch /shared/go; until [ -e /shared/end ]; do sleep 1; done; exit 1"
    proxy = {"name": "proxy", "image": job.site.image, "command": ["sh", "-c", script]}
    proxy["volumeMounts"] = [{"name": "volume-0", "mountPath": "/shared"}]
    start_later(job, UNTIL_GO, pod={"containers": [proxy]})
    job.save("command ended", shows('"exitCode": 0'))
    job.site.wait(0, RUN)
    (job.site.shared / "end").touch()
    job.save("ended by a client", all_ended)


@scenario
def init_container_fails(job):
    init = {"name": "fetch", "image": job.site.image, "command": ["sh", "-c", "exit 7"]}
    start_later(job, "true", pod={"initContainers": [init]})
    job.save("ended", all_ended)


@scenario
def missing_program(job):
    start_later(job, None, args=["/absent"])
    job.save("ended", all_ended)


@scenario
def outputs(job):
    run_to_end(job, 'echo accuracy=0.90 > "$YARNSUBMIT_OUTPUT"', outputs=["accuracy"])
    job.delete("pods")
    job.save("pods removed", no_pods)


@scenario
def missing_output(job):
    run_to_end(job, "true", outputs=["accuracy"])


# Several replicas.


@scenario
def gang_success(job):
    job.submit(f'{ARRIVE}[ "$YARNSUBMIT_ROLE" = worker ] || sleep 600; {UNTIL_GO}', roles=WORKER_AND_PS)
    await_start(job, "worker-0", "ps-0")
    job.save("running", all_running)
    job.go()
    job.save("ended", all_ended)
    remove_pods_then_jobs(job)


@scenario
def gang_member_fails(job):
    run_to_end(job, '[ "$YARNSUBMIT_INDEX" != 1 ] || exit 3; sleep 600', replicas=3)
    job.delete("pods")
    job.save("pods removed", no_pods)


@scenario
def gang_member_out_of_memory(job):
    run_to_end(job, f'[ "$YARNSUBMIT_ROLE" = ps ] || sleep 600; {USE_512_MIB}', roles=WORKER_AND_PS)


def disturb_gang(job, replica, disturb):
    job.submit(ARRIVE + "sleep 600", roles=WORKER_AND_PS)
    await_start(job, "worker-0", "ps-0")
    disturb(job.hold(replica))
    job.save("ended", all_ended)
    job.release()
    job.save("pod removed", lambda objects: len(objects["pods"]) == 1)


@scenario
def gang_member_evicted(job):
    disturb_gang(job, "ps-0", lambda pod: evict(job, pod))


@scenario
def gang_lead_deleted(job):
    disturb_gang(job, "worker-0", lambda pod: job.cluster.api("DELETE", pod))


@scenario
def restarts_lead_evicted(job):
    job.submit(f"{ARRIVE}{UNTIL_GO}", roles=WORKER_AND_PS, restarts={"limit": 0, "delay": "0s"})
    await_start(job, "worker-0", "ps-0")
    evict(job, job.pod_path("worker-0"))
    job.save("lead gone", lambda objects: len(objects["pods"]) == 1)
    job.go()
    job.save("ended", all_ended)


@scenario
def restarts_never_start(job):
    job.submit("true", workdir="/nowhere", restarts={"limit": 0, "max_losses": 1})
    job.save("failed once", shows('"failed": 1'))
    job.save("ended", all_ended)


def kill_agent(job, role):
    """The command's parent is its supervisor, whose parent is the agent."""
    kill = "kill -KILL $(cut -d ' ' -f 4 /proc/$PPID/stat)"
    command = f'{ARRIVE}{UNTIL_GO}; [ "$YARNSUBMIT_ROLE" != {role} ] || {kill}; sleep 600'
    job.submit(command, roles=WORKER_AND_PS)
    await_start(job, "worker-0", "ps-0")
    job.save("running", all_running)
    job.go()
    job.save("ended", all_ended)


@scenario
def gang_lead_killed(job):
    kill_agent(job, "worker")


@scenario
def gang_member_killed(job):
    kill_agent(job, "ps")


@scenario
def gang_member_never_registers(job):
    job.submit("true", roles={"worker": {}, "ps": {"workdir": "/absent"}})
    job.save("member ended", shows('"exitCode": 2', '"running"', '"Failed"'))


@scenario
def gang_timeout(job):
    job.submit("sleep 600", replicas=2, timeout="30s")
    job.save("ended", all_ended)


@scenario
def gang_start_timeout(job):
    job.submit("true", roles={"worker": {}, "ps": {"resources": TOO_MANY_GPUS}}, start_timeout="15s")
    job.save("waiting", shows('"running"', "Unschedulable"))
    job.save("lead ended", shows("did not start within"))


# Waiting.


@scenario
def unschedulable(job):
    job.submit("true", replicas=5, resources=TOO_MANY_GPUS)
    job.save("waiting", lambda objects: json.dumps(objects["pods"]).count("Unschedulable") == 5)


@scenario
def unschedulable_until_timeout(job):
    job.submit("true", resources=TOO_MANY_GPUS, timeout="15s")
    job.save("waiting", shows("Unschedulable"))
    job.save("ended", all_ended)


@scenario
def missing_image(job):
    start_later(job, "true", image=f"{EMPTY_REGISTRY}/absent:1")
    job.save("pull failed", shows('"reason": "ErrImagePull"', "Failed to pull"))
    job.save("backing off", shows('"reason": "ImagePullBackOff"'))


@scenario
def registry_down(job):
    start_later(job, "true", image="localhost/absent:1")
    job.save("waiting", shows('"reason": "ErrImagePull"'))


@scenario
def missing_secret(job):
    job.site.configure(secrets={"key": {"secret": "absent", "key": "api"}})
    start_later(job, "true", secrets={"KEY": "key"})
    job.save("waiting", shows("FailedMount", "not found"))


@scenario
def missing_config_map(job):
    start_later(job, "true", container={"envFrom": [{"configMapRef": {"name": "absent"}}]})
    job.save("waiting", shows("CreateContainerConfigError"))


@scenario
def missing_claim(job):
    submit_suspended(job, "true")
    job.delete("persistentvolumeclaims", "shared")
    wait_for("the claim to go", lambda: not job.site.objects("persistentvolumeclaims", ""), pause=1)
    job.suspend(False)
    job.save("waiting", shows("Unschedulable"))


@scenario
def claim_without_volume(job):
    work = {"path": "/work", "size": "1Gi", "class": "one-node", "access": "ReadWriteMany"}
    start_later(job, "true", volumes={"shared": "/shared", "work": work})
    job.save("waiting", lambda objects: objects["pods"] and shows("ProvisioningFailed")(objects))


def set_quota(job, hard):
    job.site.create("resourcequotas", "limits", spec={"hard": hard})
    wait_for("the quota", lambda: job.site.objects("resourcequotas", "")[0]["status"].get("used"), pause=1)


@scenario
def quota_in_use(job):
    submit_suspended(job, "true", replicas=2)
    set_quota(job, {"pods": "1"})
    job.suspend(False)
    job.save("waiting", shows("exceeded quota", '"running"'))


@scenario
def quota_too_small(job):
    submit_suspended(job, "true")
    set_quota(job, {"requests.memory": "100Mi"})
    job.suspend(False)
    job.save("waiting", shows("exceeded quota"))


@scenario
def pod_refused(job):
    job.site.create("serviceaccounts", "trainer")
    submit_suspended(job, "true", pod={"serviceAccountName": "trainer"})
    job.delete("serviceaccounts", "trainer")
    job.suspend(False)
    job.save("waiting", shows("FailedCreate"))


@scenario
def queued(job):
    submit_suspended(job, "true", queue="ml")
    job.save("waiting", shows("Suspended"))
    job.site.run("stop", RUN).expect(0)
    job.save("stopped")


@scenario
def suspended(job):
    submit_suspended(job, ARRIVE + "sleep 600")
    job.save("before it started", shows("Suspended"))
    job.suspend(False)
    await_start(job, "worker-0")
    job.suspend(True)
    job.save("after it started", no_pods)


# TensorBoard.

LISTENS_ON_ITS_PORT = """#!/usr/bin/env python3
import socket, sys, time
server = socket.create_server(("", int(sys.argv[-1])), reuse_port=True)
time.sleep(600)
"""


def submit_with_tensorboard(job, **tensorboard):
    """The verdict depends only on the readiness probe, so a program that listens stands in for TensorBoard."""
    program = job.site.shared / "tensorboard"
    program.write_text(LISTENS_ON_ITS_PORT)
    program.chmod(0o755)
    job.submit(UNTIL_GO, env={"PATH": "/shared:/usr/bin:/bin"}, tensorboard={"logdir": "/shared/logs", **tensorboard})


@scenario
def tensorboard(job):
    submit_with_tensorboard(job, resources={"memory": "128Mi", "cpus": 0.1})
    job.save("serving", lambda objects: json.dumps(objects["pods"]).count('"ready": true') == 2)
    job.go()
    job.save("ended", all_ended)


@scenario
def tensorboard_unschedulable(job):
    submit_with_tensorboard(job, resources=TOO_MANY_GPUS)
    job.save("running", shows('"running"', "Unschedulable"))
