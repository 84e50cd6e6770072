"""`prune` and `submit --rerun` race for one run on the real Hadoop. Exactly one of them wins."""

import pytest

from tests.sites import UNTIL_GO, on
from tests.testbed.hadoop.network import ADDRESSES
from tests.unattended.proxy import Proxy

pytestmark = [on("yarn-3.4.2"), pytest.mark.release]


def race(site, *methods):
    """The rerun is submitted just before prune's first request with one of these methods. Returns both results."""
    site.use_own_user()
    job = site.job(f'[ -e "$SHARED/again" ] || exit 1; touch "$SHARED/started"; {UNTIL_GO}')
    site.submit(job, "--run-id", "r", code=1)
    site.run("list").expect(0)  # so that prune has no index to write
    (site.shared / "again").touch()
    reruns = []

    def handle(exchange):
        if exchange.method in methods and not reruns:
            reruns.append(site.run("submit", job, "--run-id", "r", "--rerun", "--detach"))
        return exchange.deliver()

    proxy = Proxy(site.cluster, ADDRESSES["master"], site.cluster.webhdfs_url, handle)
    try:
        env = site.env | {"http_proxy": proxy.url, "YARNSUBMIT_HTTP_TIMEOUT": "300"}
        pruned = site.run("prune", "--older-than", "0s", "-o", "json", env=env).expect(0).json["runs"]
    finally:
        proxy.close()
    return pruned, reruns[0]


def test_a_rerun_that_comes_before_the_claim_of_prune_keeps_its_record(site):
    pruned, rerun = race(site, "PUT", "DELETE")  # its first change, whatever that is
    rerun.expect(0)
    assert pruned == []
    site.await_files("started")
    (site.shared / "go").touch()
    assert site.wait(0)["attempt"] == len(site.apps()) == 2


def test_a_rerun_that_comes_after_the_claim_of_prune_starts_nothing(site):
    pruned, rerun = race(site, "DELETE")
    assert "is being deleted" in rerun.expect(6).err
    assert pruned == [f"{site.name}-r"]
    assert len(site.apps()) == 1
    assert not site.record_exists(f"{site.name}-r", user=site.name)
