"""Turns a job file and a profile into a plan."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

from yarnsubmit.loading.choice import Choice
from yarnsubmit.loading.document import Document
from yarnsubmit.loading.jobs import bind_job
from yarnsubmit.loading.report import Report
from yarnsubmit.model.frameworks import DEFAULT_FRAMEWORK, FrameworkName, RoleName
from yarnsubmit.model.job import Job, Stage, Task
from yarnsubmit.model.plan import Plan, Role, Source, Step, Upload, output_placeholder
from yarnsubmit.model.profile import JobDefaults, Python
from yarnsubmit.model.scalars import quoted, without_credentials
from yarnsubmit.planning import exposed_secrets, unsent_files
from yarnsubmit.planning.artifacts import ArtifactPlanner, check_save_every, listed
from yarnsubmit.planning.long_jobs import check_long_job, restart_policy
from yarnsubmit.planning.names import NO_RUN_ID, run_name
from yarnsubmit.planning.packages.roles import PythonPlanner
from yarnsubmit.planning.roles import RolePlanner, inherit
from yarnsubmit.planning.shapes import check_entrypoint, check_shape
from yarnsubmit.planning.sources import RecordedSources, Sources
from yarnsubmit.planning.tensorboard import add_tensorboard
from yarnsubmit.planning.volumes import VolumePaths, Volumes, run_volumes

DEFAULT_START_TIMEOUT = 3600


@dataclass(frozen=True)
class Draft:
    """A plan whose uploads have no digests and sizes yet."""

    plan: Plan
    step_reports: tuple[Report, ...]  # one for each step, for a target's own checks
    git_urls: Mapping[str, str]  # the URL to fetch, with its login, for each repository in the plan
    # These are for the plan's `Source`.
    params: Mapping[str, str] = field(default_factory=dict)
    uploads: Mapping[str, Upload] = field(default_factory=dict)
    requirements: Mapping[str, str] = field(default_factory=dict)


def plan_job(
    document: Document,
    settings: Mapping[str, str],
    choice: Choice | None,
    run_id: str | None,
    report: Report,
    volume_paths: VolumePaths | None = None,
    recorded: Source | None = None,
) -> Draft | None:
    """Problems go to `report`. If there are errors, the draft is good only for finding more problems.

    With `recorded`, the job's paths stand for what an earlier run has sent, and no file is looked at.
    """
    profile = choice.profile if choice else None
    bound = bind_job(document, settings, profile.site if profile else None, run_id or NO_RUN_ID, report)
    if bound is None:
        return None
    job = bound.job
    name = run_name(job.name, run_id)
    names = bound.names.with_values({"run.name": name})
    volumes = Volumes(profile, run_volumes(job, report), name, volume_paths)
    sources = RecordedSources(Path(os.devnull), recorded=recorded.uploads) if recorded else Sources(document.folder)
    digests = recorded.requirements if recorded else None
    python = PythonPlanner(document.folder, profile.python if profile else Python(), digests)
    planner = RolePlanner(profile, names, sources, volumes, python, bound.is_complete)
    report = report.falling_back_on(choice.scope if choice else None)
    planned = list(_plan_steps(job, planner, choice.queue if choice else None, report))
    if not planned:
        return None
    plan = Plan(
        name=name,
        job=job.name,
        run_id=run_id or NO_RUN_ID,
        description=job.description,
        content=_content_hash(job),
        steps=tuple(step for step, _ in planned),
    )
    step_reports = tuple(step_report for _, step_report in planned)
    return Draft(plan, step_reports, sources.git_urls, job.params, sources.found, python.digests)


def _plan_steps(
    job: Job, planner: RolePlanner, queue_option: str | None, report: Report
) -> Iterator[tuple[Step, Report]]:
    """Yield each step that will run, with the report for its problems. A job without `steps` is one step."""
    artifacts = ArtifactPlanner(planner.volumes)
    if planner.is_complete:
        check_save_every(job, report)
    if job.steps is None:
        if step := _plan_step(job, "", planner, queue_option, report):
            step = artifacts.plan(step, listed(job, report), job.save_every, report)
            check_long_job(job, step, report)
            yield step, report
        return

    if all(step.skip for step in job.steps):
        report.error(("steps",), "there is no step to run: none is listed, or all are skipped", "no-command")
    if job.outputs:
        message = "with `steps`, list each output under the step that writes it"
        report.error(("outputs",), message, "bad-value", at_key=True)
    names = planner.names
    skipped_outputs: dict[str, str] = {}  # each with the reason why it has no value
    for number, written in enumerate(job.steps):
        here = report.inside("steps", number)
        if any(earlier.name == written.name for earlier in job.steps[:number]):
            here.error(("name",), f"an earlier step is already called {quoted(written.name)}", "repeated-name")
        # A skipped step is checked too, as if all steps before it had run, because other parameters may let it run.
        step_names = names if written.skip else names.without(skipped_outputs)
        stage = inherit(job, written)
        step = _plan_step(stage, written.name, replace(planner, names=step_names), queue_option, here)
        if step:
            is_last = all(later.skip for later in job.steps[number + 1 :])
            entries = listed(job, report, is_final=is_last) + listed(written, here)
            artifact_planner = ArtifactPlanner(planner.volumes) if written.skip else artifacts
            step = artifact_planner.plan(step, entries, written.save_every or job.save_every, here)
            check_long_job(stage, step, here)
        if step and not written.skip:
            yield step, here
        outputs = {
            f"steps.{written.name}.{output}": output_placeholder(written.name, output)
            for output in written.outputs or ()
        }
        names = names.with_values(outputs)
        if written.skip:
            skipped_outputs |= dict.fromkeys(outputs, f"the step {written.name} is skipped")


def _plan_step(stage: Stage, name: str, planner: RolePlanner, queue_option: str | None, report: Report) -> Step | None:
    tasks = _tasks(stage, report)
    planned = [planner.plan(role, task, report.inside("roles", role)) for role, task in tasks.items()]
    roles = tuple(role for role in planned if role.replicas)
    if not roles or roles[0].name not in ("chief", "worker"):
        if planner.is_complete:
            report.error(("roles" if stage.roles else "replicas",), "a job needs a chief or a worker", "bad-shape")
        return None

    profile = planner.profile
    defaults = profile.defaults if profile else JobDefaults()
    kerberos = stage.kerberos or defaults.kerberos
    step = Step(
        name=name,
        roles=roles,
        framework=stage.framework or _default_framework(roles),
        success=stage.success or ("lead" if roles[0].name == "chief" else "all"),
        queue=queue_option or stage.queue or defaults.queue,
        principal=kerberos.principal if kerberos else None,
        keytab=kerberos.keytab if kerberos else None,
        timeout=stage.timeout,
        start_timeout=stage.start_timeout or DEFAULT_START_TIMEOUT,
        retries=stage.retries or 0,
        restarts=restart_policy(stage),
        stop_grace=stage.stop_grace,
        idle_timeout=stage.idle_timeout,
        agent=bool(stage.agent),
        outputs=tuple(dict.fromkeys(stage.outputs or ())),
        overrides=getattr(stage.overrides, profile.target, {}) if profile else {},
    )
    if stage.overrides:
        exposed_secrets.check_overrides(dict(stage.overrides), ("overrides",), report)
    if stage.tensorboard and stage.tensorboard.enabled:
        step = add_tensorboard(step, stage.tensorboard, tasks, stage.nodes or {}, planner, report)
    if planner.is_complete:
        check_shape(step, report)
        for role in roles:
            unsent_files.check_command(
                tasks[role.name], role, planner.sources.folder, report.inside("roles", role.name)
            )
        for role in step.roles:
            check_entrypoint(step, role, report.inside("roles", role.name))
    return step


def _tasks(stage: Stage, report: Report) -> dict[str, Task]:
    """The settings of each role, with what it inherits. The lead's role comes first."""
    if not stage.roles:
        return {"worker": inherit(stage, Task())}
    if stage.replicas is not None and all(task.replicas is not None for task in stage.roles.values()):
        report.error(("replicas",), "every role has its own `replicas`, so this one has no effect", "bad-shape")
    return {name: inherit(stage, stage.roles[name]) for name in get_args(RoleName) if name in stage.roles}


def _default_framework(roles: tuple[Role, ...]) -> FrameworkName | None:
    return DEFAULT_FRAMEWORK if sum(role.replicas for role in roles) > 1 else None


def _content_hash(job: Job) -> str:
    """Hash only the settings that were written, so that neither layout nor a later release's new keys change it."""
    settings = job.model_dump(mode="json", exclude_unset=True, exclude={"version"}, warnings=False)
    for stage in (settings, *settings.get("steps", ())):
        for task in (stage, *stage.get("roles", {}).values()):
            _remove_git_login(task.get("code", {}))
            if isinstance(task.get("requirements"), list):
                task["requirements"] = [without_credentials(line) for line in task["requirements"]]
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()


def _remove_git_login(code: dict[str, Any]) -> None:
    """A job whose access token was replaced is still the same job."""
    if "git" in code:
        code["git"] = without_credentials(code["git"])
