"""What the runs of a namespace share: packages, and the code of sweeps.

No record owns these objects, and `prune` removes them by their last use.
"""

from __future__ import annotations

from collections.abc import Callable, Collection

from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.clients.kubernetes.objects import annotations_of, is_being_deleted
from yarnsubmit.errors import UnreachableError
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Upload
from yarnsubmit.targets.kubernetes import names

KIND = "packages"
_ARCHIVE = "yarnsubmit/archive"
_LAST_USED = "yarnsubmit/last-used"


def ensure(api: Api, plural: str, name: str, archive: Upload, document: Callable[[], Json], *, keep: bool) -> Json:
    """Create the object unless it exists, and return it. `prune` then spares it until our record names it."""
    marks = {
        "labels": names.labels(kind=KIND) | ({names.KEEP: "true"} if keep else {}),
        "annotations": {_ARCHIVE: archive.stored_name, _LAST_USED: str(int(api.now()))},
    }
    found = api.patch(plural, name, {"metadata": marks})
    if found is None:
        found = api.create(document() | {"metadata": {"name": name, **marks}}) or api.get(plural, name)
    if found is None or is_being_deleted(found):
        raise UnreachableError(f"the cached upload {name} is being removed", hint="try again")
    return found


def prune(api: Api, before: float, in_use: Callable[[], Collection[str]]) -> None:
    old = [
        (plural, item["metadata"])
        for plural in ("configmaps", "persistentvolumeclaims")
        for item in api.items(plural, labels=f"{names.KIND}={KIND},!{names.KEEP}")
        if float(annotations_of(item).get(_LAST_USED, "inf")) < before
    ]
    needed = in_use() if old else ()
    for plural, metadata in old:
        if metadata["annotations"].get(_ARCHIVE) not in needed:
            # If a submit has begun to use it since, it has another version.
            api.delete(plural, metadata["name"], preconditions={"resourceVersion": metadata["resourceVersion"]})
