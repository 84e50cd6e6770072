"""The ways to tell Hadoop who we are, and the choice between them. Kerberos has a module of its own."""

from __future__ import annotations

import base64
import re
import socket
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from yarnsubmit.clients.hadoop.site import Site, short_name
from yarnsubmit.clients.hadoop.token_file import Token, read_token_file
from yarnsubmit.clients.hadoop.urls import Origin, origin_of
from yarnsubmit.errors import CredentialsError, InvalidError
from yarnsubmit.model.web_addresses import is_loopback

if TYPE_CHECKING:
    from yarnsubmit.clients.hadoop.kerberos import Tickets
    from yarnsubmit.clients.hadoop.settings import HadoopSettings


class Server(Enum):
    RESOURCE_MANAGER = "ResourceManager"
    NAME_NODE = "NameNode"
    NODE_MANAGER = "NodeManager"
    HISTORY = "JobHistory server"


_RM_TOKEN_KIND = "RM_DELEGATION_TOKEN"
_TOKEN_KINDS = {
    Server.RESOURCE_MANAGER: (_RM_TOKEN_KIND,),
    Server.NAME_NODE: ("HDFS_DELEGATION_TOKEN", "WEBHDFS delegation", "SWEBHDFS delegation"),
}


@dataclass(frozen=True)
class Credentials:
    """The headers and query parameters that identify us in one request."""

    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    query: Mapping[str, str] = field(default_factory=dict, repr=False)


class Login(ABC):
    secure = False  # does this login imply a cluster with Kerberos?
    reusable = False  # could a host that receives the credentials use them elsewhere?
    secrets: Sequence[str] = ()
    confirmed_user: str | None = None  # our short name, if a server has reported it

    @abstractmethod
    def user(self) -> str:
        """Return our short name, as far as it can be known without asking the cluster."""

    @abstractmethod
    def credentials(self, server: Server, origin: Origin) -> Credentials: ...

    @abstractmethod
    def hint(self) -> str:
        """Say what to do when a server rejects this login."""

    def accepted(self, origin: Origin, set_cookie: str) -> None:  # noqa: B027
        """Called when a server has answered with anything but a 401."""

    def after_challenge(self, origin: Origin, challenge: str, rejected: Credentials) -> Login | None:
        """Return the login to try after a 401, if there is one."""
        return None


class SimpleLogin(Login):
    """Sends only a user name. It is replaced by Kerberos if a server asks for that."""

    def __init__(self, user: str, kerberos: Login) -> None:
        self._user = user
        self._kerberos = kerberos

    def user(self) -> str:
        return self._user

    def credentials(self, server: Server, origin: Origin) -> Credentials:
        return Credentials(query={"user.name": self._user})

    def hint(self) -> str:
        return "if it is a gateway, set login.username and login.password_file in the profile"

    def after_challenge(self, origin: Origin, challenge: str, rejected: Credentials) -> Login | None:
        return self._kerberos if "negotiate" in challenge.lower() else None


class KerberosLogin(Login):
    """Logs in with SPNEGO, and then sends the server's cookie, so that a long wait can outlive its ticket."""

    secure = True

    def __init__(self, principal: str | None, keytab: str | None, environ: Mapping[str, str], note: str = "") -> None:
        self._principal = principal
        self._keytab = keytab
        self._environ = environ
        self._note = note
        self._cookies: dict[Origin, str] = {}

    def user(self) -> str:
        return self.confirmed_user or short_name(self._tickets.principal())

    def credentials(self, server: Server, origin: Origin) -> Credentials:
        if cookie := self._cookies.get(origin):
            return Credentials(headers={"Cookie": cookie})
        return Credentials(headers={"Authorization": self._tickets.negotiate(origin.host)})

    def hint(self) -> str:
        return "check with klist that the ticket is for this cluster's realm, and that this machine's clock is right"

    def accepted(self, origin: Origin, set_cookie: str) -> None:
        if cookie := re.search(r'hadoop\.auth="?u=([^&;"]+)&[^;\s,]+', set_cookie):
            self._cookies[origin] = cookie[0]
            self.confirmed_user = short_name(cookie[1])

    def after_challenge(self, origin: Origin, challenge: str, rejected: Credentials) -> Login | None:
        self._cookies.pop(origin, None)
        return self if "Cookie" in rejected.headers else None

    @cached_property
    def _tickets(self) -> Tickets:
        try:
            from yarnsubmit.clients.hadoop.kerberos import Tickets
        except ImportError as error:
            raise CredentialsError(
                f"this cluster needs Kerberos, and its library cannot be loaded ({error})",
                hint="install the extra `kerberos`, or run: pip install requests-kerberos",
            ) from None
        return Tickets(self._principal, self._keytab, self._environ, self._note)


