"""Where a run stands. Whoever sees an outcome records it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from yarnsubmit.errors import NotFoundError, YarnsubmitError
from yarnsubmit.model.record import Ending, Launched, Outcome, Run
from yarnsubmit.model.status import LIVE, Observation, Replica, State, Status, timestamp
from yarnsubmit.targets.base import Target


@dataclass(frozen=True)
class Sight:
    """A run at one moment."""

    run: Run
    seen: Observation  # of its latest attempt
    target: str

    @property
    def retry_due(self) -> bool:
        run = self.run
        return bool(
            run.outcome
            and run.outcome.state == "failed"
            and run.attempt.failures < run.step.retries
            and not run.has("stop")
        )

    @property
    def over(self) -> bool:
        return self.seen.final and not self.retry_due

    @property
    def status(self) -> Status:
        run, seen = self.run, self.seen
        state, reason = seen.state, seen.reason
        if self.retry_due:
            state, reason = "pending", f"attempt {run.attempt.number} failed ({reason}); a waiting client will retry"
        return Status(
            name=run.name,
            job=run.plan.job,
            run_id=run.plan.run_id,
            target=self.target,
            state=state,
            reason=reason,
            native_id=seen.native_id,
            attempt=run.attempt.number,
            created=timestamp(run.attempt.created),
            seconds=None if seen.seconds is None else round(seen.seconds),
            failed_replica=seen.failed_replica,
            tensorboard=seen.tensorboard,
            outputs=seen.outputs,
            replicas=seen.replicas,
        )


def look(target: Target, run: Run) -> Sight:
    if run.outcome:
        return Sight(run, run.outcome, target.name)
    seen = target.observe(run)
    if seen.native_id and not run.native_id:
        run = remember(target, run, Launched(native_id=seen.native_id))
    if seen.final and seen.state != "succeeded":
        # A stop is recorded before it takes effect, so what we have seen may be the work of one that we have not.
        run = replace(run, keys=run.keys | target.records.store.keys(run.name)) if run.attempt.owner else run
        seen = as_requested(target, run, seen)
    if seen.final:
        seen = seen.model_copy(update={"replicas": _at_rest(seen.replicas, seen.state)})
    if seen.final and seen.state != "unknown":  # evidence may yet turn up
        target.settle(run, seen)
        run = remember(target, run, Outcome(**dict(seen), recorded=target.clock.now()))
    return Sight(run, run.outcome or seen, target.name)


def remember(target: Target, run: Run, document: Launched | Outcome) -> Run:
    """Failing to write what we know changes nothing about it: the cluster can be asked again."""
    try:
        return target.records.add(run, "launched" if isinstance(document, Launched) else "outcome", document)
    except NotFoundError:
        pass
    except YarnsubmitError as error:
        target.observer.warn_once("record", f"the record of {run.name} could not be updated: {error}")
    if isinstance(document, Launched):
        return replace(run, native_id=document.native_id)
    return replace(run, outcome=document)


def as_requested(target: Target, run: Run, seen: Observation) -> Observation:
    """An attempt that we have ended is told by our reason, not by how the cluster saw it."""
    if run.has("stop") and (request := target.records.read(run, "stop", Ending)):
        state = "stopped"
    elif run.has("abort") and (request := target.records.read(run, "abort", Ending)):
        state = "failed"
    else:
        return seen
    replicas = tuple(
        r.model_copy(update={"state": "stopped"}) if r.name == seen.failed_replica else r for r in seen.replicas
    )
    return seen.model_copy(
        update={"state": state, "final": True, "reason": request.reason, "failed_replica": None, "replicas": replicas}
    )


def _at_rest(replicas: tuple[Replica, ...], state: State) -> tuple[Replica, ...]:
    rest = {"state": "unknown" if state == "unknown" else "stopped"}
    return tuple(replica.model_copy(update=rest) if replica.state in LIVE else replica for replica in replicas)
