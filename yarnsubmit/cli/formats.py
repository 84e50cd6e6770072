"""Formats results as text, JSON or Java properties."""

from __future__ import annotations

import json
from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any

from yarnsubmit.cli.properties import properties
from yarnsubmit.cli.terminal import printable
from yarnsubmit.model.units import format_bytes, format_duration

if TYPE_CHECKING:
    from yarnsubmit.model.history import RunSummary
    from yarnsubmit.model.status import Replica, Status, StepStatus, Usage

REPLICA_COLUMNS = ("REPLICA", "STATE", "EXIT", "NODE")
_STEP_COLUMNS = ("STEP", "STATE", "TIME")
_MAX_CELL = 60


class Format(str, Enum):
    text = "text"
    json = "json"
    properties = "properties"

    def __str__(self) -> str:
        """Older versions of typer look up what an option's callback returns by this text."""
        return self.value


def format_document(document: Any, form: Format) -> str:
    return json.dumps(document, indent=2) if form is Format.json else properties(document)


def status_text(status: Status) -> str:
    fields = {
        "name": status.name,
        "state": status.state,
        "reason": status.reason,
        status.target: status.native_id if status.native_id != status.name else None,
        "attempt": status.attempt if status.attempt > 1 else None,
        "created": status.created,
        "time": None if status.seconds is None else format_duration(status.seconds),
        "restarts": status.restarts,
        "tensorboard": status.tensorboard,
        "artifacts": ", ".join(status.artifacts),
        "published": ", ".join(status.published),
        **{f"output {name}": value for name, value in status.outputs.items()},
    }
    rows = [(f"{name}:", str(value)) for name, value in fields.items() if value]
    rows += [("warning:", warning) for warning in status.warnings if warning != status.reason]
    rows += [("note:", note) for note in status.notes]
    tables = [table(rows)]
    if status.restart_causes:
        restarts = ((each.time or "-", each.cause.value, each.reason) for each in status.restart_causes)
        tables.append(table([("FAILED AT", "CAUSE", "REASON"), *restarts]))
    if status.steps:
        tables.append(table([_STEP_COLUMNS, *map(_step_row, status.steps)]))
    if status.replicas:
        tables.append(_replica_table(status.replicas))
    return "\n\n".join(tables)


def _step_row(step: StepStatus) -> tuple[str, ...]:
    return step.name, step.state, duration_cell(step.seconds)


def replica_row(replica: Replica) -> tuple[str, ...]:
    exit_code = "-" if replica.exit_code is None else str(replica.exit_code)
    return replica.name, replica.state, exit_code, replica.node or "-"


def _replica_table(replicas: Sequence[Replica]) -> str:
    usages = [_usage_cells(replica.usage) if replica.usage else {} for replica in replicas]
    columns = list(dict.fromkeys(column for cells in usages for column in cells))
    rows = [
        (*replica_row(replica), *(cells.get(column, "-") for column in columns))
        for replica, cells in zip(replicas, usages, strict=True)
    ]
    return table([(*REPLICA_COLUMNS, *columns), *rows])


def _usage_cells(usage: Usage) -> dict[str, str]:
    cells = {
        "CORES": f"{usage.cores:.1f} of {usage.requested_cpus:g}",
        "PEAK MEMORY": f"{format_bytes(usage.peak_memory_bytes)} of {format_bytes(usage.requested_memory_bytes)}",
        "SILENT FOR": format_duration(usage.seconds_since_output),
    }
    if usage.gpu_percent is not None:
        cells["GPUS"] = f"{usage.gpu_percent:.0f}% of {usage.requested_gpus}"
    if usage.peak_gpu_memory_bytes is not None:
        cells["PEAK GPU MEMORY"] = format_bytes(usage.peak_gpu_memory_bytes)
    return cells


def list_text(runs: Sequence[RunSummary], *, compares: bool = False) -> str:
    columns = [_names(runs), _states(runs), ["CREATED", *(run.created or "-" for run in runs)], _times(runs)]
    if compares:
        known = [run.params for run in runs if run.params is not None]
        names = dict.fromkeys(name for params in known for name in params)
        columns += _results(runs, [name for name in names if len({params.get(name) for params in known}) > 1])
    return table(list(zip(*columns, _reasons(runs), strict=True)))


def sweep_text(runs: Sequence[RunSummary], params: Sequence[str]) -> str:
    columns = [_names(runs), _states(runs), _times(runs), *_results(runs, params), _reasons(runs)]
    return table(list(zip(*columns, strict=True)))


def _names(runs: Sequence[Status]) -> list[str]:
    return ["NAME", *(run.name for run in runs)]


def _states(runs: Sequence[Status]) -> list[str]:
    return ["STATE", *(run.state for run in runs)]


def _times(runs: Sequence[Status]) -> list[str]:
    return ["TIME", *(duration_cell(run.seconds) for run in runs)]


def _reasons(runs: Sequence[Status]) -> list[str]:
    return ["REASON", *((run.reason or "")[:80] for run in runs)]


def _results(runs: Sequence[RunSummary], params: Sequence[str]) -> list[list[str]]:
    """A column for each of these parameters, and one for each output."""
    outputs = dict.fromkeys(name for run in runs for name in run.outputs)
    columns = [[name, *(_value_cell((run.params or {}).get(name)) for run in runs)] for name in params]
    return columns + [[name, *(_value_cell(run.outputs.get(name)) for run in runs)] for name in outputs]


def _value_cell(value: str | None) -> str:
    if value is None:
        return "-"
    if len(value) > _MAX_CELL:
        return f"{value[: _MAX_CELL - 3]}..."
    return value or '""'


def duration_cell(seconds: int | None) -> str:
    return "-" if seconds is None else format_duration(seconds)


def table(rows: Sequence[Sequence[str]]) -> str:
    cells = [[printable(cell).replace("\n", "\\n") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
