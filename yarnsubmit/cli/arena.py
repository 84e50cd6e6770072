"""The `arena` commands: submit, get, list, logs, delete and data list."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import Annotated

import typer

from yarnsubmit.cli import ending, runs, volumes
from yarnsubmit.cli.arena_parser import ArenaGroup
from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format
from yarnsubmit.cli.options import OUTPUT_HELP
from yarnsubmit.cli.outcome import suggest_watching
from yarnsubmit.cli.printer import Printer
from yarnsubmit.cli.terminal import say, write
from yarnsubmit.errors import Problem, UsageError
from yarnsubmit.importers.arena.flags import KINDS

HELP = """Run the commands of Kubeflow's Arena on any target.

Put `yarnsubmit` in front of an Arena command line.

Examples:
    yarnsubmit arena submit tfjob --name mnist --workers 2 "python train.py"
    yarnsubmit arena logs mnist
"""
GROUP = ArenaGroup


class Kind(str, Enum):
    tf = "tf"
    tfjob = "tfjob"
    pytorch = "pytorch"
    pytorchjob = "pytorchjob"


class Layout(str, Enum):
    wide = "wide"
    json = "json"


class DataAction(str, Enum):
    list = "list"
    ls = "ls"


Name = Annotated[str, typer.Argument(metavar="NAME", help="The job's --name.")]
Type = Annotated[
    Kind, typer.Option("--type", "-T", metavar="tfjob|pytorchjob", help="Accepted for Arena's sake. It has no effect.")
]
Output = Annotated[Layout, typer.Option("--output", "-o", metavar="wide|json", help=OUTPUT_HELP)]


class _FlagPrinter(Printer):
    """Prints a warning with the flag that caused it, since there is no file to point to."""

    def __init__(self, describe: Callable[[Problem], str], *, quiet: bool) -> None:
        super().__init__(quiet=quiet, plain=True)
        self._describe = describe

    def problem(self, problem: Problem) -> None:
        self._warning(self._describe(problem))


def submit(
    common: Common,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="tfjob|pytorchjob FLAG... COMMAND",
            help="The kind of job, Arena's flags, and then the command to run, in quotes.",
        ),
    ],
    only_print: Annotated[
        bool, typer.Option("--print", help="Print the equivalent job file, and submit nothing.")
    ] = False,
) -> int:
    """Submit a TensorFlow or PyTorch job, and return at once.

    It takes Arena's flags, such as --name, --image, --workers, --ps, --gpus, --data, --env and --retry.

    Examples:
        yarnsubmit arena submit tfjob --name mnist --workers 2 "python train.py"
        yarnsubmit arena submit tfjob --name mnist --print "python train.py"
    """
    from yarnsubmit.importers.arena import convert as arena
    from yarnsubmit.importers.arena.command_line import CommandLine
    from yarnsubmit.importers.common import layout
    from yarnsubmit.importers.common.conversion import START

    line = CommandLine(words)
    kind = KINDS.get(line.command.pop(0)) if line.command else None
    if kind is None:
        raise UsageError("the kind of job must be tfjob or pytorchjob: arena submit tfjob --name NAME ... COMMAND")
    arena.convert(line, kind, for_file=only_print)
    if only_print and (namespace := common.where.namespace):
        line.conversion.note(START, f"add to the profile: namespace: {namespace}")
    with _FlagPrinter(line.describe, quiet=common.printer.quiet) as printer:
        for note in sorted(line.conversion.problems):
            printer.warn(note.message)
        if only_print:
            line.conversion.job["queue"] = common.where.queue
            write(layout.text(line.conversion).encode(), result=True)
            return 0

        from yarnsubmit.context import Context
        from yarnsubmit.importers.arena import submit as arena_submit
        from yarnsubmit.runner.connect import connect

        choice, target = connect(common.where, Context(printer))
        status = arena_submit.submit(line, choice, target).status
    if status.exit_code:
        say(f"{status.name} {status.state}: {status.reason}")
        common.printer.suggest("see its output", f"yarnsubmit logs {status.name}{target.context.options}")
    else:
        suggest_watching(common.printer, status.name, target.context.options)
        common.printer.result(Format.text, None, status.name)
    return status.exit_code


def get(common: Common, name: Name, output: Output = Layout.wide, _type: Type = Kind.tfjob) -> None:
    """Show a job's state, its replicas and TensorBoard's address.

    Examples:
        yarnsubmit arena get mnist
    """
    runs.status(common, name, _format(output))


def list_jobs(common: Common, output: Output = Layout.wide, _type: Type = Kind.tfjob) -> None:
    """List jobs, newest first.

    Examples:
        yarnsubmit arena list
    """
    runs.list_runs(common, None, output=_format(output))


def logs(
    common: Common,
    name: Name,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep printing until the job ends.")] = False,
    tail: Annotated[
        int,
        typer.Option("--tail", "-t", min=-1, metavar="N", help="Print only the last N lines. -1 prints all of them."),
    ] = -1,
    instance: Annotated[
        str,
        typer.Option(
            "--instance", "-i", metavar="NAME", help="The replica, such as ps-0. Default: the chief, or else worker-0."
        ),
    ] = "",
    _type: Type = Kind.tfjob,
) -> None:
    """Print one replica's output.

    Examples:
        yarnsubmit arena logs mnist --follow --instance worker-1
    """
    from yarnsubmit.runner.find import find_run

    replica = instance.removeprefix(f"{name}-")
    if replica in ("", "master-0"):  # Arena calls the lead of a PyTorch job its master.
        lead_role = find_run(common.target(), name).step.roles[0]
        replica = f"{lead_role.name}-0"
    runs.logs(common, name, follow, None if tail < 0 else tail, [replica])


def delete(
    common: Common,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="The jobs' names.")],
    _type: Type = Kind.tfjob,
) -> None:
    """Stop jobs and remove them, which frees their names.

    Examples:
        yarnsubmit arena delete mnist
    """
    for name in names:
        ending.delete(common, name)


def data(
    common: Common,
    _action: Annotated[DataAction, typer.Argument(metavar="list", help="The only action that there is.")],
) -> None:
    """List the volumes that --data can name.

    Examples:
        yarnsubmit arena data list
    """
    volumes.list_volumes(common)


COMMANDS: dict[str, Callable[..., int | None]] = {
    "submit": submit,
    "get": get,
    "list": list_jobs,
    "logs": logs,
    "delete": delete,
    "data": data,
}


def _format(output: Layout) -> Format:
    return Format.json if output is Layout.json else Format.text
