"""The command line of one installation, on a site that is set up for the files in `inputs`."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager, nullcontext

from tests.compat.releases import HERE, INPUTS
from tests.sites import Result
from tests.testbed.system import SYSTEM_PATH, wait_for


@contextmanager
def prepared(site):
    shutil.copytree(INPUTS, site.folder, dirs_exist_ok=True)
    shutil.copy(INPUTS / "tensorboard", site.shared)
    site.configure(env={"PATH": f"/shared:{site.shared}:{SYSTEM_PATH}"})
    if site.target == "kubernetes":
        site.configure(image=site.image)
    with _own_user(site) if site.target == "yarn" else nullcontext():
        yield site


@contextmanager
def _own_user(site):
    """The runs have fixed names and share one index, so each site on YARN needs a user of its own."""
    user, home, cluster = site.name, f"/user/{site.name}", site.cluster
    cluster.make_home(user)
    site.env = site.env | {"HADOOP_USER_NAME": user}
    site.configure(queue="default", scratch={"host_path": str(site.shared)})
    try:
        yield
    finally:
        _, body = cluster.rest("GET", f"/ws/v1/cluster/apps?user={user}&states=ACCEPTED,RUNNING")
        for app in (json.loads(body)["apps"] or {}).get("app", []):
            cluster.rest("PUT", f"/ws/v1/cluster/apps/{app['id']}/state", user, json={"state": "KILLED"})
        cluster.webhdfs("DELETE", home, "op=DELETE&recursive=true", cluster.superuser)


class Client:
    def __init__(self, site, python=sys.executable):
        self.site, self.python = site, str(python)

    def start(self, line, program=("-m", "yarnsubmit"), **options):
        words, variables = _split(line)
        argv = self.site.command([self.python, *program, *words])
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(argv, cwd=self.site.folder, env=self.site.env | variables, **pipes | options)
        self.site.clients.append(process)
        return process

    def run(self, line, **options):
        return self.site.finish(self.start(line, **options))

    def json(self, line, code=0):
        return self.run(f"{line} -o json").expect(code).json

    def await_running(self, run):
        wait_for(f"{run} to start", lambda: self.json(f"status {run}")["state"] != "pending", 300)


class QuickClient(Client):
    """Today's command line, with all commands in one process."""

    def __init__(self, site):
        super().__init__(site)
        self._process = self.start("", ["-I", str(HERE / "one_process.py")], stdin=subprocess.PIPE, stderr=None)

    def run(self, line):
        self._process.stdin.write(json.dumps(_split(line)).encode() + b"\n")
        self._process.stdin.flush()
        answer = self._process.stdout.readline()
        assert answer, f"`yarnsubmit {line}` crashed"
        return Result(*json.loads(answer))


def _split(line):
    """The words and the variables of a line. As in a shell, it may begin with variables."""
    words, variables = shlex.split(line), {}
    while words and re.match(r"[A-Z0-9_]+=", words[0]):
        name, _, value = words.pop(0).partition("=")
        variables[name] = value
    return words, variables
