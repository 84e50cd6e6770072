"""Turns Python values into the data of a job file, in which every single value is text."""

from __future__ import annotations

import datetime
import os
from collections.abc import Mapping
from enum import Enum
from numbers import Number
from typing import Any, get_args

from yarnsubmit.errors import UsageError
from yarnsubmit.loading.report import Report, dotted
from yarnsubmit.loading.tree import MAX_DEPTH, Keys
from yarnsubmit.model import units
from yarnsubmit.model.base import StrictModel
from yarnsubmit.model.scalars import Bare, quoted


def scalar(value: object) -> str | None:
    """Write a single value as a job file would have it. Returns None if it is not one."""
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, str):
        return value if isinstance(value, Bare) else str(value)
    if isinstance(value, bool):
        return Bare(str(value).lower())
    if isinstance(value, units.Mebibytes):
        return units.format_size(value)
    if isinstance(value, units.Seconds):
        short = units.format_duration(value)
        return short if not value or units.seconds(short) == value else f"{value}s"
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds():f}".rstrip("0").rstrip(".") + "s"
    if isinstance(value, Number):
        return Bare(value)
    if isinstance(value, datetime.date):
        return value.isoformat()
    return os.fsdecode(value) if isinstance(value, os.PathLike) else None


def parameter_text(name: object, value: object) -> str:
    if (text := scalar(value)) is None:
        raise UsageError(f"the parameter {quoted(name)} must be text, a number or a boolean, not {_kind(value)}")
    return str(text)


def parameter_texts(params: Mapping[str, object] | None) -> dict[str, str]:
    if not isinstance(params, Mapping | None):
        raise UsageError(f"params must be a mapping of names to values, not {_kind(params)}")
    return {str(name): parameter_text(name, value) for name, value in (params or {}).items()}


def require_choice(name: str, value: object, choices: Any) -> None:
    """`choices` is a Literal type."""
    if value not in get_args(choices):
        raise UsageError(f"{name} must be one of: {', '.join(get_args(choices))}")


def seconds_of(name: str, value: object) -> float:
    """Read a number of seconds, a timedelta, or a duration such as "15m"."""
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    if isinstance(value, int | float) and value >= 0:
        return value
    try:
        return units.seconds(str(value))
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def as_data(value: object, keys: Keys, report: Report, *, keeps_models: bool = False) -> Any:
    """Return mappings, lists and text. A value that a job file cannot hold is reported."""
    if len(keys) > MAX_DEPTH:
        report.error(keys, f"nested more than {MAX_DEPTH} levels deep", "limit")
        report.raise_if_failed()
    if isinstance(value, StrictModel):
        return value if keeps_models else _shortest(value, as_data(given_keys(value), keys, report))
    if isinstance(value, Mapping):
        return {
            str(key): as_data(item, (*keys, str(key)), report, keeps_models=keeps_models) for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [as_data(item, (*keys, n), report, keeps_models=keeps_models) for n, item in enumerate(value)]
    if value is None:
        if "overrides" not in keys:  # there, null removes a key
            report.error(keys, f"{dotted(keys)}: has no value; give one or remove the key", "no-value")
        return Bare("null")
    if (text := scalar(value)) is None:
        report.error(keys, f"{dotted(keys)}: a job file cannot hold {_kind(value)}", "wrong-type")
        return str(value)
    return text


def given_keys(model: StrictModel) -> dict[str, Any]:
    """The values that have been set, by their keys in a job file. A job's name comes first."""
    fields = type(model).model_fields
    names = sorted(dict.fromkeys([*fields, *vars(model)]), key=lambda name: name != "name")
    return {
        (name in fields and fields[name].alias) or name: vars(model)[name]
        for name in names
        if name in model.model_fields_set and vars(model).get(name) is not None
    }


def _shortest(model: StrictModel, data: dict[str, Any]) -> Any:
    """Write `code: src` for `code: {folder: src}`."""
    only = next(iter(data.values())) if len(data) == 1 else None
    return only if isinstance(only, str) and model.long_form(only) == data else data


def _kind(value: object) -> str:
    return "None" if value is None else f"a value of the type {type(value).__name__}"
