"""Hadoop's configuration files."""

from xml.sax.saxutils import escape

from tests.testbed.hadoop import docker, java, labels
from tests.testbed.hadoop.layout import HADOOP, REALM
from tests.testbed.system import write_file

# These are only counted: no device stands behind them.
NODE_RESOURCES = {
    "node1": {"yarn.io/gpu": 0, "example.com/fpga": 2},
    "node2": {"yarn.io/gpu": 4, "example.com/fpga": 0},
}
LOG4J = """\
level=INFO
log4j.rootLogger=${level},out
log4j.appender.out=org.apache.log4j.ConsoleAppender
log4j.appender.out.target=System.err
log4j.appender.out.layout=org.apache.log4j.PatternLayout
log4j.appender.out.layout.ConversionPattern=%d %p %c{2}: %m%n
"""
# A job for an unknown queue goes to the one named after its user. Bob has none, so his is rejected.
FAIR_ALLOCATIONS = """\
<allocations>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <queueMaxAMShareDefault>-1.0</queueMaxAMShareDefault>
  <queue name="alice"/>
  <queue name="ml"/>
  <queue name="no-gpus"><maxResources>memory-mb=49152, vcores=48, yarn.io/gpu=0</maxResources></queue>
  <queuePlacementPolicy>
    <rule name="specified" create="false"/>
    <rule name="user" create="false"/>
    <rule name="reject"/>
  </queuePlacementPolicy>
</allocations>
"""
SHORT_QUEUE_SECONDS = 20


def write_xml(path, properties):
    rows = "".join(
        f"  <property><name>{name}</name><value>{escape(str(value))}</value></property>\n"
        for name, value in properties.items()
    )
    write_file(path, f"<configuration>\n{rows}</configuration>\n")


def write(cluster):
    conf = cluster.conf_dir
    write_xml(conf / "core-site.xml", _core(cluster))
    write_xml(conf / "hdfs-site.xml", _hdfs(cluster))
    write_xml(conf / "yarn-site.xml", _yarn(cluster))
    write_xml(conf / "mapred-site.xml", _history(cluster))
    write_xml(conf / "capacity-scheduler.xml", _scheduler(cluster))
    if cluster.fair:
        write_file(conf / "fair-scheduler.xml", FAIR_ALLOCATIONS)
    for node, resources in NODE_RESOURCES.items():
        counts = {f"yarn.nodemanager.resource-type.{name}": count for name, count in resources.items()}
        write_xml(cluster.state / node / "conf/node-resources.xml", counts)
    # The AM uses this too. A yarnservice-log4j.properties would head its class path and void the class archive.
    write_file(conf / "log4j.properties", LOG4J)
    for server in ("hdfs", "datanode"):  # HDFS's jar has no web folders, and its servers refuse to start without them
        (conf / "webapps" / server).mkdir(parents=True)


def _login(cluster, principal_key, keytab_key, name="hadoop"):
    return {principal_key: f"{name}/_HOST@{REALM}", keytab_key: cluster.keytab("hadoop")}


def _core(cluster):
    site = {
        "fs.defaultFS": "hdfs://master.test:8020",
        "hadoop.tmp.dir": "/tmp/hadoop-${user.name}",
        "hadoop.registry.zk.quorum": "master.test:2181",
        "hadoop.zk.address": "master.test:2181",
        "hadoop.user.group.static.mapping.overrides": "dr.who=;hadoop=supergroup;",
        **{f"hadoop.proxyuser.{user}.{key}": "*" for user in ("root", "hadoop") for key in ("hosts", "groups")},
    }
    if cluster.gateways:
        site["fs.defaultFS"] = "hdfs://ha"
    if cluster.viewfs:
        links = {"/user": "/user", "/tmp": "/tmp", "/datasets": "/tmp/datasets"}
        site |= {f"fs.viewfs.mounttable.site.link.{link}": site["fs.defaultFS"] + path for link, path in links.items()}
        site["fs.defaultFS"] = "viewfs://site"
    if cluster.secure:
        http = "hadoop.http.authentication"
        site |= {
            "hadoop.security.authentication": "kerberos",
            "hadoop.http.filter.initializers": f"{HADOOP}.security.AuthenticationFilterInitializer",
            f"{http}.type": "kerberos",
            f"{http}.signature.secret.file": cluster.state / "http.secret",
            **_login(cluster, f"{http}.kerberos.principal", f"{http}.kerberos.keytab", "HTTP"),
        }
    return site


