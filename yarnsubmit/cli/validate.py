"""The command `validate`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format, format_document
from yarnsubmit.cli.options import OUTPUT_HELP, Settings, settings_of
from yarnsubmit.cli.terminal import say
from yarnsubmit.errors import InvalidError, Problem

if TYPE_CHECKING:
    from yarnsubmit.context import Context
    from yarnsubmit.loading.choice import Choice, Where
    from yarnsubmit.targets.base import Target


class ProblemFormat(str, Enum):
    text = "text"
    json = "json"
    github = "github"


def validate(
    common: Common,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Job files, profile files or Yarnfiles.", readable=False)
    ],
    strict: Annotated[bool, typer.Option("--strict", help="Treat warnings as errors.")] = False,
    settings: Settings = None,
    hadoop: Annotated[
        str | None,
        typer.Option(
            metavar="VERSION",
            help="Check against this version of Hadoop, such as 3.1. Default: the profile's, or else the newest.",
        ),
    ] = None,
    output: Annotated[
        ProblemFormat,
        typer.Option(
            "--output",
            "-o",
            metavar="text|json|github",
            help=f"{OUTPUT_HELP} github gives annotations for GitHub Actions.",
        ),
    ] = ProblemFormat.text,
) -> int:
    """Check job files, profiles and Yarnfiles, without a cluster.

    Each problem is reported with its line and column. The exit code is 3 if there is an error.

    Examples:
        yarnsubmit validate job.yaml
        yarnsubmit validate job.yaml --profile prod --strict
    """
    values = settings_of(settings)
    found = _find_problems(files, values, replace(common.where, hadoop_version=hadoop), common.context)
    failed = any(strict or problem.severity == "error" for problem in found)
    if output is ProblemFormat.json:
        document = {"valid": not failed, "problems": [asdict(problem) for problem in found]}
        say(format_document(document, Format.json), result=True)
    elif not found:
        common.printer.note(f"{files[0]} is valid" if len(files) == 1 else f"{len(files)} files are valid")
    elif output is ProblemFormat.github:
        say("\n".join(map(_github_annotation, found)), result=True)
    elif failed or not common.printer.quiet:
        say("\n".join(map(str, found)))
    return InvalidError.exit_code if failed else 0


def _find_problems(files: Sequence[Path], settings: Mapping[str, str], where: Where, context: Context) -> list[Problem]:
    """Return the problems in the order of the files. One that several files share, as in a profile, comes once."""
    from yarnsubmit.loading.document import read_document
    from yarnsubmit.runner.connect import choose_profile
    from yarnsubmit.runner.prepare import problems
    from yarnsubmit.targets.abilities import SupportsServices
    from yarnsubmit.targets.registry import open_target

    by_folder: dict[Path, tuple[Choice | None, Target | None]] = {}
    found: list[Problem] = []
    for path in files:
        try:
            document = read_document(path)
            if document.kind != "profile" and document.folder not in by_folder:
                choice = choose_profile(where, context, document.folder)
                target = open_target(choice.profile, context) if choice else None
                by_folder[document.folder] = (choice, target)
            choice, target = by_folder.get(document.folder, (None, None))
            cannot_run_it = document.kind == "yarnfile" and not isinstance(target, SupportsServices)
            if cannot_run_it and choice and not choice.explicit:
                choice = target = None  # The default profile is meant for the job files beside the Yarnfile.
            found += problems(document, settings, choice, target, strict_json=True)
        except InvalidError as error:
            found += error.problems or [Problem(str(path), 1, 1, str(error), "bad-setup")]
    return list(dict.fromkeys(found))


def _github_annotation(problem: Problem) -> str:
    """Format the problem as a workflow command of GitHub Actions."""
    file = _percent_encoded(problem.file, "%\r\n:,")
    message = _percent_encoded(problem.message, "%\r\n")
    return f"::{problem.severity} file={file},line={problem.line},col={problem.column},title={problem.code}::{message}"


def _percent_encoded(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in text)
