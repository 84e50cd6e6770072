"""Turns a job file or a Yarnfile into a plan that its target has checked. Nothing here sends a request."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from yarnsubmit.context import Context
from yarnsubmit.errors import Problem, UsageError
from yarnsubmit.loading.choice import Choice
from yarnsubmit.loading.document import Document
from yarnsubmit.loading.report import Report
from yarnsubmit.model.plan import Source
from yarnsubmit.planning.planner import Draft, plan_job
from yarnsubmit.targets.abilities import SupportsServices, SupportsVolumes
from yarnsubmit.targets.base import Target
from yarnsubmit.targets.registry import open_target, profile_format

MAX_RUN_ID = 200


def prepare(
    document: Document,
    settings: Mapping[str, str],
    choice: Choice,
    target: Target,
    run_id: str | None,
    recorded: Source | None = None,
) -> Draft:
    """Raises InvalidError with every problem of the file. Warnings go to the observer."""
    if run_id is not None:
        check_run_id(run_id)
    report = Report.on(document)
    draft = None
    if document.kind == "profile":
        message = "this is a profile file; name it with --config, and give a job file"
        report.error(("profiles",), message, "wrong-type", at_key=True)
    elif not _is_kubernetes_object(document, report):
        draft = _plan_for_target(document, settings, choice, target, run_id, report, recorded)
    report.raise_if_failed()
    assert draft
    for problem in [*_json_problems(document, "warning"), *report.problems]:
        target.context.observer.problem(problem)
    return draft


def check_run_id(run_id: object, max_length: int = MAX_RUN_ID) -> None:
    if not (isinstance(run_id, str) and run_id.strip() and run_id.isprintable() and len(run_id) <= max_length):
        raise UsageError(f"a run id is 1 to {max_length} printable characters, such as 2026-12-25T02:00Z")


def problems(
    document: Document,
    settings: Mapping[str, str],
    choice: Choice | None,
    target: Target | None,
    *,
    strict_json: bool = False,
) -> list[Problem]:
    """Check a file of any kind. Without a target, only what is wrong on every target is found.

    With `strict_json`, a Yarnfile that is not valid JSON is an error, as it is for the server.
    """
    report = Report.on(document)
    if document.kind == "yarnfile" and target is None:
        choice = Choice(profile_format().profile("yarn", {}))
        target = open_target(choice.profile, Context())
    if document.kind == "profile":
        profile_format().read(document, report)
    elif _is_kubernetes_object(document, report):
        pass
    elif choice and target:
        _plan_for_target(document, settings, choice, target, None, report)
    else:
        plan_job(document, settings, None, None, report)
    return sorted([*report.problems, *_json_problems(document, "error" if strict_json else "warning")])


def _json_problems(document: Document, severity: Literal["error", "warning"]) -> list[Problem]:
    """We post a Yarnfile's parsed data, so YAML works with us. `yarn app -launch` and curl post the text itself."""
    problem = document.json_problem() if document.kind == "yarnfile" else None
    if problem is None:
        return []
    message = f"{problem.message}; YARN itself refuses such a file, so correct it, or name it .yaml if it is YAML"
    return [replace(problem, message=message, severity=severity)]


def _is_kubernetes_object(document: Document, report: Report) -> bool:
    """If it is one, that is reported."""
    if not (document.has(("apiVersion",)) and document.has(("kind",))):
        return False
    message = "this is a Kubernetes object; `yarnsubmit import` makes a job file of a TFJob or a PyTorchJob"
    report.error(("kind",), message, "wrong-type", at_key=True)
    return True


def _plan_for_target(
    document: Document,
    settings: Mapping[str, str],
    choice: Choice,
    target: Target,
    run_id: str | None,
    report: Report,
    recorded: Source | None = None,
) -> Draft | None:
    if document.kind == "yarnfile":
        return _plan_yarnfile(document, settings, choice, target, run_id, report)
    volume_paths = target if isinstance(target, SupportsVolumes) else None
    if (draft := plan_job(document, settings, choice, run_id, report, volume_paths, recorded)) is None:
        return None
    plan = draft.plan.with_steps(
        target.resolve(step, choice.queue, step_report)
        for step, step_report in zip(draft.plan.steps, draft.step_reports, strict=True)
    )
    checkable = plan.with_placeholders()
    for step, step_report in zip(checkable.steps, draft.step_reports, strict=True):
        target.check(checkable, step, step_report)
    return replace(draft, plan=plan)


def _plan_yarnfile(
    document: Document, settings: Mapping[str, str], choice: Choice, target: Target, run_id: str | None, report: Report
) -> Draft | None:
    if settings:
        raise UsageError("--set is for job files; a Yarnfile has no parameters")
    if not isinstance(target, SupportsServices):
        report.error((), f"a Yarnfile runs only on YARN, not on the {target.profile.target} target", "wrong-target")
        return None
    plan = target.plan_yarnfile(document, run_id, choice.queue, report)
    return Draft(plan, (report,), {}) if plan else None
