"""Puts looked-up values into a shell command so that each stays one piece of text.

A value that is not plainly harmless never enters the command's text. It is assigned to a variable first, and the
command refers to that. So even where the quoting around it is misjudged, a value is never run.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from functools import lru_cache

from yarnsubmit.loading.references import Value

VARIABLE_PREFIX = "_yarnsubmit_"
_HARMLESS = re.compile(r"[A-Za-z0-9_@%+:./-]+")
_HEREDOC = re.compile(r"<<-?[ \t]*((?:[^\s;&|<>()'\"]|'[^']*'|\"[^\"]*\")+)")
_HOLE = "\0"  # no command holds one


class Unplaceable(Exception):
    def __init__(self, value: Value, why: str) -> None:
        super().__init__(f"{value.written} {why}")
        self.value = value


def splice(pieces: Sequence[str | Value]) -> str:
    values = [piece for piece in pieces if isinstance(piece, Value)]
    template = "".join(_HOLE if isinstance(piece, Value) else piece for piece in pieces)
    texts = template.split(_HOLE)
    variables: dict[str, str] = {}
    script = [texts[0]]
    for value, context, before, after in zip(values, _contexts(template), texts, texts[1:], strict=False):
        harmless = _HARMLESS.fullmatch(value.text)
        if context == "escaped":
            raise Unplaceable(value, "follows a backslash; for the text itself write $${{")
        if context == "$((" and not re.fullmatch(r"-?[0-9]+", value.text):
            raise Unplaceable(value, "is in $(( )), and is not a whole number")
        if context == "<<'" and not harmless:
            raise Unplaceable(value, "is in a quoted here-document, which cannot hold it safely; pass it in env")
        # `$HOME` and `x` must not join to `$HOMEx`, nor `2` and `>` to a redirection.
        joins = re.search(r"[$~]\w*$", before[-300:]) or after.startswith(("<", ">"))
        if context in ("$((", "<<'") or (harmless and not joins):
            script += [value.text, after]
        else:
            name = variables.setdefault(value.text, f"{VARIABLE_PREFIX}{len(variables) + 1}")
            use = {"'": f"'\"${name}\"'", '"': f"${{{name}}}", "<<": f"${{{name}}}"}.get(context, f'"${name}"')
            script += [use, after]
    return "".join(f"{name}={shlex.quote(text)}; " for text, name in variables.items()) + "".join(script)


@lru_cache(maxsize=16)  # every step and role may inherit the same command
def _contexts(template: str) -> list[str]:
    """For each hole, the innermost construct around it."""
    found: list[str] = []
    opened = [""]
    heredocs: list[str] = []
    at = sums = 0  # `sums` counts the $(( in `opened`, which a search would take too long to find
    while at < len(template):
        char, inside, step = template[at], opened[-1], 1
        if char == _HOLE:
            found.append("$((" if sums else inside)
        elif inside == "'":
            if char == "'":
                opened.pop()
        elif char == "\\":
            found += ["escaped"] * template.startswith(_HOLE, at + 1)
            step = 2
        elif template.startswith(("$((", "$("), at):
            opened.append("$((" if template.startswith("$((", at) else "(")
            sums += opened[-1] == "$(("
            step = len(opened[-1]) if opened[-1] == "$((" else 2
        elif char in '"`':
            opened.pop() if inside == char else opened.append(char)
        elif inside == '"':
            pass
        elif char in "'(":
            opened.append(char)
        elif char == ")" and inside in ("(", "$(("):
            sums -= inside == "$(("
            step = 2 if opened.pop() == "$((" and template.startswith("))", at) else 1
        elif char == "#" and (at == 0 or template[at - 1] in " \t\n;&|("):
            end = template.find("\n", at)
            step = (len(template) if end < 0 else end) - at
            found += [""] * template.count(_HOLE, at, at + step)
        elif template.startswith("<<<", at):
            step = 3
        elif not sums and (heredoc := _HEREDOC.match(template, at)) and _HOLE not in heredoc[0]:
            heredocs.append(heredoc[1])
            step = len(heredoc[0])
        elif char == "\n" and heredocs:
            step = _skip_heredocs(template, at + 1, heredocs, found) - at
        at += step
    return found


def _skip_heredocs(template: str, at: int, delimiters: list[str], found: list[str]) -> int:
    for delimiter in delimiters:
        word = re.sub(r"[\\'\"]", "", delimiter)
        last_line = re.compile(rf"^\t*{re.escape(word)}$", re.MULTILINE).search(template, at)
        end = last_line.end() if last_line else len(template)
        found += ["<<" if word == delimiter else "<<'"] * template.count(_HOLE, at, end)
        at = end
    delimiters.clear()
    return at
