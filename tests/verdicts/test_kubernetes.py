"""The verdict on a Kubernetes attempt, from what a real cluster answered. No cluster is needed.

A row names a scenario of `kubernetes/scenarios.py` and one of its moments, then any edits to that recording, and last
the verdict. To record again, run `python -m tests.verdicts.kubernetes [SCENARIO...]`.
"""

from fnmatch import fnmatchcase

import pytest

from tests.verdicts.kubernetes import edits as edit
from tests.verdicts.kubernetes.replay import RECORDINGS, Moment, Verdict, observe, replay, seconds
from tests.verdicts.kubernetes.scenarios import SCENARIOS


class Like(str):
    """Equals any text that fits this pattern, in which `*` stands for the server's own words."""

    def __eq__(self, text):
        return isinstance(text, str) and fnmatchcase(text, str(self))

    __hash__ = None


def pending(reason, replicas="worker-0 pending", **more):
    return Verdict("pending", False, replicas, reason, **more)


def fatal(reason, replicas="worker-0 pending"):
    """Still pending, but waiting cannot help."""
    return pending(reason, replicas, cause="start_failed", fatal=reason)


def running(replicas="worker-0 running", **more):
    return Verdict("running", False, replicas, **more)


def succeeded(replicas="worker-0 succeeded 0", **more):
    return Verdict("succeeded", True, replicas, **more)


def failed(cause, reason, replicas, blamed="worker-0"):
    return Verdict("failed", True, replicas, reason, blamed, cause)


def unknown(cause, reason, replicas):
    return Verdict("unknown", True, replicas, reason, cause=cause)


NO_POD = "has no pod any more: it was deleted or evicted, or it failed and was removed"
NO_JOB = "its Job was deleted before anybody saw it end"
DELETED = "worker-0 was ended: its pod was deleted"
NO_GPUS = "waits for a node: 0/2 nodes are available: 2 Insufficient nvidia.com/gpu."
STARTING = "its pods are starting"
BOTH_RUN = "worker-0 running, ps-0 running"

SUBMISSION = {
    "no Job has been created yet": (
        ("success", "Jobs removed", edit.no_launch_recorded()),
        pending("it has not been submitted yet"),
    ),
    "the only Job is the empty one that a stop creates": (
        ("queued", "waiting", edit.no_launch_recorded(), edit.job_fields("spec", completions=0)),
        pending("it has not been submitted yet"),
    ),
    "the client died before it recorded the launch": (("success", "running", edit.no_launch_recorded()), running()),
    "a deleted run of the same name has left its objects": (
        ("success", "ended", edit.no_launch_recorded(), edit.of_another_attempt()),
        pending("it has not been submitted yet"),
    ),
    "the Job has no pod yet": (("success", "running", edit.without("pods")), pending(STARTING)),
    "the container is being created": (
        ("success", "running", edit.waiting(reason="ContainerCreating"), edit.later(10)),
        pending(STARTING),
    ),
}

ONE_REPLICA = {
    "it runs": (("success", "running"), running()),
    "only its newest pod counts": (("success", "running", edit.older_failed_pod()), running()),
    "it exits with 0": (("success", "ended"), succeeded()),
    "it has exited, but the pod's phase is still to come": (
        ("success", "ended", edit.pod_status(phase="Running")),
        running("worker-0 running 0"),
    ),
    "the Job remembers a success": (("success", "pods removed"), succeeded()),
    "nothing remembers the outcome": (("success", "Jobs removed"), unknown("lost", NO_JOB, "worker-0 unknown")),
    "it exits with 3": (("exit_code", "ended"), failed("exit", "worker-0 exited with 3", "worker-0 failed 3")),
    "the Job remembers a failure": (
        ("exit_code", "pods removed"),
        failed("lost", f"worker-0 {NO_POD}", "worker-0 failed"),
    ),
    "it runs out of memory": (
        ("out_of_memory", "ended"),
        failed("memory", "worker-0 ran out of memory (128Mi); raise resources.memory", "worker-0 failed 137"),
    ),
    "it outlives a child that ran out of memory": (
        ("success", "ended", edit.termination(reason="OOMKilled")),
        succeeded(),
    ),
    "a client stops it, and it exits with 0": (
        ("stopped", "ended"),
        failed("stopped", "worker-0 was stopped", "worker-0 failed 0"),
    ),
    "a client stops it in the queue": (("queued", "stopped"), failed("lost", f"worker-0 {NO_POD}", "worker-0 failed")),
    "its sidecar goes on running": (("sidecar", "command ended"), succeeded()),
    "its sidecar is ended by a client, and fails": (("sidecar", "ended by a client"), succeeded()),
    "its init container fails": (
        ("init_container_fails", "ended"),
        failed(
            "start_failed", "worker-0 could not be started: its init container fetch exited with 7", "worker-0 failed"
        ),
    ),
    "its program is not in the image": (
        ("missing_program", "ended"),
        failed(
            "start_failed", Like("worker-0 could not be started: *stat /absent: no such file*"), "worker-0 failed 128"
        ),
    ),
    "it writes its output": (("outputs", "ended"), succeeded(outputs={"accuracy": "0.90"})),
    "its output is removed with its pod": (
        ("outputs", "pods removed"),
        unknown(
            "outputs",
            "worker-0 succeeded, but its pod was removed before anybody had read its outputs",
            "worker-0 succeeded 0",
        ),
    ),
    "it writes no output": (
        ("missing_output", "ended"),
        failed("outputs", "worker-0 wrote no KEY=VALUE line to $YARNSUBMIT_OUTPUT for: accuracy", "worker-0 failed 0"),
    ),
}

