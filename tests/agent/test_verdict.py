"""How a job ends, and who is blamed."""

import json
import os
import signal
import subprocess
import time

import pytest

from tests.agent.harness import FOREVER, TIMEOUT, after, is_alive, on_oldest_and_newest, stat, until

# Ends with 1 as soon as worker-1's command is gone, as a collective operation would.
CRASH_WITH_PEER = after("worker-1.ready", "cat line; exit 1")
HOLD_LINE = "mkfifo line; exec 3<>line; touch worker-1.ready; " + FOREVER


@on_oldest_and_newest
def test_healthy_job_is_silent_and_leaves_a_full_record(make_job):
    job = make_job({"worker": 2}).start_all("echo out; echo err >&2")
    assert job.wait() == {"worker-0": 0, "worker-1": 0}
    row = {"role": "worker", "state": "succeeded", "exit_code": 0, "node": "127.0.0.1"}
    result = job.stored("result")
    assert list(result.pop("usage")) == ["worker-0", "worker-1"]
    assert result == {
        "version": 1,
        "state": "succeeded",
        "cause": None,
        "culprit": None,
        "reason": "every worker exited with 0",
        "outputs": {},
        "replicas": [{"name": "worker-0", "index": 0, **row}, {"name": "worker-1", "index": 1, **row}],
    }
    assert job.stored("started") == {"nodes": {"worker-0": "127.0.0.1", "worker-1": "127.0.0.1"}}
    assert (job.text("worker-1.out"), job.stderr()) == ("out\n", "err\nerr\n")
    modes = {path.name: path.stat().st_mode & 0o777 for path in job.run_folder.iterdir()}
    assert modes == {"1.lead.json": 0o600, "1.started.json": 0o600, "1.result.json": 0o600}


@on_oldest_and_newest
def test_first_failure_ends_everybody_even_if_they_ignore_sigterm(make_job):
    job = make_job({"worker": 3, "ps": 1})
    job.start_all(FOREVER, worker_1=after("go", "exit 3"), worker_2=f"trap '' TERM; touch deaf; {FOREVER}")
    commands = job.await_running()
    until((job.folder / "deaf").exists)
    job.touch("go")
    assert job.verdict() == ("failed", "exit", "worker-1")
    assert not any(map(is_alive, commands))
    assert job.agents["worker-0"].wait() == 3
    assert job.wait() == {"worker-0": 3, "worker-1": 0, "worker-2": 0, "ps-0": 0}
    assert job.replicas() == {
        "worker-0": ("stopped", 143),
        "worker-1": ("failed", 3),
        "worker-2": ("stopped", 137),
        "ps-0": ("stopped", 143),
    }
    assert job.stderr() == "yarnsubmit: worker-1 exited with 3\n"


def test_chief_ends_the_job_after_the_grace_period(make_job):
    job = make_job({"chief": 1, "worker": 1, "ps": 1}, grace=0.3).start_all(FOREVER, chief_0="true")
    assert set(job.wait().values()) == {0}
    assert job.replicas() == {"chief-0": ("succeeded", 0), "worker-0": ("stopped", 143), "ps-0": ("stopped", 143)}


def test_grace_lets_others_finish_or_fail_and_ps_lasts_exactly_as_long(make_job):
    job = make_job({"chief": 1, "worker": 1, "evaluator": 1, "ps": 1}, grace=600)
    job.start_all(FOREVER, chief_0="true", worker_0=after("crash", "exit 4"), evaluator_0=after("finish", "true"))
    job.await_running()
    until(lambda: not stat(job.pid("chief-0")))
    job.touch("crash")
    assert job.agents["worker-0"].wait() == 0
    assert is_alive(job.pid("ps-0"))
    job.touch("finish")
    assert set(job.wait().values()) == {0}
    assert job.verdict() == ("succeeded", None, None)
    assert job.replicas()["worker-0"] == ("failed", 4)
    assert job.replicas()["evaluator-0"] == ("succeeded", 0)


