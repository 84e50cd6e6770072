"""The Services API, which the ResourceManager serves at /app/v1."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar
from urllib.parse import quote

from yarnsubmit.clients.hadoop import service_errors
from yarnsubmit.clients.hadoop.failover import Failover
from yarnsubmit.clients.hadoop.reply import Reply, TryAgain
from yarnsubmit.clients.hadoop.rm_replies import error_for, is_refusal, required_field
from yarnsubmit.clients.hadoop.standby import send_to_active
from yarnsubmit.clients.hadoop.transport import OutcomeUnknown, Request, json_body
from yarnsubmit.clients.hadoop.urls import cluster_api
from yarnsubmit.errors import CredentialsError, RefusedError, UnreachableError
from yarnsubmit.model.base import Json

T = TypeVar("T")

_NO_SUCH_SERVICE = 404004


class ServicesApi:
    """`services` and `cluster` are the same servers, unless a gateway has the two APIs at different addresses."""

    def __init__(self, cluster: Failover, services: Failover) -> None:
        self._cluster = cluster
        self._services = services

    def check_services_api(self) -> None:
        self._services.call(self._require_services_api)

    def service(self, name: str) -> Json | None:
        def read(reply: Reply) -> Json | None:
            if reply.status == 200 and reply.json:
                return reply.json
            if reply.status == 404 and reply.json.get("code") == _NO_SUCH_SERVICE:
                return None
            if reply.status == 500 and _is_from_services_api(reply):
                raise service_errors.unreadable(name, reply.message)
            raise error_for(reply)

        return self._call_services("GET", name, read)

    def create_service(self, document: Json) -> str:
        """Return the application's id. The request is repeated only if it surely reached no active server."""
        name = document.get("name")

        def attempt(address: str) -> str:
            try:
                reply = self._send_once(address, "POST", _service_url(address), document)
            except TryAgain as failure:
                if failure.harmless:
                    raise
                raise _unknown_creation(name, address, failure) from None
            return self._read_creation(name, address, reply)

        return self._services.call(attempt)

    def save_service(self, document: Json) -> None:
        """Take the name, and start nothing. An earlier try whose reply was lost may be the cause of a NameTaken."""
        name = document.get("name")

        def read(reply: Reply) -> None:
            if _is_service_error(reply) and service_errors.means_name_taken(reply.message):
                raise service_errors.name_taken(name)
            if reply.status >= 400 and reply.status != 403 and "does not exist" in reply.message:
                message = f"YARN refused {name}: {reply.message}"
                raise service_errors.ServiceRefused(message, reply.message, reply.status)
            required_field(reply, "diagnostics")

        self._call_services("POST", "", read, body={**document, "state": "STOPPED"})

    def change_service(self, name: str, body: object, part: str = "") -> str:
        """Return YARN's answer. A start or an upgrade is not safe to repeat, so a lost reply raises OutcomeUnknown."""

        def attempt(address: str) -> str:
            url = f"{_service_url(address, name)}/{part}".rstrip("/")
            try:
                reply = self._send_once(address, "PUT", url, body)
            except TryAgain as failure:
                if failure.harmless:
                    raise
                raise _unknown_change(name, failure) from None
            if reply.status == 204 or (reply.status < 300 and _is_from_services_api(reply)):
                return reply.message
            if reply.status == 403:
                raise error_for(reply)
            if is_refusal(reply) or _is_from_services_api(reply):
                raise service_errors.change_refused(name, reply.message, reply.status)
            raise _unknown_change(name, reply)

        return self._services.call(attempt)

    def stop_service(self, name: str) -> None:
        self._call_services("PUT", name, _confirm_ended, body={"state": "STOPPED"})

    def delete_service(self, name: str) -> None:
        self._call_services("DELETE", name, _confirm_ended)

    def _read_creation(self, name: object, address: str, reply: Reply) -> str:
        diagnostics = reply.message
        if reply.status in (200, 202) and reply.json and (app_id := service_errors.APPLICATION_ID.search(diagnostics)):
            return app_id[0]
        if reply.status == 403:
            raise error_for(reply)
        if _is_service_error(reply) and service_errors.means_name_taken(diagnostics):
            raise service_errors.name_taken(name)
        if _may_be_switched_off(reply):
            try:
                self._require_services_api(address)
            except (TryAgain, CredentialsError, UnreachableError):
                if reply.status < 500:
                    raise
                raise _unknown_creation(name, address, reply) from None
        if is_refusal(reply) or (_is_service_error(reply) and service_errors.means_refused(diagnostics)):
            raise service_errors.creation_refused(name, diagnostics, reply.status)
        raise _unknown_creation(name, address, reply)

    def _send_once(self, address: str, method: str, url: str, body: object) -> Reply:
        """Send a request that is not safe to repeat."""
        request = Request(method, url, body=json_body(body), slow=True, repeatable=False)
        reply = send_to_active(self._services, address, request)
        _ = reply.message  # read it now, so that a reply which breaks off counts as a lost one
        return reply

    def _call_services(self, method: str, name: str, read: Callable[[Reply], T], body: Json | None = None) -> T:
        def attempt(address: str) -> T:
            request = Request(method, _service_url(address, name), body=json_body(body), slow=method != "GET")
            reply = send_to_active(self._services, address, request)
            if _may_be_switched_off(reply):
                self._require_services_api(address)
            return read(reply)

        return self._services.call(attempt)

    def _require_services_api(self, address: str) -> None:
        def get(url: str) -> Reply:
            return send_to_active(self._services, address, Request("GET", url))

        version_url = f"{address}/app/v1/services/version"
        reply = get(version_url)
        statuses_when_off = {404, 405}
        if _may_be_switched_off(reply) and address in self._cluster.addresses():
            # Hadoop 3.1.1 gives 503 when the API is off, but so does a gateway in trouble. A 503 therefore counts
            # only if it comes again after the cluster API has answered.
            required_field(get(f"{cluster_api(address)}/info"), "clusterInfo")
            reply = get(version_url)
            statuses_when_off.add(503)
        if reply.status in statuses_when_off:
            raise RefusedError(
                f"{address} does not serve the YARN Services API (HTTP {reply.status} for /app/v1)",
                hint="have yarn.webapp.api-service.enable set to true on the ResourceManager, or behind a gateway "
                "set services_api in the profile",
            )
        required_field(reply, "hadoop_version")