DISRUPTIONS = {
    "it is evicted, and exits with 0": (
        ("evicted", "ended"),
        failed("lost", "worker-0 was evicted: Eviction API: evicting", "worker-0 failed 0"),
    ),
    "it was evicted, and its pod has gone": (
        ("evicted", "pods removed"),
        failed("lost", f"worker-0 {NO_POD}", "worker-0 failed"),
    ),
    "it is evicted after its success": (("success", "ended", edit.evicted_after_exit()), succeeded()),
    "the kubelet evicts it, and only guesses its exit code": (
        (
            "exit_code",
            "ended",
            edit.pod_status(reason="Evicted", message="The node was low on resource: memory. "),
            edit.termination(reason="ContainerStatusUnknown", exitCode=137),
        ),
        failed("lost", "worker-0 was evicted: The node was low on resource: memory.", "worker-0 failed"),
    ),
    "its node rejects it": (
        ("rejected_by_node", "ended"),
        failed("lost", Like("worker-0 was ended by its node: Pod was rejected: *NodeAffinity*"), "worker-0 failed"),
    ),
    "its pod is deleted": (
        ("deleted_pod", "ended", edit.deleted(seconds_before_exit=1)),
        failed("lost", DELETED, Like("worker-0 failed 1??")),
    ),
    "its pod is deleted, and a finalizer keeps it": (
        ("deleted_pod", "ended"),
        failed("exit", Like("worker-0 *"), Like("worker-0 failed 1??")),
    ),
    "its pod is deleted, and it still runs": (("deleted_pod_exits_0", "terminating"), running()),
    "its pod is deleted, and it exits with 0": (
        ("deleted_pod_exits_0", "ended", edit.deleted(seconds_before_exit=5)),
        failed("lost", DELETED, "worker-0 failed 0"),
    ),
    "its pod is deleted, and it exits with 0 in the same second": (
        ("deleted_pod_exits_0", "ended", edit.deleted(seconds_before_exit=0)),
        failed("lost", DELETED, "worker-0 failed 0"),
    ),
    "its pod is deleted, it exits with 0, and a finalizer keeps the pod": (
        ("deleted_pod_exits_0", "ended"),
        failed("lost", DELETED, "worker-0 failed 0"),
    ),
    "its Job is deleted, it exits with 0, and a finalizer keeps the pod": (
        ("deleted_pod_exits_0", "ended", edit.without("jobs")),
        unknown("lost", NO_JOB, "worker-0 unknown 0"),
    ),
    "its Job is deleted after a command's success, and a finalizer keeps the pod": (
        ("deleted_after_success", "deleted", edit.without("jobs")),
        succeeded(),
    ),
    "its pod was deleted, it exited with 0, and the pod has gone": (
        ("deleted_pod_exits_0", "pods removed"),
        failed("lost", f"worker-0 {NO_POD}", "worker-0 failed"),
    ),
    "its pod is deleted, and its node never answers": (
        ("deleted_pod_exits_0", "terminating", edit.later(60)),
        failed("lost", DELETED, "worker-0 failed"),
    ),
    "its pod is deleted after its success": (("deleted_after_success", "deleted"), succeeded()),
    "its pod is deleted in the second of its success": (
        ("deleted_after_success", "deleted", edit.deleted(seconds_before_exit=0)),
        succeeded(),
    ),
    "its Job is deleted, and it still runs": (("deleted_job", "terminating"), running()),
    "its Job is deleted, and it ends": (
        ("deleted_job", "ended", edit.deleted(seconds_before_exit=1)),
        failed("lost", DELETED, Like("worker-0 failed *")),
    ),
}

