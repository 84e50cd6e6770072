"""The examples as they are, with real TensorFlow and TensorBoard."""

import re

import pytest

from tests.sites import SPECS, UNTIL_GO, on, tensorflow_path
from tests.testbed.system import wait_for

pytestmark = [pytest.mark.tensorflow, on("kubernetes")]


def train(site, example):
    """On both nodes: the scheduler spreads a run's pods when the namespace has a Service that selects them."""
    site.configure(image=site.image, env={"PATH": tensorflow_path(), "TEST_MARK": site.name})
    site.create(
        "services", "spread", spec={"clusterIP": "None", "selector": {"app.kubernetes.io/managed-by": "yarnsubmit"}}
    )
    status = site.submit(SPECS / example, "--config", site.folder / "yarnsubmit.yaml")
    assert {replica["node"] for replica in status["replicas"]} == {"node1", "node2"}
    return site.run("logs", status["name"]).expect(0).out


def test_two_workers_end_with_equal_weights(site):
    results = re.findall(r"workers: 2, weights: (\w+), accuracy: ([\d.]+)", train(site, "digits.yaml"))
    assert len(results) == 2 and results[0] == results[1]
    assert float(results[0][1]) > 0.9


@pytest.mark.release
def test_a_parameter_server_job_trains_and_ends(site):
    assert float(re.search(r"workers: 2, accuracy: ([\d.]+)", train(site, "digits-ps.yaml"))[1]) > 0.85
    site.await_nothing_left()


def test_tensorboard_has_an_address_and_ends_with_a_detached_job(site):
    site.configure(env={"PATH": tensorflow_path()})
    volumes = {"shared": "/shared", "logs": {"path": "/logs", "size": "1Gi", "class": "one-node"}}
    site.submit(site.job(UNTIL_GO, volumes=volumes, tensorboard={"logdir": "/logs/a"}), "--detach")
    ready = lambda pod: pod["status"].get("containerStatuses", [{}])[0].get("ready")  # noqa: E731
    wait_for("TensorBoard", lambda: any(map(ready, site.objects("pods", "yarnsubmit/role=tensorboard"))), 400, pause=2)
    status = site.status()
    fetch = ["curl", "-sf", "-m", "20", f"{status['tensorboard']}data/environment"]
    assert '"/logs/a"' in wait_for("its page", lambda: site.cluster.run(fetch).stdout, pause=1)
    assert len({replica["node"] for replica in status["replicas"]}) == 1
    (site.shared / "go").touch()
    site.await_nothing_left()
    assert site.wait(0)["tensorboard"] is None
