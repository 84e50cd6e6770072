"""How to connect to the API server: its address, the certificates and the proxy."""

from __future__ import annotations

import base64
import importlib.util
import os
import ssl
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote, urlsplit

import urllib3

from yarnsubmit.clients.kubernetes.kubeconfig import Cluster, KubeconfigError, User
from yarnsubmit.errors import InvalidError
from yarnsubmit.model.web_addresses import is_loopback

_KEPT_CONNECTIONS = 10


@dataclass(frozen=True)
class Server:
    url: str
    authority_file: str | None = None
    certificate_file: str | None = None
    key_file: str | None = None
    tls_name: str | None = None
    verification: ssl.VerifyMode = ssl.CERT_REQUIRED
    proxy_url: str = ""

    def connection_pool(self) -> urllib3.PoolManager:
        options: dict[str, Any] = {
            "ca_certs": self.authority_file,
            "cert_file": self.certificate_file,
            "key_file": self.key_file,
            "server_hostname": self.tls_name,
            "cert_reqs": self.verification,
            "maxsize": _KEPT_CONNECTIONS,
        }
        if not self.proxy_url:
            return urllib3.PoolManager(**options)
        proxy = urlsplit(self.proxy_url)
        if proxy.scheme.startswith("socks"):
            if not importlib.util.find_spec("socks"):
                raise InvalidError("a SOCKS proxy needs the package PySocks", hint="run: pip install PySocks")
            from urllib3.contrib.socks import SOCKSProxyManager

            return SOCKSProxyManager(self.proxy_url, **options)
        if proxy.username:
            login = f"{unquote(proxy.username)}:{unquote(proxy.password or '')}"
            options["proxy_headers"] = urllib3.make_headers(proxy_basic_auth=login)
        return urllib3.ProxyManager(self.proxy_url, **options)


def server_of(cluster: Cluster, user: User) -> Server:
    url = cluster.server.rstrip("/")
    proxy_url = cluster.proxy_url or proxy_from_environment(url)
    if not url.startswith("https"):
        return Server(url, proxy_url=proxy_url)
    return Server(
        url,
        authority_file=_file(
            "certificate-authority", cluster.certificate_authority, cluster.certificate_authority_data
        ),
        certificate_file=_file("client-certificate", user.client_certificate, user.client_certificate_data),
        key_file=_file("client-key", user.client_key, user.client_key_data),
        tls_name=cluster.tls_server_name or None,
        verification=ssl.CERT_NONE if cluster.insecure_skip_tls_verify else ssl.CERT_REQUIRED,
        proxy_url=proxy_url,
    )


def proxy_from_environment(url: str) -> str:
    """As in kubectl, such a proxy is not used for this machine, or for the hosts in `no_proxy`."""
    server = urlsplit(url)
    if is_loopback(server.hostname or "") or f"{server.scheme}_proxy" not in map(str.lower, os.environ):
        return ""
    from requests.utils import get_environ_proxies

    proxy_url = get_environ_proxies(url).get(server.scheme, "")
    return f"http://{proxy_url}" if proxy_url and "://" not in proxy_url else proxy_url


def _file(key: str, path: str, encoded: str) -> str | None:
    """A kubeconfig names a file or holds its content, and `ssl` takes only files."""
    if encoded:
        try:
            return f"/proc/self/fd/{_unnamed_file(base64.b64decode(encoded)).fileno()}"
        except ValueError:
            raise KubeconfigError(f"{key}-data is not base64") from None
    if path and not Path(path).is_file():
        raise KubeconfigError(f"the {key} file {path} does not exist")
    return path or None


@cache
def _unnamed_file(content: bytes) -> IO[bytes]:
    """The file stays open until we exit. It has no name, so not even SIGKILL leaves a private key behind."""
    file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
    file.write(content)
    return file
