"""What `render` prints for Kubernetes, checked by the API server and against Kubeflow's schema."""

import json
import subprocess
import sys

import jsonschema
import pytest
import yaml

from tests.hostile import VALUES
from tests.sites import on
from tests.testbed.system import CHECKOUT, wait_for
from tests.unit.conftest import shell  # noqa: F401

CRD = CHECKOUT.parent / "shared/corpus/schemas/tfjob-crd.yaml"
needs_crd = pytest.mark.skipif(not CRD.exists(), reason="the TFJob schema is not here")

PROFILE = {
    "target": "kubernetes",
    "pull_secrets": ["registry"],
    "volumes": {"nfs": {"host_path": "/nfs"}},
    "secrets": {"key": {"secret": "keys", "key": "api"}},
    "nodes": {"gpu_node=true": {"tolerations": ["nvidia.com/gpu"]}},
}
ROLES = ("chief", "worker", "ps", "evaluator")
FULL = {
    "name": "a-name-of-fifty-five-characters-which-is-a-lot-you-know",
    "description": "Trains.",
    "command": "python train.py",
    "code": "src",
    "env": {f"V{n}": value.replace("${{", "$${{") for n, value in enumerate([*VALUES, "y", "1e3", "0o7", "on"])},
    "secrets": {"KEY": "key"},
    "volumes": {"shared": "/shared:ro", "work": {"path": "/work", "size": "1Gi", "access": "ReadWriteMany"}},
    "timeout": "1h",
    "roles": {
        role: {"image": f"example/{role}:1", "nodes": {"pool": role}, "resources": {"cpus": number / 2, "shm": 64}}
        for number, role in enumerate(ROLES, 1)
    },
}
FULL["roles"]["worker"] |= {"replicas": 11, "nodes": {"gpu_node": "true"}, "resources": {"gpus": 1}}
SMALLEST = {"name": "small", "image": "example/one:1"}


@pytest.fixture
def render(shell):  # noqa: F811
    shell.profile(**PROFILE)
    shell.write("src/train.py", "")
    return lambda job, *words: shell("render", shell.write("job.json", job), *words)


def documents(result, kind=None):
    return [each for each in yaml.safe_load_all(result.expect(0).out) if kind in (None, each["kind"])]


def test_each_role_has_its_own_settings(render):
    jobs = documents(render(FULL), "Job")
    pods = {job["metadata"]["labels"]["yarnsubmit/role"]: job["spec"]["template"]["spec"] for job in jobs}
    containers = {role: pod["containers"][0] for role, pod in pods.items()}
    assert [containers[role]["image"] for role in ROLES] == [f"example/{role}:1" for role in ROLES]
    assert [containers[role]["resources"]["requests"]["cpu"] for role in ROLES] == ["500m", "1", "1500m", "2"]
    assert [list(pods[role]["nodeSelector"].values()) for role in ROLES] == [["chief"], ["true"], ["ps"], ["evaluator"]]
    assert [role for role in ROLES if "tolerations" in pods[role]] == ["worker"]
    assert containers["worker"]["resources"]["limits"]["nvidia.com/gpu"] == "1"
    hidden = {"name": "NVIDIA_VISIBLE_DEVICES", "value": "void"}
    assert [role for role in ROLES if hidden not in containers[role]["env"]] == ["worker"]
    assert all(pod["automountServiceAccountToken"] is False for pod in pods.values())
    assert all(len(f"{job['metadata']['name']}-4095") <= 63 for job in jobs)
    assert render(FULL).out == render(FULL).out


@pytest.mark.parametrize(("logdir", "probed"), [("/tmp/events", []), ("/shared/events", ["tensorboard"])])
def test_the_readiness_of_a_training_pod_never_depends_on_tensorboard(render, logdir, probed):
    job = SMALLEST | {"command": "true", "volumes": {"shared": "/shared"}, "tensorboard": {"logdir": logdir}}
    pods = [each["spec"]["template"] for each in documents(render(job), "Job")]
    with_probe = [pod for pod in pods if "readinessProbe" in pod["spec"]["containers"][0]]
    assert [pod["metadata"]["labels"]["yarnsubmit/role"] for pod in with_probe] == probed


