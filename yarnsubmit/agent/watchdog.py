"""The lead's questions to the members, and its watch for a job that has hung."""

import itertools
from typing import Any, Callable, Collection, Dict, Set, Tuple

from .config import Config, Json, format_seconds
from .generation import Generation, Slot
from .loop import Loop
from .result import Verdict

Answers = Dict[str, Any]  # by replica

STACKS_TIMEOUT = 30


class Inquiries:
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


def watch_for_hang(loop: Loop, config: Config, generation: Generation, inquiries: Inquiries) -> None:
    """The members are asked only at the earliest moment at which all of them could have been idle for long enough."""
    limit = config.idle_timeout

    def ask() -> None:
        if generation.is_running:
            inquiries.ask("idle", 2 * config.peer_timeout, on_idle_times)

    def on_idle_times(seconds: Answers) -> None:
        shortest = min(seconds.values(), default=0)
        if shortest < limit:
            loop.after(limit - shortest + 0.1, ask)
        elif generation.is_running:
            inquiries.ask("stacks", STACKS_TIMEOUT, lambda _: generation.end_with(verdict))

    idle = f"no replica wrote output or changed an artifact for {format_seconds(limit)} (idle_timeout)"
    verdict = Verdict("hang", None, f"it hung: {idle}; the logs show the stacks")
    if limit:
        loop.after(limit, ask)
