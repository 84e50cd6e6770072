"""The command `import`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

from yarnsubmit.cli.common import Offline
from yarnsubmit.cli.terminal import write
from yarnsubmit.errors import UsageError


def import_file(
    common: Offline,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A Yarnfile, a TFJob or a PyTorchJob.", readable=False)],
    entrypoint: Annotated[
        str | None,
        typer.Option(
            metavar="WORDS",
            help="What the image's ENTRYPOINT runs, if the file relies on it. It becomes the `command`.",
        ),
    ] = None,
) -> None:
    """Convert a Yarnfile, a TFJob or a PyTorchJob to a job file.

    The job file is printed on stdout. Each setting that cannot be carried over gets a warning on stderr.

    Examples:
        yarnsubmit import tfjob.yaml > job.yaml
    """
    from yarnsubmit.importers import files

    try:
        words = None if entrypoint is None else shlex.split(entrypoint)
    except ValueError as error:
        raise UsageError(f"--entrypoint: {str(error).lower()}") from None
    text, notes = files.import_file(file, words)
    for note in notes:
        common.printer.problem(note)
    write(text.encode(), result=True)