def test_a_crash_after_the_chiefs_exit_fails_nothing_even_if_it_is_reported_first(make_job):
    job = make_job({"chief": 1, "worker": 1, "evaluator": 1}, grace=600)
    job.start_all(after("finish", "true"), chief_0=after("go", "true"), worker_0=after("crash", "exit 4"))
    job.await_running()
    job.agents["chief-0"].send_signal(signal.SIGSTOP)
    for file, replica in (("go", "chief-0"), ("crash", "worker-0")):
        job.touch(file)
        until(lambda replica=replica: not stat(job.pid(replica)))
    time.sleep(0.3)  # for both reports to reach the lead's sockets
    job.agents["chief-0"].send_signal(signal.SIGCONT)
    time.sleep(1)  # a failure would have stopped the evaluator by then
    job.touch("finish")
    assert set(job.wait().values()) == {0}
    assert job.verdict() == ("succeeded", None, None)
    assert job.replicas() == {"chief-0": ("succeeded", 0), "worker-0": ("failed", 4), "evaluator-0": ("succeeded", 0)}


def test_a_crash_fails_the_job_even_if_the_chief_then_exits_0(make_job):
    job = make_job({"chief": 1, "worker": 1})
    chief = "trap 'exit 0' TERM; touch ready; " + after("go", "true")
    job.start_all(chief_0=chief, worker_0=after("ready", "exit 4"))
    assert job.verdict() == ("failed", "exit", "worker-0")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_success_stands_if_the_lead_is_ended_during_the_grace_period(make_job, number):
    job = make_job({"chief": 1, "worker": 1, "evaluator": 1}, grace=600, outputs=["a"])
    job.start_all(FOREVER, chief_0="echo a=1 > $YARNSUBMIT_OUTPUT", worker_0=after("go", "true"))
    job.await_running()
    until(lambda: not stat(job.pid("chief-0")))
    job.touch("go")
    job.agents["worker-0"].wait()  # its release shows that the lead has dealt with the chief's exit
    job.agents["chief-0"].send_signal(number)
    assert job.verdict() == ("succeeded", None, None)
    assert (job.stored("result")["outputs"], job.replicas()["chief-0"]) == ({"a": "1"}, ("succeeded", 0))
    assert not is_alive(job.pid("evaluator-0"))


@pytest.mark.parametrize("code", [0, 5])
def test_success_all_waits_for_the_last_worker(make_job, code):
    job = make_job({"chief": 1, "worker": 2, "ps": 1}, success="all", grace=0)
    job.start_all("true", worker_1=after("go", f"exit {code}"))
    assert job.agents["worker-0"].wait() == job.agents["ps-0"].wait() == 0
    job.touch("go")
    assert job.wait()["chief-0"] == code


@pytest.mark.parametrize("role", ["ps", "evaluator"])
def test_failing_side_role_fails_the_job(make_job, role):
    job = make_job({"chief": 1, role: 1}).start_all("exit 9", chief_0=FOREVER)
    assert job.wait()["chief-0"] == 9
    assert job.verdict() == ("failed", "exit", f"{role}-0")


@pytest.mark.parametrize(
    ("number", "victim", "cause", "code"),
    [
        (signal.SIGKILL, "agent", "lost", 1),
        (signal.SIGTERM, "agent", "signal", 143),
        (signal.SIGKILL, "command", "exit", 137),
    ],
)
def test_killed_replica_is_blamed_and_not_the_peer_that_crashes_with_it(make_job, number, victim, cause, code):
    job = make_job({"worker": 2}).start_all(CRASH_WITH_PEER, worker_1=HOLD_LINE)
    until((job.folder / "worker-1.ready").exists)
    os.kill(job.agents["worker-1"].pid if victim == "agent" else job.pid("worker-1"), number)
    assert job.wait()["worker-0"] == code
    assert job.verdict() == ("failed", cause, "worker-1")


