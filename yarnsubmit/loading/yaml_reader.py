"""Reads YAML from PyYAML's events, because its own loader would turn `no` into False and accept a repeated key."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from yarnsubmit.loading.tree import (
    MAX_CHARACTERS,
    MAX_DEPTH,
    MAX_VALUES,
    TOO_MUCH,
    Malformed,
    Node,
    Position,
    position_after,
    too_deep,
)
from yarnsubmit.model.scalars import Bare

_STANDARD_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "map", "seq")}


def read_yaml(text: str, repeats: list[Malformed]) -> Node:
    try:
        return _Reader(yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)), repeats).document()
    except yaml.MarkedYAMLError as error:
        raise _explain(error, text) from None
    except yaml.reader.ReaderError as error:
        offset = max(0, text.find(chr(error.character)))
        position = position_after(text[:offset])
        escape = f'"\\u{error.character:04x}"'
        raise Malformed(position, f"YAML allows no raw control character; remove it, or write {escape}") from None


def _explain(error: yaml.MarkedYAMLError, text: str) -> Malformed:
    """Add a hint for the common mistakes to PyYAML's message."""
    mark = error.problem_mark or error.context_mark
    line, column = (mark.line, mark.column) if mark else (0, 0)
    if "nesting depth" in str(error.problem):  # the scanner reads ahead, and may reach its own limit first
        return too_deep((line + 1, column + 1))
    lines = text.split("\n")
    source = lines[line] if line < len(lines) else ""
    message = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark and error.context_mark.line != line:
        message += f", {error.context} that starts on line {error.context_mark.line + 1}"
    if hint := spacing_hint(text, line, column):
        message += f"; {hint}"
    elif "${{" in source and "flow" in (error.context or ""):
        message += "; inside [ ] or { }, put quotes around a value that holds ${{ }}"
    elif "mapping values are not allowed" in message:
        message += '; check the indentation, and put quotes around a value that holds ": "'
    return Malformed((line + 1, column + 1), message)


def spacing_hint(text: str, line: int, column: int) -> str | None:
    """Name the invisible character that has caused a syntax error at this place, which counts from 0."""
    lines = text.split("\n")
    if line < len(lines) and "\t" in lines[line][: column + 1]:
        return "indent with spaces, not tabs"
    if found := re.search("(?m)^[ -]*\xa0|:\xa0", "\n".join(lines[: line + 1])):
        found_line, _ = position_after(text[: found.start()])
        return f"line {found_line} holds a no-break space where a space is meant"
    return None


def _position(event: yaml.Event) -> Position:
    mark = event.start_mark
    return (mark.line + 1, mark.column + 1) if mark else (1, 1)


class _Anchor(NamedTuple):
    """An anchored node, and how much each alias of it adds to the size of the file."""

    node: Node
    values: int
    characters: int
    levels: int


class _Reader:
    """Builds the tree. It counts an alias as a full copy, so that a small file cannot expand beyond the limits."""

    def __init__(self, events: Iterator[yaml.Event], repeats: list[Malformed]) -> None:
        self._events = events
        self._repeats = repeats
        self._anchors: dict[str, _Anchor] = {}
        self._values = 0
        self._characters = 0
        self._deepest = 0  # the greatest depth inside the node that is being read

    def document(self) -> Node:
        """Return the file's only document. Empty ones, as after a final `---`, are ignored."""
        root = Node(Bare(""), (1, 1))
        for event in self._events:
            if not isinstance(event, yaml.NodeEvent):
                continue
            node = self._node(event, 0)
            if node.value == "":
                continue
            if root.value != "":
                raise Malformed(node.position, "a second YAML document; give each its own file")
            root = node
        return root

    def _count(self, position: Position, values: int, characters: int, depth: int) -> None:
        self._values += values
        self._characters += characters
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise too_deep(position)
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            raise Malformed(position, f"the file, with its aliases expanded, holds {TOO_MUCH}", "limit")

    def _node(self, event: yaml.Event, depth: int) -> Node:
        assert isinstance(event, yaml.NodeEvent)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        values_before = self._values
        characters_before = self._characters
        deepest_before = self._deepest
        self._deepest = 0
        node = self._new_node(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = _Anchor(
                node, self._values - values_before, self._characters - characters_before, self._deepest - depth
            )
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _alias(self, event: yaml.AliasEvent, depth: int) -> Node:
        if event.anchor not in self._anchors:
            message = f"no complete anchor &{event.anchor} comes before; quote text that starts with *"
            raise Malformed(_position(event), message)
        anchor = self._anchors[event.anchor]
        self._count(_position(event), anchor.values, anchor.characters, depth + anchor.levels)
        return anchor.node

    def _new_node(self, event: yaml.NodeEvent, depth: int) -> Node:
        position = _position(event)
        tag = getattr(event, "tag", None)
        if tag and tag not in _STANDARD_TAGS:
            raise Malformed(position, f"the YAML tag {tag} means nothing here; quote text that starts with !")
        self._count(position, 1, len(getattr(event, "value", "")), depth)
        if isinstance(event, yaml.ScalarEvent):
            is_bare = not event.style and tag != "tag:yaml.org,2002:str"
            return Node(Bare(event.value) if is_bare else event.value, position)
        if isinstance(event, yaml.SequenceStartEvent):
            return Node(list(self._children(depth)), position)
        return self._mapping(position, depth)

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _mapping(self, position: Position, depth: int) -> Node:
        mapping = Node({}, position)
        to_merge = []
        children = self._children(depth)  # keys and values in turn
        for key in children:
            value = next(children)
            if not isinstance(key.value, str):
                raise Malformed(key.position, "a key must be text; quote a value that starts with { or [")
            # YAML does not count a no-break space as indentation, so the key would end up on an outer level.
            if isinstance(key.value, Bare) and key.value.startswith("\xa0"):
                raise Malformed(key.position, "this line is indented with a no-break space; use plain spaces")
            if isinstance(key.value, Bare) and key.value == "<<":
                to_merge += value.value if isinstance(value.value, list) else [value]
            else:
                mapping.put(str(key.value), key.position, value, self._repeats)
        for source in to_merge:
            self._merge(source, mapping)
        return mapping

    def _merge(self, source: Node, mapping: Node) -> None:
        """Copy the keys of `source` that `mapping` does not have yet."""
        if not isinstance(source.value, dict):
            raise Malformed(source.position, "only a mapping can be merged with <<")
        for name, value in source.value.items():
            if name not in mapping.key_positions:
                mapping.put(name, source.key_positions[name], value, self._repeats)
