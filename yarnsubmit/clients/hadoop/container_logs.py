"""A container's logs, from whichever source has them now."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeVar

from yarnsubmit.clients.hadoop.application import FINAL_STATES
from yarnsubmit.clients.hadoop.containers import ContainerRef, master_among
from yarnsubmit.clients.hadoop.log_archives import UnsupportedLog
from yarnsubmit.clients.hadoop.log_frames import BrokenLog
from yarnsubmit.clients.hadoop.log_sources import AggregatedLogs, LogServer, LogSource, NotHere
from yarnsubmit.clients.hadoop.login import Server, TokenLogin
from yarnsubmit.clients.hadoop.reply import TryAgain
from yarnsubmit.clients.hadoop.resource_manager import ResourceManager
from yarnsubmit.clients.hadoop.site import Site
from yarnsubmit.clients.hadoop.timing import Timing
from yarnsubmit.clients.hadoop.transport import Transport
from yarnsubmit.clients.hadoop.urls import same_host
from yarnsubmit.clients.hadoop.webhdfs import WebHdfs
from yarnsubmit.clients.logs import LogsUnavailable
from yarnsubmit.errors import UnreachableError, YarnsubmitError
from yarnsubmit.model.base import Json

T = TypeVar("T")

_MAX_BACKOFF_SECONDS = 60.0
# A source that fails is skipped for ten times as long as it took, so it costs about a tenth of a follower's time.
_BACKOFF_FACTOR = 10
_AGGREGATION_PENDING = ("NOT_START", "RUNNING", "RUNNING_WITH_FAILURE")


class _Reason(Enum):
    ABSENT = auto()  # the source works, but does not have the log
    DOWN = auto()  # it failed in a way that may pass
    REFUSED = auto()  # it denies access, or has the log in a form that we cannot read


@dataclass(frozen=True)
class _Miss:
    """Why one source did not give a log, and until when it is not asked again."""

    reason: _Reason
    text: str
    skip_until: float = 0


class ContainerLogs:
    def __init__(
        self,
        site: Site,
        transport: Transport,
        timing: Timing,
        rm: ResourceManager,
        hdfs: WebHdfs | None,
        user: Callable[[], str],
    ) -> None:
        self._site = site
        self._transport = transport
        self._timing = timing.fail_fast()
        self._rm = rm.fail_fast()
        self._aggregated = AggregatedLogs(hdfs.fail_fast(), site, user) if hdfs else None
        self._node_managers: dict[str, list[str]] = {}
        self._recent_misses: dict[tuple[str, str], _Miss] = {}
        self._final_apps: set[str] = set()  # they have ended, and their logs will not move again
        self._ended_containers: set[str] = set()

    @property
    def live(self) -> bool:
        """Can the logs of a running container be read? NodeManagers accept neither tokens nor a gateway's password."""
        return not self._transport.login.reusable

    def read(self, ref: ContainerRef, file: str, offset: int = 0) -> Generator[bytes, None, None]:
        """Yield the log from `offset` to its present end. Bytes yielded before a LogsUnavailable are still valid."""

        def resume(source: LogSource) -> Iterator[bytes]:
            nonlocal offset
            for chunk in source.read(ref, file, offset):
                yield chunk
                offset += len(chunk)

        return self._from_any_source(ref, file, resume)

    def length(self, ref: ContainerRef, file: str) -> int:
        return sum(self._from_any_source(ref, file, lambda source: [source.length(ref, file)]))

    def archived_master(self, app_id: str) -> tuple[ContainerRef, float] | None:
        """Find the master among the aggregated logs. Return its container, and the time at which they were written."""
        with suppress(NotHere, BrokenLog, YarnsubmitError):
            files = self._aggregated.containers(app_id) if self._aggregated else {}
            if master := master_among(files):
                return ContainerRef(app_id, master), files[master].written
        return None

    def length_after_aggregation(self, ref: ContainerRef, file: str) -> int:
        """Like `length`, but without asking the node, which keeps a log only for a while."""
        return sum(self._from_any_source(ref, file, lambda source: [_archived_length(source, ref, file)]))

    def is_running(self, ref: ContainerRef) -> bool:
        """Ask its NodeManager, which kills a container only some time after its application has been reported dead."""
        if ref.container_id in self._ended_containers or ref.app_id in self._final_apps:
            return False
        for node in self._nodes(ref):
            if not self._recent_miss(node.name, ref):
                with suppress(TryAgain, YarnsubmitError):
                    if node.is_running(ref):
                        return True
        self._ended_containers.add(ref.container_id)
        return False

    def _from_any_source(
        self, ref: ContainerRef, file: str, read: Callable[[LogSource], Iterable[T]]
    ) -> Generator[T, None, None]:
        while True:
            was_final = ref.app_id in self._final_apps
            misses: dict[LogSource, _Miss] = {}
            for source in self._sources(ref):
                if miss := self._recent_miss(source.name, ref):
                    misses[source] = miss
                    continue
                started = self._timing.monotonic()
                try:
                    yield from read(source)
                    return
                except (NotHere, TryAgain, BrokenLog, YarnsubmitError) as failure:
                    misses[source] = self._record_miss(source.name, ref, failure, started)
            # Aggregation may have ended just after we tried the sources. In that case, try them once more.
            if was_final or not self._check_final(ref):
                raise self._unavailable(ref, file, misses) from None

    def _nodes(self, ref: ContainerRef) -> Iterator[LogServer]:
        if self.live:
            scheme = self._site.resource_managers[0].partition(":")[0]
            for node in self._node_managers_of(ref):
                address = f"{scheme}://{node.rpartition('://')[2]}"
                yield LogServer(Server.NODE_MANAGER, address, self._transport, self._timing)

    def _sources(self, ref: ContainerRef) -> Iterator[LogSource]:
        yield from self._nodes(ref)
        if self._site.history_server and not isinstance(self._transport.login, TokenLogin):
            yield LogServer(Server.HISTORY, self._site.history_server, self._transport, self._timing)
        if self._aggregated:
            yield self._aggregated

    def _node_managers_of(self, ref: ContainerRef) -> list[str]:
        if ref.node_http:
            return [ref.node_http]
        wanted = ref.node_id or ref.host
        if not wanted:
            return []
        if not self._node_managers.get(wanted):
            self._node_managers[wanted] = [
                str(node["nodeHTTPAddress"])
                for node in self._ask_rm(ref, self._rm.nodes) or []
                if node.get("nodeHTTPAddress")
                and (node.get("id") == wanted or same_host(str(node.get("nodeHostName")), wanted))
            ]
        return self._node_managers[wanted]

    def _check_final(self, ref: ContainerRef) -> bool:
        if self._ask_rm(ref, lambda: _logs_are_final(self._rm.app(ref.app_id))):
            self._final_apps.add(ref.app_id)
        return ref.app_id in self._final_apps

    def _ask_rm(self, ref: ContainerRef, question: Callable[[], T]) -> T | None:
        name = Server.RESOURCE_MANAGER.value
        if not self._recent_miss(name, ref):
            started = self._timing.monotonic()
            try:
                return question()
            except YarnsubmitError as failure:
                self._record_miss(name, ref, failure, started)
        return None

    def _recent_miss(self, name: str, ref: ContainerRef) -> _Miss | None:
        miss = self._recent_misses.get((name, ref.app_id))
        return miss if miss and self._timing.monotonic() < miss.skip_until else None

    def _record_miss(self, name: str, ref: ContainerRef, failure: Exception, started: float) -> _Miss:
        now = self._timing.monotonic()
        if isinstance(failure, NotHere):
            reason, backoff = _Reason.ABSENT, 0.0
        elif isinstance(failure, TryAgain | UnreachableError | BrokenLog) and not isinstance(failure, UnsupportedLog):
            reason, backoff = _Reason.DOWN, min(_MAX_BACKOFF_SECONDS, 1 + _BACKOFF_FACTOR * (now - started))
        else:
            reason, backoff = _Reason.REFUSED, _MAX_BACKOFF_SECONDS
        miss = _Miss(reason, f"{name}: {failure}", now + backoff)
        self._recent_misses[name, ref.app_id] = miss
        return miss

    def _unavailable(self, ref: ContainerRef, file: str, misses: dict[LogSource, _Miss]) -> LogsUnavailable:
        causes = [miss.text for miss in misses.values()]
        on_nodes = {miss.reason for source, miss in misses.items() if source.is_node}
        in_archives = {miss.reason for source, miss in misses.items() if not source.is_node}
        if not self.live:
            causes.insert(0, "NodeManagers do not take this login, so logs come only after the end")
        elif not on_nodes:
            causes.insert(0, "its NodeManager is not known")
            on_nodes = {_Reason.ABSENT}
        if ref.app_id in self._final_apps:
            later = _Reason.DOWN in in_archives
        else:
            later = any(reason is not _Reason.REFUSED for reason in on_nodes | in_archives)
        if later:
            hint = "ask for the logs again in a minute"
        elif not (self._aggregated or self._site.history_server):
            hint = "set webhdfs or history_server in the profile, to read logs after they leave the node"
        else:
            hint = f"try: yarn logs -applicationId {ref.app_id}"
        message = f"cannot read {file} of {ref.container_id} ({'; '.join(causes)})"
        return LogsUnavailable(message, later=later, hint=hint)


def _archived_length(source: LogSource, ref: ContainerRef, file: str) -> int:
    if source.is_node:
        raise NotHere("it was not asked")
    return source.length(ref, file)


def _logs_are_final(app: Json | None) -> bool:
    """Has the application ended, with no logs left to aggregate?"""
    if app is None:
        return True
    return app.get("state") in FINAL_STATES and app.get("logAggregationStatus") not in _AGGREGATION_PENDING
