"""The command `sweep`."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format, format_document, sweep_text
from yarnsubmit.cli.options import Interrupt, OnInterrupt, Settings, TextOrJson, settings_of
from yarnsubmit.cli.resubmitting import parameter_words, rerun_command
from yarnsubmit.cli.terminal import say
from yarnsubmit.errors import UsageError
from yarnsubmit.model.scalars import quoted

if TYPE_CHECKING:
    from yarnsubmit.runner.sweep.running import SweepResult

_GRID_HELP = (
    "A parameter, and the values to try. Repeatable. Write \\, for a comma in a value, and \\\\ for a backslash."
)
_TOKEN = re.compile(r"\\[,\\]|,|[^,\\]+|\\")


def sweep(
    common: Common,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A job file.", readable=False)],
    grid: Annotated[list[str] | None, typer.Option(metavar="KEY=A,B,...", help=_GRID_HELP)] = None,
    settings: Settings = None,
    run_id: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="The sweep's id. If you give it again, only the missing runs are started. Default: a new id.",
        ),
    ] = None,
    parallel: Annotated[int, typer.Option(metavar="N", help="The most runs to have running at the same time.")] = 4,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="Try the failed and stopped runs of the sweep with this --run-id again.")
    ] = False,
    sort: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[:desc]",
            help="Sort the results by this output or parameter: lowest first, or highest first with :desc.",
        ),
    ] = None,
    on_interrupt: OnInterrupt = Interrupt.stop,
    output: TextOrJson = Format.text,
) -> int:
    """Run a job with many parameter values, and compare the results.

    Each combination of the --grid values is one ordinary run. The exit code is 0 only if all of them have succeeded.

    Examples:
        yarnsubmit sweep job.yaml --grid lr=0.1,0.01 --grid batch=32,64 --sort loss
    """
    from yarnsubmit.loading.document import read_document
    from yarnsubmit.runner.connect import connect
    from yarnsubmit.runner.sweep import running

    values, fixed = parse_grid(grid or ()), settings_of(settings)
    document = read_document(file)
    choice, target = connect(common.where, common.context, document)
    options = running.SweepOptions(run_id, parallel, rerun, sort, on_interrupt.value)
    result = running.sweep(document, fixed, values, choice, target, options)
    _print_result(common, result, list(values), output)
    _suggest_looking(common, result, target.context.options)
    if result.runs and (result.exit_code or result.error):
        visible = [run.params for run in result.runs]
        words = [
            "sweep",
            str(file),
            *parameter_words("--grid", grid, visible),
            *parameter_words("--set", settings, visible),
        ]
        words += ["--parallel", str(parallel)]
        if sort:
            words += ["--sort", sort]
        if command := rerun_command(target, words, result.id, choice.queue):
            common.printer.suggest("rerun what has not succeeded", command)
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


def _print_result(common: Common, result: SweepResult, names: Sequence[str], output: Format) -> None:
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


def _suggest_looking(common: Common, result: SweepResult, options: str) -> None:
    if best := result.best:
        if best.artifacts:
            common.printer.suggest("get the best run's artifacts", f"yarnsubmit fetch {best.name}{options}")
        else:
            common.printer.suggest("see the best run's details", f"yarnsubmit show {best.name}{options}")
    elif result.runs:
        common.printer.suggest("compare the job's runs", f"yarnsubmit list {shlex.quote(result.runs[0].job)}{options}")
    if others := [run for run in result.runs if run.exit_code]:
        command = f"yarnsubmit logs {others[0].name}{options}"
        say(f"{len(others)} of {len(result.runs)} runs did not succeed; to see why, start with: {command}")
