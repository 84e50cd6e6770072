"""The parts of long jobs that need no running job."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.agent.conftest import archive, make_job, python  # noqa: F401
from tests.agent.harness import after, is_alive, on_oldest_and_newest
from tests.hadoop.on_edge import on_edge
from tests.sites import on
from yarnsubmit.agent import pod
from yarnsubmit.agent.artifacts import fence
from yarnsubmit.agent.artifacts.hdfs import HdfsStorage
from yarnsubmit.agent.artifacts.saver import Saver
from yarnsubmit.agent.artifacts.scan import Scan
from yarnsubmit.agent.artifacts.storage import ArtifactError, FolderStorage
from yarnsubmit.agent.probes.gpus import QUERY, GpuMeter
from yarnsubmit.agent.probes.usage import Cgroup
from yarnsubmit.agent.recovery import containers
from yarnsubmit.model.status import Replica, Usage
from yarnsubmit.runner.usage import usage_advice

GIB = 2**30
POLICY = {"limit": 1, "delay": 0, "never_on": [], "max_losses": 1}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"stop_grace": "11m"}, "stop_grace (11m) must be shorter than timeout (10m)"),
        ({"idle_timeout": "10m"}, "idle_timeout (10m) must be shorter than timeout"),
        ({"restarts": {"limit": 1, "delay": "1h"}}, "restarts.delay (1h) must be shorter than timeout"),
        ({"steps": [{"name": "a", "timeout": "1m"}], "stop_grace": "2m"}, "must be shorter than timeout (1m)"),
        ({"restarts": 101}, "101 is over the limit of 100"),
        ({"restarts": True}, "is not a whole number"),
        ({"restarts": {"delay": "1s"}}, "limit"),
        ({"restarts": {"limit": 1, "delay": 5}}, "needs a unit"),
        ({"restarts": {"limit": 1, "never_on": [0]}}, "0 is not the exit code of a failure"),
        ({"agent": False, "replicas": 2}, "remove `agent: false`"),
        *(
            (
                {"command": None, "image": "example/a:1", key: value},
                f"{key} cannot be set up before an image's ENTRYPOINT",
            )
            for key, value in {"restarts": 1, "stop_grace": "1m", "idle_timeout": "1m", "agent": True}.items()
        ),
    ],
)
def test_keys_that_cannot_work_are_errors_with_their_place(site, keys, message):
    error = site.run("validate", site.job(**{"command": "true"} | keys)).expect(3)
    assert message in error.err + error.out and "job.json:1:" in error.err + error.out


def test_restarts_0_needs_no_agent(site):
    rendered = site.run("render", site.job("true", restarts=0, volumes=None, env={"SHARED": ""}), "--target", "yarn")
    assert "agent.pyz" not in rendered.expect(0).out and "ON_FAILURE" not in rendered.out


def replica(index=0, **usage):
    request = {"seconds": 600, "requested_cpus": 8, "requested_memory_bytes": 16 * GIB}
    used = {"cpu_seconds": 3000, "peak_memory_bytes": 8 * GIB}
    return Replica(name=f"worker-{index}", role="worker", index=index, usage=Usage(**request | used | usage))


@pytest.mark.parametrize(
    ("replicas", "advice"),
    [
        ([replica()], None),
        (
            [replica(peak_memory_bytes=15 * GIB, seconds=1)],
            "worker has used up to 15Gi of its 16Gi of memory, so raise resources.memory",
        ),
        (
            [replica(peak_memory_bytes=GIB, cpu_seconds=300)],
            "worker has used only 1Gi of its 16Gi of memory and 0.5 of its 8 cores",
        ),
        ([replica(gpu_percent=3)], "worker has used only 3% of its GPU time"),
        ([replica(peak_memory_bytes=GIB), replica(1)], None),
        ([replica(peak_memory_bytes=GIB, seconds=100)], None),
        ([replica(peak_memory_bytes=2**26, requested_memory_bytes=2 * GIB, cpu_seconds=1, requested_cpus=1)], None),
    ],
)
def test_advice_on_resources(replicas, advice):
    assert usage_advice(replicas) == advice


# As NVIDIA documents `--format=csv,noheader,nounits`: memory in MiB, and a phrase in brackets for what is unknown.
TWO_GPUS = "0, GPU-1a2b-0, 90, 1000\n1, GPU-3c4d-1, 30, 500\n"


@pytest.mark.parametrize(
    ("visible", "outputs", "expected"),
    [
        (None, [TWO_GPUS, "0, GPU-1a2b-0, 0, 10\r\n1, GPU-3c4d-1, 0, 10\r\n"], (30, 1500)),
        ("1", [TWO_GPUS], (30, 500)),
        ("GPU-1a2b", [TWO_GPUS], (90, 1000)),
        ("", [TWO_GPUS], (None, None)),
        (None, ["0, GPU-1a2b-0, [N/A], 7\n"], (None, 7)),
        (None, ["0, GPU-1a2b-0, [Not Supported], [Insufficient Permissions]\n"], (None, None)),
        (None, ["NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.\n"], (None, None)),
    ],
)
def test_reading_nvidia_smi(visible, outputs, expected):
    meter = GpuMeter(visible)
    for output in outputs:
        meter.add(output)
    usage, (percent, mebibytes) = meter.usage(), expected
    assert (usage.get("gpu_percent"), usage.get("peak_gpu_memory_bytes")) == (percent, mebibytes and mebibytes * 2**20)


@on_oldest_and_newest
def test_the_agent_asks_nvidia_smi_and_reports_its_answer(make_job):  # noqa: F811
    job = make_job({"worker": 1}, gpus=2)
    job.install("nvidia-smi", ["sh", "-c", f'printf "{TWO_GPUS}"; echo "$@" > asked', "nvidia-smi"])
    job.start("worker-0", after("run/1.progress.json", after("asked", "sleep 0.5")))
    job.wait()
    assert job.text("asked").split() == QUERY[1:]
    assert job.stored("result")["usage"]["worker-0"]["gpu_percent"] == 60


@pytest.mark.parametrize(
    ("folder", "files"),
    [
        (
            "",
            {
                "memory.max": "100\n",
                "memory.stat": "anon 30\nfile 60\nshmem 5\n",
                "memory.events": "oom 3\noom_kill 2\n",
            },
        ),
        (
            "memory",
            {
                "memory.limit_in_bytes": "100\n",
                "memory.stat": "shmem 1\ntotal_rss 30\ntotal_shmem 5\n",
                "memory.oom_control": "oom_kill 2\n",
            },
        ),
    ],
)
def test_reading_a_cgroup_that_is_ours(tmp_path, folder, files):
    (tmp_path / folder).mkdir(exist_ok=True)
    for name, text in files.items():
        (tmp_path / folder / name).write_text(text)
    ours, anothers = Cgroup(100, str(tmp_path)), Cgroup(50, str(tmp_path))
    assert [(each.used_bytes(), each.kills()) for each in (ours, anothers)] == [(35, 2), (0, 0)]


@on_oldest_and_newest
def test_stacks_show_code_that_holds_the_lock_and_keep_the_jobs_own_sitecustomize(make_job, python):  # noqa: F811
    job = make_job({"worker": 1}, idle_timeout=2, extend_pythonpath=True)
    (job.folder / "own").mkdir()
    (job.folder / "own/sitecustomize.py").write_text("MINE = 1")
    (job.folder / "stuck.py").write_text(
        "import ctypes, sitecustomize\nprint(sitecustomize.MINE, flush=True)\nctypes.PyDLL(None).system(b'sleep 600')"
    )
    job.start(
        "worker-0", f"{python} -I -c 'import time; time.sleep(600)' & {python} stuck.py", env={"PYTHONPATH": "own"}
    )
    assert (job.wait(), job.verdict(), job.text("worker-0.out")) == ({"worker-0": 1}, ("failed", "hang", None), "1\n")
    assert 'stuck.py", line 3' in job.stderr() and job.stderr().count("It cannot show its stack") == 1


@on_oldest_and_newest
def test_a_stalled_agents_command_is_killed_before_its_replacement_starts(make_job):  # noqa: F811
    job = make_job({"worker": 2}, restarts=POLICY, peer_timeout=3)
    script = '[ $YARNSUBMIT_RESTART = 0 ] && exec sleep 600; ! kill -0 "$(head -n 1 worker-1.pid)"'
    job.start_all(script).await_running()
    first = job.pid("worker-1")
    job.agents["worker-1"].send_signal(signal.SIGSTOP)
    assert job.start("worker-1", script, label="replacement").wait(60) == 0
    assert not is_alive(first)
    result = job.stored("result")
    assert (result["state"], [each["cause"] for each in result["restart_causes"]]) == ("succeeded", ["lost"])


def test_output_through_pipes_arrives_whole_and_counts_as_activity(tmp_path, archive):  # noqa: F811
    config = {"roles": {"worker": 1}, "lead": "worker", "store": {"folder": str(tmp_path)}, "host": "127.0.0.1"}
    script = "for n in 1 2 3 4 5 6; do echo $n >&2; sleep 0.5; done; head -c 5000000 /dev/zero"
    argv = [sys.executable, archive, json.dumps(config | {"idle_timeout": 2}), "sh", "-c", script]
    env = os.environ | {"YARNSUBMIT_ROLE": "worker", "YARNSUBMIT_INDEX": "0", "HOME": str(tmp_path)}
    done = subprocess.run(argv, env=env, capture_output=True)
    assert (done.returncode, len(done.stdout), done.stderr) == (0, 5_000_000, b"1\n2\n3\n4\n5\n6\n")


def test_a_read_only_checkpoint_can_be_replaced_without_privileges(make_job):  # noqa: F811
    paths = [{"path": "out", "save_every": 60}]
    job = make_job({"worker": 1}, restarts=POLICY)
    job.config["artifacts"] = {
        "folder": str(job.run_folder / "saves"),
        "run": "r",
        "owner": "",
        "attempt": 1,
        "paths": paths,
    }
    script = (
        "[ $YARNSUBMIT_RESTART = 0 ] || exec test ! -e out; mkdir -p out/1; touch out/1/w; chmod -R a-w out; exit 3"
    )
    wrapper = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    assert job.start("worker-0", script, wrapper=wrapper).wait(60) == 0, job.stderr()


def expect_fence(open_storage, workdir):
    old, new = open_storage(), open_storage()
    old.staging, new.staging = fence.staging_name(1, 9), fence.staging_name(1, 10)
    fence.take_over(old)
    (workdir / "state").write_text("old")
    saver = Saver(old, "state", "", 1, (), str(workdir))
    saver.save(Scan(str(workdir), "state"), is_good=True)
    (manifest,) = (name for name in old.list() if name.endswith(".json"))

    def overtaken():
        yield b"{"
        fence.take_over(new)
        yield b"}"

    with pytest.raises((ArtifactError, OSError)):
        old.write(manifest.replace(".1.good", ".2.good"), overtaken)
    new.write(unfinished := manifest.replace("1.good.json", "0123.data"), lambda: [b"not yet in a manifest"])
    (workdir / "state").write_text("stale")
    with pytest.raises(ArtifactError, match="another lead has taken over"):
        saver.save(Scan(str(workdir), "state"), is_good=True)
    assert unfinished in new.list() and [name for name in new.list() if name.endswith(".json")] == [manifest]


def test_an_old_generation_can_neither_save_nor_delete(tmp_path):
    expect_fence(lambda: FolderStorage(str(tmp_path / "saves")), tmp_path)


def fence_on_hdfs(settings, folder):
    with tempfile.TemporaryDirectory() as workdir:
        expect_fence(lambda: HdfsStorage(settings, folder), Path(workdir))
    return True


@on("yarn-3.4.2")
def test_the_same_on_hdfs(site):
    settings, folder = {"webhdfs": [site.cluster.webhdfs_url], "user": "alice"}, f"/user/alice/{site.name}"
    assert on_edge(site.cluster, fence_on_hdfs, settings, folder, env=site.env)
    site.cluster.webhdfs("DELETE", folder, "op=DELETE&recursive=true")


def test_a_termination_message_keeps_the_first_and_the_last_cause():
    causes = [{"cause": "exit", "reason": f"{number} " + "x" * 300} for number in range(200)]
    row = {"role": "worker", "index": 0, "state": "failed", "exit_code": 3}
    message = pod.compact({"reason": "r", "replicas": [row], "restarts": 200, "restart_causes": causes})
    result = pod.expanded(message.decode())
    kept = [each["reason"].split()[0] for each in result["restart_causes"]]
    assert (len(message) <= 3000, result["restarts"], len(result["replicas"])) == (True, 200, 1)
    assert (kept[0], kept[-1], len(kept) > 5) == ("0", "199", True)


@pytest.mark.parametrize(
    ("current", "last", "replaced"),
    [
        ({}, "first", []),
        ({"worker-0": {"host": "node", "native_id": "first"}}, "first", []),
        ({"worker-0": {"host": "node", "native_id": "second"}}, "second", ["first"]),
    ],
)
def test_the_result_names_each_container_that_has_had_a_part_in_it(current, last, replaced):
    state = {"used": {"worker-0": {"host": "node", "native_id": "first"}}, "replaced": []}
    result = containers.add_to_result({"replicas": [{"name": "worker-0"}, {"name": "worker-1"}]}, state, current)
    assert [replica.get("native_id") for replica in result["replicas"]] == [last, None]
    assert [replica["native_id"] for replica in result["replaced"]] == replaced
