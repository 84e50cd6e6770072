"""Reads kubeconfig files by kubectl's rules.

The official client differs from kubectl in how it merges files, which login it prefers and where relative paths start,
and it ignores impersonation. So those rules are applied here, whether or not it takes part in the login.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from yarnsubmit.errors import InvalidError
from yarnsubmit.loading.text import decode
from yarnsubmit.loading.tree import Malformed
from yarnsubmit.model.base import Json

_HeaderValue = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f]*$")]


class KubeconfigError(Exception):
    """kubectl refuses this too. The message never quotes a value, which could be a secret."""


class _Section(BaseModel):
    """As in kubectl, an unknown key is ignored, an empty value counts as absent, and a wrong type is an error."""

    model_config = ConfigDict(strict=True, alias_generator=lambda name: name.rstrip("_").replace("_", "-"))

    @model_validator(mode="before")
    @classmethod
    def _without_empty_values(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value not in (None, "")}

    def refuse_both(self, first: str, second: str) -> None:
        if getattr(self, first) and getattr(self, second):
            names = [type(self).model_fields[field].alias for field in (first, second)]
            raise KubeconfigError(f"{names[0]} cannot go with {names[1]}")


class _Context(_Section):
    cluster: str
    user: str = ""
    namespace: str = "default"


class Cluster(_Section):
    """`disable-compression` needs no field, because we never ask for compression."""

    server: str
    tls_server_name: str = ""
    insecure_skip_tls_verify: bool = False
    certificate_authority: str = ""
    certificate_authority_data: str = ""
    proxy_url: str = ""
    extensions: list[Any] = []  # an exec plugin may ask for them

    def check(self) -> None:
        self.refuse_both("certificate_authority", "certificate_authority_data")
        self.refuse_both("insecure_skip_tls_verify", "certificate_authority")
        self.refuse_both("insecure_skip_tls_verify", "certificate_authority_data")
        if self.proxy_url and not self.proxy_url.startswith(("http://", "https://", "socks5://")):
            raise KubeconfigError("proxy-url must start with http://, https:// or socks5://")


class Exec(_Section):
    command: str
    api_version: str = Field(alias="apiVersion")
    args: list[str] = []
    env: list[dict[str, str]] = []
    provide_cluster_info: bool = Field(False, alias="provideClusterInfo")
    interactive_mode: str = Field("", alias="interactiveMode")
    install_hint: str = Field("", alias="installHint")


class User(_Section):
    client_certificate: str = ""
    client_certificate_data: str = ""
    client_key: str = ""
    client_key_data: str = ""
    token: _HeaderValue = ""
    token_file: str = Field("", alias="tokenFile")
    username: str = ""
    password: str = ""
    auth_provider: Any = None  # not copied, because the official client stores a renewed token in it
    exec_: Exec | None = None
    as_: _HeaderValue = ""
    as_uid: _HeaderValue = ""
    as_groups: list[_HeaderValue] = []
    as_user_extra: dict[str, list[_HeaderValue]] = {}

    @property
    def has_certificate(self) -> bool:
        return bool(self.client_certificate or self.client_certificate_data)

    def check(self) -> None:
        self.refuse_both("client_certificate", "client_certificate_data")
        self.refuse_both("client_key", "client_key_data")
        self.refuse_both("token", "username")
        self.refuse_both("token_file", "username")
        self.refuse_both("auth_provider", "exec_")
        if self.has_certificate and not (self.client_key or self.client_key_data):
            raise KubeconfigError("a client-certificate needs its client-key")
        if (self.as_uid or self.as_groups or self.as_user_extra) and not self.as_:
            raise KubeconfigError("as-uid, as-groups and as-user-extra need a user in `as`")
        if self.auth_provider and self.auth_provider.get("name") != "oidc":
            raise KubeconfigError("the only auth-provider is oidc; use your cloud's exec plugin instead")

    def impersonation(self) -> list[tuple[str, str]]:
        """Return the headers that ask the server to treat us as another user."""
        headers = [("Impersonate-User", self.as_), ("Impersonate-Uid", self.as_uid)]
        headers += [("Impersonate-Group", group) for group in self.as_groups]
        for key, values in self.as_user_extra.items():
            headers += [(f"Impersonate-Extra-{quote(key, safe='')}", value) for value in values]
        return [(name, value) for name, value in headers if value]


@dataclass(frozen=True)
class Selection:
    """One context, with its cluster and its user. Their paths are absolute."""

    context: str
    namespace: str
    cluster: Cluster
    user: User
    missing_user: str  # as in kubectl, a context whose user is in no file sends its requests without a login


_SectionT = TypeVar("_SectionT", bound=_Section)


class Kubeconfig:
    """Several files, of which the first that has a name or a current context wins."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._files = {path: _read(path) for path in paths}
        self._saved = {path: repr(data) for path, data in self._files.items()}

    def select(self, name: str | None) -> Selection:
        current = (data["current-context"] for data in self._files.values() if data.get("current-context"))
        name = name or next(current, None)
        if name not in (contexts := self._entries("context")):
            missing = f"context {name}" if name else "current context"
            hint = f"give --context one of: {', '.join(contexts) or '(it has none)'}"
            raise InvalidError(f"{os.pathsep.join(map(str, self._files))} has no {missing}", hint=hint)
        context = _validated(_Context, "context", contexts[name][1])
        user = self._user(context.user)
        missing_user = "" if context.user in self._entries("user") else context.user
        return Selection(name, context.namespace, self._cluster(context.cluster, user), user, missing_user)

    def save_changes(self) -> None:
        """Store a renewed OIDC token, because its old refresh token may no longer work."""
        for path, data in self._files.items():
            if repr(data) != self._saved[path]:
                path.write_text(yaml.safe_dump(data))
                self._saved[path] = repr(data)

    def _cluster(self, name: str, user: User) -> Cluster:
        if name not in (clusters := self._entries("cluster")):
            raise KubeconfigError(f"it has no cluster {name}")
        folder, data = clusters[name]
        cluster = _validated(Cluster, "cluster", data)
        cluster.check()
        cluster.certificate_authority = _absolute(cluster.certificate_authority, folder)
        if "://" not in cluster.server:
            has_authority = cluster.certificate_authority or cluster.certificate_authority_data
            uses_tls = has_authority or cluster.insecure_skip_tls_verify or user.has_certificate
            cluster.server = f"{'https' if uses_tls else 'http'}://{cluster.server}"
        return cluster

    def _user(self, name: str) -> User:
        folder, data = self._entries("user").get(name, (Path(), {}))
        user = _validated(User, "user", data)
        user.check()
        user.client_certificate = _absolute(user.client_certificate, folder)
        user.client_key = _absolute(user.client_key, folder)
        if user.token_file:
            try:
                user.token = (folder / user.token_file).read_text().strip() or user.token
            except OSError:
                if not user.token:
                    raise
            user.token_file = ""
            if not user.token.isprintable():
                raise KubeconfigError("its tokenFile holds more than a token")
        if user.token or user.username or user.has_certificate:
            user.exec_ = None
        if user.exec_ and os.sep in user.exec_.command:
            user.exec_.command = _absolute(user.exec_.command, folder)
        return user

    def _entries(self, kind: str) -> dict[str, tuple[Path, Json]]:
        """Return each context, cluster or user by its name, with the folder of its file."""
        merged: dict[str, tuple[Path, Json]] = {}
        for path, data in self._files.items():
            entries = data.get(f"{kind}s") or ()
            if len({entry["name"] for entry in entries}) < len(entries):
                raise KubeconfigError(f"two {kind}s in {path} have the same name")
            for entry in entries:
                merged.setdefault(entry["name"], (path.absolute().parent, entry.get(kind) or {}))
        return merged


