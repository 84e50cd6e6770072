"""The claims that a step uses, and the replicas that they tie to a single node."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from yarnsubmit.errors import RefusedError
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Plan, RunVolume, Step
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec.artifacts import has_claim
from yarnsubmit.targets.kubernetes.spec.preemption import MARKERS_MEBIBYTES, has_markers
from yarnsubmit.targets.kubernetes.spec.settings import StepSettings

DEFAULT_ACCESS = "ReadWriteOnce"  # every storage class offers it


def claim_document(name: str, labels: dict[str, str], volume: RunVolume, default_class: str | None) -> Json:
    spec: Json = {
        "accessModes": [volume.access or DEFAULT_ACCESS],
        "resources": {"requests": {"storage": f"{volume.size}Mi"}},
    }
    if storage_class := volume.storage_class or default_class:
        spec["storageClassName"] = storage_class
    metadata = {"name": name, "labels": labels}
    return {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata, "spec": spec}


def own_claims(plan: Plan, step: Step) -> dict[str, Json]:
    """Return the claims that are created for this run, by name."""
    default_class = StepSettings.of(step).storage_class
    documents = {}
    for role in step.roles:
        for mount in role.mounts:
            if mount.made and not mount.made.run:  # `yarnsubmit tensorboard` mounts the claims of another run
                name = names.run_claim_name(plan.name, mount.name)
                documents[name] = claim_document(name, names.labels(plan.name), mount.made, default_class)
    if has_claim(step):
        name, volume = names.artifacts_claim_name(plan.name), RunVolume(size=StepSettings.of(step).artifacts_size)
        documents[name] = claim_document(name, names.labels(plan.name, "artifacts"), volume, default_class)
    if has_markers(step):
        name, volume = names.markers_claim_name(plan.name), RunVolume(size=MARKERS_MEBIBYTES)
        documents[name] = claim_document(name, names.labels(plan.name, "markers"), volume, default_class)
    return documents


def used_claims(plan: Plan, step: Step) -> list[str]:
    mounts = [*(mount for role in step.roles for mount in role.mounts), *step.publish_mounts]
    found = (names.claim_name(plan.name, mount) for mount in mounts)
    return list(dict.fromkeys(name for name in found if name))


def existing_claims(plan: Plan, step: Step) -> list[str]:
    """Return the names of the claims that must exist before the run is submitted."""
    own = own_claims(plan, step)
    return [name for name in used_claims(plan, step) if name not in own]


def roles_on_one_node(plan: Plan, step: Step, access_modes: Mapping[str, Collection[str]]) -> set[str]:
    """Return the roles that share a claim which only one node can mount.

    `access_modes` holds the modes of the claims that are known. Raises RefusedError if the roles cannot share them.
    """
    tied: set[str] = set()
    for claim, modes in access_modes.items():
        tied |= _roles_tied_by(plan, step, claim, modes)
    wanted: dict[str, str] = {}
    for label, value in nodes_wanted_by(step, tied):
        if wanted.setdefault(label, value) != value:
            roles = ", ".join(sorted(tied))
            message = f"a ReadWriteOnce volume puts {roles} on one node, but their `nodes` differ in {label}"
            raise RefusedError(message, hint="use a ReadWriteMany volume")
    return tied


def nodes_wanted_by(step: Step, roles: Collection[str]) -> list[tuple[str, str]]:
    """Return each node label that one of these roles asks for, with its value."""
    return [pair for role in step.roles if role.name in roles for pair in role.nodes.items()]


def _roles_tied_by(plan: Plan, step: Step, claim: str, modes: Collection[str]) -> set[str]:
    replicas: dict[str, int] = {}
    is_written = False
    for role in step.roles:
        for mount in role.mounts:
            if names.claim_name(plan.name, mount) == claim:
                replicas[role.name] = role.replicas
                is_written = is_written or not mount.read_only
    if any(mount.claim == claim for mount in step.publish_mounts):
        replicas.setdefault(step.roles[0].name, 1)
        is_written = True
    if sum(replicas.values()) < 2 or "ReadWriteMany" in modes or ("ReadOnlyMany" in modes and not is_written):
        return set()
    if "ReadWriteOncePod" in modes:
        raise RefusedError(f"only one pod can mount the claim {claim} (ReadWriteOncePod)", hint="use another volume")
    return set(replicas)
