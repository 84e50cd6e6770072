"""The parts of a pod's spec that replicas and helper pods share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from yarnsubmit.loading.unchecked import mapping
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Mount
from yarnsubmit.targets.kubernetes import names

# A CUDA image asks the runtime for every GPU of its node, unless this variable says otherwise.
VISIBLE_GPUS = "NVIDIA_VISIBLE_DEVICES"
NO_GPUS = {"name": VISIBLE_GPUS, "value": "void"}


def escape(text: str) -> str:
    """Kubernetes expands `$(NAME)` and `$$` in commands and variables, and garbles a `$` before non-ASCII text."""
    return re.sub(r"\$(?=[$(]|[^\0-\x7f])", "$$", text)


def common_spec(pull_secrets: Sequence[str]) -> Json:
    spec: Json = {"restartPolicy": "Never", "automountServiceAccountToken": False, "enableServiceLinks": False}
    if pull_secrets:
        spec["imagePullSecrets"] = [{"name": name} for name in pull_secrets]
    return spec


def secured(spec: Json, restricted_user: int | str | None) -> Json:
    """With a `restricted_user`, add what the Pod Security level `restricted` needs. Existing values are kept."""
    if restricted_user is None:
        return spec
    for_pod: Json = {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}}
    if isinstance(restricted_user, int):
        # fsGroup lets that user write to a new volume. OnRootMismatch avoids a slow chown at each start.
        ids = dict.fromkeys(("runAsUser", "runAsGroup", "fsGroup"), restricted_user)
        for_pod |= ids | {"fsGroupChangePolicy": "OnRootMismatch"}
    for_container = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}

    def with_context(item: Json, context: Json) -> Json:
        return item | {"securityContext": context | mapping(item.get("securityContext"))}

    containers = {
        key: [with_context(each, for_container) if isinstance(each, dict) else each for each in spec[key]]
        for key in ("initContainers", "containers")
        if isinstance(spec.get(key), list)
    }
    return with_context(spec, for_pod) | containers


def placement(nodes: Mapping[str, str], taints: Iterable[str]) -> Json:
    """Return the fields that select nodes with these labels, and tolerate the taints with these keys."""
    spec: Json = {}
    if nodes:
        spec["nodeSelector"] = dict(nodes)
    if keys := dict.fromkeys(taints):
        spec["tolerations"] = [{"key": key, "operator": "Exists"} for key in keys]
    return spec


def node_affinity(node: str) -> Json:
    term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
    return {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}}


def parts_volume(config_maps: Mapping[str, str]) -> Json:
    """Return a volume with one file for each part of an upload. `config_maps` maps each file to its ConfigMap."""
    sources = [
        {"configMap": {"name": name, "items": [{"key": names.PART_KEY, "path": file}]}}
        for file, name in config_maps.items()
    ]
    return {"projected": {"sources": sources}}


def volumes(run: str, mounts: Sequence[Mount]) -> tuple[list[Json], list[Json]]:
    """Return the pod's `volumes` and its container's `volumeMounts`."""
    by_source: dict[str, Json] = {}  # a pod that lists one claim twice never starts
    volume_mounts = []
    for mount in mounts:
        volume: Json = {"name": f"volume-{len(by_source)}"}
        if claim := names.claim_name(run, mount):
            volume["persistentVolumeClaim"] = {"claimName": claim}
        else:
            # Without the type, a node that lacks the folder would create an empty one.
            volume["hostPath"] = {"path": mount.host_path, "type": "Directory"}
        volume = by_source.setdefault(claim or str(mount.host_path), volume)
        volume_mount: Json = {"name": volume["name"], "mountPath": mount.path}
        if mount.read_only:
            volume_mount["readOnly"] = True
        volume_mounts.append(volume_mount)
    return list(by_source.values()), volume_mounts
