"""How a client sends requests to the lead's agent, and reads its replies and its progress."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TypeVar

from pydantic import ValidationError

from yarnsubmit.model.base import RecordModel
from yarnsubmit.model.record import Run
from yarnsubmit.records.agent_reports import Progress
from yarnsubmit.records.store import Store

Document = TypeVar("Document", bound=RecordModel)


class Mailbox(ABC):
    """The documents of one attempt. agent/requests.py has their names."""

    @abstractmethod
    def send(self, name: str) -> None:
        """Leave a request. Its name says all that the agent needs to know."""

    @abstractmethod
    def _read(self, name: str) -> bytes | None: ...

    def read(self, name: str, model: type[Document]) -> Document | None:
        """Return None if the agent has not written the document, or not all of it."""
        try:
            return model.model_validate_json(self._read(name) or b"")
        except ValidationError:
            return None

    def progress(self) -> Progress | None:
        return self.read("progress.json", Progress)


@dataclass
class RecordMailbox(Mailbox):
    """Where the agent can reach the run record, the documents are part of it."""

    store: Store
    run: Run

    def send(self, name: str) -> None:
        self.store.create(self.run.name, self.run.key_prefix + name, b"{}")

    def _read(self, name: str) -> bytes | None:
        return self.store.read(self.run.name, self.run.key_prefix + name)
