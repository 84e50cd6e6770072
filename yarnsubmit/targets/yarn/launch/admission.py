"""Asks the cluster whether a plan could ever run, because YARN accepts many jobs that then wait forever."""

from __future__ import annotations

import json
from collections.abc import Callable

from yarnsubmit.clients.hadoop.connection import Hadoop
from yarnsubmit.clients.hadoop.mount_table import split_url
from yarnsubmit.clients.hadoop.site import Site
from yarnsubmit.context import Observer
from yarnsubmit.errors import InvalidError, RefusedError, UnreachableError
from yarnsubmit.loading.report import name_hint
from yarnsubmit.model.plan import Plan, Role, YarnfilePlan
from yarnsubmit.model.scalars import quoted
from yarnsubmit.model.units import format_duration, format_size
from yarnsubmit.model.web_addresses import hdfs_path
from yarnsubmit.planning.launch import inputs
from yarnsubmit.targets.yarn.launch.nodes import Nodes
from yarnsubmit.targets.yarn.paths import HdfsPaths
from yarnsubmit.targets.yarn.spec.documents import service_document
from yarnsubmit.yarnfile.lint.refusals import MAX_OLD_SPEC
from yarnsubmit.yarnfile.models import GPU
from yarnsubmit.yarnfile.reading import parts

_SET_KERBEROS = "set `kerberos: {principal: USER/_HOST@REALM, keytab: file:///PATH}` in the profile"


def check_runs_without_hdfs(plan: Plan, site: Site) -> None:
    if plan.uploads:
        feature = "files to upload"
    elif any(role.hdfs_folders for _, role in plan.roles()):
        feature = "a folder to copy from HDFS"
    elif any(step.has_artifact_storage for step in plan.steps):
        feature = "artifacts"
    elif plan.needs_agent:
        feature = "several replicas, outputs or TensorBoard"
    elif any(step.name or step.retries for step in plan.steps):
        feature = "steps or retries"
    else:
        return
    raise InvalidError(
        f"a job with {feature} needs HDFS", hint=f"set `webhdfs` in the profile ({site.webhdfs_missing})"
    )


def admit(plan: Plan, hadoop: Hadoop, paths: Callable[[], HdfsPaths], observer: Observer) -> None:
    nodes = Nodes(hadoop.rm)
    if isinstance(plan, YarnfilePlan):
        _check_is_not_saved_only(plan)
        _check_roles(plan, hadoop)
        _check_can_be_watched(plan, hadoop)
        if any(part.constraints() for part in parts(plan.yarnfile)):
            nodes.require_constraints()
    else:
        if plan.needs_agent or any(inputs(role) for _, role in plan.roles()):
            check_default_file_system(hadoop.site)
        _check_roles(plan, hadoop)
        if plan.needs_agent:
            check_containers_reach_hdfs(hadoop)
        for step in plan.steps:
            nodes.admit(step)
        _warn_of_expiring_tokens(plan, hadoop, observer)
    _check_limits_of_old_hadoop(plan, hadoop, paths())


def check_default_file_system(site: Site) -> None:
    if split_url(site.default_fs)[0] not in ("", "hdfs", "webhdfs", "swebhdfs", "viewfs"):
        raise RefusedError(
            f"YARN gives a container files only from fs.defaultFS, which is {site.default_fs}, and ours are on HDFS",
            hint="use a cluster whose default file system is HDFS or ViewFS; here, only a Yarnfile or a job of one "
            "replica with nothing to upload can run",
        )


def check_containers_reach_hdfs(hadoop: Hadoop) -> None:
    if not hadoop.containers_can_use_webhdfs():
        raise RefusedError(
            f"the job's containers need HDFS, and cannot log in to the gateway {hadoop.site.webhdfs[0]}",
            hint="set `container_webhdfs` in the profile to the NameNodes' own web addresses",
        )


def _check_can_be_watched(plan: YarnfilePlan, hadoop: Hadoop) -> None:
    """Without a principal the Services API cannot reach the master, and only that says when a service is stable."""
    policies = [component.get("restart_policy") for component in plan.yarnfile["components"]]
    if {None, "ALWAYS"} & set(policies) and not plan.steps[0].principal and hadoop.secure():
        raise InvalidError(
            "this cluster uses Kerberos, and cannot report on a service without a principal if it never ends",
            hint=_SET_KERBEROS,
        )


def _warn_of_expiring_tokens(plan: Plan, hadoop: Hadoop, observer: Observer) -> None:
    lifetime = hadoop.site.token_lifetime
    long_steps = [step for step in plan.steps if not step.timeout or step.timeout > lifetime]
    exposed = [step for step in long_steps if step.needs_agent or not step.principal]
    if not exposed or not hadoop.secure():
        return
    if all(str(step.keytab).startswith("file:") for step in exposed):
        effect = "it can reach HDFS only if its containers have curl and can read the service's keytab"
    else:
        effect = "it cannot reach HDFS, and its artifacts and logs may be lost"
    if any(step.restarts for step in exposed):
        effect += " (without HDFS, a job with `restarts` is stopped)"
    observer.warn_once(
        "tokens",
        f"the job may outlive its HDFS token, which ends after {format_duration(lifetime)}; from then on {effect}. "
        "A `timeout` within that limit rules this out",
    )


