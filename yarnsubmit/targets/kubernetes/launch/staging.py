"""Sends a plan's code and files to the cluster, reads them back, and removes uploads that no record has come to own."""

from __future__ import annotations

import base64
import hashlib
import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.clients.kubernetes.objects import annotations_of, labels_of, parse_time
from yarnsubmit.context import Observer
from yarnsubmit.errors import NotFoundError, RefusedError
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Mount, Plan, RunVolume, Step, Upload
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.launch import package_cache
from yarnsubmit.targets.kubernetes.spec import packages, pods
from yarnsubmit.targets.kubernetes.spec.claims import DEFAULT_ACCESS, claim_document
from yarnsubmit.targets.kubernetes.spec.settings import StepSettings
from yarnsubmit.targets.kubernetes.spec.uploads import MAX_BYTES_IN_CONFIG_MAPS, Uploads
from yarnsubmit.targets.kubernetes.volumes.helper_pod import HelperPod, helper_pod

if TYPE_CHECKING:
    from yarnsubmit.planning.packager import Packager

_COMPLETE = "yarnsubmit/complete"  # the annotation on a claim that holds all its uploads
_CLAIMS = "persistentvolumeclaims"
_COPY = 'cp "$0" "$1" && chmod 755 "$1" && mv "$1" "$2"'
_RECEIVE = 'cat > "$0"'
_RENAME_IF_INTACT = '[ "$(sha256sum < "$0")" = "$2  -" ] && chmod 755 "$0" && mv "$0" "$1"'


@dataclass(frozen=True)
class Uploader:
    api: Api
    plan: Plan
    packager: Packager
    observer: Observer
    keep: bool  # `prune` must never remove these uploads

    def stage(self) -> None:
        uploads = Uploads(self.plan)
        if uploads.claim:
            self._stage_on_claim(uploads.claim, uploads)
        elif uploads.are_shared:
            for upload in uploads.all:
                self._stage_in_shared_config_maps(upload, uploads.config_maps(upload))
        else:
            for upload in uploads.all:
                self._stage_in_config_maps(upload, uploads.config_maps(upload))
        for upload in self.plan.uploads:
            if upload.kind == "packages" and not packages.is_large(upload):
                self._stage_in_shared_config_maps(upload, packages.config_maps(upload))
        for step in self.plan.steps:
            if claim := packages.run_claim(self.plan.name, step):
                self._stage_large_packages(claim, step)

    def _stage_in_config_maps(self, upload: Upload, config_maps: list[str]) -> None:
        for name, document in zip(config_maps, self._split(upload, len(config_maps)), strict=True):
            self.api.create(document | {"metadata": {"name": name, "labels": self._labels()}})

    def _stage_on_claim(self, name: str, uploads: Uploads) -> None:
        step = self.plan.steps[0]
        if not StepSettings.of(step).has_scratch:
            raise RefusedError(
                f"the job's code and files are {uploads.size // 2**20} MiB, and over "
                f"{MAX_BYTES_IN_CONFIG_MAPS // 2**20} MiB they go on a volume",
                hint="set `scratch: {storage_class: NAME}` in the profile to a class that offers ReadWriteMany, or "
                "list what the job does not need in .yarnsubmitignore",
            )
        claim: Json | None
        if uploads.are_shared:
            document = claim_document(
                name, {}, _volume(uploads.size, "ReadWriteMany"), StepSettings.of(step).storage_class
            )
            claim = package_cache.ensure(self.api, _CLAIMS, name, uploads.all[0], lambda: document, keep=False)
        else:
            claim = self._own_claim(name, step, uploads.size, "ReadWriteMany")
        if _is_complete(claim):
            return
        with _helper(self.api, step, [name], self.observer) as pod:
            for upload in uploads.all:
                _write_file(pod, _path(name, upload), self._read(upload))
        self._mark_complete(name)

    def _stage_in_shared_config_maps(self, archive: Upload, config_maps: list[str]) -> None:
        documents = cache(lambda: self._split(archive, len(config_maps)))  # only if one of them is missing

        def document(number: int) -> Json:
            return documents()[number]

        for number, name in enumerate(config_maps):
            package_cache.ensure(self.api, "configmaps", name, archive, partial(document, number), keep=self.keep)

    def _stage_large_packages(self, name: str, step: Step) -> None:
        """Copy the cached archives to the run's own claim. Runs that shared a claim would all need the same node."""
        archives = packages.large_archives(step)
        if _is_complete(self._own_claim(name, step, sum(archive.size for archive in archives), DEFAULT_ACCESS)):
            return
        cached = {archive: self._shared_claim(archive, step) for archive in archives}
        claims = [name, *(claim["metadata"]["name"] for claim in cached.values())]
        with _helper(self.api, step, claims, self.observer) as pod:
            for archive, claim in cached.items():
                source, copy = _path(claim["metadata"]["name"], archive), _path(name, archive)
                if not _is_complete(claim):
                    _write_file(pod, source, self._read(archive))
                    self._mark_complete(claim["metadata"]["name"])
                pod.run(["sh", "-c", _COPY, source, f"{copy}.{pod.name}", copy])
        self._mark_complete(name)

    def _shared_claim(self, archive: Upload, step: Step) -> Json:
        storage_class = StepSettings.of(step).storage_class
        name = packages.shared_claim(archive, step, storage_class)
        # Two clients that are the first to use it both write a file, and the later one replaces the other.
        document = claim_document(name, {}, _volume(2 * archive.size, DEFAULT_ACCESS), storage_class)
        return package_cache.ensure(self.api, _CLAIMS, name, archive, lambda: document, keep=False)

    def _own_claim(self, name: str, step: Step, size: int, access: str) -> Json | None:
        document = claim_document(name, self._labels(), _volume(size, access), StepSettings.of(step).storage_class)
        return self.api.create(document) or self.api.get(_CLAIMS, name)

    def _mark_complete(self, claim: str) -> None:
        self.api.patch(_CLAIMS, claim, {"metadata": {"annotations": {_COMPLETE: "true"}}})

    def _split(self, upload: Upload, count: int) -> list[Json]:
        """Return the upload as that many ConfigMaps, without their metadata."""
        data = b"".join(self._read(upload))
        length = len(data) // count + 1
        parts = (base64.b64encode(data[n * length : (n + 1) * length]).decode() for n in range(count))
        config_map = {"apiVersion": "v1", "kind": "ConfigMap", "immutable": True}
        return [config_map | {"binaryData": {names.PART_KEY: part}} for part in parts]

    def _read(self, upload: Upload) -> Iterable[bytes]:
        return self.packager.opener(upload, self.observer)()

    def _labels(self) -> dict[str, str]:
        labels = names.labels(self.plan.name, "upload")
        if self.keep:
            labels[names.KEEP] = "true"
        return labels


