"""The application master's log, in the words of real ones."""

from hypothesis import given
from hypothesis import strategies as st

from yarnsubmit.targets.yarn.master_log import MasterLog
from yarnsubmit.targets.yarn.reasons import container_failure, exit_code

CONTAINER = "container_1798177747693_0012_01_000002"
STAMP = "2026-12-25 05:55:25,389 INFO "
ASSIGNED = (
    f"{STAMP}component.Component: [COMPONENT worker]: Assigned {CONTAINER} to component instance worker-0 "
    "and launch on host node1.test:8041 \n"
)
FINAL = STAMP + "service.ServiceScheduler: All component finished, exiting Service Master... , final status={}\n"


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
    assert (log.final, log.failures, container.node) == ("Failed", ["worker-0"], "node1.test")
    assert container_failure(container, None) == "exited with 3"


def test_exit_0_during_a_memory_kill_is_a_failure():
    said = "Container [pid=17078] is running 36732928B beyond the 'PHYSICAL' memory limit. Killing container.\n"
    log = read(ASSIGNED + ended("succeeded", said, 0) + FINAL.format("Succeeded"))
    assert log.failures == ["worker-0"]
    assert "memory" in container_failure(log.containers["worker-0"], None)


def test_yarns_own_statuses_are_no_exit_codes():
    lost = read(ASSIGNED + ended("failed", "Container released on a *lost* node", -100)).containers["worker-0"]
    assert (exit_code(lost), container_failure(lost, None)) == (None, "was lost with its node")
