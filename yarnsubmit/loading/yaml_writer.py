"""Writes a job's data as YAML that `read_yaml` reads back unchanged."""

from __future__ import annotations

from typing import Any

import yaml

from yarnsubmit.model.scalars import Bare

_TEXT = "tag:yaml.org,2002:str"


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    if not text.replace("\n", "").isprintable():  # only double quotes keep such characters as they are
        return dumper.represent_scalar(_TEXT, text, style='"')
    if "\n" in text:
        return dumper.represent_scalar(_TEXT, text, style="|")
    # A value is left without quotes if it is given the type that YAML would guess for it.
    tag = dumper.resolve(yaml.ScalarNode, text, (True, False)) if isinstance(text, Bare) else _TEXT  # type: ignore[no-untyped-call]
    return dumper.represent_scalar(tag, text)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(Bare, _text)


def write_yaml(data: dict[str, Any]) -> str:
    """`data` holds only mappings, lists and text. Numbers, booleans and nulls are `Bare` text."""
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)
