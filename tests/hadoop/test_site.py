import subprocess
import sys
from pathlib import Path

import pytest

from tests.hadoop.files import write_conf
from yarnsubmit.clients.hadoop.conf import login_name
from yarnsubmit.clients.hadoop.connection import Hadoop
from yarnsubmit.clients.hadoop.settings import HadoopSettings
from yarnsubmit.clients.hadoop.site import find_site
from yarnsubmit.clients.hadoop.urls import base_url, cluster_api
from yarnsubmit.errors import InvalidError

CORPUS = Path(__file__).parents[3] / "shared/corpus/hadoop-conf"
RM, NN = "yarn.resourcemanager", "dfs.namenode"
HA = {f"{RM}.ha.enabled": "true", f"{RM}.ha.rm-ids": " a,\n b "}
NAMESERVICE = {"fs.defaultFS": "hdfs://ns", "dfs.nameservices": "other,ns", "dfs.ha.namenodes.ns": "x,y"}


def site(environ, **settings):
    return find_site(HadoopSettings(**settings), environ)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({f"{RM}.hostname": "rm"}, ["http://rm:8088"]),
        ({f"{RM}.address": "rm:8032"}, ["http://rm:8088"]),
        ({f"{RM}.hostname": "rm", f"{RM}.webapp.address": "0.0.0.0:18088"}, ["http://rm:18088"]),
        ({f"{RM}.webapp.address": "[::1]:1"}, ["http://[::1]:1"]),
        ({f"{RM}.webapp.address": "rm:8088", "yarn.http.policy": "HTTPS_ONLY"}, ["https://rm:8090"]),
        ({f"{RM}.webapp.https.address": "rm:1234", "yarn.http.policy": "HTTPS_ONLY"}, ["https://rm:1234"]),
        ({**HA, f"{RM}.hostname.a": "one", f"{RM}.webapp.address.b": "two:1"}, ["http://one:8088", "http://two:1"]),
        ({f"{RM}.webapp.address.rm102": "one:1", f"{RM}.hostname.rm103": "two"}, ["http://two:8088", "http://one:1"]),
        ({f"{RM}.hostname": "rm", f"{RM}.ha.rm-ids": "a", f"{RM}.hostname.a": "unused"}, ["http://rm:8088"]),
    ],
)
def test_resource_managers(tmp_path, values, expected):
    found = site(write_conf(tmp_path, values))
    assert list(found.resource_managers) == list(found.services_api) == expected


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({}, f"{RM}.hostname"),
        ({f"{RM}.webapp.address": "0.0.0.0:8088"}, f"{RM}.hostname"),
        ({**HA, f"{RM}.hostname.a": "one"}, f"{RM}.hostname.b"),
        ({f"{RM}.hostname": "${master.host}"}, "master.host"),
        ({f"{RM}.webapp.address": "rm:http"}, f"{RM}.webapp.address"),
    ],
)
def test_a_missing_resource_manager_fails_only_on_connecting(tmp_path, values, named):
    found = site(write_conf(tmp_path, values))
    with pytest.raises(InvalidError, match=f"{named}.*--rm.*resource_managers.*HADOOP_CONF_DIR"):
        Hadoop(found, HadoopSettings(), {})


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"fs.default.name": "hdfs://nn:8020/"}, ["http://nn:9870"]),
        ({"fs.defaultFS": "hdfs://nn", f"{NN}.http-address": "0.0.0.0:50070"}, ["http://nn:50070"]),
        ({"fs.defaultFS": "hdfs://nn", "dfs.http.policy": "HTTPS_ONLY"}, ["https://nn:9871"]),
        ({"fs.defaultFS": "swebhdfs://nn:14000"}, ["https://nn:14000"]),
        ({"fs.defaultFS": "hdfs://nn", "dfs.webhdfs.enabled": "false"}, ["http://nn:9870"]),  # Hadoop 3 ignores it
        ({"fs.defaultFS": "hdfs://router:8888"}, ["http://router:50071"]),
        (
            {
                **NAMESERVICE,
                f"{NN}.rpc-address.ns.x": "one:20010",
                f"{NN}.rpc-address.ns.y": "two:20010",
                "dfs.federation.router.rpc-address": "0.0.0.0:20010",
                "dfs.http.policy": "HTTPS_ONLY",
            },
            ["https://one:50072", "https://two:50072"],
        ),
        ({"fs.defaultFS": "viewfs://all", "fs.viewfs.mounttable.all.link./user": "hdfs://nn/u"}, ["http://nn:9870"]),
        (
            {**NAMESERVICE, f"{NN}.rpc-address.ns.x": "one:8020", f"{NN}.http-address.ns.y": "two:1"},
            ["http://one:9870", "http://two:1"],
        ),
        (
            {"fs.defaultFS": "hdfs://nn:1", f"{NN}.rpc-address.ns": "nn:1", f"{NN}.http-address.ns": "nn:2"},
            ["http://nn:2"],
        ),
    ],
)
def test_name_nodes(tmp_path, values, expected):
    assert list(site(write_conf(tmp_path, values)).webhdfs) == expected


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({}, "fs.defaultFS is not set"),
        ({"fs.defaultFS": "viewfs://all"}, "fs.defaultFS is viewfs://all"),
        ({"fs.defaultFS": "hdfs://ns", "dfs.nameservices": "ns"}, "dfs.ha.namenodes.ns"),
        (NAMESERVICE, f"{NN}.http-address.ns.x"),
    ],
)
def test_why_there_is_no_webhdfs(tmp_path, values, named):
    found = site(write_conf(tmp_path, values))
    assert found.webhdfs == ()
    assert named in found.webhdfs_missing


