"""Checks the HDFS paths that a plan names, and finds out which are folders, before anything is started."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from yarnsubmit.clients.hadoop.mount_table import split_url
from yarnsubmit.clients.hadoop.urls import origin_of, same_host
from yarnsubmit.errors import RefusedError
from yarnsubmit.model.web_addresses import hdfs_path
from yarnsubmit.targets.yarn.paths import FOLDER

if TYPE_CHECKING:
    from yarnsubmit.clients.hadoop.site import Site
    from yarnsubmit.clients.hadoop.webhdfs import WebHdfs
    from yarnsubmit.context import Observer
    from yarnsubmit.model.plan import Plan, Role, Upload


@dataclass(frozen=True)
class HdfsFolders:
    hdfs: WebHdfs
    site: Site
    observer: Observer

    def find(self, plan: Plan) -> Plan:
        @cache
        def marked(file: Upload) -> Upload:
            if file.kind != "remote":
                return file
            if file.source.startswith("viewfs:"):
                behind_view = self._behind_view(file.source)
                if not file.is_hdfs_folder and not self._is_on_this_cluster(behind_view):
                    return file  # YARN can fetch it through the view, and checks that it exists
                file = file.model_copy(update={"source": behind_view})
            if self.site.home_fs:
                self._require_this_cluster(file.source)
            if not file.is_hdfs_folder:
                found = self.hdfs.stat(hdfs_path(file.source))
                if found is None:
                    raise RefusedError(
                        f"there is no file {file.source} on this cluster's HDFS, nor such a folder",
                        hint="check the path",
                    )
                if found.get("type") != "DIRECTORY":
                    return file
            self.require(file.source)
            return file.model_copy(update={"is_hdfs_folder": True})

        def with_marks(role: Role) -> Role:
            return role.with_files({name: marked(file) for name, file in role.files.items()})

        volumes = {mount.name: mount.hdfs for _, role in plan.roles() for mount in role.mounts if mount.hdfs}
        for name, url in volumes.items():
            self.require(url, volume=name)
        return plan.with_steps(step.with_roles(map(with_marks, step.roles)) for step in plan.steps)

    def check_secrets(self, plan: Plan) -> None:
        if self.site.home_fs:
            for source in {source for _, role in plan.roles() for source in role.secrets.values()}:
                self._require_this_cluster(source)

    def check_destinations(self, plan: Plan, home: str) -> None:
        """A folder to publish to must be on this cluster, and apart from the folder that holds the run records."""
        ours = PurePosixPath(home, FOLDER)
        on_hdfs = [destination for step in plan.steps for destination in step.destinations if not destination.volume]
        for destination in on_hdfs:
            self._require_this_cluster(destination.location)
            path = PurePosixPath(hdfs_path(destination.location))
            if path.is_relative_to(ours) or ours.is_relative_to(path):
                raise RefusedError(
                    f"cannot publish to {destination.name}: runs are kept in {ours}", hint="use another folder"
                )

    def require(self, url: str, volume: str | None = None) -> str:
        """Return the path of the folder. Raises an error unless this cluster has it, and we may read it."""
        self._require_this_cluster(url)
        path = hdfs_path(url)
        found = self.hdfs.stat(path)
        if found is None or found.get("type") != "DIRECTORY":
            message = f"{url} on HDFS is not a folder" if found else f"there is no folder {url} on this cluster's HDFS"
            if volume:
                raise RefusedError(f"volume {volume}: {message}", hint="make it, or correct `hdfs` in the profile")
            raise RefusedError(message, hint="check the path")
        self.hdfs.require_listable(path)
        return path

    def _require_this_cluster(self, url: str) -> None:
        """WebHDFS ignores the URL's host, so it would give us this cluster's folder of the same path."""
        if self._is_on_this_cluster(url):
            return
        on_this_cluster = f"hdfs://{hdfs_path(url)}"
        if split_url(self.site.home_fs)[0] in ("hdfs", "webhdfs", "swebhdfs") and _host_of(self.site.home_fs):
            raise RefusedError(
                f"{url} is not on this cluster's HDFS, which is {self.site.home_fs}",
                hint=f"copy it here; if it is here already, write {on_this_cluster}",
            )
        self.observer.warn_once(
            url, f"{url} is read from this cluster's HDFS; to confirm that, write {on_this_cluster}"
        )

    def _is_on_this_cluster(self, url: str) -> bool:
        host = _host_of(url)
        web_addresses = map(origin_of, (*self.site.webhdfs, *self.site.container_webhdfs))
        known = [_host_of(self.site.home_fs), *(origin.host for origin in web_addresses if origin)]
        return not host or any(each and same_host(host, each) for each in known)

    def _behind_view(self, url: str) -> str:
        if self.site.mount_table is None:
            raise RefusedError(
                f"{url} cannot be used, since fs.defaultFS is {self.site.default_fs or 'not known'}",
                hint="write its hdfs:// URL, or point HADOOP_CONF_DIR to the configuration with the mount table",
            )
        if (resolved := self.site.mount_table.resolve(url)) is None:
            raise RefusedError(
                f"the mount table of {self.site.default_fs} has no link for {url}", hint="check the path"
            )
        return resolved


def _host_of(url: str) -> str:
    found = re.match(r"\w+://([^/:]*)", url)
    return found[1] if found else ""
