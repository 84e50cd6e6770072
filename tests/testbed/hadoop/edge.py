"""Running clients on a cluster's edge node."""

import os
import subprocess
import tempfile

from tests.testbed.hadoop import kerberos
from tests.testbed.hadoop.layout import Layout
from tests.testbed.system import SYSTEM_PATH, checked


class Edge(Layout):
    def env(self, user="alice"):
        """A clean environment. On a secure cluster it holds no ticket: see `login`."""
        env = {
            "PATH": f"{self.hadoop_home}/bin:{SYSTEM_PATH}",
            "HOME": str(self.state / "home" / user),
            "LANG": "C.UTF-8",
            "HADOOP_CONF_DIR": str(self.conf_dir),
            "KRB5_CONFIG": str(self.krb5_conf),
        }
        return env if self.secure else env | {"HADOOP_USER_NAME": user}

    def login(self, user="alice", lifetime=None):
        """`env(user)`, with a new ticket in a cache of its own if the cluster is secure. `lifetime` is in seconds."""
        if not self.secure:
            return self.env(user)
        env = self.env(user) | {"KRB5CCNAME": f"FILE:{tempfile.mkdtemp(dir=self.state / 'tickets')}/cache"}
        limit = ["-l", f"{lifetime}s"] if lifetime else []
        principal = "hadoop/master.test" if user == "hadoop" else user
        self.run(["kinit", *limit, "-kt", self.keytab(user), principal], env=env, check=True)
        return env

    def kadmin(self, *requests):
        """Run kadmin.local commands, such as `addprinc -randkey -maxlife 10s carol`, and return their output."""
        return kerberos.kadmin(self, *requests)

    def command(self, argv, cwd=None):
        """The command that runs `argv` on the edge node. It becomes `argv` without a fork."""
        return self.sandbox.on_edge(argv, cwd)

    def popen(self, argv, env=None, cwd=None, **options):
        options.setdefault("text", True)
        return subprocess.Popen(self.command(argv, cwd), env=self.env() if env is None else env, **options)

    def send_signal(self, process, number):
        os.kill(process.pid, number)

    def run(self, argv, env=None, cwd=None, timeout=300, check=False, **options):
        options.setdefault("text", True)
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        env = self.env() if env is None else env
        result = subprocess.run(self.command(argv, cwd), env=env, timeout=timeout, capture_output=True, **options)
        return checked(result) if check else result
