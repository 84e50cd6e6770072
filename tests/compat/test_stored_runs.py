"""The runs and volumes that a release stored open whole in today's code."""

import json

import pytest

from tests.compat import observations, storage
from tests.compat.clients import Client, QuickClient
from tests.compat.comparison import differences
from tests.compat.releases import each_release
from tests.sites import on, on_each_target


@each_release
@on_each_target
def test_stored_runs_give_the_same_answers_and_their_job_files_attach(site, release):
    stored = release.read(f"{site.target}-stored")
    storage.restore(site, stored)
    client = QuickClient(site)
    locked = release.read(f"{site.target}-answers")
    # The first questions are asked again at the end, to show that attaching has started no attempt.
    for old in [*locked, *locked[:2]]:
        new, stderr = observations.answer(client, old["command"])
        assert differences(old, new) == [], f"yarnsubmit {old['command']}\n{stderr}"
    shown = client.json("show steps-r")
    assert (shown["params"], len(shown["attempts"]), "params" in shown["not_recorded"]) == (None, 2, True)
    assert [bool(step["roles"][0]["command"]) for step in shown["plan"]] == [True, True]


@each_release
@pytest.mark.parametrize("target", ["local", "yarn", "kubernetes"])
def test_no_stored_field_is_ignored(site, release, target):
    locked = set(release.read(f"{target}-fields"))
    assert "attempt.plan.steps[].roles[].env" in locked
    assert locked - set(observations.fields_read(Client(site), release.read(f"{target}-stored"))) == set()


@each_release
@on("yarn-3.4.2")
def test_the_index_is_used_and_can_be_rebuilt_from_the_records(site, release):
    stored, listed = release.read("yarn-stored"), release.read("yarn-answers")[0]
    assert listed["command"] == "list -o json"

    def marked(text):
        return text.replace('"r"', '"from-the-index"')  # each run's id, which its record has too

    stored["files"]["index.json"] = marked(stored["files"]["index.json"])
    storage.restore(site, stored)
    client = QuickClient(site)
    from_index, _ = observations.answer(client, "list -o json")
    assert {run["run_id"] for run in from_index["output"]} == {"from-the-index"}
    assert differences(json.loads(marked(json.dumps(listed))), from_index) == []

    site.cluster.webhdfs("DELETE", storage.hdfs_path(site, "index.json"), "op=DELETE", site.name)
    assert differences(listed, observations.answer(client, "list -o json")[0]) == []


@each_release
def test_the_next_step_starts_from_the_stored_plan(site, release):
    files = release.read("local-stored")["files"]
    first_step = {path: text for path, text in files.items() if path.startswith("runs/steps-r/1")}
    storage.restore(site, {"files": first_step})
    client = QuickClient(site)
    assert [step["state"] for step in client.json("status steps-r")["steps"]] == ["succeeded", "pending"]
    assert client.json("wait steps-r")["outputs"] == {"model": "m1", "said": "hello m1"}


@each_release
def test_a_rerun_sees_no_change_in_a_step_that_the_release_ran(site, release):
    files = release.read("local-stored")["files"]
    storage.restore(site, {"files": {path: text for path, text in files.items() if path.startswith("runs/steps-r/1")}})
    client = QuickClient(site)
    client.run("stop steps-r").expect(0)
    status = client.json("submit steps.yaml --run-id r --rerun")
    assert ([step["attempt"] for step in status["steps"]], status["warnings"]) == ([1, 2], [])


@each_release
def test_runs_that_ended_with_no_client_are_judged_from_what_their_agents_wrote(site, release):
    stored = release.read("local-stored")
    statuses = [old["output"] for old in release.read("local-answers") if old["command"].startswith("status ")]
    for status in statuses:
        del stored["files"][f"runs/{status['name']}/{status['attempt']}.outcome.json"]
    storage.restore(site, stored)
    client = QuickClient(site)
    assert differences(statuses, [client.json(f"status {status['name']}") for status in statuses]) == []
