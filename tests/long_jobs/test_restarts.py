"""`restarts` on the real targets, with no client alive."""

import pytest

from tests.long_jobs.support import BEGIN, await_good_save, causes, replica_of, take_container
from tests.sites import UNTIL_GO, on, on_each_target
from tests.testbed import processes
from tests.testbed.hadoop.docker import THIN_IMAGE
from tests.testbed.system import wait_for

AT_ONCE = {"limit": 2, "delay": "0s"}
CRASH_LOSS_HANG = (
    BEGIN
    + """
case $YARNSUBMIT_RESTART in
0) echo good > state; until [ -e "$SHARED/go" ]; do echo working; sleep 0.5; done
   printf hal > state; [ $me = worker-0 ] || exit 3; sleep 600;;
1) while :; do echo working; sleep 0.5; done;;
2) exec python3 -c 'import time; (lambda: time.sleep(600))()';;
3) [ $me = worker-1 ] || echo "generation=$YARNSUBMIT_RESTART" > "$YARNSUBMIT_OUTPUT";;
esac"""
)


def survive_a_crash_a_lost_lead_and_a_hang(site, **keys):
    keys |= {"artifacts": ["state"], "save_every": "1s", "outputs": ["generation"], "idle_timeout": "8s"}
    site.submit(site.job(CRASH_LOSS_HANG, replicas=2, restarts=AT_ONCE, **keys), "--detach")
    await_good_save(site, "good\n")
    containers = [replica["native_id"] for replica in site.status()["replicas"]]
    (site.shared / "go").touch()
    site.await_files("seen-worker-0-1", "seen-worker-1-1")
    assert wait_for("the restart in the status", lambda: causes(site.status()), pause=1) == [("exit", "worker-1")]
    take_container(site, "worker-0")
    site.await_files("seen-worker-0-3")
    site.await_nothing_left()

    status = site.wait(0)
    assert (status["attempt"], status["restarts"], status["outputs"]) == (1, 3, {"generation": "3"})
    lost = "signal" if site.target == "kubernetes" else "lost"
    assert causes(status) == [("exit", "worker-1"), (lost, "worker-0"), ("hang", None)]
    assert {site.read(f"seen-worker-{index}-{number}") for index in (0, 1) for number in (1, 2, 3)} == {"good\n"}
    assert not (site.shared / "overlap").exists()
    kept = [replica["native_id"] == before for replica, before in zip(status["replicas"], containers, strict=True)]
    assert kept == [site.target == "local", True]
    assert all(replica["usage"]["peak_memory_bytes"] > 2**20 for replica in status["replicas"])
    logs = site.logs()
    assert logs.count("line 1 in <lambda>") == 2
    assert ("[worker-0] generation 0" in logs) == (site.target != "kubernetes")  # An evicted pod's log goes with it.
    if site.target == "yarn":
        assert [app["finalStatus"] in ("SUCCEEDED", "ENDED") for app in site.apps()] == [True]


@on_each_target
@pytest.mark.release_on("kubernetes")
def test_a_job_survives_a_crash_a_lost_lead_and_a_hang(site):
    survive_a_crash_a_lost_lead_and_a_hang(site)


@on("yarn-3.1.1", "yarn-docker", "yarn-secure")
@pytest.mark.release
def test_the_same_on_the_other_clusters(site):
    survive_a_crash_a_lost_lead_and_a_hang(site, image=THIN_IMAGE if site.cluster.docker else None)


