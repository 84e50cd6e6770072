"""A kubeconfig means to us what it means to kubectl. A stand-in server shows what we send."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.clients.kubernetes.settings import KubernetesSettings
from yarnsubmit.context import Clock
from yarnsubmit.errors import CredentialsError, InvalidError


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.last_request = self
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(b"{}")

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status = 200
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def request_with(server, tmp_path):
    def send(user, cluster=None, files_before=()):
        config = {
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": {"server": server.url} | (cluster or {})}],
            "users": [{"name": "other", "user": {"as": "other"}}, {"name": "test", "user": user}],
        }
        (tmp_path / "config").write_text(json.dumps(config))
        environ = {"KUBECONFIG": ":".join(map(str, [*files_before, tmp_path / "config"]))}
        Api(KubernetesSettings(), environ, Clock(sleep=lambda _: None)).get("pods", "a")
        return server.last_request

    return send


def impersonation(request):
    return [(name, value) for name, value in request.headers.items() if name.startswith("Impersonate-")]


def test_every_part_of_an_impersonation_is_sent(request_with):
    user = {"as": "bob", "as-uid": "7", "as-groups": ["a", "b"], "as-user-extra": {"example.com/team": ["x", "y"]}}
    assert impersonation(request_with(user)) == [
        ("Impersonate-User", "bob"),
        ("Impersonate-Uid", "7"),
        ("Impersonate-Group", "a"),
        ("Impersonate-Group", "b"),
        ("Impersonate-Extra-example.com%2Fteam", "x"),
        ("Impersonate-Extra-example.com%2Fteam", "y"),
    ]
    assert impersonation(request_with({"token": "t"})) == []


def test_a_name_is_sent_as_utf_8(request_with):
    assert request_with({"as": "żaneta"}).headers["Impersonate-User"].encode("latin-1").decode() == "żaneta"


@pytest.mark.parametrize("user", [{"as-groups": ["a"]}, {"as": "bob", "as-groups": "a"}, {"as": "bob\nX: y"}])
def test_an_impersonation_that_kubectl_refuses_is_refused(request_with, user):
    with pytest.raises(InvalidError, match="cannot use the kubeconfig"):
        request_with(user)


def test_the_first_file_that_has_the_user_counts_and_an_empty_file_is_skipped(request_with, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "first").write_text(json.dumps({"users": [{"name": "test", "user": {"as": "first"}}]}))
    request = request_with({"as": "second"}, files_before=[tmp_path / "empty", tmp_path / "first"])
    assert impersonation(request) == [("Impersonate-User", "first")]


@pytest.mark.parametrize(
    ("user", "cluster", "message"),
    [
        ({}, {"insecure-skip-tls-verify": "false"}, "cluster.insecure-skip-tls-verify: Input should be a valid bool"),
        ({}, {"insecure-skip-tls-verify": True, "certificate-authority-data": "YQ=="}, "cannot go with certificate"),
        ({}, {"certificate-authority": "config", "certificate-authority-data": "YQ=="}, "cannot go with certificate"),
        ({}, {"proxy-url": "ftp://127.0.0.1:1"}, "proxy-url must start with"),
        ({"token": "s3cret", "username": "bob", "password": "s3cret"}, {}, "token cannot go with username"),
        ({"token": ["s3cret"]}, {}, "user.token: Input should be a valid string"),
        ({"client-certificate-data": "YQ=="}, {}, "needs its client-key"),
        ({"auth-provider": {"name": "other"}}, {}, "the only auth-provider is oidc"),
        ({"tokenFile": "absent"}, {}, "No such file"),
    ],
)
def test_other_settings_that_kubectl_refuses_are_refused(request_with, user, cluster, message):
    with pytest.raises(InvalidError, match=message) as refusal:
        request_with(user, cluster)
    assert "s3cret" not in str(refusal.value)


def test_an_empty_value_counts_as_absent(request_with):
    user = {"token": "t", "tokenFile": "", "as": "", "exec": None}
    assert request_with(user, {"proxy-url": ""}).headers["Authorization"] == "Bearer t"


def test_a_token_file_wins_over_a_token_as_long_as_it_can_be_read(request_with, tmp_path):
    user = {"token": "old", "tokenFile": "token"}
    assert request_with(user).headers["Authorization"] == "Bearer old"
    (tmp_path / "token").write_text("new")
    assert request_with(user).headers["Authorization"] == "Bearer new"


def plugin(folder, **keys):
    """The plugin's token is the name of its working directory."""
    reply = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}
    (folder / "plugin").write_text(f"#!/bin/sh\nprintf '{json.dumps(reply)}' $(basename $(pwd -P))")
    (folder / "plugin").chmod(0o700)
    return {"exec": {"apiVersion": reply["apiVersion"], "command": "./plugin", **keys}}


