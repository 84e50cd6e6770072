"""The profile of the Kubernetes target."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from yarnsubmit.clients.kubernetes.settings import KubernetesSettings
from yarnsubmit.model.fields import AnyCase, Image, Size, Word, matching
from yarnsubmit.model.profile import ClusterProfile, JobDefaults, ProfileProblem


class KubernetesProfile(KubernetesSettings, ClusterProfile):
    pull_secrets: tuple[Word, ...] = Field((), description="Secrets that hold logins to image registries.")
    image: Image | None = Field(None, description="The image for jobs that do not name one.")
    artifacts_size: Size = Field(
        10240, description="The size of the claim that keeps one run's artifacts. Its class is that of `scratch`."
    )
    pod_security: Annotated[Literal["baseline", "restricted"], AnyCase] = Field(
        "baseline", description="The Pod Security level that all pods are made to pass."
    )
    run_as_user: Annotated[Word, matching(r"[1-9][0-9]{0,9}|image", "a user id above 0, or image")] = Field(
        "1000", description="The user id of `restricted` pods. `image` leaves it to the image or the cluster."
    )

    entry_keys = {
        "volumes": [("claim",), ("host_path",), ()],
        "secrets": [("secret", "key")],
        "scratch": [("storage_class",)],
        "nodes": [("tolerations",)],
    }
    has_claims = True

    @property
    def defaults(self) -> JobDefaults:
        return JobDefaults(queue=self.queue, image=self.image)

    @property
    def storage_class(self) -> str | None:
        """The class of the volumes that name none."""
        return self.scratch.storage_class if self.scratch else None

    def problems(self) -> list[ProfileProblem]:
        if "run_as_user" in self.model_fields_set and self.pod_security != "restricted":
            return [ProfileProblem("run_as_user", "run_as_user goes with `pod_security: restricted`", "bad-value")]
        return []

    @property
    def restricted_user(self) -> int | Literal["image"] | None:
        """The user of all pods, or None if they need not pass the `restricted` level."""
        if self.pod_security != "restricted":
            return None
        return "image" if self.run_as_user == "image" else int(self.run_as_user)

    def uses_container(self, image: str | None) -> bool:
        return True


PROFILE = KubernetesProfile
