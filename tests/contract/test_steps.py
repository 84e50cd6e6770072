"""Steps run in order, once each, whichever client drives them."""

import signal

from tests.sites import UNTIL_GO, on_each_target_and_memory

MARK = 'umask 0; echo "$STEP" >> "$SHARED/runs"; '


def step(name, command="true", **keys):
    return {"name": name, "command": MARK + command, "env": {"STEP": name}, **keys}


@on_each_target_and_memory
def test_another_client_finishes_a_pipeline_and_outputs_reach_later_steps(site):
    value = """it's "$(id)" }} ${USER}"""
    steps = [
        step("skipped", skip="${{ params.cached }}"),
        step("one", 'printf "model=%s\\n" "$VALUE" > "$YARNSUBMIT_OUTPUT"', outputs=["model"]),
        step("two", 'touch "$SHARED/started"; ' + UNTIL_GO),
        step(
            "three",
            'echo got "${{ steps.one.model }}"; echo accuracy=0.90 > "$YARNSUBMIT_OUTPUT"',
            outputs=["accuracy"],
        ),
    ]
    job = site.job(steps=steps, params={"cached": False}, env={"VALUE": value})
    client = site.start("submit", job, "--set", "cached=true")
    site.await_files("started")
    client.send_signal(signal.SIGKILL)
    assert [each["state"] for each in site.status()["steps"]][::2] == ["succeeded", "pending"]
    (site.shared / "go").touch()

    elsewhere = {} if site.target == "local" else {"HOME": str(site.folder / "another-home")}
    printed = site.run("wait", site.name, "-o", "properties", env=site.env | elsewhere).expect(0).out.splitlines()
    assert {"state=succeeded", "outputs.accuracy=0.90", "steps.two.state=succeeded"} <= set(printed)
    assert site.read("runs") == "one\ntwo\nthree\n"
    status = site.status()
    assert status["outputs"] == {"model": value, "accuracy": "0.90"}
    assert all(each["seconds"] is not None for each in status["steps"])
    assert site.logs() == site.logs("--step", "three") == f"[three] got {value}\n"


@on_each_target_and_memory
def test_a_missing_output_fails_its_step_and_rerun_starts_there(site):
    steps = [step("one"), step("two", 'echo ${{ params.line }} > "$YARNSUBMIT_OUTPUT"', outputs=["x"])]
    job = site.job(steps=steps, params={"line": "y=1"})
    status = site.submit(job, "--run-id", "r", code=1)
    assert status["reason"] == "step two: worker-0 wrote no KEY=VALUE line to $YARNSUBMIT_OUTPUT for: x"
    assert [each["state"] for each in status["steps"]] == ["succeeded", "failed"]
    assert site.submit(job, "--run-id", "r", "--rerun", "--set", "line=x=1")["outputs"] == {"x": "1"}
    assert site.read("runs") == "one\ntwo\ntwo\n"


def test_values_stay_text_in_a_listed_shell_and_a_rerun_tells_what_it_keeps(site):
    text = "it's $(touch x); two  spaces"
    script = 'printf "[%s]" ${{ params.x }} "${{ steps.one.out }}" > "$SHARED/seen"; exit ${{ params.code }}'
    steps = [
        {"name": "one", "command": 'echo out=${{ params.x }} > "$YARNSUBMIT_OUTPUT"', "outputs": ["out"]},
        {"name": "two", "command": ["bash", "-ec", script]},
    ]
    job = site.job(steps=steps, params={"x": text, "code": 3})
    site.run("submit", job, "--run-id", "r", "--target", "local").expect(1)
    assert site.read("seen") == f"[{text}][{text}]"
    assert "step one has succeeded, and is kept" in site.run("submit", job, "--run-id", "r", "--rerun").expect(1).err
    changed = site.run("submit", job, "--run-id", "r", "--rerun", "--set", "x=new", "--set", "code=0").expect(0)
    assert "step one runs again, because its settings have changed (command)" in changed.err
    assert site.read("seen") == "[new][new]"
