"""What other sites' settings make the servers answer. The replies are real ones, unless a test says otherwise."""

import subprocess

import pytest

from tests.hadoop.fake_hdfs import FakeHdfs
from tests.hadoop.fake_yarn import Client, Yarn, app
from tests.hadoop.files import indexed_file, write_conf
from tests.hadoop.servers import APP_ID, INFO, Answer, Clock, connect, in_turn, java_error
from yarnsubmit.agent.hdfs_errors import Unavailable
from yarnsubmit.agent.webhdfs import WebHdfs as AgentHdfs
from yarnsubmit.clients.hadoop.application import Application
from yarnsubmit.clients.hadoop.containers import ContainerRef
from yarnsubmit.clients.hadoop.settings import HadoopSettings
from yarnsubmit.clients.hadoop.site import find_site
from yarnsubmit.errors import InvalidError, RefusedError, UnreachableError
from yarnsubmit.model.plan import Placement, Request, Role, Step
from yarnsubmit.targets.doctor import check
from yarnsubmit.targets.yarn.doctor import Doctor
from yarnsubmit.targets.yarn.launch.nodes import Nodes
from yarnsubmit.targets.yarn.paths import HdfsPaths

OBSERVER = java_error(
    403, "ObserverRetryOnActiveException", "Operation category WRITE is not supported in state observer."
)


def answering(yarn, leaf, answer):
    return lambda seen: answer if seen.path.endswith(leaf) else yarn(seen)


@pytest.fixture
def observer_and_active(serve):
    observer, active = FakeHdfs(serve), FakeHdfs(serve)
    observer.fault = lambda seen, carry_out: carry_out() if seen.method == "GET" else OBSERVER
    observer.put("/d/record", b"old")
    active.put("/d/record", b"new")
    return observer, active, [observer.name_node.url, active.name_node.url]


def test_neither_the_client_nor_the_agent_reads_from_an_observer(observer_and_active, dead_url):
    observer, active, addresses = observer_and_active
    assert connect(dead_url, webhdfs=addresses).hdfs.read("/d/record") == b"new"
    assert connect(dead_url, webhdfs=addresses).hdfs.create_once("/d/outcome", b"{}")
    assert AgentHdfs({"webhdfs": addresses, "user": "alice"}).read("/d/record") == b"new"
    assert "/d/outcome" in active.files and not observer.name_node.count("GET")


def test_an_active_name_node_that_has_become_an_observer_is_noticed(observer_and_active, dead_url):
    observer, _, addresses = observer_and_active
    as_observer, observer.fault = observer.fault, lambda _, carry_out: carry_out()
    hdfs = connect(dead_url, webhdfs=addresses, clock=(clock := Clock())).hdfs
    assert hdfs.read("/d/record") == b"old"
    observer.fault = as_observer
    clock.now += 31
    assert hdfs.read("/d/record") == b"new"


def test_a_data_node_that_has_asked_a_stale_observer_is_asked_again(serve, dead_url):
    hdfs, unknown = FakeHdfs(serve), java_error(403, "InvalidToken", "Token for real user: , can't be found in cache")
    hdfs.put("/d/record", b"new")
    hdfs.data_node.answer = in_turn(unknown, unknown, Answer(200, b"new"))
    with pytest.raises(Unavailable):
        AgentHdfs({"webhdfs": [hdfs.name_node.url], "user": "alice"}).read("/d/record")
    assert connect(dead_url, webhdfs=[hdfs.name_node.url]).hdfs.read("/d/record") == b"new"


@pytest.mark.parametrize(
    "diagnostics",
    [  # the first two are from Hadoop's source
        "Application submission have been rejected by a mapping rule. Please see the logs for details",
        f"Failed to place application {APP_ID} in a queue and submit context queue is null or empty",
        f"Failed to submit {APP_ID} to YARN : Reject application {APP_ID} submitted by user bob application rejected "
        "by placement rules.",
        "File does not exist: /user/alice/.yarnsubmit/uploads/a.pyz",
    ],
)
def test_a_refusal_that_comes_as_http_500_is_final(serve, tmp_path, diagnostics):
    rm = serve(answering(Yarn(app("ACCEPTED")), "/services", Answer(500, {"diagnostics": diagnostics})))
    with pytest.raises(RefusedError) as refusal:
        Client(tmp_path, rm.url).submit()
    assert diagnostics in str(refusal.value)
    assert sum(seen.method == "POST" and seen.path.endswith("/services") for seen in rm.seen) == 1


def test_a_resource_manager_that_allows_only_reads_is_named(serve, tmp_path):
    """Dataproc's reply was not seen, so this is the status that HTTP has for it."""
    rm = serve(answering(Yarn(), "/new-application", Answer(405, "Method Not Allowed")))
    with pytest.raises(RefusedError, match="methods-allowed"):
        Client(tmp_path, rm.url).submit()


def yarn_with_gpus(gpus):
    resources = {"resourceInformation": [{"name": "yarn.io/gpu", "value": gpus}]}
    maximum = {"maximum-resource-capability": {"memory": 16384, "vCores": 16, "resourceInformations": resources}}
    return answering(Yarn(), "/new-application", Answer(200, maximum))


