"""A short-lived pod that mounts a volume, so that the client can run commands on its files."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from yarnsubmit.clients.kubernetes import messages, pod_exec
from yarnsubmit.clients.kubernetes.api import Api, Refusal
from yarnsubmit.clients.kubernetes.mesh import NO_MESH
from yarnsubmit.clients.kubernetes.objects import claims_of
from yarnsubmit.errors import RefusedError, UnreachableError, YarnsubmitError
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Mount
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec import pods
from yarnsubmit.targets.kubernetes.status import obstacles

_LIFETIME = 6 * 3600  # after this many seconds the pod ends by itself, in case its client was killed
_START_TIMEOUT = 600


@dataclass(frozen=True)
class HelperPod:
    api: Api
    name: str

    def execute(self, argv: Sequence[str], stdin: Iterable[bytes] | None = None) -> Iterator[bytes]:
        """Yield the command's stdout. Nothing runs until this is read."""
        return pod_exec.execute(self.api, self.name, names.CONTAINER, argv, stdin)

    def run(self, argv: Sequence[str], stdin: Iterable[bytes] | None = None) -> None:
        """Run a command to its end, and discard its stdout."""
        for _ in self.execute(argv, stdin):
            pass


@contextmanager
def helper_pod(
    api: Api,
    image: str,
    mounts: Sequence[Mount],
    pull_secrets: Sequence[str],
    placement: Json,
    on_wait: Callable[[str], object],
    restricted_user: int | str | None,
) -> Iterator[HelperPod]:
    """Start a pod, and remove it at the end whatever happens. The image needs the program `sleep`.

    Each mount has a `claim` or a `host_path`. `on_wait` is called with each new reason why the pod has not started.
    """
    name = f"yarnsubmit-helper-{os.urandom(6).hex()}"
    volumes, volume_mounts = pods.volumes("", mounts)
    size = {"cpu": "500m", "memory": "256Mi"}
    container = {
        "name": names.CONTAINER,
        "image": image,
        "command": ["sleep", str(_LIFETIME)],
        "env": [pods.NO_GPUS],
        "resources": {"requests": size, "limits": size},
        "volumeMounts": volume_mounts,
    }
    spec = {"terminationGracePeriodSeconds": 1, "containers": [container], "volumes": volumes}
    try:
        _create(
            api, helper_document(name, pods.secured(pods.common_spec(pull_secrets) | spec | placement, restricted_user))
        )
        _await_start(api, name, on_wait)
        yield HelperPod(api, name)
    finally:
        with suppress(YarnsubmitError):  # the pod ends by itself, and then `prune` removes it
            api.delete("pods", name)


def attached_node(api: Api, claim: Json) -> str | None:
    """A ReadWriteOnce volume that is in use cannot be attached to a second node."""
    if "ReadWriteMany" in claim["spec"]["accessModes"]:
        return None
    users = (pod for pod in api.items("pods") if claim["metadata"]["name"] in claims_of(pod))
    return next((pod["spec"]["nodeName"] for pod in users if pod["status"].get("phase") == "Running"), None)


def helper_document(name: str, spec: Json) -> Json:
    """Return a pod that belongs to no run. Its label lets `prune` find it."""
    metadata = {"name": name, "labels": names.labels(kind="helper"), "annotations": NO_MESH}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def _create(api: Api, pod: Json) -> None:
    try:
        api.create(pod)
    except Refusal as refusal:
        obstacle = obstacles.of_denial(messages.pod_denial(refusal.detail))
        if obstacle.fatal and obstacle.hint:
            raise RefusedError(f"the helper {obstacle.text}", hint=obstacle.hint) from None
        raise


def _await_start(api: Api, name: str, on_wait: Callable[[str], object]) -> None:
    began = api.clock.monotonic()
    reported = None
    while (pod := api.get("pods", name)) and pod["status"].get("phase") == "Pending":
        waited = api.clock.monotonic() - began
        obstacle = obstacles.of_pod(api, pod)
        if obstacle and (obstacle.fatal or waited > _START_TIMEOUT):
            raise RefusedError(f"the helper pod {obstacle.text}", hint=obstacle.hint)
        if waited > _START_TIMEOUT:
            raise UnreachableError(f"the helper pod has not started after {_START_TIMEOUT} s", hint="try again")
        if obstacle and obstacle != reported:
            on_wait(obstacle.describe("the helper pod"))
            reported = obstacle
        api.clock.sleep(min(3, 0.3 + waited / 20))
    if not pod or pod["status"].get("phase") != "Running":
        raise RefusedError("the helper pod ended as soon as it started", hint="its image needs the program `sleep`")
