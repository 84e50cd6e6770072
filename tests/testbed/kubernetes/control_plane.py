"""Keys, logins and the daemons that are not a node's."""

import json
import os
from pathlib import Path

from tests.testbed.kubernetes.layout import API_SERVER, CONTROL_PLANE, EMPTY_REGISTRY
from tests.testbed.system import run, write_file

PROVISIONER = Path(__file__).with_name("provisioner.py")


def kubeconfig(cluster, user, namespace):
    """`user` is the entry of that name in a kubeconfig file."""
    server = {"server": API_SERVER, "certificate-authority": str(cluster.ca_bundle)}
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "clusters": [{"name": "test", "cluster": server}],
        "users": [{"name": "test", "user": user}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": namespace}}],
    }


def write_files(cluster):
    certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 30"
    for arguments in (
        f"{certificate} -subj /CN=test-ca -keyout ca.key -out ca.crt -addext keyUsage=keyCertSign",
        f"{certificate} -subj /CN=apiserver -CA ca.crt -CAkey ca.key -keyout api.key -out api.crt "
        f"-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:{CONTROL_PLANE},IP:10.96.0.1",
        "ecparam -name prime256v1 -genkey -noout -out accounts.key",
    ):
        run("openssl", *arguments.split(), cwd=cluster.state)
    token = os.urandom(16).hex()
    write_file(cluster.state / "tokens.csv", f"{token},admin,admin,system:masters\n", 0o600)
    write_file(cluster.kubeconfig, json.dumps(kubeconfig(cluster, {"token": token}, "default")), 0o600)
    write_file(
        cluster.state / "Corefile",
        f"cluster.local:53 in-addr.arpa:53 {{\nbind {CONTROL_PLANE}\nerrors\n"
        f"kubernetes cluster.local in-addr.arpa {{\nkubeconfig {cluster.kubeconfig} test\n}}\n}}\n",
    )
    (cluster.state / "empty").mkdir()


def daemons(cluster):
    client = "--kubeconfig kubeconfig --leader-elect=false --secure-port 0"
    etcd, (registry_host, registry_port) = "http://127.0.0.1:2379", EMPTY_REGISTRY.split(":")
    commands = {
        "etcd": f"etcd --data-dir /run/etcd --listen-client-urls {etcd} --advertise-client-urls {etcd}",
        # With etcd 3.4 the watch cache fails every watch that gives no resourceVersion.
        "apiserver": f"kube-apiserver --etcd-servers {etcd} --watch-cache=false --advertise-address {CONTROL_PLANE} "
        "--service-cluster-ip-range 10.96.0.0/16 --tls-cert-file api.crt --tls-private-key-file api.key "
        "--token-auth-file tokens.csv --authorization-mode RBAC --service-account-key-file accounts.key "
        "--service-account-signing-key-file accounts.key --service-account-issuer https://kubernetes.default.svc "
        "--kubelet-preferred-address-types InternalIP --enable-admission-plugins OwnerReferencesPermissionEnforcement",
        # A busy machine must not make a node look dead.
        "controller-manager": f"kube-controller-manager {client} --service-account-private-key-file accounts.key "
        f"--root-ca-file ca.crt --flex-volume-plugin-dir {cluster.state}/flex --node-monitor-grace-period 10m "
        "--kube-api-qps 200 --kube-api-burst 300 --pvclaimbinder-sync-period 3s",
        "scheduler": f"kube-scheduler {client}",
        "coredns": "coredns -conf Corefile",
        "provisioner": f"/usr/bin/python3 -I {PROVISIONER} kubeconfig {cluster.volumes}",
        "registry": f"/usr/bin/python3 -I -m http.server --directory empty --bind {registry_host} {registry_port}",
    }
    return {name: f"exec {command}" for name, command in commands.items()}
