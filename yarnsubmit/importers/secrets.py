"""Keeps passwords out of job files. They are known by their names, and in URLs by their place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from yarnsubmit.importers.conversion import Conversion, Placed, place_of, slug
from yarnsubmit.model.secrets import looks_secret

_OF_A_VOCABULARY = re.compile(r"(?i)(^|[_.-])(pad|[bes]os|unk|sep|cls|mask|start|end|stop|max|per)[_.-]token$")
_ASSIGNMENT = re.compile(r"""(?<![\w.-])(?=(-[\w.-]+(?=\s+[^\s-])|[\w.-]+(?==|":))(?:=|":\s*|\s+)["']?([^\s"';&]*))""")
_TELLTALE = re.compile(r"://[^/\s:@]*:(?![$\0])[^/\s@]+@|https?://[\w-]{20,}@|PRIVATE KEY-----|Bearer [\w.~+/-]{8}")


def is_secret(name: str, value: str) -> bool:
    return _is_named_so(name, value) or any(_in_text(value))


def remove_secrets(conversion: Conversion) -> None:
    """A variable moves to `secrets`. Anywhere else we cannot know how the program could get it."""
    for role in conversion.roles.values():
        for name in [name for name, value in role["env"].items() if is_secret(name, value)]:
            del role["env"][name]
            role.setdefault("secrets", {})[name] = Placed.at(place_of(name), slug(name))
            message = f"the value of {name} is not copied; add it to the profile's secrets as {slug(name)}"
            conversion.note(place_of(name), message, "needs-profile")
    for level in (conversion.job, *conversion.roles.values()):
        for key, value in level.items():
            for what in _anywhere(value) if key not in ("env", "secrets", "volumes") else ():
                message = f"{what} looks like a secret, which no job file may hold; have it read from a variable"
                conversion.stop(place_of(value), message, "secret")


def _is_named_so(name: str, value: str) -> bool:
    if value.startswith(("`", "\0")) or _OF_A_VOCABULARY.search(name):
        return False
    # Only the name is to judge a URL (abfs://data@account holds no login) and base64, which may look like a path.
    judged = "text" if re.fullmatch(r"(?!file|hdfs|jceks)\w+://.*|/[A-Za-z0-9/+=]{39,}", value) else value
    return looks_secret(re.sub(r"(?i)(?<=[_.-])pwd$", "password", name), judged.replace("://", ":"))


def _in_text(text: str) -> Iterator[str]:
    yield from (f"the value of {name}" for name, value in _ASSIGNMENT.findall(text) if _is_named_so(name, value))
    if _TELLTALE.search(text):
        yield "a login in this text"


def _anywhere(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            named = isinstance(item, str | int) and _is_named_so(key, str(item))
            yield from [f"the value of {key}"] if named else _anywhere(item)
    elif isinstance(value, list):
        yield from _in_text(" ".join(item for item in value if isinstance(item, str)))
        yield from (what for item in value if not isinstance(item, str) for what in _anywhere(item))
    elif isinstance(value, str):
        yield from _in_text(value)
