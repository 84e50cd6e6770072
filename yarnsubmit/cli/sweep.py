"""The command `sweep`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yarnsubmit.cli.formats import Format, format_document, sweep_text
from yarnsubmit.cli.options import Common, Settings, TextOrJson, require_text_or_json, settings_of
from yarnsubmit.cli.submit import OnInterrupt
from yarnsubmit.cli.terminal import say
from yarnsubmit.errors import UsageError
from yarnsubmit.model.scalars import quoted

if TYPE_CHECKING:
    from yarnsubmit.runner.sweep.running import SweepResult

_GRID_HELP = "A parameter's values. Repeatable. Write \\, for a comma inside a value, and \\\\ for a backslash."
_TOKEN = re.compile(r"\\[,\\]|,|[^,\\]+|\\")


def sweep(
    common: Common,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A job file.", readable=False)],
    grid: Annotated[list[str] | None, typer.Option(metavar="KEY=A,B,...", help=_GRID_HELP)] = None,
    settings: Settings = None,
    run_id: Annotated[
        str | None, typer.Option(metavar="ID", help="The runs' ids derive from it. Repeat it to attach to them.")
    ] = None,
    parallel: Annotated[int, typer.Option(metavar="N", help="How many runs may be live at once.")] = 4,
    rerun: Annotated[bool, typer.Option("--rerun", help="Give the failed and stopped runs a new attempt.")] = False,
    sort: Annotated[
        str | None, typer.Option(metavar="NAME[:desc]", help="Order by an output or a parameter, the lowest first.")
    ] = None,
    on_interrupt: Annotated[
        OnInterrupt, typer.Option(metavar="stop|detach", help="On SIGINT, SIGTERM or SIGHUP.")
    ] = OnInterrupt.stop,
    output: TextOrJson = Format.text,
) -> int:
    """Run a job once for each combination of some parameters' values, and compare the results."""
    from yarnsubmit.loading.document import read_document
    from yarnsubmit.runner.connect import connect
    from yarnsubmit.runner.sweep import running

    require_text_or_json("sweep", output)
    values, fixed = parse_grid(grid or ()), settings_of(settings)
    document = read_document(file)
    choice, target = connect(common.where, common.context, document)
    options = running.SweepOptions(run_id, parallel, rerun, sort, on_interrupt.value)
    result = running.sweep(document, fixed, values, choice, target, options)
    _print_result(common, result, list(values), output, target.context.options)
    if result.error:
        raise result.error
    return result.exit_code


def parse_grid(options: Sequence[str]) -> dict[str, list[str]]:
    grid: dict[str, list[str]] = {}
    for option in options:
        name, equals, text = option.partition("=")
        if not equals:
            raise UsageError("--grid takes KEY=A,B,...")
        if name in grid:
            raise UsageError(f"--grid {quoted(name)} is given twice", hint="list all of its values in one option")
        values = [""]
        for token in _TOKEN.findall(text):
            if token == ",":
                values.append("")
            else:
                values[-1] += token[1] if token in ("\\,", "\\\\") else token
        if text and "" in values:  # usually a stray comma, or a shell variable that is not set
            raise UsageError(f"--grid {quoted(name)}: value number {values.index('') + 1} is empty")
        grid[name] = values if text else []
    return grid


def _print_result(common: Common, result: SweepResult, names: Sequence[str], output: Format, options: str) -> None:
    failed = bool(result.exit_code or result.error)
    common.printer.close(failed=failed)
    if output is Format.json:
        say(format_document([run.model_dump(mode="json") for run in result.runs], output), result=True)
    elif result.runs and (failed or not common.printer.quiet):
        best = f"\n\nbest: {result.best.name}" if result.best else ""
        say(sweep_text(result.runs, names) + best, result=True)
    for run in result.runs:
        for warning in run.warnings:
            say(f"warning: {run.name}: {warning}")
    if others := [run for run in result.runs if run.exit_code]:
        command = f"yarnsubmit logs {others[0].name}{options}"
        say(f"{len(others)} of {len(result.runs)} runs did not succeed; to see why, start with: {command}")
