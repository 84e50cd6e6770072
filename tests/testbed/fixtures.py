"""The `clusters` fixture, and the hooks that share clusters among the workers of a run."""

import os
import shutil
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from tests.testbed.availability import Unavailable, unavailable
from tests.testbed.locks import lock, use
from tests.testbed.registry import CLUSTERS

# A folder in which workers leave NAME.started and NAME.failed for each other and for the controlling process.
LEDGER = pytest.StashKey[Path]()


def pytest_configure(config):
    config.addinivalue_line("markers", "cluster: needs a real cluster; given to every user of the `clusters` fixture")
    config.addinivalue_line("markers", "exclusive: disturbs its cluster, so it runs last and has the cluster to itself")
    if hasattr(config, "workerinput"):
        config.stash[LEDGER] = Path(config.workerinput["testbed_ledger"])
    else:
        config.stash[LEDGER] = ledger = Path(tempfile.mkdtemp(prefix="yarnsubmit-run-"))
        config.add_cleanup(lambda: _take_down(ledger))


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    node.workerinput["testbed_ledger"] = str(node.config.stash[LEDGER])


@pytest.hookimpl(tryfirst=True)  # ahead of the selection by -m
def pytest_collection_modifyitems(items):
    for item in items:
        if "clusters" in getattr(item, "fixturenames", ()):
            item.add_marker("cluster")
    items.sort(key=_is_exclusive)


@pytest.fixture
def clusters(request):
    """`clusters(name)` returns that cluster, running."""
    exclusive = _is_exclusive(request.node)
    with ExitStack() as held:

        @cache
        def running(name):
            cluster = CLUSTERS[name]
            try:
                cluster.require()
                held.enter_context(use(name, exclusive))
                _ensure_up(cluster, request.config.stash[LEDGER])
            except Unavailable as reason:
                unavailable(f"{name} cannot run here: {reason}")
            if exclusive:
                held.callback(cluster.repair)
            return cluster

        yield running


def _is_exclusive(item):
    return item.get_closest_marker("exclusive") is not None


def _ensure_up(cluster, ledger):
    failure = ledger / f"{cluster.name}.failed"
    with lock(cluster.name):
        if cluster.is_up():
            return
        if failure.exists():
            pytest.fail(f"{cluster.name} failed to start earlier in this run: {failure.read_text()}", pytrace=False)
        (ledger / f"{cluster.name}.started").touch()
        try:
            cluster.up()
        except Unavailable:
            raise
        except Exception as error:
            failure.write_text(str(error))
            raise


def _take_down(ledger):
    if os.environ.get("YARNSUBMIT_KEEP_CLUSTERS") != "1":
        for name in (entry.stem for entry in ledger.glob("*.started")):
            with use(name, exclusive=True), lock(name):  # another run may be in the middle of a test there
                CLUSTERS[name].down()
    shutil.rmtree(ledger)
