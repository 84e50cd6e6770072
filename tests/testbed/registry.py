"""The clusters by name.

A cluster has `name`, `require()`, `install()`, `is_up()`, `up()`, `down()`, `repair()`, `kill(daemon)`,
`start(daemon)`, `env()` and `command(argv)`.
"""

from tests.testbed.hadoop.cluster import HadoopCluster
from tests.testbed.kubernetes.cluster import KubernetesCluster

CLUSTERS = {
    cluster.name: cluster
    for cluster in (
        HadoopCluster("yarn-3.4.2", "3.4.2"),
        HadoopCluster("yarn-3.1.1", "3.1.1"),
        HadoopCluster("yarn-docker", "3.4.2", docker=True),
        HadoopCluster("yarn-labels", "3.4.2", docker=True, labelled=True),
        HadoopCluster("yarn-secure", "3.4.2", docker=True, secure=True, ha=True),
        HadoopCluster("yarn-fair", "3.4.2", fair=True),
        HadoopCluster("yarn-gateways", "3.4.2", docker=True, secure=True, gateways=True),
        HadoopCluster("yarn-3.2.1", "3.2.1", viewfs=True),
        HadoopCluster("yarn-3.3.5", "3.3.5", secure=True, oozie=True, queue_rules=True),
        KubernetesCluster("kubernetes"),
    )
}
# Two cores cannot start and test all of them in half an hour.
AT_RELEASE = ("yarn-labels", "yarn-gateways", "yarn-3.2.1", "yarn-3.3.5")
