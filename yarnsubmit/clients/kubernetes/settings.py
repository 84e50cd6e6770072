"""The keys of a profile that say how to reach a Kubernetes cluster."""

from __future__ import annotations

from pydantic import Field

from yarnsubmit.model.base import StrictModel
from yarnsubmit.model.fields import Word


class KubernetesSettings(StrictModel):
    context: Word | None = Field(None, description="The kubeconfig context. Default: the current one.")
    namespace: Word | None = Field(None, description="The namespace to run jobs in. Default: the context's.")
