"""The command that checks a cluster: doctor."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yarnsubmit.cli.formats import Format, format_document
from yarnsubmit.cli.options import Common, Settings, TextOrJson, require_text_or_json, settings_of
from yarnsubmit.cli.terminal import say
from yarnsubmit.errors import UsageError

if TYPE_CHECKING:
    from yarnsubmit.targets.doctor import Check


def doctor(
    common: Common,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A job file or Yarnfile that should fit.", readable=False)
    ] = None,
    settings: Settings = None,
    run: Annotated[
        bool, typer.Option("--run", help="Also run a tiny job, report what its containers see, and delete it.")
    ] = False,
    output: TextOrJson = Format.text,
) -> int:
    """Check that the cluster can be reached and used, and that a job would fit. Only --run starts a job."""
    from yarnsubmit.runner.doctor import run_checks

    require_text_or_json("doctor", output)
    if settings and not file:
        raise UsageError("--set needs a job file")
    common.printer.shows_status = False
    checks = []
    for check in run_checks(file, settings_of(settings), common.where, common.context, run=run):
        checks.append(check)
        if output is Format.text and (check.state == "failed" or not common.printer.quiet):
            say(_format_check(check), result=True)
    code = next((each.exit_code for each in checks if each.state == "failed"), 0)
    if output is Format.json:
        listed = [{"name": each.name, "state": each.state, "found": each.found, "cure": each.hint} for each in checks]
        say(format_document({"healthy": not code, "checks": listed}, output), result=True)
    return code


def _format_check(check: Check) -> str:
    text = f"{check.state:<9}{check.name}: {check.found}"
    if check.hint:
        text += f"\n{'':9}cure: {check.hint}"
    return text
