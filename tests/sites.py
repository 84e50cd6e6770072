"""A site is what a user has for running jobs: a folder with a profile, and the real command line."""

import json
import re
import subprocess
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.measuring import measure
from tests.testbed import processes, unavailable
from tests.testbed.hadoop.docker import THIN_IMAGE
from tests.testbed.kubernetes.control_plane import kubeconfig
from tests.testbed.kubernetes.images import pack_with_files
from tests.testbed.system import CHECKOUT, SYSTEM_PATH, TENSORFLOW, wait_for

YARNSUBMIT = [sys.executable, "-m", "yarnsubmit"]
SPECS = CHECKOUT / "specs"
UNTIL_GO = 'until [ -e "$SHARED/go" ]; do sleep 0.1; done'
# A crash exits with 1, as a failed job does, and a job's own traceback goes to stderr too. Ours either starts in the
# checkout or has a frame in the package, which need not be the first: `python -m` starts in <frozen runpy>.
_CHECKOUT = re.escape(str(CHECKOUT))
_OUR_TRACEBACK = re.compile(
    rf'Traceback \(most recent call last\):\n  File "{_CHECKOUT}|^  File "{_CHECKOUT}/yarnsubmit/', re.MULTILINE
)


def require_mount_namespace():
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
        unavailable("a small file system can be mounted only as root")


def tensorflow_path():
    folder = TENSORFLOW / "bin"
    if not (folder / "tensorboard").exists():
        unavailable("TensorFlow is not installed in .venv-tensorflow; `make test` does that")
    return f"{folder}:{SYSTEM_PATH}"


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def expect(self, code):
        assert self.code == code, f"exit {self.code}\n--- stdout\n{self.out}\n--- stderr\n{self.err}"
        assert not _OUR_TRACEBACK.search(self.err), f"yarnsubmit crashed\n--- stderr\n{self.err}"
        return self


def replicas(status):
    return {replica["name"]: (replica["state"], replica["exit_code"]) for replica in status["replicas"]}


def content_of(folder):
    """Map the relative path of each file in the folder to its text."""
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


