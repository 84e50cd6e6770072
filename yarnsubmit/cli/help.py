"""Lays out the help pages, and answers a mistyped command."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar

from typer.core import TyperCommand, TyperGroup

_EXAMPLES_HEADING = "\n\nExamples:\n"
# These end or remove something, and no command asks before it acts. So they are never offered as a guess.
_DESTRUCTIVE = ("stop", "delete", "prune", "flex", "decommission", "lifetime", "upgrade", "finalize", "cancel")
# What other tools call our commands.
_SYNONYMS = {
    "submit": ("run", "start", "launch", "train", "apply", "exec", "rerun"),
    "status": ("get", "describe", "info"),
    "get": ("status", "describe", "info"),
    "list": ("ls", "ps", "runs", "jobs", "history"),
    "logs": ("tail", "output"),
    "wait": ("attach", "watch"),
    "fetch": ("download", "pull"),
    "validate": ("check", "lint"),
    "init": ("new",),
    "create": ("new", "add", "make"),
    "cp": ("copy", "upload", "download", "put", "get"),
    "start": ("run", "launch", "restart"),
    "stop": ("kill", "cancel", "abort"),
    "delete": ("rm", "del", "remove", "destroy"),
    "prune": ("clean", "purge"),
}


def split_help(docstring: str | None) -> dict[str, Any]:
    """Return typer's `help` and `epilog`. A docstring ends with the line `Examples:`, and then one command a line."""
    text, _, examples = inspect.cleandoc(docstring or "").partition(_EXAMPLES_HEADING)
    return {"help": text, "epilog": inspect.cleandoc(f"\n{examples}")}


# The contexts and formatters below have no public types in typer.
class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(each.metavar or "" for each in self.params if each.param_type_name == "argument")]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Show the examples first, since they are what most readers have come for."""
        _write_examples(self.epilog, formatter)
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        parameters: list[Any] = self.get_params(ctx)
        for parameter in parameters:
            if parameter.param_type_name == "argument":
                sections["Arguments"].append((parameter.metavar, parameter.help or ""))
            else:
                heading = getattr(parameter, "rich_help_panel", None) or "Options"
                sections.setdefault(heading, []).append(parameter.get_help_record(ctx))
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        pass


class Group(TyperGroup):
    sections: ClassVar[Mapping[str, Collection[str]]] = {}  # the commands under each heading, if there are several

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in (self.sections or {"Commands": self.commands}).items():
            rows = [(name.ljust(width), _summary(self.commands[name].help)) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        _write_examples(self.epilog, formatter)
        formatter.write_paragraph()
        formatter.write_text(f"For a command's options and examples: {ctx.command_path} COMMAND --help")

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands and not ctx.resilient_parsing:
            meant = _meant(args[0].lower(), list(self.commands))
            guess = f" Did you mean {meant!r}?" if meant and meant not in _DESTRUCTIVE else ""
            ctx.fail(f"No such command {args[0]!r}.{guess}")
        return super().resolve_command(ctx, args)


def _summary(text: str | None) -> str:
    return (text or "").partition("\n\n")[0]


def _write_examples(examples: str | None, formatter: Any) -> None:
    """They are not wrapped, so that they can be copied."""
    with formatter.section("Examples"):
        for line in (examples or "").splitlines():
            formatter.write(f"  {line}\n")


def _meant(word: str, commands: Sequence[str]) -> str | None:
    from difflib import get_close_matches

    spellings = {other: name for name in commands for other in _SYNONYMS.get(name, ())}
    spellings |= {name: name for name in commands}
    return next((spellings[close] for close in get_close_matches(word, spellings, n=1)), None)
