"""Reads the fields of the objects in a stream of Java's serialization format. Nothing in the stream is executed."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import NamedTuple

MAX_VALUES = 400_000
_MAX_DEPTH = 30
_HEADER = b"\xac\xed\x00\x05"
_NULL, _REFERENCE, _CLASS, _OBJECT, _STRING, _BLOCK, _END, _ENUM = 0x70, 0x71, 0x72, 0x73, 0x74, 0x77, 0x78, 0x7E
_FIRST_HANDLE = 0x7E0000
_HAS_OWN_WRITER = 1
_PRIMITIVE_SIZES = {b"B": 1, b"Z": 1, b"C": 2, b"S": 2, b"I": 4, b"F": 4, b"J": 8, b"D": 8}

Fields = dict[str, object]


class _Class(NamedTuple):
    fields: list[tuple[str, int | None]]  # each name, and the size of a primitive value
    has_own_writer: bool  # as collections have, which write their items after their fields
    parents: tuple[_Class, ...]  # the topmost comes first


def read_objects(data: bytes, keep: Callable[[Fields], bool]) -> list[Fields]:
    """Return the strings and numbers of each object that `keep` accepts, at whatever depth, in the stream's order.

    Raises ValueError for a damaged stream, and for one with arrays, which no index of logs has.
    """
    if not data.startswith(_HEADER):
        raise ValueError("it is not in Java's format")
    reader = _Reader(data, keep)
    reader.take(len(_HEADER))
    reader.value(0)
    return reader.kept


class _Reader:
    def __init__(self, data: bytes, keep: Callable[[Fields], bool]) -> None:
        self._stream = io.BytesIO(data)
        self._keep = keep
        self._handles: list[object] = []  # what a later reference may point to
        self._values = 0
        self.kept: list[Fields] = []

    def take(self, count: int) -> bytes:
        if len(taken := self._stream.read(count)) < count:
            raise ValueError("it is cut short")
        return taken

    def value(self, depth: int, tag: int | None = None) -> object:
        """Return a string or a class. Any other value is read, and given as None."""
        self._count(depth)
        tag = self.take(1)[0] if tag is None else tag
        if tag == _STRING:
            self._handles.append(self._text())
            return self._handles[-1]
        if tag == _REFERENCE:
            if not 0 <= (handle := self._number(4) - _FIRST_HANDLE) < len(self._handles):
                raise ValueError("it refers to something that it does not hold")
            return self._handles[handle]
        if tag == _CLASS:
            return self._class(depth + 1)
        if tag == _OBJECT:
            self._object(depth + 1)
        elif tag == _ENUM:
            self.value(depth + 1)
            self._handles.append(None)
            self.value(depth + 1)
        elif tag == _BLOCK:
            self.take(self.take(1)[0])
        elif tag != _NULL:
            raise ValueError(f"it holds a value of the unexpected type {tag:#x}")
        return None

    def _class(self, depth: int) -> _Class:
        self._text()
        self.take(8)  # its version
        handle = len(self._handles)
        self._handles.append(None)
        flags = self.take(1)[0]
        fields = []
        for _ in range(self._number(2)):
            self._count(depth)
            size = _PRIMITIVE_SIZES.get(self.take(1))
            fields.append((self._text(), size))
            if size is None:
                self.value(depth)  # the name of its type
        self._values_until_end(depth)
        parent = self.value(depth)
        parents = (*parent.parents, parent) if isinstance(parent, _Class) else ()
        self._count(len(parents))
        self._handles[handle] = described = _Class(fields, bool(flags & _HAS_OWN_WRITER), parents)
        return described

    def _object(self, depth: int) -> None:
        if not isinstance(described := self.value(depth), _Class):
            raise ValueError("an object has no class")
        self._handles.append(None)
        fields: Fields = {}
        for level in (*described.parents, described):
            for name, size in level.fields:
                fields[name] = self.value(depth) if size is None else self._number(size)
            if level.has_own_writer:
                self._values_until_end(depth)
        if self._keep(fields):
            self.kept.append(fields)

    def _values_until_end(self, depth: int) -> None:
        while (tag := self.take(1)[0]) != _END:
            self.value(depth, tag)

    def _number(self, size: int) -> int:
        self._count(0)
        return int.from_bytes(self.take(size), "big", signed=True)

    def _text(self) -> str:
        return self.take(int.from_bytes(self.take(2), "big")).decode(errors="replace")

    def _count(self, depth: int) -> None:
        self._values += 1
        if self._values > MAX_VALUES or depth > _MAX_DEPTH:
            raise ValueError(f"it holds over {MAX_VALUES} values, or is over {_MAX_DEPTH} levels deep")
