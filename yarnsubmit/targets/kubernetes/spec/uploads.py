"""Where a plan's code and files are kept for its pods: in ConfigMaps if they are small, and otherwise on a claim."""

from __future__ import annotations

from dataclasses import dataclass

from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Plan, Upload
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec.packages import run_claim
from yarnsubmit.targets.kubernetes.spec.pods import parts_volume

MAX_BYTES_IN_CONFIG_MAPS = 8 * 2**20  # for one run, before compression. The limit is low because they are kept in etcd.
_SHARED = "yarnsubmit--uploads"  # no run's name has two hyphens in a row


@dataclass(frozen=True)
class Uploads:
    plan: Plan

    @property
    def all(self) -> list[Upload]:
        return without_packages(self.plan.uploads)

    @property
    def size(self) -> int:
        return sum(upload.size for upload in self.all)

    @property
    def are_shared(self) -> bool:
        """The runs of a sweep share their uploads, which are then kept and pruned as packages are."""
        return self.plan.sweep is not None

    @property
    def _prefix(self) -> str:
        return _SHARED if self.are_shared else self.plan.name

    @property
    def claim(self) -> str | None:
        """The name of the claim, or None if the uploads are in ConfigMaps."""
        if self.size <= MAX_BYTES_IN_CONFIG_MAPS:
            return None
        content = names.short_hash(" ".join(upload.stored_name for upload in self.all))
        return f"{self._prefix}.uploads.{content}"

    def config_maps(self, upload: Upload) -> list[str]:
        return [self._config_map(part) for part in _parts(upload)]

    def objects(self) -> list[tuple[str, str]]:
        """Return the resource type and the name of each object that holds uploads for this run alone."""
        own_claim = None if self.are_shared else self.claim
        claims = dict.fromkeys([own_claim, *(run_claim(self.plan.name, step) for step in self.plan.steps)])
        in_config_maps = [] if self.claim or self.are_shared else self.all
        config_maps = dict.fromkeys(name for upload in in_config_maps for name in self.config_maps(upload))
        found = [("persistentvolumeclaims", name) for name in claims if name]
        return found + [("configmaps", name) for name in config_maps]

    def files(self, upload: Upload) -> list[str]:
        """Return the files in the pod's volume that, joined in this order, are the upload."""
        return [upload.stored_name] if self.claim else _parts(upload)

    def volume(self, uploads: list[Upload]) -> Json:
        if self.claim:
            return {"persistentVolumeClaim": {"claimName": self.claim, "readOnly": True}}
        return parts_volume({part: self._config_map(part) for upload in uploads for part in _parts(upload)})

    def _config_map(self, part: str) -> str:
        return f"{self._prefix}.{part}"


def without_packages(uploads: list[Upload]) -> list[Upload]:
    """Packages are kept apart, since runs share them."""
    return [upload for upload in uploads if upload.kind != "packages"]


def _parts(upload: Upload) -> list[str]:
    """The number of parts follows from the size before compression, so that it is known without packing anything."""
    content = names.short_hash(upload.stored_name) if upload.digest else "git-commit"
    return names.part_names(content, upload.size)
