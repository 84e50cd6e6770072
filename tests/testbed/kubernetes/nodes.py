"""A node: its own network, mounts and cgroup subtree, with containerd, kubelet and kube-proxy."""

import json
import os
import resource
from pathlib import Path

from tests.testbed import cgroups
from tests.testbed.kubernetes import images
from tests.testbed.kubernetes.layout import CONTROL_PLANE, EMPTY_REGISTRY, LABELS, NODES, POD_NETWORKS
from tests.testbed.system import run, write_file

CORES = 64  # what a node claims to have, so that the tests' pods never wait for each other
_MACHINE_WIDE = (  # kubelet sets these when it starts
    "vm/overcommit_memory",
    "vm/panic_on_oom",
    "kernel/panic",
    "kernel/panic_on_oops",
    "kernel/keys/root_maxkeys",
    "kernel/keys/root_maxbytes",
)


def network_commands():
    """Shell lines that join the nodes by a bridge, which has no route out."""
    commands = [
        "mount -t tmpfs -o mode=755 tmpfs /run",
        "hostname control-plane",
        f"echo nameserver {CONTROL_PLANE} > resolv.conf",
        "mount --bind resolv.conf /etc/resolv.conf",
        "ip link set lo up",
        "ip link add hub address 02:00:00:00:00:01 type bridge",
        f"ip addr add {CONTROL_PLANE}/24 dev hub",
        "ip link set hub up",
        "sysctl -qw net.ipv4.ip_forward=1",
    ]
    for node, address in NODES.items():
        commands += [
            f"ip netns add {node}",
            f"ip link add {node} type veth peer name eth0 netns {node}",
            f"ip link set {node} master hub up",
            f"ip -n {node} link set lo up",
            f"ip -n {node} addr add {address}/24 dev eth0",
            f"ip -n {node} link set eth0 up",
            f"ip -n {node} route add default via {CONTROL_PLANE}",
            f"ip route add {POD_NETWORKS[node]} via {address}",
        ]
    return commands


def shielding_commands():
    """Shell lines that give kubelet copies of the machine's settings, and only the cluster's cgroups."""
    commands = cgroups.mount_commands()
    for setting in _MACHINE_WIDE:
        copy = Path(setting).name
        commands += [f"cat /proc/sys/{setting} > {copy}", f"mount --bind {copy} /proc/sys/{setting}"]
    return commands


def daemon(cluster, node):
    """The shell lines that run the node."""
    lines = []
    for controller in cgroups.CONTROLLERS:
        parent = cgroups.ROOT / controller
        lines.append(f"mkdir -p {parent}/{node}")
        if controller == "cpuset":
            lines += [f"cat {parent}/cpuset.{kind} > {parent}/{node}/cpuset.{kind}" for kind in ("cpus", "mems")]
        lines.append(f"echo 0 > {parent}/{node}/cgroup.procs")
    enter = f"nsenter --net=/run/netns/{node} unshare --mount --uts --cgroup --propagation private"
    return "\n".join([*lines, f"exec {enter} sh -e {cluster.state}/{node}/boot.sh"])


def write_files(cluster, node):
    home = cluster.state / node
    for folder in ("lib", "log"):
        (home / folder).mkdir(parents=True)
    ipam = {"type": "host-local", "subnet": POD_NETWORKS[node]}
    bridge = {"type": "bridge", "bridge": "cni0", "isDefaultGateway": True, "hairpinMode": True, "ipam": ipam}
    write_file(home / "cni/pods.conflist", json.dumps({"cniVersion": "0.4.0", "name": "pods", "plugins": [bridge]}))
    _write_processors(home / "system")
    _write_containerd_settings(home)
    _write_kubelet_settings(home)
    _write_boot_script(cluster, node)


def _write_processors(folder):
    """kubelet counts these folders, but runs pods only on those that have a topology."""
    real = sorted(os.sched_getaffinity(0))
    write_file(folder / "cpu/online", ",".join(map(str, real)) + "\n")
    for core in range(CORES):
        (folder / f"cpu/cpu{core}").mkdir()
    for core in real:
        write_file(folder / f"cpu/cpu{core}/topology/core_id", f"{core}\n")
        write_file(folder / f"cpu/cpu{core}/topology/physical_package_id", "0\n")


def _write_containerd_settings(home):
    spec = json.loads(run("ctr", "oci", "spec"))
    del spec["process"]["rlimits"]
    spec["mounts"] += [
        {"type": "bind", "source": str(folder), "destination": str(folder), "options": ["rbind", "ro"]}
        for folder in images.shared_folders()
    ]
    write_file(home / "base-spec.json", json.dumps(spec))
    cri = 'plugins."io.containerd.grpc.v1.cri"'
    settings = f"""\
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[grpc]
address = "{home}/containerd.sock"
[{cri}]
sandbox_image = "{images.PAUSE_IMAGE}"
restrict_oom_score_adj = true # without CAP_SYS_RESOURCE a score cannot be lowered
[{cri}.cni]
bin_dir = "/usr/lib/cni"
conf_dir = "{home}/cni"
[{cri}.containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
base_runtime_spec = "{home}/base-spec.json"
[{cri}.registry.mirrors."{EMPTY_REGISTRY}"]
endpoint = ["http://{EMPTY_REGISTRY}"]
"""
    write_file(home / "containerd.toml", settings)


def _write_kubelet_settings(home):
    settings = {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "containerRuntimeEndpoint": f"unix://{home}/containerd.sock",
        "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
        "authorization": {"mode": "AlwaysAllow"},
        "cgroupDriver": "cgroupfs",
        "failCgroupV1": False,
        "failSwapOn": False,
        "oomScoreAdj": _own_oom_score(),
        "maxOpenFiles": resource.getrlimit(resource.RLIMIT_NOFILE)[1],
        "clusterDNS": [CONTROL_PLANE],
        "clusterDomain": "cluster.local",
        "resolvConf": "",
        "volumePluginDir": f"{home}/flex",
        "imageGCHighThresholdPercent": 100,  # images cannot be pulled again
        "evictionHard": {"memory.available": "0%", "nodefs.available": "0%", "imagefs.available": "0%"},
    }
    write_file(home / "kubelet.json", json.dumps(settings))


def _write_boot_script(cluster, node):
    home, log, login = cluster.state / node, cluster.state / "log" / node, f"--kubeconfig {cluster.kubeconfig}"
    lines = [
        f"cd {home}",
        *cgroups.mount_commands(),
        "mount --bind system /sys/devices/system",
        "mount -t tmpfs tmpfs /run",
        "mount --bind lib /var/lib",
        "mount --bind log /var/log",
        "mount --make-rshared /",
        f"hostname {node}",
        "sysctl -qw net.ipv4.ip_forward=1",
        f"containerd --config containerd.toml > {log}-containerd.log 2>&1 &",
        "until [ -S containerd.sock ]; do sleep 0.1; done",
        f"ctr -a containerd.sock -n k8s.io images import {cluster.state}/images.tar",
        # The zeros keep kube-proxy away from the machine-wide size of the conntrack table.
        f"kube-proxy {login} --cluster-cidr 10.244.0.0/16 --conntrack-max-per-core 0 --conntrack-min 0 "
        f"--oom-score-adj {_own_oom_score()} > {log}-proxy.log 2>&1 &",
        f"exec kubelet --config kubelet.json {login} --node-ip {NODES[node]} --node-labels {LABELS[node]}",
    ]
    write_file(home / "boot.sh", "\n".join(lines) + "\n")


def _own_oom_score():
    return int(Path("/proc/self/oom_score_adj").read_text())