TIMEOUTS = {
    "its deadline ends it": (
        ("timeout", "ended"),
        failed("timeout", "timed out after 20s", "worker-0 stopped", blamed=None),
    ),
    "its deadline ended it, and its pod has gone": (
        ("timeout", "pods removed"),
        failed("timeout", "timed out after 20s", "worker-0 stopped", blamed=None),
    ),
    "it exits with 0 at its deadline": (
        ("timeout_exits_0", "ended"),
        failed("timeout", "timed out after 20s", "worker-0 stopped", blamed=None),
    ),
    "a gang's deadline ends it": (
        ("gang_timeout", "ended"),
        failed("timeout", "timed out after 30s", Like("worker-0 stopped*, worker-1 stopped*"), blamed=None),
    ),
    "it never gets a node": (
        ("unschedulable_until_timeout", "ended"),
        failed("timeout", "timed out after 15s", "worker-0 stopped", blamed=None),
    ),
    "it runs in its last second": (("success", "running", edit.after_creation(600)), running()),
    "it runs past its timeout": (
        ("success", "running", edit.after_creation(601)),
        running(cause="timeout", fatal="timed out after 10m"),
    ),
    "it waits past its timeout": (
        ("unschedulable_until_timeout", "waiting", edit.after_creation(16)),
        pending(f"worker-0 {NO_GPUS}", cause="timeout", fatal="timed out after 15s"),
    ),
    "a success is first seen after the timeout": (("success", "ended", edit.later(3600)), succeeded()),
    "a failure is first seen after the timeout": (
        ("exit_code", "ended", edit.later(3600)),
        failed("exit", "worker-0 exited with 3", "worker-0 failed 3"),
    ),
    "a client's stop in the queue is first seen after the timeout": (
        ("queued", "stopped", edit.later(3600)),
        failed("lost", f"worker-0 {NO_POD}", "worker-0 failed"),
    ),
    "a gang's failure is first seen after the timeout": (
        ("gang_member_evicted", "pod removed", edit.later(3600)),
        failed("lost", f"ps-0 {NO_POD}", "worker-0 stopped 143, ps-0 failed 143", blamed="ps-0"),
    ),
    "a member waits within the start timeout": (
        ("gang_start_timeout", "waiting"),
        pending(f"ps-0 {NO_GPUS}", "worker-0 running, ps-0 pending"),
    ),
    "a member misses the start timeout": (
        ("gang_start_timeout", "lead ended"),
        failed(
            "start_timeout",
            f"ps-0 did not start within 15 s: ps-0 {NO_GPUS}",
            "worker-0 stopped, ps-0 pending",
            blamed=None,
        ),
    ),
    "a member misses the start timeout, and the cluster gives no reason": (
        ("gang_start_timeout", "lead ended", edit.pod_status("ps-0", conditions=[])),
        failed("start_timeout", "ps-0 did not start within 15 s", "worker-0 stopped, ps-0 pending", blamed=None),
    ),
}

PS_STILL_RUNS = edit.role_as_in("ps", "gang_lead_killed", "running")
LEAD_STILL_RUNS = edit.role_as_in("worker", "gang_member_killed", "running")

