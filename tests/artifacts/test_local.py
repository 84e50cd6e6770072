"""What the runner, the agent and `fetch` decide about artifacts, which is the same on every target."""

import json
import subprocess
import sys

import pytest

from tests.agent.test_tensorboard import FAKE_TENSORBOARD
from tests.artifacts.test_on_targets import fetched
from tests.docs.test_pages import blocks, in_shell
from tests.sites import UNTIL_GO, YARNSUBMIT, content_of, require_mount_namespace
from tests.testbed.system import wait_for


def await_good_save(site, content):
    wait_for(f"a good save of {content}", lambda: fetched(site, "--last-good") == content, 120, pause=0.5)


def test_a_half_written_checkpoint_can_be_fetched_but_is_not_restored(site):
    script = f'cp state "$SHARED/seen" && exit; echo whole > state; {UNTIL_GO}; printf wh > state; kill -9 $$'
    job = site.job(script, artifacts=["state"], save_every="1s")
    site.submit(job, "--run-id", "r", "--detach")
    await_good_save(site, {"state": "whole\n"})
    (site.shared / "go").touch()
    assert site.wait(1)["artifacts"] == ["state"]
    assert "may be half written in state" in site.run("fetch", site.name).expect(0).err
    assert (site.folder / "state").read_text() == "wh"
    site.submit(job, "--run-id", "r", "--rerun")
    assert site.read("seen") == "whole\n"


def test_neither_an_open_log_nor_a_busy_path_holds_back_a_checkpoint(site):
    script = (
        "mkdir out; echo whole > out/weights; exec 3> out/train.log 4> busy; "
        'until [ -e "$SHARED/go" ]; do echo line >&3; echo more >&4; sleep 0.02; done'
    )
    site.submit(site.job(script, artifacts=["busy", "out"], save_every="1s"), "--detach")
    good = wait_for("a good save", lambda: fetched(site, "--last-good"), 120, pause=0.5)
    assert set(good) == {"out/weights", "out/train.log"}
    wait_for("the reason in the log", lambda: "busy stays open for writing" in site.logs(), 120, pause=1)


def test_a_stopped_job_is_saved_for_fetch(site):
    site.submit(site.job('echo 1 > state; touch "$SHARED/started"; sleep 600', artifacts=["state"]), "--detach")
    site.await_files("started")
    site.run("stop", site.name).expect(0)
    assert fetched(site) == {"state": "1\n"}


def test_a_step_whose_settings_changed_starts_without_its_own_artifacts(site):
    steps = [
        {"name": "one", "command": "echo 1 > first", "artifacts": ["first"]},
        {"name": "two", "artifacts": ["second"], "save_every": "1s"},
    ]

    def job(command):
        return site.job(steps=[steps[0], steps[1] | {"command": command}])

    client = site.start("submit", job(f"echo 2 > second; {UNTIL_GO}; exit 1"), "--run-id", "r")
    await_good_save(site, {"first": "1\n", "second": "2\n"})
    (site.shared / "go").touch()
    site.finish(client).expect(1)
    done = site.run("submit", job("test -e first && test ! -e second"), "--run-id", "r", "--rerun").expect(0)
    assert "step two starts without its earlier artifacts" in done.err
    assert fetched(site) == {"first": "1\n"}
    assert fetched(site, "--attempt", "2") == {"first": "1\n", "second": "2\n"}
    assert "has no attempt 9" in site.run("fetch", site.name, "--attempt", "9").expect(6).err


def test_a_rerun_runs_a_step_again_that_must_now_publish_elsewhere(site):
    def job(folder, check):
        train = {"name": "train", "command": "echo 1 > model", "artifacts": [{"path": "model", "publish": folder}]}
        return site.job(steps=[train, {"name": "check", "command": check}])

    site.submit(job("shared:wrong", "false"), "--run-id", "r", code=1)
    done = site.run("submit", job("shared:right", "true"), "--run-id", "r", "--rerun").expect(0)
    assert "step train runs again, because its settings have changed (artifacts)" in done.err
    assert site.read("right/model") == "1\n"


