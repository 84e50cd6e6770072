"""The benchmark `sweeping` on YARN, with fewer runs, since each of them starts a JVM."""

from benchmarks import sweeping

RUNS = 20


def run(site):
    return sweeping.run(site, RUNS)
