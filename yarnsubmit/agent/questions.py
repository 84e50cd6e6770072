"""The lead's questions to the members: how long each has been idle, and what its stacks are."""

import itertools
from typing import Any, Callable, Collection, Dict, Set, Tuple

from .config import Json
from .generation import Slot
from .loop import Loop

Answers = Dict[str, Any]  # by replica

STACKS_TIMEOUT = 30


class Questions:
    def __init__(self, loop: Loop, slots: Collection[Slot]) -> None:
        self._loop = loop
        self._slots = slots
        self._numbers = itertools.count()
        self._open: Dict[int, Tuple[Set[str], Answers, Callable[[Answers], object]]] = {}

    def ask(self, question: str, timeout: float, then: Callable[[Answers], object]) -> None:
        """Ask every connected member but TensorBoard. `then` gets the answers that have come within the time."""
        number = next(self._numbers)
        asked = [slot for slot in self._slots if slot.is_connected and slot.role != "tensorboard"]
        self._open[number] = ({slot.name for slot in asked}, {}, then)
        for slot in asked:
            slot.send("question", question=question, number=number)
        self._loop.after(timeout if asked else 0, lambda: self._close(number))

    def on_answer(self, slot: Slot, message: Json) -> None:
        if message["number"] in self._open:
            asked, answers, _ = self._open[message["number"]]
            answers[slot.name] = message["answer"]
            if len(answers) == len(asked):
                self._close(message["number"])

    def _close(self, number: int) -> None:
        if number in self._open:
            _, answers, then = self._open.pop(number)
            then({slot.name: answers[slot.name] for slot in self._slots if slot.name in answers})
