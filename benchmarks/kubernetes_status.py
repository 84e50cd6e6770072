"""`status` on Kubernetes beside `kubectl get jobs,pods`, for a running job with two workers."""

from benchmarks.commands import compare
from benchmarks.rounds import in_turn, ours

ROUNDS, MAX_RATIO = 15, 3.5


def run(site):
    job = site.job('touch "$SHARED/started"; sleep 900', roles={"worker": {"replicas": 2}})
    name = site.submit(job, "--detach")["name"]
    site.await_files("started")
    kubectl = ["env", f"PATH={site.cluster.env()['PATH']}", "kubectl"]
    own, peer = in_turn(
        ROUNDS, lambda _: ours(site, "status", name), lambda _: site.measure("get", "jobs,pods", program=kubectl)[1]
    )
    return compare("status", "kubectl", own, peer) <= MAX_RATIO