def test_a_timeout_after_the_leads_success_does_not_hide_its_last_save(site):
    roles = {"chief": {"command": "echo final > model"}, "worker": {"command": "sleep 600"}}
    train = {"name": "train", "roles": roles, "artifacts": ["model"], "timeout": "20s"}
    site.submit(site.job(steps=[train, {"name": "use", "command": "grep final model"}]))


def test_a_resumed_run_gets_the_later_of_two_paths_that_overlap(site):
    steps = [
        {"name": "one", "command": "mkdir out; echo old > out/model", "artifacts": ["out/model"]},
        {"name": "two", "command": "echo new > out/model", "artifacts": ["out"]},
    ]
    first = site.submit(site.job(steps=steps))["name"]
    site.submit(site.job("grep new out/model"), "--resume-from", first)


def test_a_change_to_an_earlier_steps_artifact_that_is_not_saved_draws_a_warning(site):
    steps = [
        {"name": "train", "command": "echo base > model", "artifacts": ["model"]},
        {"name": "read", "command": "cat model"},
        {"name": "tune", "command": "echo tuned > model"},
    ]
    (warning,) = site.submit(site.job(steps=steps))["warnings"]
    assert "tune" in warning and "change to model is not saved" in warning


def test_a_resumed_artifact_never_replaces_an_input(site):
    first = site.submit(site.job("echo 1 > data", artifacts=["data"]))["name"]
    job = site.job("true", files={"data": site.write("input", "").name})
    assert 'would replace "data" of `files`' in site.run("submit", job, "--resume-from", first).expect(2).err


def test_a_link_is_fetched_with_what_it_points_to(site):
    site.submit(site.job("mkdir -p out/1 out/2; echo 2 > out/2/model; ln -s 2 out/latest", artifacts=["out"]))
    site.run("fetch", site.name, "out/latest").expect(0)
    assert (site.folder / "out/latest/model").read_text() == "2\n"
    assert not (site.folder / "out/1").exists()


def test_old_checkpoints_in_the_code_draw_a_warning(site):
    site.write("src/checkpoints/1", "")
    done = site.run("submit", site.job("touch model", code="src", artifacts=["checkpoints", "model"])).expect(0)
    assert "so the job starts with them: checkpoints;" in done.err


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("true", "the artifact model cannot be published: the command did not write it"),
        ('ln -s "$SHARED" model', "model was not saved: it is a link that leaves the working directory"),
        ("echo 1 > model; exit 3", "exited with 3"),
    ],
)
def test_a_failed_run_publishes_nothing(site, command, reason):
    status = site.submit(site.job(command, artifacts=[{"path": "model", "publish": "shared:v1"}]), code=1)
    assert reason in status["reason"]
    assert (status["published"], list(site.shared.iterdir())) == ([], [])


def test_only_overwrite_replaces_a_published_folder(site):
    site.write("shared/v1/old", "old")
    artifact = {"path": "model", "publish": "shared:v1"}
    site.run("submit", site.job("echo new > model", artifacts=[artifact])).expect(6)
    site.submit(site.job("echo new > model", artifacts=[artifact | {"overwrite": True}]))
    assert set(content_of(site.shared)) == {"v1/model", "v1/_SUCCESS"}


def test_a_destination_that_appears_during_the_run_is_kept(site):
    command = 'echo new > model; mkdir "$SHARED/v1"; echo theirs > "$SHARED/v1/model"'
    status = site.submit(site.job(command, artifacts=[{"path": "model", "publish": "shared:v1"}]), code=1)
    assert "it exists" in status["reason"]
    assert (content_of(site.shared), fetched(site)) == ({"v1/model": "theirs\n"}, {"model": "new\n"})


def test_fetch_keeps_a_different_file_unless_it_is_told_to_overwrite(site):
    site.submit(site.job("mkdir out; echo a > out/a; echo b > out/b", artifacts=["out"]))
    site.write("to/out/b", "mine")
    site.write("to/out/c", "mine too")
    assert "to/out/b" in site.run("fetch", site.name, "--to", "to").expect(6).err
    assert content_of(site.folder / "to") == {"out/b": "mine", "out/c": "mine too"}
    assert site.run("fetch", site.name, "--to", "to", "--overwrite", "-o", "json").expect(0).json["files"] == 2
    site.run("fetch", site.name, "--to", "to").expect(0)
    assert content_of(site.folder / "to") == {"out/a": "a\n", "out/b": "b\n", "out/c": "mine too"}


