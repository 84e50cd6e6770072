"""A short-lived YARN service that runs the volume helper on a node. It has a random name, and no run record."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from yarnsubmit.agent.volume_helper.chunks import REQUEST_FILE, RESPONSE_FILE, WINDOW, chunk_name, chunked, open_chunks
from yarnsubmit.clients.hadoop.connection import Hadoop
from yarnsubmit.clients.hadoop.resource_manager import ResourceManager
from yarnsubmit.clients.hadoop.webhdfs import WebHdfs
from yarnsubmit.errors import RefusedError, UnreachableError, YarnsubmitError
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Mount, Plan, Request, Role, Step, Upload
from yarnsubmit.model.record import Attempt, Run
from yarnsubmit.model.units import format_duration
from yarnsubmit.planning.agent_archive import volume_helper_archive
from yarnsubmit.records.runs import TransientRecords
from yarnsubmit.targets.base import NotLaunched
from yarnsubmit.targets.yarn.launch.admission import (
    check_containers_reach_hdfs,
    check_default_file_system,
    check_principal,
)
from yarnsubmit.targets.yarn.launch.posting import Posting
from yarnsubmit.targets.yarn.paths import HELPER_PREFIX, HdfsPaths
from yarnsubmit.targets.yarn.spec.checks import unmountable
from yarnsubmit.targets.yarn.spec.rendering import Rendering
from yarnsubmit.targets.yarn.status.monitor import JobMonitor
from yarnsubmit.targets.yarn.status.watch import Watch
from yarnsubmit.volumes.base import StreamConsumer

if TYPE_CHECKING:
    from yarnsubmit.context import Context
    from yarnsubmit.targets.yarn.profile import YarnProfile

T = TypeVar("T")

_START_TIMEOUT = 3600
_LIFETIME = 7 * 86400
_ABANDONED_SECONDS = 3600
_CHECK_SECONDS = 2
_ARCHIVE = "volume-helper.pyz"
_CERTIFICATES = "ca.pem"


class _HelperFailed(Exception):
    """The helper has responded with an error in the middle of a stream."""


@dataclass
class HelperJob:
    profile: YarnProfile
    context: Context
    hadoop: Hadoop
    hdfs: WebHdfs
    paths: HdfsPaths
    request: Json
    on_behalf_of: Step | None  # The helper uses this step's queue and principal, or else those of the profile.
    name: str = field(default_factory=lambda: HELPER_PREFIX + os.urandom(5).hex())
    _posted: bool = False
    _watch: Watch | None = None
    _response: Json | None = None
    _checked_at: float = 0
    _pending_reason: str | None = None

    def run(self, outgoing: Iterator[bytes] | None, consume: StreamConsumer | None) -> Json:
        try:
            self._start()
            with suppress(_HelperFailed):
                for number, chunk in enumerate(chunked(outgoing or ())):
                    self._write_chunk(number, chunk)
                if consume:
                    consume(open_chunks(self._read_chunk))
            self._await(self._has_responded)
            return self._response or {}
        finally:
            try:
                self._remove()
            except KeyboardInterrupt:
                self._remove()
                raise

    @property
    def _folder(self) -> str:
        return f"{self.paths.helpers}/{self.name}"

    def _start(self) -> None:
        check_principal(self._run.step.principal, self._run.step.keytab, self.hadoop)
        check_default_file_system(self.hadoop.site)
        check_containers_reach_hdfs(self.hadoop)
        self.hdfs.mkdirs(self._folder)
        for name, content in (self._files | {REQUEST_FILE: json.dumps(self.request).encode()}).items():
            self.hdfs.create_once(f"{self._folder}/{name}", content)
        self.context.observer.note(f"starting the helper job {self.name} in {self.request['root']}")
        self._posted = True
        try:
            app_id = self._posting.launch(claimed=True)
        except NotLaunched as refusal:
            self._posted = False
            raise refusal.error from None
        self._watch = Watch(self.hadoop, self.context.clock, app_id or "", self.name)
        self._checked_at = self.context.clock.monotonic()

    def _write_chunk(self, number: int, chunk: bytes) -> None:
        def has_room() -> bool:
            if number < WINDOW or self.hdfs.stat(f"{self._folder}/{chunk_name(number - WINDOW)}") is None:
                return True
            if self._has_responded():
                raise _HelperFailed
            return False

        self._await(has_room)
        self.hdfs.create_once(f"{self._folder}/{chunk_name(number)}", chunk)

    def _read_chunk(self, number: int) -> bytes:
        path = f"{self._folder}/{chunk_name(number)}"

        def read() -> bytes | None:
            # The response is written after the last chunk. So if we had it before this read, no chunk will follow.
            response = self._response
            if chunk := self.hdfs.read(path):
                return chunk
            if response is not None and "error" in response:
                raise _HelperFailed
            if response is not None:
                raise RefusedError(f"{path} has vanished from HDFS in the middle of the copy", hint="run it again")
            self._has_responded()
            return None

        chunk = self._await(read)
        self.hdfs.delete(path)
        return chunk

    def _has_responded(self) -> bool:
        if self._response is None and (data := self.hdfs.read(f"{self._folder}/{RESPONSE_FILE}")):
            self._response = json.loads(data)
        return self._response is not None

    def _await(self, ready: Callable[[], T | None]) -> T:
        """Poll until `ready` gives a result. Fail if the helper job ends first."""
        clock = self.context.clock
        pause = 0.02
        while not (result := ready()):
            if self._response is None and clock.monotonic() - self._checked_at >= _CHECK_SECONDS:
                self._require_alive()
                self._checked_at = clock.monotonic()
            pause = min(2 * pause, 0.5)
            clock.sleep(pause)
        return result

    def _require_alive(self) -> None:
        assert self._watch
        seen = JobMonitor(self._watch, TransientRecords()).observe(self._run)
        waited = seen.seconds or 0
        if seen.state == "pending" and waited > _START_TIMEOUT:
            raise UnreachableError(
                f"the helper job did not start within {format_duration(_START_TIMEOUT)}: {seen.reason}",
                hint="try again",
            )
        if seen.state == "pending" and waited > 30 and seen.reason != self._pending_reason:
            self._pending_reason = seen.reason
            self.context.observer.note(f"the helper job for the volume is pending: {seen.reason}")
        if (seen.final or seen.fatal) and not self._has_responded():
            raise RefusedError(
                f"the helper job in {self.request['root']} did not finish: {seen.fatal or seen.reason or 'it ended'}. "
                "It needs that folder, and Python 3.6 or newer on the nodes or in the profile's `helper_image`",
                hint=f"see: yarn logs -applicationId {self._watch.app_id}",
            )

    def _remove(self) -> None:
        rm = self.hadoop.rm
        try:
            self.hdfs.delete(f"{self._folder}/{REQUEST_FILE}")  # Even if the rest fails, the helper now exits.
            if self._posted:
                app_id = self._watch.app_id if self._watch else self._posting.fence()
                if app_id:
                    rm.kill(app_id, "Its work is done" if self._response is not None else "It was cancelled")
                rm.delete_service(self.name)
            self.hdfs.delete(self._folder)
        except YarnsubmitError as error:
            self.context.observer.warn(
                f"the helper job {self.name} could not be removed ({error}); a later `prune` removes it"
            )

    @cached_property
    def _files(self) -> dict[str, bytes]:
        certificates = {_CERTIFICATES: self.paths.certificates[1]} if self.paths.certificates else {}
        return {_ARCHIVE: volume_helper_archive(), **certificates}

    @cached_property
    def _posting(self) -> Posting:
        run, records = self._run, TransientRecords()
        records.claim(run)
        rendering = Rendering(run.plan, run.step, self.paths, 1, self.name)
        return Posting(run, self.hadoop.rm, records.store, self.context.clock, rendering.document)

    @cached_property
    def _run(self) -> Run:
        """The helper is described as a run, so that it is rendered, posted and watched like one."""
        plan = Plan(
            name=self.name,
            job=self.name,
            run_id="helper",
            description=f"yarnsubmit: {self.request['action']} in {self.request['root']}",
            content=hashlib.sha256(volume_helper_archive()).hexdigest(),
            steps=(self._step(),),
        )
        return Run(plan, Attempt(number=1, first=1, native_name=self.name, created=self.context.clock.now()))

    def _step(self) -> Step:
        queue = self.on_behalf_of.queue if self.on_behalf_of else self.profile.queue
        login = self.on_behalf_of or self.profile.kerberos
        return Step(
            roles=(self._role(),),
            queue=queue,
            principal=login.principal if login else None,
            keytab=login.keytab if login else None,
            timeout=_LIFETIME,
            docker_client_config=self.profile.docker_client_config,
        )

    def _role(self) -> Role:
        profile = self.profile
        root = self.request["root"]
        if profile.helper_image and (character := unmountable(root)):
            raise RefusedError(f"YARN cannot mount {root}, which holds {character}", hint="use another folder")
        store = self.paths.store_settings(self._folder, _CERTIFICATES)
        return Role(
            name="helper",
            image=profile.helper_image,
            argv=("python3", "-I", "-S", _ARCHIVE, json.dumps(store)),
            env=profile.env,
            request=Request(memory=256),
            mounts=(Mount(name="volume", path=root, host_path=root, read_only=self.request["action"] == "get"),),
            files={name: Upload(kind="remote", source=f"{self._folder}/{name}") for name in self._files},
        )


def sweep(rm: ResourceManager, hdfs: WebHdfs, paths: HdfsPaths, now: float) -> None:
    """Remove what the helpers of killed clients have left."""
    for row in hdfs.listdir(paths.helpers) or ():
        name = str(row.get("pathSuffix"))
        if now - row.get("modificationTime", 0) / 1000 > _ABANDONED_SECONDS and not rm.apps(name=name, live=True):
            rm.delete_service(name)
            hdfs.delete(f"{paths.helpers}/{name}")
