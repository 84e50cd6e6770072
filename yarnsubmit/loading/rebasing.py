"""Rewrites the relative paths that a job has inherited through `extends`, so that they start at its own folder."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from yarnsubmit.loading.tree import Keys
from yarnsubmit.loading.unchecked import mapping, tasks_in
from yarnsubmit.model.scalars import is_null

_NOT_RELATIVE = re.compile(r"[/~]|[A-Za-z][A-Za-z0-9+.-]*://")
_GIT_HOST = re.compile(r"[^/]+:")
# What comes before a path in a line of requirements: an option that names a file, or else the name of a wheel.
_BEFORE_PATH = re.compile(
    r"\s*(?:(?:-[rcf]|--requirement|--constraint|--find-links)[\s=]*[\"']?"
    r"|(?:[\w.-]+ ?(?:\[[^\]]*\])? ?@ ?)?(?=[^-#@;][^@;]*\.whl))"
)


def rebase_paths(data: dict[str, Any], folders: Mapping[str, str]) -> None:
    """`data` has its references filled in, since a parameter may hold an absolute path or a URL."""
    for holder, keys, start in _paths(data):
        text, folder = holder[keys[-1]], folders.get(str(keys[0]))
        if folder and not is_null(text) and text.strip() and not _NOT_RELATIVE.match(text, start):
            path = folder if text[start:] == "." else f"{folder}/{text[start:].removeprefix('./')}"
            holder[keys[-1]] = text[:start] + path


def _paths(data: dict[str, Any]) -> Iterator[tuple[Any, Keys, int]]:
    """Yield each text that may hold a local path: its mapping or list, its keys, and where the path starts in it."""
    for keys, task in tasks_in(data):
        code, files = mapping(task, "code"), mapping(task, "files")
        places = [(task, (*keys, key)) for key in ("code", "environment", "requirements")]
        places += [(files, (*keys, "files", name)) for name in files]
        places.append((code, (*keys, "code", "folder")))
        if not _GIT_HOST.match(str(code.get("git"))):
            places.append((code, (*keys, "code", "git")))
        for holder, place in places:
            if isinstance(holder.get(str(place[-1])), str):
                yield holder, place, 0
        if isinstance(lines := task.get("requirements"), list):
            for index, line in enumerate(lines):
                found = _BEFORE_PATH.match(line) if isinstance(line, str) else None
                if found and not line.startswith(("${", "file:"), found.end()):
                    yield lines, (*keys, "requirements", index), found.end()
