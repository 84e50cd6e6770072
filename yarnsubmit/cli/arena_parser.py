"""Reorders an Arena command line, so that typer can parse it.

Arena allows flags before the command's name, which typer does not. The flags of `arena submit` are read by the
importer, so they are moved behind `--`.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from yarnsubmit.cli.help import Group
from yarnsubmit.importers.arena.flags import takes_next

_ALIASES = {"ls": "list", "log": "logs", "del": "delete"}
# The value of one of these may look like a command, as in `-n data`.
_FLAGS_THAT_TAKE_A_NAME = ("-n", "--namespace", "--config", "--profile", "--context", "--user")
_LOG_LEVELS = ("debug", "info", "warn", "error")


class ArenaGroup(Group):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        index = self._command_index(args)
        if index is not None and (index == 0 or args[0].startswith("-")):
            name = _ALIASES.get(args[index], args[index])
            rest = args[:index] + args[index + 1 :]
            args = [name, *_reordered(rest, self._options(name), is_submit=name == "submit")]
        return super().parse_args(ctx, args)

    def _command_index(self, args: list[str]) -> int | None:
        for index, word in enumerate(args):
            is_value = index > 0 and args[index - 1] in _FLAGS_THAT_TAKE_A_NAME
            if (word in self.commands or word in _ALIASES) and not is_value:
                return index
        return None

    def _options(self, command: str) -> dict[str, bool]:
        """Map each of our own flags for this command to whether it takes a value."""
        takes_value = {"-h": False, "--help": False}
        parameters: list[Any] = self.commands[command].params
        for parameter in parameters:
            if parameter.param_type_name == "option":
                takes_value |= dict.fromkeys(parameter.opts, not parameter.is_flag)
        return takes_value


def _reordered(words: list[str], takes_value: Mapping[str, bool], *, is_submit: bool) -> list[str]:
    """Return our own options, then `--`, and then the words that the importer reads."""
    ours: list[str] = []
    arenas: list[str] = []
    positional: list[str] = []  # the kind of job, and then its command
    while words:
        word = words.pop(0)
        flag, equals, value = word.partition("=")
        if not equals and words:
            value = words[0]
        if word == "--":
            arenas += [word, *words] if is_submit else words
            break
        if len(positional) > 1 and " " not in positional[1]:
            arenas.append(word)  # After a command that is not in quotes, a flag may belong to the user's program.
        elif flag == "--loglevel" and value in _LOG_LEVELS:
            if value == "debug":
                ours.append("--debug")
            if not equals:
                words.pop(0)
        elif is_submit and flag == "--queue" and (value in ("", "true", "false") or value.startswith("-")):
            arenas.append(word)  # Arena's --queue is a switch, while ours takes a name.
        elif flag in takes_value:
            ours.append(word)
            if takes_value[flag] and not equals and words:
                ours.append(words.pop(0))
        elif not is_submit:
            ours.append(word)
        else:
            arenas.append(word)
            if not word.startswith("-"):
                positional.append(word)
            elif takes_next(word) and words:
                arenas.append(words.pop(0))
    return [*ours, "--", *arenas] if arenas else ours
