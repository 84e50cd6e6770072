"""The profile of the YARN target."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field

from yarnsubmit.clients.hadoop.settings import HadoopSettings
from yarnsubmit.model.fields import AnyCase, Switch, Word, matching
from yarnsubmit.model.profile import ClusterProfile, HdfsPath, JobDefaults, Kerberos, ProfileProblem

_LOGIN_KEYS = ({"principal"}, {"principal", "keytab"}, {"username", "password_file"})


class YarnProfile(HadoopSettings, ClusterProfile):
    kerberos: Kerberos | None = Field(None, description="The Kerberos principal that jobs run as.")
    runtime: Annotated[Literal["docker", "process"], AnyCase] | None = Field(
        None,
        description="Whether jobs run in Docker with their `image`, or as plain processes with their "
        "`environment`. Default: `docker`.",
    )
    docker_client_config: HdfsPath | None = Field(None, description="Docker's login to a private registry, on HDFS.")
    placement_constraints: Switch = Field(
        False,
        description="Set this to `true` if the ResourceManager has placement constraints turned on. `doctor` "
        "checks that.",
    )
    hadoop_version: (
        Annotated[Word, matching(r"(3\.[1-9]|[4-9]\.[0-9])\S*", "a version from 3.1 on, as 3.3.6")] | None
    ) = Field(
        None,
        description="The cluster's version of Hadoop, which decides how placement constraints are written. "
        "Default: 3.4 or newer.",
    )

    entry_keys = {
        "volumes": [("host_path",), ("hdfs",)],
        "secrets": [("hdfs",)],
        "scratch": [("host_path",)],
        "nodes": [("partition",), ("attribute",), ("queue",)],
    }

    @property
    def defaults(self) -> JobDefaults:
        return JobDefaults(queue=self.queue, kerberos=self.kerberos)

    @property
    def runs_only_processes(self) -> bool:
        return self.runtime == "process"

    def uses_container(self, image: str | None) -> bool:
        return bool(image) and not self.runs_only_processes

    def problems(self) -> list[ProfileProblem]:
        if self.login and self.user:
            message = "give `user` (a cluster without Kerberos) or `login`, not both"
        elif self.login and self.login.model_fields_set not in _LOGIN_KEYS:
            message = "login needs `principal` (with its `keytab`, or a ticket), or else `username` and `password_file`"
        else:
            return []
        return [ProfileProblem("login", message, "bad-login")]

    def with_absolute_paths(self, absolute: Callable[[str | None], str | None]) -> YarnProfile:
        login = self.login
        if login:
            paths = {"keytab": absolute(login.keytab), "password_file": absolute(login.password_file)}
            login = login.model_copy(update=paths)
        return self.model_copy(update={"ca_bundle": absolute(self.ca_bundle), "login": login})


PROFILE = YarnProfile
