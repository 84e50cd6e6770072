"""The web addresses of a cluster's servers, worked out from Hadoop's configuration."""

from __future__ import annotations

import re
from collections.abc import Sequence

from yarnsubmit.clients.hadoop.conf import Configuration
from yarnsubmit.clients.hadoop.urls import origin_of

_RM = "yarn.resourcemanager"
_RM_HOST_KEYS = (f"{_RM}.hostname", f"{_RM}.address", f"{_RM}.webapp.address", f"{_RM}.webapp.https.address")
_WILDCARDS = ("", "0.0.0.0", "[::]", "[::0]")
_HOST_AND_PORT = re.compile(r"(?:\w+://)?(\[[^\]]*\]|[^:/]*)(?::([^/]*))?")


class NoAddress(Exception):
    """The configuration gives no address. The message says which key is missing or unusable."""


def resource_managers(conf: Configuration, *, https: bool) -> tuple[str, ...]:
    web_key = f"{_RM}.webapp.https.address" if https else f"{_RM}.webapp.address"
    port = 8090 if https else 8088
    suffixes = [f".{rm_id}" for rm_id in _resource_manager_ids(conf)] or [""]
    return tuple(
        _web_address(conf, https, [web_key + suffix], [key + suffix for key in _RM_HOST_KEYS], port)
        for suffix in suffixes
    )


def default_file_system(conf: Configuration) -> str:
    return conf.get("fs.defaultFS") or conf.get("fs.default.name")


def name_nodes(conf: Configuration, file_system: str, *, prefer_https: bool) -> tuple[str, ...]:
    """`file_system` is the default one or, under ViewFS, the one that holds the user's home folder."""
    if not file_system:
        raise NoAddress("fs.defaultFS is not set")
    _require_resolved("fs.defaultFS", file_system)
    scheme, _, rest = file_system.partition("://")
    authority = rest.partition("/")[0]
    if scheme not in ("hdfs", "webhdfs", "swebhdfs") or not authority:
        raise NoAddress(f"fs.defaultFS is {file_system}, which names no NameNode")

    policy = conf.get("dfs.http.policy").upper()
    https = scheme == "swebhdfs" or policy == "HTTPS_ONLY" or (policy == "HTTP_AND_HTTPS" and prefer_https)
    protocol, port = ("https", 9871) if https else ("http", 9870)
    web_key = f"dfs.namenode.{protocol}-address"

    def web_address(web_keys: Sequence[str], rpc_key: str, source: Configuration) -> str:
        router_port = _router_web_port(conf, _host_and_port(source, rpc_key)[1], protocol)
        return _web_address(source, https, web_keys, [rpc_key], router_port or port)

    if suffixes := _name_node_suffixes(conf, authority):
        return tuple(web_address([web_key + each], f"dfs.namenode.rpc-address{each}", conf) for each in suffixes)
    web_keys = [web_key, f"dfs.{protocol}.address"] if scheme == "hdfs" else ["fs.defaultFS"]
    return (web_address(web_keys, "fs.defaultFS", conf.with_value("fs.defaultFS", file_system)),)


def history_server(conf: Configuration) -> str:
    prefix = "mapreduce.jobhistory"
    log_server = conf.get("yarn.log.server.url")
    https = conf.get(f"{prefix}.http.policy").upper() == "HTTPS_ONLY"
    web_key = f"{prefix}.webapp.https.address" if https else f"{prefix}.webapp.address"
    if not _host(conf, web_key) and "/jobhistory" in log_server and (origin := origin_of(log_server)):
        return str(origin)
    return _web_address(conf, https, [web_key], [f"{prefix}.address"], 19890 if https else 19888)


def _resource_manager_ids(conf: Configuration) -> list[str]:
    """Return the ids of a high-availability set. The list is empty if there is a single ResourceManager."""
    listed = conf.get_list(f"{_RM}.ha.rm-ids")
    is_ha = conf.get(f"{_RM}.ha.enabled").lower() == "true"
    if not is_ha and any(_host(conf, key) for key in _RM_HOST_KEYS):
        return []
    return listed or list(dict.fromkeys(suffix for key in _RM_HOST_KEYS for suffix in conf.suffixes(key)))


def _router_web_port(conf: Configuration, rpc_port: str, protocol: str) -> str | None:
    """A client's configuration lists the routers of a federation as NameNodes. Only their RPC port tells them apart."""
    prefix = "dfs.federation.router"
    if rpc_port != (_host_and_port(conf, f"{prefix}.rpc-address")[1] or "8888"):
        return None
    return _host_and_port(conf, f"{prefix}.{protocol}-address")[1] or ("50072" if protocol == "https" else "50071")


def _name_node_suffixes(conf: Configuration, authority: str) -> list[str]:
    """Return `.NAMESERVICE.ID` for each NameNode of the default file system, or nothing if that is a plain host."""
    name = authority.partition(":")[0]
    if ids := conf.get_list(f"dfs.ha.namenodes.{name}"):
        return [f".{name}.{node_id}" for node_id in ids]
    nodes = conf.suffixes("dfs.namenode.rpc-address")
    if name in conf.get_list("dfs.nameservices"):
        if named := [f".{node}" for node in nodes if node == name or node.startswith(f"{name}.")]:
            return named
        raise NoAddress(f"dfs.ha.namenodes.{name} is not set")
    return [f".{node}" for node in nodes if conf.get(f"dfs.namenode.rpc-address.{node}") == authority]


def _web_address(
    conf: Configuration, https: bool, web_keys: Sequence[str], host_keys: Sequence[str], default_port: int | str
) -> str:
    """Use the first of `web_keys` that is set. If none is, or its host is a wildcard, `host_keys` give the host."""
    key = next((key for key in web_keys if conf.get(key)), web_keys[0])
    _require_resolved(key, conf.get(key))
    host, port = _host_and_port(conf, key)
    if not host:
        host_key = next((key for key in host_keys if _host(conf, key)), None)
        if host_key is None:
            raise NoAddress(f"neither {key} nor {host_keys[0]} names a host")
        _require_resolved(host_key, conf.get(host_key))
        host = _host(conf, host_key)
    origin = origin_of(f"{'https' if https else 'http'}://{host}:{port or default_port}")
    if origin is None:
        raise NoAddress(f'{key} comes to "{host}:{port or default_port}", which is not HOST:PORT')
    return str(origin)


def _host(conf: Configuration, key: str) -> str:
    return _host_and_port(conf, key)[0]


def _host_and_port(conf: Configuration, key: str) -> tuple[str, str]:
    match = _HOST_AND_PORT.match(conf.get(key))
    host, port = match.groups("") if match else ("", "")
    if host in _WILDCARDS:
        return "", port
    return host, port


def _require_resolved(key: str, value: str) -> None:
    if variable := re.search(r"\$\{([^}]*)\}", value):
        raise NoAddress(f"{key} refers to {variable[1]}, which is not set")
