"""TensorBoard: one more role if all can reach its folder, else a process beside the lead."""

from __future__ import annotations

from pathlib import PurePosixPath

from yarnsubmit.loading.report import Report
from yarnsubmit.model.job import Task, TensorBoard
from yarnsubmit.model.plan import TENSORBOARD, Mount, Plan, Role, Step
from yarnsubmit.model.record import Run
from yarnsubmit.planning.names import run_name
from yarnsubmit.planning.roles import RolePlanner, request

_MEMORY = 1024


def add_tensorboard(
    step: Step,
    board: TensorBoard,
    tasks: dict[str, Task],
    step_nodes: dict[str, str],
    planner: RolePlanner,
    report: Report,
) -> Step:
    """`tasks` are the step's roles as written, with what they inherit."""
    lead, lead_task = step.roles[0], tasks[step.roles[0].name]
    wanted = request(board.resources, report.inside("tensorboard"), memory=_MEMORY)
    # The lead's paths as a container would have them, whether or not there is one.
    mounts = tuple(mount.model_copy(update={"host_path": None}) for mount in lead.mounts)
    logdir = planner.names_for(lead_task, mounts).fill(board.logdir, ("tensorboard", "logdir"), report) or "/"
    is_url = "://" in logdir
    if not is_url and not logdir.startswith("/"):
        report.error(("tensorboard", "logdir"), "logdir must be an absolute path or a URL", "bad-value")

    def seen_by(role: Role, task: Task) -> Role:
        """Without a container, a path on a volume is the host's, and any other cannot be made."""
        if is_url or planner.in_container(task):
            return role.model_copy(update={"logdir": logdir})
        mount = max((m for m in role.mounts if _holds(m.path, logdir)), key=lambda m: len(m.path), default=None)
        path = mount and (mount.host_path or mount.path) + logdir.removeprefix(mount.path)
        return role.model_copy(update={"logdir": path})

    roles = [seen_by(role, tasks[role.name]) for role in step.roles]
    if is_url or any(_holds(mount.path, logdir) for mount in lead.mounts):
        task = lead_task.model_copy(update={"image": board.image or lead_task.image})
        contained = planner.in_container(task)
        if board.image and not lead.environment and planner.runs_only_processes:
            message = "the profile has `runtime: process`, so the image cannot run; put TensorBoard in `environment`"
            report.error(("tensorboard", "image"), message, "no-docker")
        viewer = Role(
            name=TENSORBOARD,
            image=None if planner.runs_only_processes else task.image or lead.image,
            env=lead.env,
            secrets=lead.secrets if is_url else {},
            request=wanted,
            mounts=lead.mounts,
            nodes=step_nodes,
            environment=None if contained and board.image else lead.environment,
            hadoop=lead.hadoop,
        )
        viewer = seen_by(viewer, task)
        viewer = viewer.model_copy(update={"argv": ("tensorboard", "--logdir", viewer.logdir or logdir)})
        return step.model_copy(update={"roles": (*roles, viewer), "tensorboard": "role"})

    if board.image or board.resources.model_fields_set - {"cpus", "memory"}:
        message = (
            f"{logdir} is on none of the lead's volumes, so TensorBoard runs in the lead's container and can have "
            "only cpus and memory of its own; put logdir on a volume"
        )
        report.error(("tensorboard", "image" if board.image else "resources"), message, "tensorboard-beside-lead")
    if "logdir" in board.model_fields_set and roles[0].logdir is None:
        message = f"without a container {logdir} cannot be made; write to the temporary folder $YARNSUBMIT_LOGDIR"
        report.warning(("tensorboard", "logdir"), message, "literal-mount-path")
    larger = {"memory": lead.request.memory + wanted.memory, "cpus": lead.request.cpus + (board.resources.cpus or 0)}
    roles[0] = roles[0].model_copy(update={"request": lead.request.model_copy(update=larger)})
    return step.model_copy(update={"roles": tuple(roles), "tensorboard": "beside_lead"})


def viewer_plan(run: Run, run_id: str, seconds: int, queue: str | None) -> Plan | None:
    """A run that only shows what `run` wrote. None if it wrote nowhere that outlives it."""
    outputs = {done.name: done.outputs for done in run.done}
    begun = (
        step.with_outputs(lambda earlier, name: outputs[earlier][name])
        for step in run.plan.steps[: run.attempt.step + 1]
    )
    plan = run.plan.model_copy(update={"steps": tuple(begun)})
    for step, role in reversed(list(plan.roles())):
        if role.name == TENSORBOARD:
            job = f"{plan.job}-tensorboard"
            role = role.model_copy(update={"mounts": tuple(_borrowed(mount, plan.name) for mount in role.mounts)})
            alone = {"roles": (role,), "framework": None, "success": "lead", "timeout": seconds, "retries": 0}
            step = step.model_copy(
                update={**alone, "name": "", "outputs": (), "overrides": {}, "queue": queue or step.queue}
            )
            return Plan(name=run_name(job, run_id), job=job, run_id=run_id, content=plan.content, steps=(step,))
    return None


def _borrowed(mount: Mount, run: str) -> Mount:
    return mount.model_copy(update={"made": mount.made and mount.made.model_copy(update={"run": run})})


def _holds(folder: str, path: str) -> bool:
    return PurePosixPath(path).is_relative_to(folder)
