"""Runs every benchmark. Exits with 1 if one misses its limit."""

import sys
import tempfile
from pathlib import Path

from benchmarks import polling, rendezvous, status
from tests.sites import YarnSite
from tests.testbed.registry import CLUSTERS

met = [rendezvous.run()]
cluster = CLUSTERS["yarn-3.4.2"]
was_up = cluster.is_up()
try:
    if not was_up:
        cluster.up()
    for benchmark in (status, polling):
        with tempfile.TemporaryDirectory() as folder:
            site = YarnSite(Path(folder), cluster)
            try:
                met.append(benchmark.run(site))
            finally:
                site.close()
finally:
    if not was_up:
        cluster.down()
sys.exit(not all(met))