@pytest.mark.parametrize(
    ("victim", "number", "survivor", "code"),
    [("worker-1", signal.SIGTERM, "worker-0", 143), ("worker-0", signal.SIGKILL, "worker-1", 1)],
)
def test_survivor_lingers_so_that_the_cluster_hears_of_the_victim_first(make_job, victim, number, survivor, code):
    job = make_job({"worker": 2}, linger=600).start_all(FOREVER)
    commands = job.await_running()
    job.agents[victim].send_signal(number)
    assert job.agents[victim].wait(TIMEOUT) in (143, -9)
    assert job.verdict()[2] == victim
    until(lambda: not any(map(is_alive, commands)))
    with pytest.raises(subprocess.TimeoutExpired):
        job.agents[survivor].wait(1)
    job.agents[survivor].terminate()
    assert job.wait()[survivor] == code


@pytest.mark.parametrize("latecomer", ["worker-0", "worker-2"])
def test_a_latecomer_lingers_too(make_job, latecomer):
    job = make_job({"worker": 3}, linger=600)
    stored = {"state": "failed", "cause": "signal", "culprit": "worker-1", "reason": "worker-1 received SIGTERM"}
    (job.run_folder / "1.result.json").write_text(json.dumps(stored))
    agent = job.start(latecomer)
    until(job.stderr)
    with pytest.raises(subprocess.TimeoutExpired):
        agent.wait(1)
    agent.terminate()
    assert (job.wait(), job.commands_run()) == ({latecomer: 1}, [])


def test_nobody_lingers_after_a_commands_own_failure(make_job):
    job = make_job({"worker": 2}, linger=600).start_all(FOREVER, worker_1="exit 3")
    assert job.wait() == {"worker-0": 3, "worker-1": 0}


def test_kill_is_blamed_even_if_the_crash_is_reported_first(make_job):
    job = make_job({"worker": 2})
    job.start("worker-0", after("go", "exit 1"))
    job.start("worker-1", after("worker-0.pid", "while kill -0 $(cat worker-0.pid); do :; done; kill -9 $$"))
    job.await_running()
    job.touch("go")
    assert job.wait()["worker-0"] == 137
    assert job.replicas() == {"worker-0": ("failed", 1), "worker-1": ("failed", 137)}


def test_kill_is_blamed_even_if_it_is_reported_after_the_others_were_stopped(make_job):
    job = make_job({"worker": 3}).start_all(FOREVER, worker_0=after("go", "exit 1"))
    _, killed, bystander = job.await_running()
    job.agents["worker-1"].send_signal(signal.SIGSTOP)
    os.kill(killed, signal.SIGKILL)
    until(lambda: not stat(killed))
    job.touch("go")
    until(lambda: not is_alive(bystander))
    job.agents["worker-1"].send_signal(signal.SIGCONT)
    assert job.wait()["worker-0"] == 137
    assert job.verdict() == ("failed", "exit", "worker-1")


def test_silent_replica_is_blamed_for_a_crash_that_came_during_its_silence(make_job):
    job = make_job({"worker": 2}, peer_timeout=5).start_all(FOREVER, worker_0=after("go", "sleep 0.2; exit 1"))
    job.await_running()
    job.agents["worker-1"].send_signal(signal.SIGSTOP)
    job.touch("go")
    assert job.verdict() == ("failed", "lost", "worker-1")


def test_silent_member_is_lost_and_changes_nothing_when_it_wakes(make_job):
    job = make_job({"worker": 2}, peer_timeout=5).start_all(FOREVER)
    commands = job.await_running()
    job.agents["worker-1"].send_signal(signal.SIGSTOP)
    assert job.agents["worker-0"].wait() == 1
    job.agents["worker-1"].send_signal(signal.SIGCONT)
    assert job.wait()["worker-1"] == 1
    assert job.stored("result")["reason"] == "worker-1 was lost: it stopped answering"
    assert not any(map(is_alive, commands))


