"""One HTTP request to one server: the login, TLS, proxies and time-outs. It follows no redirect."""

from __future__ import annotations

import json
import logging
import ssl
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qs, quote, urlencode, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ConnectTimeoutError, NewConnectionError

from yarnsubmit.clients.hadoop.errors import UntrustedHost
from yarnsubmit.clients.hadoop.login import Credentials, Login, Server
from yarnsubmit.clients.hadoop.reply import NETWORK_ERRORS, Reply, TryAgain
from yarnsubmit.clients.hadoop.scrubbing import scrub, scrub_urllib3_logs
from yarnsubmit.clients.hadoop.timing import Timing
from yarnsubmit.clients.hadoop.urls import Origin, origin_of
from yarnsubmit.errors import CredentialsError, UnreachableError

log = logging.getLogger("yarnsubmit.http")

_HEADERS = {"User-Agent": "yarnsubmit", "X-XSRF-HEADER": "yarnsubmit"}


class OutcomeUnknown(UnreachableError):
    """A request that must not be repeated blindly may have been carried out."""


@dataclass(frozen=True)
class Request:
    method: str
    url: str = field(repr=False)
    query: Mapping[str, str | int] = field(default_factory=dict)
    body: bytes | Iterable[bytes] | None = field(default=None, repr=False)
    content_type: str = "application/json"
    accept: str = "application/json"
    slow: bool = False
    repeatable: bool = True


def json_body(document: object) -> bytes | None:
    return None if document is None else json.dumps(document).encode()


