"""A Job that Kueue preempts, on edited recordings."""

from tests.verdicts.kubernetes.replay import RUN, Moment, replay

PREEMPTED = "worker-0 was preempted after it had started"


def after_first_pod(moment, name="train-1-worker-0-first"):
    moment.record[f"{RUN}.first-pod.json"] = {"pod": name}
    return moment


def suspended_as_by_kueue():
    moment = Moment("success", "running")
    moment.job()["spec"]["suspend"] = True
    moment.job()["status"], moment.objects["pods"] = {}, []
    return moment


def test_a_client_that_has_seen_the_start_takes_a_later_suspension_for_a_loss():
    running = Moment("success", "running")
    running.job()["metadata"]["labels"]["kueue.x-k8s.io/queue-name"] = "ml"
    assert replay(suspended_as_by_kueue()).state == "pending"
    verdict = replay(running, suspended_as_by_kueue())
    assert (verdict.state, verdict.final, verdict.cause) == ("failed", True, "lost")
    assert verdict.reason.startswith(PREEMPTED)


def test_a_second_pod_that_runs_ends_the_attempt_and_the_first_does_not():
    moment = Moment("success", "running")
    assert replay(after_first_pod(moment, moment.pod()["metadata"]["name"])).state == "running"
    assert replay(after_first_pod(moment)).reason.startswith(PREEMPTED)


def test_a_second_pod_that_has_succeeded_is_a_success_that_says_so():
    verdict = replay(after_first_pod(Moment("success", "ended")))
    assert (verdict.state, verdict.reason) == (
        "succeeded",
        "it was preempted, and then ran a second time from the start",
    )
