"""The supervision of a single replica's command, with the rendered launch command under real bash and no cluster."""

import contextlib
import json
import os
import signal
import socket
import subprocess

import pytest

import yarnsubmit
from tests.agent.harness import TIMEOUT, after, is_alive, until
from tests.hadoop.files import write_conf

FOREVER = "while :; do sleep 0.02; done"


class Container:
    """Starts the command as a NodeManager does: in a new session, in the container's folder."""

    def __init__(self, folder, command, job_env=None, node_env=None):
        self.folder = folder / "usercache/container_1"
        self.folder.mkdir(parents=True)
        self.files = folder
        job = {"name": "a", "command": command, "env": job_env or {}}
        (folder / "job.json").write_text(json.dumps(job))
        service = yarnsubmit.render(yarnsubmit.load(folder / "job.json"), where=yarnsubmit.Where(target="yarn"))
        component = json.loads(service)["components"][0]
        script = f'exec /bin/bash -c "{component["launch_command"]} 2>{folder}/stderr"'
        env = {"PATH": "/usr/bin:/bin", "FILES": str(folder)} | component["configuration"]["env"] | (node_env or {})
        self.process = subprocess.Popen(["bash", "-c", script], cwd=self.folder, env=env, start_new_session=True)

    def text(self, name):
        path = self.files / name
        return path.read_text() if path.exists() else ""

    def command_pid(self):
        return int(until(lambda: self.text("pid")))

    def send(self, number):
        """YARN signals the whole process group."""
        os.killpg(self.process.pid, number)

    def wait(self):
        return self.process.wait(TIMEOUT)


@pytest.fixture
def start(tmp_path):
    started = []

    def start(script, **options):
        command = f'cd "$FILES"; {script}' if isinstance(script, str) else script
        started.append(Container(tmp_path, command, **options))
        return started[-1]

    yield start
    for container in started:
        with contextlib.suppress(ProcessLookupError):
            container.send(signal.SIGKILL)
        container.wait()


@pytest.mark.parametrize(("script", "code"), [("true", 0), ("exit 3", 3), ("kill -SEGV $$", 139)])
def test_the_exit_code_is_the_commands_and_nothing_is_printed(start, script, code):
    container = start(f"ulimit -c 0; {script}")
    assert (container.wait(), container.text("stderr")) == (code, "")


@pytest.mark.parametrize("name", ["TERM", "INT", "HUP"])
@pytest.mark.parametrize(("answer", "code"), [(0, 143), (5, 5)])
def test_exit_0_after_an_ending_signal_is_no_success(start, name, answer, code):
    container = start(f"trap 'exit {answer}' {name}; echo $$ > pid; {FOREVER}")
    container.command_pid()
    container.send(signal.Signals[f"SIG{name}"])
    assert container.wait() == code


def test_the_child_of_a_shell_gets_one_sigterm_and_time_to_save(start):
    traps = "trap 'echo TERM >> signals' TERM; trap 'echo USR1 >> signals' USR1"
    container = start(f"({traps}; echo $$ > pid; {after('go', 'touch saved')}); true")
    container.command_pid()
    container.send(signal.SIGTERM)
    until(lambda: container.text("signals"))
    container.send(signal.SIGTERM)
    container.send(signal.SIGUSR1)
    until(lambda: "USR1" in container.text("signals"))
    (container.files / "go").touch()
    assert container.wait() == 143
    assert (container.files / "saved").exists()
    assert container.text("signals") == "TERM\nUSR1\n"


def test_a_sigterm_that_interrupts_the_handling_of_another_is_not_passed_on(start, tmp_path):
    """The supervisor's `kill` is replaced by one that has the second signal arrive at the worst moment."""
    (tmp_path / "bashrc").write_text(
        'kill() { builtin kill "$@" || return; [ "$1" = -TERM ] || return 0; echo TERM >> "$FILES/sent"; '
        '[ -e "$FILES/again" ] || { : > "$FILES/again"; builtin kill -TERM $$; :; }; }'
    )
    container = start(
        f"trap '' TERM; echo $$ > pid; {after('go', 'true')}", node_env={"BASH_ENV": f"{tmp_path}/bashrc"}
    )
    container.command_pid()
    container.send(signal.SIGTERM)
    until((tmp_path / "again").exists)
    (tmp_path / "go").touch()
    assert (container.wait(), container.text("sent")) == (143, "TERM\n")


