"""The keys of a profile that say how to reach a Hadoop cluster."""

from __future__ import annotations

from pydantic import Field

from yarnsubmit.model.base import StrictModel
from yarnsubmit.model.fields import Url, Urls, Word


class Login(StrictModel):
    """How yarnsubmit itself logs in. Default: Hadoop's token file, else the ticket cache."""

    principal: Word | None = Field(None, description="The Kerberos principal that yarnsubmit logs in as.")
    keytab: Word | None = Field(None, description="That principal's keytab file on this machine.")
    username: Word | None = Field(
        None, description="The user name for HTTP Basic authentication at a gateway, such as Knox."
    )
    password_file: Word | None = Field(None, description="The file that holds the gateway's password.")


class HadoopSettings(StrictModel):
    resource_managers: Urls = Field(
        (), description="The ResourceManagers' web addresses. Default: from Hadoop's configuration."
    )
    services_api: Urls = Field((), description="Where `/app/v1` is served, if a gateway has it elsewhere.")
    webhdfs: Urls = Field((), description="The NameNodes' web addresses. Default: from Hadoop's configuration.")
    container_webhdfs: Urls = Field(
        (), description="The NameNodes' web addresses for containers, if `webhdfs` is a gateway. Default: `webhdfs`."
    )
    history_server: Url | None = Field(
        None, description="The JobHistory server's web address, which serves the logs of jobs that have ended."
    )
    ca_bundle: Word | None = Field(None, description="The certificates that TLS is verified against.")
    user: Word | None = Field(
        None,
        description="The user to act as, on a cluster without Kerberos. Default: HADOOP_USER_NAME, or else your "
        "login name.",
    )
    login: Login | None = Field(None, description="How yarnsubmit itself logs in.")
