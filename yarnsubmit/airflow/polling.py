"""Waits for a run one poll at a time, for a caller that does its own pausing. This module does not need Airflow."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from yarnsubmit.airflow.tasks import STOP_REASON, format_line
from yarnsubmit.api.log_lines import LineSplitter
from yarnsubmit.api.run import Run
from yarnsubmit.context import Context
from yarnsubmit.errors import UnreachableError, UsageError
from yarnsubmit.loading.choice import Where
from yarnsubmit.model.status import Status
from yarnsubmit.runner.connect import choose_profile
from yarnsubmit.runner.find import find_run
from yarnsubmit.runner.follow import Follower
from yarnsubmit.runner.polling import outage_limit
from yarnsubmit.runner.wait import Waiter
from yarnsubmit.targets.registry import open_target


class Poller:
    def __init__(self, where: Where, folder: str, name: str, log: Callable[[str], object]) -> None:
        context = Context()
        if (choice := choose_profile(where, context, Path(folder))) is None:
            raise UsageError(f"nothing tells the triggerer where {name} runs", hint="give it the workers' profile file")
        self._name, self._log = name, log
        self._target = open_target(choice.profile, context)
        self._lines = LineSplitter(lambda line: log(format_line(line)))
        self._follower = Follower(self._target, self._lines)
        self._waiter = Waiter(self._target, timeout=0, follower=self._follower, until=lambda _: True)
        self._last_answer = context.clock.monotonic()

    def poll(self) -> Status | None:
        """Do what is due for the run, and log its new output. Returns its status once it is over."""
        context = self._target.context
        try:
            state = self._waiter.wait(self._waiter.known or find_run(self._target, self._name))
        except UnreachableError as error:
            if context.clock.monotonic() - self._last_answer >= outage_limit(context.environ):
                raise
            self._log(f"{error.message.splitlines()[0]}; still trying")
            return None
        self._last_answer = context.clock.monotonic()
        if state.over or state.seen.serving:
            self._lines.flush()
            return state.status
        self._follower.poll(state)
        return None

    def stop(self) -> None:
        Run(self._target.profile, self._name).stop(reason=STOP_REASON)
