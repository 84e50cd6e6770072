"""Ends that only a cluster can bring about are told apart, also when nobody was watching."""

import pytest

from tests.sites import YARN, on, replicas
from tests.testbed import processes
from tests.testbed.system import wait_for

both_versions = on("yarn-3.4.2", "yarn-3.1.1")
STARTED = 'echo working; touch "$SHARED/$YARNSUBMIT_ROLE-$YARNSUBMIT_INDEX"; '
NOWHERE = {"memory": 256, "gpus": 1, "extra": {"example.com/fpga": 1}}  # no node has both
GREEDY = "python3 -c 'import time; hoard = b\"x\" * 400_000_000; time.sleep(600)'"


@both_versions
@pytest.mark.release_on("yarn-3.1.1")
def test_success_and_failure_are_told_from_aggregated_logs(site):
    job = site.job("echo code ${{ params.code }}; exit ${{ params.code }}", params={"code": 0})
    for code in (0, 3):
        site.submit(job, "--detach", "--run-id", code, "--set", f"code={code}")
    wait_for("both", lambda: [app["logAggregationStatus"] for app in site.apps()] == ["SUCCEEDED"] * 2, 300, pause=2)
    assert replicas(site.wait(0, f"{site.name}-0")) == {"worker-0": ("succeeded", 0)}
    assert replicas(site.wait(1, f"{site.name}-3")) == {"worker-0": ("failed", 3)}
    assert site.logs() == site.logs("--tail", "5") == "code 3\n"


@both_versions
@pytest.mark.parametrize("answer", [None, 0, pytest.param(1, marks=pytest.mark.release)])
def test_a_memory_kill(site, answer):
    trap = "" if answer is None else f"trap 'exit {answer}' TERM; "
    site.submit(site.job(STARTED + trap + GREEDY + " & wait $!"), "--detach")
    site.await_nothing_left()
    status = site.wait(1)
    assert status["reason"] == "worker-0 was killed for using more than its 256Mi of memory; raise resources.memory"
    assert site.logs().startswith("working\n")


@both_versions
@pytest.mark.parametrize("victim", [0, 1], ids=["lead", "member"])
@pytest.mark.release_on("yarn-3.1.1")
def test_a_memory_kill_among_several_replicas(site, victim):
    status = site.submit(site.job(f'[ "$YARNSUBMIT_INDEX" != {victim} ] || {GREEDY}; sleep 600', replicas=2), code=1)
    assert status["reason"].startswith(f"worker-{victim} was killed for using more than its 256Mi of memory")
    site.await_nothing_left()


@both_versions
def test_a_killed_application_master(site):
    app_id = site.submit(site.job(STARTED + 'echo ran >> "$SHARED/runs"; sleep 600'), "--detach")["native_id"]
    site.await_files("runs")
    processes.kill(site.master_pids(app_id))
    site.await_nothing_left()
    status = site.wait(1)
    assert (status["state"], status["reason"]) == ("failed", "the application master was killed (exit 137)")
    assert site.read("runs") == "ran\n"
    assert "working\n" in site.logs()


@on("yarn-3.1.1")
@pytest.mark.release
def test_logs_that_yarn_has_lost_are_not_taken_for_empty_ones(site):
    app_id = site.submit(site.job(STARTED + "sleep 600"), "--detach")["native_id"]
    site.await_files("worker-0")
    processes.kill(site.master_pids(app_id))
    wait_for("its logs", lambda: site.apps()[-1]["logAggregationStatus"] == "SUCCEEDED", 300, pause=2)
    site.cluster.webhdfs("DELETE", f"/tmp/logs/alice/logs/{app_id}", "op=DELETE&recursive=true")
    assert site.wait(1)["reason"] == "the application master was killed (exit 137)"
    said = site.run("logs", site.name).expect(5).err
    assert "only the application master's log names the container of worker-0" in said
    assert "no aggregated log of this container is under /tmp/logs" in said


@both_versions
@pytest.mark.release_on("yarn-3.1.1")
def test_a_stop_through_yarn_itself_is_no_success(site):
    name = site.submit(site.job(STARTED + "sleep 600"), "--detach")["name"]
    site.await_files("worker-0")
    assert site.cluster.rest("PUT", f"/app/v1/services/{name}", json={"state": "STOPPED"})[0] == 200
    site.await_nothing_left()
    assert site.wait(1)["state"] == "stopped"


@on(*YARN)
@pytest.mark.release_on("yarn-3.1.1", "yarn-docker")
def test_a_replica_that_never_starts_frees_the_others(site):
    roles = {"chief": {}, "worker": {}, "ps": {"resources": NOWHERE}}
    site.submit(site.job(STARTED + "sleep 600", roles=roles, start_timeout="25s"), "--detach")
    site.await_nothing_left()
    status = site.wait(1)
    assert status["state"] == "failed"
    assert "ps-0" in status["reason"] and "start" in status["reason"]
    assert not list(site.shared.iterdir())  # no command ran without the others


@on("yarn-3.4.2")
def test_a_waiting_client_enforces_the_start_timeout_and_says_what_was_missing(site):
    result = site.run("submit", site.job("true", resources=NOWHERE, start_timeout="30s"), "-o", "json").expect(1)
    assert result.json["reason"].startswith("it did not start within 30s (start_timeout): ")
    assert result.json["state"] == "failed"
    assert not site.live_apps()


@on(*YARN)
@pytest.mark.exclusive
@pytest.mark.release_on("yarn-3.1.1", "yarn-docker")
def test_a_dead_node_manager_ends_the_job(site):
    """Its containers live on, but YARN gives them up. The master must be on the other node to tell."""
    roles = {"chief": {"resources": {"gpus": 1}}, "worker": {"resources": {"extra": {"example.com/fpga": 1}}}}
    site.submit(site.job(STARTED + "sleep 600", roles=roles), "--detach")
    site.await_files("chief-0", "worker-0")
    master_node = site.apps()[-1]["amHostHttpAddress"].partition(".")[0]
    node, victim = ("node2", "chief-0") if master_node == "node1" else ("node1", "worker-0")
    site.cluster.kill(node)
    site.await_nothing_left()
    status = site.status()
    assert (status["state"], status["failed_replica"]) == ("failed", victim)
