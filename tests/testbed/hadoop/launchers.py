"""The scripts that start the daemons, and a HADOOP_HOME with the clients."""

from tests.testbed.hadoop import docker, httpfs, java, kerberos, knox, oozie_server
from tests.testbed.hadoop.layout import HADOOP, NODES
from tests.testbed.hadoop.network import on_host
from tests.testbed.system import write_script

CLIENTS = {
    "yarn": {
        "app": "yarn.client.cli.ApplicationCLI app",
        "application": "yarn.client.cli.ApplicationCLI application",
        "logs": "yarn.client.cli.LogsCLI",
        "node": "yarn.client.cli.NodeCLI",
        "nodeattributes": "yarn.client.cli.NodeAttributesCLI",
        "rmadmin": "yarn.client.cli.RMAdminCLI",
    },
    "hdfs": {
        "dfs": "fs.FsShell",
        "dfsadmin": "hdfs.tools.DFSAdmin",
        "fetchdt": "hdfs.tools.DelegationTokenFetcher",
        "haadmin": "hdfs.tools.DFSHAAdmin",
    },
    "hadoop": {"fs": "fs.FsShell", "version": "util.VersionInfo"},
}


def write(cluster):
    for name, command in daemons(cluster).items():
        own_conf = f"{cluster.state}/{name}/conf:" if name in NODES else ""
        # Jars come first: the AM and the localizer inherit this path, and the class archive must match its start.
        class_path = f"{java.jar_path(cluster)}:{own_conf}{cluster.conf_dir}"
        write_script(cluster.state / "daemons" / name, f"export CLASSPATH={class_path}\nexec {command}")
    _write_hadoop_home(cluster)


def daemons(cluster):
    """The command of each daemon, in the order of starting."""

    def jvm(main, flags=""):
        return f"{cluster.java_home}/bin/java -Xmx512m {java.options_with_archive(cluster)} {flags} {main}"

    zookeeper = jvm(
        "org.apache.zookeeper.server.ZooKeeperServerMain",
        "-Dzookeeper.admin.enableServer=false -Dzookeeper.forceSync=no -Dzookeeper.maxCnxns=0",
    )
    commands = docker.daemons(cluster) if cluster.docker else {}
    if cluster.secure:
        commands["kdc"] = "krb5kdc -n"
    commands["zookeeper"] = f"{zookeeper} 2181 {cluster.state}/zookeeper 1000 0"
    name_node = f"{HADOOP}.hdfs.server.namenode.NameNode"
    for name, host in cluster.name_node_hosts.items():
        commands[name] = on_host(host, jvm(f'{name_node} "$@"', f"-Dnamenode={name}"))
    commands["datanode"] = jvm(f"{HADOOP}.hdfs.server.datanode.DataNode")
    for rm, host in cluster.rm_hosts.items():
        commands[rm] = on_host(host, jvm(f"{HADOOP}.yarn.server.resourcemanager.ResourceManager"))
    patch = f"-Xbootclasspath/a:{kerberos.node_patch(cluster)}" if cluster.secure else ""
    for node in NODES:
        commands[node] = on_host(node, jvm(f"{HADOOP}.yarn.server.nodemanager.NodeManager", f"-Dnode={node} {patch}"))
    commands["history"] = jvm(f"{HADOOP}.mapreduce.v2.hs.JobHistoryServer")
    if cluster.gateways:
        commands |= {"httpfs": httpfs.command(cluster), "knox": knox.command(cluster)}
    if cluster.oozie:
        commands["oozie"] = oozie_server.command(cluster)
    return commands


def _write_hadoop_home(cluster):
    lib = cluster.hadoop_home / "share/hadoop/common/lib"
    lib.parent.mkdir(parents=True)
    lib.symlink_to(cluster.jars)
    client = f"{cluster.java_home}/bin/java -Xmx512m {java.options(cluster)} -Dlevel=WARN"
    if cluster.secure:
        client += f" -Djava.security.krb5.conf={cluster.krb5_conf} {kerberos.trust_options(cluster)}"
    for tool, verbs in CLIENTS.items():
        lines = [
            f"conf=${{HADOOP_CONF_DIR:-{cluster.conf_dir}}}",
            f"export CLASSPATH=$conf:{java.jar_path(cluster)}",
            'verb=$1; [ "$#" = 0 ] || shift',
            "case $verb in",
            f'  classpath) if [ "$1" = --glob ]; then echo "$CLASSPATH"; else echo "$conf:{lib}/*"; fi ;;',
            *(f'  {verb}) exec {client} {HADOOP}.{main} "$@" ;;' for verb, main in verbs.items()),
            f'  *) echo "one of: classpath {" ".join(verbs)}" >&2; exit 2 ;;',
            "esac",
        ]
        write_script(cluster.hadoop_home / "bin" / tool, "\n".join(lines))
