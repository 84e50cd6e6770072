"""The secrets of a secure cluster: a Kerberos realm, and one TLS certificate that is good for every host."""

import os

from tests.testbed.hadoop.layout import HOSTS, REALM, USERS
from tests.testbed.hadoop.site import write_xml
from tests.testbed.system import SYSTEM_PATH, run, write_file

STORE_PASSWORD = "testbed"
HOST_NAMES = [f"{host}.test" for host in HOSTS]
# Under Kerberos the real class checks a log's owner through libhadoop, and ends a NodeManager that lacks it.
SECURE_IO_UTILS = """\
package org.apache.hadoop.io;
import java.io.*;
public class SecureIOUtils {
  public static FileInputStream openForRead(File file, String owner, String group) throws IOException {
    return new FileInputStream(file);
  }
}
"""


def write_conf(cluster):
    text = f"""\
[libdefaults]
  default_realm = {REALM}
  rdns = false
  dns_canonicalize_hostname = false
  udp_preference_limit = 1
[realms]
  {REALM} = {{
    kdc = master.test
    database_name = {cluster.state}/kdc.db
    key_stash_file = {cluster.state}/kdc.stash
  }}
"""
    write_file(cluster.krb5_conf, text)
    write_file(cluster.state / "etc/krb5.conf", text)  # JVMs read the default path


def environment(cluster):
    return {"PATH": SYSTEM_PATH, "KRB5_CONFIG": str(cluster.krb5_conf), "KRB5_KDC_PROFILE": str(cluster.krb5_conf)}


def kadmin(cluster, *requests):
    """It works on the database's files, so it needs neither the cluster's network nor its KDC."""
    return run("kadmin.local", input="".join(f"{request}\n" for request in requests), env=environment(cluster))


def write_secrets(cluster):
    _make_realm(cluster)
    _make_certificate(cluster)
    write_file(cluster.state / "http.secret", os.urandom(16).hex())
    source = write_file(node_patch(cluster) / "SecureIOUtils.java", SECURE_IO_UTILS)
    run(cluster.java_home / "bin/javac", source, "-d", node_patch(cluster))


def node_patch(cluster):
    return cluster.state / "node-patch"


def trust_options(cluster):
    return f"-Djavax.net.ssl.trustStore={store(cluster)} -Djavax.net.ssl.trustStorePassword={STORE_PASSWORD}"


def store(cluster):
    return cluster.conf_dir / "tls.jks"


def _make_realm(cluster):
    run("kdb5_util", "create", "-s", "-P", os.urandom(12).hex(), env=environment(cluster))
    keytabs = {"hadoop": [f"{name}/{host}" for name in ("hadoop", "HTTP") for host in HOST_NAMES]}
    keytabs |= {user: [user, *(f"{user}/{host}" for host in HOST_NAMES)] for user in USERS}
    cluster.keytab("hadoop").parent.mkdir()
    for name, principals in keytabs.items():
        additions = [f"addprinc -randkey {principal}" for principal in principals]
        kadmin(cluster, *additions, f"ktadd -k {cluster.keytab(name)} {' '.join(principals)}")
    for user, uid in USERS.items():
        os.chown(cluster.keytab(user), uid, uid)


def _make_certificate(cluster):
    path = store(cluster)
    keytool = [cluster.java_home / "bin/keytool", "-alias", "tls", "-keystore", path, "-storepass", STORE_PASSWORD]
    key = ["-storetype", "jks", "-keyalg", "RSA", "-keysize", 2048, "-keypass", STORE_PASSWORD]
    names = ",".join(f"dns:{host}" for host in HOST_NAMES)
    run(*keytool, "-genkeypair", *key, "-dname", "CN=master.test", "-ext", f"san={names}", "-ext", "bc:c")
    run(*keytool, "-exportcert", "-rfc", "-file", cluster.ca_bundle)
    server = {"location": path, "password": STORE_PASSWORD, "keypassword": STORE_PASSWORD}
    client = {"location": path, "password": STORE_PASSWORD}
    write_xml(cluster.conf_dir / "ssl-server.xml", {f"ssl.server.keystore.{k}": v for k, v in server.items()})
    write_xml(cluster.conf_dir / "ssl-client.xml", {f"ssl.client.truststore.{k}": v for k, v in client.items()})
