"""Whole jobs, and the command line's refusals, on a cluster with Kerberos, TLS and two ResourceManagers."""

import json
import time
import uuid

import pytest

from tests.production.support import check_two_workers_with_artifacts, plain_service
from tests.sites import UNTIL_GO, on
from tests.testbed import processes
from tests.testbed.hadoop.docker import THIN_IMAGE
from tests.testbed.hadoop.layout import NODES
from tests.testbed.system import wait_for

pytest.importorskip("requests_kerberos")
pytestmark = on("yarn-secure")

ARRIVE = 'echo ran >> "$SHARED/worker-$YARNSUBMIT_INDEX"; '
TICKET_SECONDS = 10


@pytest.mark.exclusive
def test_a_quiet_job_with_no_environment_outlives_its_ticket_and_the_active_resource_manager(site):
    cluster, principal, keytab = site.cluster, f"alice/{site.name}@TEST", site.folder / "keytab"
    cluster.kadmin(f"addprinc -randkey -maxlife {TICKET_SECONDS}s {principal}", f"ktadd -k {keytab} {principal}")
    active, active_url = cluster.active_rm(), cluster.active_rm_url()
    site.configure(
        login={"principal": principal, "keytab": str(keytab)},
        # The active one first, so that the client has no cookie from the other, and needs a new ticket for it.
        resource_managers=sorted(cluster.rm_urls, key=lambda url: url != active_url),
        webhdfs=[cluster.webhdfs_url],
    )
    job = site.job(ARRIVE + UNTIL_GO, replicas=2)
    site.command = lambda argv: cluster.command(["env", "-i", *argv], site.folder)
    client = site.start("submit", job, "-q")
    site.await_files("worker-0", "worker-1")
    time.sleep(TICKET_SECONDS + 1)
    cluster.kill(active)
    assert cluster.active_rm() != active
    assert client.poll() is None
    (site.shared / "go").touch()

    result = site.finish(client).expect(0)
    assert (result.out, result.err) == ("", "")
    assert site.read("worker-0") == site.read("worker-1") == "ran\n"
    assert len(site.apps()) == 1


def test_with_docker_a_secret_reaches_both_workers_and_nobody_else(site):
    cluster, value = site.cluster, f"s3cret-{uuid.uuid4().hex}"
    site.configure(secrets={"key": site.secret(value)})
    command = 'test -e /.dockerenv && printf %s "$API_KEY" > "$SHARED/key-$YARNSUBMIT_INDEX"; ' + ARRIVE + UNTIL_GO
    job = site.job(command, image=THIN_IMAGE, replicas=2, secrets={"API_KEY": "key"})
    with (log := site.folder / "log").open("w") as stderr:
        client = site.start("submit", job, "--run-id", "r", "-o", "json", "--debug", stderr=stderr)
    site.await_files("worker-0", "worker-1")
    app_id = site.apps()[0]["id"]
    files = [path for node in NODES for path in (cluster.state / node / "logs" / app_id).glob("*/*")]
    assert {"serviceam-err.txt", "launch_container.sh", "stderr.txt"} <= {path.name for path in files}
    texts = {str(path): path.read_text(errors="replace") for path in files}
    (site.shared / "go").touch()
    assert client.wait(420) == 0, log.read_text()[-3000:]
    assert site.read("key-0") == site.read("key-1") == value

    name = f"{site.name}-r"
    record = f"/user/alice/.yarnsubmit/runs/{name}"
    listing = json.loads(cluster.webhdfs("GET", record, "op=LISTSTATUS"))["FileStatuses"]["FileStatus"]
    paths = [f"{record}/{row['pathSuffix']}" for row in listing]
    texts |= {path: cluster.hdfs_read(path) for path in [*paths, f"/user/alice/.yarn/services/{name}/{name}.json"]}
    texts |= {daemon: cluster.log(daemon) for daemon in (*cluster.rm_hosts, *NODES)}
    texts |= {"stdout": client.stdout.read().decode(), "stderr": log.read_text()}
    assert [where for where, text in texts.items() if value in text] == []

    for path, operation in ((record, "LISTSTATUS"), (f"{record}/1.attempt.json", "OPEN")):
        assert cluster.rest("GET", f"{cluster.webhdfs_url}/webhdfs/v1{path}?op={operation}", "bob")[0] == 403
    site.run("status", name, env=cluster.login("bob")).expect(6)


