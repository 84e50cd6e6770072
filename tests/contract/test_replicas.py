"""Replicas start together, fail fast and end by themselves, with no client alive."""

import json
import os
import signal
from contextlib import suppress

import pytest

from tests.sites import UNTIL_GO, everywhere, on, on_each_target, replicas
from tests.testbed import processes

ME = "$YARNSUBMIT_ROLE-$YARNSUBMIT_INDEX"
ARRIVE = f'printf %s "$TF_CONFIG" > "$SHARED/.{ME}"; chmod a+r "$SHARED/.{ME}"; mv "$SHARED/.{ME}" "$SHARED/{ME}"; '


def pids_of(site, replica):
    role, _, index = replica.partition("-")
    marks = f"YARNSUBMIT_ROLE={role}\0", f"YARNSUBMIT_INDEX={index}\0"
    return [pid for pid in site.processes() if all(mark in processes.read(pid, "environ") for mark in marks)]


@everywhere
@pytest.mark.release_on("yarn-docker", "yarn-3.1.1")
def test_the_chiefs_exit_ends_the_others_and_all_agree_on_the_cluster(site):
    others = ["worker-0", "worker-1", "ps-0", "evaluator-0"]
    roles = {
        "chief": {"command": ARRIVE + UNTIL_GO + "; echo done"},
        "worker": {"replicas": 2},
        "ps": {},
        "evaluator": {"command": ARRIVE + UNTIL_GO + '; sleep 2; touch "$SHARED/evaluated"'},
    }
    site.submit(site.job(ARRIVE + "sleep 600", roles=roles), "--detach")
    site.await_files("chief-0", *others)
    (site.shared / "go").touch()
    site.await_nothing_left()

    status = site.status()
    assert (status["state"], replicas(status)["chief-0"]) == ("succeeded", ("succeeded", 0))
    assert [replicas(status)[name][0] for name in others] == ["stopped", "stopped", "stopped", "succeeded"]
    assert (site.shared / "evaluated").exists()

    configs = {name: json.loads(site.read(name)) for name in ("chief-0", *others)}
    cluster = configs["chief-0"]["cluster"]
    assert {role: len(addresses) for role, addresses in cluster.items()} == {"chief": 1, "worker": 2, "ps": 1}
    for name, config in configs.items():
        assert f"{config['task']['type']}-{config['task']['index']}" == name
        assert ("evaluator" in config["cluster"]) == (name == "evaluator-0")
        assert {role: config["cluster"][role] for role in cluster} == cluster


@everywhere
@pytest.mark.release_on("yarn-docker")
def test_a_failing_worker_ends_its_peers_within_five_seconds(site):
    fail = f'{UNTIL_GO}; echo the cause >&2; date +%s.%N > "$SHARED/failed"; chmod a+r "$SHARED/failed"; exit 3'
    beat = f'while date +%s.%N >> "$SHARED/beat-{ME}"; do sleep 0.1; done'
    command = f"umask 022; echo I am {ME}; {ARRIVE}if [ {ME} = worker-1 ]; then {fail}; fi; {beat}"
    site.submit(site.job(command, replicas=3), "--detach")
    site.await_files("worker-0", "worker-1", "worker-2")
    (site.shared / "go").touch()
    site.await_nothing_left()

    result = site.run("wait", site.name, "-o", "json", "--logs-dir", "saved").expect(1)
    assert result.json["reason"] == "worker-1 exited with 3"
    assert [state for state, _ in replicas(result.json).values()] == ["stopped", "failed", "stopped"]
    assert result.err.endswith("  the cause\n")
    for peer in ("worker-0", "worker-2"):
        assert float(site.read(f"beat-{peer}").split()[-1]) - float(site.read("failed")) < 5
        assert f"I am {peer}\n" in (site.folder / f"saved/{peer}.stdout.log").read_text()
    assert "[worker-2] I am worker-2\n" in site.logs()
    assert site.logs("--replica", "worker-0").startswith("I am worker-0\n")


@everywhere
@pytest.mark.parametrize("victim", ["worker-0", "worker-1"], ids=["lead", "member"])
@pytest.mark.release_on("yarn-3.1.1", "yarn-docker")
def test_a_replica_killed_with_its_agent_ends_the_job(site, victim):
    site.submit(site.job(ARRIVE + "exec sleep 600", replicas=2), "--detach")
    site.await_files("worker-0", "worker-1")
    doomed = pids_of(site, victim)
    for pid in doomed:  # frozen first, so that none can report on another
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGSTOP)
    processes.kill(doomed)
    site.await_nothing_left()
    status = site.wait(1)
    assert (status["state"], status["failed_replica"]) == ("failed", victim)


@on_each_target
def test_two_jobs_share_a_node_without_a_port_clash(site):
    site.write(
        "src/serve.py",
        "import json, os, socket, time\n"
        "config = json.loads(os.environ['TF_CONFIG'])\n"
        "mine = config['cluster']['worker'][config['task']['index']]\n"
        "server = socket.create_server(('', int(mine.rpartition(':')[2])))\n"
        "open(os.path.join(os.environ['SHARED'], mine), 'w').close()\n"
        "while len(os.listdir(os.environ['SHARED'])) < 4: time.sleep(0.1)\n"
        "for peer in config['cluster']['worker']: socket.create_connection(tuple(peer.split(':'))).close()\n"
        "for peer in config['cluster']['worker']: server.accept()\n",
    )
    one_node = {"memory": 256, "gpus": 1}  # only one has GPUs
    job = site.job("python3 serve.py", code="src", replicas=2, resources=one_node)
    clients = [site.start("submit", job, "--run-id", run, "-o", "json") for run in "ab"]
    statuses = [site.finish(client).expect(0).json for client in clients]
    assert len({replica["node"] for status in statuses for replica in status["replicas"]}) == 1
    assert len(list(site.shared.iterdir())) == 4


@on("local")
def test_pytorch_replicas_get_their_ranks(site):
    command = 'echo "$RANK of $WORLD_SIZE, $PET_NPROC_PER_NODE each, at $MASTER_ADDR:$MASTER_PORT ${TF_CONFIG-}"'
    site.submit(site.job(command, framework="pytorch", replicas=2, resources={"gpus": 4}))
    first, second = site.logs().splitlines()
    assert first.startswith("[worker-0] 0 of 2, 4 each, at 127.0.0.1:")
    assert second == first.replace("[worker-0] 0", "[worker-1] 1")
