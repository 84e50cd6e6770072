"""A cluster's REST APIs, reached through curl so that tests do not check the product with its own client."""

import uuid
from json import dumps, loads
from urllib.parse import quote

from tests.testbed.hadoop.edge import Edge
from tests.testbed.hadoop.layout import NODES
from tests.testbed.system import ClusterError, wait_for


class Web(Edge):
    def rest(self, method, url, user="alice", json=None):
        """Return the status, 0 if nothing answers, and the body. A `url` that starts with / is on the active RM."""
        if url.startswith("/"):
            url = self.active_rm_url() + url
        body = None if json is None else dumps(json).encode()
        status, reply = self.send(method, url, user, body, "application/json")
        return status, reply.decode(errors="replace")

    def send(self, method, url, user, body=None, content_type="application/octet-stream"):
        argv = ["curl", "-sg", "--location-trusted", "--max-redirs", 5, "-m", 120, "-w", "%{http_code}", "-X", method]
        env = self.env(user)
        if self.secure:
            argv += ["--negotiate", "-u", ":", "--cacert", self.ca_bundle]
            env |= {"KRB5_CLIENT_KTNAME": str(self.keytab(user)), "KRB5CCNAME": "MEMORY:curl"}
        else:
            url += f"{'&' if '?' in url else '?'}user.name={user}"
        if body is not None:
            argv += ["-H", f"Content-Type: {content_type}", "--data-binary", "@-"]
        output = self.run([*argv, url], env=env, cwd="/", input=body or b"", text=False).stdout
        return int(output[-3:]), output[:-3]

    def _get_json(self, url):
        status, body = self.rest("GET", url, self.superuser)
        return loads(body) if status == 200 else {}

    def active_rm(self):
        """The daemon's name, rm1 or rm2. During a failover it waits for one."""

        def active():
            for rm, url in zip(self.rm_hosts, self.rm_urls, strict=True):
                if self._get_json(f"{url}/ws/v1/cluster/info").get("clusterInfo", {}).get("haState") == "ACTIVE":
                    return rm
            return None

        return wait_for("an active ResourceManager", active) if self.ha else "rm1"

    def active_rm_url(self):
        return self.rm_urls[list(self.rm_hosts).index(self.active_rm())]

    def apps(self, name):
        """The RM's records of every application of that service name, oldest first."""
        reply = wait_for("the list of applications", lambda: self._get_json("/ws/v1/cluster/apps"), 60)
        apps = (reply["apps"] or {}).get("app", [])
        return sorted((app for app in apps if app["name"] == name), key=lambda app: app["startedTime"])

    def wait_for_nodes(self):
        def all_running():
            nodes = self._get_json("/ws/v1/cluster/nodes?states=RUNNING").get("nodes") or {}
            return len(nodes.get("node", [])) == len(NODES)

        wait_for("the NodeManagers", all_running)

    def webhdfs(self, method, path, query, user="alice", body=None):
        """The reply to an operation that must succeed, such as `webhdfs("GET", "/tmp", "op=LISTSTATUS")`."""
        status, reply = self.send(method, f"{self.webhdfs_url}/webhdfs/v1{quote(path)}?{query}", user, body)
        if status == 404:
            raise FileNotFoundError(f"hdfs://{path}")
        if status not in (200, 201):
            raise ClusterError(f"{query} on {path} gave {status}: {reply.decode(errors='replace')}")
        return reply

    def make_home(self, user):
        self.webhdfs("PUT", f"/user/{user}", "op=MKDIRS", self.superuser)
        self.webhdfs("PUT", f"/user/{user}", f"op=SETOWNER&owner={user}", self.superuser)

    def hdfs_put(self, path, data, user="alice", mode=0o644):
        """`data` is text or bytes; `mode` is a number such as 0o600, or its digits as text."""
        permission = mode if isinstance(mode, str) else f"{mode:o}"
        body = data.encode() if isinstance(data, str) else data
        # The DataNodes of Hadoop 3.1.1 would decode such a name twice.
        plain = f"/tmp/{uuid.uuid4().hex}" if set("+%") & set(path) else path
        self.webhdfs("PUT", plain, f"op=CREATE&overwrite=true&permission={permission}", user, body)
        if plain != path:
            self.webhdfs("PUT", path.rpartition("/")[0], "op=MKDIRS", user)
            self.webhdfs("PUT", plain, f"op=RENAME&renameoptions=OVERWRITE&destination={quote(path)}", user)

    def hdfs_read(self, path, user="alice"):
        """The file as text; `webhdfs("GET", path, "op=OPEN")` gives bytes."""
        return self.webhdfs("GET", path, "op=OPEN", user).decode()
