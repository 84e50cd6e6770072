"""Reports the settings of a job file that cannot take effect on YARN."""

from __future__ import annotations

import re

from yarnsubmit.loading.report import Report
from yarnsubmit.loading.tree import Keys
from yarnsubmit.model.plan import Plan, Role, Step
from yarnsubmit.model.scalars import quoted
from yarnsubmit.targets.checks import check_lengths
from yarnsubmit.targets.yarn.paths import HdfsPaths
from yarnsubmit.targets.yarn.spec.override_checks import check_overrides
from yarnsubmit.targets.yarn.spec.rendering import Rendering
from yarnsubmit.yarnfile import encoding

_USE_COMMAND = "give the program as `command`, in an image whose ENTRYPOINT passes commands through"
_RESERVED_VARIABLES = {encoding.ENTRYPOINT_MODE, "YARN_CONTAINER_RUNTIME_TYPE", "YARN_CONTAINER_RUNTIME_DOCKER_IMAGE"}


def check_step(plan: Plan, step: Step, paths: HdfsPaths, report: Report) -> None:
    for role in step.roles:
        here = report.inside("roles", role.name)
        _check_resources(role, here)
        check_lengths(role, {("command",): role.script or " ".join(role.argv or role.args)}, here)
        _check_docker(step, role, here)
        if role.uses_entrypoint and role.image:
            _check_entrypoint(role, plan.run_id, here)
    if not paths.name_fits(plan):
        message = (
            "with this user's name and the cluster's DNS domain, a container's host name would be over 63 characters"
        )
        report.error(("image",), message, "name-too-long")
    elif step.overrides:
        check_overrides(Rendering.of(plan, step, paths), report.inside("overrides", "yarn"))


def _check_resources(role: Role, report: Report) -> None:
    if role.request.cpus % 1:
        report.error(("resources", "cpus"), "YARN gives out whole cores, and would round this down", "fractional-cpus")
    if role.request.shm:
        size = "half of the node's memory" if role.image else "the node's own"
        report.warning(("resources", "shm"), f"YARN cannot size /dev/shm: it will be {size}", "shm-not-sized")


def _check_docker(step: Step, role: Role, report: Report) -> None:
    for name in role.env.keys() & _RESERVED_VARIABLES:
        report.error(
            ("env", name), f"{name} follows from `image` and `command`; remove it", "reserved-variable", at_key=True
        )
    if not role.image:
        return
    mounted = (mount for mount in role.mounts if not mount.hdfs)
    paths: dict[Keys, str] = {("volumes", mount.name): f"{mount.host_path}{mount.path}" for mount in mounted}
    if role is step.roles[0]:
        paths["artifacts",] = "".join(str(mount.host_path) for mount in step.publish_mounts)
    if step.tensorboard == "beside_lead":
        paths["tensorboard", "logdir"] = role.logdir or ""
    for keys, path in paths.items():
        if character := unmountable(path):
            report.error(keys, f"YARN cannot mount a path that holds {character}", "cannot-carry")


def unmountable(path: str) -> str | None:
    """Return the first part of the path that YARN cannot pass to Docker, in quotes."""
    found = re.search(r'[,:=#"$`\\]|\{\{|\}\}|<[A-Z]', path)
    return quoted(found[0]) if found else None


def _check_entrypoint(role: Role, run_id: str, report: Report) -> None:
    for index, argument in enumerate(role.args):
        words = encoding.entrypoint_words(argument)
        losses = [lost for word in words if (lost := encoding.lost_in_argument(word))]
        if losses:
            report.error(
                ("args", index), f"YARN cannot pass {losses[0]} to an ENTRYPOINT; {_USE_COMMAND}", "cannot-carry"
            )
        elif len(words) > 1:
            message = f'YARN cuts an ENTRYPOINT\'s arguments at "=", so {words[0]} and its value are sent as two words'
            report.warning(("args", index), message, "split-argument")
    for name, value in (role.env | {"YARNSUBMIT_RUN_ID": run_id}).items():
        if encoding.is_set_by_yarn(name, entrypoint=True):
            report.error(
                ("env", name), f"YARN overwrites {name} for an ENTRYPOINT; {_USE_COMMAND}", "cannot-carry", at_key=True
            )
        elif lost := encoding.lost_in_variable(value):
            report.error(
                ("env", name), f"YARN cannot pass {lost} in {name} to an ENTRYPOINT; {_USE_COMMAND}", "cannot-carry"
            )
