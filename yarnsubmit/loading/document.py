"""Reads a YAML or JSON file, and the files that it extends."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from yarnsubmit.errors import InvalidError, Problem
from yarnsubmit.loading.json_reader import ClosedEarly, read_json
from yarnsubmit.loading.text import decode
from yarnsubmit.loading.tree import Keys, Malformed, Node, Position
from yarnsubmit.model.scalars import is_null, quoted

MAX_FILE_BYTES = 2**20
MAX_EXTENDED_FILES = 10
_YAML_SUFFIXES = (".yaml", ".yml")
_EXTRA_LINES = 8  # a folded YAML value can take more lines in the file than it has itself


@dataclass(frozen=True)
class Document:
    path: Path  # as the user gave it
    folder: Path  # absolute, in case the program later changes its current folder
    lines: list[str]
    root: Node
    problems: tuple[Problem, ...]  # those that did not stop the reading
    # If `root` has been merged from several files: the file that has each part of it, and that part's keys there.
    origins: Mapping[Keys, tuple[Document, Keys]] = field(default_factory=dict)
    # For each top-level key that comes from a file in another folder: the relative path from `folder` to that one.
    other_folders: Mapping[str, str] = field(default_factory=dict)

    @property
    def kind(self) -> Literal["job", "profile", "yarnfile"]:
        if self.has(("components",)):
            return "yarnfile"
        if self.has(("profiles",)):
            return "profile"
        return "job"

    def json_problem(self) -> Problem | None:
        """Return why the file is not valid JSON. A file that is named as YAML need not be."""
        if self.path.suffix.lower() in _YAML_SUFFIXES:
            return None
        try:
            read_json("\n".join(self.lines), [])
        except Malformed as error:
            return _problems(self.path, [error])[0]
        return None

    def data(self) -> dict[str, Any]:
        return dict(self.root.data())

    def has(self, keys: Keys) -> bool:
        node = self.root
        for key in keys:
            child = node.child(key)
            if child is None:
                return False
            node = child
        return True

    def origin(self, keys: Keys) -> tuple[Document, Keys]:
        """The file in which the value at `keys` is written, and its keys in that file."""
        for length in range(len(keys), -1, -1):
            if found := self.origins.get(keys[:length]):
                return found[0], (*found[1], *keys[length:])
        return self, keys

    def position(self, keys: Keys, *, at_key: bool = False, near: str = "") -> Position:
        """Where to report a problem with the value at `keys`. If it is missing, that is the closest thing around it.

        `at_key` asks for the key instead of the value, and `near` for the first occurrence of this text in the value.
        """
        node = self.root
        key_position = self.root.position
        for key in keys:
            child = node.child(key)
            if child is None:
                return node.position if isinstance(node.value, str) else key_position
            key_position = node.key_positions.get(str(key), child.position)
            node = child
        if at_key or not isinstance(node.value, str) or not node.value:
            return key_position
        if near:
            return self._find(near, node.position, node.value.count("\n") + _EXTRA_LINES)
        return node.position

    def _find(self, text: str, start: Position, further_lines: int) -> Position:
        """The first position of `text` from `start` on, or `start` if it is not found."""
        first_line, first_column = start
        for line in range(first_line, min(len(self.lines), first_line + further_lines) + 1):
            index = self.lines[line - 1].find(text, first_column - 1 if line == first_line else 0)
            if index >= 0:
                return line, index + 1
        return start


def read_document(path: Path) -> Document:
    try:
        raw = _read(path)
    except OSError as error:
        message = f"cannot read the file: {error.strerror}"
        raise InvalidError([Problem(str(path), 1, 1, message, "unreadable")]) from None
    return extended(parse_document(path, raw))


def extended(document: Document) -> Document:
    """Return a job file merged with the files that it extends, and any other file as it is."""
    if document.kind != "job" or not document.has(("extends",)):
        return document
    from yarnsubmit.loading.merging import merge

    files = [document]
    while files[-1].has(("extends",)):
        files.append(_read_base(files))
    root, origins = merge([file.root for file in files])
    folders = [os.path.relpath(os.path.realpath(file.folder), os.path.realpath(document.folder)) for file in files]
    by_key = {key: folders[origins[key,].file] for key in root.data()}
    return replace(
        document,
        root=root,
        problems=tuple(problem for file in files for problem in file.problems),
        origins={keys: (files[origin.file], origin.keys) for keys, origin in origins.items()},
        other_folders={key: folder for key, folder in by_key.items() if folder != "."},
    )


def _read_base(files: list[Document]) -> Document:
    """Read the file that the last of these extends."""
    last = files[-1]

    def error(message: str, code: str) -> InvalidError:
        return InvalidError([Problem(str(last.path), *last.position(("extends",)), f"extends: {message}", code)])

    written = last.data()["extends"]
    if not isinstance(written, str) or is_null(written) or not written.strip() or not written.isprintable():
        raise error("expected the path of one job file", "wrong-type")
    if "${{" in written:
        raise error("the path cannot hold a reference, since the other file may define the parameters", "bad-reference")
    if "://" in written:
        raise error(f"{quoted(written)} is not a local path", "bad-value")
    path = last.path.parent / os.path.expanduser(written)  # noqa: PTH111 (Path raises for ~nobody)
    real_path = os.path.realpath(path)
    if os.path.realpath(short := os.path.normpath(path)) == real_path:  # `..` after a link must stay
        path = Path(short)
    if real_path in [os.path.realpath(file.path) for file in files]:
        cycle = " extends ".join(str(each) for each in [*(file.path for file in files), path])
        raise error(f"the files form a cycle: {cycle}", "extends-cycle")
    if len(files) > MAX_EXTENDED_FILES:
        raise error(f"a job can inherit from at most {MAX_EXTENDED_FILES} files", "limit")
    try:
        base = parse_document(path, _read(path))
    except OSError as failure:
        raise error(f"cannot read {path}: {failure.strerror}", "missing-file") from None
    if base.kind != "job":
        raise error(f"{path} is a {'Yarnfile' if base.kind == 'yarnfile' else 'profile file'}", "wrong-type")
    return base


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def parse_document(path: Path, raw: bytes) -> Document:
    errors: list[Malformed] = []
    try:
        if len(raw) > MAX_FILE_BYTES:
            raise Malformed((1, 1), f"the file is over the limit of {MAX_FILE_BYTES // 2**20} MiB", "limit")
        text = decode(raw)
        root = _parse(text, path.suffix.lower(), errors)
        if not isinstance(root.value, dict):
            message = "the file is empty" if root.value == "" else "expected keys and values, such as `name: train`"
            raise Malformed(root.position, message, "wrong-type")
    except Malformed as error:
        raise InvalidError(_problems(path, [*errors, error])) from None
    return Document(path, path.absolute().parent, text.split("\n"), root, _problems(path, errors))


def _problems(path: Path, errors: list[Malformed]) -> tuple[Problem, ...]:
    return tuple(Problem(str(path), *error.position, str(error), error.code) for error in errors)


def _parse(text: str, suffix: str, repeats: list[Malformed]) -> Node:
    if text.lstrip().startswith("```"):
        raise Malformed((1, 1), "the file starts with a Markdown fence; remove the lines of ```")
    # A YAML parser refuses some JSON (tabs, surrogate pairs), so text that may be JSON is first read as JSON.
    named_json = suffix == ".json"
    json_error = None
    if text.strip() and (named_json or text.lstrip().startswith("{")):
        try:
            return read_json(text, repeats)
        except Malformed as error:
            if named_json or error.code == "limit":
                raise
            json_error = error
    from yarnsubmit.loading.yaml_reader import read_yaml

    try:
        return read_yaml(text, repeats)
    except Malformed:
        # The text is neither. If it was evidently meant as JSON, that parser's error is the useful one.
        looks_like_yarnfile = suffix not in _YAML_SUFFIXES and '"components"' in text
        if json_error and (looks_like_yarnfile or isinstance(json_error, ClosedEarly)):
            raise json_error from None
        raise