def test_silent_lead_follows_the_result_that_a_member_wrote(make_job):
    job = make_job({"chief": 1, "worker": 1}, peer_timeout=5).start_all(FOREVER, chief_0=after("go", "true"))
    job.await_running()
    job.agents["chief-0"].send_signal(signal.SIGSTOP)
    job.touch("go")
    assert job.verdict() == ("failed", "lost", "chief-0")
    job.agents["chief-0"].send_signal(signal.SIGCONT)
    assert job.wait() == {"chief-0": 1, "worker-0": 1}
    assert job.text("chief-0.err") == "yarnsubmit: chief-0 was lost: it stopped answering\n"


def test_stall_of_the_whole_machine_loses_nobody(make_job):
    job = make_job({"worker": 2}, peer_timeout=4).start_all(after("stall", "sleep 5; touch woken; sleep 2"))
    job.await_running()
    for agent in job.agents.values():
        agent.send_signal(signal.SIGSTOP)
    job.touch("stall")
    until((job.folder / "woken").exists)
    for agent in job.agents.values():
        agent.send_signal(signal.SIGCONT)
    assert set(job.wait().values()) == {0}


@on_oldest_and_newest
def test_members_write_the_result_when_the_lead_is_killed(make_job):
    job = make_job({"worker": 3}).start_all(f"trap '' TERM; {FOREVER}")
    commands = job.await_running()
    os.killpg(job.agents["worker-0"].pid, signal.SIGKILL)
    assert job.verdict() == ("failed", "lost", "worker-0")
    assert job.wait() == {"worker-0": -9, "worker-1": 1, "worker-2": 1}
    assert not any(map(is_alive, commands))


def test_lead_killed_soon_after_sigterm_is_still_reported_as_signalled(make_job):
    job = make_job({"worker": 2}, kill_after=600).start_all(FOREVER, worker_0=f"trap '' TERM; touch deaf; {FOREVER}")
    member = job.pid("worker-1")
    until((job.folder / "deaf").exists)
    job.agents["worker-0"].terminate()
    until(lambda: not is_alive(member))
    job.agents["worker-0"].kill()
    assert job.verdict() == ("failed", "signal", "worker-0")


@pytest.mark.parametrize("name", ["TERM", "INT", "HUP"])
def test_exit_0_after_an_ending_signal_is_no_success(make_job, name):
    job = make_job({"worker": 1}, kill_after=600).start_all(
        f"trap 'exit 0' {name}; touch ready; " + after("never", ":")
    )
    until((job.folder / "ready").exists)
    job.agents["worker-0"].send_signal(signal.Signals[f"SIG{name}"])
    assert job.wait() == {"worker-0": 1}
    assert job.stored("result")["reason"] == f"worker-0 received SIG{name}"
    assert job.replicas() == {"worker-0": ("failed", 0)}


def test_signal_to_a_lead_whose_own_command_is_done_fails_an_unfinished_job(make_job):
    job = make_job({"worker": 2}).start_all(FOREVER, worker_0="true")
    until(lambda: not is_alive(job.await_running()[0]))
    job.agents["worker-0"].terminate()
    assert job.wait() == {"worker-0": 1, "worker-1": 0}
    assert job.verdict() == ("failed", "signal", "worker-0")


def test_earlier_result_is_followed_and_nothing_runs(make_job):
    job = make_job({"worker": 2})
    earlier = {
        "state": "failed",
        "culprit": "worker-1",
        "reason": "why",
        "replicas": [{"name": "worker-1", "exit_code": 7}],
    }
    (job.run_folder / "1.result.json").write_text(json.dumps(earlier))
    assert job.start_all().wait() == {"worker-0": 7, "worker-1": 1}
    assert (job.stored("result"), job.commands_run()) == (earlier, [])


@pytest.mark.parametrize("code", [0, 6])
def test_deleted_run_stays_deleted_and_the_lead_still_exits_with_the_verdict(make_job, code):
    job = make_job({"worker": 1}).start_all(after("run/1.started.json", f"mv run gone; exit {code}"))
    assert job.wait() == {"worker-0": code}
    assert not job.run_folder.exists()
    assert "cannot write 1.result.json: the run's folder is gone" in job.stderr()


