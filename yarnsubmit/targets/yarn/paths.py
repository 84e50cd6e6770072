"""The paths of a user's files on HDFS, and the names of their services."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yarnsubmit.clients.hadoop.mount_table import split_url
from yarnsubmit.clients.hadoop.site import Site
from yarnsubmit.errors import CredentialsError, InvalidError
from yarnsubmit.model.plan import Plan, Upload, YarnfilePlan
from yarnsubmit.planning.artifact_settings import STORAGE_FOLDER
from yarnsubmit.planning.names import MAX_NAME_LENGTH, attempt_name
from yarnsubmit.targets.yarn.profile import YarnProfile
from yarnsubmit.volumes.layout import Layout

if TYPE_CHECKING:
    from yarnsubmit.clients.hadoop.connection import Hadoop

FOLDER = ".yarnsubmit"
HELPER_PREFIX = "yarnsubmit--v"  # no run's name has two hyphens before a letter
_MIN_NAME_LENGTH = 16


def scratch_layout(profile: YarnProfile, site: Site) -> Layout:
    """This uses the user's name as it is known offline, because `render` shows these paths."""
    if not (profile.scratch and profile.scratch.host_path):
        raise InvalidError(
            "a volume can be made only in a folder that all nodes share",
            hint="set `scratch: {host_path: ...}` in the profile",
        )
    return Layout(profile.scratch.host_path, site.user)


@dataclass(frozen=True)
class HdfsPaths:
    site: Site
    user: str
    home: str
    secure: bool

    @classmethod
    def from_cluster(cls, hadoop: Hadoop) -> HdfsPaths:
        user = hadoop.user()
        home = hadoop.hdfs.home() if hadoop.hdfs else f"/user/{user}"
        return cls(hadoop.site, user, home, hadoop.secure())

    @classmethod
    def guessed(cls, site: Site, *, has_principal: bool) -> HdfsPaths:
        """The likely paths, for commands that do not ask the cluster."""
        secure = has_principal if site.kerberos is None else site.kerberos
        return cls(site, site.user, f"/user/{site.user}", secure)

    def record(self, run: str) -> str:
        return f"{self.home}/{FOLDER}/runs/{run}"

    def artifacts(self, run: str) -> str:
        return f"{self.record(run)}/{STORAGE_FOLDER}"

    @property
    def uploads(self) -> str:
        return f"{self.home}/{FOLDER}/uploads"

    @property
    def helpers(self) -> str:
        return f"{self.home}/{FOLDER}/helpers"

    @property
    def volume_notes(self) -> str:
        return f"{self.home}/{FOLDER}/volumes"

    def of(self, upload: Upload) -> str:
        return self.for_yarn(upload.source if upload.kind == "remote" else f"{self.uploads}/{upload.stored_name}")

    def for_yarn(self, location: str) -> str:
        """YARN takes files only from the default file system, so under ViewFS it needs their path in the view."""
        scheme, authority, path = split_url(location)
        if self.site.mount_table is None or scheme == "viewfs":
            return location
        if in_view := self.site.mount_table.path_of(authority or split_url(self.site.home_fs)[1], path):
            return in_view
        raise InvalidError(
            f"YARN takes files only from fs.defaultFS, {self.site.default_fs}, which has no link to {location}",
            hint="use a folder that it links to, or have a link added to its mount table",
        )

    def store_settings(self, path: str, certificates_file: str, keytab: str | None = None) -> dict[str, Any]:
        """How a program in a container reaches this folder on HDFS."""
        store: dict[str, Any] = {"webhdfs": self.site.webhdfs_for_containers, "path": path}
        if not self.secure:
            store["user"] = self.user
        elif keytab and keytab.startswith("file:"):
            store["keytab"] = split_url(keytab)[2]
        if self.certificates:
            store["ca"] = certificates_file
        return store

    @cached_property
    def certificates(self) -> tuple[str, bytes] | None:
        """The stored name and the content of the CA bundle, if the agent needs it to reach the record."""
        if not (self.site.ca_bundle and any(url.startswith("https:") for url in self.site.webhdfs_for_containers)):
            return None
        bundle = Path(self.site.ca_bundle)
        try:
            # OpenSSL finds the certificates of a folder under names such as 5ed36f99.0.
            files = sorted(bundle.glob("????????.[0-9]")) if bundle.is_dir() else [bundle]
            content = b"\n".join(file.read_bytes() for file in files)
        except OSError as error:
            raise CredentialsError(
                f"cannot read the CA bundle {bundle}: {error.strerror}", hint="set ca_bundle to a PEM file"
            ) from None
        return f"{hashlib.sha256(content).hexdigest()}.pem", content

    def _max_name_length(self, plan: Plan) -> int:
        """Docker's host name is INSTANCE.SERVICE.USER.DOMAIN, and a launch fails if that is too long."""
        instances = [f"{role.name}-{role.replicas - 1}" for _, role in plan.roles() if role.image]
        if not instances:
            return MAX_NAME_LENGTH
        other_parts = [max(instances, key=len), self.user, self.site.dns_domain]
        return MAX_NAME_LENGTH - sum(len(part) + 1 for part in other_parts if part)

    def name_fits(self, plan: Plan) -> bool:
        return self._max_name_length(plan) >= min(_MIN_NAME_LENGTH, len(plan.name))

    def service_name(self, plan: Plan, number: int) -> str:
        if isinstance(plan, YarnfilePlan):
            return plan.name
        name = attempt_name(plan.name, number, self._max_name_length(plan))
        # The API reserves the name `version`, and a service may not have the name of one of its components.
        is_reserved = name == "version" or any(role.name == name for _, role in plan.roles())
        return f"{name}--1" if is_reserved else name
