"""The `service` commands on real clusters."""

import json
import re
import shlex
import subprocess

import pytest

from tests.docs.test_pages import blocks
from tests.sites import SPECS, YARNSUBMIT, on, replicas


def yarnfile(site, version="1", greeting="hello", count=1):
    service = json.loads((SPECS / "web.json").read_text()) | {"name": site.name, "version": version}
    service["configuration"]["env"]["GREETING"] = greeting
    service["components"] = [service["components"][0] | {"number_of_containers": count}]
    return site.write("web.json", json.dumps(service))


def described(site):
    return json.loads(site.cluster.rest("GET", f"/app/v1/services/{site.name}")[1])


def greetings(site):
    """The latest of each instance."""
    return dict(re.findall(r"(?m)^\W*(web-\d)\W+(\w+)$", site.logs()))


@on("yarn-3.4.2", "yarn-3.1.1")
@pytest.mark.release
def test_the_page(site):
    def run(block):
        script = f'yarnsubmit() {{ {shlex.join(YARNSUBMIT)} "$@"; }}\n{block.replace("shop", site.name)}'
        argv = site.command(["bash", "-euc", script])
        done = subprocess.run(argv, cwd=site.folder, env=site.env, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, f"{done.stdout}\n{done.stderr}"
        return done.stdout

    start, upgrade, end = blocks("docs/yarnfiles.md", "sh", "Manage a long-running service")
    site.write("web.json", (SPECS / "web.json").read_text().replace("shop", site.name))
    run(start)
    assert replicas(site.status()) == dict.fromkeys(("web-0", "web-1", "proxy-0"), ("running", None))
    assert 5 * 3600 < described(site)["lifetime"] <= 6 * 3600

    printed = run(upgrade).splitlines()
    assert printed[:4] == [
        '- version: "1"',
        '+ version: "2"',
        '- components.web.configuration.env.GREETING: "hello"',
        '+ components.web.configuration.env.GREETING: "welcome"',
    ]
    assert (printed[-1], described(site)["version"], described(site)["state"]) == ("welcome", "2", "STABLE")
    assert site.run("service", "diff", "web.json", "--exit-code").expect(0).out == ""
    site.run("service", "upgrade", "web.json").expect(0)  # a scheduler may repeat the command

    assert run(end) == f"{site.name} stopped\n{site.name} deleted\n"
    assert len(site.apps()) == 1 and not site.live_apps() and not site.service_exists(site.name)


@on("yarn-3.4.2")
@pytest.mark.release
def test_a_trial_upgrade_is_cancelled_and_another_finalized(site):
    site.submit(yarnfile(site, count=2))
    assert "change `version`" in site.run("service", "upgrade", yarnfile(site, "1", "other", 2)).expect(6).err
    site.run("service", "upgrade", yarnfile(site, "2", "trial", 2), "--only", "web-1").expect(0)
    assert greetings(site) == {"web-0": "hello", "web-1": "trial"}
    site.run("service", "start", site.name, "--detach").expect(0)  # which YARN would take for `finalize`
    assert "web-0 has not been upgraded" in site.run("service", "finalize", site.name).expect(6).err
    assert "another upgrade" in site.run("service", "upgrade", yarnfile(site, "3", "new", 2)).expect(6).err
    site.run("service", "cancel", site.name).expect(0)
    assert (described(site)["version"], greetings(site)) == ("1", {"web-0": "hello", "web-1": "hello"})

    site.run("service", "upgrade", yarnfile(site, "3", "new", 2), "--keep-open").expect(0)
    assert described(site)["state"] == "UPGRADING"
    site.run("service", "finalize", site.name).expect(0)
    assert (described(site)["version"], greetings(site)) == ("3", {"web-0": "new", "web-1": "new"})
    site.run("service", "decommission", site.name, "web-0").expect(0)
    assert [each["component_instance_name"] for each in described(site)["components"][0]["containers"]] == ["web-1"]


@on("yarn-3.4.2")
@pytest.mark.release
def test_a_submitted_service_that_is_started_again_does_not_report_its_old_record(site):
    first = site.submit(yarnfile(site))["native_id"]
    site.run("stop", site.name).expect(0)
    assert "is not running" in site.run("service", "flex", site.name, "web=3").expect(6).err
    assert site.run("service", "diff", "web.json", "-o", "json").expect(0).json == []
    assert site.run("service", "diff", yarnfile(site, count=2), "--exit-code").expect(1).out.count("\n") == 2

    site.run("service", "start", site.name).expect(0)
    assert site.status()["state"] == "running" and site.status()["native_id"] != first
    listed = site.run("list", "-o", "json").json
    assert [each["state"] for each in listed if each["name"] == site.name] == ["running", "stopped"]
    assert 'did you mean "web"' in site.run("service", "flex", site.name, "webs=+1").expect(6).err
    site.run("delete", site.name).expect(0)
    assert not (site.live_apps() or site.service_exists(site.name) or site.record_exists(site.name))


@on("yarn-3.4.2")
def test_a_jobs_run_is_never_started_again_and_a_name_is_saved_once(site):
    name = site.submit(site.job("true", replicas=1), "--detach")["name"]
    site.run("stop", name).expect(0)
    assert "job file" in site.run("service", "start", name).expect(6).err
    assert len(site.apps()) == 1
    assert "no service" in site.run("service", "start", f"{site.name}-none").expect(6).err
    site.run("service", "save", yarnfile(site)).expect(0)
    assert "already has" in site.run("service", "save", "web.json").expect(6).err


def test_other_targets_have_no_services(site):
    assert "only YARN" in site.run("service", "start", "a").expect(2).err
    assert "web=3" in site.run("service", "flex", "a", "web").expect(2).err
