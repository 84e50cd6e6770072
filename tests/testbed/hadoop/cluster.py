"""A Hadoop cluster as tests see it."""

from tests.testbed.hadoop import docker, install, lifecycle
from tests.testbed.hadoop.daemons import Daemons
from tests.testbed.hadoop.layout import NODES
from tests.testbed.hadoop.web import Web


class HadoopCluster(Web, Daemons):
    """Addresses come from `Layout`, clients from `Edge`, REST calls from `Web` and processes from `Daemons`.

    It keeps nothing in memory, so any process can use a cluster that another one started.
    """

    def require(self):
        """Raise `Unavailable` if this machine cannot run the cluster."""
        install.require(self)

    def is_up(self):
        return lifecycle.is_up(self)

    def install(self):
        install.install(self)

    def up(self):
        lifecycle.up(self)

    def down(self):
        lifecycle.down(self)

    def repair(self):
        """Start every daemon that is not running, and wait until all serve."""
        lifecycle.repair(self)

    def make_name_node(self, daemon, state):
        """Make one of several NameNodes `active`, `standby` or `observer`, as a failover controller would."""
        force = ["--forceactive"] if state == "active" else []  # without asking the others, which may be dead
        argv = ["hdfs", "haadmin", f"-transitionTo{state.title()}", *force, daemon]
        self.run(argv, env=self.login(self.superuser), check=True)

    def build_image(self, name, folder):
        """Build the folder's Dockerfile on every node. Nothing can be pulled, and RUN has no shared /usr."""
        for node in NODES:
            self.run([docker.client(self, node), "build", "-q", "--network", "host", "-t", name, folder], check=True)