def _read(path: Path) -> Json:
    try:
        text = decode(path.read_bytes())
        data = yaml.safe_load(text) or {}
    except Malformed:
        raise KubeconfigError(f"{path} is not in UTF-8; save it as UTF-8") from None
    except yaml.YAMLError as error:
        raise KubeconfigError(_syntax_message(path, text, getattr(error, "problem_mark", None))) from None
    if not isinstance(data, dict):
        raise KubeconfigError(f"{path} is not a mapping")
    return data


def _syntax_message(path: Path, text: str, mark: yaml.Mark | None) -> str:
    """PyYAML's own message is left out, because it may quote a part of a token."""
    from yarnsubmit.loading.yaml_reader import spacing_hint

    if mark is None:
        return f"{path} is not valid YAML"
    hint = "remove the lines of ```" if text.startswith("```") else spacing_hint(text, mark.line, mark.column)
    return f"line {mark.line + 1} of {path} is not valid YAML" + (f"; {hint}" if hint else "")


def _validated(model: type[_SectionT], kind: str, data: Json) -> _SectionT:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise KubeconfigError(f"{'.'.join(map(str, (kind, *first['loc'])))}: {first['msg']}") from None


def _absolute(path: str, folder: Path) -> str:
    return str(folder / path) if path else ""
