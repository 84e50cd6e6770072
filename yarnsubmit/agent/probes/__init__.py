"""What a member can find out about its command without any help from the program."""

import time
from typing import Dict, Optional

from ..artifacts.hooks import Hooks
from ..config import Config, Json
from ..process import Command
from .output import Output
from .stacks import Stacks
from .usage import Meter


class Probes:
    """All but `variables` and the notifications may take a while, so the member calls them in a thread."""

    def __init__(self, config: Config, command: Command, output: Output, stacks: Stacks, artifacts: Hooks) -> None:
        self._command = command
        self._output = output
        self._stacks = stacks
        self._artifacts = artifacts
        self.meter = Meter(config, command.reaper)

    def variables(self) -> Dict[str, str]:
        return self._stacks.variables()

    def command_has_started(self) -> None:
        self._output.count_from_now()
        self.meter.start()

    def command_has_ended(self) -> None:
        self.meter.stop(self._command.peak_memory_bytes)

    def usage(self) -> Optional[Json]:
        usage = self.meter.sample()
        return usage and dict(usage, seconds_since_output=round(self._output.idle_seconds(), 1))

    def answer(self, question: str) -> object:
        """The lead asks either for the "stacks", or for how many seconds the command has been "idle"."""
        if question == "stacks":
            return self._stacks.dump(self._command.reaper)
        idle = min(self._output.idle_seconds(), self._artifacts.idle_seconds())
        return min(idle, time.monotonic() - self._command.exited_at) if self._command.has_exited else idle
