"""Takes URLs and host names apart, and explains what is wrong with a bad one."""

from __future__ import annotations

import ipaddress
import re

from yarnsubmit.model.scalars import quoted

_HOST_AND_PORT = re.compile(r"(?:\w+://)?(\[[\w:.]+\]|[\w.-]{1,253})(?::([0-9]{1,5}))?(/\S*)?")
# Hadoop's default RPC ports, which its configuration shows most often, and the web port of the same server.
_WEB_PORTS = {"8030": "8088", "8031": "8088", "8032": "8088", "8020": "9870", "9000": "9870", "10020": "19888"}


def explain_bad_url(url: str) -> str:
    if "@" in url:  # it may hold a password, so it is not shown
        return "give the URL without a login, and set login.username and login.password_file in the profile"
    if with_query := re.match(r"(https?://[^\s?#]+)[?#]", url, re.IGNORECASE):
        return f"the URL must end before ? or #; write {with_query[1]}"
    if "," in url:
        return (
            f"{quoted(url)} holds several addresses; repeat the option, or use a list, with http://HOST:PORT for each"
        )
    address = _HOST_AND_PORT.fullmatch(url)
    if address is None:
        return f"{quoted(url)} is not a web address; write it as http://HOST:PORT or https://HOST:PORT"
    host, port, path = address.groups("")
    if port in _WEB_PORTS:
        return f"{quoted(url)} is an RPC address; write http://{host}:{_WEB_PORTS[port]}, or wherever its web page is"
    corrected = f"http://{host}:{port or 'PORT'}{path}"
    return f"{quoted(url)} is not a web address; write {corrected}, or https:// if the server uses TLS"


def hdfs_path(url: str) -> str:
    """The path in an hdfs:// URL, or in a plain path. As in Hadoop's own paths, `%`, `?` and `#` are only letters."""
    path = re.sub(r"^hdfs:(//[^/]*)?", "", url)
    return "/" + "/".join(name for name in path.split("/") if name)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
