"""A profile to its target. Only that one is imported."""

from __future__ import annotations

from yarnsubmit.model.profile import Profile
from yarnsubmit.targets.base import Target
from yarnsubmit.targets.surroundings import Surroundings


def open_target(profile: Profile, surroundings: Surroundings) -> Target:
    if profile.target == "local":
        from yarnsubmit.targets.local.target import LocalTarget

        return LocalTarget(profile, surroundings)
    if profile.target == "kubernetes":
        from yarnsubmit.targets.kubernetes.target import KubernetesTarget

        return KubernetesTarget(profile, surroundings)
    from yarnsubmit.targets.yarn.target import YarnTarget

    return YarnTarget(profile, surroundings)