def _check_is_not_saved_only(plan: YarnfilePlan) -> None:
    if plan.yarnfile.get("state") == "STOPPED":
        raise InvalidError('with the state "STOPPED" YARN would save the service and start nothing', hint="remove it")


def _check_roles(plan: Plan, hadoop: Hadoop) -> None:
    maximum = hadoop.rm.maximum()
    hadoop.rm.check_services_api()
    for step, role in plan.roles():
        check_principal(step.principal, step.keytab, hadoop)
        _check_size(role, maximum)
        _check_remote_files(role, hadoop)


def _check_limits_of_old_hadoop(plan: Plan, hadoop: Hadoop, paths: HdfsPaths) -> None:
    sizes = (len(json.dumps(service_document(plan, step, paths), indent=2)) for step in plan.steps)
    is_too_large = any(size > MAX_OLD_SPEC for size in sizes)
    wants_shm = any(role.request.shm and role.image for _, role in plan.roles())
    if not (is_too_large or wants_shm):
        return
    version = hadoop.rm.version()
    if version not in ("3.1.0", "3.1.1"):
        return
    if is_too_large:
        raise RefusedError(
            f"Hadoop {version} cannot start a spec this large", hint="move long commands or values into `files`"
        )
    raise RefusedError(f"Hadoop {version} cannot enlarge a container's /dev/shm", hint="remove resources.shm")


def check_principal(principal: str | None, keytab: str | None, hadoop: Hadoop) -> None:
    """A service needs no principal. It then runs on the submitter's delegation tokens."""
    if (principal or keytab) and not ("/" in (principal or "") and keytab) and hadoop.secure():
        raise InvalidError(
            "a service's principal needs a host part and a keytab on this cluster, which uses Kerberos",
            hint=f"leave both out, or {_SET_KERBEROS}",
        )
    if hadoop.hdfs and keytab and keytab.startswith("hdfs:") and not hadoop.hdfs.stat(hdfs_path(keytab)):
        raise RefusedError(f"the service's keytab {keytab} does not exist", hint="correct `kerberos.keytab`")


def _check_size(role: Role, maximum: dict[str, int]) -> None:
    request = role.request
    asked = {"memory-mb": request.memory, "vcores": int(request.cpus), GPU: request.gpus, **request.extra}
    for resource, amount in asked.items():
        if not amount:
            continue
        if resource not in maximum:
            raise RefusedError(
                f"{role.name} asks for {quoted(resource)}, a resource that this cluster does not count",
                hint=_unknown_resource_hint(resource, maximum),
            )
        if not maximum[resource]:  # the maximum counts only the nodes that are up
            what = "GPUs" if resource == GPU else resource
            raise UnreachableError(
                f"{role.name} asks for {what}, and no node with {what} is up",
                hint="try again when one is back; if there never was one, ask an administrator",
            )
        if amount > maximum[resource]:
            format_amount = format_size if resource == "memory-mb" else str
            unit = {"memory-mb": "of memory", "vcores": "cores", GPU: "GPUs"}.get(resource, f"of {resource}")
            raise RefusedError(
                f"{role.name} asks for {format_amount(amount)} {unit}, and this cluster's maximum for one container is "
                f"{format_amount(maximum[resource])}",
                hint="ask for less, or use more replicas",
            )


def _unknown_resource_hint(resource: str, maximum: dict[str, int]) -> str:
    if resource == GPU:
        return "ask an administrator to add it to yarn.resource-types"
    nearest = name_hint(resource, maximum.keys() - {"memory-mb", "vcores"})
    return f"check the name; {nearest}" if nearest else "check the name"


def _check_remote_files(role: Role, hadoop: Hadoop) -> None:
    if hadoop.hdfs is None:
        return  # the ResourceManager checks that they exist
    sources = [upload.source for upload in role.uploads if upload.kind == "remote" and not upload.is_hdfs_folder]
    for source in sources:
        if source.startswith("viewfs:"):  # it is on another HDFS
            continue
        if (hadoop.hdfs.stat(hdfs_path(source)) or {}).get("type") != "FILE":
            raise RefusedError(f"there is no file {source} on this cluster's HDFS", hint="check the path")
    for variable, source in role.secrets.items():
        file = hadoop.hdfs.stat(hdfs_path(source)) or {}
        if file.get("type") != "FILE":
            raise RefusedError(f"secret {variable}: there is no file {source} on HDFS", hint="correct the profile")
        if int(str(file.get("permission", "0")), 8) & 0o077:
            raise RefusedError(
                f"secret {variable}: others can read {source}", hint=f"run: hdfs dfs -chmod 600 {source}"
            )
