"""One start of all commands, as the lead sees it: it decides the verdict, and stops the commands."""

import enum
import time
from typing import Callable, Dict, List, Optional

from . import result, wire
from .config import Config, Json, role_of
from .loop import Loop
from .result import Verdict
from .wire import Link

KILL_REPORT_SECONDS = 0.5  # The report of a kill may arrive this long after the crash that it caused in a peer.
EXIT_REPORT_SECONDS = 10  # A member has this long to report, after its command was due to be killed.


class Certainty(enum.IntEnum):
    """How sure it is that a failure is the cause, and not the effect of another replica's failure."""

    CRASHED = 0
    KILLED = 1
    CERTAIN = 2


class Slot(result.Replica):
    """A replica as the lead sees it. It has no link until its member registers."""

    port = 0
    link: Optional[Link] = None
    usage: Optional[Json] = None
    is_ready = False  # It has registered, and has everything that its command needs.
    is_active = False  # It has registered, and has neither ended nor been lost.
    has_ended = False  # It has reported that none of its command's processes is left.
    was_clean = False  # They have ended by themselves, with the exit code 0.

    @property
    def is_connected(self) -> bool:
        return self.link is not None and self.link.is_open

    def send(self, kind: str, **fields: object) -> None:
        if self.link:
            self.link.send(kind, **fields)

    def activate(self) -> None:
        self.state, self.exit_code = "unknown", None
        self.is_active = True
        self.is_ready = self.has_ended = self.was_clean = False


