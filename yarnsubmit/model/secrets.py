"""Recognizes a secret by its name, or by the form of its value, and hides it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from yarnsubmit.model.scalars import HIDDEN

_SECRET_NAME = re.compile(
    r"(pass(word|wd|phrase)|[_.-](pass|pwd)|secret|(?<![a-z])(auth)?token|secret_key_base"
    r"|(api|access|private|secret|account|storage)[_.-]?key|credentials?)$",
    re.IGNORECASE,
)
# These values are not secrets. A path or a variable only says where one is, and NUL starts a placeholder.
_NOT_A_SECRET = re.compile(
    r"|true|false|none|null|[0-9]{1,3}|([/$`\0]|\./|file:|hdfs:|jceks:).*", re.IGNORECASE | re.DOTALL
)
_BASE64 = re.compile(r"/[A-Za-z0-9/+=]{39,}")  # a key that starts with a slash looks like a path
# In language models, a name such as `pad_token` stands for a piece of text.
_VOCABULARY_TOKEN = re.compile(r"(?i)(^|[_.-])(pad|[bes]os|unk|sep|cls|mask|start|end|stop|max|per)[_.-]token$")
# A name and its value, written as `--name value`, `name=value` or `"name": value`.
_ASSIGNMENT = re.compile(
    r"""(?<![\w.-])(?=(-[\w.-]+(?=\s+[^\s-])|[\w.-]+(?==|":))(?:=|":\s*|\s+)["']?([^\s"';&]{0,200}))"""
)
# A password or a token in a URL, a private key, or a bearer token.
_LOGIN = re.compile(r"://[^/\s:@]*:(?![$\0])[^/\s@]+@|https?://[\w-]{20,}@|PRIVATE KEY-----|Bearer [\w.~+/-]{8}")
_WHOLE_LOGIN = re.compile(
    r"(?<!ssh://)(?<=://)[^/\s]+(?=@)|(?<=ssh://)[^/\s:@]*:[^/\s]*(?=@)|(?<=Bearer )[\w.~+/=-]{8,}"
)
# What follows the first character of a value: the rest of it inside these quotes, or else of the shell word.
_REST_OF_VALUE = {"'": re.compile(r"[^']*"), '"': re.compile(r'(?:\\.|[^"])*', re.DOTALL)}
_REST_OF_WORD = re.compile(r"""(?:\\.|'[^']*'|"[^"]*"|[^\s;&"'])*""", re.DOTALL)


def is_secret(name: str, value: str) -> bool:
    return has_secret_name(name, value) or any(secrets_in(value))


def has_secret_name(name: str, value: str) -> bool:
    """Whether the name is that of a secret, and the value could be one."""
    could_be_secret = _BASE64.fullmatch(value) or not _NOT_A_SECRET.fullmatch(value)
    return bool(could_be_secret and _SECRET_NAME.search(name) and not _VOCABULARY_TOKEN.search(name))


def secrets_in(text: str) -> Iterator[str]:
    """Describe each secret in the text, without showing it."""
    for name, value in _ASSIGNMENT.findall(text):
        if has_secret_name(name, value):
            yield f"the value of {name}"
    if _LOGIN.search(text):
        yield "a login in this text"


def with_secrets_hidden(value: Any) -> Any:
    """Replace each secret in a text, in the words of a command, or in the mappings and lists that hold those."""
    if isinstance(value, dict):
        return {name: _hidden_under(name, item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        options = [word if re.fullmatch(r"-[^=]+", str(word)) else "" for word in ("", *value)]
        return [_hidden_under(option, word) for option, word in zip(options, value, strict=False)]
    return _hidden_in_text(value) if isinstance(value, str) else value


def _hidden_under(name: str, value: Any) -> Any:
    return HIDDEN if isinstance(value, str) and has_secret_name(name, value) else with_secrets_hidden(value)


def _hidden_in_text(text: str) -> str:
    if "PRIVATE KEY-----" in text:
        return HIDDEN
    pieces, end = [], 0
    for found in _ASSIGNMENT.finditer(text):
        start = found.start(2)
        if start >= end and has_secret_name(found[1], found[2]):
            rest = _REST_OF_VALUE.get(text[start - 1], _REST_OF_WORD).match(text, start)
            assert rest
            pieces += [text[end:start], HIDDEN]
            end = rest.end()
    return _WHOLE_LOGIN.sub(HIDDEN, "".join([*pieces, text[end:]]))