@pytest.mark.parametrize("name", ["QUIT", "USR1", "USR2"])
def test_other_signals_are_passed_on_and_do_not_fail_the_job(start, name):
    container = start(f"ulimit -c 0; trap 'touch go' {name}; echo $$ > pid; {after('go', 'true')}")
    container.command_pid()
    container.send(signal.Signals[f"SIG{name}"])
    assert container.wait() == 0


def test_a_command_may_signal_its_own_process_group(start):
    assert start("trap '' TERM; kill 0; kill -- -$$").wait() == 0


def test_sigkill_from_yarn_reaches_the_command_whatever_its_path(start):
    container = start("trap '' TERM; echo $$ > pid; exec /bin/sleep 600", job_env={"PATH": "/nowhere"})
    pid = container.command_pid()
    until(container.folder.with_suffix(".yarnsubmit").exists)  # the watchdog starts just after the command
    container.send(signal.SIGKILL)
    container.wait()
    until(lambda: not is_alive(pid))


def test_a_process_that_the_command_leaves_behind_is_killed(start):
    container = start("sleep 600 & echo $! > pid")
    assert container.wait() == 0
    until(lambda: not is_alive(container.command_pid()))


def test_the_jobs_variables_do_not_collide_with_the_supervisors(start):
    names = dict.fromkeys(["code", "watchdog"], "1")
    container = start('echo "$code$watchdog" > seen', job_env=names)
    assert (container.wait(), container.text("seen")) == (0, "11\n")


def test_the_command_is_ended_when_a_restarted_node_manager_clears_its_folders(start):
    container = start(f"trap 'echo TERM >> signals' TERM; echo $$ > pid; {FOREVER}")
    pid = container.command_pid()
    until(container.folder.with_suffix(".yarnsubmit").exists)
    container.folder.parent.rename(container.files / "usercache_DEL_1")
    assert container.wait() == 137
    assert (container.text("signals"), is_alive(pid)) == ("TERM\n", False)


def test_a_job_may_clear_its_own_folder(start):
    assert start('find "$HOME" -delete; sleep 1.2').wait() == 0


@pytest.fixture
def node_manager(tmp_path, monkeypatch):
    """A port in place of a NodeManager, on a cluster that gives up on a node after 3 s."""
    for name, value in write_conf(tmp_path, {"yarn.nm.liveness-monitor.expiry-interval-ms": "3000"}).items():
        monkeypatch.setenv(name, value)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(TIMEOUT)
        yield server


def address_of(node_manager, variable="NM_HTTP_PORT"):
    return {"NM_HOST": "127.0.0.1", variable: str(node_manager.getsockname()[1])}


@pytest.mark.parametrize("fate", ["dies", "hangs"])
def test_the_command_is_ended_when_its_node_manager_stops_answering(start, node_manager, fate):
    container = start("exec sleep 600", node_env=address_of(node_manager))
    node_manager.accept()[0].close()
    if fate == "dies":  # The kernel goes on accepting connections for one that hangs.
        node_manager.close()
    assert container.wait() == 143


def test_a_node_manager_that_answers_on_one_of_its_ports_keeps_the_command(start, node_manager):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        container = start(after("go", "true"), node_env=address_of(closed) | address_of(node_manager, "NM_PORT"))
        for _ in range(8):  # These probes take longer than the command would be given.
            node_manager.accept()[0].close()
    (container.files / "go").touch()
    assert container.wait() == 0


def test_a_node_manager_that_has_never_answered_does_not_end_the_command(start, node_manager):
    assert start("sleep 3.5", node_env=address_of(node_manager)).wait() == 0


@pytest.mark.parametrize(("expiry", "seconds"), [(600, 570), (20, 15)])
def test_a_silent_node_is_given_up_before_yarn_does(tmp_path, monkeypatch, expiry, seconds):
    for name, value in write_conf(tmp_path, {"yarn.nm.liveness-monitor.expiry-interval-ms": f"{expiry}000"}).items():
        monkeypatch.setenv(name, value)
    (path := tmp_path / "job.json").write_text(json.dumps({"name": "a", "command": "true"}))
    service = yarnsubmit.render(yarnsubmit.load(path), where=yarnsubmit.Where(target="yarn"))
    assert f"silent <= {2 * seconds})" in service  # The watchdog counts half seconds.