GANGS = {
    "all run": (("gang_success", "running"), running(BOTH_RUN)),
    "the lead succeeds, and stops the parameter server": (
        ("gang_success", "ended"),
        succeeded("worker-0 succeeded 0, ps-0 stopped 143"),
    ),
    "a member has left the result of a success in the lead's place": (
        ("gang_success", "ended", edit.result_moved("worker-0", to="ps-0"), edit.termination(exitCode=137)),
        succeeded("worker-0 succeeded 0, ps-0 stopped 143"),
    ),
    "one member has lost the lead, and another has heard of its success": (
        (
            "gang_member_fails",
            "ended",
            edit.termination(message="", exitCode=137),
            edit.termination("worker-1", message='{"state": "failed", "cause": "lost", "replicas": []}'),
            edit.termination("worker-2", message='{"state": "succeeded", "replicas": [["worker",0,3,"succeeded",0]]}'),
        ),
        succeeded("worker-0 succeeded 0, worker-1 succeeded 0, worker-2 succeeded 0"),
    ),
    "the lead's termination message is no result": (
        ("gang_success", "ended", edit.termination(message='{"state": "succ')),
        succeeded("worker-0 succeeded 0, ps-0 unknown"),
    ),
    "the lead's Job remembers a success": (
        ("gang_success", "pods removed"),
        succeeded("worker-0 succeeded 0, ps-0 unknown"),
    ),
    "a Job remembers its successes as a range": (
        ("gang_member_fails", "pods removed", edit.job_fields("status", completedIndexes="0-2")),
        succeeded("worker-0 succeeded 0, worker-1 unknown, worker-2 unknown"),
    ),
    "nothing remembers the outcome": (
        ("gang_success", "Jobs removed"),
        unknown("lost", NO_JOB, "worker-0 unknown, ps-0 unknown"),
    ),
    "a member has finished before the lead": (
        ("gang_success", "running", edit.exited("ps-0", 0), edit.later(100)),
        running("worker-0 running, ps-0 succeeded 0"),
    ),
    "one of three exits with 3": (
        ("gang_member_fails", "ended"),
        failed(
            "exit",
            "worker-1 exited with 3",
            "worker-0 stopped 143, worker-1 failed 3, worker-2 stopped 143",
            blamed="worker-1",
        ),
    ),
    "one of three failed, and the pods have gone": (
        ("gang_member_fails", "pods removed"),
        failed("lost", f"worker-0 {NO_POD}", "worker-0 failed, worker-1 stopped, worker-2 stopped"),
    ),
    "a member runs out of memory": (
        ("gang_member_out_of_memory", "ended"),
        failed(
            "memory",
            "ps-0 ran out of memory (128Mi); raise resources.memory",
            "worker-0 stopped 143, ps-0 failed 137",
            blamed="ps-0",
        ),
    ),
    "a member is evicted": (
        ("gang_member_evicted", "ended"),
        failed(
            "lost", "ps-0 was evicted: Eviction API: evicting", "worker-0 stopped 143, ps-0 failed 143", blamed="ps-0"
        ),
    ),
    "a member was evicted, and its pod has gone": (
        ("gang_member_evicted", "pod removed"),
        failed("lost", f"ps-0 {NO_POD}", "worker-0 stopped 143, ps-0 failed 143", blamed="ps-0"),
    ),
    "the lead's pod is deleted": (
        ("gang_lead_deleted", "ended", edit.deleted(seconds_before_exit=1)),
        failed("lost", DELETED, "worker-0 failed 143, ps-0 stopped 143"),
    ),
    "the lead's pod was deleted, and has gone": (
        ("gang_lead_deleted", "pod removed"),
        failed("lost", f"worker-0 {NO_POD}", "worker-0 failed, ps-0 stopped"),
    ),
    "the lead's agent is killed, and a member reports it": (
        ("gang_lead_killed", "ended"),
        failed("lost", "worker-0 was lost: its connection closed", "worker-0 failed 137, ps-0 stopped 143"),
    ),
    "the lead's agent is killed, and a member may still report it": (
        ("gang_lead_killed", "ended", PS_STILL_RUNS, edit.after_exit("worker-0", 19)),
        running("worker-0 failed 137, ps-0 running"),
    ),
    "the lead's agent is killed, and no member reports it in time": (
        ("gang_lead_killed", "ended", PS_STILL_RUNS, edit.after_exit("worker-0", 20)),
        failed("exit", "worker-0 exited with 137", "worker-0 failed 137, ps-0 stopped"),
    ),
    "the lead dies before a member has started": (
        ("gang_start_timeout", "waiting", edit.exited("worker-0", 137)),
        failed("exit", "worker-0 exited with 137", "worker-0 failed 137, ps-0 pending"),
    ),
    "a member's agent is killed, and the lead reports it": (
        ("gang_member_killed", "ended"),
        failed("lost", "ps-0 was lost: its connection closed", "worker-0 stopped 143, ps-0 failed 137", blamed="ps-0"),
    ),
    "a member's agent is killed, and the lead may still report it": (
        ("gang_member_killed", "ended", LEAD_STILL_RUNS, edit.after_exit("ps-0", 89)),
        running("worker-0 running, ps-0 failed 137"),
    ),
    "a member's agent is killed, and the lead does not report it in time": (
        ("gang_member_killed", "ended", LEAD_STILL_RUNS, edit.after_exit("ps-0", 90)),
        failed("exit", "ps-0 exited with 137", "worker-0 stopped, ps-0 failed 137", blamed="ps-0"),
    ),
    "a member reports a lost lead whose pod still seems to run": (
        (
            "gang_lead_killed",
            "ended",
            edit.role_as_in("worker", "gang_lead_killed", "running"),
            edit.after_exit("ps-0", 90),
        ),
        failed("lost", "worker-0 was lost: its connection closed", "worker-0 failed, ps-0 stopped 143"),
    ),
    "a member is killed before the lead has started": (
        ("gang_member_killed", "ended", LEAD_STILL_RUNS, edit.waiting(reason="ContainerCreating")),
        failed("exit", "ps-0 exited with 137", "worker-0 pending, ps-0 failed 137", blamed="ps-0"),
    ),
    "a member exits before it has met the lead": (
        ("gang_member_never_registers", "member ended"),
        failed("exit", "ps-0 exited with 2", "worker-0 stopped, ps-0 failed 2", blamed="ps-0"),
    ),
}

