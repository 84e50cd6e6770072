"""Artifacts are kept on a ReadWriteOnce claim. Only the lead mounts it, so the other pods may be on any node."""

from __future__ import annotations

from dataclasses import dataclass

from yarnsubmit.model.plan import Mount, Role, Step
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec.packages import large_archives
from yarnsubmit.targets.kubernetes.spec.preemption import has_markers

OWN_FOLDER = "/yarnsubmit/artifacts"
OTHER_FOLDER = "/yarnsubmit/other-artifacts"


@dataclass(frozen=True)
class Group:
    """The replicas of one Job. They share a pod template, so a lead with mounts of its own needs its own Job."""

    role: Role
    first_index: int
    replicas: int


def has_claim(step: Step) -> bool:
    """Whether the step needs the artifacts claim. With `restarts` it does, since the journal is kept there."""
    return step.has_artifact_storage or step.restarts is not None


def mailbox_folder(step: Step) -> str:
    return OWN_FOLDER if step.restarts else "/yarnsubmit/home/.yarnsubmit-mailbox"


def groups(step: Step) -> list[Group]:
    """Return one group for each Job. The lead's group comes first."""
    first, *others = (Group(role, 0, role.replicas) for role in step.roles)
    lead_has_own_mounts = has_claim(step) or large_archives(step) or has_markers(step)
    if lead_has_own_mounts and first.replicas > 1:
        return [Group(first.role, 0, 1), Group(first.role, 1, first.replicas - 1), *others]
    return [first, *others]


def other_runs_claim(step: Step) -> str | None:
    """The claim that `--resume-from` or a TensorBoard reads."""
    source = step.views or (step.history and step.history.resumed_from)
    return names.artifacts_claim_name(source.run) if source else None


def lead_mounts(run: str, step: Step, *, with_other_run: bool) -> list[Mount]:
    mounts = step.publish_mounts
    if has_claim(step):
        mounts.append(Mount(name="artifacts", path=OWN_FOLDER, claim=names.artifacts_claim_name(run)))
    if with_other_run:
        mounts.append(Mount(name="other", path=OTHER_FOLDER, claim=other_runs_claim(step), read_only=True))
    return mounts
