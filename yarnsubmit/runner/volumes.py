"""The rules of `volume create` and `volume delete` that hold on every target."""

from __future__ import annotations

from yarnsubmit.errors import ConflictError, RefusedError, UsageError
from yarnsubmit.model.plan import Plan
from yarnsubmit.model.scalars import quoted
from yarnsubmit.runner import index
from yarnsubmit.targets.abilities import volumes_of
from yarnsubmit.targets.base import Target
from yarnsubmit.volumes.base import NewVolume
from yarnsubmit.volumes.layout import VOLUME_NAME


def create(target: Target, wanted: NewVolume) -> bool:
    """Return False if the same volume exists already."""
    if not VOLUME_NAME.fullmatch(wanted.name):
        message = f"{quoted(wanted.name)} is no name for a volume"
        raise UsageError(message, hint="use up to 63 small letters, digits and -")
    _refuse_if_in_profile(target, wanted.name, "use another name")
    return volumes_of(target).create(wanted)


def delete(target: Target, name: str) -> bool:
    """Return False if there is no such volume."""
    _refuse_if_in_profile(target, name, "only a volume made by `volume create` can be deleted")
    run_name, belongs_to_run, _ = name.partition("/")
    if belongs_to_run and target.records.latest(run_name):
        hint = f"to delete the run with its volume: yarnsubmit delete {run_name}{target.context.options}"
        raise RefusedError(f"{name} belongs to a run", hint=hint)
    for entry in index.entries(target):
        if entry.active and (run := target.records.latest(entry.status.name)) and _uses(run.plan, name):
            hint = f"stop it, or wait for it with: yarnsubmit wait {run.name}{target.context.options}"
            raise ConflictError(f"{run.name} uses the volume {name}", hint=hint)
    return volumes_of(target).delete(name)


def _uses(plan: Plan, volume: str) -> bool:
    mounts = [mount for _, role in plan.roles() for mount in role.mounts if not mount.made]
    mounts += [mount for step in plan.steps for mount in step.publish_mounts]
    return any(volume in (mount.name, mount.claim) for mount in mounts)


def _refuse_if_in_profile(target: Target, name: str, hint: str) -> None:
    if name in target.profile.volumes or any(source.claim == name for source in target.profile.volumes.values()):
        message = f"the profile names the volume {quoted(name)}, so it is not yarnsubmit's to manage"
        raise RefusedError(message, hint=hint)