def fail_every_time(site):
    script = BEGIN + "[ $me = worker-1 ] || sleep 600; exit $((3 + YARNSUBMIT_RESTART))"
    site.submit(site.job(script, replicas=2, restarts=AT_ONCE | {"max_losses": 0}), "--detach")
    site.await_files("seen-worker-1-2")
    site.await_nothing_left()
    if site.target == "yarn":
        assert [app["finalStatus"] for app in site.apps()] == ["FAILED"]
    if site.target == "kubernetes":
        endings = {
            job["metadata"]["name"][-4:]: job["status"]["conditions"][-1]["type"] for job in site.objects("jobs")
        }
        assert (endings["rker"], len(site.objects("pods"))) == ("Failed", 2)
    status = site.wait(1)
    assert status["reason"] == (
        "worker-1 exited with 5, and restarts.limit (2) is used up; the first failure was: worker-1 exited with 3"
    )
    assert (status["restarts"], status["failed_replica"]) == (2, "worker-1")
    assert len(list(site.shared.glob("seen-*"))) == 6
    # YARN has replaced the lead since, with containers that have run nothing.
    assert site.logs().count("generation 2") == 2


@on("local", "kubernetes")
@pytest.mark.release_on("kubernetes")
def test_a_job_that_always_fails_ends_by_itself_and_the_cluster_agrees(site):
    fail_every_time(site)


@on("yarn-3.4.2", "yarn-3.1.1")
@pytest.mark.release
@pytest.mark.exclusive  # Another test's `list` would kill the application.
def test_yarn_gives_up_such_a_job_by_itself(site):
    fail_every_time(site)


@on("yarn-3.4.2", "kubernetes")
@pytest.mark.release
def test_a_memory_kill_counts_against_the_limit(site):
    hog = "python3 -c 'import time; kept = b\"x\" * 2**29; time.sleep(600)'"
    status = site.submit(site.job(hog, restarts={"limit": 1, "delay": "0s"}), code=1)
    assert causes(status) == [("memory", "worker-0")]
    assert "memory, and restarts.limit (1) is used up" in status["reason"]


@on_each_target
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
def test_a_stopped_job_does_not_start_again(site):
    site.submit(site.job(BEGIN + "sleep 600", replicas=2, restarts=AT_ONCE), "--detach")
    site.await_files("seen-worker-0-0", "seen-worker-1-0")
    assert site.run("stop", site.name, "-o", "json").expect(0).json["state"] == "stopped"
    site.await_nothing_left()
    assert (site.wait(1)["restarts"], len(list(site.shared.glob("seen-*")))) == (0, 2)
    assert site.logs().count("generation 0") == 2


@on_each_target
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
def test_the_timeout_covers_all_restarts(site):
    job = site.job(
        BEGIN + "sleep 3; exit 3",
        restarts={"limit": 100, "delay": "0s"},
        timeout="8s" if site.target == "local" else "45s",
    )
    status = site.submit(job, code=1)
    assert status["reason"].startswith("timed out after")
    assert status["restarts"] > 0 and "generation 0" in site.logs()
    site.await_nothing_left()


@on_each_target
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
def test_a_container_that_can_never_start_its_agent_ends_the_job(site):
    job = site.job("true", workdir="/nowhere", restarts={"limit": 0, "max_losses": 1})
    status = site.submit(job, code=1)
    assert status["failed_replica"] == "worker-0" and "worker-0 exited with" in status["reason"]


@on("yarn-3.4.2", "yarn-3.1.1")
@pytest.mark.release
@pytest.mark.exclusive
def test_the_node_of_the_application_master_is_lost(site):
    script = BEGIN + f"echo good > state; {UNTIL_GO}"
    job = site.job(script, replicas=2, restarts=AT_ONCE, artifacts=["state"], save_every="1s")
    site.submit(job, "--detach")
    await_good_save(site, "good\n")
    (app,) = site.apps()
    node = app["amHostHttpAddress"].partition(".")[0]
    shared_it = any(replica["node"].startswith(node) for replica in site.status()["replicas"])
    site.cluster.kill_node(node)
    if shared_it:
        site.await_files("seen-worker-0-1", "seen-worker-1-1")
        assert site.read("seen-worker-0-1") == site.read("seen-worker-1-1") == "good\n"
    wait_for("the new master", lambda: site.status()["notes"], 200, pause=1)
    (site.shared / "go").touch()
    status = site.wait(0)
    assert (status["attempt"], status["restarts"]) == (1, shared_it)
    assert not (site.shared / "overlap").exists()


