"""What the command sees, and that nothing of it outlives the agent."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.agent.harness import FOREVER, Job, after, is_alive, on_oldest_and_newest, stat, until
from tests.testbed import unavailable

DAEMONISE = """(setsid sh -c 'trap "" TERM; echo $$ > daemon.pid; exec sleep 600' &); """ + after("daemon.pid", "")


@on_oldest_and_newest
@pytest.mark.parametrize("locale", [{}, {"LANG": "xx_XX.UTF-8"}], ids=["C", "missing"])
def test_arguments_and_environment_arrive_byte_for_byte(make_job, locale):
    job = make_job({"worker": 1})
    folder = job.run_folder.rename(job.folder / "läuft")
    awkward = "é 日本\n\udcff'$x"
    env = {"AWKWARD": awkward, "EMPTY": "", "PYTHONPATH": "/nowhere", **locale}
    argv = ["cat", "/proc/self/environ", awkward]
    (job.folder / awkward).write_text("END")
    assert job.start("worker-0", argv=argv, env=env, store={"folder": str(folder)}).wait() == 0
    expected = {**job.env, "YARNSUBMIT_ROLE": "worker", "YARNSUBMIT_INDEX": "0", **env, "YARNSUBMIT_RESTART": "0"}
    entries = os.fsdecode((job.folder / "worker-0.out").read_bytes()).split("\0")
    assert entries == [*(f"{name}={value}" for name, value in expected.items()), "END"]
    assert (folder / "1.result.json").exists()


@on_oldest_and_newest
def test_command_inherits_no_blocked_or_ignored_signal_and_no_socket(make_job):
    job = make_job({"worker": 1})
    job.start("worker-0", argv=["sleep", "600"])
    pid = until(lambda: [pid for pid in descendants(job.agents["worker-0"].pid) if name_of(pid) == "sleep"])[0]
    status = dict(line.split(":\t") for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    assert (int(status["SigBlk"], 16), int(status["SigIgn"], 16) & 0x7FFFFFFF) == (0, 0)
    until(lambda: sorted(path.name for path in Path(f"/proc/{pid}/fd").iterdir()) == ["0", "1", "2"])
    assert Path(f"/proc/{pid}/fd/1").readlink() == job.folder / "worker-0.out"
    _, _, group, session = stat(pid)[:4]
    assert (int(group), int(session)) == (pid, job.agents["worker-0"].pid)


def descendants(pid):
    pids = [int(path.name) for path in Path("/proc").glob("[0-9]*")]
    children = [other for other in pids if stat(other)[1:2] == [str(pid)]]
    return children + [found for child in children for found in descendants(child)]


def name_of(pid):
    return Path(f"/proc/{pid}/comm").read_text().strip()


@pytest.mark.parametrize(
    ("argv", "code", "message"),
    [
        (["no-such-prögram"], 127, "cannot run no-such-prögram: No such file"),
        (["/etc/passwd"], 126, "cannot run /etc/passwd: Permission denied"),
        (["sh", "-c", "kill -SEGV $$"], 139, ""),
        (["sh", "-c", "exit 255"], 255, ""),
    ],
)
def test_exit_codes_follow_the_shell(make_job, argv, code, message):
    job = make_job({"worker": 1})
    assert job.start("worker-0", argv=argv).wait() == code
    assert job.replicas() == {"worker-0": ("failed", code)}
    assert message in job.stderr()
    assert bool(job.stderr()) == bool(message)


def test_other_signals_are_forwarded_and_do_not_stop_the_job(make_job):
    traps = "".join(f"trap 'touch {name}' {name}; " for name in ("USR1", "USR2", "QUIT"))
    job = make_job({"worker": 1}).start_all(f"ulimit -c 0; {traps} touch ready; " + after("go", "true"))
    until((job.folder / "ready").exists)
    for name in ("USR1", "USR2", "QUIT"):
        job.agents["worker-0"].send_signal(signal.Signals[f"SIG{name}"])
        until((job.folder / name).exists)
    job.touch("go")
    assert job.wait() == {"worker-0": 0}


def test_child_of_a_shell_gets_one_sigterm_and_time_to_save(make_job):
    child = "trap 'echo TERM >> signals' TERM; touch ready; " + after("signals", "sleep 0.3; touch saved")
    job = make_job({"worker": 1}, kill_after=600).start_all(f"({child}); true")
    until((job.folder / "ready").exists)
    job.agents["worker-0"].terminate()
    job.stored("result")
    assert (job.folder / "saved").exists()
    assert job.text("signals") == "TERM\n"


@on_oldest_and_newest
def test_daemon_is_gone_before_the_result_appears(make_job):
    job = make_job({"worker": 1}).start_all(DAEMONISE)
    assert job.verdict() == ("succeeded", None, None)
    assert not is_alive(job.pid("daemon"))


@on_oldest_and_newest
def test_nothing_survives_sigkill_of_the_agents_group(make_job):
    job = make_job({"worker": 1}).start_all(DAEMONISE + FOREVER)
    daemon, command = job.pid("daemon"), job.pid("worker-0")
    reaper = int(stat(command)[1])
    os.killpg(job.agents["worker-0"].pid, signal.SIGKILL)
    assert until(lambda: not any(map(is_alive, (daemon, command, reaper))))


def test_nothing_survives_sigkill_of_the_reaper(make_job):
    job = make_job({"worker": 1}).start_all(DAEMONISE + FOREVER)
    daemon, command = job.pid("daemon"), job.pid("worker-0")
    os.kill(int(stat(command)[1]), signal.SIGKILL)
    assert job.wait() == {"worker-0": 137}
    assert not any(map(is_alive, (daemon, command)))


@on_oldest_and_newest
def test_the_commands_group_does_not_survive_sigkill_of_both_the_agent_and_the_reaper(make_job):
    job = make_job({"worker": 1}).start_all("sleep 600 & echo $! > child.pid; wait")
    child, reaper = job.pid("child"), int(stat(job.pid("worker-0"))[1])
    for number in (signal.SIGSTOP, signal.SIGKILL):  # Neither gets the time to act on the other's death.
        for pid in (job.agents["worker-0"].pid, reaper):
            os.kill(pid, number)
    until(lambda: not is_alive(child))


@on_oldest_and_newest
def test_as_pid_1_with_a_host_name_that_does_not_resolve(make_job):
    unshare = ["unshare", "--map-root-user", "--uts", "--pid", "--mount-proc", "--fork", "--kill-child"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        unavailable("cannot make a PID namespace")
    job = make_job({"worker": 1})
    orphan_is_reaped = "(sleep 0 & echo $! > orphan); while [ -e /proc/$(cat orphan) ]; do sleep 0.02; done; "
    wrapper = [*unshare, "sh", "-c", 'hostname worker-0.invalid && exec "$@"', "sh"]
    outer = job.start("worker-0", f"{orphan_is_reaped} touch ready; {FOREVER}", wrapper=wrapper)
    until((job.folder / "ready").exists)
    os.kill(descendants(outer.pid)[0], signal.SIGTERM)
    assert job.wait() == {"worker-0": 143}
    assert job.verdict() == ("failed", "signal", "worker-0")


def test_under_a_uid_without_a_passwd_entry_or_a_home(archive):
    python = shutil.which("python3", path="/usr/bin:/bin")
    if os.getuid() != 0 or not python:
        pytest.skip("needs root, and a Python that any user can run")
    with tempfile.TemporaryDirectory() as folder:
        job = Job(Path(folder), python, shutil.copy(archive, folder), {"worker": 1}, outputs=["uid"])
        job.config["tensorboard"] = {"logdir": "/proc/logs", "beside_lead": True}
        for path in (job.folder, job.run_folder):
            os.chown(path, 54321, 54321)
        script = "echo uid=$(id -u) > $YARNSUBMIT_OUTPUT; rmdir $YARNSUBMIT_LOGDIR"
        assert job.start("worker-0", script, env={"HOME": "/"}, popen={"user": 54321, "group": 54321}).wait() == 0
        assert job.stored("result")["outputs"] == {"uid": "54321"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"grase": 1}, "unknown keys: grase"),
        ({"host": None}, "missing 'NM_HOST'"),
        ({"lead": "chief"}, "chief-0"),
        ({"framework": "other"}, "unknown framework: other"),
    ],
)
def test_bad_configuration_runs_nothing(make_job, change, message):
    job = make_job({"worker": 1})
    assert job.start("worker-0", **change).wait() == 2
    assert message in job.stderr()
    assert job.commands_run() == []


def test_a_command_that_is_being_stopped_gets_no_second_sigterm(make_job):
    traps = "trap 'echo TERM >> signals' TERM; trap 'echo USR1 >> signals; touch go' USR1; touch ready; "
    job = make_job({"worker": 2}, kill_after=600).start_all(traps + after("go", "true"), worker_0=FOREVER)
    until((job.folder / "ready").exists)
    job.agents["worker-0"].terminate()  # on a timeout, the cluster signals one container after the other
    until(lambda: job.text("signals"))
    member = job.agents["worker-1"]
    member.terminate()
    until(lambda: not has_pending_signal(member.pid))
    member.send_signal(signal.SIGUSR1)
    job.wait()
    assert job.text("signals") == "TERM\nUSR1\n"


def has_pending_signal(pid):
    return "ShdPnd:\t0000000000000000" not in Path(f"/proc/{pid}/status").read_text()


def test_a_daemon_gets_sigterm_before_it_is_killed(make_job):
    daemon = "trap 'touch told; exit' TERM; touch ready; " + after("never", ":")
    job = make_job({"worker": 1}, kill_after=10).start_all(f'setsid sh -c "{daemon}" & {after("ready", ":")}')
    assert job.wait() == {"worker-0": 0}
    assert (job.folder / "told").exists()


def test_a_script_without_an_interpreter_line_runs_in_the_shell(make_job):
    job = make_job({"worker": 1})
    (script := job.folder / "script").write_text('exit "$1"\n')
    script.chmod(0o755)
    assert job.start("worker-0", argv=["./script", "7"]).wait() == 7
