"""Runs that overlap, and runs that pile up, on real HDFS."""

import json

from tests.sites import UNTIL_GO, on
from tests.testbed.system import wait_for
from tests.unattended.trial import Trial

pytestmark = on("yarn-3.4.2")

COUNT_AND_WAIT = 'echo "$YARNSUBMIT_RUN_ID" >> "$SHARED/runs"; ' + UNTIL_GO


def test_only_one_of_several_simultaneous_submits_runs(site):
    job = site.job(COUNT_AND_WAIT)
    clients = [site.start("submit", job, "--run-id", run, "--if-running", "skip", "-q", "-o", "json") for run in "abc"]
    wait_for("all clients but one to give way", lambda: sum(client.poll() is None for client in clients) <= 1, 300)
    site.await_files("runs")
    (site.shared / "go").touch()
    states = [site.finish(client).expect(0).json["state"] for client in clients]
    assert states.count("succeeded") == len(site.apps()) == 1
    assert site.read("runs") == "abc"[states.index("succeeded")] + "\n"


def test_a_rerun_gives_way_to_a_run_that_starts_just_after_its_check(site):
    def start_a_rival(trial, exchange):
        site.submit(trial.job, "--run-id", "rival", "--detach")
        return exchange.deliver()

    with Trial(site, {"claim-GET-version": start_a_rival}, ends=False) as trial:
        site.submit(trial.job, "--run-id", "r", "--detach")
        site.run("stop", f"{site.name}-r").expect(0)
        result = trial.submit("--rerun", "--if-running", "skip", env={"YARNSUBMIT_HTTP_TIMEOUT": "300"})
    assert result.expect(0).json["run_id"] == "rival"
    assert [app["name"] for app in site.apps()] == [f"{site.name}-r", f"{site.name}-rival"]


def test_prune_removes_ended_runs_and_keeps_what_is_needed(site):
    cluster, user = site.cluster, site.use_own_user()
    home = f"/user/{user}"

    def names(folder):
        listing = json.loads(cluster.webhdfs("GET", f"{home}/{folder}", "op=LISTSTATUS", user))
        return {row["pathSuffix"] for row in listing["FileStatuses"]["FileStatus"]}

    def job(command, data):
        site.write("data.txt", data)
        return site.job(command, files={"data.txt": "data.txt"})

    site.submit(job("true", "old"), "--run-id", "old")
    unused = names(".yarnsubmit/uploads")
    site.run("render", job("true", "staged"), "--stage").expect(0)
    site.submit(job(COUNT_AND_WAIT, "live"), "--run-id", "live", "--detach")
    site.await_files("runs")
    uploads = names(".yarnsubmit/uploads")
    assert len(unused) == 1 and len(uploads) == 4  # one marks the staged file
    long_ago = "op=SETTIMES&modificationtime=1000&accesstime=1000"
    for upload in uploads:
        cluster.webhdfs("PUT", f"{home}/.yarnsubmit/uploads/{upload}", long_ago, user)

    assert site.run("prune", "--older-than", "1d", "-o", "json").expect(0).json["runs"] == []
    assert names(".yarnsubmit/uploads") == uploads
    assert site.run("prune", "--older-than", "0s", "-o", "json").expect(0).json["runs"] == [f"{user}-old"]
    assert names(".yarnsubmit/runs") == names(".yarn/services") == {f"{user}-live"}
    assert names(".yarnsubmit/uploads") == uploads - unused
    (site.shared / "go").touch()
    site.wait(0)
