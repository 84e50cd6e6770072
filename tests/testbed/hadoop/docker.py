"""A dockerd and a container executor for each node."""

import json
import sys
from pathlib import Path

from tests.testbed import cgroups
from tests.testbed.hadoop.layout import HADOOP, NODES
from tests.testbed.hadoop.network import on_host
from tests.testbed.system import TENSORFLOW, run, write_file, write_script

THIN_IMAGE = "localhost/python:1"
STAND_IN = Path(__file__).with_name("container_executor.py")
CAPABILITIES = (  # what a NodeManager asks for by default
    "CHOWN,DAC_OVERRIDE,FSETID,FOWNER,MKNOD,NET_RAW,SETGID,SETUID,SETFCAP,SETPCAP,NET_BIND_SERVICE,SYS_CHROOT,KILL,"
    "AUDIT_WRITE"
)


def shared_folders(cluster):
    """What every container sees read-only, so that images can be nearly empty."""
    wanted = {
        Path("/usr"),
        Path(sys.base_prefix),
        cluster.java_home,
        Path("/etc/java-17-openjdk"),  # Debian's JDK links to its settings here
        cluster.hadoop_home,
        cluster.jars,
        TENSORFLOW,
    }
    return sorted(folder for folder in wanted if folder.exists() and wanted.isdisjoint(folder.parents))


def yarn_settings(cluster):
    executor, runtime = "yarn.nodemanager.linux-container-executor", "yarn.nodemanager.runtime.linux"
    return {
        "yarn.nodemanager.container-executor.class": f"{HADOOP}.yarn.server.nodemanager.LinuxContainerExecutor",
        f"{executor}.path": "/run/${node}/bin/container-executor",
        f"{executor}.nonsecure-mode.limit-users": "false",  # as the submitter, not as nobody
        f"{runtime}.allowed-runtimes": "default,docker",
        f"{runtime}.docker.allowed-container-networks": "host,none",
        # This stands in for a bridge or an overlay, on which a container does not have its node's address either.
        f"{runtime}.docker.default-container-network": "none" if cluster.gateways else "host",
        f"{runtime}.docker.default-ro-mounts": ",".join(f"{path}:{path}" for path in shared_folders(cluster)),
    }


def client(cluster, node):
    return cluster.hadoop_home / f"bin/docker-{node}"


def daemons(cluster):
    commands = {}
    for node in NODES:
        commands[f"{node}-containerd"] = on_host(node, f"containerd --config {cluster.state}/{node}/containerd.toml")
        commands[f"{node}-docker"] = on_host(node, f"dockerd --config-file {cluster.state}/{node}/docker.json")
    return commands


def write_files(cluster):
    for node in NODES:
        _write_daemon_settings(cluster.state / node, f"/run/{node}")
        write_script(
            client(cluster, node),
            f'DOCKER_CONFIG={cluster.state}/{node}/client exec /usr/bin/docker -H unix:///run/{node}/docker.sock "$@"',
        )
        _write_executor_settings(cluster, node)
    write_file(cluster.state / "container-executor", f"#!/usr/bin/python3 -IS\n{STAND_IN.read_text()}")


def _write_daemon_settings(home, private):
    unused = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
    write_file(
        home / "containerd.toml",
        f'version = 2\nroot = "{home}/containerd"\nstate = "{private}/containerd"\n'
        f'disabled_plugins = {json.dumps(unused)}\n[grpc]\naddress = "{private}/containerd.sock"\n',
    )
    dockerd = {
        "hosts": [f"unix://{private}/docker.sock"],
        "containerd": f"{private}/containerd.sock",
        "data-root": f"{home}/docker",
        "exec-root": f"{private}/docker",
        "pidfile": f"{private}/docker.pid",
        "deprecated-key-path": f"{home}/key.json",
        "group": "root",
        "bridge": "none",
        "iptables": False,
    }
    write_file(home / "docker.json", json.dumps(dockerd))


def _write_executor_settings(cluster, node):
    home = cluster.state / node
    read_only = [cluster.volumes / "ro", "/etc/passwd", "/etc/group", *shared_folders(cluster)]
    settings = f"""\
yarn.nodemanager.linux-container-executor.group=root
min.user.id=1000
[docker]
  module.enabled=true
  docker.binary={client(cluster, node)}
  docker.allowed.capabilities={CAPABILITIES}
  docker.allowed.networks=host,none
  docker.trusted.registries=localhost,example
  docker.allowed.ro-mounts={",".join(map(str, read_only))}
  docker.allowed.rw-mounts={home}/local,{home}/logs,{cluster.volumes}/rw
"""
    write_file(home / "container-executor.cfg", settings)


def setup_commands():
    """Shell lines, run in the cluster's folder."""
    commands = cgroups.mount_commands()
    for name in ("root_maxkeys", "root_maxbytes"):  # dockerd may raise these machine-wide limits: give it copies
        limit = f"/proc/sys/kernel/keys/{name}"
        commands += [f"cat {limit} > {name}", f"mount --bind {name} {limit}"]
    for node in NODES:
        commands += [
            f"install -D -m 400 {node}/container-executor.cfg -t /run/{node}/etc/hadoop",
            f"install -D -m 750 container-executor -t /run/{node}/bin",
        ]
    return commands


def lay_out_thin_image(root):
    """The files of an image that gets its programs from the shared /usr."""
    for name in ("usr", "etc", "tmp"):
        (root / name).mkdir(parents=True)
    (root / "tmp").chmod(0o1777)
    for name in ("bin", "sbin", "lib", "lib64"):
        (root / name).symlink_to(f"usr/{name}")
    return root


def pack_thin_image(cluster):
    root = lay_out_thin_image(cluster.state / "thin-image")
    run("tar", "-C", root, "-cf", f"{root}.tar", ".")
    return f"{root}.tar"
