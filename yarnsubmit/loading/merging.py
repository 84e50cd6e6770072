"""Merges a job file with the files that it extends, and remembers which file each value comes from."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from yarnsubmit.loading.tree import Keys, Node
from yarnsubmit.model import units
from yarnsubmit.model.scalars import is_null

# The mappings that merge by key. Any other value is replaced whole, except for the list `artifacts`.
_MERGED: tuple[Keys, ...] = ((), ("params",), ("env",), ("volumes",), ("resources",), ("resources", "extra"))


class Origin(NamedTuple):
    file: int  # its position among the merged files
    keys: Keys  # in that file


class _Value(NamedTuple):
    file: int
    node: Node


def merge(roots: Sequence[Node]) -> tuple[Node, dict[Keys, Origin]]:
    """`roots` are the job file's tree, the tree of the file that it extends, and so on."""
    origins: dict[Keys, Origin] = {}
    return _merged([_Value(*each) for each in enumerate(roots)], (), origins), origins


def _merged(values: list[_Value], keys: Keys, origins: dict[Keys, Origin]) -> Node:
    """`values` are what the files have at `keys`, the nearest file first."""
    chosen = values[0]
    if keys == ("version",):  # a newer format must be refused, whichever file has it
        chosen = max(values, key=_version)
    elif keys in _MERGED or keys == ("artifacts",):
        kind = dict if keys in _MERGED else list
        given = [each for each in values if not is_null(each.node.value)]
        if wrong := [each for each in given if not isinstance(each.node.value, kind)]:
            chosen = wrong[0]  # binding reports it
        elif given:
            origins[keys] = Origin(given[0].file, keys)
            return _mapping(given, keys, origins) if kind is dict else _artifacts(given, origins)
    origins[keys] = Origin(chosen.file, keys)
    return chosen.node


def _mapping(values: list[_Value], keys: Keys, origins: dict[Keys, Origin]) -> Node:
    by_name: dict[str, list[_Value]] = {}
    for file, node in reversed(values):
        assert isinstance(node.value, dict)
        for name, child in node.value.items():
            by_name.setdefault(name, []).insert(0, _Value(file, child))
    if not keys:
        del by_name["extends"]
    merged = {name: _merged(found, (*keys, name), origins) for name, found in by_name.items()}
    return Node(merged, values[0].node.position)


def _artifacts(values: list[_Value], origins: dict[Keys, Origin]) -> Node:
    """A file's list is added to the one that it inherits. An entry replaces an inherited one with the same path."""
    entries: list[tuple[Origin, Node]] = []
    for file, node in reversed(values):
        assert isinstance(node.value, list)
        paths = {_path_of(entry) for entry in node.value} - {None}
        entries = [each for each in entries if _path_of(each[1]) not in paths]
        entries += [(Origin(file, ("artifacts", index)), entry) for index, entry in enumerate(node.value)]
    for index, (origin, _) in enumerate(entries):
        origins["artifacts", index] = origin
    return Node([entry for _, entry in entries], values[0].node.position)


def _path_of(artifact: Node) -> str | None:
    path = (artifact.child("path") or artifact).value
    return posixpath.normpath(path) if isinstance(path, str) else None


def _version(value: _Value) -> int:
    with suppress(ValueError):
        return units.count(str(value.node.value))
    return units.MAX_INT  # binding reports it