NO_IMAGE = Like("worker-0 cannot pull the image */absent:1 (*: not found); check its name and `pull_secrets`")
BARE_BACK_OFF = edit.waiting(reason="ImagePullBackOff", message="Back-off pulling image")
NO_CLAIM = "worker-0 needs the claim shared, which is not in team; see `yarnsubmit volume list`"
NO_VOLUME = "worker-0 needs the claim train-1.work, which gets no volume ({}); check its class and access mode"
SUSPENDED = "worker-0 waits, because its Job is suspended"
WEBHOOK_DOWN = 'Internal error occurred: failed calling webhook "policy.example.com"'

OBSTACLES = {
    "no node has room": (("unschedulable_until_timeout", "waiting"), pending(f"worker-0 {NO_GPUS}")),
    "replicas that wait alike share one reason": (
        ("unschedulable", "waiting"),
        pending(
            f"worker-0 {NO_GPUS} (likewise worker-1, worker-2, worker-3 and 1 more)",
            ", ".join(f"worker-{index} pending" for index in range(5)),
        ),
    ),
    "a fatal obstacle is named before one that may pass": (
        (
            "gang_success",
            "running",
            edit.waiting("worker-0", reason="CreateContainerError", message="context deadline exceeded"),
            edit.waiting("ps-0", reason="InvalidImageName", message="invalid reference format"),
        ),
        fatal("ps-0 cannot start: invalid reference format", "worker-0 pending, ps-0 pending"),
    ),
    "the registry lacks the image": (("missing_image", "pull failed"), fatal(NO_IMAGE)),
    "the kubelet backs off from a missing image": (("missing_image", "backing off"), fatal(NO_IMAGE)),
    "only an event says why the kubelet backs off": (("missing_image", "backing off", BARE_BACK_OFF), fatal(NO_IMAGE)),
    "that event may not be read": (
        ("missing_image", "backing off", BARE_BACK_OFF, edit.events_forbidden()),
        pending(Like("worker-0 cannot pull the image */absent:1 (Back-off pulling image); check *")),
    ),
    "the registry refuses the login": (
        ("registry_down", "waiting", edit.waiting(reason="ErrImagePull", message="failed to pull: 401 Unauthorized")),
        fatal(Like("worker-0 cannot pull the image localhost/absent:1 (failed to pull: 401 Unauthorized); check *")),
    ),
    "the registry is down": (
        ("registry_down", "waiting"),
        pending(Like("worker-0 cannot pull the image localhost/absent:1 (*connection refused); check *")),
    ),
    "a ConfigMap is missing": (
        ("missing_config_map", "waiting"),
        fatal('worker-0 cannot start: configmap "absent" not found'),
    ),
    "the kubelet is slow to read a ConfigMap": (
        ("missing_config_map", "waiting", edit.waiting(reason="CreateContainerConfigError", message="sync timed out")),
        pending("worker-0 cannot start: sync timed out"),
    ),
    "the runtime is slow": (
        ("success", "running", edit.waiting(reason="CreateContainerError", message="context deadline exceeded")),
        pending("worker-0 cannot start yet: context deadline exceeded"),
    ),
    "a Secret is missing": (
        ("missing_secret", "waiting", edit.later(2)),
        fatal(Like('worker-0 cannot start: *secret "absent" not found; make it, or correct the profile')),
    ),
    "the events of a new pod are not read": (("missing_secret", "waiting", edit.after_creation(1)), pending(STARTING)),
    "the newest event counts": (
        ("missing_secret", "waiting", edit.later(2), edit.last_event(reason="FailedAttachVolume", message="in use")),
        pending("worker-0 cannot start: in use"),
    ),
    "a claim is missing": (("missing_claim", "waiting"), fatal(NO_CLAIM)),
    "a claim is being deleted": (
        (
            "unschedulable_until_timeout",
            "waiting",
            edit.claim_fields("metadata", deletionTimestamp="2026-01-01T00:00:00Z"),
        ),
        fatal(NO_CLAIM),
    ),
    "a claim has lost its volume": (
        ("unschedulable_until_timeout", "waiting", edit.claim_fields("status", phase="Lost")),
        fatal("worker-0 needs the claim shared, which has lost its volume"),
    ),
    "a claim waits for its first consumer": (
        ("unschedulable_until_timeout", "waiting", edit.claim_fields("status", phase="Pending")),
        pending(f"worker-0 {NO_GPUS}"),
    ),
    "the storage class lacks the access mode": (
        ("claim_without_volume", "waiting"),
        fatal(Like(NO_VOLUME.format("*access mode not supported"))),
    ),
    "the provisioner is busy": (
        ("claim_without_volume", "waiting", edit.event_message("ProvisioningFailed", "rate limit exceeded")),
        pending(NO_VOLUME.format("rate limit exceeded")),
    ),
    "the quota is in use": (
        ("quota_in_use", "waiting"),
        pending(Like("worker-1 waits for quota (exceeded quota: *)"), "worker-0 running, worker-1 pending"),
    ),
    "the whole quota is too small": (
        ("quota_too_small", "waiting"),
        fatal(Like("worker-0 asks for more than the whole quota (*limited: requests.memory=100Mi); ask for less")),
    ),
    "the API server refuses the pod": (
        ("pod_refused", "waiting"),
        fatal(Like('worker-0 is refused a pod: error looking up *: serviceaccount "trainer" not found')),
    ),
    "an admission webhook is down": (
        ("pod_refused", "waiting", edit.event_message("FailedCreate", f"Error creating: {WEBHOOK_DOWN}")),
        pending(f"worker-0 is refused a pod: {WEBHOOK_DOWN}"),
    ),
    "the Job is in a queue": (("queued", "waiting"), pending("worker-0 waits in the queue ml")),
    "the Job is suspended": (("suspended", "before it started"), pending(SUSPENDED)),
    "the Job is suspended after it has started": (
        ("suspended", "after it started"),
        pending(
            SUSPENDED,
            cause="lost",
            fatal="the Job of worker-0 was suspended after it had started, and would run again from the start",
        ),
    ),
}

