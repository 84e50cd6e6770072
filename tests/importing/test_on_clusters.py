"""Runs published Arena command lines and a published Yarnfile, unchanged, on real clusters."""

import contextlib
import json
import re
import shlex

import pytest

from tests.importing.samples import needs_corpus, source, yarnfile_of_yarn_8220
from tests.repositories import commit, repository
from tests.sites import on, replicas, tensorflow_path
from tests.yarn.test_docker import entrypoint_image

pytestmark = needs_corpus
on_both_clusters = on("yarn-labels", "kubernetes")
# A parameter server never ends by itself.
PROGRAM = """\
import json, os, sys, time
config = json.loads(os.environ["TF_CONFIG"])
print(json.dumps([sys.argv[1:], sorted(config["cluster"]), [os.listdir(each) for each in sys.argv[4:]]]), flush=True)
if config["task"]["type"] == "ps":
    time.sleep(600)
"""


def published_commands(number, image, git=""):
    """Return the Arena commands of a published page, with the tests' own image and repository filled in."""
    text = re.sub(r"(?<=[Ii]mage=)\S+", image, source(number).replace("\\\n", " "))
    text = re.sub(r"(?<=--syncSource=)\S+", git, text)
    return [shlex.split(line) for line in re.findall(r"(?m)^\$ (arena .*)", text)]


@contextlib.contextmanager
def name_freed(site, name):
    try:
        yield
    finally:
        site.run("arena", "delete", name).expect(0)


@contextlib.contextmanager
def gpus_on_the_ssd_node(site):
    if site.target == "yarn":
        site.configure(nodes={"ssd_node=true": {"partition": "gpu"}})
        yield
        return
    site.cluster.api("PATCH", "/api/v1/nodes/node2", {"metadata": {"labels": {"ssd_node": "true"}}})
    try:
        yield
    finally:
        site.cluster.api("PATCH", "/api/v1/nodes/node2", {"metadata": {"labels": {"ssd_node": None}}})


@pytest.mark.tensorflow
@on("yarn-docker", "kubernetes")
def test_arena_with_git_data_and_tensorboard(site):
    code = repository(site.folder / "tensorflow-sample-code.git")
    folder = "tfjob/docker/v1alpha2/distributed-mnist"
    (code / folder).mkdir(parents=True)
    commit(code, {f"{folder}/main.py": PROGRAM})
    site.configure(env={"PATH": tensorflow_path()}, volumes={"tfdata": site.profile["volumes"]["shared"]})
    (site.shared / "digits").touch()
    listing, submit, logs = published_commands(0, site.image, code.as_uri())

    assert re.search(r"(?m)^tfdata ", site.run(*listing).expect(0).out)
    with name_freed(site, "tf-dist-data"):
        site.run(*submit).expect(0)
        assert set(replicas(site.wait(0, "tf-dist-data"))) == {"worker-0", "worker-1", "ps-0"}
        arguments, roles, data = json.loads(site.run(*logs).expect(0).out.splitlines()[0])
    assert (arguments[0], arguments[2:], roles) == ("--log_dir", ["--data_dir", "/mnist_data"], ["ps", "worker"])
    assert data == [["digits"]]


@pytest.mark.tensorflow
@pytest.mark.exclusive
@on_both_clusters
def test_arena_with_selectors(site):
    site.configure(env={"PATH": tensorflow_path()})
    for_all, get, by_role, get_nothing, replaced, get_again = published_commands(
        2, site.image_with({"/app/main.py": PROGRAM})
    )

    def nodes_of(submit, get):
        with name_freed(site, "tfjob-with-selector"):
            site.run(*submit).expect(0)
            site.wait(0, "tfjob-with-selector")
            site.run(*get_nothing).expect(6)
            return dict(re.findall(r"(?m)^(worker-0|ps-0) .* (node\d)\b", site.run(*get).expect(0).out))

    if site.target == "yarn":
        site.configure(placement_constraints=True)
    with gpus_on_the_ssd_node(site):
        assert nodes_of(for_all, get)["worker-0"] == "node2"
    if site.target == "yarn":
        site.configure(nodes={"gpu_node=true": {"partition": "gpu"}, "ssd_node=true": {"attribute": "disk=ssd"}})
    assert nodes_of(by_role, get) == nodes_of(replaced, get_again) == {"worker-0": "node2", "ps-0": "node1"}


@on("yarn-docker")
def test_the_imported_yarnfile_of_yarn_8220_runs_once_with_every_flag(site):
    text = yarnfile_of_yarn_8220(entrypoint_image(site)).replace("single-node-tensorflow", site.name)
    job = site.write("job.yaml", site.run("import", site.write("Yarnfile", text)).expect(0).out)
    status = site.submit(job)
    site.await_nothing_left()
    (line,) = site.logs().splitlines()
    arguments, env = json.loads(line)
    flags = json.loads(text)["components"][0]["launch_command"]
    assert (arguments, env["HADOOP_HOME"]) == (re.split("[,=]", flags), "/hadoop-3.1.0")
    assert [replica["node"] for replica in status["replicas"]] == ["node2.test"]
