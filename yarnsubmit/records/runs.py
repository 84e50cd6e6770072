"""Reads and writes run records. docs/architecture.md lists their documents."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from pydantic import ValidationError

from yarnsubmit.errors import NotFoundError, RefusedError
from yarnsubmit.model.base import RecordModel
from yarnsubmit.model.plan import Plan
from yarnsubmit.model.record import (
    RECORD_VERSION,
    Attempt,
    EndRequest,
    Kind,
    Launched,
    Outcome,
    Run,
    UnrecordedRun,
    record_key,
)
from yarnsubmit.records.store import MemoryStore, Store

Document = TypeVar("Document", bound=RecordModel)

_ATTEMPT_KEY = re.compile(r"([0-9]+)\.attempt\.json")
_RUN_NAME = re.compile(r"[a-z][a-z0-9-]{0,99}")
_VERSION = re.compile(rb'\{\s*"version":\s*([0-9]{1,9})')


class RunDeleted(NotFoundError):
    """The run has been deleted since it was read."""


class DamagedRecord(RefusedError):
    def __init__(self, run: str, key: str, options: str) -> None:
        hint = f"`yarnsubmit delete {run}{options}` removes it"
        super().__init__(f"{key} in the record of {run} is damaged", hint=hint)
        self.run, self.key = run, key


class Records:
    """All the run records of one user on one cluster."""

    def __init__(self, store: Store, options: str = "") -> None:
        self.store = store
        self._options = options  # see `Context.options`

    def of(self, run: Run) -> RunRecord:
        return _NoRecord(run) if isinstance(run, UnrecordedRun) else _StoredRecord(self, run)

    def latest(self, name: str, known: Run | None = None) -> Run | None:
        """Return the latest attempt of a run, or None if there is no such run.

        What `known` already holds is not read again. If that run has been deleted, the answer is None even if
        another run has its name now.
        """
        keys = self.store.keys(name) if _RUN_NAME.fullmatch(name) else frozenset()
        numbers = _attempt_numbers(keys)
        if not numbers or (known and keys != known.keys and not self.is_current(known)):
            return None
        return self._load(name, numbers[-1], keys, known)

    def attempt_numbers(self, name: str) -> list[int]:
        return _attempt_numbers(self.store.keys(name))

    def readable_attempts(self, name: str) -> list[Run]:
        """Return what can still be read of a damaged record, oldest first."""
        keys = set(self.store.keys(name))
        while True:
            try:
                numbers = _attempt_numbers(frozenset(keys))
                latest = self._load(name, numbers[-1], frozenset(keys), None) if numbers else None
                return self.attempts(latest) if latest else []
            except DamagedRecord as damage:
                # If it has been left out already, it is a first attempt whose plan the latest one needs.
                keys.remove(damage.key if damage.key in keys else record_key(numbers[-1], "attempt"))

    def attempts(self, run: Run) -> list[Run]:
        """Return all attempts up to this one, oldest first."""
        numbers = [number for number in _attempt_numbers(run.keys) if number < run.attempt.number]
        earlier = (self._load(run.name, number, run.keys, run) for number in numbers)
        return [*filter(None, earlier), run]

    def claim(self, run: Run) -> bool:
        """Write the attempt, and return False if another client has written it first."""
        if run.attempt.number == 1:
            self.store.make(run.name)
        return self.store.create(run.name, run.key("attempt"), _serialized(run.attempt))

    def claim_removal(self, run: Run, now: float) -> bool:
        """Take the next attempt's number, so that nobody can start the run again. Returns False if it is taken."""
        number = run.attempt.number + 1
        claim = Attempt(number=number, first=number, native_name=run.attempt.native_name, created=now, removal=True)
        try:
            self.require_current(run)
            return run.is_being_removed or self.store.create(
                run.name, record_key(number, "attempt"), _serialized(claim)
            )
        except NotFoundError:
            return False
        except RefusedError:
            # On a full disk nobody else can write that attempt either, and removing runs is the way to make room.
            return record_key(number, "attempt") not in self.store.keys(run.name)

    def read(self, run: Run, kind: Kind, model: type[Document]) -> Document | None:
        return self._read(run.name, run.key(kind), model)

    def require_current(self, run: Run) -> None:
        if not self.is_current(run):
            raise RunDeleted(f"{run.name} has been deleted")

    def is_current(self, run: Run) -> bool:
        """A run that was deleted and submitted again has the same keys, so the owners are compared."""
        current = self.read(run, "attempt", Attempt)
        return current is not None and current.owner == run.attempt.owner

    def _load(self, name: str, number: int, keys: frozenset[str], known: Run | None) -> Run | None:
        if known and known.attempt.number == number:
            run = replace(known, keys=keys)
        else:
            attempt = self._read(name, record_key(number, "attempt"), Attempt)
            if attempt and attempt.removal:
                last = self._load(name, number - 1, keys - {record_key(number, "attempt")}, known)
                return last and replace(last, is_being_removed=True)
            plan = self._plan_of(name, attempt, known) if attempt else None
            if attempt is None or plan is None:
                return None  # the record is being deleted
            if attempt.step >= len(plan.steps):
                raise DamagedRecord(name, record_key(number, "attempt"), self._options)
            run = Run(plan, attempt, keys)
        if not run.outcome and run.has("outcome"):
            run = replace(run, outcome=self.read(run, "outcome", Outcome))
        if not run.native_id and run.outcome:
            return replace(run, native_id=run.outcome.native_id)
        if not run.native_id and run.has("launched") and (launched := self.read(run, "launched", Launched)):
            return replace(run, native_id=launched.native_id)
        return run

    def _plan_of(self, name: str, attempt: Attempt, known: Run | None) -> Plan | None:
        if known and known.attempt.first == attempt.first:
            return known.plan
        first = attempt if attempt.plan else self._read(name, record_key(attempt.first, "attempt"), Attempt)
        return first.plan if first else None

    def _read(self, name: str, key: str, model: type[Document]) -> Document | None:
        if (data := self.store.read(name, key)) is None:
            return None
        if (version := _VERSION.match(data)) and int(version[1]) > RECORD_VERSION:
            raise RefusedError(f"the record of {name} was written by a newer yarnsubmit", hint="upgrade this one")
        try:
            return model.model_validate_json(data)
        except ValidationError:
            raise DamagedRecord(name, key, self._options) from None


