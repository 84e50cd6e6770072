"""What is decided offline about folders on HDFS."""

import json

import pytest

from yarnsubmit.clients.hadoop.site import Site
from yarnsubmit.context import Observer
from yarnsubmit.errors import RefusedError
from yarnsubmit.model.plan import Artifact, Destination, Plan, Step
from yarnsubmit.model.web_addresses import hdfs_path
from yarnsubmit.targets.yarn.launch.hdfs_folders import HdfsFolders

VOLUMES = {"data": {"hdfs": "hdfs:///sets/mnist"}}
JOB = {"name": "job", "command": "ls ${{ volumes.data }}", "volumes": {"data": "/data:ro"}}


def component(shell, **keys):
    return shell.service(json.dumps(keys))["components"][0]


def test_only_a_slash_makes_a_folder_offline(shell):
    file, folder = (component(shell, name="job", command="ls", files={"x": url}) for url in ("hdfs:///x", "hdfs:///x/"))
    assert [each["src_file"] for each in file["configuration"]["files"]] == ["hdfs:///x"]
    assert "agent.pyz" not in file["launch_command"]
    assert [each["dest_file"] for each in folder["configuration"]["files"]] == ["agent.pyz"]
    assert "hdfs_folders" in folder["launch_command"]


@pytest.mark.parametrize(
    ("keys", "code", "text"),
    [
        ({"volumes": {"data": "/data"}}, "read-only-volume", "`artifacts`"),
        ({"tensorboard": {"logdir": "${{ volumes.data }}/logs"}}, "read-only-volume", "logdir cannot be on it"),
        ({"image": "a/b:1", "command": "ls /data/x"}, "literal-mount-path", "nothing is mounted at /data"),
        ({"image": "a/b:1", "command": None}, "needs-command", "a volume on HDFS"),
    ],
)
def test_what_a_volume_on_hdfs_cannot_do_is_reported(shell, keys, code, text):
    shell.profile(volumes=VOLUMES)
    job = {key: value for key, value in (JOB | keys).items() if value}
    ((place, message),) = shell.problems(json.dumps(job)).items()
    assert (place.split()[1], text in message) == (code, True), message


@pytest.mark.parametrize("target", ["local", "kubernetes"])
def test_other_targets_refuse_a_volume_on_hdfs(shell, target):
    profiles = json.dumps({"profiles": {"p": {"target": target, "volumes": VOLUMES}}})
    assert [place.split()[1] for place in shell.problems(profiles, name="profiles.yaml")] == ["wrong-target"]


def test_docker_mounts_nothing_and_tensorboard_copies_nothing(shell):
    shell.profile(volumes=VOLUMES)
    job = JOB | {"image": "a/b:1", "tensorboard": {"logdir": "hdfs:///logs"}}
    worker, board = shell("render", shell.write("job.yaml", job)).expect(0).json["components"]
    assert not [name for name in worker["configuration"]["env"] if "MOUNTS" in name]
    assert ["hdfs_folders" in each["launch_command"] for each in (worker, board)] == [True, False]


@pytest.mark.parametrize(
    ("url", "path"),
    [("hdfs:///a//b/", "/a/b"), ("hdfs://nn:8020/a?b#c%41", "/a?b#c%41"), ("/a", "/a"), ("hdfs://nn", "/")],
)
def test_the_path_of_a_url(url, path):
    assert hdfs_path(url) == path


def check_destination(url):
    artifact = Artifact(path="model", save_every=60, publish=Destination(name=url, location=url))
    plan = Plan.model_construct(steps=(Step.model_construct(artifacts=(artifact,)),))
    HdfsFolders(None, Site("alice", home_fs="hdfs://here"), Observer()).check_destinations(plan, "/user/alice")


@pytest.mark.parametrize("url", ["hdfs:///user/alice", "hdfs:///user/alice/.yarnsubmit/runs", "hdfs://other/models"])
def test_nothing_is_published_over_the_run_records_or_to_another_cluster(url):
    check_destination("hdfs://here/user/alice/models")
    with pytest.raises(RefusedError, match=url):
        check_destination(url)
