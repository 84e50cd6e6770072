"""The hosts of a cluster: a network stack for each, joined by a bridge, and the /etc that they share."""

import shlex
from pathlib import Path

from tests.testbed.hadoop.layout import USERS
from tests.testbed.system import write_file

ADDRESSES = {"master": "10.201.0.1", "standby": "10.201.0.2", "node1": "10.201.0.11", "node2": "10.201.0.12"}


def write_etc(cluster):
    etc = cluster.state / "etc"
    hosts = "".join(f"{address} {host}.test\n" for host, address in ADDRESSES.items())
    write_file(etc / "hosts", f"127.0.0.1 localhost\n{hosts}")
    write_file(etc / "resolv.conf", "nameserver 127.0.0.1\noptions timeout:1 attempts:1\n")
    for name, row in (("passwd", "{0}:x:{1}:{1}::/tmp:/bin/sh\n"), ("group", "{0}:x:{1}:\n")):
        write_file(etc / name, Path("/etc", name).read_text() + "".join(row.format(*user) for user in USERS.items()))


def setup_commands(cluster):
    commands = [
        # An overlay, because a file bound over /etc/passwd comes off when the machine adds a user.
        f"mount -t overlay -o lowerdir={cluster.state}/etc:/etc overlay /etc",
        "mount -t tmpfs -o mode=755 tmpfs /run",
        "hostname master.test",
        "ip link set lo up",
        "ip link add hub address 02:00:00:00:00:01 type bridge",
        f"ip addr add {ADDRESSES['master']}/24 dev hub",
        "ip link set hub up",
    ]
    for host, address in ADDRESSES.items():
        if host != "master":
            commands += [
                f"ip netns add {host}",
                f"ip link add {host} type veth peer name eth0 netns {host}",
                f"ip link set {host} master hub up",
                f"ip -n {host} link set lo up",
                f"ip -n {host} addr add {address}/24 dev eth0",
                f"ip -n {host} link set eth0 up",
            ]
    return commands


def on_host(host, command):
    if host == "master":
        return command
    named = shlex.quote(f"hostname {host}.test && exec {command}")
    return f"nsenter --net=/run/netns/{host} unshare --uts sh -c {named}"


def namespace(cluster, host):
    return Path(f"/proc/{cluster.sandbox.init()}/root/run/netns/{host}").stat().st_ino
