"""Runs the `sh` blocks of each walkthrough, as they stand."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

from tests.docs.test_pages import section
from tests.repositories import commit, repository
from tests.sites import SPECS, YARNSUBMIT, on, tensorflow_path
from tests.testbed import unavailable
from tests.testbed.apt import apt_install
from tests.testbed.availability import Unavailable
from tests.testbed.hadoop.docker import THIN_IMAGE
from tests.testbed.locks import lock
from tests.testbed.node_python import offline_index, profile_python
from tests.testbed.system import CHECKOUT, TENSORFLOW, checked, run, wait_for
from tests.volumes.support import listed, tree, with_scratch

DATA = Path("/usr/share/datasets/fashion-mnist")
on_both_clusters = on("yarn-labels", "kubernetes")


class Page:
    def __init__(self, site, heading, **variables):
        self.site = site
        self.text = section("docs/walkthroughs.md", heading)
        self.blocks = re.findall(r"```sh\n(.*?)```", self.text, re.DOTALL)
        known = {"IMAGE": THIN_IMAGE, "ID": site.name, **variables}
        self.variables = {key: known[key] for key in re.findall(r"^\| `([A-Z]+)` \|", self.text, re.MULTILINE)}
        shutil.copytree(SPECS, site.folder / "specs")

    def next(self):
        """Run the next block, and return what it printed on stdout."""
        script = f'yarnsubmit() {{ {shlex.join(YARNSUBMIT)} "$@"; }}\n{self.blocks.pop(0)}'
        argv, env = self.site.command(["bash", "-euc", script]), self.site.env | self.variables
        done = subprocess.run(argv, cwd=self.site.folder, env=env, capture_output=True, text=True, timeout=1500)
        assert done.returncode == 0, f"{script}\n{done.stdout}\n{done.stderr[-6000:]}"
        return done.stdout


@pytest.fixture
def data():
    try:
        apt_install([] if DATA.exists() else ["dataset-fashion-mnist"])
    except Unavailable as reason:
        unavailable(str(reason))
    return str(DATA)


@pytest.fixture
def training_site(site):
    site.configure(env={"PATH": tensorflow_path(), "TF_CPP_MIN_LOG_LEVEL": "2"})
    with_scratch(site)
    return site


@contextlib.contextmanager
def reserved_names(site, volume, *jobs):
    """A page's names are fixed, so only one test may use them, and a failed one must not leave them taken."""
    with lock(f"walkthrough-{site.target}-{volume}"):
        try:
            yield
        except BaseException:
            for job in jobs:
                site.run("delete", job)
            site.run("volume", "delete", volume)
            raise


@pytest.mark.tensorflow
@on_both_clusters
@pytest.mark.release
def test_shared_data(training_site, data):
    site, code = training_site, repository(training_site.folder / "repository")
    shutil.copytree(SPECS / "fashion", code / "specs/fashion")
    commit(code, {})
    page = Page(site, "Shared data", DATA=data, GIT=code.as_uri())
    with reserved_names(site, "tfdata", f"shared-data-{site.name}"):
        assert re.search(r"^tfdata +ReadWriteMany +1Gi +ready +MNIST files +vision +\d\w+$", page.next(), re.MULTILINE)
        assert f"shared-data-{site.name} succeeded" in page.next()
        log = page.next()
        assert "reading /mnist_data/t10k-images" in log
        assert float(re.search(r"accuracy at step 200: (\S+)", log)[1]) > 0.6
        assert "tfdata deleted" in page.next()
    assert not page.blocks


@pytest.mark.tensorflow
@on_both_clusters
def test_storage(training_site, data):
    site, page = training_site, Page(training_site, "Your own storage", DATA=data)
    with reserved_names(site, "workspace", "own-storage-tensorboard", f"own-storage-{site.name}"):
        assert "copied 4 files" in page.next()
        assert f"own-storage-{site.name} succeeded" in page.next()
        curl = site.command(["curl", "-sm", "60", f"{page.next().strip().rstrip('/')}/data/plugin/scalars/tags"])
        wait_for("the curves", lambda: b"epoch_loss" in subprocess.run(curl, capture_output=True).stdout, 300, pause=2)
        assert "copied 1 file" in page.next()
        assert "model.weights.h5" in zipfile.ZipFile(site.folder / "model.keras").namelist()
        assert "workspace deleted" in page.next()
    assert not page.blocks


@on_both_clusters
def test_placement(site):
    page = Page(site, "Nodes by role")
    if site.target == "yarn":
        site.configure(**yaml.safe_load(re.search(r"```yaml\n(.*?)```", page.text, re.DOTALL)[1]))
    assert f"placement-{site.name} succeeded" in page.next()
    nodes = dict(re.findall(r"^(\w+-\d) .* (node\d)\b", page.next(), re.MULTILINE))
    assert nodes == {"chief-0": "node2", "worker-0": "node2", "ps-0": "node1"}
    assert "deleted" in page.next()
    assert not page.blocks


@pytest.mark.tensorflow
@on_both_clusters
def test_pipeline(training_site, data, record_property):
    site, page = training_site, Page(training_site, "A pipeline", SOURCE=data)
    assert f"fashion-mnist-{site.name} succeeded" in page.next()
    status = page.next()
    volume = f"fashion-mnist-{site.name}/work"
    steps = re.findall(r"^(\w+) +succeeded +\d\w+$", status, re.MULTILINE)
    assert steps == ["download", "preprocess", "train", "evaluate"]
    accuracy = float(re.search(r"output accuracy: +(\S+)", status)[1])
    record_property("accuracy", accuracy)
    assert accuracy >= 0.85
    assert volume in listed(site)
    page.next()
    assert "model.weights.h5" in zipfile.ZipFile(site.folder / "model.keras").namelist()
    wait_for("the run's volume to go", lambda: volume not in listed(site), 120, pause=2)
    assert len(page.blocks) == 2  # The next two tests run those.