class Site:
    """Jobs find the folder `shared` at $SHARED. Each test has its own, and its own job name."""

    image = None

    def __init__(self, folder, shared, env):
        self.folder, self.shared, self.env = folder, shared, env
        self.name = f"t{uuid.uuid4().hex[:10]}"
        self.profile = {
            "target": self.target,
            "env": {"PATH": SYSTEM_PATH},
            "volumes": {"shared": {"host_path": str(shared)}},
        }
        self.clients = []
        shared.mkdir(parents=True)
        shared.chmod(0o777)
        self.configure()

    def configure(self, **keys):
        self.profile = {key: value for key, value in (self.profile | keys).items() if value is not None}
        self.write("yarnsubmit.yaml", json.dumps({"default": "here", "profiles": {"here": self.profile}}))

    def write(self, name, text, mode=0o644):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(mode)
        return path

    def job(self, command=None, **keys):
        """Write a job file. A key whose value is None is left out."""
        env = {"SHARED": "${{ volumes.shared }}", "TEST_MARK": self.name, **keys.pop("env", {})}
        defaults = {"name": self.name, "image": self.image, "command": command, "env": env, "timeout": "10m"}
        defaults |= {"resources": {"memory": "256Mi"}, "volumes": {"shared": "/shared"}}
        return self.write("job.json", json.dumps({k: v for k, v in (defaults | keys).items() if v is not None}))

    def command(self, argv):
        return argv

    def start(self, *words, env=None, **options):
        argv = self.command([*YARNSUBMIT, *map(str, words)])
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        client = subprocess.Popen(argv, cwd=self.folder, env=env or self.env, **pipes | options)
        self.clients.append(client)
        return client

    def finish(self, client, timeout=420):
        out, err = client.communicate(timeout=timeout)
        return Result(client.returncode, out.decode(errors="replace"), err.decode(errors="replace"))

    def run(self, *words, env=None):
        return self.finish(self.start(*words, env=env))

    def measure(self, *words, program=YARNSUBMIT, **options):
        """Returns the stdout and the cost of a command that must succeed."""
        done, cost = measure([*program, *words], self.command, cwd=self.folder, env=self.env, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout, cost

    def submit(self, job, *words, code=0):
        """Returns the status."""
        return self.run("submit", job, "-o", "json", *words).expect(code).json

    def status(self, run=None):
        return self.run("status", run or self.name, "-o", "json").expect(0).json

    def wait(self, code, run=None):
        return self.run("wait", run or self.name, "-o", "json").expect(code).json

    def logs(self, *words):
        return self.run("logs", self.name, *words).expect(0).out

    def fetch(self, *words, run=None):
        """Fetch into a new folder, and return that folder. Returns None if there is nothing to fetch."""
        folder = self.folder / f"fetched-{len(self.clients)}"
        done = self.run("fetch", run or self.name, *words, "--to", folder)
        return folder if done.expect(6 if done.code else 0).code == 0 else None

    def await_files(self, *names):
        wait_for(f"{names} in the shared folder", lambda: all((self.shared / name).exists() for name in names), 300)

    def read(self, name):
        return (self.shared / name).read_text()

    def processes(self):
        """Return the process ids of this test's jobs, which all have TEST_MARK in their environment."""
        pids = (int(path.name) for path in Path("/proc").iterdir() if path.name.isdecimal())
        return [pid for pid in pids if f"TEST_MARK={self.name}" in processes.read(pid, "environ")]

    def await_nothing_left(self):
        """Wait until the job's processes have ended, without running a client."""
        wait_for("the job's processes to end", lambda: not self.processes(), 120)

    def close(self):
        for client in self.clients:
            client.kill()
            client.communicate()


class LocalSite(Site):
    target = "local"

    def __init__(self, folder):
        env = {"PATH": SYSTEM_PATH, "LANG": "C.UTF-8", "HOME": str(folder / "home")}
        super().__init__(folder, folder / "shared", env)

    def secret(self, value):
        return {"file": str(self.write("secret", value, 0o600))}

    def close(self):
        super().close()
        if self.processes():
            for run in self.run("list", "-o", "json").json:
                self.run("stop", run["name"])


class YarnSite(Site):
    target = "yarn"

    def __init__(self, folder, cluster):
        self.cluster = cluster
        self.image = THIN_IMAGE if cluster.docker and not cluster.secure else None
        super().__init__(folder, cluster.volumes / "rw" / uuid.uuid4().hex, cluster.login())
        if cluster.secure:
            principal = {"principal": "alice/_HOST@TEST", "keytab": f"file://{cluster.keytab('alice')}"}
            self.configure(ca_bundle=str(cluster.ca_bundle), kerberos=principal)

    def command(self, argv):
        return self.cluster.command(argv, self.folder)

    def use_own_user(self):
        """Run as a new user and return its name. A test of `prune` needs this, as that removes all old runs."""
        self.cluster.make_home(self.name)
        self.configure(user=self.name)
        return self.name

    def secret(self, value):
        self.cluster.hdfs_put(path := f"/user/alice/secrets/{self.name}", value, mode=0o600)
        return {"hdfs": path}

    def image_with(self, files):
        """The thin image, with these texts at these paths."""
        for path, text in files.items():
            self.write(f"image/root{path}", text)
        self.write("image/Dockerfile", f"FROM {THIN_IMAGE}\nCOPY root /\n")
        self.cluster.build_image(name := f"localhost/{self.name}:1", self.folder / "image")
        return name

    def apps(self, query=""):
        """Every application of this test, oldest first."""
        status, body = self.cluster.rest("GET", f"/ws/v1/cluster/apps?deSelects=resourceRequests{query}")
        assert status == 200, body
        found = (json.loads(body)["apps"] or {}).get("app", [])
        return sorted((app for app in found if self.name in app["name"]), key=lambda app: app["id"])

    def live_apps(self):
        return self.apps("&states=NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING")

    def await_nothing_left(self):
        wait_for("the application to end", lambda: not self.live_apps(), 240, pause=1)
        super().await_nothing_left()

    def service_exists(self, name):
        return self.cluster.rest("GET", f"/app/v1/services/{name}")[0] != 404

    def record_exists(self, name, user="alice"):
        record = f"{self.cluster.webhdfs_url}/webhdfs/v1/user/{user}/.yarnsubmit/runs/{name}"
        return self.cluster.rest("GET", f"{record}?op=LISTSTATUS", user=user)[0] != 404

    def master_pids(self, app_id):
        number = re.escape(app_id.removeprefix("application"))
        masters = self.cluster.processes("ServiceMaster")
        return [
            pid for pid in masters if re.search(rf"CONTAINER_ID=container\w*{number}_", processes.read(pid, "environ"))
        ]

    def close(self):
        super().close()
        if not (self.cluster.pid("rm1") or self.cluster.ha):  # the test has killed the only ResourceManager
            return
        for app in self.live_apps():
            self.cluster.rest("PUT", f"/ws/v1/cluster/apps/{app['id']}/state", json={"state": "KILLED"})


class KubernetesSite(Site):
    """A namespace of its own, at the `baseline` Pod Security level, and a login that has only our Role."""

    target = "kubernetes"
    image = THIN_IMAGE
    KINDS = ("jobs", "pods", "configmaps", "secrets", "services", "persistentvolumeclaims")

    def __init__(self, folder, cluster):
        self.cluster, self.namespace = cluster, f"team-{uuid.uuid4().hex[:10]}"
        self.token = cluster.make_namespace(self.namespace)
        env = {"PATH": SYSTEM_PATH, "LANG": "C.UTF-8", "HOME": str(folder), "KUBECONFIG": str(folder / "kubeconfig")}
        super().__init__(folder, cluster.claim_folder(self.namespace, "shared"), env)
        self.write("kubeconfig", json.dumps(kubeconfig(cluster, {"token": self.token}, self.namespace)), 0o600)
        self.configure(volumes={"shared": {"claim": "shared"}}, scratch={"storage_class": "shared"})
        self.claim("shared")

    def command(self, argv):
        return self.cluster.command(argv, self.folder)

    def image_with(self, files):
        name = f"localhost/{self.name}:1"
        self.cluster.load_images(pack_with_files(self.folder / "image", name, files))
        return name

    def path(self, plural, name=""):
        group = "apis/batch/v1" if plural == "jobs" else "api/v1"
        collection = f"/{group}/namespaces/{self.namespace}/{plural}"
        return f"{collection}/{name}" if name else collection

    def create(self, plural, name, **fields):
        """As the administrator, like the methods below."""
        return self.cluster.api("POST", self.path(plural), {"metadata": {"name": name}, **fields})

    def objects(self, plural, labels="app.kubernetes.io/managed-by=yarnsubmit"):
        return self.cluster.api("GET", f"{self.path(plural)}?labelSelector={labels}")["items"]

    def claim(self, name, storage_class="shared", access="ReadWriteMany"):
        """Returns its folder."""
        spec = {
            "storageClassName": storage_class,
            "accessModes": [access],
            "resources": {"requests": {"storage": "2Gi"}},
        }
        self.create("persistentvolumeclaims", name, spec=spec)
        return self.cluster.claim_folder(self.namespace, name)

    def secret(self, value):
        self.create("secrets", "keys", stringData={"api": value})
        return {"secret": "keys", "key": "api"}

    def await_nothing_left(self):
        def all_ended():
            jobs = [job["status"] for job in self.objects("jobs")]
            ended = all(job.get("conditions") for job in jobs)
            return ended and all(pod["status"]["phase"] in ("Succeeded", "Failed") for pod in self.objects("pods"))

        wait_for("the pods to end", all_ended, 240, pause=1)
        super().await_nothing_left()

    def close(self):
        """The empty namespace stays: deleting one costs the API server more than most tests do."""
        super().close()
        for plural in ("configmaps", "jobs", "pods", "persistentvolumeclaims"):
            self.cluster.rest("DELETE", self.path(plural), {"propagationPolicy": "Background"})


def on(*names):
    """Run a test on each of these sites."""
    sites = [pytest.param(name, marks=[] if name in ("local", "memory") else [pytest.mark.cluster]) for name in names]
    return pytest.mark.parametrize("site", sites, indirect=True)


YARN = ("yarn-3.4.2", "yarn-3.1.1", "yarn-docker")
everywhere = on("local", *YARN, "kubernetes")
# For what the runner alone decides: one site of each target.
on_each_target = on("local", "yarn-3.4.2", "kubernetes")
# The runner's part of the contract, which the in-memory target must pass too.
on_each_target_and_memory = on("memory", "local", "yarn-3.4.2", "kubernetes")
everywhere_and_memory = on("memory", "local", *YARN, "kubernetes")


@pytest.fixture
def site(request, tmp_path):
    name = getattr(request, "param", "local")
    if name == "memory":
        from tests.memory.site import MemorySite

        opened = MemorySite(tmp_path, request.getfixturevalue("monkeypatch"))
    elif name == "local":
        opened = LocalSite(tmp_path)
    else:
        kind = KubernetesSite if name == "kubernetes" else YarnSite
        opened = kind(tmp_path, request.getfixturevalue("clusters")(name))
    yield opened
    opened.close()