def _hdfs(cluster):
    site = {
        "dfs.namenode.name.dir": cluster.state / "namenode",
        "dfs.datanode.data.dir": cluster.state / "datanode",
        "dfs.replication": 1,
        "dfs.namenode.http-address": "master.test:9870",
        "dfs.namenode.https-address": "master.test:9871",
        "dfs.namenode.safemode.extension": 0,
        "dfs.namenode.redundancy.considerLoad": "false",
        # Closing a file waits this long, then twice as long, for the DataNode's report.
        "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 25,
        "dfs.client.block.write.locateFollowingBlock.retries": 10,
    }
    if cluster.gateways:
        site |= _name_service(cluster)
    if cluster.viewfs:
        site["dfs.namenode.rpc-address"] = "master.test:8020"
    if cluster.secure:
        web = "dfs.web.authentication.kerberos"
        site |= {
            "dfs.http.policy": "HTTPS_ONLY",
            "dfs.block.access.token.enable": "true",
            "dfs.data.transfer.protection": "authentication",
            **_login(cluster, "dfs.namenode.kerberos.principal", "dfs.namenode.keytab.file"),
            **_login(cluster, "dfs.datanode.kerberos.principal", "dfs.datanode.keytab.file"),
            **_login(cluster, f"{web}.principal", f"{web}.keytab", "HTTP"),
        }
    return site


def _name_service(cluster):
    site = {
        "dfs.nameservices": "ha",
        "dfs.ha.namenodes.ha": ",".join(cluster.name_node_hosts),
        "dfs.namenode.name.dir": f"{cluster.state}/${{namenode}}",
        # The others read the active one's edits from here only every few minutes, so the Observer's reads are stale.
        "dfs.namenode.shared.edits.dir": f"file://{cluster.state}/edits",
        "dfs.client.failover.random.order": "false",  # so stale an Observer would reject new tokens
        "dfs.namenode.state.context.enabled": "true",
        "dfs.client.failover.proxy.provider.ha": f"{HADOOP}.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider",
    }
    for daemon, host in cluster.name_node_hosts.items():
        for kind, port in (("rpc", 8020), ("http", 9870), ("https", 9871)):
            site[f"dfs.namenode.{kind}-address.ha.{daemon}"] = f"{host}.test:{port}"
    return site


def _yarn(cluster):
    jvm = f"-Xmx256m {java.options_with_archive(cluster)}"
    site = {
        "yarn.webapp.api-service.enable": "true",
        "yarn.is.minicluster": "true",  # the AM inherits the RM's class path: no jar upload
        "yarn.service.am.java.opts": jvm,
        "yarn.service.am-resource.memory": 768,
        "yarn.service.upgrade.enabled": "true",
        "yarn.scheduler.minimum-allocation-mb": 128,
        "yarn.scheduler.maximum-allocation-mb": 16384,
        "yarn.scheduler.maximum-allocation-vcores": 16,
        "yarn.resource-types": ",".join(NODE_RESOURCES["node1"]),
        "yarn.node-labels.enabled": "true",
        "yarn.node-labels.fs-store.root-dir": f"file://{cluster.state}/labels",
        "yarn.resourcemanager.recovery.enabled": "true",
        "yarn.resourcemanager.store.class": f"{HADOOP}.yarn.server.resourcemanager.recovery.ZKRMStateStore",
        "yarn.resourcemanager.zk-address": "master.test:2181",
        "yarn.resourcemanager.connect.retry-interval.ms": 1000,
        "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 333,
        "yarn.resourcemanager.application-timeouts.monitor.interval-ms": 1000,
        "yarn.client.nodemanager-connect.max-wait-ms": 5000,  # a master waits that long for a dead node before it ends
        "yarn.client.nodemanager-connect.retry-interval-ms": 1000,
        "yarn.nm.liveness-monitor.expiry-interval-ms": 20000,
        "yarn.log-aggregation-enable": "true",
        "yarn.log.server.url": f"{cluster.history_url}/jobhistory/logs",
        "yarn.nodemanager.resource.memory-mb": 49152,
        "yarn.nodemanager.resource.cpu-vcores": 48,
        "yarn.nodemanager.vmem-check-enabled": "false",
        "yarn.nodemanager.resource.memory.enforced": "false",  # no cgroups: kill for memory by polling
        "yarn.nodemanager.container-monitor.interval-ms": 1000,
        "yarn.nodemanager.container-localizer.java.opts": jvm,
        "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": 100,
        "yarn.nodemanager.local-dirs": f"{cluster.state}/${{node}}/local",
        "yarn.nodemanager.log-dirs": f"{cluster.state}/${{node}}/logs",
        "yarn.nodemanager.address": "0.0.0.0:8041",
        **_resource_managers(cluster),
        **_history(cluster),
    }
    if cluster.secure:
        site |= {"yarn.http.policy": "HTTPS_ONLY", "yarn.acl.enable": "true", "yarn.admin.acl": "hadoop"}
        for daemon in ("yarn.resourcemanager", "yarn.nodemanager"):
            site |= _login(cluster, f"{daemon}.principal", f"{daemon}.keytab")
    if cluster.fair:
        schedulers = f"{HADOOP}.yarn.server.resourcemanager.scheduler"
        site |= {
            "yarn.resourcemanager.scheduler.class": f"{schedulers}.fair.FairScheduler",
            "yarn.scheduler.fair.allocation.file": cluster.conf_dir / "fair-scheduler.xml",
            "yarn.scheduler.increment-allocation-mb": 128,
            "yarn.node-labels.enabled": "false",
            "yarn.resourcemanager.max-completed-applications": 1,
            "yarn.log-aggregation.file-formats": "IFile",
            "yarn.log-aggregation.file-controller.IFile.class": (
                f"{HADOOP}.yarn.logaggregation.filecontroller.ifile.LogAggregationIndexedFileController"
            ),
            "yarn.nodemanager.log-aggregation.compression-type": "gz",
        }
    if cluster.oozie:  # for its launchers
        site["yarn.application.classpath"] = f"{cluster.conf_dir},{cluster.jars}/*"
    if cluster.labelled:
        site["yarn.resourcemanager.placement-constraints.handler"] = "scheduler"
        site["yarn.node-attribute.fs-store.root-dir"] = f"file://{cluster.state}/attributes"
    return site | (docker.yarn_settings(cluster) if cluster.docker else {})