class TransientRecords(Records):
    """The records on a cluster that has nowhere to keep them. Other clients cannot see them."""

    def __init__(self) -> None:
        super().__init__(MemoryStore())


class RunRecord(Protocol):
    """The record of one run. It does nothing for a run that has none, so callers need not tell the two apart."""

    def add(self, kind: Kind, document: RecordModel) -> Run:
        """Write a document unless another client has, and return the run as the record then has it."""

    def reload(self) -> Run | None:
        """Return the latest attempt of the same submission, or None if the run has been deleted."""

    def with_current_keys(self) -> Run:
        """Return the same attempt, with the keys and the outcome that others have added since it was read."""

    def end_request(self, kind: Kind) -> EndRequest | None:
        """Read the attempt's `stop` or `abort`."""

    def is_deleted(self) -> bool:
        """Say whether the run has been deleted since it was read."""

    def remove(self) -> None: ...


@dataclass(frozen=True)
class _StoredRecord:
    records: Records
    run: Run

    def add(self, kind: Kind, document: RecordModel) -> Run:
        records, run = self.records, self.run
        if not run.has(kind):
            if kind != "launched":  # this one follows the claim within seconds, so the request can be saved
                records.require_current(run)
            if not records.store.create(run.name, run.key(kind), _serialized(document)):
                document = records.read(run, kind, type(document)) or document
        return with_document(replace(run, keys=run.keys | {run.key(kind)}), document)

    def reload(self) -> Run | None:
        latest = self.records.latest(self.run.name, self.run)
        if latest is None or latest.attempt.first == self.run.attempt.first:
            return latest
        # A later `--rerun`, or a later run of the same Yarnfile, is another submission.
        ours = [each for each in self.records.attempts(latest) if each.attempt.first == self.run.attempt.first]
        return ours[-1] if ours else None

    def with_current_keys(self) -> Run:
        records = self.records
        run = replace(self.run, keys=self.run.keys | records.store.keys(self.run.name))
        if run.has("outcome") and not run.outcome:
            outcome = records.read(run, "outcome", Outcome)
            if records.is_current(run):
                return replace(run, outcome=outcome)
        return run

    def end_request(self, kind: Kind) -> EndRequest | None:
        return self.records.read(self.run, kind, EndRequest) if self.run.has(kind) else None

    def is_deleted(self) -> bool:
        return not self.records.is_current(self.run)

    def remove(self) -> None:
        with suppress(RunDeleted):  # another run may have its name by now
            self.records.require_current(self.run)
            self.records.store.remove(self.run.name)


@dataclass(frozen=True)
class _NoRecord:
    run: Run

    def add(self, kind: Kind, document: RecordModel) -> Run:
        return with_document(replace(self.run, keys=self.run.keys | {self.run.key(kind)}), document)

    def reload(self) -> Run | None:
        return self.run

    def with_current_keys(self) -> Run:
        return self.run

    def end_request(self, kind: Kind) -> EndRequest | None:
        return None

    def is_deleted(self) -> bool:
        return False

    def remove(self) -> None:
        pass


def with_document(run: Run, document: RecordModel) -> Run:
    """Return the run with what the document says about it."""
    if isinstance(document, Launched):
        return replace(run, native_id=document.native_id)
    if isinstance(document, Outcome):
        return replace(run, outcome=document)
    return run


def _serialized(document: RecordModel) -> bytes:
    # Defaults are written too, since a later release may have other ones.
    return document.model_dump_json(exclude_none=True).encode()


def _attempt_numbers(keys: frozenset[str]) -> list[int]:
    return sorted(int(match[1]) for key in keys if (match := _ATTEMPT_KEY.fullmatch(key)))
