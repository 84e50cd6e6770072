"""Plans the run that `yarnsubmit tensorboard` starts, which shows the logs of another run."""

from __future__ import annotations

from yarnsubmit.model.plan import TENSORBOARD, ArtifactSource, Plan, Request, Role, Step
from yarnsubmit.model.record import Run
from yarnsubmit.planning.artifact_settings import EVENTS_FOLDER
from yarnsubmit.planning.names import run_name
from yarnsubmit.planning.tensorboard import DEFAULT_MEMORY


def viewer_plan(run: Run, run_id: str, seconds: int, queue: str | None) -> Plan | None:
    """Plan a run that only serves TensorBoard for what `run` wrote. Return None if it has kept nothing."""
    outputs = {done.name: done.outputs for done in run.done}
    started_steps = run.plan.steps[: run.attempt.step + 1]
    steps = [step.with_outputs(lambda earlier, name: outputs[earlier][name]) for step in reversed(started_steps)]
    views = None
    if found := next(((step, role) for step in steps if (role := step.role(TENSORBOARD))), None):
        step, role = found
        role = role.with_mounts(mount.owned_by(run.name) for mount in role.mounts)
    elif saving := [step for step in steps if step.artifacts]:
        step = saving[0]
        role = _artifact_viewer(step.roles[0])
        views = ArtifactSource(run=run.name, discarded=run.attempt.history.discarded if run.attempt.history else ())
    else:
        return None
    job = f"{run.plan.job}-tensorboard"
    viewer = _viewer_step(step, role, seconds, queue, views)
    return Plan(name=run_name(job, run_id), job=job, run_id=run_id, content=run.plan.content, steps=(viewer,))


def _artifact_viewer(lead: Role) -> Role:
    """Return a role that has the lead's software, and none of its data."""
    update: dict[str, object] = {
        "name": TENSORBOARD,
        "replicas": 1,
        "script": None,
        "argv": ("tensorboard", "--logdir", EVENTS_FOLDER),
        "request": Request(memory=DEFAULT_MEMORY),
        "mounts": (),
        "secrets": {},
        "files": {},
        "nodes": {},
        "workdir": None,
        "code": None,
        "code_folder": None,
        "logdir": None,
    }
    return lead.model_copy(update=update)


def _viewer_step(step: Step, viewer: Role, seconds: int, queue: str | None, views: ArtifactSource | None) -> Step:
    """Return a step of the viewer alone. It keeps the settings that the cluster needs, such as the principal."""
    update: dict[str, object] = {
        "name": "",
        "roles": (viewer,),
        "framework": None,
        "success": "lead",
        "queue": queue or step.queue,
        "timeout": seconds,
        "retries": 0,
        "restarts": None,
        "stop_grace": None,
        "idle_timeout": None,
        "outputs": (),
        "tensorboard": "role",
        "artifacts": (),
        "restores": False,
        "views": views,
        "overrides": {},
    }
    return step.model_copy(update=update)
