"""Oozie's own launcher code and schemas, with no Oozie server."""

import json
import zipfile
from base64 import urlsafe_b64decode
from xml.etree import ElementTree

from tests.testbed import maven
from tests.testbed.hadoop import java
from tests.testbed.hadoop.oozie_server import VERSION
from tests.testbed.hadoop.site import write_xml
from tests.testbed.system import WORK, run

_VALIDATOR = """\
class Validate {
  public static void main(String[] words) throws Exception {
    var schemas = java.util.Arrays.stream(words[0].split(","))
        .map(path -> new javax.xml.transform.stream.StreamSource(new java.io.File(path)))
        .toArray(javax.xml.transform.Source[]::new);
    var validator = javax.xml.validation.SchemaFactory.newDefaultInstance().newSchema(schemas).newValidator();
    for (int i = 1; i < words.length; i++) {
      try {
        validator.validate(new javax.xml.transform.stream.StreamSource(new java.io.File(words[i])));
        System.out.println("valid");
      } catch (org.xml.sax.SAXException fault) {
        System.out.println(fault.getMessage());
      }
    }
  }
}
"""


def jar(artifact):
    folder = WORK / f"{artifact}-{VERSION}"
    maven.fetch(folder, alone=[f"org.apache.oozie:{artifact}:{VERSION}"])
    return folder / f"{artifact}-{VERSION}.jar"


def validate(cluster, folder, schemas, documents):
    """For each document, `valid` or its first fault. Java's validator is the one that Oozie uses."""
    with zipfile.ZipFile(jar("oozie-client")) as client:
        client.extractall(folder, [name for name in client.namelist() if name.endswith(".xsd")])
    (folder / "Validate.java").write_text(_VALIDATOR)
    program = [cluster.java_home / "bin/java", *java.LIGHT.split(), "Validate.java"]
    return run(*program, ",".join(schemas), *documents, cwd=folder).splitlines()


def run_shell_action(cluster, folder, argv):
    """Run ShellMain as a launcher does: with tokens, no ticket, and the site's settings in the action's own file.

    Returns the process, and the text that it captured or None.
    """
    action = {
        "oozie.shell.exec": argv[0],
        "oozie.shell.args.size": len(argv) - 1,
        **{f"oozie.shell.args.{number}": word for number, word in enumerate(argv[1:])},
        "oozie.shell.envs.size": 0,
        "oozie.shell.capture-output": "true",
    }
    write_xml(folder / "action.xml", _site_settings(cluster) | action)
    write_xml(folder / "launcher.xml", {})
    (folder / "container_tokens").write_bytes(token_file(cluster))
    captured = folder / "output.properties"
    launcher = [
        cluster.java_home / "bin/java",
        *java.options(cluster).split(),
        f"-Doozie.action.conf.xml={folder / 'action.xml'}",
        f"-Doozie.action.output.properties={captured}",
        "org.apache.oozie.action.hadoop.ShellMain",
    ]
    env = {
        "CLASSPATH": f"{jar('oozie-sharelib-oozie')}:{java.jar_path(cluster)}",
        "HADOOP_TOKEN_FILE_LOCATION": str(folder / "container_tokens"),
    }
    process = cluster.run(launcher, env=env, cwd=folder, timeout=600)
    return process, captured.read_text() if captured.exists() else None


def _site_settings(cluster):
    rows = (row for path in cluster.conf_dir.glob("*-site.xml") for row in ElementTree.parse(path).getroot())
    return {row.findtext("name"): row.findtext("value") for row in rows}


def token_file(cluster):
    _, for_rm = cluster.rest("POST", "/ws/v1/cluster/delegation-token", json={"renewer": "hadoop"})
    for_hdfs = cluster.webhdfs("GET", "/", "op=GETDELEGATIONTOKEN&renewer=hadoop&kind=HDFS_DELEGATION_TOKEN")
    tokens = {b"\2rm": json.loads(for_rm)["token"], b"\4hdfs": json.loads(for_hdfs)["Token"]["urlString"]}
    return b"HDTS\0\2" + b"".join(alias + urlsafe_b64decode(f"{token}==") for alias, token in tokens.items()) + b"\0"
