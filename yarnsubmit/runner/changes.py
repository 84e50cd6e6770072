"""Says how a plan differs from a recorded one. Only the names of settings are given, since a value may be secret."""

from __future__ import annotations

from collections.abc import Callable

from yarnsubmit.model.plan import Plan, Role, Step, Upload


def _content(upload: Upload | None) -> object:
    """The same files in another folder are no change. A repository is compared by its URL and ref."""
    if upload is None:
        return None
    return (upload.source, upload.ref) if upload.kind in ("git", "remote") else upload.digest


# If one of these differs, the result of the earlier run does not stand for the new one.
_WORK: dict[str, Callable[[Role], object]] = {
    "command": lambda role: (role.script, role.argv),
    "args": lambda role: role.args,
    "workdir": lambda role: role.workdir,
    "env": lambda role: role.env,
    "secrets": lambda role: role.secrets,
    "image": lambda role: role.image,
}
# These often change while a later step is being fixed, and hours of training must not be repeated for that.
_INPUTS: dict[str, Callable[[Role], object]] = {
    "code": lambda role: (_content(role.code), role.code_folder),
    "files": lambda role: {name: _content(upload) for name, upload in role.files.items()},
    "environment": lambda role: (_content(role.environment), role.environment_folder),
    "requirements": lambda role: role.packages and role.packages.requirements,
    "replicas": lambda role: role.replicas,
    "resources": lambda role: role.request,
    "volumes": lambda role: role.mounts,
    "nodes": lambda role: role.nodes,
}
_STEP_KEYS = (
    "framework success timeout retries restarts stop_grace idle_timeout agent outputs artifacts overrides".split()
)


def changed_work(before: Step, after: Step) -> list[str]:
    """The keys whose change makes a step that has succeeded run again."""
    if [role.name for role in before.roles] != [role.name for role in after.roles]:
        return ["roles"]
    return _changed(before, after, _WORK)


def changed_inputs(before: Step, after: Step) -> list[str]:
    """The keys whose change leaves a step that has succeeded as it is."""
    changed = _changed(before, after, _INPUTS)
    has_new_commit = any(
        old.code and new.code and old.code.commit and new.code.commit and old.code.commit != new.code.commit
        for old, new in zip(before.roles, after.roles, strict=False)
    )
    return ["code", *changed] if has_new_commit and "code" not in changed else changed


def lacks_artifacts(before: Step, after: Step) -> bool:
    """Whether the step must now save or publish something that it did not when it ran."""
    earlier = {artifact.path: artifact.publish for artifact in before.artifacts}
    for artifact in after.artifacts:
        if artifact.path not in earlier and not artifact.optional:
            return True
        published = earlier.get(artifact.path)
        if artifact.publish and (published is None or published.name != artifact.publish.name):
            return True
    return False


def differences(before: Plan, after: Plan) -> list[str]:
    if [step.name for step in before.steps] != [step.name for step in after.steps]:
        return ["steps"]
    found = []
    for old, new in zip(before.steps, after.steps, strict=True):
        found += changed_work(old, new) + changed_inputs(old, new)
        found += [key for key in _STEP_KEYS if getattr(old, key) != getattr(new, key)]
    return list(dict.fromkeys(found))


def _changed(before: Step, after: Step, settings: dict[str, Callable[[Role], object]]) -> list[str]:
    pairs = list(zip(before.roles, after.roles, strict=False))
    return [key for key, value_of in settings.items() if any(value_of(old) != value_of(new) for old, new in pairs)]
