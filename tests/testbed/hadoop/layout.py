"""Where the hosts, ports and files of a Hadoop cluster are."""

from dataclasses import dataclass
from pathlib import Path

from tests.testbed.sandbox import Sandbox
from tests.testbed.system import WORK

HADOOP = "org.apache.hadoop"
REALM = "TEST"
USERS = {"alice": 2001, "bob": 2002}
NODES = ("node1", "node2")
HOSTS = ("master", "standby", *NODES)


def debian_jdk17():
    return next((javac.parents[1] for javac in sorted(Path("/usr/lib/jvm").glob("java-17-*/bin/javac"))), None)


@dataclass(frozen=True)
class Layout:
    name: str
    version: str
    docker: bool = False
    secure: bool = False
    ha: bool = False
    labelled: bool = False
    fair: bool = False  # the FairScheduler, IndexedFile logs, and a ResourceManager that has restarted and forgets
    gateways: bool = False  # three NameNodes, HttpFS and Knox
    oozie: bool = False
    queue_rules: bool = False  # a mapping that overrides bob's queue, and a queue that limits lifetimes
    viewfs: bool = False

    @property
    def state(self):
        return WORK / self.name

    @property
    def sandbox(self):
        return Sandbox(self.state)

    @property
    def hadoop_home(self):
        return self.state / "hadoop"

    @property
    def conf_dir(self):
        return self.hadoop_home / "etc/hadoop"

    @property
    def volumes(self):
        """Holds the folders `rw` and `ro`, which containers may mount and anyone may write to."""
        return self.state / "volumes"

    @property
    def jars(self):
        return WORK / f"jars-{self.version}"

    @property
    def class_archive(self):
        return WORK / f"classes-{self.version}.jsa"

    @property
    def needs_java8(self):
        return not self.version.startswith("3.4.")

    @property
    def java_home(self):
        return WORK / "jdk8" if self.needs_java8 else debian_jdk17()

    @property
    def krb5_conf(self):
        return self.conf_dir / "krb5.conf"

    @property
    def ca_bundle(self):
        return self.state / "tls.crt" if self.secure else None

    def keytab(self, user):
        """The keys of USER and of USER/HOST for every host. The daemons' user is `hadoop`."""
        return self.state / f"keytabs/{user}.keytab"

    @property
    def superuser(self):
        return "hadoop" if self.secure else "root"

    @property
    def rm_hosts(self):
        return {"rm1": "master", "rm2": "standby"} if self.ha else {"rm1": "master"}

    def _url(self, host, http_port, https_port):
        return f"https://{host}.test:{https_port}" if self.secure else f"http://{host}.test:{http_port}"

    @property
    def rm_urls(self):
        return [self._url(host, 8088, 8090) for host in self.rm_hosts.values()]

    @property
    def webhdfs_url(self):
        """The NameNode's web address, without /webhdfs/v1."""
        return self._url("master", 9870, 9871)

    @property
    def name_node_hosts(self):
        """By daemon. The first is the active one."""
        return {"namenode": "master"} | ({"namenode2": "standby", "observer": "node1"} if self.gateways else {})

    def name_node_url(self, daemon):
        return self._url(self.name_node_hosts[daemon], 9870, 9871)

    @property
    def history_url(self):
        return self._url("master", 19888, 19890)

    def node_url(self, node):
        return self._url(node, 8042, 8044)
