"""Describes what a run has run, for `show`."""

from __future__ import annotations

import re
import shlex
from typing import Any

from yarnsubmit.model.history import (
    AttemptDetails,
    CodeDetails,
    ResourceDetails,
    RoleDetails,
    RunDetails,
    StepDetails,
)
from yarnsubmit.model.plan import VARIABLE_PREFIX, Plan, Role, Upload, YarnfilePlan
from yarnsubmit.model.record import Run, UnrecordedRun
from yarnsubmit.model.scalars import HIDDEN
from yarnsubmit.model.secrets import is_secret, with_secrets_hidden
from yarnsubmit.model.status import timestamp
from yarnsubmit.runner.advance import refresh
from yarnsubmit.runner.describe import describe
from yarnsubmit.runner.state import RunState
from yarnsubmit.targets.base import Target

# A script starts by assigning the values of its references to our variables.
_ASSIGNED = re.compile(rf"""({VARIABLE_PREFIX}[0-9]+)=(?:'[^']*'|"'"|[^\s;'"])*; """)
_STAND_IN = "a-value-goes-here"


def details_of(target: Target, run: Run) -> RunDetails:
    status = describe(target, run)
    run = target.records.of(run).with_current_keys()
    plan, source = run.plan.with_placeholders(), run.plan.source
    return RunDetails(
        **dict(status),
        params=plan.visible_params,
        description=_hidden(plan.description, _known_secrets(plan)),
        submitted_by=source.submitter if source else None,
        submitted_from=source.copied_from if source else None,
        sweep=plan.sweep,
        plan=tuple(
            StepDetails(name=step.name, roles=tuple(_role(plan, role) for role in step.roles))
            for step in (() if isinstance(plan, YarnfilePlan) else plan.steps)
        ),
        attempts=() if isinstance(run, UnrecordedRun) else _attempts(target, run),
        not_recorded=_not_recorded(plan),
    )


def _not_recorded(plan: Plan) -> tuple[str, ...]:
    if isinstance(plan, YarnfilePlan):
        return "submitter", "job file"
    if plan.source is None:
        return "params", "submitter", "commits of code folders", "job file"
    return ("job file",) if plan.source.job is None else ()


def _attempts(target: Target, run: Run) -> tuple[AttemptDetails, ...]:
    return tuple(_attempt(refresh(target, each)) for each in target.records.attempts(run))


def _attempt(state: RunState) -> AttemptDetails:
    run, seen = state.run, state.seen
    return AttemptDetails(
        number=run.attempt.number,
        step=run.plan.steps[run.attempt.step].name,
        state=seen.state,
        reason=seen.reason,
        native_id=run.native_id,
        created=timestamp(run.attempt.created),
        seconds=None if seen.seconds is None else round(seen.seconds),
    )


def _role(plan: Plan, role: Role) -> RoleDetails:
    request, secrets = role.request, _known_secrets(plan)
    return RoleDetails(
        name=role.name,
        replicas=role.replicas,
        command=_hidden(role.script or role.argv, secrets),
        args=_hidden(role.args, secrets),
        image=role.image,
        environment=role.environment.source if role.environment else role.environment_folder,
        resources=ResourceDetails(
            cpus=request.cpus, memory_mib=request.memory, gpus=request.gpus, shm_mib=request.shm, extra=request.extra
        ),
        packages=role.packages.resolved if role.packages else (),
        code=_code(plan, role.code) if role.code else None,
        files={name: upload.source for name, upload in role.files.items()},
        secrets=tuple(role.secrets),
    )


def _code(plan: Plan, upload: Upload) -> CodeDetails:
    source, digest = with_secrets_hidden(upload.source), upload.digest
    if upload.commit:
        return CodeDetails(source=source, digest=digest, commit=upload.commit, uncommitted_changes=False)
    checkout = plan.source.checkouts.get(upload.source) if plan.source else None
    return CodeDetails(source=source, digest=digest, **dict(checkout or {}))


def _known_secrets(plan: Plan) -> list[str]:
    """The values of the parameters and variables that are secrets, the longest first."""
    values = {plan.source.params[name] for name in plan.source.secret_params} if plan.source else set()
    values |= {value for _, role in plan.roles() for name, value in role.env.items() if is_secret(name, value)}
    return sorted(filter(None, values), key=len, reverse=True)


def _hidden(command: Any, secrets: list[str]) -> Any:
    """Hide the secrets that are known by their value, and those that are recognized by their place."""
    if isinstance(command, tuple):
        return with_secrets_hidden([_hidden(word, secrets) for word in command])
    if command is None:
        return None
    for secret in secrets:
        command = command.replace(shlex.quote(secret), HIDDEN).replace(secret, HIDDEN)
    return with_secrets_hidden(_ASSIGNED.sub(_hidden_assignment, command))


def _hidden_assignment(found: re.Match[str]) -> str:
    """The value is a secret if its variable stands where a secret does."""
    script = re.sub(rf"""(?:'?"|)\$\{{?{found[1]}\b\}}?(?:"'?|)""", _STAND_IN, found.string[found.end() :])
    is_hidden = with_secrets_hidden(script).count(_STAND_IN) < script.count(_STAND_IN)
    return f"{found[1]}={HIDDEN}; " if is_hidden else found[0]