def test_overrides_are_merged_by_role(render):
    everyone = {"pod": {"spec": {"priorityClassName": "low"}}, "container": {"env": [{"name": "A", "value": "1"}]}}
    ps = {"pod": {"spec": {"priorityClassName": None}}, "job": {"metadata": {"labels": {"team": "a"}}}}
    job = SMALLEST | {"command": "true", "roles": {"worker": {}, "ps": {}}}
    jobs = documents(render(job | {"overrides": {"kubernetes": everyone | {"roles": {"ps": ps}}}}), "Job")
    pods = [job["spec"]["template"]["spec"] for job in jobs]
    assert [pod.get("priorityClassName") for pod in pods] == ["low", None]
    assert [job["metadata"]["labels"].get("team") for job in jobs] == [None, "a"]
    assert {"A", "YARNSUBMIT_ROLE"} <= {variable["name"] for variable in pods[1]["containers"][0]["env"]}


@pytest.mark.parametrize(
    ("overrides", "said"),
    [
        ({"job": {"spec": {"backoffLimit": 3}}}, "cannot change backoffLimit"),
        ({"job": {"metadata": {"name": "x"}}}, "cannot change name"),
        ({"job": {"spec": None}}, "must be mappings"),
        ({"pod": {"metadata": {"labels": None}}}, "must be a mapping"),
        ({"pod": {"metadata": {"labels": {"yarnsubmit/role": "x"}}}}, "cannot change yarnsubmit/role"),
        ({"pod": {"spec": {"containers": [{"name": "main"}]}}}, "under `container`"),
        ({"roles": {"worker": {"pod": {"spec": {"restartPolicy": "Always"}}}}}, "cannot change restartPolicy"),
        ({"roles": {"wroker": {}}}, 'did you mean "worker"'),
        ({"roles": []}, "must be a mapping"),
        ({"pods": {}}, 'did you mean "pod"'),
        ({"container": {"command": ["x"]}}, "cannot change command"),
        ({"tensorboard_service": {}}, "no `tensorboard`"),
    ],
)
def test_overrides_that_are_refused(render, overrides, said):
    assert said in render(SMALLEST | {"command": "true", "overrides": {"kubernetes": overrides}}).expect(3).err


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"image": None, "command": "true"}, "needs an `image`"),
        ({"volumes": {"My Data": "/data"}}, "cannot be a claim's name"),
        ({"nodes": {"pool": "a b"}}, "cannot be a node's label"),
        ({"resources": {"extra": {"fpga": 1}}}, "no Kubernetes resource"),
        ({"resources": {"shm": "4Gi"}}, "counts as memory"),
        ({"volumes": {"data": "/yarnsubmit/home"}}, "choose another path"),
        (
            {"command": "true", "volumes": {"work": {"path": "/work", "size": "1Gi"}}}
            | {"roles": {"worker": {"nodes": {"pool": "a"}}, "ps": {"nodes": {"pool": "b"}}}},
            "on one node",
        ),
    ],
)
def test_what_cannot_be_honoured_is_an_error(render, keys, said):
    assert said in render({key: value for key, value in (SMALLEST | keys).items() if value}).expect(3).err


def test_a_tfjob_names_what_it_cannot_carry(render):
    job = SMALLEST | {"command": "true"}
    refused = render(job | {"retries": 1, "outputs": ["x"]}, "--as", "tfjob").expect(3)
    assert "retries" in refused.err and "outputs" in refused.err
    warned = render(job | {"tensorboard": True, "start_timeout": "5m"}, "--as", "tfjob").expect(0)
    assert "no tensorboard" in warned.err and "no start_timeout" in warned.err


