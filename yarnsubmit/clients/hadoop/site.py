"""What is known about a cluster without asking it: the profile first, then Hadoop's configuration."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from yarnsubmit.clients.hadoop import addresses
from yarnsubmit.clients.hadoop.conf import Configuration, login_name, read_configuration
from yarnsubmit.clients.hadoop.mount_table import MountTable, split_url
from yarnsubmit.clients.hadoop.urls import base_url, origin_of, same_host
from yarnsubmit.errors import InvalidError

if TYPE_CHECKING:
    from yarnsubmit.clients.hadoop.settings import HadoopSettings


@dataclass(frozen=True)
class Site:
    """Addresses are base URLs with no trailing slash. A `_missing` field says why no address was found."""

    user: str
    resource_managers: tuple[str, ...] = ()
    resource_managers_missing: str = ""
    services_api: tuple[str, ...] = ()
    webhdfs: tuple[str, ...] = ()
    webhdfs_missing: str = ""
    container_webhdfs: tuple[str, ...] = ()  # only if containers must not use `webhdfs`
    history_server: str | None = None
    ca_bundle: str | None = None
    kerberos: bool | None = None
    default_fs: str = ""
    mount_table: MountTable | None = None  # if the default file system is ViewFS
    home_fs: str = ""  # the default file system, or the one behind ViewFS that holds the user's home folder
    token_lifetime: float = 7 * 86400.0  # of an HDFS delegation token, however often it is renewed
    dns_domain: str = ""
    node_expiry: float = 600.0
    log_roots: tuple[str, ...] = ("/tmp/logs",)

    @property
    def webhdfs_for_containers(self) -> tuple[str, ...]:
        return self.container_webhdfs or self.webhdfs


def short_name(principal: str) -> str:
    """Hadoop's default rule: `etl/host@REALM` is `etl`."""
    return re.split(r"[/@]", principal)[0]


def find_site(settings: HadoopSettings, environ: Mapping[str, str]) -> Site:
    conf = read_configuration(environ)
    origin = _describe(conf, environ)
    given_managers = _base_urls(settings.resource_managers, "resource_managers")
    if given_managers and _is_another_cluster(conf, given_managers):
        conf = Configuration(environ)
        origin = f"Hadoop's configuration is for another cluster than {given_managers[0]}"

    def find(given: tuple[str, ...], look_up: Callable[[], tuple[str, ...]]) -> tuple[tuple[str, ...], str]:
        """Return the addresses, or no addresses and the reason."""
        try:
            return given or look_up(), ""
        except addresses.NoAddress as reason:
            return (), f"{reason} ({origin})"

    https = conf.get("yarn.http.policy").upper() == "HTTPS_ONLY"
    managers, managers_missing = find(given_managers, lambda: addresses.resource_managers(conf, https=https))
    user = _user(settings, environ)
    default_fs = addresses.default_file_system(conf)
    mount_table = MountTable.of(conf, default_fs)
    home_fs = _home_file_system(mount_table, user) or default_fs
    webhdfs, webhdfs_missing = find(
        _base_urls(settings.webhdfs, "webhdfs"),
        lambda: addresses.name_nodes(conf, home_fs, prefer_https=https or bool(settings.ca_bundle)),
    )
    history, _ = find(
        _base_urls(filter(None, [settings.history_server]), "history_server"), lambda: (addresses.history_server(conf),)
    )
    return Site(
        user=user,
        resource_managers=managers,
        resource_managers_missing=managers_missing,
        services_api=_base_urls(settings.services_api, "services_api") or managers,
        webhdfs=webhdfs,
        webhdfs_missing=webhdfs_missing,
        container_webhdfs=_base_urls(settings.container_webhdfs, "container_webhdfs"),
        history_server=history[0] if history else None,
        ca_bundle=settings.ca_bundle or environ.get("REQUESTS_CA_BUNDLE") or environ.get("CURL_CA_BUNDLE"),
        kerberos=_uses_kerberos(conf),
        default_fs=default_fs,
        mount_table=mount_table,
        home_fs=home_fs,
        token_lifetime=_seconds(conf, "dfs.namenode.delegation.token.max-lifetime", Site.token_lifetime),
        dns_domain=conf.get("hadoop.registry.dns.domain-name"),
        node_expiry=_seconds(conf, "yarn.nm.liveness-monitor.expiry-interval-ms", Site.node_expiry),
        log_roots=_log_roots(conf, mount_table),
    )


def _base_urls(urls: Iterable[str], setting: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(base_url(url, setting) for url in urls))


def _describe(conf: Configuration, environ: Mapping[str, str]) -> str:
    if conf.files:
        return "read from " + " and ".join(dict.fromkeys(str(path.parent) for path in conf.files))
    for name in ("HADOOP_CONF_DIR", "YARN_CONF_DIR", "OOZIE_ACTION_CONF_XML"):
        if environ.get(name):
            return f"there is no Hadoop configuration at {name}={environ[name]}"
    return "HADOOP_CONF_DIR is not set"


def _is_another_cluster(conf: Configuration, given: tuple[str, ...]) -> bool:
    """Does the configuration name ResourceManagers, and none of the given ones?"""
    configured: list[str] = []
    for https in (False, True):
        with suppress(addresses.NoAddress):
            configured += addresses.resource_managers(conf, https=https)
    return bool(configured) and not any(
        ours.port == theirs.port and same_host(ours.host, theirs.host)
        for ours in filter(None, map(origin_of, given))
        for theirs in filter(None, map(origin_of, configured))
    )


def _user(settings: HadoopSettings, environ: Mapping[str, str]) -> str:
    from_login = None
    if settings.login:
        from_login = short_name(settings.login.principal or "") or settings.login.username
    return settings.user or from_login or environ.get("HADOOP_USER_NAME") or login_name(environ)


def _home_file_system(mount_table: MountTable | None, user: str) -> str | None:
    if not (home := mount_table and mount_table.resolve(f"/user/{user}")):
        return None
    scheme, authority, _ = split_url(home)
    return f"{scheme}://{authority}"


def _uses_kerberos(conf: Configuration) -> bool | None:
    """None leaves the answer to the servers. Some vendors have their own methods, so an unknown one is no error."""
    method = conf.get("hadoop.security.authentication").lower() or "simple"
    return method == "kerberos" if conf.files and method in ("simple", "kerberos") else None


def _seconds(conf: Configuration, key: str, default: float) -> float:
    milliseconds = conf.get(key)
    if not milliseconds:
        return default
    if not re.fullmatch(r"[0-9]{1,19}", milliseconds):
        raise InvalidError(f'{key} in Hadoop\'s configuration is "{milliseconds}"', hint="make it a whole number")
    return int(milliseconds) / 1000


def _log_roots(conf: Configuration, mount_table: MountTable | None) -> tuple[str, ...]:
    """Each format of aggregated logs may have a folder of its own."""
    common = conf.get("yarn.nodemanager.remote-app-log-dir") or Site.log_roots[0]
    formats = conf.get_list("yarn.log-aggregation.file-formats") or ["TFile"]
    roots = [conf.get(f"yarn.log-aggregation.{name}.remote-app-log-dir") or common for name in formats]
    if mount_table:
        roots = [(split_url(root)[0] in ("", "viewfs") and mount_table.resolve(root)) or root for root in roots]
    return tuple(dict.fromkeys(roots))
