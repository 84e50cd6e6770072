"""Knox, with Basic logins in front and Kerberos behind it."""

import zipfile

from tests.testbed import maven
from tests.testbed.hadoop import java, kerberos
from tests.testbed.hadoop.layout import REALM, USERS
from tests.testbed.hadoop.site import write_xml
from tests.testbed.system import WORK, run, write_file

VERSION = "2.0.0"
URL = "https://master.test:8443/gateway/default"
PASSWORD = "through-the-gate"
_JARS = WORK / f"knox-{VERSION}"
_MODULES = (
    "server",
    "service-definitions",
    "service-rm",
    "service-webhdfs",
    "provider-identity-assertion-pseudo",
    "provider-rewrite",
    "provider-rewrite-func-hostmap-static",
    "provider-rewrite-func-inbound-query-param",
    "provider-rewrite-func-service-registry",
    "provider-rewrite-step-encrypt-uri",
    "provider-rewrite-step-secure-query",
    "provider-security-shiro",
)
_LOGIN = """\
com.sun.security.jgss.initiate {{
  com.sun.security.auth.module.Krb5LoginModule required
  useKeyTab=true
  keyTab="{keytab}"
  principal="hadoop/master.test@{realm}"
  storeKey=true;
}};
"""
# Knox has no route for the Services API, so a site writes one like this.
_SERVICE = """\
<service role="YARNSERVICES" name="yarn-services" version="1.0.0">
  <routes><route path="/yarn-services/app/v1/**"/></routes>
</service>
"""
_REWRITE = """\
<rules>
  <rule dir="IN" name="YARNSERVICES/yarn-services/inbound" pattern="*://*:*/**/yarn-services/app/v1/{path=**}?{**}">
    <rewrite template="{$serviceUrl[YARNSERVICES]}/app/v1/{path=**}?{**}"/>
  </rule>
</rules>
"""


def install():
    modules = [f"org.apache.knox:gateway-{module}:{VERSION}" for module in _MODULES]
    maven.fetch(_JARS, modules, excluded_groups=["org.jetbrains.pty4j"])  # for its web shell; Maven does not have it


def write_files(cluster):
    home = cluster.state / "knox"
    site = {
        "gateway.port": 8443,
        "gateway.tls.keystore.path": kerberos.store(cluster),
        "gateway.tls.key.alias": "tls",
        "gateway.httpclient.truststore.path": kerberos.store(cluster),
        "gateway.hadoop.kerberos.secured": "true",
        "gateway.dispatch.whitelist": r"^https://\w+\.test:\d+.*$",
        "java.security.krb5.conf": cluster.krb5_conf,
        "java.security.auth.login.config": home / "conf/jaas.conf",
    }
    write_xml(home / "conf/gateway-site.xml", site)
    write_file(home / "conf/jaas.conf", _LOGIN.format(keytab=cluster.keytab("hadoop"), realm=REALM))
    write_file(home / "conf/topologies/default.xml", _topology(cluster))
    with zipfile.ZipFile(_JARS / f"gateway-service-definitions-{VERSION}.jar") as definitions:
        wanted = ("services/webhdfs/", "services/yarn-rm/")
        definitions.extractall(home / "data", [name for name in definitions.namelist() if name.startswith(wanted)])
    write_file(home / "data/services/yarn-services/1.0.0/service.xml", _SERVICE)
    write_file(home / "data/services/yarn-services/1.0.0/rewrite.xml", _REWRITE)
    services = "org.apache.knox.gateway.services"  # only Knox's own distribution has the file that chooses these
    write_file(home / f"classes/META-INF/services/{services}.GatewayServices", f"{services}.DefaultGatewayServices\n")
    for folder in ("data/applications", "conf/descriptors", "conf/shared-providers"):
        (home / folder).mkdir()
    # The master secret is also the password of the key store.
    run(*_java(cluster), "org.apache.knox.gateway.util.KnoxCLI", "create-master", "--master", kerberos.STORE_PASSWORD)


def command(cluster):
    return " ".join([*(f"'{word}'" for word in _java(cluster)), "org.apache.knox.gateway.GatewayServer"])


def _java(cluster):
    options = [*java.options(cluster).split(), "-Dlog4j2.level=INFO", f"-DGATEWAY_HOME={cluster.state}/knox"]
    return [f"{cluster.java_home}/bin/java", "-Xmx512m", *options, "-cp", f"{cluster.state}/knox/classes:{_JARS}/*"]


def _topology(cluster):
    shiro = {"urls./**": "authcBasic", **{f"users.{user}": PASSWORD for user in USERS}}
    parameters = "".join(f"<param><name>{name}</name><value>{value}</value></param>" for name, value in shiro.items())
    services = {
        "NAMENODE": "hdfs://master.test:8020",
        "WEBHDFS": f"{cluster.webhdfs_url}/webhdfs",
        "RESOURCEMANAGER": f"{cluster.rm_urls[0]}/ws",
        "YARNSERVICES": cluster.rm_urls[0],
    }
    return (
        "<topology><gateway>"
        f"<provider><role>authentication</role><name>ShiroProvider</name><enabled>true</enabled>{parameters}</provider>"
        "<provider><role>identity-assertion</role><name>Default</name><enabled>true</enabled></provider></gateway>"
        + "".join(f"<service><role>{role}</role><url>{url}</url></service>" for role, url in services.items())
        + "</topology>"
    )
