"""HttpFS: a gateway that speaks WebHDFS's protocol, and has delegation tokens of its own."""

from tests.testbed import maven
from tests.testbed.hadoop import java
from tests.testbed.hadoop.layout import HADOOP, REALM
from tests.testbed.hadoop.site import write_xml
from tests.testbed.system import WORK

URL = "https://master.test:14000"


def _jars(cluster):
    return WORK / f"httpfs-{cluster.version}"


def install(cluster):
    needed = [f"{HADOOP}:hadoop-hdfs-httpfs:{cluster.version}", "com.googlecode.json-simple:json-simple:1.1.1"]
    maven.fetch(_jars(cluster), alone=needed)


def write_files(cluster):
    keytab = cluster.keytab("hadoop")
    site = {
        "httpfs.ssl.enabled": "true",
        "httpfs.hadoop.config.dir": cluster.conf_dir,
        "httpfs.hadoop.authentication.type": "kerberos",
        "httpfs.hadoop.authentication.kerberos.principal": f"hadoop/master.test@{REALM}",
        "httpfs.hadoop.authentication.kerberos.keytab": keytab,
        "hadoop.http.authentication.type": "kerberos",
        "hadoop.http.authentication.kerberos.principal": f"HTTP/master.test@{REALM}",
        "hadoop.http.authentication.kerberos.keytab": keytab,
        "hadoop.http.authentication.signature.secret.file": cluster.state / "http.secret",
        "hadoop.http.temp.dir": cluster.state / "httpfs/temp",
    }
    write_xml(cluster.state / "httpfs/httpfs-site.xml", site)


def command(cluster):
    home = cluster.state / "httpfs"
    folders = " ".join(f"-Dhttpfs.{name}.dir={home}" for name in ("home", "config", "log", "temp"))
    return (
        f"{cluster.java_home}/bin/java -Xmx512m {java.options_with_archive(cluster)} {folders} "
        f'-cp "$CLASSPATH:{home}:{_jars(cluster)}/*" {HADOOP}.fs.http.server.HttpFSServerWebServer'
    )