def test_a_resource_that_no_live_node_has_may_come_back(serve, tmp_path):
    rm = serve(yarn_with_gpus(0))
    with pytest.raises(UnreachableError, match="no node with GPUs is up"):
        Client(tmp_path, rm.url, resources={"gpus": 1}).submit()


@pytest.mark.parametrize(("gpus", "state"), [(4, "ok"), (0, "warning"), (2**63 - 1, "unknown")])
def test_doctor_gives_no_limit_for_gpus_until_the_resource_manager_has_counted_them(serve, gpus, state):
    rm = serve(yarn_with_gpus(gpus))
    doctor = Doctor(profile=None, connect=lambda: connect(rm.url), plan=None, environ={})
    assert check("gpus", doctor._gpus).state == state


def test_a_partition_that_no_queue_may_use_is_refused_although_no_queue_is_named(serve):
    scheduler = {"schedulerInfo": {"queues": {"queue": [{"queueName": "default", "nodeLabels": ["ssd"]}]}}}
    rm = serve(Answer(200, {**INFO.body, "scheduler": scheduler, "nodeLabelInfo": {"name": "gpu"}}))
    role = Role(name="worker", request=Request(memory=256), placement=Placement(partition="gpu"))
    with pytest.raises(RefusedError, match="which no queue may use"):
        Nodes(connect(rm.url).rm).admit(Step(roles=(role,)))


@pytest.mark.parametrize("default_fs", ["s3a://bucket", "abfs://c@a.example.com", "gs://bucket", "ofs://ozone"])
def test_files_are_refused_before_the_post_where_yarn_could_not_fetch_them(serve, tmp_path, default_fs):
    yarn, hdfs = Yarn(), FakeHdfs(serve)
    environ = write_conf(tmp_path, {"fs.defaultFS": default_fs})
    client = Client(tmp_path, serve(yarn).url, environ=environ, webhdfs=hdfs.name_node.url, replicas=2)
    with pytest.raises(RefusedError, match=f"only from fs.defaultFS, which is {default_fs}"):
        client.submit()
    assert yarn.posts == 0


def paths(environ, **settings):
    return HdfsPaths.guessed(find_site(HadoopSettings(user="alice", **settings), environ), has_principal=False)


def test_yarn_is_given_paths_in_the_view(tmp_path):
    links = {"link./user": "hdfs://a/home", "link./data": "hdfs://b/data", "link./data/new": "hdfs://a/new"}
    links["link./old"] = "hdfs://a/data"
    conf = {"fs.defaultFS": "viewfs:///"} | {f"fs.viewfs.mounttable.default.{key}": url for key, url in links.items()}
    in_view = paths(write_conf(tmp_path, conf)).for_yarn
    assert in_view("/home/alice/x") == "/user/alice/x"
    assert in_view("hdfs:///data/x") == "/old/x"
    assert in_view("hdfs://b/data/x") == "/data/x"
    assert in_view("viewfs:///data/x") == "viewfs:///data/x"
    for hidden in ("/homework", "hdfs://b/data/new/x"):
        with pytest.raises(InvalidError, match="has no link to"):
            in_view(hidden)


@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_the_agent_gets_the_ca_that_the_client_uses(certificate, tmp_path, variable):
    (tmp_path / "ca.pem").write_bytes(certificate.read_bytes())
    subprocess.run(["openssl", "rehash", tmp_path], check=True)
    for bundle in (certificate, tmp_path):
        assert paths({variable: str(bundle)}, webhdfs=["https://nn:9871"]).certificates[1] == certificate.read_bytes()


@pytest.mark.parametrize(
    ("folder", "values"),
    [
        ("/tmp/logs/alice/bucket-logs-ifile/0016", {}),
        (
            "/app-logs/alice/indexed",
            {"yarn.log-aggregation.file-formats": "I,TFile", "yarn.log-aggregation.I.remote-app-log-dir": "/app-logs"},
        ),
    ],
)
def test_indexed_files_are_found_and_name_their_master(serve, tmp_path, folder, values):
    hdfs, containers = FakeHdfs(serve), [f"container_e03_1798177747693_0016_01_00000{n}" for n in (1, 2)]
    for node, container in zip(("node2", "node1"), containers, strict=True):
        content = indexed_file([(container, "stdout.txt", node.encode())], "gz", APP_ID)
        hdfs.put(f"{folder}/{APP_ID}/{node}_8041", content)
    logs = connect(serve(INFO).url, webhdfs=[hdfs.name_node.url], environ=write_conf(tmp_path, values)).logs
    assert b"".join(logs.read(ContainerRef(APP_ID, containers[1]), "stdout.txt")) == b"node1"
    assert logs.archived_master(APP_ID)[0].container_id == containers[0]


def test_an_applications_real_lifetime_and_queue():
    timeout = {"type": "LIFETIME", "expiryTime": "2026-12-29T10:27:49.167+0000", "remainingTimeInSeconds": 488}
    report = Application.parse({"queue": "root.a.ml", "startedTime": 1798539469168, "timeouts": {"timeout": [timeout]}})
    assert report.lifetime == 600
    names = ("ml", "a.ml", "root.a.ml", "l", "root.ml")
    assert [name for name in names if report.is_in_queue(name)] == ["ml", "a.ml", "root.a.ml"]