class Transport:
    """Uses requests' adapter without a session, so that no cookie jar, ~/.netrc or redirect changes a request."""

    def __init__(self, login: Login, ca_bundle: str | None) -> None:
        self.login = login
        self.login_accepted = False
        self._ca_bundle = ca_bundle
        self._adapter = HTTPAdapter(pool_connections=32)
        scrub_urllib3_logs()

    def send(self, request: Request, server: Server, timing: Timing) -> Reply:
        """Send with our credentials, so use it only for the cluster's own hosts. No reply raises TryAgain."""
        origin = _origin(request)
        login = self.login
        while True:
            credentials = login.credentials(server, origin)
            reply = self._exchange(request, credentials, timing)
            if reply.status != 401:
                login.accepted(origin, reply.headers.get("Set-Cookie", ""))
                self.login_accepted |= reply.status == 200
                return reply
            reply.close()
            next_login = login.after_challenge(origin, reply.headers.get("WWW-Authenticate", ""), credentials)
            if next_login is None:
                raise CredentialsError(
                    f"the {server.value} at {origin} rejects our login (HTTP 401)", hint=login.hint()
                )
            if isinstance(request.body, Iterator):  # it has been consumed, so the caller must make a new one
                raise TryAgain("the login had lapsed", harmless=True)
            login = next_login
            self.login = next_login

    def send_anonymously(self, request: Request, timing: Timing) -> Reply:
        return self._exchange(request, Credentials(), timing)

    def _exchange(self, request: Request, credentials: Credentials, timing: Timing) -> Reply:
        origin = _origin(request)
        url = _with_query(request.url, {**request.query, **credentials.query})
        headers = {**_HEADERS, "Accept": request.accept, **credentials.headers}
        if request.method in ("POST", "PUT"):
            headers["Content-Type"] = request.content_type
        read_timeout = timing.slow_read if request.slow else timing.read
        # A password goes unencrypted only to this machine, so it must not pass through a proxy.
        direct = origin.scheme == "http" and headers.get("Authorization", "").startswith("Basic ")
        # A kept-alive connection may be dead, and then nobody can tell whether the request arrived.
        adapter = self._adapter if request.repeatable else HTTPAdapter()
        try:
            response = adapter.send(
                requests.Request(request.method, url, headers=headers, data=request.body).prepare(),
                stream=True,
                timeout=(timing.connect, read_timeout),
                verify=self._verify(origin),
                proxies={} if direct else requests.utils.get_environ_proxies(url),
            )
        except (*NETWORK_ERRORS, ValueError) as error:
            failure = self._explain(error, origin, read_timeout)
        else:
            log.debug("%s %s: %d", request.method, self._scrub(url), response.status_code)
            return Reply(response, self._scrub)
        finally:
            if adapter is not self._adapter:
                adapter.close()
        log.debug("%s %s: %s", request.method, self._scrub(url), failure)
        raise failure from None

    def _verify(self, origin: Origin) -> str | bool:
        if origin.scheme == "https" and self._ca_bundle and not Path(self._ca_bundle).exists():
            raise CredentialsError(
                f"the CA file {self._ca_bundle} does not exist", hint="set ca_bundle to the cluster's CA certificate"
            )
        return self._ca_bundle or True

    def _explain(self, error: Exception, origin: Origin, read_timeout: float) -> Exception:
        causes = list(_causes(error))
        root = causes[-1]
        detail = self._scrub(getattr(root, "strerror", None) or str(root))[:200]
        if isinstance(error, requests.exceptions.SSLError):
            if rejected := next((cause for cause in causes if isinstance(cause, ssl.SSLCertVerificationError)), None):
                return self._untrusted(origin, getattr(rejected, "verify_message", detail))
            if self._ca_bundle and not _holds_certificates(self._ca_bundle):
                return CredentialsError(
                    f"no certificate can be read from {self._ca_bundle}",
                    hint="set ca_bundle to a readable file in PEM form (keytool -exportcert -rfc makes one)",
                )
            if getattr(root, "reason", "") in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
                return TryAgain("it does not speak TLS, so try http://", harmless=True)
        if isinstance(error, requests.exceptions.ProxyError):
            detail = f"the proxy failed ({detail}), so check https_proxy, http_proxy and no_proxy"
        elif isinstance(error, requests.ConnectTimeout):
            detail = "no connection could be made in time"
        elif isinstance(error, requests.Timeout):
            detail = f"no reply within {read_timeout:g} s"
        elif origin.scheme == "http" and str(root).startswith("\x15\x03"):  # a TLS alert in place of a status line
            return TryAgain("it speaks TLS, so try https://", harmless=True)
        never_connected = any(isinstance(cause, NewConnectionError | ConnectTimeoutError) for cause in causes)
        harmless = never_connected or "Tunnel connection failed" in detail
        return TryAgain(detail if detail.isprintable() else "its reply is not HTTP", harmless=harmless)

    def _untrusted(self, origin: Origin, reason: str) -> UntrustedHost:
        if "mismatch" in reason.lower():
            hint = "use the host name that is in the certificate"
        elif "expired" in reason:
            hint = "have it renewed, or check this machine's clock"
        else:
            hint = f"set ca_bundle to the cluster's CA certificate (now: {self._ca_bundle or 'the public CAs'})"
        return UntrustedHost(f"the TLS certificate of {origin} is not trusted ({reason})", hint=hint)

    def _scrub(self, text: str) -> str:
        return scrub(text, self.login.secrets)


def _origin(request: Request) -> Origin:
    origin = origin_of(request.url)
    if origin is None:
        raise TryAgain("the cluster named an address that is not a web address", harmless=True)
    return origin


def _with_query(url: str, query: Mapping[str, str | int]) -> str:
    present = urlsplit(url).query
    added = urlencode({key: value for key, value in query.items() if key not in parse_qs(present)}, quote_via=quote)
    return f"{url}{'&' if present else '?'}{added}" if added else url


def _causes(error: BaseException) -> Iterator[BaseException]:
    """Yield the error, and those that requests and urllib3 wrapped in it."""
    yield error
    wrapped = (getattr(error, "reason", None), *error.args, error.__cause__)
    if inner := next((candidate for candidate in wrapped if isinstance(candidate, BaseException)), None):
        yield from _causes(inner)


def _holds_certificates(path: str) -> bool:
    try:
        return Path(path).is_dir() or bool(ssl.create_default_context(cafile=path))
    except OSError:
        return False
