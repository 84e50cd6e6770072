"""A client for one namespace of the API server.

Objects are plain dicts, because the generated classes of the official client take a second to import.
"""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import quote, urlencode

import urllib3

from yarnsubmit.clients.kubernetes import messages
from yarnsubmit.clients.kubernetes.login import log_in
from yarnsubmit.clients.kubernetes.settings import KubernetesSettings
from yarnsubmit.context import Clock
from yarnsubmit.errors import CredentialsError, RefusedError, UnreachableError, YarnsubmitError
from yarnsubmit.model.base import Json

_log = logging.getLogger("yarnsubmit")
_TIMEOUT = urllib3.Timeout(connect=10, read=75)  # the server itself gives up after 60 s
_RETRY_PAUSES = (0.5, 1, 2)
_MAX_THROTTLED_SECONDS = 120  # the longest that one request waits for a server that answers 429
_PAGE_SIZE = 500
_MAX_CREATE_TRIES = 10


class Refusal(RefusedError):
    """The API server has refused a request. `detail` is its own message, and `reason` its name for the error."""

    def __init__(self, status: int, detail: str, reason: str | None) -> None:
        super().__init__(f"Kubernetes refused: {detail}")
        self.status, self.detail, self.reason = status, detail, reason


class QuotaRefusal(Refusal):
    """The object would exceed a ResourceQuota."""


class _Throttled(UnreachableError):
    """The server is up, and asks for the request to be repeated after `pause` seconds."""

    def __init__(self, host: str, retry_after: str) -> None:
        super().__init__(f"the Kubernetes API server at {host} is too busy (HTTP 429)", hint="try again later")
        self.pause = min(max(1, int(retry_after)), 30) if re.fullmatch(r"[0-9]{1,9}", retry_after) else 1


