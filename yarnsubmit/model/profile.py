"""The profile file: where to run."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from yarnsubmit.model.base import Written
from yarnsubmit.model.fields import AnyCase, Count, EnvName, Key, MayBeEmpty, Text, Url, Urls, Word, matching

PROFILE_VERSION = 1

TargetName = Literal["yarn", "local"]
HdfsPath = Annotated[Word, matching(r"(hdfs://[^/]*)?/.+", "an absolute path or an hdfs:// URL")]


class Kerberos(Written):
    """The principal that a service's application master logs in as."""

    principal: Annotated[
        Word, matching(r"[^/@\s]+/[^/@\s]+(@[^/@\s]+)?", "a principal with a host part; write user/_HOST@REALM")
    ] = Field(description="As `user/_HOST@REALM`. YARN cannot report on a service whose principal has no host.")
    keytab: Annotated[
        Word, matching(r"(file:|hdfs:)/.+", "a keytab's URL: file:///PATH (on every node) or hdfs:///PATH")
    ] = Field(description="`file:///PATH`, present on every node, or `hdfs:///PATH`.")


class Login(Written):
    """How yarnsubmit itself logs in. Default: Hadoop's token file, else the ticket cache."""

    principal: Word | None = Field(None, description="Our Kerberos principal.")
    keytab: Word | None = Field(None, description="Its keytab on this machine.")
    username: Word | None = Field(None, description="For Basic auth to a gateway.")
    password_file: Word | None = Field(None, description="The file that holds the gateway's password.")


class VolumeSource(Written):
    """What a volume's name stands for."""

    host_path: Word | None = Field(None, description="A folder that every node has.")
    description: Text = Field("", description="For people.")
    owner: Text = Field("", description="For people.")


class SecretSource(Written):
    """Where a secret's value is kept. One trailing line break is no part of it."""

    hdfs: HdfsPath | None = Field(None, description="YARN: a file on HDFS that only its owner can read.")
    file: Word | None = Field(None, description="Local: a file on this machine.")


class Profile(Written):
    """One place to run jobs. Relative paths start at the profile file's folder."""

    target: Annotated[TargetName, AnyCase] = Field(description="The kind of cluster.")
    env: Annotated[dict[EnvName, Text], MayBeEmpty] = Field({}, description="Variables for every job; the job's win.")
    site: Annotated[dict[Key, Text], MayBeEmpty] = Field({}, description="Values for `${{ site.NAME }}`.")
    volumes: Annotated[dict[Word, VolumeSource], MayBeEmpty] = Field({}, description="Volumes, by name.")
    secrets: Annotated[dict[Word, SecretSource], MayBeEmpty] = Field({}, description="Secrets, by name.")
    queue: Word | None = Field(None, description="The queue of jobs that name none.")

    resource_managers: Urls = Field((), description="Their web addresses. Default: from Hadoop's configuration.")
    services_api: Urls = Field((), description="Where `/app/v1` is served, if a gateway has it elsewhere.")
    webhdfs: Urls = Field((), description="The NameNodes' web addresses. Default: from Hadoop's configuration.")
    history_server: Url | None = Field(None, description="JobHistory's web address, for logs after the end.")
    ca_bundle: Word | None = Field(None, description="The certificates that TLS is verified against.")
    user: Word | None = Field(None, description="Without Kerberos. Default: HADOOP_USER_NAME, then the login name.")
    login: Login | None = Field(None, description="How yarnsubmit itself logs in.")
    kerberos: Kerberos | None = Field(None, description="The principal of the services that it submits.")
    runtime: Annotated[Literal["docker", "process"], AnyCase] | None = Field(
        None, description="Chooses between a job's `image` and its `environment`. Default: `docker`."
    )
    docker_client_config: HdfsPath | None = Field(None, description="Docker's login to a private registry, on HDFS.")


class Profiles(Written):
    """A yarnsubmit profile file, `yarnsubmit.yaml`."""

    version: Count = Field(PROFILE_VERSION, description="The version of this format.")
    default: Word | None = Field(None, description="The profile to use when none is asked for.")
    profiles: dict[Word, Profile] = Field(description="Profiles, by name.")


_EVERYWHERE = frozenset({"target", "env", "site", "volumes", "secrets"})
KEYS_BY_TARGET: dict[TargetName, frozenset[str]] = {
    "yarn": frozenset(Profile.model_fields),
    "local": _EVERYWHERE,
}
# The ways in which each target can be told where a volume or a secret is.
SOURCES_BY_TARGET: dict[TargetName, dict[str, tuple[str, ...]]] = {
    "yarn": {"volumes": ("host_path",), "secrets": ("hdfs",)},
    "local": {"volumes": ("host_path",), "secrets": ("file",)},
}
