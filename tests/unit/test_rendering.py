"""From a job file to a service document."""

import json
import re
from unicodedata import normalize

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.sites import SPECS
from tests.testbed.system import CHECKOUT
from yarnsubmit.loading.document import read_document
from yarnsubmit.planning.names import attempt_name, run_name, run_prefix, safe_name
from yarnsubmit.services import Artifact, Component, KerberosPrincipal, Resource, Service


def test_yarn_8220(shell):
    example = ("--config", SPECS / "profiles.example.yaml")
    service = shell("render", SPECS / "yarn-8220.yaml", *example).expect(0).json
    assert re.fullmatch("[0-9a-f]{12}", service.pop("version"))
    assert service == {
        "name": "single-node-tensorflow",
        "queue": "ml",
        "kerberos_principal": {
            "principal_name": "etl/_HOST@EXAMPLE.COM",
            "keytab": "file:///etc/security/keytabs/etl.keytab",
        },
        "configuration": {
            "properties": {
                "yarn.service.am-restart.max-attempts": "1",
                "yarn.service.container-failure.retry.max": "0",
                "yarn.service.container-failure-per-component.threshold": "0",
            }
        },
        "components": [
            {
                "name": "worker",
                "number_of_containers": 1,
                "restart_policy": "NEVER",
                "artifact": {"id": "example/tf-cifar10:gpu", "type": "DOCKER"},
                "resource": {"cpus": 1, "memory": "4096", "additional": {"yarn.io/gpu": {"value": 2}}},
                "launch_command": "--data-dir,hdfs://default/tmp/cifar-10-data,--job-dir,hdfs://default/tmp/cifar-10-jobdir,"
                "--num-gpus,1,--train-batch-size,16,--train-steps,40000",
                "configuration": {
                    "env": {
                        "HADOOP_HOME": "/hadoop-3.1.0",
                        "HADOOP_HDFS_HOME": "",
                        "HADOOP_YARN_HOME": "",
                        "HADOOP_CONF_DIR": "/etc/hadoop/conf",
                        "YARNSUBMIT_RUN_ID": "no-id",
                        "YARNSUBMIT_ATTEMPT": "1",
                        "YARNSUBMIT_RESTART": "0",
                        "YARNSUBMIT_ROLE": "worker",
                        "YARNSUBMIT_INDEX": "${COMPONENT_ID}",
                        "PYTHONUNBUFFERED": "1",
                        "YARN_CONTAINER_RUNTIME_DOCKER_RUN_OVERRIDE_DISABLE": "true",
                    }
                },
            }
        ],
    }


def test_each_role_gets_its_own_settings_and_inherits_the_rest(shell):
    shell.profile(env={"A": "profile", "B": "profile"}, docker_client_config="hdfs:///docker.json")
    service = shell.service("""
name: a
image: base
command: train
env: {B: job, C: job}
resources: {memory: 1Gi, gpus: 1, extra: {x: 1}}
timeout: 1h
roles:
  evaluator: {image: judge, command: [evaluate]}
  ps: {resources: {gpus: 0, extra: {y: 2}}}
  worker: {replicas: 3, env: {C: role}}
  chief: {resources: {memory: 2Gi}}
""")
    assert (service["lifetime"], service["docker_client_config"]) == (3600, "hdfs:///docker.json")
    outline = [
        (
            component["name"],
            component["number_of_containers"],
            component["artifact"]["id"],
            component["resource"]["memory"],
            {name: amount["value"] for name, amount in component["resource"]["additional"].items()},
            [component["configuration"]["env"][name] for name in "ABC"],
            component["launch_command"].split()[-2],
        )
        for component in service["components"]
    ]
    assert outline == [
        ("chief", 1, "base", "2048", {"yarn.io/gpu": 1, "x": 1}, ["profile", "job", "job"], "train;"),
        ("worker", 3, "base", "1024", {"yarn.io/gpu": 1, "x": 1}, ["profile", "job", "role"], "train;"),
        ("ps", 1, "base", "1024", {"x": 1, "y": 2}, ["profile", "job", "job"], "train;"),
        ("evaluator", 1, "judge", "1024", {"yarn.io/gpu": 1, "x": 1}, ["profile", "job", "job"], "evaluate;"),
    ]


def test_parameters_feed_any_key(shell):
    job = """
name: a
command: x
params: {n: 1, size: 1Gi}
replicas: ${{ params.n }}
resources: {memory: "${{ params.size }}"}
env: {LITERAL: "$${{ params.n }} $HOME"}
overrides: {yarn: {lifetime: "${{ params.n }}", description: 1.10}}
"""
    service = shell.service(job, "--set", "n=7", "--set", "size=3g")
    (component,) = service["components"]
    assert (component["number_of_containers"], component["resource"]["memory"]) == (7, "3072")
    assert (service["lifetime"], service["description"]) == (7, "1.10")
    assert component["configuration"]["env"]["LITERAL"].replace('""', "") == r"\${{ params.n }} \$HOME"


