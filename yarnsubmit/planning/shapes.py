"""Checks that the roles of a step can run together."""

from __future__ import annotations

from yarnsubmit.loading.report import Report
from yarnsubmit.model.frameworks import FRAMEWORKS, Framework
from yarnsubmit.model.job import MAX_REPLICAS
from yarnsubmit.model.plan import TENSORBOARD, Role, Step


def check_shape(step: Step, report: Report) -> None:
    replicas = _replica_counts(step)
    if (total := sum(replicas.values())) > MAX_REPLICAS:
        report.error(("roles",), f"{total} replicas are over the limit of {MAX_REPLICAS}", "limit")
    for name in ("chief", "evaluator"):
        if replicas.get(name, 0) > 1:
            message = f"there can be only one {name}; give it `replicas: 1`"
            report.inside("roles", name).error(("replicas",), message, "bad-shape")
    if step.framework:
        _check_framework(step, FRAMEWORKS[step.framework], report)


def check_entrypoint(step: Step, role: Role, report: Report) -> None:
    """No shell runs before an image's ENTRYPOINT, so settings that need the launch script cannot take effect."""
    if not role.uses_entrypoint or not role.image:
        return
    always_needs_agent = step.framework is not None and FRAMEWORKS[step.framework].always_needs_agent
    needs_script = {
        "code": role.code,
        "requirements": role.packages,
        "files": role.files,
        "volumes": any(mount.hdfs for mount in role.mounts),
        "workdir": role.workdir,
        "secrets": role.secrets,
        "hadoop": role.hadoop,
        "tensorboard": step.tensorboard,
        "outputs": step.outputs,
        "restarts": step.restarts,
        "stop_grace": step.stop_grace,
        "idle_timeout": step.idle_timeout,
        "agent": step.agent,
        "framework": always_needs_agent,
        "replicas": not always_needs_agent and sum(_replica_counts(step).values()) > 1,
    }
    for key, is_used in needs_script.items():
        if is_used:
            what = {"replicas": "several replicas", "volumes": "a volume on HDFS"}.get(key, key)
            message = (
                f"{what} cannot be set up before an image's ENTRYPOINT; "
                "give the program as `command`, in an image whose ENTRYPOINT passes commands through"
            )
            report.error(("args",) if role.args else (key,), message, "needs-command")


def _replica_counts(step: Step) -> dict[str, int]:
    return {role.name: role.replicas for role in step.roles if role.name != TENSORBOARD}


def _check_framework(step: Step, framework: Framework, report: Report) -> None:
    replicas = _replica_counts(step)
    for name in replicas.keys() - framework.roles:
        message = f"{framework.title} has no {name}; use {' and '.join(framework.roles)}"
        report.error(("roles", name), message, "bad-shape", at_key=True)
    if framework.check_shape and (problem := framework.check_shape(replicas, step.success)):
        add = report.error if problem.severity == "error" else report.warning
        add(problem.keys, problem.message, problem.code, at_key=problem.at_key)
    for role in step.roles:
        for key, variables in (("env", role.env), ("secrets", role.secrets)):
            for name in framework.reserved_variables & variables.keys():
                message = f"yarnsubmit sets {name} for each replica"
                report.inside("roles", role.name).error((key, name), message, "reserved-variable", at_key=True)
