"""Turns YARN's exit statuses and endings into a cause, and into words that say what to do."""

from __future__ import annotations

from typing import NamedTuple

from yarnsubmit.clients.hadoop.application import Application, Ending
from yarnsubmit.clients.hadoop.containers import Container, ExitStatus, one_line
from yarnsubmit.model.plan import Role, Step
from yarnsubmit.model.status import Cause, State
from yarnsubmit.model.units import format_duration, format_size
from yarnsubmit.targets.outcome import timeout_reason
from yarnsubmit.targets.yarn.status.queue_rules import queue_limit


class Failure(NamedTuple):
    cause: Cause
    text: str  # follows the replica's name


class ApplicationEnd(NamedTuple):
    state: State
    cause: Cause
    reason: str


SWALLOWED = Failure(
    Cause.START_FAILED,
    "never ran its command: the image's ENTRYPOINT swallowed it, and YARN cannot override one; "
    'end the ENTRYPOINT with `exec "$@"`, or use `args`',
)
NO_AGENT = Failure(Cause.START_FAILED, "exited with 0, but never started the agent that runs its command")
NO_DOCKER = Failure(Cause.START_FAILED, "ran outside its image: this cluster's nodes do not run Docker")

_LOST: dict[int | None, str] = {
    ExitStatus.NODE_LOST: "was lost with its node",
    ExitStatus.DISKS_FAILED: "was lost with its node's disks",
    ExitStatus.PREEMPTED: "was preempted",
    ExitStatus.KILLED_TO_MAKE_ROOM: "was ended by its node to make room",
}
_MASTER_LOST = _LOST | {137: "was killed", 143: "was killed", ExitStatus.OUT_OF_MEMORY: "ran out of memory"}


def container_failure(container: Container, role: Role | None) -> Failure:
    status = container.exit_status
    if status in (ExitStatus.OUT_OF_MEMORY, ExitStatus.OUT_OF_VIRTUAL_MEMORY):
        limit = format_size(role.request.memory) if role else "limit"
        kind = "memory" if status == ExitStatus.OUT_OF_MEMORY else "virtual memory"
        return Failure(Cause.MEMORY, f"was killed for using more than its {limit} of {kind}; raise resources.memory")
    if status in _LOST:
        return Failure(Cause.LOST, _LOST[status])
    if container.ending_signal:
        return Failure(Cause.SIGNAL, f"received {container.ending_signal}")
    if container.launch_error:
        return Failure(Cause.START_FAILED, f"could not be started: {one_line(container.launch_error)}")
    if container.exit_code is not None:
        return Failure(Cause.EXIT, f"exited with {container.exit_code}")
    if status is None:
        return Failure(Cause.OTHER, "failed")
    return Failure(Cause.START_FAILED, f"could not be started: {one_line(container.message)}")


def application_end(app: Application, step: Step) -> ApplicationEnd | None:
    """Describe an end that came to the whole application from outside."""
    match app.ending:
        case Ending.LIFETIME_OVER:
            reason = timeout_reason(step) if step.timeout else "its lifetime is over"
            if step.timeout and (limit := queue_limit(app, step)):
                reason = f"timed out after {format_duration(limit)}, which is the limit of the queue {app.queue}"
            return ApplicationEnd("failed", Cause.TIMEOUT, reason)
        case Ending.STOPPED:
            return ApplicationEnd("stopped", Cause.STOPPED, one_line(app.message) or "it was killed")
        case Ending.REJECTED:
            return ApplicationEnd("failed", Cause.OTHER, one_line(app.message) or "YARN failed the application")
        case Ending.MASTER_FAILED:
            status = app.master_exit_status
            cause = Cause.LOST if status in _MASTER_LOST else Cause.OTHER
            how = _MASTER_LOST.get(status, "failed")
            return ApplicationEnd("failed", cause, f"the application master {how} (exit {status})")
    return None


def waiting_in_queue(app: Application) -> str:
    if app.master_is_placed:
        return "its application master is starting"
    return with_detail(f"waiting in the queue {app.queue}", one_line(app.scheduler_message, 200))


def waiting_for_containers(names: str, role: Role | None) -> str:
    if role is None:
        return f"waiting for room for {names}"
    request = role.request
    wants = {"cpus": f"{request.cpus:g}", "memory": format_size(request.memory), "gpus": request.gpus, **request.extra}
    amounts = ", ".join(f"{resource} {amount}" for resource, amount in wants.items() if amount)
    return f"waiting for room for {names} ({amounts})"


def with_detail(reason: str, detail: str) -> str:
    return f"{reason}: {detail}" if detail else reason