class Api:
    """A request that fails in transit is repeated, so `create` may find the name taken by its own object."""

    def __init__(self, settings: KubernetesSettings, environ: Mapping[str, str], clock: Clock) -> None:
        self._settings, self._environ, self.clock = settings, environ, clock
        self._clock_offset = 0.0
        self._log_in()

    def _log_in(self) -> None:
        self.login = log_in(self._settings, self._environ)
        self.host = self.login.server.url
        self.namespace = self._settings.namespace or self.login.namespace
        self._pool = self.login.server.connection_pool()

    def now(self) -> float:
        """The time by the server's clock, going by the `Date` of its last answer."""
        return self.clock.now() + self._clock_offset

    def get(self, plural: str, name: str) -> Json | None:
        try:
            return self._call("GET", self.url(plural, name))
        except Refusal as refusal:
            if refusal.status != 404:
                raise
            return None

    def items(self, plural: str, *, labels: str = "", fields: str = "") -> list[Json]:
        found: list[Json] = []
        query = {"labelSelector": labels, "fieldSelector": fields, "limit": _PAGE_SIZE}
        while True:
            page = self._call("GET", self.url(plural, **query))
            found += page.get("items") or ()
            if not (token := page["metadata"].get("continue")):
                return found
            query["continue"] = token

    def create(self, document: Json, *, dry_run: bool = False) -> Json | None:
        """Return the new object, or None if its name is taken. A document with an unknown field is refused."""
        url = self.url(plural_of(document), fieldValidation="Strict", dryRun="All" if dry_run else "")
        for _ in range(_MAX_CREATE_TRIES):
            try:
                return self._call("POST", url, document)
            except Refusal as refusal:
                if refusal.reason == "AlreadyExists":
                    return None
                # A full quota refuses a request before the server has seen that the name is taken.
                if isinstance(refusal, QuotaRefusal) and not dry_run and self._exists(document):
                    return None
                if refusal.status != 409:  # any other conflict is a race to update the quota
                    raise
        raise UnreachableError("Kubernetes is too busy to update the namespace's quota", hint="try again")

    def patch(self, plural: str, name: str, changes: Json) -> Json | None:
        """Apply a JSON merge patch. Return None if the object is gone, or if `changes` names an old resourceVersion."""
        try:
            return self._call("PATCH", self.url(plural, name), changes)
        except Refusal as refusal:
            if refusal.status not in (404, 409):
                raise
            return None

    def delete(self, plural: str, name: str, **options: Any) -> None:
        """`options` are fields of DeleteOptions. It is no error if the object is gone, or fails their preconditions."""
        try:
            self._call("DELETE", self.url(plural, name), {"propagationPolicy": "Background", **options})
        except Refusal as refusal:
            if refusal.status not in (404, 409):
                raise

    def user_name(self) -> str | None:
        """Ask whom the server takes us for."""
        name: str | None = self._review("authentication", "SelfSubjectReview").get("userInfo", {}).get("username")
        return name

    def may(self, verb: str, resource: str) -> bool:
        """Ask whether we have a right in the namespace. `resource` is written as in a Role, such as `pods/log`."""
        plural, _, subresource = resource.partition("/")
        attributes = {
            "namespace": self.namespace,
            "verb": verb,
            "group": "batch" if plural == "jobs" else "",
            "resource": plural,
            "subresource": subresource,
        }
        status = self._review("authorization", "SelfSubjectAccessReview", spec={"resourceAttributes": attributes})
        return bool(status.get("allowed"))

    def nodes(self) -> list[Json]:
        """Our Role does not allow listing nodes. A refusal is therefore expected, and is not retried."""
        response = self._request_once("GET", f"{self.host}/api/v1/nodes", None, preload=True)
        return list(json.loads(response.data)["items"])

    def stream(self, plural: str, name: str, subresource: str, **query: Any) -> Iterator[bytes]:
        response = self._request("GET", self.url(plural, name, subresource, **query), None, preload=False)
        try:
            yield from response.stream(2**16)
        except urllib3.exceptions.HTTPError as error:
            raise self._unreachable(str(error)) from None
        finally:
            response.close()
            response.release_conn()

    def url(self, plural: str, *parts: str, **query: Any) -> str:
        """Parameters whose value is an empty string are left out."""
        group = "apis/batch/v1" if plural == "jobs" else "api/v1"
        path = "/".join(quote(part, safe="") for part in (self.namespace, plural, *parts))
        url = f"{self.host}/{group}/namespaces/{path}"
        parameters = urlencode({key: value for key, value in query.items() if value != ""}, doseq=True)
        return f"{url}?{parameters}" if parameters else url

    def _exists(self, document: Json) -> bool:
        with suppress(CredentialsError):  # our Role cannot read Secrets
            name = document["metadata"].get("name")
            return bool(name and self.get(plural_of(document), name))
        return False

    def _review(self, group: str, kind: str, **fields: Json) -> Json:
        version = f"{group}.k8s.io/v1"
        question = {"apiVersion": version, "kind": kind, **fields}
        return dict(self._call("POST", f"{self.host}/apis/{version}/{plural_of(question)}", question)["status"])

    def _call(self, method: str, url: str, body: Json | None = None) -> Json:
        try:
            return dict(json.loads(self._request(method, url, body, preload=True).data))
        except (ValueError, TypeError):
            raise self._unreachable("its answer is not JSON") from None

    def _request(self, method: str, url: str, body: Json | None, *, preload: bool) -> Any:
        for pause in _RETRY_PAUSES:
            try:
                return self._request_patiently(method, url, body, preload=preload)
            except _Throttled:
                raise
            except UnreachableError:
                self.clock.sleep(pause)
            except CredentialsError:  # the kubeconfig may hold a newer login by now
                self.clock.sleep(pause / 2)
                self._log_in()
        return self._request_patiently(method, url, body, preload=preload)

    def _request_patiently(self, method: str, url: str, body: Json | None, *, preload: bool) -> Any:
        waited = 0
        while True:
            try:
                return self._request_once(method, url, body, preload=preload)
            except _Throttled as throttled:
                waited += throttled.pause
                if waited > _MAX_THROTTLED_SECONDS:
                    raise
                self.clock.sleep(throttled.pause)

    def _request_once(self, method: str, url: str, body: Json | None, *, preload: bool) -> Any:
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = self._headers()
        headers["Content-Type"] = content_type
        data = json.dumps(body).encode() if body else None
        try:
            response = self._pool.urlopen(
                method, url, body=data, headers=headers, timeout=_TIMEOUT, retries=False, preload_content=preload
            )
            _log.debug("%s %s: %d", method, url, response.status)
            if response.status == 429:
                response.drain_conn()
                raise _Throttled(self.host, response.headers.get("Retry-After", ""))
            if response.status >= 300:
                raise self._error(response.status, response.data)
        except urllib3.exceptions.HTTPError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                hint = "correct certificate-authority in the kubeconfig"
                raise CredentialsError(f"cannot trust {self.host}: {error}", hint=hint) from None
            # urllib3 starts its message with the repr of a connection object.
            raise self._unreachable(str(error).rpartition(">: ")[2]) from None
        with suppress(ValueError, TypeError):
            self._clock_offset = parsedate_to_datetime(response.headers.get("Date", "")).timestamp() - self.clock.now()
        return response

    def _headers(self) -> urllib3.HTTPHeaderDict:
        headers = urllib3.HTTPHeaderDict({"User-Agent": "yarnsubmit"})
        for name, value in self.login.headers():
            headers.add(name, value.encode().decode("latin-1"))  # http.client sends Latin-1, and the server reads UTF-8
        return headers

    def _error(self, status: int, body: bytes) -> YarnsubmitError:
        if status == 401:
            hint = self.login.flaw or "renew it in the kubeconfig"
            return CredentialsError(f"{self.host} does not accept our login", hint=hint)
        try:
            answer = json.loads(body)
            detail = str(answer["message"])
        except (ValueError, TypeError, KeyError):  # a proxy has answered, and its 404 says nothing about our objects
            return self._unreachable(f"HTTP {status}")
        if status == 403 and messages.is_about_rights(detail):
            if self._is_starting():  # until it has read its roles, it refuses everybody
                return self._unreachable("it is starting")
            hint = self.login.flaw or f"ask for the Role in specs/kubernetes/role.yaml in {self.namespace}"
            return CredentialsError(detail, hint=hint)
        if status >= 500 or status in (408, 410):
            return self._unreachable(detail)
        kind = QuotaRefusal if messages.is_about_quota(detail) else Refusal
        return kind(status, detail, answer.get("reason"))

    def _is_starting(self) -> bool:
        url, headers = f"{self.host}/readyz", self._headers()
        return bool(self._pool.urlopen("GET", url, headers=headers, timeout=_TIMEOUT, retries=False).status >= 500)

    def _unreachable(self, why: str) -> UnreachableError:
        return UnreachableError(f"the Kubernetes API server at {self.host} did not answer: {why}")


def plural_of(document: Json) -> str:
    return f"{document['kind'].lower()}s"