@pytest.mark.tensorflow
@pytest.mark.release
def test_pipeline_without_the_download(training_site, data):
    page = Page(training_site, "A pipeline", SOURCE=data)
    del page.blocks[:-2]
    page.next()
    status = training_site.status("fashion-mnist")
    assert [step["name"] for step in status["steps"]] == ["preprocess", "train", "evaluate"]
    assert float(status["outputs"]["accuracy"]) >= 0.85


@pytest.fixture
def images(site, data):
    """Gives the profile the nodes' Python, and Fashion-MNIST as the volume `images`. YARN gets no shared folder."""
    source = {"host_path": data}
    if site.target == "yarn":
        source = {"hdfs": f"/user/alice/{site.name}-images"}
        for file in Path(data).iterdir():
            site.cluster.hdfs_put(f"{source['hdfs']}/{file.name}", file.read_bytes())
    elif site.target == "kubernetes":
        source = {"claim": "images"}
        shutil.copytree(data, site.claim("images"), dirs_exist_ok=True)
    tensorflow_path()  # This skips the test if TensorFlow is missing.
    site.configure(image=site.image, volumes={"images": source}, python=profile_python())
    yield
    if site.target == "yarn":
        site.cluster.webhdfs("DELETE", source["hdfs"], "op=DELETE&recursive=true")


def accuracy_of(model):
    """Loads the model on the client, with Keras 3, and scores it on the test images."""
    script = (
        "import sys, images, keras; pixels, labels = images.load(sys.argv[1], 't10k');"
        "model = keras.saving.load_model(sys.argv[2], compile=False);"
        "print((model(pixels.astype('float32')).numpy().argmax(axis=1) == labels).mean())"
    )
    return float(run(TENSORFLOW / "bin/python", "-B", "-c", script, DATA, model, cwd=SPECS / "keras"))


@pytest.mark.tensorflow
@pytest.mark.release
@on("yarn-3.4.2")
def test_pipeline_without_a_shared_volume(site, images):
    page = Page(site, "A pipeline", SOURCE="")
    del page.blocks[:-1]
    page.next()
    status = site.status(f"fashion-artifacts-{site.name}")
    assert [step["name"] for step in status["steps"]] == ["download", "preprocess", "train", "evaluate"]
    assert float(status["outputs"]["accuracy"]) >= 0.85
    assert "model.weights.h5" in zipfile.ZipFile(site.folder / "model.keras").namelist()


@pytest.mark.tensorflow
@pytest.mark.release
@on("local", "yarn-3.4.2", "kubernetes")
def test_keras(site, images, record_property):
    assert not list(TENSORFLOW.glob("lib/*/site-packages/tf_keras")), "the nodes must lack this package"
    site.env |= offline_index()
    page = Page(site, "A Keras project")
    assert f"keras-{site.name} succeeded" in page.next()
    results = re.findall(r"workers: 2, weights: (\w+), accuracy: ([\d.]+)", page.next())
    assert len(results) == 2 and results[0] == results[1]
    page.next()
    accuracy = accuracy_of(site.folder / "out/model.keras")
    record_property("accuracy", accuracy)
    assert accuracy >= 0.85 and accuracy == pytest.approx(float(results[0][1]), abs=0.001)

    resumed = page.next()
    assert re.findall(r"Epoch (\d)/4", resumed) == ["4", "4"]
    again = re.findall(r"workers: 2, weights: (\w+), accuracy: ([\d.]+)", resumed)
    assert len(again) == 2 and again[0] == again[1] != results[0]
    assert float(again[0][1]) >= 0.85
    assert page.next().count("deleted") == 2
    assert not page.blocks


@pytest.mark.tensorflow
@pytest.mark.release
def test_the_project_that_init_writes_trains_a_model(site):
    tensorflow_path()  # This skips the test if TensorFlow is missing.
    site.configure(python=profile_python())
    site.env |= offline_index()
    (site.folder / "new").mkdir()
    site.run("init", "new/job.yaml", "--keras").expect(0)
    done = site.run("submit", "new/job.yaml", "-o", "json").expect(0)
    assert (done.json["artifacts"], done.json["warnings"]) == (["checkpoints", "model.keras"], [])
    assert float(re.findall(r"accuracy: ([\d.]+)", done.err)[-1]) > 0.9
    site.run("fetch", "train", "model.keras").expect(0)
    assert "model.weights.h5" in zipfile.ZipFile(site.folder / "model.keras").namelist()


@pytest.mark.tensorflow
@pytest.mark.release
@on("local", "yarn-3.4.2")
def test_the_demo_leaves_a_model(site):
    argv = [sys.executable, "-m", "tests.testbed.demo", site.target, site.folder / "models"]
    env = os.environ | {"XDG_STATE_HOME": str(site.folder / "state")}
    done = checked(subprocess.run(argv, cwd=CHECKOUT, env=env, capture_output=True, text=True, timeout=1500))
    assert float(re.search(r"workers: 2, weights: \w+, accuracy: ([\d.]+)", done.stderr)[1]) > 0.9
    (model,) = site.folder.glob("models/*/model.keras")
    assert str(model) in done.stdout and "model.weights.h5" in zipfile.ZipFile(model).namelist()


def test_the_download_takes_a_url(data, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=data)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        argv = [sys.executable, SPECS / "fashion/download.py", f"http://127.0.0.1:{server.server_port}/", tmp_path]
        try:
            subprocess.run(argv, env={}, check=True)
        finally:
            server.shutdown()
    assert tree(tmp_path) == tree(DATA)
