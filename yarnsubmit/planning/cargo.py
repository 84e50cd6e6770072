"""The bytes behind a plan's shipments, on the submitting machine."""

from __future__ import annotations

import hashlib
import json
import tempfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from yarnsubmit.errors import InvalidError
from yarnsubmit.model.plan import Plan, Shipment

Progress = Callable[[int], None]  # the bytes read so far


class Cargo(ExitStack):
    """Holds checked-out repositories until it is closed."""

    def __init__(self, git_urls: Mapping[str, str]) -> None:
        """`git_urls` leads from a URL without credentials to the one that was written."""
        super().__init__()
        self._git_urls = git_urls
        self._checkouts: dict[str, Path] = {}

    def measure(self, plan: Plan) -> Plan:
        """Name local files by their content, and add that to the plan's own hash. Needs no network."""
        plan = _with_each(plan, lambda s: s if s.kind == "git" else self._measured(s))
        content = json.dumps([plan.content, *(shipment.digest for shipment in plan.uploads)])
        return plan.model_copy(update={"content": hashlib.sha256(content.encode()).hexdigest()})

    def fetch(self, plan: Plan) -> Plan:
        """Resolve each repository to one commit."""
        return _with_each(plan, lambda s: self._fetched(s) if s.kind == "git" else s)

    def packed(self, shipment: Shipment, progress: Progress) -> Iterator[bytes]:
        """What is stored under `shipment.stored_name`."""
        digest, done = hashlib.sha256(), 0
        gzip = None if shipment.kind == "file" else zlib.compressobj(1, wbits=31)
        for chunk in self._plain(shipment):
            digest.update(chunk)
            progress(done := done + len(chunk))
            if packed := gzip.compress(chunk) if gzip else chunk:  # an empty chunk would end an HTTP body
                yield packed
        if digest.hexdigest() != shipment.digest:
            raise InvalidError(f"{shipment.source} changed while it was sent; submit again when it is complete")
        if gzip:
            yield gzip.flush()

    def _fetched(self, shipment: Shipment) -> Shipment:
        from yarnsubmit.planning.git import check_out

        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="yarnsubmit-")))
        commit = check_out(self._git_urls[shipment.source], shipment.ref, folder)
        self._checkouts[commit] = folder
        return self._measured(shipment.model_copy(update={"commit": commit}))

    def _measured(self, shipment: Shipment) -> Shipment:
        digest, size = hashlib.sha256(), 0
        for chunk in self._plain(shipment):
            digest.update(chunk)
            size += len(chunk)
        return shipment.model_copy(update={"digest": digest.hexdigest(), "size": size})

    def _plain(self, shipment: Shipment) -> Iterator[bytes]:
        from yarnsubmit.planning.archives import file_stream, tar_stream

        path = self._checkouts[shipment.commit] if shipment.commit else Path(shipment.source)
        try:
            if shipment.kind == "file":
                yield from file_stream(path, path.stat().st_size)
            else:
                yield from tar_stream(path, links_may_leave=shipment.kind == "folder")
        except OSError as error:
            raise InvalidError(f"cannot read {error.filename or path}: {error.strerror}") from None


def _with_each(plan: Plan, change: Callable[[Shipment], Shipment]) -> Plan:
    changed = {shipment: change(shipment) for shipment in plan.uploads}

    def new(shipment: Shipment | None) -> Shipment | None:
        return shipment and changed.get(shipment, shipment)

    steps = []
    for step in plan.steps:
        roles = [
            role.model_copy(
                update={
                    "code": new(role.code),
                    "environment": new(role.environment),
                    "files": {name: new(shipment) for name, shipment in role.files.items()},
                }
            )
            for role in step.roles
        ]
        steps.append(step.model_copy(update={"roles": tuple(roles)}))
    return plan.model_copy(update={"steps": tuple(steps)})
