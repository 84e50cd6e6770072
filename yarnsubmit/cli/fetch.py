"""The command `fetch`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format
from yarnsubmit.cli.options import Run, TextOrJson


def fetch(
    common: Common,
    run: Run,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Fetch only these artifacts, or these files inside them."),
    ] = None,
    to: Annotated[Path, typer.Option(metavar="DIR", help="The folder to put the files in.")] = Path(),
    step: Annotated[
        str | None, typer.Option(metavar="NAME", help="Fetch the artifacts as this step left them.")
    ] = None,
    attempt: Annotated[
        int | None,
        typer.Option(metavar="NUMBER", help="Fetch the artifacts as this attempt left them. The first one is 1."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace local files that exist and have different content.")
    ] = False,
    last_good: Annotated[
        bool,
        typer.Option(
            "--last-good",
            help="Fetch the last complete save, not the files that a failed command may have left half written.",
        ),
    ] = False,
    output: TextOrJson = Format.text,
) -> None:
    """Copy a run's artifacts, such as its model, to this machine.

    Artifacts are the files and folders that the job file lists under `artifacts`. You can fetch them while the job
    runs, or afterwards.

    Examples:
        yarnsubmit fetch train --target local
        yarnsubmit fetch train-nightly model.keras --to out --profile prod
    """
    from yarnsubmit.runner import fetch as fetching
    from yarnsubmit.runner.find import find_run

    target = common.target()
    found = find_run(target, run)
    done = fetching.fetch(
        target, found, to, paths or (), step=step, attempt=attempt, overwrite=overwrite, last_good=last_good
    )
    if done.partial:
        common.printer.warn(
            f"a file may be half written in {', '.join(done.partial)}, since the command was still writing or had "
            "failed; add --last-good to fetch the last complete save"
        )
    common.printer.result(output, done.model_dump(mode="json"), "\n".join(str(to / path) for path in done.paths))