def test_the_spec_does_not_grow_with_the_workers(shell):
    few, many = (json.dumps(shell.service(f"name: a\ncommand: x\nreplicas: {count}\n")) for count in (2, 256))
    assert len(many) - len(few) == 2 * len("56")


def test_runtime_chooses_between_image_and_environment(shell):
    shell.write("env.tar.gz", "x")
    for runtime, has_image in (("docker", True), ("process", False)):
        shell.profile(runtime=runtime)
        (component,) = shell.service("name: a\ncommand: x\nimage: i\nenvironment: env.tar.gz\n")["components"]
        assert ("artifact" in component, "files" in component["configuration"]) == (has_image, not has_image)
    assert list(shell.problems("name: a\ncommand: x\nimage: i\n")) == ["3:8 no-docker"]


def test_a_containers_host_name_fits_with_a_long_name_user_and_domain(shell, monkeypatch):
    domain = "<property><name>hadoop.registry.dns.domain-name</name><value>yarn.example.com</value></property>"
    monkeypatch.setenv(
        "HADOOP_CONF_DIR", str(shell.write("conf/yarn-site.xml", f"<configuration>{domain}</configuration>").parent)
    )
    job = f"name: {'n' * 55}\nimage: i\ncommand: x\nreplicas: 11\n"
    name = shell.service(job, "--user", "svc-nightly-etl", "--run-id", "2026-12-25T02:00Z")["name"]
    assert len(f"worker-10.{name}.svc-nightly-etl.yarn.example.com") <= 63
    assert "host name" in shell("render", "job.yaml", "--user", "u" * 30).expect(3).err


@pytest.mark.parametrize("name", ["worker", "version"])
def test_names_that_yarn_keeps_for_other_things_are_avoided(shell, name):
    assert shell.service(f"name: {name}\ncommand: x\n")["name"] == f"{name}--1"


@given(st.text(min_size=1), st.text(min_size=1), st.text(min_size=1), st.integers(1, 500), st.integers(16, 63))
def test_names_are_valid_everywhere_and_stay_apart(job, one, other, number, max_length):
    name = run_name(job, one)
    assert re.fullmatch("[a-z]([a-z0-9-]{0,61}[a-z0-9])?", name) and name.startswith(run_prefix(job))
    assert safe_name(name) == name
    assert (name == run_name(job, other)) == (normalize("NFC", f"{job}-{one}") == normalize("NFC", f"{job}-{other}"))
    assert len(attempt_name(name, number, max_length)) <= max_length
    assert attempt_name(name, number, max_length) != attempt_name(name, number + 1, max_length)


def test_a_name_is_the_same_however_its_accents_are_encoded():
    assert run_name("café", "1") == run_name("cafe\u0301", "1") != run_name("cafe", "1")
    assert run_name("café", "1").startswith("cafe-1-")


def test_the_models_write_only_what_is_set():
    worker = Component(
        name="worker", number_of_containers=1, artifact=Artifact(id="i"), resource=Resource.of(memory=512, gpus=2)
    )
    service = Service(
        name="a", version="1", components=[worker], kerberos_principal=KerberosPrincipal(principal_name="u/h")
    )
    assert service.to_document() == {
        "name": "a",
        "version": "1",
        "kerberos_principal": {"principal_name": "u/h"},
        "components": [
            {
                "name": "worker",
                "number_of_containers": 1,
                "artifact": {"id": "i", "type": "DOCKER"},
                "resource": {"cpus": 1, "memory": "512", "additional": {"yarn.io/gpu": {"value": 2}}},
            }
        ],
    }
    assert Service.model_validate(service.to_document()).components[0].resource.gpus == 2


@pytest.mark.parametrize("name", ["job", "profile", "yarn-service"])
def test_the_schemas_are_current(shell, name):
    printed = shell("schema", name).expect(0)
    jsonschema.Draft202012Validator.check_schema(printed.json)
    assert printed.out == (CHECKOUT / f"schemas/{name}.schema.json").read_text(), "run `make schemas`"


@pytest.mark.parametrize(
    "path", sorted([*SPECS.glob("*.yaml"), *SPECS.glob("*.json"), SPECS / "keras/job.yaml"]), ids=lambda path: path.name
)
def test_an_editor_accepts_each_example_and_refuses_a_misspelt_key(shell, path):
    shell("validate", path).expect(0)
    data = yaml.safe_load(path.read_text())
    name = {"profile": "profile", "yarnfile": "yarn-service", "job": "job"}[read_document(path).kind]
    validator = jsonschema.Draft202012Validator(json.loads((CHECKOUT / f"schemas/{name}.schema.json").read_text()))
    validator.validate(data)
    assert not validator.is_valid(data | {"nme": "x"})
