"""Volumes on Kubernetes: the namespace's claims, and the profile's host paths."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Literal

from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.clients.kubernetes.objects import annotations_of, claims_of, is_being_deleted, labels_of
from yarnsubmit.clients.kubernetes.quantities import amount
from yarnsubmit.errors import ConflictError, RefusedError, UsageError
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Mount, RunVolume, Step
from yarnsubmit.model.profile import VolumeSource
from yarnsubmit.model.scalars import quoted
from yarnsubmit.model.units import format_size
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec import pods
from yarnsubmit.targets.kubernetes.spec.claims import claim_document
from yarnsubmit.targets.kubernetes.status import obstacles
from yarnsubmit.targets.kubernetes.volumes.helper_pod import HelperPod, attached_node, helper_pod
from yarnsubmit.targets.kubernetes.volumes.transfer import run_helper
from yarnsubmit.volumes.base import NewVolume, StreamConsumer, VolumeInfo, Volumes, named_folders

if TYPE_CHECKING:
    from yarnsubmit.context import Context
    from yarnsubmit.targets.kubernetes.profile import KubernetesProfile

DEFAULT_HELPER_IMAGE = "python:3.12-alpine"
_CLAIMS = "persistentvolumeclaims"
_CREATED = "volume"  # the value of the label KIND on a claim that `volume create` has made
ROOT = "/volume"
_DELETE_TIMEOUT = 15


class KubernetesVolumes(Volumes):
    _profile: KubernetesProfile

    def __init__(self, profile: KubernetesProfile, context: Context, api: Api) -> None:
        super().__init__(profile, context)
        self._api = api

    def list(self) -> list[VolumeInfo]:
        claims = {claim["metadata"]["name"]: claim for claim in self._api.items(_CLAIMS)}
        found = named_folders(self._profile)
        in_profile = set()
        for name, source in self._profile.volumes.items():
            if not source.host_path:
                claim_name = source.claim or name
                in_profile |= {name, claim_name}
                found.append(self._profile_volume_info(name, source, claims.get(claim_name)))
        for name, claim in claims.items():
            if name not in in_profile and _kind(claim) not in ("upload", "packages", "artifacts", "markers"):
                found.append(self._info(claim))
        return found

    def create(self, wanted: NewVolume) -> bool:
        if wanted.size is None:
            raise UsageError("a claim needs a size", hint="give --size, as in --size 10Gi")
        volume = RunVolume(size=wanted.size, storage_class=wanted.storage_class, access=wanted.access)
        document = claim_document(wanted.name, names.labels(kind=_CREATED), volume, self._profile.storage_class)
        notes = {"description": wanted.description, "owner": wanted.owner}
        document["metadata"]["annotations"] = {key: text for key, text in notes.items() if text}
        if wanted.selector:  # an existing volume is meant, so no default class may provision a new one
            document["spec"]["selector"] = {"matchLabels": dict(wanted.selector)}
            document["spec"]["storageClassName"] = wanted.storage_class or ""
        if self._api.create(document):
            return True
        found = self._api.get(_CLAIMS, wanted.name)
        if found is None or is_being_deleted(found):
            raise ConflictError(f"the volume {quoted(wanted.name)} is being deleted", hint="try again when it has gone")
        if not _has_same_settings(found, document):
            raise ConflictError(f"the volume {quoted(wanted.name)} exists with other settings", hint="use another name")
        return False

    def delete(self, name: str) -> bool:
        if (claim := self._claim(name)) is None:
            return False
        metadata, clock = claim["metadata"], self._context.clock
        is_run_volume = "/" in name and _run(claim) is not None
        if _kind(claim) != _CREATED and not is_run_volume:
            message = f"`volume create` did not make the claim {name}"
            raise RefusedError(message, hint="if it is yours, remove it with kubectl")
        self._api.delete(_CLAIMS, metadata["name"], preconditions={"uid": metadata["uid"]})
        deadline = clock.monotonic() + _DELETE_TIMEOUT
        while self._api.get(_CLAIMS, metadata["name"]) and clock.monotonic() < deadline:
            clock.sleep(0.3)
        if users := [pod["metadata"]["name"] for pod in self._pods_using(metadata["name"])]:
            self._context.observer.warn(f"{name} stays until these pods go, with their runs: {', '.join(users[:5])}")
        return True

    def leave_to_other_runs(self, run: str) -> None:
        """Detach from the record each of the run's claims that another run uses, so that removal does not wait for it.

        Kubernetes keeps a claim for as long as any pod names it, even an ended one. Such a pod may belong to a run that
        has resumed from this one, or to its TensorBoard.
        """
        for claim in self._api.items(_CLAIMS, labels=f"{names.RUN}={run}"):
            name = claim["metadata"]["name"]
            if others := sorted({labels_of(pod).get(names.RUN, run) for pod in self._pods_using(name)} - {run}):
                self._api.delete(_CLAIMS, name, preconditions={"uid": claim["metadata"]["uid"]})
                self._api.patch(_CLAIMS, name, {"metadata": {"ownerReferences": None}})
                self._context.observer.warn(f"the claim {name} stays until these runs go: {', '.join(others[:5])}")

    def _run_helper(
        self, volume: str, request: Json, outgoing: Iterator[bytes] | None, consume: StreamConsumer | None
    ) -> Json:
        with self.mounted(volume, read_only=outgoing is None) as pod:
            return run_helper(pod, request | {"root": ROOT}, outgoing, consume)

    def run_helper_for(self, step: Step, mount: Mount, request: Json) -> Json:
        with self.mounted(mount.name, read_only=True, step=step) as pod:
            return run_helper(pod, request | {"root": ROOT}, None, None)

    def mounted(self, volume: str, *, read_only: bool, step: Step | None = None) -> AbstractContextManager[HelperPod]:
        """A helper pod that has the volume at ROOT. If the profile names no image, it may take that of `step`."""
        profile = self._profile
        source = profile.volumes.get(volume) or VolumeSource()
        # The volume may be on a tainted node, so the pod tolerates every taint that the profile knows.
        placement = pods.placement({}, (taint for rule in profile.nodes.values() for taint in rule.tolerations))
        claim_name = None
        if not source.host_path:
            if (claim := self._claim(source.claim or volume)) is None:
                raise self._not_found(source.claim or volume)
            claim_name = claim["metadata"]["name"]
            if node := attached_node(self._api, claim):
                placement["nodeName"] = node
        mount = Mount(name="volume", path=ROOT, read_only=read_only, host_path=source.host_path, claim=claim_name)
        image = profile.helper_image or profile.image or (step and _image_with_python(step)) or DEFAULT_HELPER_IMAGE
        return helper_pod(
            self._api,
            image,
            [mount],
            profile.pull_secrets,
            placement,
            self._context.observer.note,
            profile.restricted_user,
        )

    def _claim(self, name: str) -> Json | None:
        """`name` is the name of a claim, or RUN/VOLUME."""
        if "/" in name:
            name = names.run_claim_name(*name.split("/", 1))
        return self._api.get(_CLAIMS, name) if name[:1].isalnum() else None

    def _pods_using(self, claim: str) -> Sequence[Json]:
        return [pod for pod in self._api.items("pods") if claim in claims_of(pod)]

    def _profile_volume_info(self, name: str, source: VolumeSource, claim: Json | None) -> VolumeInfo:
        """The profile's description and owner take precedence over those on the claim."""
        missing = VolumeInfo(name=name, origin="profile", state="missing", location=source.claim or name)
        info = self._info(claim) if claim else missing
        from_profile = {"name": name, "origin": "profile", "description": source.description, "owner": source.owner}
        return info.model_copy(update={key: value for key, value in from_profile.items() if value})

    def _info(self, claim: Json) -> VolumeInfo:
        name, run, state = claim["metadata"]["name"], _run(claim), _state(claim)
        failure = obstacles.provisioning_failure(self._api, claim) if state == "pending" else None
        return VolumeInfo(
            name=f"{run}/{name.removeprefix(run + '.')}" if run else name,
            origin=_origin(claim),
            access=",".join(claim["spec"]["accessModes"]),
            size=_size(claim),
            state=state,
            reason=f"it gets no volume ({failure.text}); {obstacles.PROVISIONING_HINT}" if failure else None,
            description=annotations_of(claim).get("description", ""),
            owner=annotations_of(claim).get("owner", ""),
            created=claim["metadata"]["creationTimestamp"],
            location=name,
        )


