"""The command `show`."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format, duration_cell, table
from yarnsubmit.cli.options import Run, TextOrJson
from yarnsubmit.model.units import format_size

if TYPE_CHECKING:
    from yarnsubmit.model.history import AttemptDetails, CodeDetails, ResourceDetails, RoleDetails, RunDetails

Row = tuple[str, object]


def show(
    common: Common,
    run: Run,
    code: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write the code that was sent to this new or empty folder.")
    ] = None,
    output: TextOrJson = Format.text,
) -> None:
    """Show a run's parameters, commands, code and attempts.

    Examples:
        yarnsubmit show train-nightly --profile prod
        yarnsubmit show train-nightly --code sent --profile prod
    """
    from yarnsubmit.runner.find import find_run
    from yarnsubmit.runner.history import details_of

    target = common.target()
    found = find_run(target, run)
    details = details_of(target, found)
    if code is not None:
        from yarnsubmit.runner.uploads import write_code

        write_code(target, found, code)
        common.printer.note(f"the code of {found.name} is in {code}")
    common.printer.result(output, details.model_dump(mode="json"), "\n\n".join(_sections(details)))


def _sections(run: RunDetails) -> Iterator[str]:
    yield _fields(
        [
            ("name", run.name),
            ("description", run.description),
            ("state", run.state),
            ("reason", run.reason),
            ("created", run.created),
            ("submitted by", run.submitted_by),
            ("submitted from", run.submitted_from),
            ("sweep", run.sweep),
            *((f"param {name}", value or '""') for name, value in (run.params or {}).items()),
            *((f"output {name}", value or '""') for name, value in run.outputs.items()),
            ("artifacts", ", ".join(run.artifacts)),
            ("published", ", ".join(run.published)),
            ("restarts", run.restarts),
            *((f"restart {number}", each.reason) for number, each in enumerate(run.restart_causes, 1)),
            ("not recorded", ", ".join(run.not_recorded)),
        ]
    )
    for step in run.plan:
        for role in step.roles:
            yield _fields([("step", step.name), *_role_rows(role)])
    if run.attempts:
        yield table([("ATTEMPT", "STEP", "STATE", "CREATED", "TIME", "ID", "REASON"), *map(_attempt_row, run.attempts)])


def _fields(rows: Sequence[Row]) -> str:
    """A value of several lines, such as a script, goes on below its first line."""
    cells = []
    for name, value in rows:
        if value:
            first, *others = str(value).rstrip("\n").split("\n")
            cells += [(f"{name}:", first), *(("", line) for line in others)]
    return table(cells)


def _role_rows(role: RoleDetails) -> list[Row]:
    return [
        ("role", role.name),
        ("replicas", role.replicas),
        ("command", shlex.join(role.command) if isinstance(role.command, tuple) else role.command),
        ("args", shlex.join(role.args)),
        ("image", role.image),
        ("environment", role.environment),
        ("resources", _resources_text(role.resources)),
        ("packages", " ".join(role.packages)),
        *(_code_rows(role.code) if role.code else ()),
        *((f"file {name}", source) for name, source in role.files.items()),
        ("secrets", ", ".join(role.secrets)),
    ]


def _resources_text(resources: ResourceDetails) -> str:
    shm = resources.shm_mib and format_size(resources.shm_mib)
    values = {"cpus": f"{resources.cpus:g}", "memory": format_size(resources.memory_mib), "gpus": resources.gpus}
    return ", ".join(f"{name} {value}" for name, value in {**values, "shm": shm, **resources.extra}.items() if value)


def _code_rows(code: CodeDetails) -> list[Row]:
    commit = f"{code.commit}, with uncommitted changes" if code.uncommitted_changes else code.commit
    return [("code", code.source), ("code digest", code.digest), ("git commit", commit)]


def _attempt_row(attempt: AttemptDetails) -> tuple[str, ...]:
    time = duration_cell(attempt.seconds)
    cells = (str(attempt.number), attempt.step, attempt.state, attempt.created, time, attempt.native_id)
    return *(cell or "-" for cell in cells), attempt.reason or ""
