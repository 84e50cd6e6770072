"""The outcome rules that all targets share: who is blamed, what a timeout means, and what TensorBoard counts for.

Everything here is a pure function.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from yarnsubmit.model.plan import TENSORBOARD, Step
from yarnsubmit.model.status import LIVE, Cause, Observation, Replica, State
from yarnsubmit.model.units import format_duration
from yarnsubmit.records.agent_reports import AgentResult, Progress


def with_state(replica: Replica, state: State) -> Replica:
    return replica.model_copy(update={"state": state})


def with_exit(replica: Replica, state: State, exit_code: int | None) -> Replica:
    return replica.model_copy(update={"state": state, "exit_code": exit_code})


def placed_on(replica: Replica, node: str | None, native_id: str | None) -> Replica:
    return replica.model_copy(update={"node": node, "native_id": native_id})


def is_placed(replica: Replica) -> bool:
    return bool(replica.node or replica.native_id)


def affects_outcome(step: Step, role: str) -> bool:
    """A job neither waits for its TensorBoard nor fails with it, unless TensorBoard is all that the job runs."""
    return role != TENSORBOARD or len(step.roles) == 1


def not_launched(step: Step) -> Observation:
    """The attempt has been claimed in the record, but the cluster does not have it."""
    return Observation(state="pending", reason="it has not been submitted yet", replicas=step.replicas())


def as_reported(result: AgentResult, replicas: Iterable[Replica]) -> Observation:
    """The outcome according to the agent. `replicas` are the replicas as the cluster sees them."""
    reported = {replica.name: replica for replica in result.replicas if replica.state != "unknown"}
    merged = []
    for replica in replicas:
        if report := reported.get(replica.name):
            replica = with_exit(replica, report.state, report.exit_code)
            replica = placed_on(replica, replica.node or report.node, replica.native_id)
        merged.append(replica)
    seen = Observation(
        state=result.state,
        final=True,
        cause=result.cause,
        reason=result.reason if result.state == "failed" else "; ".join(result.warnings) or None,
        saved=result.saved,
        failed_replica=result.culprit,
        outputs=result.outputs,
        replicas=tuple(merged),
    )
    return with_progress(seen, result)


def with_progress(seen: Observation, progress: Progress) -> Observation:
    changes = {
        "replicas": tuple(replica.with_usage(progress.usage.get(replica.name)) for replica in seen.replicas),
        "restarts": max(seen.restarts, progress.restarts),
        "restart_causes": seen.restart_causes or progress.restart_causes,
        "replaced": seen.replaced or progress.replaced,
    }
    if progress.restarting and seen.state == "running":
        changes["reason"] = f"it is restarting, because {progress.restarting}"
    return seen.model_copy(update=changes)


def blame(seen: Observation, culprit: str, cause: Cause, reason: str, exit_code: int | None) -> Observation:
    """The attempt has failed because of this replica."""
    replicas = (with_exit(each, "failed", exit_code) if each.name == culprit else each for each in seen.replicas)
    return seen.ended("failed", cause, reason, culprit).with_replicas(replicas)


def ended_from_outside(seen: Observation, state: State, cause: Cause | None, reason: str) -> Observation:
    """The whole attempt was ended at once, so no replica is to blame. Those that had not succeeded were stopped."""
    replicas = (each if each.state == "succeeded" else with_state(each, "stopped") for each in seen.replicas)
    return seen.ended(state, cause, reason).with_replicas(replicas)


def timed_out(seen: Observation, step: Step) -> Observation:
    """A timeout is a failure, so it is retried, but it is no replica's fault."""
    return ended_from_outside(seen, "failed", Cause.TIMEOUT, timeout_reason(step))


def timeout_reason(step: Step) -> str:
    return f"timed out after {format_duration(step.timeout or 0)}"


def without_live_replicas(seen: Observation) -> Observation:
    """Once an attempt has ended, none of its replicas counts as pending or running."""
    state: State = "unknown" if seen.state == "unknown" else "stopped"
    return seen.with_replicas(with_state(each, state) if each.state in LIVE else each for each in seen.replicas)


def format_names(names: Sequence[str]) -> str:
    """A short list of replicas, for a reason."""
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
