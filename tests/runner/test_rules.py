"""Single rules of the runner. A `Run` that a test holds on to stands for a client that has read the record earlier."""

from collections import Counter
from itertools import count

import pytest

from tests.memory.cluster import CLUSTERS, Cluster
from tests.memory.profile import MemoryProfile
from tests.memory.target import MemoryTarget
from tests.runner.simulation import PLANS, RUN, Silent
from yarnsubmit.context import Clock, Context
from yarnsubmit.errors import ConflictError, RefusedError
from yarnsubmit.model.plan import Plan, Role, Step
from yarnsubmit.model.record import EndRequest
from yarnsubmit.model.status import Cause, Observation
from yarnsubmit.runner import attempts, index
from yarnsubmit.runner.advance import record_outcome, refresh
from yarnsubmit.runner.remove import prune
from yarnsubmit.runner.stop import abort, state_after_deletion, stop
from yarnsubmit.runner.submit import SubmitOptions, submit_plan
from yarnsubmit.targets.base import NotLaunched


@pytest.fixture
def target(monkeypatch):
    monkeypatch.setitem(CLUSTERS, "plain", Cluster())
    now = count(1000).__next__
    clock = Clock(now=now, monotonic=now, sleep=lambda _: None)
    return MemoryTarget(MemoryProfile(target="memory", cluster="plain"), Context(Silent(), clock, {}))


def start(target, plan=PLANS["single"], previous=None):
    return attempts.start(target, attempts.claim_first(target, plan, previous, (), {}), claimed=True)


def ended(state):
    return Observation(state=state, final=True)


def finish(target, run, state):
    target.cluster.history[-1].end(ended(state))
    return refresh(target, run)


def rerun(target):
    return submit_plan(target, PLANS["single"], None, SubmitOptions(rerun=True), None)


def test_a_stop_that_was_recorded_after_the_record_was_read_gives_the_reason(target):
    run = start(target, PLANS["pipeline"])
    target.records.of(run).add("stop", EndRequest(reason="it is too slow"))
    state = finish(target, run, "failed")
    assert (state.seen.state, state.seen.reason, state.over) == ("stopped", "it is too slow", True)


def test_an_aborted_attempt_has_failed_for_the_clients_reason(target):
    seen = abort(target, start(target), Cause.START_TIMEOUT, "no room").seen
    assert (seen.state, seen.cause, seen.reason) == ("failed", Cause.START_TIMEOUT, "no room")


def test_a_success_whose_output_was_lost_is_unknown(target):
    step = Step(roles=(Role(name="worker"),), outputs=("model",))
    run = start(target, Plan(name=RUN, job="job", run_id="r", steps=(step,)))
    assert finish(target, run, "succeeded").status.state == "unknown"


@pytest.mark.parametrize(
    ("recorded", "seen"),
    [("failed", "succeeded"), ("succeeded", "failed"), ("succeeded", "stopped"), ("succeeded", "unknown")],
)
def test_an_outcome_that_was_recorded_after_the_record_was_read_counts(target, recorded, seen):
    run = start(target)
    record_outcome(target, run, ended(recorded))
    assert finish(target, run, seen).status.state == recorded


def test_the_outcome_of_a_later_run_of_the_same_name_does_not_count(target):
    run = start(target)
    target.cluster.history[0].end(ended("failed"))
    target.records.of(run).remove()
    finish(target, start(target), "succeeded")
    status = refresh(target, run).status
    assert (status.state, status.reason) == ("stopped", "it was deleted")


def test_each_step_has_its_own_retries(target):
    run = start(target, PLANS["pipeline"])
    for state in ("failed", "succeeded"):
        run = attempts.start(target, attempts.claim_next(target, finish(target, run, state).run), claimed=True)
    assert run.step.name == "two"
    assert finish(target, run, "failed").retry_due


def test_what_outlives_a_failure_is_stopped_before_the_retry(target):
    attempts.claim_next(target, record_outcome(target, start(target, PLANS["pipeline"]), ended("failed")))
    assert target.cluster.history[0].outcome.state == "stopped"


def test_a_first_attempt_that_the_cluster_refuses_leaves_no_record(target, monkeypatch):
    def refuse(run, *, claimed):
        raise NotLaunched(RefusedError("the queue is closed"))

    monkeypatch.setattr(target, "launch", refuse)
    with pytest.raises(RefusedError, match="the queue is closed"):
        start(target)
    assert target.records.latest(RUN) is None


def test_a_run_that_is_being_removed_is_not_run_again(target):
    assert target.records.claim_removal(finish(target, start(target), "failed").run, 1)
    with pytest.raises(ConflictError, match="is being deleted"):
        rerun(target)


def test_a_run_that_may_have_succeeded_runs_again_only_after_a_stop(target):
    run = finish(target, start(target), "unknown").run
    with pytest.raises(ConflictError, match="may have succeeded"):
        rerun(target)
    assert stop(target, run, "it was given up").status.state == "stopped"
    assert rerun(target).run.attempt.number == 2


def test_a_rerun_that_another_overtakes_attaches_even_if_that_one_has_failed(target, monkeypatch):
    previous = finish(target, start(target), "failed").run
    monkeypatch.setattr(target, "stage", lambda *_: finish(target, start(target, previous=previous), "failed"))
    assert rerun(target).status.state == "failed"
    assert len(target.cluster.history) == 2


def test_prune_spares_a_young_run_and_a_dry_run_removes_nothing(target):
    finish(target, start(target), "succeeded")
    assert prune(target, 600) == []
    assert prune(target, 0, dry_run=True) == [RUN]
    assert target.records.latest(RUN)


def test_a_job_whose_record_has_gone_is_stopped(target):
    run = start(target)
    target.records.of(run).remove()
    assert state_after_deletion(target, run).seen.reason == "it was deleted"
    assert target.cluster.history[0].outcome.state == "stopped"


@pytest.mark.parametrize("can_record", [True, False])
def test_only_a_recorded_outcome_is_cached_but_either_run_can_be_pruned(target, monkeypatch, can_record):
    start(target)
    monkeypatch.setattr(target, "observe", lambda run: ended("failed"))
    cached = []
    monkeypatch.setattr(target.records.store, "write_index", cached.append)
    create = target.records.store.create

    def create_unless_refused(run, key, data):
        if key.endswith("outcome.json") and not can_record:
            raise RefusedError("the quota is exceeded")
        return create(run, key, data)

    monkeypatch.setattr(target.records.store, "create", create_unless_refused)
    assert prune(target, -100) == [RUN]  # it ends only when prune first looks at it
    assert any(RUN.encode() in index for index in cached) == can_record


def test_runs_that_are_read_in_threads_are_listed_as_those_that_are_not(target):
    store = target.records.store
    for number in range(230):
        run = start(target, PLANS["single"].with_name(f"run-{number}"))
        record_outcome(target, run, ended("failed" if number % 3 else "succeeded"))
    store.make("damaged")
    store.create("damaged", run.key("attempt"), b"{")
    index.entries(target)  # this releases them
    one_by_one = index.entries(target)
    store.parallel_reads = 8
    assert index.entries(target) == one_by_one
    assert Counter(entry.status.state for entry in one_by_one) == {"succeeded": 77, "failed": 153, "unknown": 1}
