"""File locks, which hold across test workers and across runs, and end with their process."""

import fcntl
from contextlib import ExitStack, contextmanager

from tests.testbed.system import WORK


@contextmanager
def lock(name, mode=fcntl.LOCK_EX):
    (WORK / "locks").mkdir(parents=True, exist_ok=True)
    with (WORK / "locks" / name).open("a") as file:
        fcntl.flock(file, mode)
        yield


@contextmanager
def use(name, exclusive=False):
    """A readers-writer lock. A waiting writer keeps the gate shut, so new readers cannot starve it."""
    with ExitStack() as held:
        with lock(f"{name}.gate"):
            held.enter_context(lock(f"{name}.use", fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH))
        yield
