"""Pods have no API rights, so a client exchanges documents with the lead's agent by running a command in its pod."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.errors import UnreachableError
from yarnsubmit.model.record import Run
from yarnsubmit.records.mailbox import Mailbox
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec.artifacts import mailbox_folder
from yarnsubmit.targets.kubernetes.status.snapshot import Snapshot

_TIMEOUT = 20  # the lead's node may be dead


@dataclass
class PodMailbox(Mailbox):
    api: Api
    run: Run

    def send(self, name: str) -> None:
        self._execute('mkdir -p "${0%/*}" && : > "$0"', name)

    def _read(self, name: str) -> bytes | None:
        return self._execute('[ ! -e "$0" ] || cat "$0"', name)

    @cached_property
    def _pod(self) -> str:
        lead = Snapshot.take(self.api, self.run).lead
        if not lead.has_started or lead.has_ended:
            raise UnreachableError(f"{lead.name} has no running pod")
        return str(lead.pod["metadata"]["name"])

    def _execute(self, script: str, name: str) -> bytes:
        from yarnsubmit.clients.kubernetes.pod_exec import execute

        path = f"{mailbox_folder(self.run.step)}/{names.mailbox_prefix(self.run.attempt.native_name)}{name}"
        argv = ["/bin/sh", "-c", script, path]
        return b"".join(execute(self.api, self._pod, names.CONTAINER, argv, None, timeout=_TIMEOUT))
