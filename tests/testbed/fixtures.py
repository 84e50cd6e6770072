"""The `clusters` fixture, and the hooks that share clusters among the workers of a run."""

import os
import shutil
import tempfile
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import pytest

from tests.testbed.availability import Unavailable, unavailable
from tests.testbed.locks import lock, use
from tests.testbed.registry import AT_RELEASE, CLUSTERS
from tests.testbed.system import ClusterError, wait_for

# A folder in which workers leave NAME.started, .failed and .tally for each other and for the controlling process.
LEDGER = pytest.StashKey[Path]()


def pytest_configure(config):
    config.addinivalue_line("markers", "cluster: needs a real cluster; given to every user of the `clusters` fixture")
    config.addinivalue_line("markers", "exclusive: disturbs its cluster, so it runs last there, and alone")
    if hasattr(config, "workerinput"):
        config.stash[LEDGER] = Path(config.workerinput["testbed_ledger"])
    else:
        config.stash[LEDGER] = ledger = Path(tempfile.mkdtemp(prefix="yarnsubmit-run-"))
        config.add_cleanup(lambda: _close(ledger))


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    node.workerinput["testbed_ledger"] = str(node.config.stash[LEDGER])


@pytest.hookimpl(tryfirst=True)  # ahead of the selection by -m
def pytest_collection_modifyitems(items):
    for item in items:
        if "clusters" in getattr(item, "fixturenames", ()):
            item.add_marker("cluster")
        at_release = {*AT_RELEASE, *(name for mark in item.iter_markers("release_on") for name in mark.args)}
        if at_release.intersection(_parameters(item)):
            item.add_marker("release")
    # Cluster by cluster, since an idle one costs memory and processor time too.
    stages = [None, *CLUSTERS]
    items.sort(key=lambda item: (stages.index(_cluster_of(item)), _is_exclusive(item)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Take a cluster down after its last test, whichever worker ran it."""
    result = yield
    if name := _cluster_of(item):
        ledger = item.config.stash[LEDGER]
        with (ledger / f"{name}.tally").open("ab", buffering=0) as tally:
            tally.write(b".")
            finished = tally.tell()
        if finished == len(_tests_on(name, item.session)):
            _take_down(ledger, name)
    return result


@pytest.fixture
def clusters(request):
    """`clusters(name)` returns that cluster, running."""
    if exclusive := _is_exclusive(request.node):
        _await_turn(request.node)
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


def _parameters(item):
    values = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return [value for value in values if isinstance(value, str)]


def _cluster_of(item):
    named = (value for value in _parameters(item) if value in CLUSTERS)
    return next(named, None) if item.get_closest_marker("cluster") else None


def _is_exclusive(item):
    return item.get_closest_marker("exclusive") is not None


def _tests_on(name, session):
    return [item for item in session.items if _cluster_of(item) == name]


def _await_turn(item):
    """Earlier tests may still be queued on other workers, and a repaired cluster is not as good as new.

    After a restart of the NameNode, say, a NodeManager's first call to it fails, and that application gets no logs.
    """
    if name := _cluster_of(item):
        earlier, tally = _tests_on(name, item.session).index(item), item.config.stash[LEDGER] / f"{name}.tally"
        tally.touch()
        with suppress(ClusterError):  # a worker that has crashed or stopped early counts no more tests
            wait_for("the earlier tests", lambda: tally.stat().st_size >= earlier, 600)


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


def _take_down(ledger, name):
    if (started := ledger / f"{name}.started").exists() and os.environ.get("YARNSUBMIT_KEEP_CLUSTERS") != "1":
        with use(name, exclusive=True), lock(name):  # another run may be in the middle of a test there
            CLUSTERS[name].down()
            started.unlink(missing_ok=True)


def _close(ledger):
    for name in CLUSTERS:
        _take_down(ledger, name)
    shutil.rmtree(ledger)
