"""`show`, `list JOB` and `submit --from`."""

import os
import shutil
from pathlib import Path

import pytest

from tests.packages.test_jobs import use_python
from tests.packages.wheels import wheel
from tests.repositories import commit, git, repository
from tests.sites import on, on_each_target
from tests.unit.test_library import RECORDS

STATE = Path("home/.local/state/yarnsubmit")
SECRET = "hunter2 is'nt $safe"


@pytest.fixture
def here(shell):
    shell.profile(target="local")
    return shell


def test_what_ran(here):
    head = commit(repository(Path("src")), {"train.sh": "exit $1"})
    job = {"name": "a", "code": "src", "params": {"code": 3, "out": "/${{ run.id }}"}, "resources": {"memory": "1Gi"}}
    here.write("job.yaml", job | {"command": "sh train.sh ${{ params.code }}"})
    here("submit", "job.yaml", "--run-id", "r").expect(1)
    assert here("show", "a", "-o", "json").json["plan"][0]["roles"][0]["code"]["uncommitted_changes"] is False
    here.write("src/new.sh", "").chmod(0o755)
    here("submit", "job.yaml", "--run-id", "r", "--set", "code=0", "--rerun").expect(0)

    shown = here("show", "a-r", "-o", "json", "--code", "sent").expect(0).json
    (role,) = shown["plan"][0]["roles"]
    assert (shown["params"], shown["not_recorded"], shown["restarts"]) == ({"code": "0", "out": "/r"}, [], 0)
    assert shown["submitted_by"].endswith(f"@{os.uname().nodename}")
    assert (role["command"], role["resources"]["memory_mib"]) == ("sh train.sh 0", 1024)
    assert (role["code"]["commit"], role["code"]["uncommitted_changes"]) == (head, True)
    assert [attempt["state"] for attempt in shown["attempts"]] == ["failed", "succeeded"]
    assert {path.name: os.access(path, os.X_OK) for path in Path("sent").iterdir()} == {
        "new.sh": True,
        "train.sh": False,
    }
    assert "not an empty folder" in here("show", "a", "--code", "sent").expect(6).err
    text = here("show", "a").expect(0).out
    assert f"{head}, with uncommitted changes" in text and role["code"]["digest"] in text


def test_a_run_of_an_earlier_release_shows_what_it_has_and_says_what_it_lacks(here):
    shutil.copytree(RECORDS / "1/nightly-r", STATE / "runs/nightly-r")
    shown = here("show", "nightly", "-o", "json").expect(0).json
    assert (shown["params"], len(shown["plan"]), len(shown["attempts"])) == (None, 2, 2)
    assert all(role["command"] for step in shown["plan"] for role in step["roles"])
    assert "not recorded:  params, submitter" in here("show", "nightly").expect(0).out
    assert "does not hold its job file" in here("submit", "--from", "nightly-r").expect(6).err
    assert "nightly-r" in here("list", "nightly").expect(0).out


@pytest.mark.parametrize(
    "keys",
    [
        {"command": "true --key ${{ params.api_token }}"},
        {"command": "true --password ${{ params.p }}"},
        {"command": 'true "--password=${{ params.p }}"'},
        {"command": "true --password '${{ site.s }}'"},
        {"command": ["true", "--password", "${{ params.p }}"]},
        {"command": ["sh", "-c", "true --secret ${{ site.s }}"]},
        {"command": ["true", "--password", SECRET]},
        {"command": 'true --password "x hunter2 safe" https://me:hunter2@example.com "Bearer hunter2-safe"'},
        {"command": "true ${{ params.p }}", "env": {"DB_PASSWORD": "${{ params.p }}"}},
    ],
    ids=str,
)
def test_a_secret_is_never_shown(here, keys):
    here.profile(target="local", site={"s": SECRET})
    params = {name: SECRET for name in ("api_token", "p") if f"params.{name}" in str(keys)}
    here("submit", here.write("job.yaml", {"name": "a", "params": params, **keys}), "--detach").expect(0)
    shown = here("show", "a").expect(0).out
    everything = shown + here("show", "a", "-o", "json").out + here("list", "a", "-o", "json").out
    assert "***" in shown and "hunter2" not in everything and "safe" not in everything


def test_a_login_that_only_the_client_needs_stays_out_of_the_record(here):
    head = commit(repository(Path("repo")), {"a": "first"})
    url = f"file://me:${{{{ params.t }}}}@localhost{Path.cwd()}/repo"
    job = {"name": "a", "params": {"t": "hunter1", "unused_token": "hunter3"}, "code": {"git": url}, "command": "cat a"}
    here("submit", here.write("job.yaml", job), "--set", "t=hunter2", "--run-id", "r").expect(0)
    commit(Path("repo"), {"a": "second"})
    assert "first" in here("submit", "--from", "a-r").expect(0).err
    assert (
        here("show", "a", "-o", "json").json["plan"][0]["roles"][0]["code"]["commit"]
        == head
        != git("repo", "rev-parse", "HEAD")
    )
    assert [path for path in STATE.rglob("*.json") if "hunter" in path.read_text()] == []


