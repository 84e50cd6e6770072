"""`doctor --run`: submits a tiny job of two replicas, and reports what only its containers can see."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from yarnsubmit.errors import YarnsubmitError
from yarnsubmit.loading.choice import Choice
from yarnsubmit.loading.document import parse_document
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Plan
from yarnsubmit.planning.names import new_run_id
from yarnsubmit.runner.follow import LOG_WAIT_SECONDS, last_lines
from yarnsubmit.runner.prepare import prepare
from yarnsubmit.runner.remove import delete
from yarnsubmit.runner.state import RunState
from yarnsubmit.runner.submit import SubmitOptions, submit_plan
from yarnsubmit.runner.wait import Waiter
from yarnsubmit.targets.abilities import SupportsDoctor
from yarnsubmit.targets.base import Target
from yarnsubmit.targets.doctor import Check, CheckWarning, check, failure

_MARK = "the trial job has run"
_PROBE = f"""\
import glob, os, platform, subprocess, sys
try:
    listing = subprocess.run(["nvidia-smi", "-L"], stdout=subprocess.PIPE, timeout=60).stdout
    gpus = listing.count(b"UUID: GPU-")
except (OSError, subprocess.SubprocessError):
    gpus = len(glob.glob("/dev/nvidia[0-9]*"))
for stream in (sys.stdout, sys.stderr):
    print("{_MARK}", file=stream)
if os.environ["YARNSUBMIT_ROLE"] == "chief":
    with open(os.environ["YARNSUBMIT_OUTPUT"], "a") as outputs:
        print("python=Python", platform.python_version(), "at", sys.executable, file=outputs)
        print("gpus=%d" % gpus, file=outputs)
"""


class _TrialFailed(YarnsubmitError):
    exit_code = 1


def run_trial(choice: Choice, target: Target, like: Plan | None) -> list[Check]:
    """The trial job runs where the first step of `like` would. It is deleted afterwards, whatever has happened."""
    document = parse_document(Path("doctor-trial.json").absolute(), json.dumps(_job(like)).encode())
    try:
        plan = prepare(document, {}, choice, target, new_run_id()).plan
    except YarnsubmitError as error:
        return [failure("trial job", error)]
    try:
        checks = list(_findings(target, submit_plan(target, plan, {}, SubmitOptions(), Waiter(target))))
    except YarnsubmitError as error:
        checks = [failure("trial job", error)]
    finally:
        removal = check("cleanup", partial(_remove, target, plan.name))
    return [*checks, removal]


def _job(like: Plan | None) -> Json:
    job: Json = {
        "name": "doctor-trial",
        "command": ["/bin/sh", "-c", 'exec "$(command -v python3 || command -v python)" -c "$0"', _PROBE],
        "roles": {"chief": {}, "worker": {}},
        "resources": {"memory": "256Mi"},
        "outputs": ["python", "gpus"],
        "start_timeout": "5m",
        "timeout": "10m",
    }
    if like:
        step = like.steps[0]
        role = next((role for role in step.roles if role.request.gpus), step.roles[0])
        kerberos = step.principal and {"principal": step.principal, "keytab": step.keytab}
        settings = {"image": role.image, "nodes": role.nodes, "queue": step.queue, "kerberos": kerberos}
        job |= {key: value for key, value in settings.items() if value}
        if role.request.gpus:
            job["roles"]["chief"] = {"resources": {"gpus": 1}}
    return job


def _findings(target: Target, state: RunState) -> Iterator[Check]:
    yield check("trial job", partial(_outcome, target, state))
    if state.status.state == "succeeded":
        yield Check("python in containers", "ok", state.seen.outputs["python"])
        yield Check("peers", "ok", _peers(state))
        yield check("gpus in containers", partial(_gpus, state))
        yield check("logs", partial(_logs, target, state))
    if isinstance(target, SupportsDoctor):
        yield from target.after_trial(state.run, state.seen)


def _outcome(target: Target, state: RunState) -> str:
    status = state.status
    if status.state == "succeeded":
        return f"{status.native_id or status.name} succeeded"
    message = f"{status.native_id or status.name} is {status.state}: {status.reason}"
    for replica in status.replicas:
        if replica.name == status.failed_replica:
            if tail := last_lines(target, state.run, replica, 3, retry_for=LOG_WAIT_SECONDS):
                message += f" (its last lines: {' '.join(tail.decode(errors='replace').split())[-600:]})"
    hint = "each container needs Python 3.6 or newer, and must reach the others on any port"
    raise _TrialFailed(message, hint=hint)


def _peers(state: RunState) -> str:
    names = " and ".join(f"{each.name} on {each.node}" if each.node else each.name for each in state.seen.replicas)
    is_one_node = len({each.node for each in state.seen.replicas}) == 1
    return f"{names} are connected" + ("; traffic between nodes was not tried" if is_one_node else "")


def _gpus(state: RunState) -> str:
    asked, seen = state.run.step.roles[0].request.gpus, int(state.seen.outputs["gpus"])
    if asked and not seen:
        raise _TrialFailed(
            "a container that was given a GPU sees none",
            hint="ask an administrator to check the nodes' driver, GPU plugin and container runtime",
        )
    return f"{seen} can be seen, and {asked} was asked for"


def _logs(target: Target, state: RunState) -> str:
    lead = next(each for each in state.seen.replicas if each.role == "chief")
    if _MARK.encode() not in last_lines(target, state.run, lead, 10, retry_for=LOG_WAIT_SECONDS):
        raise CheckWarning("what the job printed cannot be read after its end", hint="see the other checks of logs")
    return "what the job printed was read after its end"


def _remove(target: Target, name: str) -> str:
    try:
        return f"{name} was deleted" if delete(target, name) else "nothing was made"
    except YarnsubmitError as error:
        hint = f"run: yarnsubmit delete {name}{target.context.options}"
        raise CheckWarning(f"{name} could not be deleted ({error.message})", hint=hint) from None