@pytest.mark.parametrize(
    ("method", "kerberos"), [(" Kerberos ", True), ("SIMPLE", False), ("", False), ("kerbros", None), ("custom", None)]
)
def test_an_unknown_authentication_method_is_not_taken_for_simple(tmp_path, method, kerberos):
    assert site(write_conf(tmp_path, {"hadoop.security.authentication": method})).kerberos is kerberos


def test_the_configuration_of_another_cluster_is_left_out(tmp_path):
    environ = write_conf(
        tmp_path,
        {
            f"{RM}.hostname": "rm.example.com",
            "fs.defaultFS": "hdfs://nn",
            "hadoop.security.authentication": "KERBEROS",
            "yarn.log.server.url": "http://history:19888/jobhistory/logs",
            "yarn.nm.liveness-monitor.expiry-interval-ms": 1500,
        },
    )
    same = site(environ, resource_managers=["http://rm:8088/cluster"])
    assert (same.webhdfs, same.history_server) == (("http://nn:9870",), "http://history:19888")
    assert (same.kerberos, same.node_expiry) == (True, 1.5)
    for url in ("http://elsewhere:8088", "http://rm.example.com:18088"):
        other = site(environ, resource_managers=[url])
        assert (other.webhdfs, other.history_server, other.kerberos, other.node_expiry) == ((), None, None, 600)
        assert "another cluster" in other.webhdfs_missing


def test_the_user_name_is_chosen_in_order():
    environ = {"HADOOP_USER_NAME": "env"}
    assert site(environ, user="given", login={"principal": "etl@X"}).user == "given"
    assert site(environ, login={"principal": "etl/host@X"}).user == "etl"
    assert site(environ).user == "env"
    assert site({}).user == login_name({})


@pytest.mark.parametrize(
    ("pasted", "base"),
    [
        ("rm:8088", "http://rm:8088"),
        ("HTTP://RM:8088/cluster/app/application_1_0001?x#y", "http://rm:8088"),
        ("https://rm/ws/v1/cluster/", "https://rm"),
        ("http://nn:9870/webhdfs/v1/", "http://nn:9870"),
        ("https://gw/gateway/cluster/resourcemanager/v1", "https://gw/gateway/cluster/resourcemanager"),
        ("https://gw/gateway/default/webhdfs", "https://gw/gateway/default"),
        ("https://gw/gateway/default/jobhistory", "https://gw/gateway/default/jobhistory"),
    ],
)
def test_pasted_urls(pasted, base):
    assert base_url(pasted, "key") == base


@pytest.mark.parametrize("url", ["ftp://rm", "http://", "http://rm:x", "http://[", "http://a b", "http://u:hunter2@rm"])
def test_unusable_urls(url):
    with pytest.raises(InvalidError, match="in key") as raised:
        base_url(url, "key")
    assert "hunter2" not in str(raised.value)


def test_knox_has_its_own_path_for_the_cluster_api():
    assert cluster_api("https://gw/gateway/x/resourcemanager") == "https://gw/gateway/x/resourcemanager/v1/cluster"
    assert cluster_api("http://resourcemanager") == "http://resourcemanager/ws/v1/cluster"


@pytest.mark.parametrize(("module", "heavy"), [("site", "requests"), ("connection", "gssapi")])
def test_heavy_libraries_are_not_imported_early(module, heavy):
    code = f"import sys, yarnsubmit.clients.hadoop.{module}; sys.exit({heavy!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus of real configurations is not here")
@pytest.mark.parametrize(
    ("folder", "managers", "webhdfs", "kerberos"),
    [
        ("hostname-only", ["http://master.example.com:8088"], ["http://master.example.com:9870"], False),
        ("kerberos-spnego", ["http://master.example.com:8088"], ["http://master.example.com:9870"], True),
        ("kerberos-no-rm-address", [], ["https://hostname:50470"], True),
        ("nested-configuration", ["http://host1.example.com:8088"], ["http://host1.example.com:50070"], False),
        ("submarine-ha-kerberos-vars", [f"http://yarn_resource_manager_hosts{n}_replace:8088" for n in "12"], [], True),
    ],
)
def test_real_configurations(folder, managers, webhdfs, kerberos):
    found = site({"HADOOP_CONF_DIR": str(CORPUS / folder)})
    assert (list(found.resource_managers), list(found.webhdfs), found.kerberos) == (managers, webhdfs, kerberos)
