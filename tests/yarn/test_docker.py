"""Images on YARN."""

import json

import pytest

from tests.sites import SPECS, on, replicas
from tests.testbed.hadoop.docker import THIN_IMAGE
from tests.testbed.system import CHECKOUT

on_docker = on("yarn-docker")
REPORT = "import json, os, sys\nprint(json.dumps([sys.argv[1:], dict(os.environ)]))\n"


def build(site, dockerfile, **files):
    for name, text in {"Dockerfile": dockerfile, **files}.items():
        site.write(f"image/{name}", text)
    site.cluster.build_image(image := f"example/{site.name}:1", site.folder / "image")
    return image


def entrypoint_image(site):
    dockerfile = (CHECKOUT / "docker/entrypoint.Dockerfile").read_text()
    return build(
        site, dockerfile.replace("tensorflow/tensorflow:latest-gpu", THIN_IMAGE), **{"cifar10_main.py": REPORT}
    )


@on_docker
def test_the_job_of_yarn_8220_gets_its_gpus_and_every_flag_exactly_once(site):
    image = entrypoint_image(site)
    text = (SPECS / "yarn-8220.yaml").read_text().replace("example/tf-cifar10:gpu", image)
    job = site.write("job.yaml", text.replace("single-node-tensorflow", site.name))
    hadoop = {"HADOOP_HOME": "/hadoop-3.1.0", "HADOOP_HDFS_HOME": "", "HADOOP_CONF_DIR": "/etc/hadoop/conf"}
    site.configure(env=hadoop, kerberos={"principal": "alice/_HOST@TEST", "keytab": "file:///etc/alice.keytab"})

    status = site.submit(job)
    site.await_nothing_left()
    (line,) = site.logs().splitlines()
    arguments, env = json.loads(line)
    assert arguments == [
        *("--data-dir", "hdfs://default/tmp/cifar-10-data", "--job-dir", "hdfs://default/tmp/cifar-10-jobdir"),
        *("--num-gpus", "1", "--train-batch-size", "16", "--train-steps", "40000"),
    ]
    assert {name: env[name] for name in hadoop} == hadoop
    assert [replica["node"] for replica in status["replicas"]] == ["node2.test"]
    (app,) = site.apps()
    assert app["finalStatus"] == "SUCCEEDED"
    assert status["replicas"][0]["native_id"].endswith("_01_000002")  # the first container after the master


@on_docker
def test_what_an_entrypoint_may_be_given_arrives_as_typed(site):
    words = ["it's", "$HOME", "${USER}", "`id`", "a\\b", "{a}", "<x>", "*", ";", "héllo✓"]
    env = {"A": "", "B": ' a="b" #c, $d \\e `f` ${OTHER} } } ', "C": "héllo✓"}
    job = site.job(image=entrypoint_image(site), args=["--rate=0.10", *words], env=env)
    assert "two words" in site.run("submit", job).expect(0).err
    arguments, seen = json.loads(site.logs())
    assert arguments == ["--rate", "0.10", *words]
    assert {name: seen[name] for name in env} == env


@on_docker
def test_an_entrypoint_that_swallows_the_command_is_no_success(site):
    image = build(site, f'FROM {THIN_IMAGE}\nENTRYPOINT ["true"]\n')
    status = site.submit(site.job("echo never", image=image), code=1)
    assert "ENTRYPOINT swallowed it" in status["reason"]
    assert replicas(status) == {"worker-0": ("failed", 0)}
    without_records = {name: value for name, value in site.env.items() if name != "HADOOP_CONF_DIR"}
    site.configure(resource_managers=site.cluster.rm_urls, history_server=site.cluster.history_url)
    assert "swallowed" in site.run("wait", status["name"], env=without_records).expect(1).err

    status = site.submit(site.job("sleep 600", roles={"chief": {}, "worker": {"image": image}}), code=1)
    assert status["reason"].startswith("worker-0 never ran its command")
    site.await_nothing_left()


@on_docker
def test_volumes_shm_and_overrides_take_effect(site):
    site.configure(volumes=site.profile["volumes"] | {"same": {"host_path": str(site.shared)}})
    job = site.job(
        'touch /shared/x && test -e /readable/x && ! touch /readable/y 2>/dev/null && echo "$EXTRA" && '
        "test $(df -k --output=size /dev/shm | tail -n 1) -gt 65536",
        volumes={"shared": "/shared", "same": "/readable:ro"},
        resources={"memory": 256, "shm": "1Gi"},
        overrides={"yarn": {"components": [{"name": "worker", "configuration": {"env": {"EXTRA": "overridden"}}}]}},
    )
    site.submit(job)
    assert site.logs() == "overridden\n"


@on_docker
@pytest.mark.release
def test_a_missing_image_and_an_image_without_python_say_so(site):
    missing = site.start("submit", site.job("true", image="localhost/absent:1"), "--run-id", "a", "-o", "json")
    assert "worker-0 could not be started" in site.finish(missing).expect(1).json["reason"]

    result = site.run("submit", site.job("true", replicas=2, env={"PATH": "/shared"})).expect(1)
    assert "there is no python3 on PATH" in result.err
    site.await_nothing_left()


@on("yarn-3.4.2")
def test_a_cluster_that_ignores_images_fails_the_job(site):
    with_command = site.start("submit", site.job('touch "$SHARED/ran"', image=THIN_IMAGE), "--run-id", "a")
    assert "does not run Docker" in site.finish(with_command).expect(1).err
    assert "do not run Docker" in site.submit(site.job(image=THIN_IMAGE), code=1)["reason"]