def test_fetch_names_the_folder_in_which_it_cannot_write(site):
    site.submit(site.job("echo a > a", artifacts=["a"]))
    assert "error: /proc: " in site.run("fetch", site.name, "--to", "/proc").expect(6).err  # even root cannot


def test_fetch_writes_nothing_outside_its_folder(site):
    site.submit(site.job("mkdir out; echo a > out/a", artifacts=["out"]))
    (site.folder / "to").mkdir()
    (site.folder / "to/out").symlink_to(site.shared)
    assert "leads out of" in site.run("fetch", site.name, "--to", "to", "--overwrite").expect(6).err
    site.run("fetch", site.name, "../a").expect(2)
    assert "is not among the artifacts" in site.run("fetch", site.name, "other").expect(6).err
    assert list(site.shared.iterdir()) == []


def test_a_run_that_has_nothing_to_restore_cannot_be_resumed(site):
    job = site.job("echo half > state; exit 1", artifacts=["state"])
    site.submit(job, "--run-id", "a", code=1)
    refused = site.run("submit", job, "--run-id", "b", "--resume-from", f"{site.name}-a").expect(6)
    assert "has no artifacts that can be restored" in refused.err
    assert len(site.run("list", "-o", "json").json) == 1


def test_prune_leaves_only_what_was_published(site):
    site.submit(site.job("echo 1 > model", artifacts=[{"path": "model", "publish": "shared:v1"}]))
    assert list(site.folder.glob("home/**/*.data"))
    site.run("prune", "--older-than", "0s").expect(0)
    assert not list(site.folder.glob("home/**/*.data"))
    assert site.read("v1/model") == "1\n"


def test_a_full_disk_fails_the_run_and_names_the_path(site):
    require_mount_namespace()
    job = site.job("head -c 5000000 /dev/zero > model", artifacts=["model"])
    script = 'mkdir small; mount -t tmpfs -o size=8m small small; YARNSUBMIT_STATE_DIR="$PWD/small" "$@"'
    argv = ["unshare", "--mount", "sh", "-ec", script, "sh", *YARNSUBMIT, "submit", job, "-o", "json"]
    done = subprocess.run(argv, cwd=site.folder, env=site.env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1, done.stderr
    reason = json.loads(done.stdout)["reason"]
    assert "cannot save the artifact model" in reason and "No space left" in reason and "/small/" in reason


@pytest.mark.parametrize("key", [{"restarts": 2}, {"stop_grace": "5m"}], ids=str)
def test_a_viewer_does_not_inherit_the_keys_of_a_long_job(site, key):
    site.write("bin/tensorboard", f"#!{sys.executable}\nimport time; time.sleep(1){FAKE_TENSORBOARD}", 0o755)
    env = {"PATH": f"{site.folder}/bin:/usr/bin:/bin"}
    site.submit(site.job("echo 1 > tfevents", artifacts=["tfevents"], env=env, **key), "--run-id", "r")
    assert site.run("tensorboard", f"{site.name}-r", "--timeout", "2m").expect(0).out.startswith("http://")
    site.run("delete", f"{site.name}-tensorboard").expect(0)


def test_the_examples_of_the_manual(site):
    digits, pipeline, nightly = blocks("docs/artifacts.md", "yaml")
    site.write("digits.yaml", digits)
    in_shell(site, "".join(blocks("docs/artifacts.md", "sh")))
    assert content_of(site.folder / "out") == {"checkpoints/epoch": "1\n", "model.keras": "weights\n"}
    site.submit(site.write("pipeline.yaml", pipeline))
    assert fetched(site, "report.txt", run="pipeline") == {"report.txt": "8 model.keras\n"}
    rendered = site.run("render", site.write("nightly.yaml", nightly), "--target", "yarn", "--run-id", "7").expect(0)
    assert "/models/nightly/7" in rendered.out
