"""From an empty folder to a cluster that takes jobs."""

import os
import shutil
from pathlib import Path

from tests.testbed.hadoop import (
    class_archive,
    docker,
    httpfs,
    install,
    kerberos,
    knox,
    labels,
    launchers,
    network,
    oozie_server,
    site,
)
from tests.testbed.hadoop.layout import NODES, USERS
from tests.testbed.system import ClusterError, wait_for


def up(cluster):
    down(cluster)  # whatever is left of one that died
    umask = os.umask(0o022)  # containers run as other users
    try:
        install.install(cluster)
        _write_files(cluster)
        _boot(cluster)
        class_archive.ensure(cluster)
        (cluster.state / "ready").touch()
    except BaseException:
        down(cluster)
        raise
    finally:
        os.umask(umask)


def down(cluster):
    (cluster.state / "ready").unlink(missing_ok=True)
    cluster.sandbox.stop()


def is_up(cluster):
    return (cluster.state / "ready").exists() and cluster.sandbox.holder() is not None


def repair(cluster):
    for daemon in cluster.daemons:
        cluster.start(daemon)
    _wait_for_hdfs(cluster)
    _wait_for_yarn(cluster)
    _wait_for_other_servers(cluster)
    _wait(cluster, "the largest container", lambda: _has_counted_gpus(cluster))


def _write_files(cluster):
    if cluster.state.exists():
        shutil.rmtree(cluster.state)
    for folder in ("log", "pid", "tickets", "volumes/ro", "volumes/rw", *(f"home/{user}" for user in USERS)):
        (cluster.state / folder).mkdir(parents=True)
    for volume in cluster.volumes.iterdir():
        volume.chmod(0o1777)
    site.write(cluster)
    network.write_etc(cluster)
    kerberos.write_conf(cluster)
    launchers.write(cluster)
    if cluster.secure:
        kerberos.write_secrets(cluster)
    if cluster.docker:
        docker.write_files(cluster)
    if cluster.gateways:
        httpfs.write_files(cluster)
        knox.write_files(cluster)
    if cluster.oozie:
        oozie_server.write_files(cluster)


def _boot(cluster):
    if cluster.docker:
        cluster.sandbox.cgroups.create(cluster.name)
        # By default all its daemons and containers together would get what one process of a busy machine gets.
        (cluster.sandbox.cgroups.folders()[0] / "cpu.shares").write_text("8192")
    cluster.sandbox.start(network.setup_commands(cluster), docker.setup_commands() if cluster.docker else [])
    if cluster.secure:
        cluster.start("kdc")
    if cluster.docker:
        _start_docker(cluster)
    cluster.run_inside("daemons/namenode", "-format")
    for daemon in list(cluster.name_node_hosts)[1:]:
        shutil.copytree(cluster.state / "namenode", cluster.state / daemon)
    for daemon in cluster.daemons:
        if daemon not in ("history", "oozie"):  # these need their folders in HDFS
            cluster.start(daemon)
    if cluster.fair:  # after a restart, the ids of containers have an epoch
        _wait(cluster, "the ResourceManager", lambda: "Transitioned to active state" in cluster.log("rm1"))
        cluster.kill("rm1")
        cluster.start("rm1")
    _wait_for_hdfs(cluster)
    _make_hdfs_folders(cluster)
    if cluster.oozie:
        oozie_server.upload_launcher(cluster)
    repair(cluster)
    if cluster.labelled:
        labels.apply(cluster)


def _start_docker(cluster):
    image = docker.pack_thin_image(cluster)
    for node in NODES:
        client = docker.client(cluster, node)
        cluster.start(f"{node}-containerd")
        _wait(cluster, "containerd", Path(f"/proc/{cluster.sandbox.init()}/root/run/{node}/containerd.sock").exists)
        cluster.start(f"{node}-docker")
        _wait(cluster, "dockerd", lambda client=client: cluster.run([client, "ps"]).returncode == 0)
        cluster.run([client, "import", image, docker.THIN_IMAGE], check=True)


def _make_hdfs_folders(cluster):
    folders = [("/tmp", "root", 1777), ("/tmp/hadoop-root/.yarn/services", "root", 1777)]
    for path, owner, mode in [*folders, *((f"/user/{user}", user, 755) for user in ("root", *USERS))]:
        cluster.webhdfs("PUT", path, f"op=MKDIRS&permission={mode}", cluster.superuser)
        cluster.webhdfs("PUT", path, f"op=SETOWNER&owner={owner}", cluster.superuser)


def _wait_for_hdfs(cluster):
    if cluster.gateways:
        _assign_name_nodes(cluster)
    _wait_for_text(cluster, f"{cluster.webhdfs_url}/jmx?qry=*:name=FSNamesystemState,*", '"NumLiveDataNodes" : 1')
    _wait_for_text(cluster, f"{cluster.webhdfs_url}/jmx?qry=*:name=FSNamesystemState,*", '"Operational"')


def _assign_name_nodes(cluster):
    """Each of several NameNodes starts as a standby. The active one must step down before another takes over."""
    for daemon, state in (("namenode2", "standby"), ("namenode", "active"), ("observer", "observer")):
        url = f"{cluster.name_node_url(daemon)}/jmx?qry=*:name=NameNodeStatus,*"
        _wait_for_text(cluster, url, '"State"')
        if f'"{state}"' not in cluster.rest("GET", url, cluster.superuser)[1]:
            _wait_for_text(
                cluster, f"{cluster.name_node_url(daemon)}/jmx?qry=*:name=FSNamesystemState,*", "Operational"
            )
            cluster.make_name_node(daemon, state)


def _wait_for_other_servers(cluster):
    if cluster.gateways:
        _wait_for_text(cluster, f"{httpfs.URL}/webhdfs/v1/?op=GETFILESTATUS", "DIRECTORY")
        _wait(cluster, "Knox", lambda: cluster.rest("GET", f"{knox.URL}/webhdfs/v1/?op=GETFILESTATUS")[0] == 401)
    if cluster.oozie:
        _wait_for_text(cluster, f"{oozie_server.URL}/v2/admin/status", "NORMAL")


def _wait_for_yarn(cluster):
    for url in cluster.rm_urls:
        _wait_for_text(cluster, f"{url}/ws/v1/cluster/info", "haState")
    for node in NODES:  # the RM goes on listing a dead node for a while
        _wait_for_text(cluster, f"{cluster.node_url(node)}/ws/v1/node/info", "nodeHealthy")
    cluster.wait_for_nodes()
    _wait_for_text(cluster, f"{cluster.history_url}/ws/v1/history/info", "startedOn")


def _has_counted_gpus(cluster):
    """For ten seconds after it has started, a ResourceManager allows a container any number of them."""
    status, text = cluster.rest("POST", "/ws/v1/cluster/apps/new-application")
    return status == 200 and f'"value":{2**63 - 1}' not in text


def _wait_for_text(cluster, url, text):
    _wait(cluster, url, lambda: text in cluster.rest("GET", url, cluster.superuser)[1])


def _wait(cluster, what, ready):
    """Give up at once if a daemon has died."""

    def ready_or_broken():
        if ready():
            return True
        for record in (cluster.state / "pid").iterdir():
            if not cluster.pid(record.name):
                raise ClusterError(f"{record.name} of {cluster.name} exited:\n{cluster.log(record.name)[-4000:]}")
        return False

    wait_for(what, ready_or_broken, 600, pause=1)