def _service_url(address: str, name: str = "") -> str:
    return f"{address}/app/v1/services/{quote(name, safe='')}".rstrip("/")


def _unknown_creation(name: object, address: str, cause: object) -> OutcomeUnknown:
    return OutcomeUnknown(
        f"cannot tell whether YARN has started {name} ({address}: {cause})", hint="try again with the same run id"
    )


def _unknown_change(name: str, cause: object) -> OutcomeUnknown:
    return OutcomeUnknown(
        f"cannot tell whether YARN has changed {name} ({cause})", hint="check its state before you repeat the change"
    )


def _is_from_services_api(reply: Reply) -> bool:
    """A gateway or the web server may answer in its place."""
    return "diagnostics" in reply.json or "code" in reply.json


def _is_service_error(reply: Reply) -> bool:
    return reply.status >= 400 and _is_from_services_api(reply)


def _may_be_switched_off(reply: Reply) -> bool:
    return reply.status in (404, 405, 500, 503) and not _is_from_services_api(reply)


def _confirm_ended(reply: Reply) -> None:
    """Read the reply to a stop or a delete. A service that was already gone is no error."""
    if _is_from_services_api(reply):
        if reply.status == 200 or (reply.status in (400, 404) and service_errors.means_already_gone(reply.message)):
            return
        if "still running" in reply.message:
            raise TryAgain(str(reply))
    if reply.status != 204:
        raise error_for(reply)