def _image_with_python(step: Step) -> str | None:
    """The lead's image, if it must have Python: the agent runs in it, and no `environment` provides Python."""
    lead = step.roles[0]
    return lead.image if step.needs_agent and not (lead.environment or lead.environment_folder) else None


def _kind(claim: Json) -> str | None:
    return labels_of(claim).get(names.KIND)


def _run(claim: Json) -> str | None:
    return labels_of(claim).get(names.RUN)


def _origin(claim: Json) -> Literal["run", "created", "cluster"]:
    if _run(claim):
        return "run"
    return "created" if _kind(claim) == _CREATED else "cluster"


def _state(claim: Json) -> str:
    if is_being_deleted(claim):
        return "deleting"
    phase: str = claim["status"].get("phase", "Pending")
    return "ready" if phase == "Bound" else phase.lower()


def _size(claim: Json) -> str:
    size: str = claim["status"].get("capacity", {}).get("storage") or claim["spec"]["resources"]["requests"]["storage"]
    mebibytes, remainder = divmod(amount(size), 2**20)
    return size if remainder else format_size(mebibytes)


def _has_same_settings(found: Json, wanted: Json) -> bool:
    def settings(claim: Json) -> tuple[object, ...]:
        spec, notes = claim["spec"], annotations_of(claim)
        size = amount(spec["resources"]["requests"]["storage"])
        # If no class was asked for, the cluster has filled in its default, and any class matches.
        storage_class = spec.get("storageClassName") if "storageClassName" in wanted["spec"] else None
        described = notes.get("description"), notes.get("owner")
        return _kind(claim), size, storage_class, spec["accessModes"], spec.get("selector"), described

    return settings(found) == settings(wanted)