@on("yarn-3.4.2")
@pytest.mark.release
@pytest.mark.exclusive
def test_a_restart_waits_for_hdfs(site):
    script = (
        BEGIN
        + f"[ $YARNSUBMIT_RESTART = 0 ] || exit 0; echo good > state; {UNTIL_GO}; rm state; "
        + 'touch "$SHARED/crashed"; exit 3'
    )
    site.submit(site.job(script, restarts=AT_ONCE, artifacts=["state"], save_every="1s"), "--detach")
    await_good_save(site, "good\n")
    container = replica_of(site, "worker-0")["native_id"]
    site.cluster.kill("namenode")
    (site.shared / "go").touch()
    site.await_files("crashed")

    def is_waiting():
        return any(
            "cannot write" in log.read_text() for log in site.cluster.state.glob(f"*/logs/*/{container}/stderr.txt")
        )

    wait_for("the agent to miss HDFS", is_waiting)
    assert not (site.shared / "seen-worker-0-1").exists()
    site.cluster.repair()
    assert site.wait(0)["restarts"] == 1
    assert site.read("seen-worker-0-1") == "good\n"


def test_a_path_without_a_good_save_is_put_back_as_the_code_had_it(site):
    site.write("src/out/initial", "from the code")
    script = (
        '[ $YARNSUBMIT_RESTART = 0 ] || exec sh -c "ls out; ls"; mv out/initial out/half; touch model other; exit 3'
    )
    site.submit(site.job(script, code="src", artifacts=["out", "model"], restarts=AT_ONCE))
    assert [line for line in site.logs().splitlines() if "yarnsubmit" not in line] == ["initial", "other", "out"]


def test_exit_codes_in_never_on_and_the_attempt_variable(site):
    script = 'echo "$YARNSUBMIT_ATTEMPT.$YARNSUBMIT_RESTART" >> "$SHARED/runs"; exit $((3 + YARNSUBMIT_RESTART))'
    status = site.submit(site.job(script, retries=1, restarts={"limit": 5, "delay": 0, "never_on": [4]}), code=1)
    assert site.read("runs").split() == ["1.0", "1.1", "2.0", "2.1"]
    assert status["reason"].startswith("worker-0 exited with 4, and restarts.never_on has that code")


def test_a_killed_reaper_is_a_loss_and_losses_have_their_own_limit(site):
    script = BEGIN + "kill -KILL $PPID; sleep 600"
    status = site.submit(site.job(script, restarts={"limit": 9, "delay": "0s", "max_losses": 1}), code=1)
    assert "restarts.max_losses (1) is used up" in status["reason"]
    assert not (site.shared / "overlap").exists()


def test_tensorboard_outlives_restarts_and_a_lost_lead(site):
    site.write("bin/tensorboard", '#!/bin/sh\necho $$ >> "$SHARED/boards"; exec sleep 600\n', 0o755)
    site.configure(env={"PATH": f"{site.folder}/bin:{site.profile['env']['PATH']}"})
    script = (
        BEGIN
        + 'until [ -s "$SHARED/boards" ]; do sleep 0.1; done; '
        + "case $YARNSUBMIT_RESTART in 0) exit 3;; 1) sleep 600;; esac; "
        + UNTIL_GO
    )
    site.submit(site.job(script, restarts=AT_ONCE, tensorboard={"logdir": "/shared/logs"}), "--detach")
    site.await_files("seen-worker-0-1")
    take_container(site, "worker-0")
    site.await_files("seen-worker-0-2")
    (board,) = site.read("boards").split()
    assert "sleep" in processes.read(int(board), "cmdline")
    (site.shared / "go").touch()
    assert site.wait(0)["restarts"] == 2
    site.await_nothing_left()
