"""The jobs that `record.py` runs. Each scenario yields a name whenever it has reached a moment worth recording."""

import json
import os
import signal
from contextlib import suppress

from tests.sites import SPECS, UNTIL_GO
from tests.testbed import processes
from tests.testbed.hadoop.docker import THIN_IMAGE
from tests.testbed.system import SYSTEM_PATH, wait_for, write_script

SCENARIOS = {}  # cluster name -> scenario name -> function

ARRIVE = 'touch "$SHARED/$YARNSUBMIT_ROLE-$YARNSUBMIT_INDEX"; '
GREEDY = "python3 -c 'import time; hoard = b\"x\" * 400_000_000; time.sleep(600)'"
NOWHERE = {"memory": 256, "gpus": 1, "extra": {"example.com/fpga": 1}}  # no node has both


def on(*clusters):
    def register(scenario):
        for cluster in clusters:
            SCENARIOS.setdefault(cluster, {})[scenario.__name__] = scenario
        return scenario

    return register


def submit(site, job):
    """With --detach, so that no client records an outcome or ends the application."""
    return site.submit(job, "--detach", "--run-id", "r")


def go(site):
    (site.shared / "go").touch()


def ended(site):
    wait_for("its logs", lambda: site.apps()[-1]["logAggregationStatus"] == "SUCCEEDED", 600, pause=3)
    return "ended"


def await_service(site, ready):
    def is_ready():
        status, body = site.cluster.rest("GET", f"/app/v1/services/{site.apps()[-1]['name']}")
        return status == 200 and ready(json.loads(body))

    wait_for("the service", is_ready, 600, pause=3)


def container_states(service):
    return sorted(row["state"] for component in service["components"] for row in component.get("containers", ()))


def yarnfile(site, *components):
    service = json.loads((SPECS / "hello.json").read_text()) | {"name": site.name}
    service["configuration"]["properties"]["yarn.service.default-readiness-check.enabled"] = "false"
    service["components"] = [service["components"][0] | component for component in components]
    return site.write("service.json", json.dumps(service))


def post_asking_for(site, resource, count):
    """Post a service to YARN directly, because yarnsubmit would refuse it."""
    request = {"cpus": 1, "memory": "256", "additional": {resource: {"value": count}}}
    service = json.loads(yarnfile(site, {"resource": request}).read_text())
    status, body = site.cluster.rest("POST", "/app/v1/services", json=service)
    assert status == 202, body


def shut_down_gracefully(site):
    await_service(site, container_states)
    container = site.status()["replicas"][0]["native_id"]
    site.cluster.rest("POST", f"/ws/v1/cluster/containers/{container}/signal/GRACEFUL_SHUTDOWN")


def image_with_entrypoint(site, *words):
    site.write("image/Dockerfile", f"FROM {THIN_IMAGE}\nENTRYPOINT {json.dumps(words)}\n")
    site.cluster.build_image(image := f"example/{site.name}:1", site.folder / "image")
    return image


# One replica, which runs without the agent.


@on("yarn-3.4.2", "yarn-3.1.1", "yarn-docker")
def success(site):
    submit(site, site.job(ARRIVE + UNTIL_GO))
    yield "submitted"
    site.await_files("worker-0")
    yield "running"
    go(site)
    yield ended(site)


@on("yarn-3.4.2", "yarn-3.1.1", "yarn-docker")
def exit_code(site):
    submit(site, site.job("echo the cause >&2; exit 3"))
    yield ended(site)


@on("yarn-3.4.2", "yarn-3.1.1")
def memory_kill(site):
    submit(site, site.job(GREEDY))
    yield ended(site)


@on("yarn-3.4.2", "yarn-3.1.1")
def memory_kill_answered_with_0(site):
    submit(site, site.job(f"trap 'exit 0' TERM; {GREEDY} & wait $!"))
    yield ended(site)


@on("yarn-3.4.2")
def signal_answered_with_0(site):
    submit(site, site.job(f"trap 'exit 0' TERM; {ARRIVE}sleep 600 & wait"))
    site.await_files("worker-0")
    shut_down_gracefully(site)
    yield ended(site)


@on("yarn-3.4.2")
def timeout(site):
    submit(site, site.job("sleep 600", timeout="60s"))
    yield ended(site)


