"""Plans and checks the keys of long jobs: `restarts`, `stop_grace`, `idle_timeout` and `agent`."""

from __future__ import annotations

from yarnsubmit.loading.report import Report
from yarnsubmit.model.job import Stage
from yarnsubmit.model.plan import RestartPolicy, Step
from yarnsubmit.model.units import format_duration


def restart_policy(stage: Stage) -> RestartPolicy | None:
    restarts = stage.restarts
    return RestartPolicy(**dict(restarts)) if restarts and (restarts.limit or restarts.max_losses) else None


def check_long_job(stage: Stage, step: Step, report: Report) -> None:
    if stage.agent is False and step.needs_agent:
        report.error(("agent",), "other settings of this job need the agent; remove `agent: false`", "bad-value")
    if step.timeout is None:
        return
    durations = {
        ("stop_grace",): step.stop_grace,
        ("idle_timeout",): step.idle_timeout,
        ("restarts", "delay"): step.restarts.delay if step.restarts else None,
    }
    for keys, seconds in durations.items():
        if seconds and seconds >= step.timeout:
            message = (
                f"{'.'.join(keys)} ({format_duration(seconds)}) must be shorter than timeout "
                f"({format_duration(step.timeout)}), which includes it"
            )
            report.error(keys, message, "bad-value")