@on_oldest_and_newest
def test_outputs_come_from_the_lead_alone(make_job):
    job = make_job({"worker": 2}, outputs=["model", "empty"])
    job.start_all(worker_0=r"printf 'model=old\njunk\nempty=\r\nother=1\nmodel=a=é \r\n' >> $YARNSUBMIT_OUTPUT")
    assert set(job.wait().values()) == {0}
    assert job.stored("result")["outputs"] == {"model": "a=é ", "empty": ""}
    assert "YARNSUBMIT_OUTPUT" not in job.environment("worker-1")
    assert not os.path.lexists(job.environment("worker-0")["YARNSUBMIT_OUTPUT"])


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo a=1 > $YARNSUBMIT_OUTPUT", "for: b"),
        ("yes b=1 | head -c 65537 > $YARNSUBMIT_OUTPUT", "more than 64 KiB"),
        (r"printf 'a=1\nb=\377' > $YARNSUBMIT_OUTPUT", "not UTF-8"),
        ("rm $YARNSUBMIT_OUTPUT", "unreadable"),
    ],
)
def test_bad_outputs_fail_the_step(make_job, script, message):
    job = make_job({"worker": 1}, outputs=["a", "b"]).start_all(script)
    assert job.wait() == {"worker-0": 1}
    assert job.verdict() == ("failed", "outputs", "worker-0")
    assert message in job.stored("result")["reason"]


def test_outputs_may_begin_with_a_byte_order_mark(make_job):
    job = make_job({"worker": 1}, outputs=["a"]).start_all(r"printf '\357\273\277a=1' > $YARNSUBMIT_OUTPUT")
    assert job.stored("result")["outputs"] == {"a": "1"}


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_ending_a_member_whose_command_has_succeeded_fails_nothing(make_job, number):
    # The process that it leaves behind keeps the member from being released.
    leftover = f"(trap 'touch told' TERM; touch ready; {after('go', ':')}) & {after('ready', ':')}"
    job = make_job({"worker": 2}, kill_after=600).start_all(after("go", "true"), worker_1=leftover)
    until((job.folder / "told").exists)
    time.sleep(0.3)  # for the member to report the exit
    job.agents["worker-1"].send_signal(number)
    time.sleep(0.3)  # for the lead to hear of the signal
    job.touch("go")
    assert job.verdict() == ("succeeded", None, None)


def test_a_crash_fails_the_job_even_if_the_chief_exits_0_before_it_is_stopped(make_job):
    job = make_job({"chief": 1, "worker": 1})
    job.start_all(chief_0=after("go", "true"), worker_0=after("crash", "exit 4")).await_running()
    job.touch("crash")
    until(lambda: not stat(job.pid("worker-0")))
    time.sleep(0.3)  # The lead has the report by then, and waits 0.5 s before it stops the others.
    job.touch("go")
    assert job.verdict() == ("failed", "exit", "worker-0")


def test_a_member_that_never_confirms_its_stop_does_not_hold_back_the_result(make_job):
    job = make_job({"worker": 2}, peer_timeout=600).start_all(FOREVER, worker_0=after("go", "exit 3"))
    job.await_running()
    job.agents["worker-1"].send_signal(signal.SIGSTOP)
    job.touch("go")
    assert job.verdict() == ("failed", "lost", "worker-1")


@pytest.mark.parametrize("workers", [2, 3])
def test_after_the_lead_is_killed_the_result_appears_only_when_every_command_has_ended(make_job, workers):
    deaf = {f"worker_{workers - 1}": f"trap '' TERM; touch deaf; {FOREVER}"}
    job = make_job({"worker": workers}, kill_after=1).start_all(FOREVER, **deaf)
    commands = job.await_running()
    until((job.folder / "deaf").exists)
    job.agents["worker-0"].kill()
    job.stored("result")  # A client may start the retry now.
    assert not any(map(is_alive, commands))