@on("yarn-3.4.2")
def application_killed(site):
    app_id = submit(site, site.job(ARRIVE + "sleep 600"))["native_id"]
    site.await_files("worker-0")
    site.cluster.rest("PUT", f"/ws/v1/cluster/apps/{app_id}/state", json={"state": "KILLED"})
    yield ended(site)


@on("yarn-3.4.2", "yarn-3.1.1")
def service_stopped(site):
    name = submit(site, site.job(ARRIVE + "sleep 600"))["name"]
    site.await_files("worker-0")
    site.cluster.rest("PUT", f"/app/v1/services/{name}", json={"state": "STOPPED"})
    yield ended(site)


@on("yarn-3.4.2")
def master_killed(site):
    app_id = submit(site, site.job(ARRIVE + "sleep 600"))["native_id"]
    site.await_files("worker-0")
    processes.kill(site.master_pids(app_id))
    yield ended(site)


@on("yarn-3.4.2")
def restarts_with_a_new_master(site):
    command = f'touch "$SHARED/$YARNSUBMIT_RESTART"; [ $YARNSUBMIT_RESTART = 0 ] && kill -KILL $PPID; {UNTIL_GO}'
    app_id = submit(site, site.job(command, restarts={"limit": 0, "delay": "0s"}))["native_id"]
    site.await_files("1")
    await_service(site, container_states)
    yield "running"
    processes.kill(site.master_pids(app_id))
    wait_for("the second master", lambda: "_02_" in site.apps()[-1].get("amContainerLogs", ""), pause=1)
    await_service(site, container_states)
    go(site)
    yield ended(site)


@on("yarn-3.4.2")
def restarts_never_start(site):
    submit(site, site.job("true", workdir="/nowhere", restarts={"limit": 0, "max_losses": 1}))
    yield ended(site)


@on("yarn-3.4.2")
def no_room(site):
    submit(site, site.job("true", resources=NOWHERE))
    await_service(site, lambda service: service["state"] == "STARTED")
    yield "waiting"


# With the agent.


@on("yarn-3.4.2")
def chief_ends_the_others(site):
    roles = {"chief": {"command": ARRIVE + UNTIL_GO + '; echo x=1 > "$YARNSUBMIT_OUTPUT"'}, "worker": {}}
    submit(site, site.job(ARRIVE + "sleep 600", roles=roles, outputs=["x"]))
    site.await_files("chief-0", "worker-0")
    yield "running"
    go(site)
    yield ended(site)


@on("yarn-3.4.2")
def one_of_several_fails(site):
    submit(site, site.job('[ "$YARNSUBMIT_INDEX" != 1 ] || exit 3; sleep 600', replicas=2))
    yield ended(site)


@on("yarn-3.4.2")
def memory_kill_of_lead(site):
    submit(site, site.job(f'[ "$YARNSUBMIT_INDEX" != 0 ] || {GREEDY}; sleep 600', replicas=2))
    yield ended(site)


@on("yarn-3.4.2")
def memory_kill_of_member(site):
    submit(site, site.job(f'[ "$YARNSUBMIT_INDEX" != 1 ] || {GREEDY}; sleep 600', replicas=2))
    yield ended(site)


@on("yarn-3.4.2")
def member_killed_with_its_agent(site):
    submit(site, site.job(ARRIVE + "exec sleep 600", replicas=2))
    site.await_files("worker-0", "worker-1")
    victims = [pid for pid in site.processes() if "YARNSUBMIT_INDEX=1\0" in processes.read(pid, "environ")]
    for pid in victims:  # frozen first, so that none can report on another
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGSTOP)
    processes.kill(victims)
    yield ended(site)


@on("yarn-3.4.2")
def several_killed(site):
    app_id = submit(site, site.job(ARRIVE + "sleep 600", replicas=2))["native_id"]
    site.await_files("worker-0", "worker-1")
    site.cluster.rest("PUT", f"/ws/v1/cluster/apps/{app_id}/state", json={"state": "KILLED"})
    yield ended(site)


@on("yarn-3.4.2")
def no_room_for_one(site):
    submit(site, site.job("sleep 600", roles={"chief": {}, "worker": {"resources": NOWHERE}}))
    await_service(site, container_states)
    yield "waiting"