def test_with_kinit_alone_a_job_runs_and_another_is_stopped(site):
    site.configure(kerberos=None)
    job = site.job(f"echo waiting; {ARRIVE}{UNTIL_GO}", replicas=2, timeout=None)
    submitted = site.run("submit", job, "--run-id", "long", "--detach").expect(0)
    assert "the job may outlive its HDFS token, which ends after 7d" in submitted.err
    site.await_files("worker-0", "worker-1")
    status = site.status()
    assert (status["state"], [replica["state"] for replica in status["replicas"]]) == ("running", ["running"] * 2)
    assert site.logs().count("waiting") == 2
    assert site.run("stop", site.name, "-o", "json").expect(0).json["state"] == "stopped"
    site.await_nothing_left()
    check_two_workers_with_artifacts(site)


@pytest.mark.release
def test_with_kinit_alone_a_killed_replica_is_replaced(site):
    site.configure(kerberos=None)
    client = site.start("submit", site.job(ARRIVE + UNTIL_GO, replicas=2, restarts=1), "-o", "json")
    site.await_files("worker-0", "worker-1")
    processes.kill([pid for pid in site.processes() if "YARNSUBMIT_INDEX=1\0" in processes.read(pid, "environ")])
    wait_for("the restart", lambda: site.read("worker-0") == site.read("worker-1") == "ran\nran\n", 300)
    (site.shared / "go").touch()
    assert site.finish(client).expect(0).json["restarts"] == 1
    assert len(site.apps()) == 1


@pytest.mark.release
def test_with_kinit_alone_only_a_yarnfile_that_ends_is_accepted(site):
    site.configure(kerberos=None)
    endless = plain_service(site, "sleep 600", restart_policy="ALWAYS")
    assert "USER/_HOST@REALM" in site.run("submit", endless).expect(3).err
    assert site.submit(plain_service(site, "exit 3"), code=1)["reason"] == "main-0 exited with 3"


def no_ticket(site):
    site.env = site.cluster.env()


def ticket_in_a_cache_that_cron_is_not_told_of(site):
    del site.env["KRB5CCNAME"]


def expired_ticket(site):
    site.env = site.cluster.login(lifetime=2)
    time.sleep(3)


def wrong_keytab(site):
    site.configure(login={"principal": "alice@TEST", "keytab": str(site.cluster.keytab("bob"))})


def unknown_host_principal(site):
    site.configure(resource_managers=["https://localhost:8090"], login={"principal": "alice@TEST"})


def wrong_ca(site):
    site.configure(ca_bundle=None)


def dead_kdc(site):
    text = site.cluster.krb5_conf.read_text().replace("master.test", "127.0.0.1:1")
    site.env["KRB5_CONFIG"] = str(site.write("krb5.conf", text))


def headless_service_principal(site):
    site.configure(kerberos=site.profile["kerberos"] | {"principal": "alice@TEST"})


def absent_service_keytab(site):
    site.configure(kerberos=site.profile["kerberos"] | {"keytab": "hdfs:///user/alice/absent.keytab"})


MISTAKES = {
    no_ticket: (4, "there is no Kerberos ticket", "kinit"),
    ticket_in_a_cache_that_cron_is_not_told_of: (4, "there is no Kerberos ticket", "KRB5CCNAME"),
    expired_ticket: (4, "the Kerberos ticket has expired", "kinit"),
    wrong_keytab: (4, "has no key for alice@TEST", "login.principal"),
    unknown_host_principal: (4, "the KDC knows no principal HTTP/localhost", "host name"),
    wrong_ca: (4, "is not trusted", "set ca_bundle"),
    dead_kdc: (5, "the Kerberos KDC does not answer", "krb5.conf"),
    headless_service_principal: (3, "host", "_HOST"),
    absent_service_keytab: (6, "does not exist", "kerberos.keytab"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_submit_that_cannot_work_says_why_and_starts_nothing(site, mistake):
    code, cause, hint = MISTAKES[mistake]
    mistake(site)
    result = site.run("submit", site.job("true"), "--run-id", "r", "-q").expect(code)
    assert cause in result.err and hint in result.err and result.out == ""
    assert not site.record_exists(f"{site.name}-r") and not site.service_exists(f"{site.name}-r")
