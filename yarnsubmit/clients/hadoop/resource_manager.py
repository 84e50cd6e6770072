"""The ResourceManager's REST API for applications, nodes and queues, at /ws/v1/cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar
from urllib.parse import quote

from yarnsubmit.clients.hadoop.failover import Failover
from yarnsubmit.clients.hadoop.reply import Reply, rows
from yarnsubmit.clients.hadoop.rm_replies import error_for, required_field
from yarnsubmit.clients.hadoop.services_api import ServicesApi
from yarnsubmit.clients.hadoop.standby import send_to_active
from yarnsubmit.clients.hadoop.transport import Request, json_body
from yarnsubmit.clients.hadoop.urls import cluster_api
from yarnsubmit.errors import CredentialsError, RefusedError, UnreachableError
from yarnsubmit.loading.unchecked import mapping
from yarnsubmit.model.base import Json

T = TypeVar("T")

_LIVE_STATES = "NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING"


class ResourceManager(ServicesApi):
    """The cluster API. The calls of the Services API, which the same server has, are inherited."""

    def __init__(self, cluster: Failover, services: Failover, user: Callable[[], str]) -> None:
        super().__init__(cluster, services)
        self._user = user

    def version(self) -> str:
        return str(mapping(self._get("/info", "clusterInfo")).get("hadoopVersion", ""))

    def app(self, app_id: str) -> Json | None:
        """Return None only if the ResourceManager itself says that it does not know the application."""

        def read(reply: Reply) -> Json | None:
            if _is_unknown(reply, app_id):
                return None
            if app := mapping(required_field(reply, "app")):
                return app
            raise error_for(reply)

        return self._call_cluster("GET", f"/apps/{quote(app_id, safe='')}", read)

    def attempts(self, app_id: str) -> list[Json]:
        """The attempts of an application's master, oldest first."""

        def read(reply: Reply) -> list[Json]:
            return [] if _is_unknown(reply, app_id) else rows(required_field(reply, "appAttempts"), "appAttempt")

        found = self._call_cluster("GET", f"/apps/{quote(app_id, safe='')}/appattempts", read)
        return sorted(found, key=lambda attempt: int(attempt.get("id", 0)))

    def apps(self, *, name: str | None = None, live: bool = False) -> list[Json]:
        query = {"applicationTypes": "yarn-service", "user": self._user(), "deSelects": "resourceRequests"}
        if name is not None:
            query["applicationTags"] = f"name: {name.lower()}"
        if live:
            query["states"] = _LIVE_STATES
        return [app for app in rows(self._get("/apps", "apps", query), "app") if name in (None, app.get("name"))]

    def nodes(self) -> list[Json]:
        return rows(self._get("/nodes", "nodes"), "node")

    def partitions(self) -> list[Json]:
        def read(reply: Reply) -> list[Json]:
            if reply.status != 200:
                raise error_for(reply)
            return rows(reply.json, "nodeLabelInfo")  # the reply is empty if there are none

        return self._call_cluster("GET", "/get-node-labels", read)

    def scheduler(self) -> Json:
        return mapping(mapping(self._get("/scheduler", "scheduler")).get("schedulerInfo"))

    def maximum(self) -> dict[str, int]:
        """The largest container, by resource name, each in the unit that the cluster counts it in."""

        def read(reply: Reply) -> dict[str, int]:
            capability = mapping(required_field(reply, "maximum-resource-capability"))
            values = {"memory-mb": capability.get("memory"), "vcores": capability.get("vCores")}
            for resource in rows(capability, "resourceInformations", "resourceInformation"):
                values[str(resource.get("name"))] = resource.get("value")
            return {name: int(str(value)) for name, value in values.items() if str(value).isdecimal()}

        # This POST only reserves an application id, so it is safe to repeat.
        return self._call_cluster("POST", "/apps/new-application", read)

    def queues(self) -> list[str]:
        """Return the leaf queues, for a hint. The list is empty if the first try fails."""
        try:
            info = self.fail_fast().scheduler()
        except (UnreachableError, RefusedError, CredentialsError):
            return []
        return list(dict.fromkeys(_leaf_queues(mapping(info.get("rootQueue")) or info)))

    def kill(self, app_id: str, diagnostics: str) -> None:
        def read(reply: Reply) -> None:
            if not _is_unknown(reply, app_id):
                required_field(reply, "state")

        body = {"state": "KILLED", "diagnostics": diagnostics}
        self._call_cluster("PUT", f"/apps/{quote(app_id, safe='')}/state", read, body=body)

    def fail_fast(self) -> ResourceManager:
        """Return a client that makes one short try at each address."""
        return ResourceManager(self._cluster.fail_fast(), self._services.fail_fast(), self._user)

    def _get(self, path: str, key: str, query: Mapping[str, str] | None = None) -> object:
        return self._call_cluster("GET", path, lambda reply: required_field(reply, key), query)

    def _call_cluster(
        self,
        method: str,
        path: str,
        read: Callable[[Reply], T],
        query: Mapping[str, str] | None = None,
        body: Json | None = None,
    ) -> T:
        def attempt(address: str) -> T:
            request = Request(method, cluster_api(address) + path, query or {}, json_body(body))
            return read(send_to_active(self._cluster, address, request))

        return self._cluster.call(attempt)


def _is_unknown(reply: Reply, app_id: str) -> bool:
    """A wrong path gives a 404 too, but that reply does not name the application."""
    return reply.status == 404 and bool(reply.exception) and f"{app_id} not found" in reply.message


def _leaf_queues(queue: Json) -> Iterator[str]:
    children = rows(queue, "queues", "queue") or rows(queue, "childQueues", "queue")
    if not children and queue.get("queueName"):
        yield str(queue["queueName"])
    for child in children:
        yield from _leaf_queues(child)
