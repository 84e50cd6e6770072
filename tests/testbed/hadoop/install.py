"""What a cluster needs from Debian, Maven and conda-forge. The jars and JDKs serve all clusters."""

import shutil

from tests.testbed import cgroups, maven
from tests.testbed.apt import apt_install
from tests.testbed.availability import Unavailable
from tests.testbed.hadoop import httpfs, knox, oozie_server
from tests.testbed.hadoop.layout import HADOOP, debian_jdk17
from tests.testbed.locks import lock
from tests.testbed.sandbox import require_namespaces
from tests.testbed.system import WORK, run, system_program

MODULES = (  # Maven resolves conflicts between versions by this order
    "yarn-services-api",
    "yarn-services-core",
    "yarn-server-resourcemanager",
    "yarn-server-nodemanager",
    "yarn-server-timelineservice",
    "yarn-client",
    "common",
    "hdfs",
    "hdfs-client",
    "mapreduce-client-hs",
)


def require(cluster):
    require_namespaces()
    if cluster.needs_java8 and not _has_jdk8(cluster) and not shutil.which("micromamba"):
        raise Unavailable("it needs micromamba to install JDK 8")
    if cluster.docker:
        cgroups.require_v1()
        if closed := [each for each in (WORK, *WORK.parents) if each.exists() and not each.stat().st_mode & 0o001]:
            raise Unavailable(f"its containers run as users who cannot enter {closed[0]}; set YARNSUBMIT_TESTBED")


def install(cluster):
    with lock("install"):
        apt_install(_missing_packages(cluster))
        _fetch_jars(cluster)
        if cluster.gateways:
            httpfs.install(cluster)
            knox.install()
        if cluster.oozie:
            oozie_server.install()
        if cluster.needs_java8 and not _has_jdk8(cluster):
            shutil.rmtree(cluster.java_home, ignore_errors=True)
            run("micromamba", "create", "-y", "-q", "-p", cluster.java_home, "-c", "conda-forge", "openjdk=8")
            (cluster.java_home / "installed").touch()


def _has_jdk8(cluster):
    return (cluster.java_home / "installed").exists()


def _missing_packages(cluster):
    programs = {"ip": "iproute2", "curl": "curl", "python3": "python3", "ps": "procps"}
    if cluster.secure:
        programs |= {"krb5kdc": "krb5-kdc", "kadmin.local": "krb5-admin-server", "kinit": "krb5-user"}
    if cluster.docker:
        programs |= {"dockerd": "docker.io"}
    missing = [package for program, package in programs.items() if not system_program(program)]
    if not debian_jdk17():
        missing.append("openjdk-17-jdk-headless")
    return missing


def _fetch_jars(cluster):
    modules = [f"{HADOOP}:hadoop-{module}:{cluster.version}" for module in MODULES]
    if cluster.version == "3.3.5":  # the parent POM of its two service modules was never published
        needed = [f"{HADOOP}:hadoop-registry:3.3.5", "io.swagger:swagger-annotations:1.5.4", "org.yaml:snakeyaml:1.33"]
        maven.fetch(cluster.jars, modules[2:] + needed, alone=modules[:2])
    else:
        maven.fetch(cluster.jars, modules)
