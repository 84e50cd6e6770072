"""The field types of job files and profiles: how each is read, and what an editor is told about it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, PlainValidator, WithJsonSchema
from pydantic_core import PydanticCustomError

from yarnsubmit.model import units
from yarnsubmit.model.scalars import is_null, null_as_empty, quoted, typed

T = TypeVar("T")
SCALAR_SCHEMA = {"type": ["string", "number", "boolean", "null"]}
_WORD_SCHEMA = {"type": ["string", "number"]}


def invalid(code: str, message: str) -> PydanticCustomError:
    """The error for a validator to raise. It is reported with this problem code and this message."""
    return PydanticCustomError(code, "{message}", {"message": message, "ours": True})


def text(value: Any) -> str:
    """Accept any single value, as the text that was written."""
    if isinstance(value, dict):
        raise invalid("wrong-type", 'expected text, not a mapping; put quotes around text that holds ": " or "{"')
    if isinstance(value, list | tuple):
        raise invalid("wrong-type", "expected text, not a list")
    written = str(value)
    if found := re.search("[\0\ud800-\udfff]", written):
        raise invalid("bad-value", f"the character U+{ord(found[0]):04X} cannot be passed to a program")
    return written


def word(value: Any) -> str:
    """Accept one line of text that is not empty."""
    line = _required_text(value)
    if found := re.search("[\0-\x1f\x7f-\x9f]", line):
        raise invalid("bad-value", f"must not hold the control character U+{ord(found[0]):04X}")
    return line


def _required_text(value: Any) -> str:
    if is_null(value) or not text(value).strip():
        raise invalid("no-value", "has no value; give one or remove the key")
    return text(value)


def parsed(parse: Callable[[str], T], code: str) -> PlainValidator:
    def validate(value: Any) -> T:
        written = word(value)
        try:
            return parse(written)
        except ValueError as error:
            raise invalid(code, str(error)) from None

    return PlainValidator(validate)


def matching(pattern: str, expected: str) -> AfterValidator:
    def validate(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise invalid("bad-value", f"{quoted(value)} is not {expected}")
        return value

    return AfterValidator(validate)


def at_most(limit: int) -> AfterValidator:
    def validate(value: int) -> int:
        if value > limit:
            raise invalid("limit", f"{value} is over the limit of {limit}")
        return value

    return AfterValidator(validate)


def _command(value: Any) -> str | tuple[str, ...]:
    if isinstance(value, list | tuple):
        if not value or not text(value[0]):
            raise invalid("no-value", "needs a program as its first word")
        return tuple(map(text, value))
    return _required_text(value)


def _file_or_list(value: Any) -> str | tuple[str, ...]:
    return tuple(map(word, value)) if isinstance(value, list | tuple) else word(value)


def _url(value: str) -> str:
    if re.fullmatch(r"(?i)https?://[^/\s@?#]+(/[^\s?#]*)?", value):
        return value
    from yarnsubmit.model.web_addresses import explain_bad_url

    raise invalid("bad-value", explain_bad_url(value))


def _one_or_many(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        return value
    return [] if is_null(value) else [value]


def _native(value: Any) -> dict[str, Any]:
    value = null_as_empty(value)
    if not isinstance(value, dict):
        raise invalid("wrong-type", "expected a mapping")
    return dict(typed(value))


Text = Annotated[str, PlainValidator(text), WithJsonSchema(SCALAR_SCHEMA)]
Word = Annotated[str, PlainValidator(word), WithJsonSchema(_WORD_SCHEMA)]
Count = Annotated[int, parsed(units.count, "bad-number"), WithJsonSchema({"type": ["integer", "string"], "minimum": 0})]
Cores = Annotated[float, parsed(units.cores, "bad-number"), WithJsonSchema({**_WORD_SCHEMA, "exclusiveMinimum": 0})]
Size = Annotated[int, parsed(units.mebibytes, "bad-unit"), WithJsonSchema(_WORD_SCHEMA)]
Duration = Annotated[int, parsed(units.seconds, "bad-unit"), WithJsonSchema({"type": "string"})]
Delay = Annotated[int, parsed(units.delay, "bad-unit"), WithJsonSchema({"type": ["string", "integer"]})]
Switch = Annotated[bool, parsed(units.switch, "wrong-type"), WithJsonSchema({"type": ["boolean", "string"]})]
Command = Annotated[
    str | tuple[str, ...],
    PlainValidator(_command),
    WithJsonSchema({"type": ["string", "boolean", "array"], "items": SCALAR_SCHEMA, "minItems": 1}),
]
FileOrList = Annotated[
    str | tuple[str, ...],
    PlainValidator(_file_or_list),
    WithJsonSchema({"type": ["string", "array"], "items": {"type": "string"}}),
]
Native = Annotated[dict[str, Any], PlainValidator(_native), WithJsonSchema({"type": "object"})]

EnvName = Annotated[Word, matching(r"[A-Za-z_][A-Za-z0-9_]*", "a variable's name (letters, digits and _)")]
Key = Annotated[Word, matching(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,62}", "a name of up to 63 letters, digits, - and _")]
Url = Annotated[Word, AfterValidator(_url)]
Image = Annotated[
    Word,
    matching(
        r"([A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]{0,127})?(@sha256:[0-9a-f]{64})?",
        "an image name such as registry.example.com/team/name:tag (the path is in lower case)",
    ),
]
Urls = Annotated[
    tuple[Url, ...],
    BeforeValidator(_one_or_many),
    WithJsonSchema({"type": ["string", "array"], "items": {"type": "string"}}),
]

# Marks a mapping that may be left empty, as when all its lines are commented out.
MayBeEmpty = BeforeValidator(null_as_empty)
# Marks a choice that may be written in any case.
AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


def with_short_form(scalar_schema: dict[str, Any]) -> Callable[[dict[str, Any]], None]:
    """The `json_schema_extra` of a model that has a `long_form`. It lets editors accept a single value too."""

    def widen(schema: dict[str, Any]) -> None:
        schema["type"] = ["object", *scalar_schema["type"]]

    return widen
