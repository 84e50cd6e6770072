"""Submits as Arena does: it returns at once, and the run has the job's own name."""

from __future__ import annotations

from yarnsubmit.errors import ConflictError, InvalidError
from yarnsubmit.importers.arena.command_line import CommandLine
from yarnsubmit.importers.arena.overrides import KUBERNETES_FLAGS
from yarnsubmit.importers.common import layout
from yarnsubmit.loading.choice import Choice
from yarnsubmit.planning.provenance import Provenance
from yarnsubmit.records.runs import TransientRecords
from yarnsubmit.runner.find import find_service
from yarnsubmit.runner.operations import start_timeout_needs_client
from yarnsubmit.runner.prepare import prepare
from yarnsubmit.runner.state import RunState
from yarnsubmit.runner.submit import SubmitOptions, submit_plan
from yarnsubmit.targets.base import Target


def submit(line: CommandLine, choice: Choice, target: Target) -> RunState:
    conversion = line.conversion
    document = layout.document(conversion)
    target_name = target.profile.target
    if not document.has(("overrides", target_name)):  # A target reads only its own overrides.
        for flag in KUBERNETES_FLAGS:
            for value in line.all(flag):
                conversion.refuse(
                    value.position, f"it is for Kubernetes, and means nothing to the {target_name} target"
                )
    line.raise_if_failed()
    try:
        draft = prepare(document, {}, choice, target, None)
    except InvalidError as error:
        if not error.problems:
            raise
        raise InvalidError("\n".join(map(line.describe, error.problems))) from None
    has_no_client = not draft.plan.needs_client
    if has_no_client and conversion.job["start_timeout"] and start_timeout_needs_client(target, draft.plan.steps[0]):
        message = "for a single replica it needs a client that waits; write a job file with --print, and submit that"
        conversion.refuse(line.last("starting-timeout").position, message)
        line.raise_if_failed()

    name = draft.plan.name
    records = target.records
    taken = find_service(target, name) if isinstance(records, TransientRecords) else records.latest(name)
    # A record with neither is from a submit that was interrupted, which this one completes.
    if taken and (taken.native_id or taken.outcome):
        command = f"yarnsubmit arena delete {name}{target.context.options}"
        raise ConflictError(f"the job {name} exists already", hint=f"choose another --name, or run: {command}")
    return submit_plan(target, Provenance(document).added_to(draft, {}), draft.git_urls, SubmitOptions(), None)
