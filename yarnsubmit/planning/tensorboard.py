"""Adds TensorBoard to a step.

It gets a role of its own if other nodes can reach the log folder. Otherwise it runs in the lead's container.
"""

from __future__ import annotations

from pathlib import PurePosixPath

from yarnsubmit.loading.report import Report
from yarnsubmit.model.job import Task, TensorBoard
from yarnsubmit.model.plan import TENSORBOARD, Mount, Request, Role, Step
from yarnsubmit.planning import exposed_secrets
from yarnsubmit.planning.roles import RolePlanner, resource_request

DEFAULT_MEMORY = 1024


def add_tensorboard(
    step: Step,
    board: TensorBoard,
    tasks: dict[str, Task],
    step_nodes: dict[str, str],
    planner: RolePlanner,
    report: Report,
) -> Step:
    """`tasks` are the step's roles as they were written, with what they inherit."""
    lead = step.roles[0]
    lead_task = tasks[lead.name]
    request = resource_request(board.resources, report.inside("tensorboard"), memory=DEFAULT_MEMORY)
    logdir = _fill_logdir(board, lead, lead_task, planner, report)
    roles = [
        role.with_logdir(_visible_logdir(logdir, role.mounts, planner.in_container(tasks[role.name])))
        for role in step.roles
    ]
    if not _is_url(logdir) and _mount_holding(logdir, lead.mounts) is None:
        roles[0] = _lead_with_tensorboard(roles[0], board, logdir, request, report)
        return step.with_tensorboard("beside_lead", roles)

    if board.image and not (lead.environment or lead.environment_folder) and planner.runs_only_processes:
        message = "the profile has `runtime: process`, so the image cannot run; put TensorBoard in `environment`"
        report.error(("tensorboard", "image"), message, "no-docker")
    task = lead_task.model_copy(update={"image": board.image or lead_task.image})
    in_container = planner.in_container(task)
    visible_logdir = _visible_logdir(logdir, lead.mounts, in_container)
    has_own_image = in_container and board.image
    viewer = Role(
        name=TENSORBOARD,
        image=None if planner.runs_only_processes else task.image or lead.image,
        argv=("tensorboard", "--logdir", visible_logdir or logdir),
        env=lead.env,
        secrets=lead.secrets if _is_url(logdir) else {},
        request=request,
        mounts=tuple(mount for mount in lead.mounts if not mount.hdfs),
        nodes=step_nodes,
        environment=None if has_own_image else lead.environment,
        environment_folder=None if has_own_image else lead.environment_folder,
        python=None if has_own_image else lead.python,
        packages=None if has_own_image else lead.packages,
        hadoop=lead.hadoop,
        logdir=visible_logdir,
    )
    return step.with_tensorboard("role", [*roles, viewer])


def _fill_logdir(board: TensorBoard, lead: Role, lead_task: Task, planner: RolePlanner, report: Report) -> str:
    """Return the log folder as a container of the lead would see it, even if the lead has no container."""
    mounts = tuple(mount.model_copy(update={"host_path": None, "hdfs": None}) for mount in lead.mounts)
    logdir = planner.names_for(lead_task, mounts).fill(board.logdir, ("tensorboard", "logdir"), report) or "/"
    if not _is_url(logdir) and not logdir.startswith("/"):
        report.error(("tensorboard", "logdir"), "logdir must be an absolute path or a URL", "bad-value")
    if (mount := _mount_holding(logdir, lead.mounts)) and mount.hdfs:
        message = f"the volume {mount.name} is a read-only copy of a folder on HDFS, so logdir cannot be on it"
        report.error(("tensorboard", "logdir"), message, "read-only-volume")
    exposed_secrets.check_text([logdir], ("tensorboard", "logdir"), report)
    return logdir


def _visible_logdir(logdir: str, mounts: tuple[Mount, ...], in_container: bool) -> str | None:
    """Without a container, a folder on a volume is found under the host's path, and no other folder can be made."""
    if in_container or _is_url(logdir):
        return logdir
    mount = _mount_holding(logdir, mounts)
    if mount is None:
        return None
    return mount.path_for(in_container=False) + logdir.removeprefix(mount.path)


def _lead_with_tensorboard(lead: Role, board: TensorBoard, logdir: str, request: Request, report: Report) -> Role:
    """Return the lead with enough resources to run TensorBoard too, and report what cannot work that way."""
    if board.image or board.resources.model_fields_set - {"cpus", "memory"}:
        message = (
            f"{logdir} is on none of the lead's volumes, so TensorBoard runs in the lead's container and can have "
            "only cpus and memory of its own; put logdir on a volume"
        )
        report.error(("tensorboard", "image" if board.image else "resources"), message, "tensorboard-beside-lead")
    if "logdir" in board.model_fields_set and lead.logdir is None:
        message = f"without a container {logdir} cannot be made; write to the temporary folder $YARNSUBMIT_LOGDIR"
        report.warning(("tensorboard", "logdir"), message, "literal-mount-path")
    return lead.with_request(lead.request.plus(cpus=board.resources.cpus or 0, memory=request.memory))


def _is_url(logdir: str) -> bool:
    return "://" in logdir


def _mount_holding(path: str, mounts: tuple[Mount, ...]) -> Mount | None:
    """The innermost mount that `path` lies on."""
    holding = [mount for mount in mounts if PurePosixPath(path).is_relative_to(mount.path)]
    return max(holding, key=lambda mount: len(mount.path), default=None)