def test_a_plugin_is_found_beside_its_file_and_runs_in_our_folder(request_with, tmp_path, monkeypatch):
    for name in ("users", "work"):
        (tmp_path / name).mkdir()
    first = tmp_path / "users/config"
    first.write_text(json.dumps({"users": [{"name": "test", "user": plugin(first.parent)}]}))
    monkeypatch.chdir(tmp_path / "work")
    assert request_with({}, files_before=[first]).headers["Authorization"] == "Bearer work"


def test_a_plugin_gives_way_to_another_login(request_with, tmp_path):
    assert request_with(plugin(tmp_path) | {"username": "bob"}).headers["Authorization"] == "Basic Ym9iOg=="


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"interactiveMode": "Always"}, "no terminal"), ({"command": "absent", "installHint": "Ask Bob."}, "Ask Bob.")],
)
def test_a_plugin_that_cannot_run_is_explained(request_with, tmp_path, keys, message):
    with pytest.raises(CredentialsError, match=message):
        request_with(plugin(tmp_path, **keys))


def test_a_renewed_oidc_token_is_saved(request_with, tmp_path, monkeypatch):
    def renew(loader, provider):
        provider["config"].value["id-token"] = "renewed"

    monkeypatch.setattr("kubernetes.config.kube_config.KubeConfigLoader._refresh_oidc", renew)
    expired = base64.urlsafe_b64encode(b'{"exp": 1}').decode().rstrip("=")
    user = {"auth-provider": {"name": "oidc", "config": {"id-token": f"a.{expired}.b"}}}
    assert request_with(user).headers["Authorization"] == "Bearer renewed"
    assert "id-token: renewed" in (tmp_path / "config").read_text()


def test_a_proxy_gets_the_login_in_its_url(request_with, server):
    request = request_with({}, {"proxy-url": server.url.replace("//", "//bob:p%40ss@")})
    assert request.headers["Proxy-Authorization"] == "Basic " + base64.b64encode(b"bob:p@ss").decode()


def test_a_proxy_from_the_environment_is_not_used_for_this_machine(request_with, server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert request_with({}).path.startswith("/api/")


def test_a_token_file_may_end_with_a_line_break(request_with, tmp_path):
    (tmp_path / "token").write_text("abc\n")
    assert request_with({"tokenFile": "token"}).headers["Authorization"] == "Bearer abc"


def test_proxy_url_holds_whatever_no_proxy_says(request_with, server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert request_with({}, {"proxy-url": server.url}).path.startswith(server.url)  # only a proxy gets the whole URL


CONFIG = """\
current-context: test
contexts:
  - name: test
    context: {{cluster: test, user: café}}
clusters: [{{name: test, cluster: {{server: "{url}"}}}}]
users: [{{name: café, user: {{token: s3cret}}}}]
"""


def request_with_file(content, folder):
    (folder / "config").write_bytes(content)
    Api(KubernetesSettings(), {"KUBECONFIG": str(folder / "config")}, Clock(sleep=lambda _: None)).get("pods", "a")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_that_was_saved_on_windows(server, tmp_path, encoding):
    request_with_file(CONFIG.format(url=server.url).replace("\n", "\r\n").encode(encoding), tmp_path)
    assert server.last_request.headers["Authorization"] == "Bearer s3cret"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CONFIG.encode("latin-1"), "save it as UTF-8"),
        (CONFIG.replace("    context", "\tcontext").encode(), "line 4 .* indent with spaces"),
        (CONFIG.replace("current-context: ", "current-context:\xa0").encode(), "line 1 holds a no-break space"),
        (f"```yaml\n{CONFIG}```\n".encode(), "remove the lines of ```"),
    ],
)
def test_a_file_that_cannot_be_read_is_explained(tmp_path, content, cause):
    with pytest.raises(InvalidError, match=cause):
        request_with_file(content, tmp_path)


def test_a_refusal_names_the_user_that_the_file_lacks(server, tmp_path):
    server.status = 401
    with pytest.raises(CredentialsError, match="names the user café, which the kubeconfig lacks"):
        request_with_file(CONFIG.format(url=server.url).replace("name: café", "name: cafe").encode(), tmp_path)
