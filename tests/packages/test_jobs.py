"""Jobs with `requirements`, through the real command line."""

import json
import random
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.packages.wheels import PASSWORD, wheel
from tests.sites import on
from tests.testbed import unavailable

VERSION = "{}.{}".format(*sys.version_info)
INSTALLING = "installing the job's packages"
UPLOADING = "uploading packages"
COMPILED = """
#include <Python.h>
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "compiled"};
PyMODINIT_FUNC PyInit_compiled(void) {
    PyObject *module = PyModule_Create(&definition);
    PyModule_AddIntConstant(module, "ANSWER", 42);
    return module;
}
"""
REPORT = """
import os, subprocess, sys
import by_pth, compiled, space.one, space.two
def main():
    child = subprocess.check_output([sys.executable, "-I", "-c", "import compiled; print(compiled.ANSWER)"], env={})
    with open(os.environ["SHARED"] + "/seen-" + os.environ["YARNSUBMIT_INDEX"], "a") as file:
        print(compiled.ANSWER, int(child), by_pth.NAME, space.one.NAME, space.two.NAME, file=file)
"""
# Unbuffered, a line takes two writes, and the lines of several replicas would mix.
SHOW_BASE = "PYTHONUNBUFFERED= python -c 'import base; print(base.VERSION)' >> \"$SHARED/seen\""


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    if not shutil.which("cc"):
        unavailable("there is no C compiler")
    path = tmp_path_factory.mktemp("compiled") / "compiled.so"
    argv = ["cc", "-shared", "-fPIC", "-DPy_LIMITED_API=0x03060000", f"-I{sysconfig.get_path('include')}", "-xc", "-"]
    subprocess.run([*argv, "-o", path], input=COMPILED.encode(), check=True)
    return path.read_bytes()


def use_python(site, **keys):
    """The nodes of the test clusters have this machine's Python, which need not be the one that runs the tests."""
    argv = ["/usr/bin/python3", "-c", "import sys; print('%d.%d' % sys.version_info[:2], end='')"]
    site.configure(python={"path": argv[0], "version": subprocess.check_output(argv, text=True)} | keys)


def plan_of(site, run):
    return json.loads(next((site.folder / "home").rglob(f"{site.name}-{run}/1.attempt.json")).read_text())["plan"]


@on("local", "yarn-3.4.2", "kubernetes", "yarn-3.1.1", "yarn-docker", "yarn-secure")
@pytest.mark.release_on("yarn-3.1.1", "yarn-docker", "yarn-secure")
def test_every_kind_of_package_works_in_each_replica(site, extension):
    links = site.folder / "links"
    platform = sysconfig.get_platform().replace("-", "_")
    wheel(links, "compiled", files={"compiled.abi3.so": extension}, tag=f"cp36-abi3-{platform}")
    wheel(links, "by-pth", files={"hidden.pth": "hidden\n", "hidden/by_pth.py": "NAME = 'pth'"})
    wheel(links, "space-one", files={"space/one.py": "NAME = 'one'"})
    wheel(links, "space-two", files={"space/two.py": "NAME = 'two'"})
    needs = ["compiled", "by-pth", "space-one", "space-two"]
    mine = wheel(site.folder, "report", requires=needs, files={"report.py": REPORT}, scripts="report = report:main")
    site.write("requirements.txt", f"--no-index\n-f links\n{mine.name}\n")
    use_python(site)
    call = "-c 'import report; report.main()'"
    command = f"report && python {call} && PYTHONPATH=x python3 {call}"
    job = site.job(command, requirements="requirements.txt", replicas=2)
    first = site.run("submit", job).expect(0).err
    assert site.read("seen-0") == site.read("seen-1") == "42 42 pth one two\n" * 3
    assert INSTALLING in first and UPLOADING in first

    second = site.run("submit", job, "--detach").expect(0).err
    assert INSTALLING not in second and UPLOADING not in second