WITH_TENSORBOARD = "worker-0 running, tensorboard-0 running"

TENSORBOARD = {
    "it has a node port": (
        ("tensorboard", "serving"),
        running(WITH_TENSORBOARD, tensorboard=Like("http://10.200.0.1?:3????/")),
    ),
    "it has only a cluster address": (
        ("tensorboard", "serving", edit.service("ClusterIP")),
        running(WITH_TENSORBOARD, tensorboard="http://train-1--tensorboard.team.svc:6006/"),
    ),
    "its load balancer has a name": (
        ("tensorboard", "serving", edit.service("LoadBalancer", {"hostname": "lb.example.com"})),
        running(WITH_TENSORBOARD, tensorboard="http://lb.example.com:6006/"),
    ),
    "its load balancer has an IPv6 address": (
        ("tensorboard", "serving", edit.service("LoadBalancer", {"ip": "2001:db8::1"})),
        running(WITH_TENSORBOARD, tensorboard="http://[2001:db8::1]:6006/"),
    ),
    "its load balancer is not ready": (
        ("tensorboard", "serving", edit.service("LoadBalancer")),
        running(WITH_TENSORBOARD),
    ),
    "its Service has gone": (("tensorboard", "serving", edit.without("services")), running(WITH_TENSORBOARD)),
    "its crash does not fail the job": (
        ("tensorboard", "serving", edit.exited("tensorboard-0", 1), edit.later(100)),
        running("worker-0 running, tensorboard-0 failed 1"),
    ),
    "the job does not wait for it": (
        ("tensorboard_unschedulable", "running"),
        running("worker-0 running, tensorboard-0 pending", warnings=[f"tensorboard-0 {NO_GPUS}"]),
    ),
    "it ends with the job": (("tensorboard", "ended"), succeeded("worker-0 succeeded 0, tensorboard-0 stopped 143")),
}

