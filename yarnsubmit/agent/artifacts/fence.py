"""Keeps an old generation from saving, even with a request that is still on its way.

With `restarts`, each generation writes its manifests in a staging folder of its own, and renames them from there. The
next one removes that folder, after which the storage itself refuses the rename.
"""

import re
from typing import Collection, Tuple

from .storage import ArtifactError, Storage

_STAGING = re.compile(r"staging-([0-9]+)-([0-9]+)")


def staging_name(attempt: int, term: int) -> str:
    """`term` is greater for each later generation of the attempt."""
    return f"staging-{attempt}-{term}"


def take_over(storage: Storage) -> None:
    storage.make_folder()
    for name in storage.list():
        if _STAGING.fullmatch(name) and _order(name) < _order(storage.staging):
            storage.delete(name)


def require_current(storage: Storage, names: Collection[str]) -> None:
    """Check a listing before deleting its unused files. After a takeover they may be the new lead's data."""
    if storage.staging and storage.staging not in names:
        raise ArtifactError("another lead has taken over")


def _order(name: str) -> Tuple[int, ...]:
    return tuple(map(int, name.split("-")[1:]))
