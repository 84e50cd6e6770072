"""A profile says where a job runs. (Field types are still plain; their names are final.)"""

from __future__ import annotations

from typing import Literal

from yarnsubmit.model.base import Written


class Login(Written):
    principal: str | None = None
    keytab: str | None = None
    username: str | None = None
    password_file: str | None = None


class Profile(Written):
    target: Literal["yarn", "local"]
    resource_managers: tuple[str, ...] = ()
    services_api: tuple[str, ...] = ()
    webhdfs: tuple[str, ...] = ()
    history_server: str | None = None
    ca_bundle: str | None = None
    user: str | None = None
    login: Login | None = None
