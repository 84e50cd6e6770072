"""Renders or submits a file. The command line and the library both call these."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from yarnsubmit.errors import UsageError
from yarnsubmit.loading.choice import Choice
from yarnsubmit.loading.document import Document
from yarnsubmit.model.plan import Step
from yarnsubmit.planning.names import new_run_id
from yarnsubmit.planning.own_output import OwnOutput
from yarnsubmit.planning.packager import Packager
from yarnsubmit.planning.provenance import Provenance
from yarnsubmit.runner.prepare import prepare
from yarnsubmit.runner.submit import SubmitOptions, submit_plan
from yarnsubmit.targets.abilities import SupportsExport, with_hdfs_folders
from yarnsubmit.targets.base import Target

if TYPE_CHECKING:
    from yarnsubmit.runner.state import RunState
    from yarnsubmit.runner.wait import Waiter


def render_document(
    document: Document,
    settings: Mapping[str, str],
    choice: Choice,
    target: Target,
    *,
    run_id: str | None,
    stage: bool = False,
    form: str | None = None,
) -> str:
    """Return the native documents. With `stage`, also upload the files that they refer to."""
    draft = prepare(document, settings, choice, target, run_id)
    with Packager(draft.git_urls, OwnOutput(target.context.state_folder)) as packager:
        plan = packager.measure(draft.plan)
        if stage:
            plan = with_hdfs_folders(target, plan)
            packager.warn_of_unwanted_code(plan, target.context.observer)
            plan = packager.install(packager.fetch(plan), target.context)
            target.stage(plan, packager, keep=True)
    plan = plan.with_placeholders()
    if not form:
        return target.render(plan)
    text = target.render_as(plan, form) if isinstance(target, SupportsExport) else None
    if text is None:
        raise UsageError(f"the {target.profile.target} target cannot render --as {form}")
    return text


def submit_document(
    document: Document,
    settings: Mapping[str, str],
    choice: Choice,
    target: Target,
    waiter: Waiter | None,
    *,
    run_id: str | None,
    options: SubmitOptions,
) -> RunState:
    """Check, plan and submit a file. Without a `waiter`, return as soon as the cluster has the run."""
    require_id_for_rerun(options, run_id)
    draft = prepare(document, settings, choice, target, new_run_id() if run_id is None else run_id)
    has_no_client = waiter is None and not draft.plan.needs_client
    if has_no_client and document.has(("start_timeout",)) and start_timeout_needs_client(target, draft.plan.steps[0]):
        command = f"yarnsubmit wait {draft.plan.name}{target.context.options}"
        message = f"for a single replica, start_timeout is enforced only while a client waits: {command}"
        target.context.observer.warn(message)
    return submit_plan(target, Provenance(document).added_to(draft, settings), draft.git_urls, options, waiter)


def require_id_for_rerun(options: SubmitOptions, run_id: str | None) -> None:
    if options.wants_rerun and run_id is None:
        raise UsageError("--rerun needs the --run-id of the run to repeat")


def start_timeout_needs_client(target: Target, step: Step) -> bool:
    """The agent enforces `start_timeout`, and on this machine there is no queue to wait in."""
    return not step.needs_agent and not target.profile.is_this_machine
