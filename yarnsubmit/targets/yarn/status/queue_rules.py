"""Finds the settings of a job that the scheduler has overruled. YARN does not report that it has."""

from __future__ import annotations

from collections.abc import Iterator

from yarnsubmit.clients.hadoop.application import Application
from yarnsubmit.model.plan import Step, YarnfilePlan
from yarnsubmit.model.record import Run
from yarnsubmit.model.units import format_duration


def overruled_settings(run: Run, app: Application | None) -> Iterator[tuple[str, str]]:
    """Yield the name of each such setting, with a warning."""
    if app is None or app.state in ("NEW", "NEW_SAVING", "SUBMITTED"):  # the scheduler has not seen it yet
        return
    queue = run.step.overrides.get("queue") or run.step.queue
    if queue and not app.is_in_queue(str(queue)):
        cause = "that queue does not exist, or a rule of the scheduler overrides it"
        yield "queue", f"{run.name} is in the queue {app.queue} instead of {queue}: {cause}"
    # A Yarnfile's lifetime may have been changed since, with `service update`.
    if not isinstance(run.plan, YarnfilePlan) and (limit := queue_limit(app, run.step)):
        timeout = f", before its timeout of {format_duration(run.step.timeout)}" if run.step.timeout else ""
        yield "timeout", f"the queue {app.queue} ends {run.name} after {format_duration(limit)}{timeout}"


def queue_limit(app: Application, step: Step) -> int | None:
    """The application's lifetime, if its queue has made that shorter than the job asked for."""
    asked = int(step.overrides.get("lifetime") or step.timeout or 0)
    return app.lifetime if app.lifetime and (asked <= 0 or app.lifetime < asked - 1) else None
