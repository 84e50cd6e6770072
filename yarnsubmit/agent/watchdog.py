"""`idle_timeout`: the lead ends a generation in which every replica has been idle for too long."""

from .config import Config, format_seconds
from .generation import Generation
from .loop import Loop
from .questions import STACKS_TIMEOUT, Answers, Questions
from .result import Verdict


def watch_for_hang(loop: Loop, config: Config, generation: Generation, questions: Questions) -> None:
    """The members are asked only at the earliest moment at which all of them could have been idle for long enough."""
    limit = config.idle_timeout

    def ask() -> None:
        if generation.is_running:
            questions.ask("idle", 2 * config.peer_timeout, on_idle_times)

    def on_idle_times(seconds: Answers) -> None:
        shortest = min(seconds.values(), default=0)
        if shortest < limit:
            loop.after(limit - shortest + 0.1, ask)
        elif generation.is_running:
            questions.ask("stacks", STACKS_TIMEOUT, lambda _: generation.end_with(verdict))

    idle = f"no replica wrote output or changed an artifact for {format_seconds(limit)} (idle_timeout)"
    verdict = Verdict("hang", None, f"it hung: {idle}; the logs show the stacks")
    if limit:
        loop.after(limit, ask)
