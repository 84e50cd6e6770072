"""`doctor` on YARN. It asks the daemons for their settings, because an edge node's files may be out of date."""

from __future__ import annotations

import math
import os
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from yarnsubmit.clients.hadoop.conf import read_configuration
from yarnsubmit.clients.hadoop.connection import Hadoop
from yarnsubmit.clients.hadoop.login import Server
from yarnsubmit.errors import CredentialsError, RefusedError, UnreachableError, YarnsubmitError
from yarnsubmit.loading.report import name_hint
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Plan, YarnfilePlan
from yarnsubmit.model.scalars import quoted
from yarnsubmit.model.units import format_duration, format_size
from yarnsubmit.model.web_addresses import hdfs_path
from yarnsubmit.targets.doctor import Check, CheckUnknown, CheckWarning, check
from yarnsubmit.targets.yarn.launch.admission import (
    check_containers_reach_hdfs,
    check_default_file_system,
    check_principal,
)
from yarnsubmit.targets.yarn.launch.nodes import leaf_queues
from yarnsubmit.targets.yarn.paths import FOLDER
from yarnsubmit.yarnfile.models import GPU
from yarnsubmit.yarnfile.reading import parts

if TYPE_CHECKING:
    from yarnsubmit.targets.yarn.profile import YarnProfile

_MAX_NODES = 10
_UNLIMITED = 2**63 - 1
_HANDLER = "yarn.resourcemanager.placement-constraints.handler"
_EXECUTOR = "yarn.nodemanager.container-executor.class"
_NONSECURE = "yarn.nodemanager.linux-container-executor.nonsecure-mode"
_MAPPINGS = "yarn.scheduler.capacity.queue-mappings"
_TOKEN_FILTER = "yarn.resourcemanager.webapp.delegation-token-auth-filter.enabled"
_RUNTIMES = "yarn.nodemanager.runtime.linux.allowed-runtimes"


