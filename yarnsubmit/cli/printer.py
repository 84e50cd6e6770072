"""Prints for a command, and obeys -q. Progress is a live table on a terminal, and plain lines anywhere else."""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING

from yarnsubmit.cli.formats import Format, format_document
from yarnsubmit.cli.terminal import for_terminal, is_terminal, printable, say, write_job_output
from yarnsubmit.context import Observer

if TYPE_CHECKING:
    from yarnsubmit.cli.live import LiveView
    from yarnsubmit.errors import Problem
    from yarnsubmit.model.status import Status

_LONG_TRANSFER_BYTES = 2**28  # From this size, plain output reports every tenth of a transfer.


class Printer(Observer):
    def __init__(self, *, quiet: bool, plain: bool) -> None:
        super().__init__()
        self.quiet = quiet
        self.shows_status = True
        self._wants_live = not (quiet or plain) and is_terminal(result=False) and os.environ.get("TERM") != "dumb"
        self._live: LiveView | None = None
        self._held_warnings: list[str] = []
        self._last: dict[str, str] = {}

    def __enter__(self) -> Printer:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.close(failed=kind is not None)

    def close(self, *, failed: bool = False) -> None:
        """End the live table. Under -q, warnings are printed now, but only after a failure."""
        if self._live:
            self._live.stop()
            self._live = None
        if failed:
            for text in self._held_warnings:
                say(text)
        self._held_warnings.clear()

    def result(self, output: Format, document: object, text: str) -> None:
        """Print the result on stdout: the document if -o asks for it, or else the text, which -q leaves out."""
        self.close()
        if output is not Format.text:
            say(format_document(document, output), result=True)
        elif text and not self.quiet:
            say(text, result=True)

    def suggest(self, purpose: str, command: str) -> None:
        self.note(f"to {purpose}: {command}")

    def note(self, text: str) -> None:
        if not self.quiet:
            self._line(text)

    def warn(self, text: str) -> None:
        self._warning(f"warning: {text}")

    def insist(self, topic: str, text: str) -> None:
        if topic not in self._warned:
            self._warned.add(topic)
            self._line(f"warning: {text}")

    def problem(self, problem: Problem) -> None:
        self._warning(str(problem))

    def _warning(self, text: str) -> None:
        if self.quiet:
            self._held_warnings.append(text)
        else:
            self._line(text)

    def progress(self, label: str, done: int, total: int) -> None:
        if self._wants_live:
            self._view().transfer(printable(label), done, total)
            return
        size = f"{total / 2**20:.1f} MiB" if total >= 2**20 else f"{math.ceil(total / 1024)} KiB"
        text = f"{label} ({size})"
        if total >= _LONG_TRANSFER_BYTES and (tenths := min(10, 10 * done // total)):
            text += f": {10 * tenths}%"
        self._note_if_changed("transfer", text)

    def status(self, status: Status) -> None:
        if not self.shows_status:
            return
        if self._wants_live:
            self._view().status(status)
            return
        text = f"{status.name} is {status.state}"
        self._note_if_changed("state", f"{text}: {status.reason}" if status.reason else text)
        if status.tensorboard:
            self._note_if_changed("tensorboard", f"TensorBoard: {status.tensorboard}")

    def job_output(self, lines: bytes) -> None:
        if self._live:
            self._live.print(for_terminal(lines))
        else:
            write_job_output(lines, result=False)

    def _note_if_changed(self, topic: str, text: str) -> None:
        if self._last.get(topic) != text:
            self._last[topic] = text
            self.note(text)

    def _line(self, text: str) -> None:
        if self._live:
            self._live.print(printable(text) + "\n")
        else:
            say(text)

    def _view(self) -> LiveView:
        from yarnsubmit.cli.live import LiveView

        if self._live is None:
            self._live = LiveView()
        return self._live