@on("kubernetes")
def test_large_packages_need_only_read_write_once_storage_and_are_shared_until_pruned(site):
    def claims(kind):
        return site.objects("persistentvolumeclaims", f"yarnsubmit/kind={kind}")

    def cached():
        return claims("packages") + site.objects("configmaps", "yarnsubmit/kind=packages")

    def prune_as_if_long_unused():
        for item in cached():
            plural = "configmaps" if "binaryData" in item else "persistentvolumeclaims"
            item["metadata"]["annotations"]["yarnsubmit/last-used"] = "0"
            site.cluster.api("PUT", f"{site.path(plural)}/{item['metadata']['name']}", item)
        site.run("prune", "--older-than", "1d").expect(0)

    use_python(site)
    site.configure(scratch={"storage_class": "one-node"})
    large = wheel(site.folder, "base", files={"base.py": "VERSION = 9", "data": random.Random(0).randbytes(9 * 2**20)})
    small = wheel(site.folder, "base", "2.0")
    roles = {
        "worker": {"replicas": 2, "nodes": {"ssd_node": "true"}},
        "evaluator": {"nodes": {"gpu_node": "true"}},
        "ps": {"requirements": [small.name]},
    }
    command = f'{SHOW_BASE}; until [ "$(wc -l < "$SHARED/seen")" = 4 ]; do sleep 0.1; done'
    job = site.job(command, requirements=[large.name], roles=roles)
    status = site.submit(job, "--run-id", "first")
    assert sorted(site.read("seen").split()) == ["2.0", "9", "9", "9"]
    assert {replica["node"] for replica in status["replicas"]} == {"node1", "node2"}

    prune_as_if_long_unused()  # the first run still has them
    (site.shared / "seen").unlink()
    assert UPLOADING not in site.run("submit", job, "--run-id", "second").expect(0).err
    assert sorted(site.read("seen").split()) == ["2.0", "9", "9", "9"]
    assert "packages" not in site.run("volume", "list").expect(0).out

    for run in ("first", "second"):
        site.run("delete", f"{site.name}-{run}").expect(0)
    site.run("prune", "--older-than", "1s").expect(0)  # they were used within the last hour
    assert (len(cached()), claims("upload")) == (2, [])
    prune_as_if_long_unused()
    assert all(item["metadata"].get("deletionTimestamp") for item in cached())


@on("yarn-3.4.2")
@pytest.mark.release
def test_packages_on_hdfs_are_pruned_once_no_run_has_them(site):
    cluster, user = site.cluster, site.use_own_user()
    uploads = f"/user/{user}/.yarnsubmit/uploads"
    use_python(site)

    def archives():
        rows = json.loads(cluster.webhdfs("GET", uploads, "op=LISTSTATUS", user))["FileStatuses"]["FileStatus"]
        return [row["pathSuffix"] for row in rows if row["pathSuffix"].endswith(".tar.gz")]

    site.submit(site.job("python -c 'import base'", requirements=[wheel(site.folder, "base").name]))
    (archive,) = archives()
    cluster.webhdfs("PUT", f"{uploads}/{archive}", "op=SETTIMES&modificationtime=1000&accesstime=1000", user)
    site.run("prune", "--older-than", "1d").expect(0)
    assert archives() == [archive]
    site.run("delete", site.name).expect(0)
    site.run("prune", "--older-than", "1d").expect(0)
    assert archives() == []


def test_a_run_keeps_its_versions_and_shows_no_credentials(site, index):
    index.add("base", "1.0")
    use_python(site)
    later = {"name": "b", "command": f'{SHOW_BASE}; test -e "$SHARED/go"', "retries": 1}
    job = site.job(SHOW_BASE, requirements=[f"-i {index.url}", "base"], steps=[{"name": "a"}, later])
    site.run("validate", job).expect(0)
    printed = site.run("render", job).expect(0).out
    assert not index.requests

    printed += site.run("submit", job, "--run-id", "r").expect(1).err
    assert index.requests.count("/simple/base/") <= 2  # to resolve, and to install
    index.add("base", "2.0")
    index.requests.clear()
    assert "attaching" in site.run("submit", job, "--run-id", "r").expect(1).err
    (site.shared / "go").touch()
    site.submit(job, "--run-id", "r", "--rerun")
    assert not index.requests
    assert site.read("seen") == "1.0\n" * 4
    assert plan_of(site, "r")["steps"][1]["roles"][0]["packages"]["resolved"] == ["base==1.0"]
    assert PASSWORD not in printed
    stored = [path for path in (site.folder / "home/.local").rglob("*") if path.is_file()]
    assert stored
    assert not [path for path in stored if "bin" not in path.parts and PASSWORD.encode() in path.read_bytes()]

    site.submit(job, "--run-id", "new")
    assert site.read("seen").endswith("1.0\n2.0\n2.0\n")