@dataclass
class Doctor:
    profile: YarnProfile
    connect: Callable[[], Hadoop]
    plan: Plan | None
    environ: Mapping[str, str]
    _managers: dict[str, Json] = field(default_factory=dict)

    def checks(self) -> Iterator[Check]:
        """The checks end early at a failure that every later check would only repeat."""
        configuration = check("configuration", self._configuration)
        yield configuration
        if configuration.state == "failed":
            return
        managers = [check(f"resource manager {each}", partial(self._manager, each)) for each in self._addresses]
        active = self._active_manager()
        if active is None:
            yield from _without_active_manager(managers)
            return
        login = check("login", self._login)
        yield login
        for manager in managers:
            if manager.state == "ok":
                yield manager
            else:  # jobs run while a standby is down, but they would not survive a failover
                yield Check(manager.name, "warning", manager.found, manager.hint)
        if login.state == "failed":
            return
        settings = self._hadoop.daemons.settings(Server.RESOURCE_MANAGER, active)
        probes: dict[str, Callable[[], str]] = {
            "services api": self._services_api,
            "service principal": self._principal,
            "webhdfs": self._webhdfs,
            "hdfs for containers": self._hdfs_for_containers,
            "launch folder": partial(self._launch_folder, active),
            "nodes": self._node_managers,
            "log aggregation": partial(self._aggregation, settings),
            "history server": self._history,
            "queue": self._queue,
            "queue rules": self._queue_rules,
            "largest container": self._largest,
            "gpus": self._gpus,
            "partitions": self._partitions,
            "placement handler": partial(self._handler, settings),
            "docker": self._docker,
        }
        if settings.get("hadoop.security.authentication", "").lower() == "kerberos":
            probes["token logins"] = partial(self._token_logins, settings)
        yield from (check(name, probe) for name, probe in probes.items())

    @cached_property
    def _hadoop(self) -> Hadoop:
        return self.connect()

    @property
    def _addresses(self) -> tuple[str, ...]:
        return self._hadoop.site.resource_managers

    def _configuration(self) -> str:
        source = "the profile or the options" if self.profile.resource_managers else "Hadoop's configuration"
        return f"{', '.join(self._addresses)}, from {source}"

    def _manager(self, address: str) -> str:
        info = self._managers[address] = self._hadoop.daemons.manager(address)
        return f"{str(info.get('haState', 'active')).lower()}, Hadoop {info.get('hadoopVersion')}"

    def _active_manager(self) -> str | None:
        active = (address for address, info in self._managers.items() if info.get("haState", "ACTIVE") == "ACTIVE")
        return next(active, None)

    def _login(self) -> str:
        user, security = self._hadoop.user(), "with" if self._hadoop.secure() else "without"
        return f"as {user}, on a cluster {security} Kerberos"

    def _services_api(self) -> str:
        self._hadoop.rm.check_services_api()
        return "served"

    def _principal(self) -> str:
        if self.plan:
            logins = [(step.principal, step.keytab) for step in self.plan.steps]
        elif self.profile.kerberos:
            logins = [(self.profile.kerberos.principal, self.profile.kerberos.keytab)]
        else:
            logins = [(None, None)]
        for principal, keytab in logins:
            check_principal(principal, keytab, self._hadoop)
        if logins[0][0] or not self._hadoop.secure():
            return logins[0][0] or "none is needed"
        return f"none, so jobs run on your tokens, for at most {format_duration(self._hadoop.site.token_lifetime)}"

    @staticmethod
    def _token_logins(settings: dict[str, str]) -> str:
        if _setting(settings, _TOKEN_FILTER).lower() != "true":
            raise CheckWarning(
                "the ResourceManager takes no delegation tokens over HTTP, so Oozie's actions cannot log in",
                hint=f"have {_TOKEN_FILTER} set to true",
            )
        return "the ResourceManager takes them, as Oozie's actions need"

    def _webhdfs(self) -> str:
        if (hdfs := self._hadoop.hdfs) is None:
            raise CheckWarning(
                f"no address is known ({self._hadoop.site.webhdfs_missing}), so runs have no record and can have "
                "only one replica",
                hint="set `webhdfs` in the profile",
            )
        folder = f"{hdfs.home()}/{FOLDER}"
        hdfs.mkdirs(folder)
        path = f"{folder}/doctor-{os.urandom(6).hex()}"
        hdfs.create_once(path, b"?")
        try:
            hdfs.read(path)
        finally:
            hdfs.delete(path)
        return f"wrote and read a file in {folder}"

    def _hdfs_for_containers(self) -> str:
        try:
            check_default_file_system(self._hadoop.site)
            check_containers_reach_hdfs(self._hadoop)
        except RefusedError as error:
            if self.plan and self.plan.needs_agent:
                raise
            raise CheckWarning(error.message, hint=error.hint) from None
        return ", ".join(self._hadoop.site.webhdfs_for_containers) or "no address is known"

    def _launch_folder(self, manager: str) -> str:
        """From Hadoop 3.3 on, the master makes a folder on HDFS for each container, below its own hadoop.tmp.dir."""
        if str(self._managers[manager].get("hadoopVersion")).startswith(("3.1.", "3.2.")):
            return "none is needed"
        if (hdfs := self._hadoop.hdfs) is None:
            raise CheckUnknown("it is on HDFS, for which no address is known")
        settings = self._node_settings(self._nodes[0]) if self._nodes else {}
        temporary = _setting(settings, "hadoop.tmp.dir")
        if not _setting(settings, _EXECUTOR).endswith("DefaultContainerExecutor"):
            # By default the path ends in the name of the process's user, which for a master is not the daemon's.
            is_limited = not self._hadoop.secure() and settings.get(f"{_NONSECURE}.limit-users") != "false"
            user = settings.get(f"{_NONSECURE}.local-user", "nobody") if is_limited else self._hadoop.user()
            temporary = re.sub(r"(?<=/hadoop-)[^/]+$", user, temporary)
        folder = f"{temporary}/.yarn/services"
        mount_table = self._hadoop.site.mount_table
        existing = hdfs_path((mount_table and mount_table.resolve(folder)) or folder)
        with suppress(CredentialsError):  # a folder above it is closed to us
            while hdfs.stat(existing) is None:
                existing = posixpath.dirname(existing)
            if hdfs.may_write_in(existing):
                return f"{folder} can be written"
        raise RefusedError(
            f"no container can be launched, since you may not write in {folder} on HDFS",
            hint="ask an administrator to create it with the mode 1777",
        )

    @cached_property
    def _nodes(self) -> list[str]:
        scheme = self._addresses[0].partition(":")[0]
        running = (node for node in self._hadoop.rm.nodes() if node.get("state") == "RUNNING")
        return sorted(f"{scheme}://{node.get('nodeHTTPAddress')}" for node in running)

    @property
    def _some_nodes(self) -> list[str]:
        """A sample from all over the sorted list, since nodes of one kind tend to have similar names."""
        return self._nodes[:: len(self._nodes) // _MAX_NODES + 1]

    def _node_managers(self) -> str:
        if not self._nodes:
            raise RefusedError("no NodeManager is running, so no job can start", hint="ask an administrator")
        if not self._hadoop.logs.live:
            raise CheckWarning(
                "NodeManagers do not take this login, so logs come only after the end", hint="use Kerberos"
            )
        for node in self._some_nodes:
            try:
                self._hadoop.daemons.node(node)
            except YarnsubmitError as error:
                raise _as_warning(error, "its logs come only after a job's end") from None
        return f"{len(self._nodes)} running, and the {len(self._some_nodes)} that were asked serve logs"

    @staticmethod
    def _aggregation(settings: dict[str, str]) -> str:
        if _setting(settings, "yarn.log-aggregation-enable").lower() != "true":
            raise CheckWarning(
                "logs vanish from the nodes after a few hours", hint="have yarn.log-aggregation-enable set to true"
            )
        return "on"

    def _history(self) -> str:
        if not (address := self._hadoop.site.history_server):
            if self._hadoop.hdfs:
                return "none is known, so logs are read from HDFS after the end"
            raise CheckWarning(
                "none is known, so logs cannot be read after the end", hint="set `history_server` in the profile"
            )
        try:
            self._hadoop.daemons.history(address)
        except YarnsubmitError as error:
            raise _as_warning(error, "logs after the end must come from HDFS") from None
        return address

    def _queue(self) -> str:
        if not (known := self._hadoop.rm.queues()):
            raise CheckUnknown("the scheduler lists no queues")
        wanted = self._wanted_queues
        names = {name for queue in known for name in (queue, queue.rpartition(".")[2])}
        mapped = {rule.queue for rule in self.profile.nodes.values()}
        for queue in sorted(filter(None, wanted | mapped)):
            if queue.rpartition(".")[2] not in names:
                hint = name_hint(queue, names) or "correct `queue`"
                raise RefusedError(f"there is no queue {quoted(queue)}", hint=hint)
        return ", ".join(sorted(queue or "the cluster's default" for queue in wanted))

    @property
    def _wanted_queues(self) -> set[str | None]:
        return {step.queue for step in self.plan.steps} if self.plan else {self.profile.queue}

    def _queue_rules(self) -> str:
        timeouts = [(step.queue, step.timeout) for step in self.plan.steps] if self.plan else [(self.profile.queue, 0)]
        for queue in leaf_queues(self._hadoop.rm.scheduler()):
            limit = int(queue.get("maxApplicationLifetime", -1))
            for name, timeout in timeouts:
                is_ours = (name or "default") in (queue.get("queueName"), queue.get("queuePath"))
                if is_ours and 0 < limit < (timeout or math.inf):
                    raise CheckWarning(
                        f"the queue {queue.get('queueName')} ends each job after {format_duration(limit)}",
                        hint="use another queue for longer jobs",
                    )
        if not any(self._wanted_queues):
            return "no queue is named, so the scheduler chooses one"
        return self._queue_mappings()

    def _queue_mappings(self) -> str:
        """Only administrators may ask the ResourceManager for these, but an edge node often has the file."""
        hint = "add --run to see the queue that a job really gets"
        conf = read_configuration(self.environ, ["capacity-scheduler.xml"])
        is_of_this_cluster = conf.files and self._hadoop.site.default_fs
        if not is_of_this_cluster or self._hadoop.rm.scheduler().get("type") != "capacityScheduler":
            raise CheckUnknown("the scheduler does not show whether its rules override a job's queue", hint=hint)
        if conf.get(f"{_MAPPINGS}-override.enable").lower() == "true":
            ours = (f"u:{self._hadoop.user()}:", "u:%user:", "g:")
            if rules := [rule for rule in conf.get_list(_MAPPINGS) if rule.startswith(ours)]:
                message = f"{_MAPPINGS} may override the queue that you name, with {', '.join(rules[:5])}"
                raise CheckWarning(message, hint=hint)
        return "no limit, and no mapping in this machine's capacity-scheduler.xml, overrules a job"

    @cached_property
    def _maximum(self) -> dict[str, int]:
        return self._hadoop.rm.maximum()

    def _largest(self) -> str:
        return f"{format_size(self._maximum.get('memory-mb', 0))} and {self._maximum.get('vcores')} cores"

    def _gpus(self) -> str:
        if self._maximum.get(GPU) == _UNLIMITED:  # YARN's answer while it waits for its nodes to register
            raise CheckUnknown(
                "the ResourceManager has not counted them yet", hint="it may have just started; try again in a minute"
            )
        if maximum := self._maximum.get(GPU):
            return f"{GPU}, at most {maximum} for one container"
        is_needed = self.plan and any(role.request.gpus for _, role in self.plan.roles())
        error: type[YarnsubmitError]
        if GPU in self._maximum:
            error = UnreachableError if is_needed else CheckWarning
            raise error(
                "no node that is up has one",
                hint="wait for such a node, or ask an administrator to turn on the NodeManagers' GPU plugin",
            )
        error = RefusedError if is_needed else CheckWarning
        raise error(
            "this cluster does not count them", hint=f"ask an administrator to add {GPU} to yarn.resource-types"
        )

    def _partitions(self) -> str:
        known = sorted(str(row.get("name")) for row in self._hadoop.rm.partitions())
        for label, rule in self.profile.nodes.items():
            if rule.partition and rule.partition not in known:
                raise RefusedError(
                    f"{label} stands for the partition {quoted(rule.partition)}, which is not there",
                    hint=name_hint(rule.partition, known) or "correct `nodes` in the profile",
                )
        return ", ".join(known) or "none"

    def _handler(self, settings: dict[str, str]) -> str:
        handler = _setting(settings, _HANDLER)
        constrained = any(part.constraints() for part in parts(_yarnfile(self.plan)))
        if handler == "disabled" and (self.profile.placement_constraints or constrained):
            raise RefusedError(
                "there is none, so a job with a placement constraint would wait forever",
                hint=f"have {_HANDLER} set to scheduler, or map labels to queues and remove `placement_constraints` "
                "from the profile",
            )
        return "none, and the profile counts on none" if handler == "disabled" else handler

    def _docker(self) -> str:
        if self.profile.runtime == "process":
            return "not needed: the profile has `runtime: process`"
        lacking = [node for node in self._some_nodes if not self._runs_docker(node)]
        if not lacking:
            return f"the {len(self._some_nodes)} nodes that were asked are set up for it"
        is_needed = self.profile.runtime == "docker" if self.plan is None else _has_image(self.plan)
        error = RefusedError if is_needed else CheckWarning
        raise error(
            f"{len(lacking)} of the {len(self._some_nodes)} nodes that were asked would not run an image, such as "
            f"{lacking[0]}",
            hint=f"have {_EXECUTOR} set to LinuxContainerExecutor and docker added to {_RUNTIMES}, or set "
            "`runtime: process` in the profile and give jobs an `environment`",
        )

    def _node_settings(self, node: str) -> dict[str, str]:
        return self._hadoop.daemons.settings(Server.NODE_MANAGER, node) if self._hadoop.logs.live else {}

    def _runs_docker(self, node: str) -> bool:
        settings = self._node_settings(node)
        runtimes = [name.strip() for name in _setting(settings, _RUNTIMES).lower().split(",")]
        return "docker" in runtimes and not _setting(settings, _EXECUTOR).endswith("DefaultContainerExecutor")


def _without_active_manager(managers: list[Check]) -> list[Check]:
    denied = [manager for manager in managers if manager.exit_code == CredentialsError.exit_code]
    if denied:
        return [replace(denied[0], name="login")]
    if any(manager.state != "ok" for manager in managers):
        return managers
    hint = "list every ResourceManager in resource_managers, or wait for the failover"
    return [*managers, Check("active resource manager", "failed", "there is none", hint, UnreachableError.exit_code)]


def _as_warning(error: YarnsubmitError, consequence: str) -> CheckWarning:
    return CheckWarning(f"{error.message}, so {consequence}", hint=error.hint)


def _yarnfile(plan: Plan | None) -> Json:
    return plan.yarnfile if isinstance(plan, YarnfilePlan) else {}


def _setting(settings: dict[str, str], name: str) -> str:
    if name not in settings:
        raise CheckUnknown("the daemon does not show us its settings", hint=f"ask an administrator for {name}")
    return settings[name]


def _has_image(plan: Plan) -> bool:
    in_yarnfile = any(part.kind == "DOCKER" for part in parts(_yarnfile(plan)))
    return in_yarnfile or any(role.image for _, role in plan.roles())
