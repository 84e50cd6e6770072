"""`status`, `list` and `submit --detach` beside Hadoop's `yarn app`."""

import sys
from functools import partial

from benchmarks.rounds import in_turn, ours

ROUNDS = 7
MAX_MIB = 50
MAX_STATUS_BESIDE_TUNED = 0.25
# The test clusters tune every JVM for a quick start. Hadoop's own scripts leave it at its defaults.
PEERS = {
    "default JVM": ["env", "_JAVA_OPTIONS=-XX:TieredStopAtLevel=4 -XX:-UseSerialGC -XX:+UseG1GC", "yarn"],
    "tuned JVM": ["yarn"],
}
BARE = """
import requests, typer
def status(url: str):
    requests.get(url, params={"user.name": "alice"}).raise_for_status()
typer.run(status)
"""


def run(site):
    def peers(*words):
        return [lambda _, yarn=yarn: site.measure("app", *words, program=yarn)[1] for yarn in PEERS.values()]

    def then_idle(cost):
        site.await_nothing_left()
        return cost

    def launch(yarn, number):
        name = f"{site.name}-peer{len(yarn)}-{number}"
        spec = site.write("Yarnfile", site.run("render", site.job("true", name=name)).expect(0).out)
        return then_idle(site.measure("app", "-launch", name, spec, program=yarn)[1])

    def bare(_number):
        url = f"{site.cluster.rm_urls[0]}/app/v1/services/{name}"
        return site.measure(url, program=[sys.executable, "-c", BARE])[1]

    name = site.submit(site.job('touch "$SHARED/started"; sleep 900'), "--detach")["name"]
    site.await_files("started")
    *status, floor = in_turn(ROUNDS, lambda _: ours(site, "status", name), *peers("-status", name), bare)
    listing = in_turn(ROUNDS, lambda _: ours(site, "list"), *peers("-list"))
    site.run("delete", name).expect(0)
    launches = (partial(launch, yarn) for yarn in PEERS.values())
    submit = in_turn(ROUNDS, lambda _: then_idle(ours(site, "submit", site.job("true"), "--detach")), *launches)

    compare("status", "a bare script", status[0], floor)
    met = [status[0].cpu_seconds / status[-1].cpu_seconds <= MAX_STATUS_BESIDE_TUNED]
    rows = (("status", status, 1 / 4), ("list", listing, 1 / 3), ("submit --detach", submit, 1 / 3))
    for label, (own, *others), max_ratio in rows:
        cpu, _ = (compare(label, peer, own, theirs) for peer, theirs in zip(PEERS, others, strict=True))
        met.append(cpu <= max_ratio and own.mib <= MAX_MIB)
    return all(met)


def compare(label, peer, own, theirs):
    cpu, memory = own.cpu_seconds / theirs.cpu_seconds, own.mib / theirs.mib
    print(
        f"{label:<16} {peer:<14} {own.cpu_seconds:.2f} beside {theirs.cpu_seconds:.2f} CPU s = {cpu:.2f}, "
        f"{own.mib:.0f} beside {theirs.mib:.0f} MiB = {memory:.2f}"
    )
    return cpu
