"""The `doctor` command: checks the profile, the cluster, and whether a job would be admitted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from yarnsubmit.context import Context
from yarnsubmit.errors import UsageError
from yarnsubmit.loading.choice import Where
from yarnsubmit.loading.document import read_document
from yarnsubmit.model.plan import Plan
from yarnsubmit.planning.own_output import OwnOutput
from yarnsubmit.planning.packager import Packager
from yarnsubmit.runner.connect import connect
from yarnsubmit.runner.prepare import prepare
from yarnsubmit.targets.abilities import SupportsDoctor, with_hdfs_folders
from yarnsubmit.targets.base import Target
from yarnsubmit.targets.doctor import Check, check, failure


def run_checks(
    file: Path | None, settings: Mapping[str, str], where: Where, context: Context, *, run: bool = False
) -> Iterator[Check]:
    """Yield each check as soon as it is done. A file with errors raises InvalidError, as it does in `submit`."""
    document = read_document(file) if file else None
    try:
        choice, target = connect(where, context, document)
    except UsageError as error:
        yield failure("configuration", error)
        return
    plan = None
    if document:
        draft = prepare(document, settings, choice, target, None)
        with Packager(draft.git_urls, OwnOutput(target.context.state_folder)) as packager:
            plan = packager.measure(draft.plan).with_placeholders()
    is_healthy = True
    for result in _check_cluster(target, plan):
        is_healthy = is_healthy and result.state != "failed"
        yield result
    if plan and is_healthy:
        job = check("job", lambda: _check_job(target, plan))
        is_healthy = job.state != "failed"
        yield job
    if run and is_healthy:
        from yarnsubmit.runner.trial import run_trial

        yield from run_trial(choice, target, plan)


def _check_cluster(target: Target, plan: Plan | None) -> Iterable[Check]:
    if isinstance(target, SupportsDoctor):
        return target.doctor(plan)
    return [check("records", lambda: f"{len(target.records.store.runs())} runs")]


def _check_job(target: Target, plan: Plan) -> str:
    target.admit(with_hdfs_folders(target, plan))
    return f"{plan.job} fits"
