"""The entry point of the Hadoop client: the servers of one cluster, with one login."""

from __future__ import annotations

import posixpath
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from yarnsubmit.clients.hadoop.failover import Failover
from yarnsubmit.clients.hadoop.login import PasswordLogin, Server, SimpleLogin, choose_login
from yarnsubmit.clients.hadoop.resource_manager import ResourceManager
from yarnsubmit.clients.hadoop.site import Site
from yarnsubmit.clients.hadoop.timing import Timing
from yarnsubmit.clients.hadoop.transport import Transport
from yarnsubmit.clients.hadoop.webhdfs import WebHdfs
from yarnsubmit.errors import CredentialsError, InvalidError

if TYPE_CHECKING:
    from yarnsubmit.clients.hadoop.container_logs import ContainerLogs
    from yarnsubmit.clients.hadoop.daemons import Daemons
    from yarnsubmit.clients.hadoop.settings import HadoopSettings


class Hadoop:
    """Creating this sends no request. Threads may share it."""

    def __init__(
        self,
        site: Site,
        settings: HadoopSettings,
        environ: Mapping[str, str],
        *,
        sleep: Callable[[float], object] = time.sleep,
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        if not site.resource_managers:
            raise InvalidError(
                f"no ResourceManager is known: {site.resource_managers_missing}",
                hint="give one with --rm URL, with resource_managers in the profile, or by pointing HADOOP_CONF_DIR "
                "to the cluster's configuration",
            )
        self.site = site
        self._wanted_user = settings.user
        self._timing = Timing(sleep, monotonic).with_overrides(environ)
        self._transport = Transport(choose_login(site, settings, environ), site.ca_bundle)

        def failover(server: Server, addresses: tuple[str, ...]) -> Failover:
            return Failover(server, addresses, self._transport, self._timing)

        managers = failover(Server.RESOURCE_MANAGER, site.resource_managers)
        has_own_addresses = site.services_api not in ((), site.resource_managers)
        services = failover(Server.RESOURCE_MANAGER, site.services_api) if has_own_addresses else managers
        self.rm = ResourceManager(managers, services, self.user)
        self.hdfs = WebHdfs(failover(Server.NAME_NODE, site.webhdfs)) if site.webhdfs else None

    @cached_property
    def logs(self) -> ContainerLogs:
        from yarnsubmit.clients.hadoop.container_logs import ContainerLogs  # `list` seldom needs it

        return ContainerLogs(
            self.site, self._transport, self._timing, self.rm, self.hdfs, lambda: self._user(fail_fast=True)
        )

    @cached_property
    def daemons(self) -> Daemons:
        from yarnsubmit.clients.hadoop.daemons import Daemons

        return Daemons(self._transport, self._timing)

    def user(self) -> str:
        """Return the short name that the cluster knows us by."""
        return self._user(fail_fast=False)

    def secure(self) -> bool:
        """Does the cluster use Kerberos?"""
        if self.site.kerberos is not None:
            return self.site.kerberos
        if isinstance(self._transport.login, PasswordLogin):  # which says nothing of what is behind the gateway
            return self.hdfs is not None and self.hdfs.issues_tokens
        self._confirm_login(self.rm)
        return self._transport.login.secure

    def containers_can_use_webhdfs(self) -> bool:
        """A container has no password, and a gateway does not accept the token that the NameNode has issued."""
        if self.site.container_webhdfs or self.hdfs is None:
            return True
        return not (isinstance(self._transport.login, PasswordLogin) or (self.secure() and self.hdfs.is_gateway))

    def _user(self, *, fail_fast: bool) -> str:
        rm = self.rm.fail_fast() if fail_fast else self.rm
        if self.site.kerberos is None:
            self._confirm_login(rm)
        login = self._transport.login
        if isinstance(login, SimpleLogin):
            return login.user()
        # Only the cluster knows its rules for turning a principal into a name.
        if not login.confirmed_user and self.hdfs:
            hdfs = self.hdfs.fail_fast() if fail_fast else self.hdfs
            login.confirmed_user = posixpath.basename(hdfs.home())
        elif not login.confirmed_user and not self._transport.login_accepted:
            rm.version()  # the cookie in the reply holds the name
        user = login.user() if login.confirmed_user is None else login.confirmed_user
        if self._wanted_user not in (None, user):
            raise CredentialsError(
                f"the user is set to {self._wanted_user}, but the cluster knows our login as {user}",
                hint=f"log in as {self._wanted_user}, or leave out --user and the profile's user",
            )
        return user

    def _confirm_login(self, rm: ResourceManager) -> None:
        """A simple login is only a guess until a server accepts it, or asks for Kerberos instead."""
        if isinstance(self._transport.login, SimpleLogin) and not self._transport.login_accepted:
            rm.version()
