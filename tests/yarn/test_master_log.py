"""The application master's log, in the words of real ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yarnsubmit.clients.hadoop.master_log import MasterLog
from yarnsubmit.targets.yarn.status.reasons import container_failure

CONTAINER = "container_1798177747693_0012_01_000002"
STAMP = "2026-12-25 05:55:25,389 INFO "
ASSIGNED = (
    f"{STAMP}component.Component: [COMPONENT worker]: Assigned {CONTAINER} to component instance worker-0 "
    "and launch on host node1.test:8041 \n"
)
FINAL = STAMP + "service.ServiceScheduler: All component finished, exiting Service Master... , final status={}\n"
MEMORY_KILL = (
    "[2026-12-25 05:55:24.174]Container [pid=10800,containerID={}] is running 141201408B beyond the 'PHYSICAL' memory "
    "limit. Current usage: 390.7 MB of 256 MB physical memory used. Killing container.\n"
)


def ended(how, diagnostics, status):
    return (
        f"{STAMP}instance.ComponentInstance: [COMPINSTANCE worker-0 : {CONTAINER}] {how} without retry, "
        f"exitStatus=ContainerStatus: [ContainerId: {CONTAINER}, ExecutionType: GUARANTEED, State: COMPLETE, "
        f"Capability: <memory:256, vCores:1>, Diagnostics: {diagnostics}, ExitStatus: {status}, IP: null, Host: null, "
        "ContainerSubState: DONE]\n"
    )


def read(text, size=2**20):
    log, data = MasterLog(), text.encode()
    for start in range(0, len(data), size):
        log.feed(data[start : start + size])
    return log


@given(st.integers(1, 300))
def test_a_jobs_own_words_are_not_taken_for_yarns_however_the_log_is_cut(size):
    spec = f"{STAMP}service.ServiceMaster: class Service {{\n        launchCommand: echo {FINAL.format('Succeeded')}"
    stderr = f"Exit code: 3\nLast 4096 bytes of stderr.txt :\n{FINAL.format('Succeeded')}No such image\n"
    log = read(spec + ASSIGNED + ended("failed", stderr, 3) + FINAL.format("Failed"), size)
    container = log.containers["worker-0"]
    assert (log.final, log.failures, container.node) == ("failed", ["worker-0"], "node1.test")
    assert container_failure(container, None).text == "exited with 3"


@pytest.mark.parametrize(("how", "code"), [("succeeded", 0), ("failed", 1)])
def test_a_memory_kill_stays_one_whatever_the_process_answers(how, code):
    log = read(ASSIGNED + ended(how, MEMORY_KILL.format(CONTAINER), code) + FINAL.format(how.title()))
    assert (log.failures, log.has_false_success) == (["worker-0"], code == 0)
    assert "raise resources.memory" in container_failure(log.containers["worker-0"], None).text


def test_a_job_may_print_another_containers_memory_kill():
    stderr = "Last 4096 bytes of stderr.txt :\n" + MEMORY_KILL.format("container_1798177747693_0007_01_000004")
    log = read(ASSIGNED + ended("failed", stderr, 1))
    assert container_failure(log.containers["worker-0"], None).text == "exited with 1"


def test_yarns_own_statuses_are_no_exit_codes():
    lost = read(ASSIGNED + ended("failed", "Container released on a *lost* node", -100)).containers["worker-0"]
    assert (lost.exit_code, container_failure(lost, None).text) == (None, "was lost with its node")


def test_a_launch_that_fails_in_the_master_is_not_given_the_next_containers_status():
    denied = (
        'AccessControlException: Permission denied: user=alice, access=WRITE, inode="/tmp":root:supergroup:drwxr-xr-x'
    )
    instance = f"[COMPINSTANCE worker-0 : {CONTAINER}]"
    other = (ASSIGNED + ended("succeeded", "", 0)).replace("worker-0", "worker-1").replace("000002", "000003")
    log = read(
        f"{ASSIGNED}{STAMP}containerlaunch.ContainerLaunchService: {instance}: Failed to launch container.\n"
        f"org.apache.hadoop.security.{denied}\n\tat org.apache.hadoop.A.b(A.java:1)\n"
        f"{STAMP}instance.ComponentInstance: {instance} failed without retry, exitStatus=null\n{other}"
    )
    failure = container_failure(log.containers["worker-0"], None)
    assert (failure.cause, failure.text) == (
        "start_failed",
        f"could not be started: Failed to launch container: {denied}",
    )
    assert (log.failures, log.containers["worker-1"].exit_status) == (["worker-0"], 0)


@pytest.mark.parametrize(
    ("exception", "message"),
    [
        ("SchedulerInvalidResoureRequest", "Resource request is invalid for application a because queue root.b has 0"),
        ("InvalidLabelResourceRequest", "Invalid label resource request, cluster do not contain , label= gpu"),
    ],
)
def test_each_way_in_which_a_scheduler_refuses_a_request(exception, message):
    """The second message is from Hadoop's source."""
    assert read(f"org.apache.hadoop.yarn.exceptions.{exception}Exception: {message}\n").invalid_request == message
