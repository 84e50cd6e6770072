"""Collects the problems of a file with their positions, and words the hints for unknown names."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal

from yarnsubmit.errors import InvalidError, Problem
from yarnsubmit.loading.document import Document
from yarnsubmit.loading.tree import MAX_PROBLEMS, TOO_MANY_PROBLEMS, Keys
from yarnsubmit.model.scalars import quoted

Scope = tuple[Document, Keys]  # a file, and the keys that lead to one level of it, such as a role

_MAX_LISTED = 12
# Without these limits, many mistakes among many names would take quadratic time.
MAX_COMPARED_NAMES = 200
_MAX_COMPARED_LENGTH = 100


@dataclass(frozen=True)
class Report:
    """The problems that have been found so far. Reports that are derived from this one add to the same set.

    A key is looked for in each scope in turn, so an inherited setting is reported where it was written.
    """

    scopes: tuple[Scope, ...]
    _found: set[Problem] = field(default_factory=set)

    @classmethod
    def on(cls, document: Document) -> Report:
        return cls(((document, ()),), set(document.problems))

    def inside(self, *keys: str | int) -> Report:
        """Return a report that first looks for keys under `keys`, such as ("roles", "worker")."""
        main_document, _ = self.scopes[0]
        inner = [(document, (*outer, *keys)) for document, outer in self.scopes if document is main_document]
        return replace(self, scopes=(*inner, *self.scopes))

    def exactly(self, *keys: str | int) -> Report:
        """Return a report that looks only under `keys` of the innermost scope, for what is not inherited."""
        document, outer = self.scopes[0]
        return replace(self, scopes=((document, (*outer, *keys)),))

    def falling_back_on(self, scope: Scope | None) -> Report:
        """Return a report that looks for keys in `scope` last. That is how a profile's values are found."""
        return replace(self, scopes=(*self.scopes, scope)) if scope else self

    def error(self, keys: Keys, message: str, code: str, *, at_key: bool = False, near: str = "") -> None:
        self._add(keys, message, code, "error", at_key, near)

    def warning(self, keys: Keys, message: str, code: str, *, at_key: bool = False, near: str = "") -> None:
        self._add(keys, message, code, "warning", at_key, near)

    def _add(
        self, keys: Keys, message: str, code: str, severity: Literal["error", "warning"], at_key: bool, near: str
    ) -> None:
        if severity == "warning" and len(self._found) >= MAX_PROBLEMS:
            return  # warnings never stop a job, however many there are
        document, keys = self.origin(keys)
        position = document.position(keys, at_key=at_key, near=near)
        self._found.add(Problem(str(document.path), *position, message, code, severity))
        if len(self._found) > MAX_PROBLEMS:
            *shown, last = self.problems
            raise InvalidError([*shown, replace(last, message=TOO_MANY_PROBLEMS, code="limit", severity="error")])

    def origin(self, keys: Keys) -> Scope:
        """The file in which a setting is written, and its keys in that file."""
        document, outer = self._scope_of(keys)
        return document.origin((*outer, *keys))

    def _scope_of(self, keys: Keys) -> Scope:
        """The first scope that has `keys`, or else the first one that has the longest part of them."""
        for length in range(len(keys), 0, -1):
            for document, outer in self.scopes:
                if document.has((*outer, *keys[:length])):
                    return document, outer
        return self.scopes[0]

    @property
    def problems(self) -> list[Problem]:
        return sorted(self._found)

    @property
    def failed(self) -> bool:
        return any(problem.severity == "error" for problem in self._found)

    def raise_if_failed(self) -> None:
        if self.failed:
            raise InvalidError(self._found)


def dotted(keys: Keys) -> str:
    """Format keys as in `steps[0].env.HOME`."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


def nearest(name: str, known: Collection[str]) -> str | None:
    """The known name that `name` is probably a misspelling of."""
    from difflib import get_close_matches

    if len(known) > MAX_COMPARED_NAMES or len(name) > _MAX_COMPARED_LENGTH:
        return None
    by_plain_form = {candidate.lower().replace("-", "_"): candidate for candidate in known}
    matches = get_close_matches(name.lower().replace("-", "_"), by_plain_form, n=1, cutoff=0.7)
    return by_plain_form[matches[0]] if matches else None


def name_hint(name: str, known: Collection[str]) -> str | None:
    """The hint for an unknown name: the nearest known one, or else all of them if they are few."""
    if match := nearest(name, known):
        return f"did you mean {quoted(match)}?"
    return listing_hint(known)


def listing_hint(known: Collection[str]) -> str | None:
    if not 0 < len(known) <= _MAX_LISTED:
        return None
    return f"there {'is' if len(known) == 1 else 'are'}: {', '.join(sorted(known))}"


def with_hint(message: str, hint: str | None) -> str:
    """Join a problem's message and its hint."""
    return f"{message}; {hint}" if hint else message


def suggestion(name: str, known: Collection[str]) -> str:
    """`name_hint` as the end of a problem's message."""
    return with_hint("", name_hint(name, known))


def listing(known: Collection[str]) -> str:
    """`listing_hint` as the end of a problem's message."""
    return with_hint("", listing_hint(known))
