"""The mount table of ViewFS, a default file system that is made of links to folders on other ones."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass

from yarnsubmit.clients.hadoop.conf import Configuration

_URL = re.compile(r"(?:(\w+):(?://([^/]*))?)?(.*)", re.DOTALL)


def split_url(url: str) -> tuple[str, str, str]:
    """Return the scheme, the authority and the path. As in Hadoop's own paths, `%`, `?` and `#` are only letters."""
    match = _URL.fullmatch(url)
    assert match
    scheme, authority, path = match.groups("")
    return scheme, authority, path


@dataclass(frozen=True)
class MountTable:
    name: str
    links: tuple[tuple[str, str], ...]  # each path in the view and the URL that it stands for, the longest path first

    @classmethod
    def of(cls, conf: Configuration, default_fs: str) -> MountTable | None:
        scheme, name, _ = split_url(default_fs)
        if scheme != "viewfs":
            return None
        prefix = f"fs.viewfs.mounttable.{name or 'default'}"
        links = [(path, conf.get(f"{prefix}.link.{path}")) for path in conf.suffixes(f"{prefix}.link")]
        if root := conf.get(f"{prefix}.linkFallback") or conf.get(f"{prefix}.linkMergeSlash"):
            links.append(("/", root))
        return cls(name, tuple(sorted(links, key=lambda link: -len(link[0]))))

    def resolve(self, url: str) -> str | None:
        """Return the URL that a path or a viewfs:// URL stands for, or None if this table has no link for it."""
        _, name, path = split_url(url)
        if name in ("", self.name):
            for link, target in self.links:
                if (rest := _below(path, link)) is not None:
                    return target.rstrip("/") + rest
        return None

    def path_of(self, authority: str, path: str) -> str | None:
        """Return the path in the view that leads to this path on that HDFS, if there is one."""
        for link, target in self.links:
            _, target_authority, target_path = split_url(target)
            if target_authority == authority and (rest := _below(path, target_path)) is not None:
                candidate = link.rstrip("/") + rest
                if self.resolve(candidate) == target.rstrip("/") + rest:  # a longer link may hide it
                    return candidate
        return None


def _below(path: str, folder: str) -> str | None:
    """Return the rest of the path after the folder, with its leading slash."""
    path, folder = posixpath.normpath(path or "/"), folder.rstrip("/")
    return path[len(folder) :] if f"{path}/".startswith(f"{folder}/") else None