def read_upload(api: Api, plan: Plan, upload: Upload, observer: Observer) -> Iterator[bytes]:
    """Yield what `Uploader` has stored of the plan's code or files."""
    uploads = Uploads(plan)
    if uploads.claim:
        if not _is_complete(api.get(_CLAIMS, uploads.claim)):
            raise NotFoundError(f"there is no claim {uploads.claim}")
        with _helper(api, plan.steps[0], [uploads.claim], observer) as pod:
            yield from pod.execute(["cat", _path(uploads.claim, upload)])
        return
    for name in uploads.config_maps(upload):
        if (found := api.get("configmaps", name)) is None:
            raise NotFoundError(f"there is no ConfigMap {name}")
        yield base64.b64decode(found.get("binaryData", {}).get(names.PART_KEY) or "")


def _helper(api: Api, step: Step, claims: list[str], observer: Observer) -> AbstractContextManager[HelperPod]:
    settings, lead = StepSettings.of(step), step.roles[0]
    mounts = [Mount(name=claim, path=f"/{claim}", claim=claim) for claim in claims]
    placement = pods.placement(lead.nodes, settings.taints_for(lead.nodes))
    return helper_pod(
        api, str(lead.image), mounts, settings.pull_secrets, placement, observer.note, settings.restricted_user
    )


def _volume(size: int, access: str) -> RunVolume:
    return RunVolume(size=int(size * 1.1) // 2**20 + 64, access=access)


def _is_complete(claim: Json | None) -> bool:
    return claim is not None and _COMPLETE in annotations_of(claim)


def _path(claim: str, upload: Upload) -> str:
    """The upload's path in the helper pod."""
    return f"/{claim}/{upload.stored_name}"


def _write_file(pod: HelperPod, path: str, chunks: Iterable[bytes]) -> None:
    """The file appears under its name only once its checksum has been verified."""
    digest = hashlib.sha256()

    def hashed_chunks() -> Iterator[bytes]:
        for chunk in chunks:
            digest.update(chunk)
            yield chunk

    temporary = f"{path}.{pod.name}"  # other clients may be sending the same file
    pod.run(["sh", "-c", _RECEIVE, temporary], hashed_chunks())
    pod.run(["sh", "-c", _RENAME_IF_INTACT, temporary, path, digest.hexdigest()])


def remove_unowned(api: Api, selector: str, before: float = math.inf, spared: Collection[str] = ()) -> None:
    """Remove the uploads of submits that never got as far as a launch, and helper pods whose client was killed."""
    for plural in ("configmaps", "persistentvolumeclaims"):
        for item in api.items(plural, labels=f"{names.KIND}=upload,!{names.KEEP},{selector}"):
            metadata = item["metadata"]
            is_wanted = metadata.get("ownerReferences") or labels_of(item)[names.RUN] in spared
            if not is_wanted and parse_time(metadata["creationTimestamp"]) < before:
                api.delete(plural, metadata["name"], preconditions={"resourceVersion": metadata["resourceVersion"]})
    for pod in api.items("pods", labels=f"{names.KIND}=helper", fields="status.phase!=Running,status.phase!=Pending"):
        api.delete("pods", pod["metadata"]["name"])
