"""Gathers the evidence about one application. It asks again only for what may have changed."""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice

from yarnsubmit.clients.hadoop.application import Application, first_master_container
from yarnsubmit.clients.hadoop.connection import Hadoop
from yarnsubmit.clients.hadoop.containers import Container, ContainerRef, ContainerState
from yarnsubmit.clients.hadoop.master_log import MasterLog
from yarnsubmit.clients.logs import LogsUnavailable
from yarnsubmit.context import Clock
from yarnsubmit.errors import YarnsubmitError
from yarnsubmit.model.base import Json
from yarnsubmit.targets.yarn.status.evidence import Evidence
from yarnsubmit.yarnfile.encoding import DOMINANT

LOG_WAIT_SECONDS = 120  # after an application's end, its logs should be aggregated within this time
_MAX_SMALL_LOG_CHUNKS = 64
_MASTER_LOGS = ("serviceam-err.txt", "serviceam.log")  # the site's log4j settings decide which one is used
_CONTAINER_STATES: dict[str, ContainerState] = {"SUCCEEDED": "succeeded", "FAILED": "failed", "STOPPED": "ended"}
_LAUNCH_SCRIPT_LOGS = ("prelaunch.out", "launch_container.sh", "stdout.txt", "stderr.txt")


@dataclass
class Watch:
    hadoop: Hadoop
    clock: Clock
    app_id: str
    service_name: str
    app: Application | None = None
    service_state: str | None = None
    log: MasterLog = field(default_factory=MasterLog)
    log_error: LogsUnavailable | None = None  # why the last refresh could not read the master's log
    awaits_logs: bool = False
    _serving: bool = False
    _wanted: int | None = None  # how many containers the service asks for, if the Services API says
    _peak_containers: int = 0
    _listed: dict[str, Container] = field(default_factory=dict)  # as the Services API lists them
    _master: ContainerRef | None = None
    _offsets: dict[str, int] = field(default_factory=lambda: dict.fromkeys(_MASTER_LOGS, 0))
    _ended_at: float | None = None
    _archived_at: float | None = None
    _script_ran: dict[str, bool] = field(default_factory=dict)

    def evidence(self) -> Evidence:
        containers = self.containers
        # Without the master's log, the application's diagnostics may still describe one failure.
        if self.app and (failure := self.app.failed_container):
            name, container = failure
            known = containers.get(name, Container(container.id))
            if known.exit_status is None:
                containers[name] = replace(container, node=known.node)
        return Evidence(
            app=self.app,
            service_state=self.service_state,
            serving=self._serving,
            log=self.log,
            containers=containers,
            script_ran=dict(self._script_ran),
            awaits_logs=self.awaits_logs,
            archived_at=self._archived_at,
            peak_containers=self._peak_containers,
        )

    @property
    def ended(self) -> bool:
        return self.app is None or self.app.ended

    @property
    def containers(self) -> dict[str, Container]:
        """The latest container of each replica, from the master's log unless the Services API has newer news."""
        containers = dict(self.log.containers)
        for name, listed in self._listed.items():
            logged = containers.get(name)
            if logged is None or listed.id > logged.id or (listed.id == logged.id and logged.state == "running"):
                containers[name] = listed
        return containers

    def ref(self, container: Container) -> ContainerRef:
        return ContainerRef(self.app_id, container.id, host=container.node)

    def refresh(self, *, force: bool = False) -> None:
        """With `force`, read the service even if the ResourceManager's count of containers shows no change."""
        report = self.hadoop.rm.app(self.app_id)
        self.app = Application.parse(report) if report else None
        self.awaits_logs = False
        self.log_error = None
        if self.ended:
            self._ended_at = self._ended_at or self.clock.monotonic()
            self._read_master_log()
        elif self.app and self.app.state == "RUNNING":
            self._peak_containers = max(self._peak_containers, self.app.running_containers)
            self._refresh_containers(self.app, force)

    def check_launch_script(self, container: Container, *, try_all_files: bool) -> None:
        """Find out from an ended container's logs whether it ran YARN's launch script.

        A site may drop some of the script's files when it aggregates logs, so only `try_all_files` makes a no certain.
        """
        if container.id in self._script_ran or (container.state == "running" and not self.ended):
            return
        files = _LAUNCH_SCRIPT_LOGS if try_all_files else _LAUNCH_SCRIPT_LOGS[:1]
        try:
            self._script_ran[container.id] = any(self.hadoop.logs.length(self.ref(container), file) for file in files)
        except LogsUnavailable as error:
            self._wait_if_worthwhile(error)

    def read_small_log(self, container: Container, file: str) -> bytes:
        """The result is empty if the container has no such file, or if its logs cannot be read."""
        try:
            with closing(self.hadoop.logs.read(self.ref(container), file, 0)) as chunks:
                return b"".join(islice(chunks, _MAX_SMALL_LOG_CHUNKS))
        except LogsUnavailable as error:
            self._wait_if_worthwhile(error)
            return b""

    def _refresh_containers(self, app: Application, force: bool) -> None:
        running = sum(container.state == "running" for container in self.containers.values())
        all_ended = bool(self.containers) and not running  # the master is about to log its verdict
        has_changed = self.service_state is None or running != app.running_containers
        if not (force or has_changed or all_ended or self._lacks_an_exit_status()):
            # Only the log shows a request that the scheduler refuses, or a launch that fails inside the master.
            if self._may_get_more_containers():
                self._read_master_log()
            return
        has_service = self._read_service()
        if not has_service or self._may_get_more_containers() or all_ended or self._lacks_an_exit_status():
            self._read_master_log()

    def _may_get_more_containers(self) -> bool:
        return self.hadoop.logs.live and (self._wanted is None or len(self._listed) < self._wanted)

    def _lacks_an_exit_status(self) -> bool:
        return any(each.state != "running" and each.exit_status is None for each in self.containers.values())

    def _read_service(self) -> bool:
        """Return False if the Services API cannot describe this application's service."""
        try:
            service = self.hadoop.rm.fail_fast().service(self.service_name) or {}
        except YarnsubmitError:  # the master may be dying, or may have no principal that lets YARN ask it
            service = {}
        components = service.get("components")
        if not components or service.get("id") not in (None, self.app_id):
            self.service_state = self.service_state or "UNKNOWN"
            return False
        self.service_state = str(service.get("state"))
        self._serving = self.service_state == "STABLE" and _never_ends(components)
        self._wanted = sum(int(component.get("number_of_containers") or 0) for component in components)
        for container in self._listed.values():  # those that are not listed again have gone
            container.state = "ended"
        rows = [row for component in components for row in component.get("containers") or ()]
        for row in sorted(rows, key=lambda row: str(row.get("id"))):
            state = _CONTAINER_STATES.get(row.get("state"), "running")
            name = str(row.get("component_instance_name"))
            self._listed[name] = Container(str(row.get("id")), row.get("bare_host"), state)
        return True

    def _read_master_log(self) -> None:
        if (master := self._find_master()) is None:
            return
        # YARN may have started a new master, with a new log.
        if self._master is None or master.container_id != self._master.container_id:
            self._master = master
            self.log = MasterLog()
            self._offsets = dict.fromkeys(_MASTER_LOGS, 0)
        try:
            for file in list(self._offsets):
                for chunk in self.hadoop.logs.read(master, file, self._offsets[file]):
                    self._offsets[file] += len(chunk)
                    self.log.feed(chunk)
                if self.log.containers:  # this is the file in use, so the other need not be read again
                    self._offsets = {file: self._offsets[file]}
                    break
        except LogsUnavailable as error:
            self.log_error = error
            self._wait_if_worthwhile(error)

    def _find_master(self) -> ContainerRef | None:
        if self.app is None:  # the ResourceManager has forgotten it, but its logs may have been aggregated
            if archived := self.hadoop.logs.archived_master(self.app_id):
                master, self._archived_at = archived
                return master
            return self._master or ContainerRef(self.app_id, first_master_container(self.app_id))
        if self.app.master_container:
            return ContainerRef(self.app_id, self.app.master_container, node_http=self.app.master_address)
        # Knox removes the master's container from the application's report.
        if attempts := [each for each in self.hadoop.rm.attempts(self.app_id) if each.get("containerId")]:
            latest = attempts[-1]
            return ContainerRef(
                self.app_id, str(latest["containerId"]), node_http=latest.get("nodeHttpAddress") or None
            )
        return None

    def _wait_if_worthwhile(self, error: LogsUnavailable) -> None:
        if self.app is None or not error.later:
            return
        waited = 0 if self._ended_at is None else self.clock.monotonic() - self._ended_at
        # The cluster's clock may differ from ours, so its time of the end gets five times as long.
        ended_long_ago = bool(self.app.finished) and self.clock.now() - self.app.finished > 5 * LOG_WAIT_SECONDS
        if waited < LOG_WAIT_SECONDS and not ended_long_ago:
            self.awaits_logs = True


def _never_ends(components: list[Json]) -> bool:
    """True if some container is always restarted, and no other component's end is the end of the service."""
    has_endless_container = False
    for component in components:
        properties = (component.get("configuration") or {}).get("properties") or {}
        if component.get("restart_policy") in (None, "ALWAYS"):
            has_endless_container |= bool(component.get("number_of_containers"))
        elif str(properties.get(DOMINANT)).lower() == "true":
            return False
    return has_endless_container
