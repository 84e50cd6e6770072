"""Where everything of the Kubernetes cluster is."""

from tests.testbed.sandbox import Sandbox
from tests.testbed.system import WORK

VERSION = "1.34.3"
CONTROL_PLANE = "10.200.0.1"
API_SERVER = f"https://{CONTROL_PLANE}:6443"
EMPTY_REGISTRY = f"{CONTROL_PLANE}:5000"  # answers every pull with "not found"
NODES = {"node1": "10.200.0.11", "node2": "10.200.0.12"}
POD_NETWORKS = {"node1": "10.244.1.0/24", "node2": "10.244.2.0/24"}
LABELS = {"node1": "ssd_node=true", "node2": "gpu_node=true"}
DEVICES = {"node1": {"example.com/fpga": "2"}, "node2": {"nvidia.com/gpu": "4"}}


class Layout:
    def __init__(self, name):
        self.name = name
        self.state = WORK / name
        self.programs = WORK / f"kubernetes-{VERSION}/bin"
        self.sandbox = Sandbox(self.state)
        self.kubeconfig = self.state / "kubeconfig"
        self.ca_bundle = self.state / "ca.crt"
        self.volumes = self.state / "volumes"

    def claim_folder(self, namespace, claim):
        """Where the provisioner keeps a claim's files."""
        return self.volumes / namespace / claim