def test_list_compares_the_runs_of_a_job(here):
    command = "echo loss=0.${{ params.n }} > $YARNSUBMIT_OUTPUT; exit ${{ params.n }}"
    here.write("job.yaml", {"name": "a", "params": {"n": 0, "same": "x"}, "command": command, "outputs": ["loss"]})
    here("submit", "job.yaml", "--run-id", "good").expect(0)
    here("submit", "job.yaml", "--run-id", "bad", "--set", "n=1").expect(1)
    for _ in range(2):  # the second answer comes from the index
        heading, bad, good = (line.split() for line in here("list", "a").expect(0).out.splitlines())
        assert heading == ["NAME", "STATE", "CREATED", "TIME", "n", "loss", "REASON"]
        assert (bad[4], good[4:]) == ("1", ["0", "0.0"])
    assert [run["name"] for run in here("list", "--state", "failed", "-o", "json").json] == ["a-bad"]
    assert len(here("list", "a", "--state", "failed", "--state", "succeeded", "-o", "json").json) == 2
    here("list", "--state", "done").expect(2)


def test_a_job_that_is_too_large_to_record_runs_all_the_same(here):
    here("submit", here.write("job.yaml", {"name": "a", "command": "true", "description": "x " * 2**16})).expect(0)
    assert here("show", "a", "-o", "json").json["not_recorded"] == ["job file"]
    assert "too large" in here("submit", "--from", "a").expect(6).err


def test_from_warns_if_the_image_is_another_by_now(here):
    here.profile(target="local", site={"tag": "1"})
    here(
        "submit",
        here.write("job.yaml", {"name": "a", "command": "true", "image": "x:${{ site.tag }}"}),
        "--run-id",
        "r",
    ).expect(0)
    assert "differs" not in here("submit", "--from", "a-r").expect(0).err
    here.profile(target="local", site={"tag": "2"})
    assert "differs from a-r in: image" in here("submit", "--from", "a-r").expect(0).err


def test_what_from_refuses(here):
    for name in ("one/a", "two/a", "late"):
        here.write(name, name)
    steps = [{"name": "a"}, {"name": "b", "skip": "${{ params.skip }}", "files": {"late": "late"}}]
    job = {"name": "a", "params": {"dir": "one", "skip": True}, "code": "${{ params.dir }}", "command": "true"}
    here("submit", here.write("job.yaml", job | {"steps": steps}), "--run-id", "r").expect(0)
    again = ("submit", "--from", "a-r")
    assert "did not send this" in here(*again, "--set", "dir=two").expect(3).err
    assert "was skipped" in here(*again, "--set", "skip=false").expect(6).err
    assert "no such parameter" in here(*again, "--set", "x=1").expect(3).err
    here(*again, "--run-id", "r").expect(2)
    here(*again, "job.yaml").expect(2)
    here("submit").expect(2)
    for upload in STATE.glob("uploads/*.tar.gz"):
        upload.unlink()
    assert "has been pruned or removed" in here(*again).expect(6).err
    assert "has been pruned or removed" in here("show", "a", "--code", "sent").expect(6).err
    assert [run["name"] for run in here("list", "-o", "json").json] == ["a-r"] and not Path("sent").exists()
    here("prune", "--older-than", "0").expect(0)
    assert "its code has gone with it" in here(*again).expect(6).err


@on_each_target
@pytest.mark.release_on("yarn-3.4.2", "kubernetes")
def test_from_uses_what_was_recorded_although_every_file_is_gone(site):
    use_python(site)
    wheel(site.folder / "team/links", "base", "1.0")
    site.write("team/requirements.txt", "--no-index\n--find-links links\nbase\n")
    site.write("team/src/main.py", "import base, sys; print('old', base.VERSION, open('vocab').read(), *sys.argv[1:])")
    site.write("team/vocab", "words")
    site.write("team/base.yaml", "code: src\nrequirements: requirements.txt\nfiles: {vocab: vocab}\n")
    command = 'python main.py ${{ params.a }} ${{ params.b }} ${{ params.id }} >> "$SHARED/seen"'
    job = site.job(command, extends="team/base.yaml", params={"a": 1, "b": 1, "id": "${{ run.id }}"})
    first = site.submit(job, "--run-id", "first", "--set", "a=2")["name"]
    shutil.rmtree(site.folder / "team")
    job.unlink()

    for _ in range(2):  # the second one attaches
        site.run("submit", "--from", first, "--run-id", "second", "--set", "b=3").expect(0)
    assert site.read("seen") == "old 1.0 words 2 1 first\nold 1.0 words 2 3 second\n"
    site.run("delete", first).expect(0)
    shown = site.run("show", site.name, "--code", "sent", "-o", "json").expect(0).json
    assert (shown["submitted_from"], shown["plan"][0]["roles"][0]["packages"]) == (first, ["base==1.0"])
    assert "'old'" in (site.folder / "sent/main.py").read_text()


@on("kubernetes")
@pytest.mark.release
def test_code_that_is_kept_on_a_claim_is_shared_by_a_sweep_and_read_back(site):
    data = os.urandom(9 * 2**20).hex()[: 9 * 2**20]
    site.write("src/data", data)
    job = site.job('wc -c < data >> "$SHARED/seen"', code="src", params={"n": 0})
    first = site.run("sweep", job, "--grid", "n=1,2", "-o", "json").expect(0).json[0]["name"]
    assert len(site.objects("persistentvolumeclaims")) == 1
    shutil.rmtree(site.folder / "src")
    second = site.run("submit", "--from", first, "-o", "json").expect(0).json["name"]
    site.run("show", second, "--code", "sent").expect(0)
    assert site.read("seen").split() == [str(len(data))] * 3
    assert (site.folder / "sent/data").read_text() == data
