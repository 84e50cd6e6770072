"""A `delete` can come between any two requests of another client, which must not take its effect for an outcome."""

import pytest

from tests.memory.cluster import CLUSTERS
from tests.runner.simulation import PLANS, SimulatedCluster
from yarnsubmit.errors import NotFoundError

ENOUGH_FOR_TWO_POLLS = 12


def overtaken(monkeypatch, plan, command, requests):
    """Return a client that has paused after so many requests about a live job, while the run was deleted."""
    cluster = SimulatedCluster(PLANS[plan])
    monkeypatch.setitem(CLUSTERS, cluster.name, cluster)
    client = cluster.begin("submit")
    while not any(key.endswith("launched.json") for key in cluster.store.keys(cluster.plan.name)):
        client.step()
    if command != "submit":
        client.step("killed")
        client = cluster.begin(command)
    for _ in range(requests):
        if client.waits_for:
            client.step()
    assert cluster.run_to_end(cluster.begin("delete"), jobs=None).error is None
    cluster.forget_ended_jobs()
    cluster.run_to_end(client, jobs=None)
    assert len(cluster.history) == 1
    return client


@pytest.mark.parametrize("plan", PLANS)
@pytest.mark.parametrize("command", ["submit", "wait", "stop", "status"])
def test_a_run_that_is_deleted_at_any_moment_is_reported_as_stopped(monkeypatch, plan, command):
    clients = [overtaken(monkeypatch, plan, command, requests) for requests in range(ENOUGH_FOR_TWO_POLLS)]
    assert all(client.state or isinstance(client.error, NotFoundError) for client in clients)
    states = {client.state.status.state for client in clients if client.state and client.state.seen.final}
    assert states == {"stopped"}
