"""Turns a job file into a `Job`. Commands keep their references, which planning fills in for each role."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from yarnsubmit.loading.binding import bind, check_version
from yarnsubmit.loading.document import Document
from yarnsubmit.loading.nulls import warn_of_nulls
from yarnsubmit.loading.references import Names, prefixed
from yarnsubmit.loading.report import Report, name_hint
from yarnsubmit.loading.sizes import warn_of_small_sizes
from yarnsubmit.loading.tree import Keys
from yarnsubmit.model.job import JOB_VERSION, MAX_STEPS, Job
from yarnsubmit.model.scalars import Bare, is_null, quoted

# The references in these keys are filled in later, because their values can differ from role to role.
_PER_ROLE = ("command", "args", "env", "workdir")
_ONLY_PER_ROLE = f"it can be used only in {', '.join(_PER_ROLE)} and tensorboard.logdir"
_PER_ROLE_GROUPS = {"volumes": _ONLY_PER_ROLE, "steps": _ONLY_PER_ROLE}


@dataclass(frozen=True)
class BoundJob:
    job: Job
    names: Names
    is_complete: bool  # False if invalid keys were left out, which must not be reported as missing too


def bind_job(
    document: Document, settings: Mapping[str, str], site: Mapping[str, str] | None, run_id: str, report: Report
) -> BoundJob | None:
    """`settings` are the values of `--set`. `site` is None when no profile is in use."""
    data = document.data()
    check_version(data, JOB_VERSION, report)
    if isinstance(steps := data.get("steps"), list) and len(steps) > MAX_STEPS:
        report.error(("steps",), f"{len(steps)} steps are over the limit of {MAX_STEPS}", "limit")
        return None
    names = Names(
        {**prefixed("site", site or {}), "run.id": run_id},
        {**_PER_ROLE_GROUPS, "params": "one parameter cannot refer to another"},
        unchecked=("site",) if site is None else (),
    )
    unresolved: set[Keys] = set()
    params = _fill(data.pop("params", {}), ("params",), names, report, unresolved)
    declared = params if isinstance(params, dict) else {}
    _apply_settings(settings, declared, report)
    values = prefixed("params", {key: str(value) for key, value in declared.items()})
    names = replace(names.with_values(values), unavailable=_PER_ROLE_GROUPS)
    data = {**_fill(data, (), names, report, unresolved), "params": params}
    if document.other_folders:
        from yarnsubmit.loading.rebasing import rebase_paths

        rebase_paths(data, document.other_folders)

    warn_of_small_sizes(data, report)
    warn_of_nulls(data, (), report)
    job = bind(Job, data, report, frozenset(unresolved))
    is_complete = not report.failed and not unresolved
    if job is None and "name" not in data:  # use a stand-in, so that the rest can still be checked
        job = bind(Job, {**data, "name": "job"}, Report.on(document))
    return BoundJob(job, replace(names, unavailable={}), is_complete) if job else None


def _apply_settings(settings: Mapping[str, str], params: dict[str, Any], report: Report) -> None:
    for key, value in settings.items():
        if key in params:
            params[key] = value
        else:
            hint = name_hint(key, params.keys()) or "declare it under `params`"
            report.error(("params",), f"--set {quoted(key)}: the job has no such parameter; {hint}", "unknown-param")


def _fill(value: Any, keys: Keys, names: Names, report: Report, unresolved: set[Keys]) -> Any:
    """Fill in the references of `value`, at any depth. The keys of those that fail are added to `unresolved`."""
    if _is_per_role(keys):
        return value
    if isinstance(value, dict):
        return {key: _fill(item, (*keys, key), names, report, unresolved) for key, item in value.items()}
    if isinstance(value, list):
        return [_fill(item, (*keys, index), names, report, unresolved) for index, item in enumerate(value)]
    if "${{" not in value:
        return value
    if (text := names.fill(value, keys, report)) is None:
        unresolved.add(keys)
        # An empty value makes binding leave the key out.
        return value if keys[0] in ("params", "overrides") else Bare("")
    # The result counts as unquoted, so that it can be a number in `overrides`. But a reference never gives null.
    return text if is_null(Bare(text)) else Bare(text)


def _is_per_role(keys: Keys) -> bool:
    while keys[:1] in (("steps",), ("roles",)):
        keys = keys[2:]
    return keys == ("tensorboard", "logdir") or (len(keys) == 1 and keys[0] in _PER_ROLE)