class Generation:
    """`on_end` is called once there is a verdict, and every member has ended its command or has been lost."""

    def __init__(
        self,
        loop: Loop,
        config: Config,
        slots: Dict[str, Slot],
        read_outputs: Callable[[], Dict[str, str]],
        must_save: Callable[[], bool],
        on_end: Callable[[], object],
    ) -> None:
        self._loop = loop
        self._config = config
        self._slots = slots
        self._read_outputs = read_outputs
        self._must_save = must_save
        self._on_end = on_end
        self._certainty = Certainty.CERTAIN
        self._decided_at = 0.0
        self.gang = [slots[name] for name in config.gang]
        self.verdict: Optional[Verdict] = None
        self.lead_interruption: Optional[Verdict] = None
        self.written: Dict[str, List[str]] = {}  # what each member has left at the artifacts' paths
        self.is_started = False
        self.is_stopping = False
        self.has_ended = False

    @property
    def is_running(self) -> bool:
        return self.is_started and not self.verdict

    @property
    def has_failed(self) -> bool:
        return self.verdict is not None and not self.verdict.is_success

    @property
    def may_restore_last_state(self) -> bool:
        """Whether the lead's command has finished what it was writing."""
        lead = self._slots[self._config.lead]
        # A signal that comes after the success is decided has not touched the lead's command.
        has_finished = lead.state == "succeeded" and not self.lead_interruption
        has_used_grace = bool(self._config.stop_grace) and lead.was_clean
        return not self.has_failed or has_finished or has_used_grace

    def start(self, number: int) -> None:
        self.is_started = True
        peers = [(slot.name, slot.node, slot.port) for slot in self.gang]
        for slot in self.gang:
            slot.send("start", peers=peers, generation=number)

    # Reports from the members

    def on_message(self, slot: Slot, message: Json) -> None:
        kind = message["kind"]
        if kind == "exited":
            self._on_exited(slot, message)
        elif kind == "ended":
            slot.is_active = False
            slot.has_ended = True
            slot.was_clean = message.get("was_clean", False)
            self.written[slot.name] = message.get("written", [])
            if slot.exit_code is None:
                slot.state = "stopped"
        elif kind == "interrupted":
            self._on_interrupted(slot, Verdict(message["cause"], slot.name, message["reason"]))
        elif kind == "failed" and slot.state != "succeeded":
            self._decide(Verdict(message["cause"], slot.name, message["reason"]))
        self._advance()

    def _on_exited(self, slot: Slot, message: Json) -> None:
        code = message["code"]
        slot.record_exit(code, message["was_stopped"])
        if slot.state == "failed" and slot in self.gang:
            certainty = Certainty.KILLED if code in (137, 143) else Certainty.CRASHED
            self._decide(Verdict("exit", slot.name, f"{slot.name} exited with {code}"), certainty)
        elif slot.name == self._config.lead and self.verdict and message["at"] <= self._decided_at:
            # The lead's command exited first. A peer crashed because of that, and its report arrived sooner.
            self._decide_on_success()

    def _on_interrupted(self, slot: Slot, verdict: Verdict) -> None:
        is_lead = slot.name == self._config.lead
        if is_lead or (slot in self.gang and slot.state != "succeeded"):
            self._decide(verdict)
        if is_lead:  # The lead is about to be killed, so the others cannot be left to finish.
            self.lead_interruption = verdict
            self.stop()

    def on_start_timeout(self, seconds: float) -> None:
        absent = [slot.name for slot in self.gang if not slot.is_connected]
        late = absent or [slot.name for slot in self.gang if not slot.is_ready]
        names = ", ".join(late[:3])
        if len(late) > 3:
            names += f" and {len(late) - 3} more"
        what = "start" if absent else "finish copying data"
        if late and not self.is_started:
            self.end_with(Verdict("start_timeout", None, f"{names} did not {what} within {seconds:g} s"))

    def on_lost(self, slot: Slot, why: str) -> None:
        if slot.is_active and slot.exit_code is None and slot in self.gang:
            lost = Verdict("lost", slot.name, f"{slot.name} was lost: {why}")
            was_silent_first = why == wire.SILENT and slot.link and slot.link.last_heard < self._decided_at
            if was_silent_first and self.verdict and self._certainty == Certainty.CRASHED:
                # A peer crashed because it noticed the dead node before we did.
                self.verdict = lost._replace(reason=f"{lost.reason}, and {self.verdict.reason}")
                self._certainty = Certainty.CERTAIN
            self._decide(lost)
        self.leave_out(slot)

    def leave_out(self, slot: Slot) -> None:
        slot.is_active = False
        self._advance()

    # The verdict

    def end_with(self, verdict: Verdict) -> None:
        """End for a reason that no member has reported, unless there is a verdict already."""
        if not self.verdict:
            self._decide(verdict)
        self._advance()

    def _decide(self, verdict: Verdict, certainty: Certainty = Certainty.CERTAIN) -> None:
        """Set the verdict. The first one stands, unless a more certain cause is reported in time."""
        # Once we stop the replicas, they may fail because of us. A kill still counts, as members never report ours.
        is_too_late = self.has_ended if certainty == Certainty.KILLED else self.is_stopping
        if self.verdict and (is_too_late or certainty <= self._certainty):
            return
        self.verdict = verdict
        self._certainty = certainty
        self._decided_at = time.monotonic()
        for slot in self._slots.values():
            self.send_verdict(slot)
        if verdict.is_success:
            self._loop.after(self._config.grace, self.stop)
        elif certainty == Certainty.CERTAIN:
            self.stop()
        else:
            self._loop.after(KILL_REPORT_SECONDS, self._stop_if_failed)

    def _decide_on_success(self) -> None:
        """Set the verdict if every command that the job waits for has succeeded."""
        config = self._config
        trainers = []
        if config.success == "all":
            trainers = [name for name in config.gang if role_of(name) in ("chief", "worker")]
        if any(self._slots[name].state != "succeeded" for name in (config.lead, *trainers)):
            return
        try:
            outputs = self._read_outputs()
        except ValueError as error:
            self._decide(Verdict("outputs", config.lead, f"{config.lead} {error}"))
        else:
            who = "every worker" if len(trainers) > 1 else config.lead
            self._decide(Verdict(None, None, f"{who} exited with 0", outputs))

    def send_verdict(self, slot: Slot) -> None:
        """Members write the verdict if the lead is killed before it can. YARN allows only 0.3 s after SIGTERM."""
        # With artifacts there is no success until they are saved, and only the lead can know that.
        if self.verdict and not (self.verdict.is_success and self._must_save()):
            culprit = self._slots.get(self.verdict.culprit or "")
            slot.send("verdict", verdict=self.verdict, exit_code=culprit.exit_code if culprit else None)

    # Stopping

    def _advance(self) -> None:
        """Take each step that has become possible: decide, stop the commands, and end."""
        if self.has_ended:
            return
        if self.is_running:
            self._decide_on_success()
        if self.verdict and not any(self._is_awaited(slot) for slot in self.gang):
            self.stop()
        if self.is_stopping and not any(slot.is_active for slot in self._slots.values()):
            self.has_ended = True
            self._on_end()

    def _is_awaited(self, slot: Slot) -> bool:
        # A parameter server never exits by itself, so a job that has succeeded does not wait for it.
        return slot.is_active and (self.has_failed or slot.role != "ps")

    def _stop_if_failed(self) -> None:
        if self.has_failed:
            self.stop()

    def stop(self) -> None:
        if not self.is_stopping:
            self.is_stopping = True
            # After a success nothing is left to save, and a parameter server must not hold back the result.
            self.kill_within(self._config.stop_seconds if self.has_failed else self._config.kill_after)
            self._loop.post(self._advance)

    def kill_within(self, seconds: float) -> None:
        """Stop the commands. Those that are being stopped already get no second SIGTERM, but may get less time."""
        if not self.has_ended:
            for slot in self._slots.values():
                slot.send("stop", seconds=seconds)
            self._loop.after(seconds + EXIT_REPORT_SECONDS, self._drop_silent_members)

    def _drop_silent_members(self) -> None:
        for slot in self._slots.values():
            if not self.has_ended and slot.is_active and slot.link and slot.name != self._config.lead:
                slot.link.drop(wire.SILENT)
