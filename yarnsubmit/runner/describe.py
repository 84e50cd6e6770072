"""What `status` shows: the state of a run, with its usage, its restarts and any advice."""

from __future__ import annotations

from dataclasses import replace

from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Status
from yarnsubmit.runner.advance import refresh
from yarnsubmit.runner.presence import missing_client
from yarnsubmit.runner.state import with_progress
from yarnsubmit.runner.usage import usage_advice
from yarnsubmit.targets.base import Target


def describe(target: Target, run: Run) -> Status:
    state = refresh(target, run)
    if state.seen.state == "running" and (run.step.needs_agent or target.profile.is_this_machine):
        state = replace(state, seen=with_progress(target, state.run, state.seen))
    notes = (missing_client(target, state), usage_advice(state.seen.replicas))
    return state.status.with_notes(filter(None, notes))
