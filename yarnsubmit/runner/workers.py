"""Runs the runner's blocking functions in other threads, and interrupts them there."""

from __future__ import annotations

import threading
from dataclasses import replace

from yarnsubmit.targets.base import Target
from yarnsubmit.targets.registry import open_target


def interruptible(target: Target, interrupt: threading.Event) -> Target:
    """Open the same target for one other thread. Once `interrupt` is set, its next pause raises KeyboardInterrupt.

    That happens only once, as with a signal, so the thread can still stop its run afterwards.
    """
    context = target.context
    clock, has_raised = context.clock, False

    def sleep(seconds: float) -> None:
        nonlocal has_raised
        if has_raised:
            clock.sleep(seconds)
        elif interrupt.wait(seconds):
            has_raised = True
            raise KeyboardInterrupt

    return open_target(target.profile, replace(context, clock=replace(clock, sleep=sleep)))