def test_render_needs_no_client_library(tmp_path):
    (tmp_path / "job.json").write_text(json.dumps(SMALLEST))
    program = "import sys; sys.modules['kubernetes'] = None; from yarnsubmit.cli import main; main()"

    def run(command):
        argv = [sys.executable, "-c", program, command, "job.json", "--target", "kubernetes"]
        return subprocess.run(argv, cwd=tmp_path, env={"HOME": str(tmp_path)}, capture_output=True, text=True)

    assert "kind: Job" in run("render").stdout
    assert (refused := run("submit")).returncode == 3 and "pip install kubernetes" in refused.stderr


@needs_crd
def test_a_tfjob_fits_the_operators_schema(render):
    (tfjob,) = documents(render(FULL, "--as", "tfjob"), "TFJob")
    jsonschema.validate(
        tfjob, yaml.load(CRD.read_text(), yaml.CSafeLoader)["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    )
    assert tfjob["spec"]["runPolicy"]["cleanPodPolicy"] == "Running"
    counts = {kind: spec["replicas"] for kind, spec in tfjob["spec"]["tfReplicaSpecs"].items()}
    assert counts == {"Chief": 1, "Worker": 11, "PS": 1, "Evaluator": 1}


def dry_run(site, text):
    argv = ["kubectl", "-n", site.namespace, "create", "--dry-run=server", "--validate=strict", "-o", "name", "-f", "-"]
    return site.cluster.run(argv, input=text)


def as_pods(jobs):
    templates = {job["metadata"]["name"]: job["spec"]["template"] for job in jobs}
    pod = {"apiVersion": "v1", "kind": "Pod"}
    return "".join(
        json.dumps(pod | {"metadata": {"name": name}, "spec": each["spec"]}) for name, each in templates.items()
    )


@on("kubernetes")
def test_the_api_server_accepts_the_documents_and_only_a_host_path_is_above_baseline(site, render):
    results = [render(job) for job in (SMALLEST, FULL | {"tensorboard": {"logdir": "/work/logs"}})]
    accepted = dry_run(site, "".join(result.out for result in results))
    assert (accepted.returncode, accepted.stderr, accepted.stdout.count("job.batch/")) == (0, "", 6)
    pods = dry_run(site, as_pods(job for result in results for job in documents(result, "Job")))
    assert (pods.returncode, pods.stdout.count("pod/")) == (0, 6), pods.stderr
    privileged = dry_run(site, as_pods(documents(render(SMALLEST | {"volumes": {"nfs": "/nfs"}}), "Job")))
    assert "violates PodSecurity" in privileged.stderr


@needs_crd
@on("kubernetes")
def test_the_api_server_accepts_the_tfjob(site, render):
    site.cluster.run(["kubectl", "apply", "--server-side", "-f", CRD], check=True)
    wait_for("the TFJob kind", lambda: site.cluster.rest("GET", "/apis/kubeflow.org/v1/tfjobs")[0] == 200)
    text = render(FULL, "--as", "tfjob").expect(0).out
    accepted = dry_run(site, text)
    assert (accepted.returncode, accepted.stdout.count("tfjob")) == (0, 1), accepted.stderr
    assert "unknown field" in dry_run(site, text.replace("cleanPodPolicy", "cleanPodsPolicy")).stderr


@on("kubernetes")
def test_kubectl_runs_what_was_rendered_and_staged(site):
    site.write("src/words.txt", "words")
    job = site.job('cp words.txt "$SHARED/.w"; mv "$SHARED/.w" "$SHARED/words"', code="src")
    text = site.run("render", job, "--stage").expect(0).out
    site.cluster.run(
        ["kubectl", "create", "-f", "-"], env=site.env | {"PATH": str(site.cluster.programs)}, input=text, check=True
    )
    site.await_files("words")
    assert site.read("words") == "words"
