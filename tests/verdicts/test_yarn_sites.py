"""Verdicts at sites with a gateway, a forgetful ResourceManager or limits on queues, on edited recordings."""

from datetime import datetime, timezone

import pytest

from tests.verdicts.yarn.moments import recorded
from tests.verdicts.yarn.replay import replay


def verdict(moment):
    observation, _ = replay(moment)
    return observation["state"], observation["reason"]


def test_a_master_that_knox_leaves_out_is_found_among_the_attempts():
    moment = recorded("memory_kill_answered_with_0")
    attempts = ({"id": 1, "containerId": moment.app["amContainerLogs"].split("/")[-2], "nodeHttpAddress": ""},)
    state, reason = verdict(moment.with_app(amContainerLogs="", amHostHttpAddress="").edited(attempts=attempts))
    assert state == "failed" and "was killed for using more than its 256Mi" in reason


@pytest.mark.parametrize(("seconds_after_timeout", "state"), [(2, "failed"), (-2, "unknown")])
def test_a_forgotten_job_has_timed_out_only_if_its_logs_end_after_its_timeout(seconds_after_timeout, state):
    moment = recorded("timeout")
    attempt = moment.record["1.attempt.json"]
    due = attempt["created"] + attempt["plan"]["steps"][0]["timeout"]
    assert verdict(moment.forgotten().edited(archived_at=due + seconds_after_timeout))[0] == state


def test_a_forgotten_success_is_no_timeout_however_late_its_logs_were_aggregated():
    assert verdict(recorded("success").forgotten().edited(archived_at=2e9)) == ("succeeded", None)


def test_a_lifetime_that_the_queue_has_shortened_is_named():
    moment = recorded("timeout").with_app(startedTime=1e12, queue="root.ml")
    expiry = datetime.fromtimestamp(1e9 + 5, timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.000%z")
    moment = moment.with_app(timeouts={"timeout": [{"type": "LIFETIME", "expiryTime": expiry}]})
    assert verdict(moment) == ("failed", "timed out after 5s, which is the limit of the queue root.ml")


def test_an_agent_that_never_announced_itself_has_failed_although_no_log_can_be_read():
    moment = recorded("chief_ends_the_others").without_logs()
    for kind in ("result", "started", "lead"):
        moment = moment.without_document(kind)
    assert verdict(moment) == ("failed", "chief-0 exited with 0, but never started the agent that runs its command")
    late = {"1.lead.json": {}}
    assert replay(moment, written_late=late)[0]["state"] != "failed"


@pytest.mark.parametrize("scenario", ["success", "yarnfile_success"])
def test_without_live_logs_a_run_whose_containers_have_ended_is_not_pending_again(scenario):
    moment = recorded(scenario).without_logs(later=True).edited(service_readable=False)
    none, some = moment.still_running(0), moment.still_running(2)
    assert replay(none, none)[0]["state"] == "pending"
    assert replay(none, some, none)[0]["state"] == "running"


def test_without_live_logs_a_job_that_loses_its_containers_before_it_starts_waits_for_room_again():
    moment = recorded("chief_ends_the_others").without_logs(later=True).edited(service_readable=False)
    for kind in ("result", "started", "lead"):
        moment = moment.without_document(kind)
    placed, lost = moment.still_running(9), moment.still_running(0)
    assert replay(placed)[0]["reason"] == "its containers are starting"
    assert replay(placed, lost)[0]["reason"].startswith("waiting for room for chief-0")


def test_a_yarnfiles_success_waits_for_the_log_that_could_show_a_memory_kill():
    assert verdict(recorded("yarnfile_success").without_logs(later=True))[0] == "running"
