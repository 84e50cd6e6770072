"""The command that checks a cluster: doctor."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format
from yarnsubmit.cli.options import Settings, TextOrJson, settings_of
from yarnsubmit.cli.terminal import say
from yarnsubmit.errors import UsageError

if TYPE_CHECKING:
    from yarnsubmit.targets.doctor import Check


def doctor(
    common: Common,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]", help="Also check that the cluster can run this job file or Yarnfile.", readable=False
        ),
    ] = None,
    settings: Settings = None,
    run: Annotated[
        bool, typer.Option("--run", help="Also run a tiny job, report what its containers see, and delete it.")
    ] = False,
    output: TextOrJson = Format.text,
) -> int:
    """Check that the cluster is ready for your jobs.

    It checks the connection, the login and the cluster's settings, and says how to mend what is wrong. It starts a job
    only with --run.

    Examples:
        yarnsubmit doctor --profile prod
        yarnsubmit doctor job.yaml --run --profile prod
    """
    from yarnsubmit.runner.doctor import run_checks

    if settings and not file:
        raise UsageError("--set needs a job file")
    common.printer.shows_status = False
    checks = []
    for check in run_checks(file, settings_of(settings), common.where, common.context, run=run):
        checks.append(check)
        if output is Format.text and (check.state == "failed" or not common.printer.quiet):
            say(_format_check(check), result=True)
    code = next((each.exit_code for each in checks if each.state == "failed"), 0)
    listed = [{"name": each.name, "state": each.state, "found": each.found, "cure": each.hint} for each in checks]
    common.printer.result(output, {"healthy": not code, "checks": listed}, text="")  # the text has been printed
    return code


def _format_check(check: Check) -> str:
    text = f"{check.state:<9}{check.name}: {check.found}"
    if check.hint:
        text += f"\n{'':9}cure: {check.hint}"
    return text
