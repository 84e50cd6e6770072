"""Runs the benchmarks that are named, or all. Exits with 1 if one misses its limit."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.sites import LocalSite, YarnSite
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


def run(name, cluster):
    print(f"\n{name}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        if name in ON_YARN and not cluster.is_up():
            cluster.up()
        site = YarnSite(Path(folder), cluster) if name in ON_YARN else LocalSite(Path(folder))
        try:
            return import_module(f"benchmarks.{name}").run(site)
        finally:
            site.close()


def main(names):
    if set(names) - {*OFFLINE, *ON_YARN}:
        return f"the benchmarks are: {' '.join(OFFLINE + ON_YARN)}"
    cluster = CLUSTERS["yarn-3.4.2"]
    starts_it = bool(set(names) & set(ON_YARN)) and not cluster.is_up()
    try:
        missed = [name for name in names if not run(name, cluster)]
    finally:
        if starts_it:
            cluster.down()
    return f"missed: {', '.join(missed)}" if missed else 0


sys.exit(main(sys.argv[1:] or OFFLINE + ON_YARN))
