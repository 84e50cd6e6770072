"""The certificates of a kubeconfig, against a stand-in server that asks for ours."""

import base64
import json
import shutil
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.testbed.availability import unavailable
from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.clients.kubernetes.settings import KubernetesSettings
from yarnsubmit.context import Clock
from yarnsubmit.errors import CredentialsError


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        certificate = self.connection.getpeercert()
        self.send_response(200)
        self.end_headers()
        answer = {"user": certificate and certificate["subject"][0][0][1], "items": [], "metadata": {}}
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def configure(tmp_path):
    """Starts a server whose certificate names `api.test`. The result writes a kubeconfig for it."""
    if not shutil.which("openssl"):
        unavailable("openssl is not installed")
    for name in ("api.test", "alice"):
        arguments = (
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes "
            f"-subj /CN={name} -addext subjectAltName=DNS:{name} -keyout {name}.key -out {name}.crt"
        )
        subprocess.run(["openssl", *arguments.split()], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=tmp_path / "alice.crt")
    context.load_cert_chain(tmp_path / "api.test.crt", tmp_path / "api.test.key")
    context.verify_mode = ssl.CERT_OPTIONAL

    def write(cluster, user):
        cluster = {"server": f"https://127.0.0.1:{server.server_port}/", **cluster}
        config = {
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": user}],
        }
        (tmp_path / "config").write_text(json.dumps(config))
        return {"KUBECONFIG": str(tmp_path / "config")}

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield write
        server.shutdown()


TRUSTING = {"certificate-authority": "api.test.crt", "tls-server-name": "api.test"}
ALICE = {"client-certificate": "alice.crt", "client-key": "alice.key"}


def user_seen(environ):
    return Api(KubernetesSettings(), environ, Clock(sleep=lambda _: None)).get("pods", "a")["user"]


def embedded(keys, folder):
    return {f"{key}-data": base64.b64encode((folder / name).read_bytes()).decode() for key, name in keys.items()}


def test_certificates_in_files(configure):
    assert user_seen(configure(TRUSTING, ALICE)) == "alice"


def test_embedded_certificates_leave_no_file_behind(configure, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    cluster = embedded({"certificate-authority": "api.test.crt"}, tmp_path) | {"tls-server-name": "api.test"}
    assert user_seen(configure(cluster, embedded(ALICE, tmp_path))) == "alice"
    assert not list((tmp_path / "temporary").iterdir())


def test_a_plugin_may_give_a_certificate(configure, tmp_path):
    status = {
        "clientCertificateData": (tmp_path / "alice.crt").read_text(),
        "clientKeyData": (tmp_path / "alice.key").read_text(),
    }
    version = "client.authentication.k8s.io/v1"
    (tmp_path / "reply").write_text(json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status}))
    plugin = {"apiVersion": version, "command": "cat", "args": [str(tmp_path / "reply")]}
    assert user_seen(configure(TRUSTING, {"exec": plugin})) == "alice"


@pytest.mark.filterwarnings("ignore:Unverified HTTPS request")
def test_verification_can_be_skipped(configure):
    assert user_seen(configure({"insecure-skip-tls-verify": True}, {})) is None


@pytest.mark.parametrize(
    ("cluster", "message"),
    [
        ({"tls-server-name": "api.test"}, "cannot trust"),
        ({"certificate-authority": "api.test.crt"}, "cannot trust"),
        (TRUSTING | {"certificate-authority": "alice.crt"}, "cannot trust"),
        ({"certificate-authority": "absent.crt"}, "absent.crt does not exist"),
        ({"certificate-authority-data": "abcde"}, "certificate-authority-data is not base64"),
    ],
)
def test_a_server_that_cannot_be_verified_is_refused(configure, cluster, message):
    with pytest.raises(CredentialsError, match=message):
        user_seen(configure(cluster, {}))


def test_a_login_that_needs_no_renewal_does_not_import_the_official_client(configure, tmp_path):
    argv = [sys.executable, "-X", "importtime", "-m", "yarnsubmit", "list", "--target", "kubernetes"]
    done = subprocess.run(argv, cwd=tmp_path, env=configure(TRUSTING, ALICE), capture_output=True, text=True)
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "urllib3" in packages and not packages & {"kubernetes", "requests"}
