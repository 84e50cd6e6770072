"""The profile's values that affect a job's objects. The plan stores them, so any client can launch a later step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal

from yarnsubmit.model.base import RecordModel
from yarnsubmit.model.plan import Step
from yarnsubmit.targets.kubernetes.profile import KubernetesProfile
from yarnsubmit.targets.kubernetes.spec.preemption import is_guarded


class StepSettings(RecordModel):
    pull_secrets: tuple[str, ...] = ()
    tolerations: dict[str, tuple[str, ...]] = {}  # the keys of the taints that go with a node label, as `gpu=true`
    storage_class: str | None = None  # for volumes that name none
    artifacts_size: int = 10240  # MiB
    has_scratch: bool = False  # large uploads may be put on a volume
    start_markers: bool | None = None  # the lead notes on a claim that it has started
    restricted_user: int | Literal["image"] | None = None  # set if pods must pass the `restricted` level

    @classmethod
    def of(cls, step: Step) -> StepSettings:
        return cls.model_validate(step.target_settings)

    def taints_for(self, nodes: Mapping[str, str]) -> list[str]:
        return [taint for label in _labels([nodes]) for taint in self.tolerations.get(label, ())]


def with_settings(step: Step, profile: KubernetesProfile) -> Step:
    """Return the step with the profile's values stored in it."""
    labels = _labels(role.nodes for role in step.roles)
    settings = StepSettings(
        pull_secrets=profile.pull_secrets,
        tolerations={label: profile.nodes[label].tolerations for label in labels if label in profile.nodes},
        storage_class=profile.storage_class,
        artifacts_size=profile.artifacts_size,
        has_scratch=profile.scratch is not None,
        start_markers=(is_guarded(step) and profile.scratch is not None) or None,
        restricted_user=profile.restricted_user,
    )
    return step.with_target_settings(settings.model_dump(mode="json", exclude_none=True))


def _labels(selectors: Iterable[Mapping[str, str]]) -> list[str]:
    return [f"{key}={value}" for nodes in selectors for key, value in nodes.items()]