GIVEN_UP = "and Kubernetes does not replace it any more"
RESTARTS = {
    "a lead that is being replaced is not late": (
        ("restarts_lead_evicted", "lead gone"),
        running("worker-0 pending, ps-0 running"),
    ),
    "its replacement succeeds": (
        ("restarts_lead_evicted", "ended"),
        succeeded("worker-0 succeeded 0, ps-0 succeeded 0"),
    ),
    "its Jobs are deleted meanwhile": (
        ("restarts_lead_evicted", "lead gone", edit.without("jobs", "pods")),
        unknown("lost", NO_JOB, "worker-0 unknown, ps-0 unknown"),
    ),
    "one failed pod decides nothing": (("restarts_never_start", "failed once"), running("worker-0 failed 2")),
    "the Job gives up": (
        ("restarts_never_start", "ended"),
        failed("exit", f"worker-0 exited with 2, {GIVEN_UP}", "worker-0 failed 2"),
    ),
}

TABLES = {
    "restarts": RESTARTS,
    "submission": SUBMISSION,
    "one replica": ONE_REPLICA,
    "disruption": DISRUPTIONS,
    "timeout": TIMEOUTS,
    "gang": GANGS,
    "obstacle": OBSTACLES,
    "TensorBoard": TENSORBOARD,
}
ROWS = {f"{topic}: {name}": row for topic, table in TABLES.items() for name, row in table.items()}


def recorded(scenario, name, *edits):
    moment = Moment(scenario, name)
    for change in edits:
        change(moment)
    return moment


@pytest.mark.parametrize(("source", "expected"), ROWS.values(), ids=ROWS)
def test_verdict(source, expected):
    assert vars(replay(recorded(*source))) == vars(expected)


def test_a_member_that_left_no_trace_is_timed_from_when_the_client_first_missed_it():
    def after(*delays):
        return replay(*(recorded("gang_success", "running", edit.without_role("ps"), edit.later(by)) for by in delays))

    assert after(200) == after(200, 289) == running("worker-0 running, ps-0 unknown")
    assert after(200, 290) == failed("lost", f"ps-0 {NO_POD}", "worker-0 stopped, ps-0 failed", blamed="ps-0")


def test_a_live_attempt_is_timed_until_now_and_an_ended_one_until_its_exit():
    live, _ = observe(recorded("success", "running", edit.after_creation(42)))
    assert (live["seconds"], live["native_id"]) == (42, "train-1")

    moment = recorded("success", "ended", edit.later(3600))
    created = seconds(moment.job()["metadata"]["creationTimestamp"])
    finished = seconds(moment.container()["state"]["terminated"]["finishedAt"])
    assert observe(moment)[0]["seconds"] == finished - created


def test_each_replica_names_its_pod_and_its_node():
    moment = recorded("gang_member_fails", "ended")
    pods = [moment.pod(f"worker-{index}") for index in range(3)]
    shown = [(replica["native_id"], replica["node"]) for replica in observe(moment)[0]["replicas"]]
    assert shown == [(pod["metadata"]["name"], pod["spec"]["nodeName"]) for pod in pods]


def test_every_scenario_is_recorded_and_used():
    used = {source[0] for source, _ in ROWS.values()}
    assert set(SCENARIOS) == {path.stem for path in RECORDINGS.iterdir()} == used