def test_changed_requirements_are_a_conflict_and_a_rerun_installs_them(site):
    for version in ("1.0", "2.0"):
        wheel(site.folder / "links", "base", version)
    use_python(site)
    steps = [{"name": "a"}, {"name": "b", "command": f'{SHOW_BASE}; grep -q 2.0 "$SHARED/seen"'}]
    job = site.job(SHOW_BASE, requirements="requirements.txt", steps=steps)
    site.write("requirements.txt", "--no-index\n-f links\nbase==1.0\n")
    site.submit(job, "--run-id", "r", code=1)
    site.write("requirements.txt", "--no-index\n-f links\nbase==2.0\n")
    site.run("submit", job, "--run-id", "r").expect(6)
    assert "step a is kept" in site.run("submit", job, "--run-id", "r", "--rerun").expect(0).err
    assert site.read("seen") == "1.0\n1.0\n2.0\n"


def test_packages_lie_over_those_of_the_profiles_python(site):
    """The nodes' Python is a virtual environment here, which has `base`, `flow` and the command `flow`."""
    nodes = site.folder / "the node's python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", nodes], check=True)
    library = Path(nodes, f"lib/python{VERSION}/site-packages")
    site.write(library / "base.py", "VERSION = 'of the node'")
    site.write(library / "flow.py", "import base\ndef main(): print('site build', base.VERSION)")
    site.write(library / "flow-1.0.dist-info/entry_points.txt", "[console_scripts]\nflow = flow:main\n")
    wheel(site.folder / "links", "flow")
    wheel(site.folder / "links", "base", requires=["flow"])
    site.configure(python={"path": str(nodes / "bin/python"), "provided": ["flow==1.0"]})
    command = "python -c 'import flow; flow.main()'"
    steps = [
        {"name": "with", "command": f"{command}; flow; tr '\\0' '\\n' < /proc/$PPID/cmdline | head -1"},
        {"name": "without", "command": command, "requirements": []},
    ]
    site.submit(site.job(requirements=["--no-index", "-f links", "base"], steps=steps))
    first, second, agent, without = site.logs().splitlines()
    assert first == second == "[with] site build 1.0"
    assert without == "[without] site build of the node"
    assert agent.endswith("/python/bin/python3")


@pytest.mark.parametrize(
    ("python", "message"),
    [
        ({"path": sys.executable, "version": "3.9"}, f"for Python 3.9, but {sys.executable} is Python {VERSION} here"),
        ({"path": "/absent/python"}, "/absent/python does not run here"),
    ],
)
def test_another_python_fails_before_the_command(site, python, message):
    site.configure(python=python)
    job = site.job('touch "$SHARED/ran"', requirements=["--no-index", wheel(site.folder, "base").name])
    assert message in site.run("submit", job).expect(1).err
    assert not (site.shared / "ran").exists()


def test_requirements_that_cannot_be_resolved_start_nothing(site, index):
    index.add("app", requires=["base>=2"])
    index.add("base", "1.0")
    result = site.run("submit", site.job("true", requirements=["app"]), env=site.env | {"PIP_INDEX_URL": index.url})
    assert "depend on base>=2" in " ".join(result.expect(3).err.split())
    assert site.run("list", "-o", "json").json == []


def test_requirements_go_with_neither_an_environment_nor_an_entrypoint(site):
    job = site.job("true", requirements=["base"], environment="/opt/env")
    assert "cannot be added to an `environment`" in site.run("validate", job).expect(3).err
    job = site.job(image="example/train", requirements=["base"])
    assert "requirements cannot be set up before an image's ENTRYPOINT" in site.run("validate", job).expect(3).err


def test_init_notices_a_requirements_file(site):
    site.run("init", "without.yaml").expect(0)
    assert "\nrequirements:" not in (site.folder / "without.yaml").read_text()
    site.write("requirements.txt", f"--no-index\n{wheel(site.folder, 'base').name}\n")
    site.run("init").expect(0)
    assert "packages/layer.py" in site.run("render", "job.yaml").expect(0).out
