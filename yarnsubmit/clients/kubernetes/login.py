"""Logs in to Kubernetes with a kubeconfig file, or else with the service account of the pod that we run in.

The official client is used only for logins that must be renewed, because it is slow to import.
"""

from __future__ import annotations

import base64
import importlib.util
import logging
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import urllib3

from yarnsubmit.clients.kubernetes.kubeconfig import Exec, Kubeconfig, KubeconfigError, Selection, User
from yarnsubmit.clients.kubernetes.server import Server, proxy_from_environment, server_of
from yarnsubmit.clients.kubernetes.settings import KubernetesSettings
from yarnsubmit.errors import CredentialsError, InvalidError, YarnsubmitError
from yarnsubmit.model.base import Json

_SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


@dataclass(frozen=True)
class Login:
    server: Server
    namespace: str  # the default one
    authorization: Callable[[], str]  # gives the value of that header, and renews a token that has expired
    impersonation: Sequence[tuple[str, str]] = ()
    flaw: str = ""  # a likely cause, should the server refuse us

    def headers(self) -> list[tuple[str, str]]:
        """Return the headers that say who we are, some of which may repeat."""
        with _errors_as(CredentialsError, "cannot renew the login to Kubernetes"):
            authorization = self.authorization()
        return [("Authorization", authorization), *self.impersonation] if authorization else list(self.impersonation)


def log_in(settings: KubernetesSettings, environ: Mapping[str, str]) -> Login:
    if not importlib.util.find_spec("kubernetes"):
        hint = "install the extra `kubernetes`, or run: pip install kubernetes"
        raise InvalidError("the Kubernetes client is not installed", hint=hint)

    paths = environ.get("KUBECONFIG") or f"{environ.get('HOME') or '~'}/.kube/config"
    # Unlike those of pathlib, these functions do not raise an error for an unknown user or an unreadable folder.
    files = [os.path.expanduser(path) for path in paths.split(os.pathsep)]  # noqa: PTH111
    if existing := [Path(file) for file in files if os.path.exists(file)]:  # noqa: PTH110
        return _with_kubeconfig(existing, settings.context)
    if "KUBERNETES_SERVICE_HOST" in environ and not settings.context and (_SERVICE_ACCOUNT / "token").exists():
        return _with_service_account(environ)
    raise InvalidError(f"there is no kubeconfig at {paths}", hint="set KUBECONFIG to the file that kubectl uses")


def _with_service_account(environ: Mapping[str, str]) -> Login:
    from kubernetes.client import Configuration
    from kubernetes.config.incluster_config import InClusterConfigLoader

    token, authority = str(_SERVICE_ACCOUNT / "token"), str(_SERVICE_ACCOUNT / "ca.crt")
    configuration = Configuration()
    with _errors_as(CredentialsError, "cannot log in as this pod's service account"):
        InClusterConfigLoader(token, authority, environ=environ).load_and_set(configuration)
        namespace = (_SERVICE_ACCOUNT / "namespace").read_text().strip()
    server = Server(configuration.host, authority, proxy_url=proxy_from_environment(configuration.host))
    return Login(server, namespace, lambda: _renewed_authorization(configuration))


def _with_kubeconfig(paths: list[Path], context: str | None) -> Login:
    with _errors_as(InvalidError, f"cannot use the kubeconfig {os.pathsep.join(map(str, paths))}"):
        kubeconfig = Kubeconfig(paths)
        selected = kubeconfig.select(context)
    user = selected.user
    with _errors_as(CredentialsError, f"cannot log in with the context {selected.context}"):
        server = server_of(selected.cluster, user)
        if not (user.exec_ or user.auth_provider):
            missing = selected.missing_user
            flaw = (
                f"the context {selected.context} names the user {missing}, which the kubeconfig lacks"
                if missing
                else ""
            )
            return Login(server, selected.namespace, lambda: _fixed_authorization(user), user.impersonation(), flaw)
        configuration = _log_in_with_provider(kubeconfig, selected)
    if user.exec_:  # a plugin may give a certificate instead of a token
        server = replace(server, certificate_file=configuration.cert_file, key_file=configuration.key_file)
    return Login(server, selected.namespace, lambda: _renewed_authorization(configuration), user.impersonation())


def _fixed_authorization(user: User) -> str:
    if user.username:
        return urllib3.make_headers(basic_auth=f"{user.username}:{user.password}")["authorization"]
    return f"Bearer {user.token}" if user.token else ""


def _renewed_authorization(configuration: Any) -> str:
    return next((entry["value"] for entry in configuration.auth_settings().values() if entry["value"]), "")


def _log_in_with_provider(kubeconfig: Kubeconfig, selected: Selection) -> Any:
    """Let the official client run the exec plugin or the OIDC provider, and return its `Configuration`."""
    from kubernetes.client import Configuration
    from kubernetes.config.kube_config import KubeConfigLoader

    if selected.user.exec_:
        _check_plugin(selected.user.exec_)
    configuration = Configuration()
    KubeConfigLoader(_document(selected), config_persister=kubeconfig.save_changes).load_and_set(configuration)
    return configuration


def _document(selected: Selection) -> Json:
    """Return a kubeconfig for the official client that holds only this context."""
    cluster = selected.cluster.model_dump(by_alias=True, exclude_defaults=True)
    user = selected.user.model_dump(by_alias=True, exclude_defaults=True)
    if selected.user.username:
        user["password"] = selected.user.password
    if selected.user.auth_provider:
        user["auth-provider"] = selected.user.auth_provider  # the original, so that a renewed token is saved
    if selected.user.exec_ and selected.user.exec_.provide_cluster_info and "certificate-authority" in cluster:
        authority = Path(cluster.pop("certificate-authority")).read_bytes()  # a plugin is never given a path
        cluster["certificate-authority-data"] = base64.b64encode(authority).decode()
    return {
        "current-context": "only",
        "contexts": [{"name": "only", "context": {"cluster": "only", "user": "only"}}],
        "clusters": [{"name": "only", "cluster": cluster}],
        "users": [{"name": "only", "user": user}],
    }


def _check_plugin(plugin: Exec) -> None:
    if plugin.interactive_mode == "Always" and not os.isatty(0):
        raise KubeconfigError("its exec plugin has `interactiveMode: Always`, and there is no terminal")
    if plugin.install_hint and not shutil.which(plugin.command):
        raise KubeconfigError(f"there is no program {plugin.command}. {plugin.install_hint.strip()}")


@contextmanager
def _errors_as(kind: type[YarnsubmitError], what: str) -> Iterator[None]:
    """Turn the failures of the official client into one of our errors.

    It raises exceptions of any type. When an exec plugin fails, it only logs that and goes on without a login.
    """
    logged: list[str] = []

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.module == "kube_config":
                logged.append(record.getMessage())

    listener = Listener(logging.ERROR)
    logging.getLogger().addHandler(listener)
    try:
        yield
    except YarnsubmitError:
        raise
    except Exception as error:
        # The client's own error is known by its name, since the client may not have been imported.
        if isinstance(error, KubeconfigError | OSError) or type(error).__name__ == "ConfigException":
            raise kind(f"{what}: {error}") from None
        # The text of any other error may quote a token from the file.
        raise kind(f"{what} ({type(error).__name__})", hint="see whether `kubectl auth whoami` works") from None
    finally:
        logging.getLogger().removeHandler(listener)
    if logged:
        raise kind(f"{what}: {logged[0].strip()}")