def _resource_managers(cluster):
    if not cluster.ha:
        return {"yarn.resourcemanager.hostname": "master.test"}
    site = {"ha.enabled": "true", "cluster-id": "test", "ha.rm-ids": ",".join(cluster.rm_hosts)}
    for rm, host in cluster.rm_hosts.items():
        site |= {
            f"hostname.{rm}": f"{host}.test",
            f"webapp.address.{rm}": f"{host}.test:8088",
            f"webapp.https.address.{rm}": f"{host}.test:8090",
        }
    return {f"yarn.resourcemanager.{key}": value for key, value in site.items()}


def _history(cluster):
    site = {
        "mapreduce.jobhistory.address": "master.test:10020",
        "mapreduce.jobhistory.webapp.address": "master.test:19888",
        "mapreduce.jobhistory.webapp.https.address": "master.test:19890",
    }
    if cluster.secure:
        site["mapreduce.jobhistory.http.policy"] = "HTTPS_ONLY"
        site |= _login(cluster, "mapreduce.jobhistory.principal", "mapreduce.jobhistory.keytab")
    return site


def _scheduler(cluster):
    site = {
        "resource-calculator": f"{HADOOP}.yarn.util.resource.DominantResourceCalculator",
        "maximum-am-resource-percent": 1,
        "root.queues": "default,ml",
        "root.accessible-node-labels.gpu.capacity": 100,
        "root.acl_administer_queue": " ",
    }
    for queue in ("default", "ml"):
        site |= {
            f"root.{queue}.capacity": 50,
            f"root.{queue}.user-limit-factor": 2,
            f"root.{queue}.accessible-node-labels": "*",
            f"root.{queue}.accessible-node-labels.gpu.capacity": 50,
        }
    if cluster.queue_rules:
        site |= {
            "root.queues": "default,ml,short",
            "root.ml.capacity": 40,
            "root.short.capacity": 10,
            "root.short.maximum-application-lifetime": SHORT_QUEUE_SECONDS,
            "queue-mappings": "u:bob:default",
            "queue-mappings-override.enable": "true",
        }
    if cluster.labelled:  # `ml` may not use the partition, and has lent its share there to a third queue
        site |= {
            "root.queues": f"default,ml,{labels.PARTITION_QUEUE}",
            "root.ml.capacity": 40,
            "root.ml.accessible-node-labels": " ",
            "root.ml.accessible-node-labels.gpu.capacity": 0,
            f"root.{labels.PARTITION_QUEUE}.capacity": 10,
            f"root.{labels.PARTITION_QUEUE}.user-limit-factor": 2,
            f"root.{labels.PARTITION_QUEUE}.accessible-node-labels": labels.PARTITION,
            f"root.{labels.PARTITION_QUEUE}.accessible-node-labels.gpu.capacity": 50,
            f"root.{labels.PARTITION_QUEUE}.default-node-label-expression": labels.PARTITION,
        }
    return {f"yarn.scheduler.capacity.{key}": value for key, value in site.items()}