class TokenLogin(Login):
    """Delegation tokens. Only the ResourceManager and WebHDFS accept them."""

    secure = True
    reusable = True

    def __init__(self, tokens: Sequence[Token], site: Site) -> None:
        self._tokens = tokens
        self._site = site
        self._chosen: dict[Server, Token] = {}
        self.secrets = [token.url_string() for token in tokens]

    def user(self) -> str:
        return short_name(self._token(Server.RESOURCE_MANAGER).owner()) or self._site.user

    def credentials(self, server: Server, origin: Origin) -> Credentials:
        token = self._token(server).url_string()
        if server is Server.NAME_NODE:
            return Credentials(query={"delegation": token})
        return Credentials(headers={"X-Hadoop-Delegation-Token": token})

    def hint(self) -> str:
        return (
            "the tokens in HADOOP_TOKEN_FILE_LOCATION have expired, are for another cluster, or are not taken over "
            "HTTP (yarn.resourcemanager.webapp.delegation-token-auth-filter.enabled); get new ones, or set login.keytab"
        )

    def _token(self, server: Server) -> Token:
        if server not in self._chosen:
            self._chosen[server] = self._choose_token(server)
        return self._chosen[server]

    def _choose_token(self, server: Server) -> Token:
        tokens = [token for token in self._tokens if token.kind in _TOKEN_KINDS.get(server, ())]
        if not tokens:
            raise CredentialsError(
                f"HADOOP_TOKEN_FILE_LOCATION holds no token for the {server.value}",
                hint="add one, or set login.keytab in the profile",
            )
        if len(tokens) == 1:
            return tokens[0]
        if server is Server.NAME_NODE:
            return _issued_by(tokens, (*self._site.webhdfs, self._site.home_fs))
        return _issued_by(tokens, self._site.resource_managers)


class PasswordLogin(Login):
    """HTTP Basic, for a gateway such as Knox."""

    reusable = True

    def __init__(self, username: str, password_file: str) -> None:
        try:
            password = Path(password_file).read_bytes().rstrip(b"\r\n")
        except OSError as error:
            raise CredentialsError(
                f"cannot read the password file {password_file}: {error.strerror}", hint="correct login.password_file"
            ) from None
        if not password:
            raise CredentialsError(
                f"the password file {password_file} is empty", hint="put the gateway's password in it"
            )
        self._username = username
        self._encoded = base64.b64encode(username.encode() + b":" + password).decode()
        self.secrets = [self._encoded, password.decode(errors="replace")]

    def user(self) -> str:
        return short_name(self._username)

    def credentials(self, server: Server, origin: Origin) -> Credentials:
        if origin.scheme != "https" and not is_loopback(origin.host):
            raise CredentialsError(
                f"will not send a password to {origin} unencrypted", hint="use the gateway's https address"
            )
        return Credentials(headers={"Authorization": f"Basic {self._encoded}"})

    def hint(self) -> str:
        return "check login.username and the password in login.password_file"


def choose_login(site: Site, settings: HadoopSettings, environ: Mapping[str, str]) -> Login:
    configured = settings.login
    if configured and (configured.username or configured.password_file):
        if not (configured.username and configured.password_file) or configured.principal or configured.keytab:
            raise InvalidError(
                "login takes either username and password_file, or principal and keytab",
                hint="keep one of the two pairs",
            )
        return PasswordLogin(configured.username, configured.password_file)
    principal = configured.principal if configured else None
    keytab = configured.keytab if configured else None

    note = ""
    token_files = environ.get("HADOOP_TOKEN_FILE_LOCATION")
    if token_files and not (principal or keytab) and site.kerberos is not False:
        tokens = [token for path in token_files.split(",") if path.strip() for token in read_token_file(path.strip())]
        if any(token.kind == _RM_TOKEN_KIND for token in tokens):
            return TokenLogin(tokens, site)
        note = f"HADOOP_TOKEN_FILE_LOCATION holds no {_RM_TOKEN_KIND}"

    kerberos = KerberosLogin(principal, keytab, environ, note)
    expects_kerberos = bool(principal or keytab) if site.kerberos is None else site.kerberos
    return kerberos if expects_kerberos else SimpleLogin(site.user, kerberos)


def _issued_by(tokens: Sequence[Token], urls: Sequence[str]) -> Token:
    """Pick the token for the servers at `urls`. A job that reads several clusters has a token for each.

    A token names its cluster by a nameservice, a host name or an IP address.
    """
    names = {re.split(r"[:/]", url.partition("://")[2])[0] for url in urls} - {""}

    def matching() -> Token | None:
        return next((token for token in tokens if names & set(re.split(r"[:,]", token.service))), None)

    if not matching():
        for origin in filter(None, map(origin_of, urls)):
            with suppress(OSError, UnicodeError):
                names.add(socket.gethostbyname(origin.host))
    return matching() or tokens[0]
