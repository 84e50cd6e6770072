"""Telling a secret by its name and its look."""

from __future__ import annotations

import re

from yarnsubmit.model.scalars import without_credentials

_SECRET_NAME = re.compile(
    r"(pass(word|wd|phrase)|[_.-]pass|secret|(?<![a-z])token|(api|access|private|secret|account)[_.-]?key|credentials?)$",
    re.IGNORECASE,
)
_NO_SECRET = re.compile(r"|true|false|[0-9]{1,3}|(/|\./|\$|file:|hdfs:|jceks:).*", re.IGNORECASE | re.DOTALL)


def looks_secret(name: str, value: str) -> bool:
    """A path or a variable only says where a secret is."""
    return without_credentials(value) != value or bool(_SECRET_NAME.search(name) and not _NO_SECRET.fullmatch(value))
