"""specs/keras meets one fault after another while it is detached, and ends with the weights of an undisturbed run."""

import gzip
import os
import re
import shutil
import signal
from pathlib import Path

import pytest
import yaml

from tests.long_jobs.support import causes, fetched, pids_of, replica_of, take_container
from tests.sites import SPECS, on
from tests.testbed import processes
from tests.testbed.node_python import offline_index
from tests.testbed.system import wait_for
from tests.walkthroughs.test_walkthroughs import data as all_data  # noqa: F401
from tests.walkthroughs.test_walkthroughs import images  # noqa: F401

pytestmark = [pytest.mark.release, pytest.mark.tensorflow, pytest.mark.exclusive]

EPOCHS, IMAGES = 6, 5120
# Runs the unchanged train.py, but lets the test say when each epoch may begin. A busy machine must not look hung.
PACED = """
import os, runpy, threading, time
shared, generation = os.environ["SHARED"], os.environ["YARNSUBMIT_RESTART"]
def keep_talking():
    while not os.path.exists(f"{shared}/hang-{generation}"):
        print("alive")
        time.sleep(2)
threading.Thread(target=keep_talking, daemon=True).start()
os.environ["TF_USE_LEGACY_KERAS"] = "1"
import tf_keras
original = tf_keras.callbacks.BackupAndRestore.on_epoch_begin
def on_epoch_begin(self, epoch, logs=None):
    original(self, epoch, logs)
    open(f"{shared}/at-{generation}-{os.environ['YARNSUBMIT_INDEX']}-{epoch}", "w").close()
    while not os.path.exists(f"{shared}/allow-{epoch}"):
        time.sleep(0.1)
    if os.environ["YARNSUBMIT_INDEX"] == "1" and os.path.exists(f"{shared}/hang-{generation}"):
        threading.Event().wait()
tf_keras.callbacks.BackupAndRestore.on_epoch_begin = on_epoch_begin
runpy.run_path("train.py", run_name="__main__")
"""


@pytest.fixture
def data(all_data, tmp_path):  # noqa: F811
    """The first images of each file, so that an epoch is short."""
    (folder := tmp_path / "images").mkdir()
    for file in Path(all_data).glob("*.gz"):
        content = gzip.decompress(file.read_bytes())
        header, each = (16, 28 * 28) if "images" in file.name else (8, 1)
        short = content[:4] + IMAGES.to_bytes(4, "big") + content[8 : header + IMAGES * each]
        (folder / file.name).write_bytes(gzip.compress(short, 1))
    return str(folder)


class Training:
    def __init__(self, site):
        self.site, self.generation, self.epoch, self.first_epochs = site, 0, 0, [0]

    def train_and_save_one_epoch(self):
        site = self.site
        (site.shared / f"allow-{self.epoch}").touch()
        self.epoch += 1
        self.await_workers()

        def is_saved():
            folder = fetched(site, "checkpoints", "--last-good")
            return folder and list(folder.glob(f"*/ckpt-{self.epoch}.index"))

        wait_for("the save", is_saved, 200, pause=2)

    def await_workers(self):
        self.site.await_files(*(f"at-{self.generation}-{index}-{self.epoch}" for index in (0, 1)))

    def await_restart(self):
        self.generation += 1
        self.first_epochs.append(self.epoch)
        self.await_workers()

    def worker(self, name):
        (pid,) = set(pids_of(self.site, name, "paced.py")) - set(pids_of(self.site, name, "agent.pyz"))
        return pid


def weights(site, run):
    found = re.findall(r"workers: 2, weights: (\w+)", site.run("logs", run, "--tail", "30").expect(0).out)
    assert len(found) == 2 and found[0] == found[1]
    return found[0]


def lose_a_node_and_then_the_master(site, training):
    node = replica_of(site, "worker-1")["node"].partition(".")[0]
    site.cluster.kill(node)  # Its containers live on, and must end by themselves.
    training.await_restart()
    site.cluster.repair()
    training.train_and_save_one_epoch()
    (app,) = site.live_apps()
    processes.kill(site.master_pids(app["id"]))
    wait_for("a new master", lambda: site.apps()[-1].get("amContainerLogs") != app["amContainerLogs"], 200, pause=1)
    training.train_and_save_one_epoch()


@on("yarn-3.4.2", "kubernetes")
def test_keras_survives_every_kind_of_fault(site, request):
    shared = site.profile["volumes"]["shared"]
    request.getfixturevalue("images")
    site.configure(volumes=site.profile["volumes"] | {"shared": shared})
    site.env |= offline_index()
    shutil.copytree(SPECS / "keras", site.folder / "keras")
    job = yaml.safe_load((site.folder / "keras/job.yaml").read_text()) | {
        "name": site.name,
        "params": {"epochs": EPOCHS},
    }
    calm = site.submit(site.write("keras/job.yaml", yaml.safe_dump(job)), "--run-id", "calm")["name"]
    expected = weights(site, calm)
    site.run("delete", calm).expect(0)

    site.write("keras/paced.py", PACED)
    job["command"] = job["command"].replace("train.py", "paced.py")
    job["volumes"]["shared"] = "/shared"
    job |= {"env": {"SHARED": "${{ volumes.shared }}", "TEST_MARK": site.name}}
    job |= {"restarts": {"limit": 2, "delay": "0s"}, "idle_timeout": "20s", "save_every": "2s"}
    run = site.submit(site.write("keras/job.yaml", yaml.safe_dump(job)), "--detach")["name"]
    training = Training(site)

    training.train_and_save_one_epoch()
    os.kill(training.worker("worker-1"), signal.SIGABRT)
    training.await_restart()
    training.train_and_save_one_epoch()
    take_container(site, "worker-0")
    training.await_restart()
    training.train_and_save_one_epoch()
    if site.target == "yarn":
        lose_a_node_and_then_the_master(site, training)
    for name in (f"hang-{training.generation}", *(f"allow-{epoch}" for epoch in range(EPOCHS))):
        (site.shared / name).touch()
    training.await_restart()
    site.await_nothing_left()

    status = site.wait(0)
    found = causes(status)
    assert (found[0], found[1][1], found[-1]) == (("exit", "worker-1"), "worker-0", ("hang", None)), site.logs()
    assert (status["attempt"], status["restarts"]) == (1, training.generation)
    if site.target == "yarn":
        assert "the NodeManager on" in status["restart_causes"][2]["reason"]
        assert any("has replaced the application master" in note for note in status["notes"])
    for generation, epoch in enumerate(training.first_epochs):
        assert min(int(path.name.rpartition("-")[2]) for path in site.shared.glob(f"at-{generation}-*")) == epoch
    assert 'train.py", line' in site.logs("--replica", "worker-0")  # the stack of the worker that waited for its peer
    assert weights(site, run) == expected
    print(site.run("status", run).out)
