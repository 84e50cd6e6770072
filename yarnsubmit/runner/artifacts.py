"""What a submit decides about artifacts: whose saves its steps get, and whether it may publish."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from yarnsubmit.context import Context
from yarnsubmit.errors import ConflictError, NotFoundError, RefusedError, UsageError
from yarnsubmit.model.plan import ArtifactHistory, ArtifactSource, Plan
from yarnsubmit.model.record import Run
from yarnsubmit.planning.artifacts import obstacle_to_artifacts, overlapping_input
from yarnsubmit.runner.changes import changed_inputs, changed_work
from yarnsubmit.runner.find import find_run
from yarnsubmit.targets.abilities import artifacts_of
from yarnsubmit.targets.base import Target


@contextmanager
def artifact_errors() -> Iterator[None]:
    """Turn the errors of the agent's code, which the client runs too, into ours."""
    from yarnsubmit.agent.artifacts.storage import ArtifactError, explain

    try:
        yield
    except ArtifactError as error:
        raise RefusedError(str(error)) from None
    except OSError as error:
        raise RefusedError(explain(error)) from None


# After a change to one of these, the program may not understand its earlier checkpoints.
_SOFTWARE_KEYS = ("code", "files", "environment", "requirements")


def find_source(target: Target, name: str, plan: Plan) -> ArtifactSource:
    """Find the run that `--resume-from` names. Raises an error unless it has something to restore."""
    from yarnsubmit.agent.artifacts.download import with_newest

    run = find_run(target, name)
    paths = []
    if history := run.attempt.history:
        with artifact_errors(), artifacts_of(target).open_artifacts(run) as storage:
            saves = with_newest(storage, lambda each: each.is_good and each.attempt not in history.discarded, list)
        paths = sorted(save.path for save in saves)
    if not (history and paths):
        raise NotFoundError(
            f"--resume-from: {run.name} has no artifacts that can be restored",
            hint="what a failed command leaves can only be fetched" if history else "its job has no `artifacts`",
        )
    for step in plan.steps:
        for path in paths:
            if overlap := overlapping_input(path, step):
                raise UsageError(f"--resume-from: the artifact {path} of {run.name} would replace {overlap}")
    target.context.observer.note(f"resuming from {run.name}, which has: {', '.join(paths)}")
    return ArtifactSource(run=run.name, discarded=history.discarded)


def resuming(target: Target, plan: Plan) -> Plan:
    """Return a plan in which every step gets the other run's artifacts."""
    steps = [(step, obstacle_to_artifacts(step, target.profile.uses_container)) for step in plan.steps]
    if obstacle := steps[0][1]:
        raise UsageError(f"--resume-from: this job cannot be given artifacts: {obstacle}")
    return plan.with_steps(step.model_copy(update={"restores": not obstacle}) for step, obstacle in steps)


def first_history(
    plan: Plan, earlier: Sequence[Run], kept_steps: int, source: ArtifactSource | None, context: Context
) -> ArtifactHistory | None:
    """The history with which a submission starts. `earlier` are the run's attempts so far, oldest first.

    The steps that are kept keep their saves. The step that runs next goes on from its own, unless it has changed or
    had finished. All other saves are discarded, since they were made from results that will now be replaced.
    """
    before = earlier[-1].attempt.history if earlier else None
    if before is None and not plan.has_artifact_storage:
        return None
    next_step = plan.steps[kept_steps]
    still_valid = {step.name for step in plan.steps[:kept_steps]}
    discarded = set(before.discarded if before else ())
    own = [run for run in earlier if run.step.name == next_step.name and run.attempt.number not in discarded]
    if own and _keeps_own_saves(own[-1], plan, kept_steps, context):
        still_valid.add(next_step.name)
    discarded |= {run.attempt.number for run in earlier if run.step.name not in still_valid}
    return ArtifactHistory(
        attempt=earlier[-1].attempt.number + 1 if earlier else 1,
        owner=before.owner if before else os.urandom(8).hex(),
        discarded=tuple(sorted(discarded)),
        resumed_from=None if kept_steps else source,
    )


def _keeps_own_saves(last: Run, plan: Plan, position: int, context: Context) -> bool:
    before, after = last.plan.steps[last.attempt.step], plan.steps[position]
    if not before.artifacts or (last.outcome and last.outcome.state == "succeeded"):
        return False
    subject = f"step {after.name}" if after.name else plan.name
    if changed := ", ".join(changed_work(before, after)):
        context.observer.note(
            f"{subject} starts without its earlier artifacts, because its settings have changed ({changed}); "
            f"to get them: yarnsubmit fetch {plan.name} --attempt {last.attempt.number}{context.options}"
        )
        return False
    if changed := ", ".join(key for key in changed_inputs(before, after) if key in _SOFTWARE_KEYS):
        context.observer.warn(
            f"{subject} gets its earlier artifacts, though its inputs have changed ({changed}); "
            "to start without them, use another --run-id"
        )
    return True


def require_free_destinations(target: Target, plan: Plan, owner: str) -> None:
    """The lead checks this again when it starts and when it publishes, in case another run was quicker."""
    from yarnsubmit.agent.artifacts.publish import is_published_by

    for step in plan.steps:
        for destination in step.destinations:
            if destination.overwrite:
                continue
            marker = artifacts_of(target).read_marker(step, destination)
            if marker is not None and not is_published_by(marker, owner):
                raise ConflictError(
                    f"cannot publish to {destination.name}: it exists",
                    hint="choose another folder, as with ${{ run.id }} in its path, or set `overwrite: true`",
                )
