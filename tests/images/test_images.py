"""Each Dockerfile is built by a real dockerd, and its image runs on the clusters."""

import json

import pytest

from tests.docs.test_pages import blocks
from tests.images.base import BASE, load_base
from tests.sites import KubernetesSite, on
from tests.testbed.system import CHECKOUT

pytestmark = [pytest.mark.release, on("yarn-docker")]
ON_THE_GPU_NODE = {"memory": "2Gi", "gpus": 1}  # so only that node needs the image
AS_UNKNOWN_USER = ["run", "--rm", "--network", "host", "--user", "54321:54321"]


def docker(site, *words):
    return site.cluster.run(["docker-node2", *words], check=True, timeout=1800).stdout


def build(site, kind, context, **arguments):
    load_base(site.cluster, "node2")
    given = [f"--build-arg={name}={value}" for name, value in {"BASE": BASE, **arguments}.items()]
    name, dockerfile = f"example/{kind}:{site.name}", CHECKOUT / f"docker/{kind}.Dockerfile"
    docker(site, "build", "--network", "host", "-f", dockerfile, "-t", name, *given, context)
    return name


@pytest.fixture
def kubernetes(clusters, tmp_path):
    (tmp_path / "kubernetes").mkdir()
    site = KubernetesSite(tmp_path / "kubernetes", clusters("kubernetes"))
    yield site
    site.close()


def test_the_tensorflow_image_trains_on_both_clusters_and_the_entrypoint_image_gets_its_flags(kubernetes, site):
    load_base(site.cluster, "node2")
    site.write("hadoop/Dockerfile", f"FROM {BASE}\nRUN mkdir -p /opt/hadoop/lib/native && touch /opt/hadoop/copied\n")
    hadoop = f"example/hadoop:{site.name}"
    docker(site, "build", "--network", "host", "-t", hadoop, site.folder / "hadoop")
    with_hadoop = build(site, "tensorflow", CHECKOUT / "docker", HADOOP=hadoop)
    has_hadoop = 'test -e "$HADOOP_HOME/copied" && test -e "$JAVA_HOME/lib/server/libjvm.so" && echo yes'
    assert docker(site, *AS_UNKNOWN_USER, with_hadoop, "sh", "-c", has_hadoop) == "yes\n"

    image = build(site, "tensorflow", CHECKOUT / "docker")
    alone = 'touch ~/x && tensorboard --version >&2 && python -c "import getpass; print(getpass.getuser())"'
    assert docker(site, *AS_UNKNOWN_USER, image, "bash", "-c", alone) == "54321\n"
    archive = site.folder / "image.tar"
    docker(site, "save", "-o", archive, image)
    kubernetes.cluster.load_images(archive)
    archive.unlink()
    program = (
        "import tensorflow as tf; strategy = tf.distribute.MultiWorkerMirroredStrategy(); "
        "print(tf.__file__, int(strategy.reduce('SUM', strategy.run(lambda: tf.constant(21)), None)))"
    )
    for each in (site, kubernetes):
        each.configure(env=None)
        each.submit(each.job(["python", "-c", program], image=image, replicas=2, resources=ON_THE_GPU_NODE))
        (line,) = (line for line in each.logs("--replica", "worker-1").splitlines() if line.startswith("/opt/venv/"))
        assert line.endswith(" 42")

    site.write("program/cifar10_main.py", "import json, sys, tensorflow\nprint(json.dumps(sys.argv[1:]))\n")
    image = build(site, "entrypoint", site.folder / "program", BASE=image)
    site.submit(site.job(image=image, args=["--train-steps", "4"], resources=ON_THE_GPU_NODE))
    assert '["--train-steps", "4"]' in site.logs().splitlines()


def test_the_image_of_the_command_line_submits_a_job(site):
    image = build(site, "cli", CHECKOUT, EXTRAS="kubernetes")
    (site.shared / "job.yaml").write_text(f"name: {site.name}\ncommand: echo $TF_CONFIG\nreplicas: 2\n")
    (command,) = blocks("docs/dependencies.md", "sh", "Images")
    command = command.replace("docker run", "docker-node2 run").replace("example/yarnsubmit", image)
    as_user = f"id() {{ echo 54321; }}; {command.strip()} -o json"
    status = json.loads(site.cluster.run(["sh", "-c", as_user], cwd=site.shared, check=True).stdout)
    assert (status["state"], len(status["replicas"])) == ("succeeded", 2)
