"""The partition and the attributes of a cluster whose nodes differ."""

from tests.testbed.system import ClusterError

PARTITION = "gpu"  # exclusive, with node2 in it
PARTITION_QUEUE = "on-gpu"  # its containers land there unasked
ATTRIBUTES = "node1.test:disk=ssd node2.test:disk=hdd,card=fake"


def apply(cluster):
    requests = {
        "add-node-labels": {"nodeLabelInfo": [{"name": PARTITION, "exclusivity": "true"}]},
        f"nodes/node2.test:8041/replace-labels?labels={PARTITION}": None,
    }
    for path, document in requests.items():
        status, body = cluster.rest("POST", f"/ws/v1/cluster/{path}", cluster.superuser, document)
        if status != 200:
            raise ClusterError(f"{path} gave {status}: {body}")
    if not cluster.version.startswith("3.1."):  # which has no attributes
        cluster.run(["yarn", "nodeattributes", "-add", ATTRIBUTES], env=cluster.env(cluster.superuser), check=True)
