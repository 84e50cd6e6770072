"""The protocol of `restarts` under simulated faults. tests/long_jobs/simulation/cluster.py has the promises."""

from collections import Counter

import pytest

from tests.long_jobs.simulation.cluster import Cluster
from tests.long_jobs.simulation.storage import SimulatedArtifacts
from yarnsubmit.agent.recovery.journal import Journal
from yarnsubmit.agent.recovery.leases import Leases

RUNS_PER_TEST = 250
SHARES = [0, *(pytest.param(share, marks=pytest.mark.release) for share in range(1, 40))]


def run_all(seeds):
    return Counter(Cluster(seed).run()["cause"] for seed in seeds)


@pytest.mark.parametrize("share", SHARES)
def test_generations_never_overlap_no_old_one_writes_and_every_run_ends(share):
    causes = run_all(range(share * RUNS_PER_TEST, (share + 1) * RUNS_PER_TEST))
    assert causes[None] > RUNS_PER_TEST / 2 and causes["lost"]


def test_a_run_can_be_repeated_exactly():
    first, second = Cluster(7), Cluster(7)
    assert first.run()["reason"] == second.run()["reason"]
    assert first.world.trace == second.world.trace


def append_regardless(journal, retry_for, **changes):
    while not APPEND(journal, retry_for, **changes):
        state = journal.state
        journal.refresh()
        journal.state = state
    return True


def take_over_without_fence(artifacts, term):
    artifacts._term = term
    artifacts._server.staging_folders.add(term)


APPEND = Journal.append
BREAKS = {
    "no wait for a lost member": (Leases, "end_of", lambda *_: 0),
    "no wait for a lost lead": (Leases, "end_of_predecessors", lambda *_: 0),
    "no lease for the lead": (Leases, "own_seconds_left", 10**6),
    "no fence for the journal": (Journal, "append", append_regardless),
    "no fence for saves": (SimulatedArtifacts, "take_over", take_over_without_fence),
}


@pytest.mark.release
@pytest.mark.parametrize("name", BREAKS)
def test_it_notices_when_a_safeguard_is_taken_out(name, monkeypatch):
    monkeypatch.setattr(*BREAKS[name])
    with pytest.raises(
        AssertionError,
        match=r"has started beside|has saved|different saves|two results|after the result|old generation",
    ):
        run_all(range(3000))