@on("yarn-3.4.2")
def missing_output(site):
    submit(site, site.job("true", outputs=["x"]))
    yield ended(site)


@on("yarn-3.4.2")
def tensorboard_fails(site):
    """The stand-in for TensorBoard serves until it is told to use more memory than it has."""
    grow = site.shared / "grow"
    serve = 'until [ "$1" = --port ]; do shift; done; python3 -m http.server "$2"'
    write_script(site.shared / "tensorboard", f"{serve} & until [ -e {grow} ]; do sleep 0.1; done; {GREEDY}")
    site.configure(env={"PATH": f"{site.shared}:{SYSTEM_PATH}"})
    board = {"logdir": "${{ volumes.shared }}/logs", "resources": {"memory": 256}}
    submit(site, site.job(ARRIVE + UNTIL_GO, tensorboard=board))
    site.await_files("worker-0")
    wait_for("its address", lambda: site.status()["tensorboard"], 600, pause=3)
    yield "serving"
    grow.touch()
    await_service(site, lambda service: "SUCCEEDED" in container_states(service))  # its agent exits with 0
    yield "running"
    go(site)
    yield ended(site)


# Images.


@on("yarn-3.4.2")
def command_without_docker(site):
    submit(site, site.job("true", image=THIN_IMAGE))
    yield ended(site)


@on("yarn-3.4.2")
def entrypoint_without_docker(site):
    submit(site, site.job(image=THIN_IMAGE))
    yield ended(site)


@on("yarn-docker")
def entrypoint(site):
    submit(site, site.job(image=image_with_entrypoint(site, "echo"), args=["hello"]))
    yield ended(site)


@on("yarn-docker")
def entrypoint_answers_signal_with_0(site):
    submit(
        site, site.job(image=image_with_entrypoint(site, "sh", "-c", f"trap 'exit 0' TERM; {ARRIVE}sleep 600 & wait"))
    )
    site.await_files("worker-0")
    shut_down_gracefully(site)
    yield ended(site)


@on("yarn-docker")
def swallowed(site):
    submit(site, site.job("echo never", image=image_with_entrypoint(site, "true")))
    yield ended(site)


@on("yarn-docker")
def swallowed_with_exit_1(site):
    submit(site, site.job("echo never", image=image_with_entrypoint(site, "false")))
    yield ended(site)


@on("yarn-docker")
def swallowed_in_one_role(site):
    submit(site, site.job("sleep 600", roles={"chief": {}, "worker": {"image": image_with_entrypoint(site, "true")}}))
    await_service(site, lambda service: {"READY", "SUCCEEDED"} <= set(container_states(service)))
    yield "waiting"


@on("yarn-docker")
def missing_image(site):
    submit(site, site.job("true", image="localhost/absent:1"))
    yield ended(site)


# Yarnfiles.


@on("yarn-3.4.2", "yarn-3.1.1")
def yarnfile_success(site):
    submit(site, yarnfile(site, {}))
    yield ended(site)


@on("yarn-3.4.2", "yarn-3.1.1")
def yarnfile_failure(site):
    slow = {"name": "slow", "launch_command": f"until [ -e {site.shared}/go ]; do sleep 1; done"}
    submit(site, yarnfile(site, {"launch_command": f"touch {site.shared}/ran; exit 3"}, slow))
    site.await_files("ran")
    await_service(site, lambda service: container_states(service) in (["FAILED", "READY"], ["READY", "STOPPED"]))
    yield "running"
    go(site)
    yield ended(site)


@on("yarn-3.4.2")
def yarnfile_service(site):
    name = submit(site, yarnfile(site, {"restart_policy": "ALWAYS", "launch_command": "sleep 600"}))["name"]
    await_service(site, lambda service: service["state"] == "STABLE")
    yield "stable"
    site.cluster.rest("PUT", f"/app/v1/services/{name}", json={"state": "STOPPED"})
    yield ended(site)


@on("yarn-3.4.2")
def too_many_gpus(site):
    post_asking_for(site, "yarn.io/gpu", 99)
    wait_for("the refusal", lambda: "Invalid resource" in site.apps()[-1]["diagnostics"], 600, pause=3)
    yield "waiting"


@on("yarn-3.4.2")
def unknown_resource(site):
    post_asking_for(site, "example.com/absent", 1)
    yield ended(site)
