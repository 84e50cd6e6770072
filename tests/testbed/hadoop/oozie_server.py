"""An Oozie server, which takes its libraries from its published web archive and Hadoop's from the cluster."""

import json
import re
import zipfile
from pathlib import Path

from tests.testbed import maven
from tests.testbed.hadoop import java
from tests.testbed.hadoop.layout import REALM
from tests.testbed.hadoop.site import write_xml
from tests.testbed.system import WORK, ClusterError, write_file

VERSION = "5.2.1"
URL = "http://master.test:11000/oozie"
_FILES = WORK / f"oozie-server-{VERSION}"
_SHARED_LIBRARY = "/user/root/share/lib"
# The archive was built for Hadoop 2.6. These of its libraries would clash with those of a newer one.
_LEFT_OUT = re.compile(r"hadoop-|commons-(c|io|lang3)|httpc|jackson-|slf4j-|log4j-|hive-|jetty-all|jcl-|jersey-|xalan")


def install():
    jetty = [f"org.eclipse.jetty:jetty-{part}:9.3.27.v20190418" for part in ("annotations", "plus", "rewrite")]
    oozie = [f"org.apache.oozie:oozie-server:{VERSION}", f"org.apache.oozie:oozie-webapp:{VERSION}:war"]
    maven.fetch(_FILES, jetty, alone=oozie)


def write_files(cluster):
    home = cluster.state / "oozie"
    (home / "lib").mkdir(parents=True)
    with zipfile.ZipFile(_FILES / f"oozie-webapp-{VERSION}.war") as archive:
        for path in map(Path, archive.namelist()):
            if path.suffix == ".jar" and not _LEFT_OUT.match(path.name):
                (home / "lib" / path.name).write_bytes(archive.read(str(path)))
    write_file(home / "webapp/index.html", "")
    site = {
        "oozie.base.url": URL,
        "oozie.http.hostname": "master.test",
        "oozie.service.JPAService.create.db.schema": "true",
        "oozie.service.HadoopAccessorService.hadoop.configurations": f"*={cluster.conf_dir}",
        "oozie.service.HadoopAccessorService.kerberos.enabled": "true",
        "oozie.service.HadoopAccessorService.keytab.file": cluster.keytab("hadoop"),
        "oozie.service.HadoopAccessorService.kerberos.principal": f"hadoop/master.test@{REALM}",
        "oozie.service.WorkflowAppService.system.libpath": _SHARED_LIBRARY,
        "oozie.launcher.default.memory.mb": 1024,
        "oozie.service.LiteWorkflowStoreService.user.retry.error.code.ext": "1",  # as docs/cron-and-oozie.md asks
    }
    write_xml(home / "conf/oozie-site.xml", site)
    (home / "conf/action-conf").mkdir()


def upload_launcher(cluster):
    name = f"oozie-sharelib-oozie-{VERSION}.jar"
    content = (cluster.state / "oozie/lib" / name).read_bytes()
    cluster.hdfs_put(f"{_SHARED_LIBRARY}/lib_20260101000000/oozie/{name}", content, cluster.superuser)


def start_workflow(cluster, properties):
    """Return the workflow's id."""
    rows = "".join(
        f"<property><name>{key}</name><value>{value}</value></property>" for key, value in properties.items()
    )
    document = f"<configuration>{rows}</configuration>".encode()
    status, reply = cluster.send("POST", f"{URL}/v2/jobs?action=start", "alice", document, "application/xml")
    if status != 201:
        raise ClusterError(f"Oozie answered {status}: {reply.decode(errors='replace')}")
    return json.loads(reply)["id"]


def command(cluster):
    home = cluster.state / "oozie"
    folders = {"home": home, "config": home / "conf", "log": home / "logs", "data": home / "data"}
    options = " ".join(f"-Doozie.{name}.dir={path}" for name, path in folders.items())
    return (
        f"{cluster.java_home}/bin/java -Xmx768m {java.options(cluster)} {options} -Djava.io.tmpdir={home} "
        f'-cp "{home}:{_FILES}/*:{home}/lib/*:$CLASSPATH" org.apache.oozie.server.EmbeddedOozieServer'
    )
