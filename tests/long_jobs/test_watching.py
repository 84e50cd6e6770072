"""`idle_timeout`, `stack`, usage and `wait --logs`."""

import re

import pytest

from tests.sites import UNTIL_GO, on, on_each_target
from tests.testbed.system import wait_for

PROGRAM = """
import multiprocessing, os, time
def wait_for_go():
    while not os.path.exists(os.environ["SHARED"] + "/go"):
        time.sleep(0.05)
def load_data():
    wait_for_go()
kept = b"x" * 60 * 2**20
began = time.process_time()
while time.process_time() < began + 1:
    pass
child = multiprocessing.Process(target=load_data)
child.start()
os.umask(0)
open(os.environ["SHARED"] + "/started", "w").close()
print("waiting")
wait_for_go()
child.join()
print("done", child.exitcode)
"""


@on_each_target
@pytest.mark.release_on("yarn-3.4.2")
def test_stacks_and_usage_of_a_running_job(site):
    site.write("src/program.py", PROGRAM)
    site.submit(site.job("python3 program.py hunter2", code="src", agent=True), "--detach")
    site.await_files("started")

    def usage():
        found = site.status()["replicas"][0]["usage"]
        return found if found and found["cpu_seconds"] >= 1 else None

    during = wait_for("the usage", usage, 200, pause=2)
    assert 60 * 2**20 < during["memory_bytes"] <= during["peak_memory_bytes"] < 256 * 2**20
    assert (during["requested_memory_bytes"], during["gpu_percent"]) == (256 * 2**20, None)
    stacks = site.run("stack", site.name).expect(0).out
    assert (stacks.count("in wait_for_go"), stacks.count("in load_data")) == (2, 1)
    assert stacks.startswith("[worker-0] Process ") and "hunter2" not in stacks

    waiting = site.start("wait", site.name, "--logs")
    (site.shared / "go").touch()
    shown = site.finish(waiting).expect(0).err
    assert "waiting\n" in shown and "in load_data" in shown and "done 0\n" in shown
    after = site.status()["replicas"][0]["usage"]
    assert after["cpu_seconds"] >= during["cpu_seconds"] and after["peak_memory_bytes"] >= during["peak_memory_bytes"]
    assert re.search(r"\d\.\d of 1 +\d+Mi of 256Mi", site.run("status", site.name).expect(0).out)
    assert "is not running" in site.run("stack", site.name).expect(6).err


def test_a_job_without_the_keys_keeps_its_pythonpath_unless_it_is_a_plain_call_of_python(site):
    site.submit(
        site.job('echo "[${PYTHONPATH-unset}]"; python3 -c "import time; time.sleep(600)"'),
        "--detach",
        "--run-id",
        "a",
    )
    site.submit(site.job(["python3", "-c", "import time; time.sleep(600)"]), "--detach", "--run-id", "b")
    wait_for("the advice", lambda: "add `agent: true`" in site.run("stack", f"{site.name}-a").out)
    wait_for("the stack", lambda: "in <module>" in site.run("stack", f"{site.name}-b").out)
    assert "[unset]" in site.run("logs", f"{site.name}-a").out


@on("yarn-3.4.2")
@pytest.mark.release
def test_stack_says_how_to_get_the_agent(site):
    site.submit(site.job(UNTIL_GO), "--detach")
    wait_for("its start", lambda: site.status()["state"] == "running", 200, pause=1)
    assert "add `agent: true`" in site.run("stack", site.name).expect(6).err


@on("local", "kubernetes")
@pytest.mark.release_on("kubernetes")
def test_one_replica_that_writes_or_changes_an_artifact_keeps_the_job_alive(site):
    busy = "for n in 1 2 3 4 5 6 7 8 9 10; do sleep 0.5; {}; done; "
    script = f"[ $YARNSUBMIT_INDEX = 1 ] || exec sleep 600; {busy.format('echo >&2')}{busy.format('echo $n > state')}"
    script += "echo finished; sleep 600"
    status = site.submit(site.job(script, replicas=2, artifacts=["state"], idle_timeout="4s"), code=1)
    assert status["reason"].startswith("it hung: no replica wrote output or changed an artifact for 4s")
    assert "finished" in site.logs()
