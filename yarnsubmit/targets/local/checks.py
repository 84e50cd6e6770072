"""Finds the settings that cannot take effect in plain processes on this machine."""

from __future__ import annotations

from pathlib import Path

from yarnsubmit.errors import RefusedError
from yarnsubmit.loading.report import Report
from yarnsubmit.model.plan import Plan, Role, Step
from yarnsubmit.targets.checks import refuse_hdfs_destinations, refuse_hdfs_sources

# The fields of a step or a role that the runner, the launch script or the supervisor carry out, or that only serve
# another field. Any other field that is set is reported, so a new setting is never dropped in silence.
_APPLIED = frozenset(
    "name roles framework success tensorboard timeout start_timeout retries outputs overrides target_settings keytab "
    "replicas script argv args env secrets workdir request mounts code code_folder environment files hadoop "
    "python packages logdir artifacts restores views history failures restarts stop_grace idle_timeout agent".split()
)
_KEY_IN_JOB_FILE = {"principal": "kerberos"}


def check_step(step: Step, report: Report) -> None:
    refuse_hdfs_destinations(step, report)
    for role in step.roles:
        here = report.inside("roles", role.name)
        if role.uses_entrypoint and role.image:
            message = "the local target runs no image, so there is no ENTRYPOINT; give the program as `command`"
            here.error(("args",) if role.args else ("image",), message, "needs-command")
        refuse_hdfs_sources(role, "the local target cannot read HDFS; give a local path", here)


def require_paths(role: Role) -> None:
    for mount in role.mounts:
        if not mount.made and not Path(mount.host_path or "").exists():
            message = f"volume {mount.name}: there is no {mount.host_path}"
            raise RefusedError(message, hint="make it, or correct the profile")
    for variable, path in role.secrets.items():
        if not Path(path).is_file():
            raise RefusedError(f"secret {variable}: there is no file {path}", hint="correct the profile")


def settings_not_applied(plan: Plan) -> list[str]:
    found: set[str] = set()
    for step, role in plan.roles():
        for field, value in (*step, *role):
            if value and field not in _APPLIED:
                found.add(_KEY_IN_JOB_FILE.get(field, field))
        if role.request.model_fields_set:
            found.add("resources")
        if any(mount.read_only for mount in role.mounts):
            found.add("read-only volumes")
    return sorted(found)
