"""Runs the benchmarks that are named, or all. Exits with 1 if one misses its limit."""

import sys
import tempfile
from contextlib import ExitStack, closing
from importlib import import_module
from pathlib import Path

from tests.sites import KubernetesSite, LocalSite, YarnSite
from tests.testbed.registry import CLUSTERS

OFFLINE = ("validation", "limits", "rendezvous", "regrouping", "sweeping", "dag_parsing")
TRANSFERS = ("receiving", "saving", "repeats")
LONG_JOBS = ("restarting", "idling")
ON_YARN = (
    "commands",
    "latency",
    "listing",
    "polling",
    "following",
    "waiting",
    "sweeping_on_yarn",
    *TRANSFERS,
    *LONG_JOBS,
)

# The cluster and the kind of site of each benchmark that needs a cluster.
SITES = dict.fromkeys(ON_YARN, ("yarn-3.4.2", YarnSite)) | {"kubernetes_status": ("kubernetes", KubernetesSite)}
ALL = (*OFFLINE, *SITES)


def open_site(name, folder, cleanup):
    if name in OFFLINE:
        return LocalSite(folder)
    cluster_name, site_class = SITES[name]
    cluster = CLUSTERS[cluster_name]
    if not cluster.is_up():
        cleanup.callback(cluster.down)
        cluster.up()
    return site_class(folder, cluster)


def run(name, cleanup):
    print(f"\n{name}", flush=True)
    with tempfile.TemporaryDirectory() as folder, closing(open_site(name, Path(folder), cleanup)) as site:
        return import_module(f"benchmarks.{name}").run(site)


def main(names):
    if set(names) - set(ALL):
        return f"the benchmarks are: {' '.join(ALL)}"
    with ExitStack() as cleanup:
        missed = [name for name in names if not run(name, cleanup)]
    return f"missed: {', '.join(missed)}" if missed else 0


sys.exit(main(sys.argv[1:] or ALL))
