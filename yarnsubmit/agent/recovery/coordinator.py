"""The lead of an attempt that has `restarts`. It may itself be the replacement of an earlier lead."""

import collections
import functools
import time
from typing import Any, Callable, Deque, Dict, List, Optional, Tuple, TypeVar

from .. import result
from ..artifacts.hooks import Hooks, Report
from ..config import Config, Json, format_seconds, log
from ..coordinator import Coordinator
from ..generation import Generation, Slot
from ..loop import Loop
from ..mailbox import Listing
from ..result import Verdict
from ..store import MAX_OUTAGE_SECONDS, Store
from ..wire import Link
from . import containers, policy
from .journal import Journal, last_entry, retry_store
from .leases import Leases
from .member import REPLACE_ME

T = TypeVar("T")


class Superseded(Exception):
    """This container must leave the job to another. The text says why."""


class RestartingCoordinator(Coordinator):
    def __init__(self, loop: Loop, config: Config, store: Store, output_file: str, artifacts: Hooks) -> None:
        super().__init__(loop, config, store, output_file, artifacts)
        self._journal = Journal(store)
        self._leases = Leases(loop, config)
        self._mailbox.on_listing = self._on_listing
        self._containers: Dict[str, Json] = {}  # the latest that has registered for each replica
        self._failures: List[Json] = []
        self._may_still_run: Dict[str, Json] = {}  # the containers of the last generation, by replica
        self._has_inherited_failure = False  # The last failure is our predecessor's end, whose cause we do not know.
        self._halting: Optional[Verdict] = None
        self._may_restore = False
        self._is_delayed = False
        self._is_starting = False
        self._tasks: Deque[Tuple[Callable[[], Any], Callable[[Any], object]]] = collections.deque()

    def _generation_slots(self) -> Dict[str, Slot]:
        """TensorBoard runs on from one generation to the next."""
        return {name: self._slots[name] for name in self._config.gang}

    # Taking over

    def claim(self) -> Optional[Json]:
        journal, retry_for = self._journal, self._config.start_timeout
        while True:
            retry_store(journal.refresh, retry_for)
            if journal.state["result"]:
                return retry_store(lambda: self._store.create("result.json", journal.state["result"]), retry_for)
            self._failures = list(journal.state["failures"])
            self._has_inherited_failure = journal.is_running
            if journal.is_running:
                lead = self._config.lead
                self._failures.append(_failure(Verdict("lost", lead, f"{lead} was lost with its container"), None))
            if journal.append(retry_for, lead=self._lobby.address, failures=list(self._failures)):
                return None

    def _gather(self) -> None:
        term, deadline = self._journal.number, self._leases.end_of_predecessors()
        self._await_ends(self._journal.state["running"], lambda _: deadline)
        if self._failures:
            log(f"this container takes over as {self._config.lead}, after: {self._failures[-1]['reason']}")
        self._end_if_refused()
        self._background(lambda: self._artifacts.take_over(term), self._prepare)

    def _on_witness(self, verdict: Verdict, exit_code: Optional[int]) -> None:
        """A member has heard the verdict on the last generation from our predecessor."""
        if verdict.is_success:
            self._failures.pop()
            self._slots[self._config.lead].record_exit(0, was_stopped=False)
            self._generation.end_with(verdict)
            self._generation.stop()
        elif verdict.cause in policy.RECOVERABLE_CAUSES:
            self._failures[-1] = dict(_failure(verdict, exit_code), time=self._failures[-1]["time"])
            self._end_if_refused()

    def _end_if_refused(self) -> None:
        why = policy.refusal(self._config.restarts, self._failures) if self._failures else None
        if why:
            self._generation.end_with(policy.final_verdict(self._failures, why))

    def _on_listing(self, asked_at: float, listing: Listing) -> None:
        last = last_entry(listing)
        if last <= self._journal.number:
            self._leases.renew_own(asked_at)
        elif not self._tasks:  # Otherwise that entry may be our own.
            self._leave("another container has taken over")

    # Gathering the members

    def _admits(self, hello: Json) -> bool:
        """A container that the cluster has given up may come back. The later of the two is the one to keep."""
        slot = self._slots[hello["name"]]
        return not slot.is_connected or bool(hello["container"]["born"] >= self._containers[slot.name]["born"])

    def _on_join(self, link: Link, hello: Json) -> None:
        slot, container, generation = self._slots[hello["name"]], hello["container"], self._generation
        is_same = self._is_same_container(slot, container)
        if slot.link:
            slot.link.drop("its member has connected again" if is_same else "it has been replaced")
        if not is_same:
            slot.usage = None
        self._connect(link, hello)
        self._containers[slot.name] = container
        self._leases.on_request(slot, container, hello["at"])
        self._mark_ended(slot.name, container)  # A member stops its command before it looks for a lead.
        if self._result:
            slot.send("release")
        elif slot not in generation.gang:
            slot.send("start", peers=[], generation=0)
        elif self._is_gathering:
            self._add_to_generation(slot)

    def _is_same_container(self, slot: Slot, container: Json) -> bool:
        return bool(self._containers.get(slot.name, {}).get("id") == container["id"])

    def _add_to_generation(self, slot: Slot) -> None:
        slot.activate()
        slot.send("next")
        if self._may_restore:
            slot.send("restore")

    def _prepare(self, error: Optional[str]) -> None:
        """No earlier generation can save any more, so every member will restore the same state."""
        generation, config = self._generation, self._config
        if error:
            generation.end_with(Verdict("start_failed", config.lead, f"{config.lead} {error}"))
        if generation.verdict:
            return
        self._may_restore = self._is_delayed = True
        for slot in generation.gang:
            slot.send("restore")
        self._loop.after(config.restarts["delay"] if self._failures else 0, self._on_delay_over)
        self._watch_start_timeout(generation)

    def _watch_start_timeout(self, generation: Generation) -> None:
        def check() -> None:
            if not generation.is_started and not generation.verdict:
                generation.on_start_timeout(self._config.start_timeout)
                self._watch_start_timeout(generation)

        self._loop.after(self._config.start_timeout, check)

    def _on_delay_over(self) -> None:
        self._is_delayed = False
        self._on_all_ready()

    def _await_ends(self, running: Dict[str, Json], deadline_of: Callable[[Json], float]) -> None:
        self._may_still_run = dict(running)
        for name, container in running.items():
            is_needed = functools.partial(self._may_run_in, name, container)
            on_end = functools.partial(self._mark_ended, name, container)
            self._leases.await_end(name, container, deadline_of(container), is_needed, on_end)

    def _may_run_in(self, name: str, container: Json) -> bool:
        return bool(self._may_still_run.get(name, {}).get("id") == container["id"])

    def _mark_ended(self, name: str, container: Json) -> None:
        if self._may_run_in(name, container):
            del self._may_still_run[name]
            self._loop.post(self._on_all_ready)

    # Starting a generation

    def _can_start(self) -> bool:
        generation = self._generation
        is_held = self._is_delayed or self._may_still_run or generation.is_started or generation.verdict
        return not is_held and all(slot.is_ready for slot in generation.gang)

    def _on_all_ready(self) -> None:
        if self._is_starting or not self._can_start():
            return
        self._is_starting = True
        self._has_inherited_failure = False
        number, gang = len(self._failures), self._gang_containers()
        changes = {"running": gang, "used": gang, "replaced": containers.replaced(self._journal.state, gang)}

        def record() -> Tuple[float, Listing]:
            self._append(started=number + 1, failures=list(self._failures), **changes)
            return retry_store(lambda: (time.monotonic(), self._store.list()), MAX_OUTAGE_SECONDS)

        def start(listed: Tuple[float, Listing]) -> None:
            self._is_starting = False
            self._mailbox.handle(*listed)  # This renews our lease, and finds a stop that has been asked for meanwhile.
            if self._can_start() and gang == self._gang_containers() and self._has_lease():
                self._start(number)
            else:
                self._on_all_ready()

        self._background(record, start)

    def _gang_containers(self) -> Dict[str, Json]:
        return {name: self._containers[name] for name in self._config.gang}

    def _has_lease(self) -> bool:
        return self._loop.exit_code is None and self._leases.own_seconds_left > self._config.store_lease / 4

    def _start(self, number: int) -> None:
        if self._output_file:
            open(self._output_file, "w").close()
        for slot in self._generation.gang:
            self._leases.grant(slot, self._containers[slot.name])
        super()._start(number)

    # While it runs

    def _on_report(self, slot: Slot, message: Json) -> None:
        kind, generation, lead = message["kind"], self._generation, self._config.lead
        if kind == "renew":
            self._leases.on_request(slot, self._containers[slot.name], message["at"])
            if generation.is_running and self._leases.own_seconds_left < 2 * self._config.renewal_seconds:
                silence = f"it could not read the run's record for {format_seconds(self._config.store_lease)}"
                generation.end_with(Verdict("lost", lead, f"{lead} may have been cut off: {silence}"))
        elif kind == "witness":
            if self._has_inherited_failure and message["generation"] == len(self._failures) - 1:
                self._has_inherited_failure = False
                if not generation.verdict:
                    self._on_witness(Verdict(*message["verdict"]), message["exit_code"])
        elif self._is_gathering and kind != "failed":
            slot.is_ready = False  # It is leaving. No command runs, so there is nothing to restart.
            if slot.name == lead and kind == "interrupted":
                self._leave(message["reason"])
        elif slot in generation.gang and (slot.is_active or slot.name == lead):
            generation.on_message(slot, message)

    @property
    def _is_gathering(self) -> bool:
        return not self._generation.is_started and not self._generation.verdict

    def _on_lost(self, slot: Slot, why: str) -> None:
        slot.is_ready = False
        if self._generation.is_started and slot in self._generation.gang:
            super()._on_lost(slot, why)
        else:
            self._generation.leave_out(slot)
            self._exit_if_all_have_left()

    def _halt(self, verdict: Verdict, at_once: bool) -> None:
        self._halting = self._halting or verdict
        super()._halt(verdict, at_once)

    def _progress(self) -> Json:
        state = self._journal.state
        restarts = max(0, state["started"] - 1)
        is_restarting = state["started"] > 0 and len(self._failures) == state["started"] and not self._result
        return {
            **super()._progress(),
            "restarts": restarts,
            "restart_causes": self._failures[:restarts],
            "replaced": state["replaced"],
            "restarting": self._failures[-1]["reason"] if is_restarting else None,
        }

    # After a generation

    def _on_end(self) -> None:
        generation = self._generation
        verdict = generation.verdict
        assert verdict
        if not generation.is_started and self._failures and verdict.cause in ("timeout", "start_timeout"):
            verdict = verdict._replace(reason=f"{verdict.reason}, in the restart after: {self._failures[-1]['reason']}")
        if not generation.is_started or verdict.cause not in policy.RECOVERABLE_CAUSES:
            self._conclude(verdict)
            return
        culprit = self._slots.get(verdict.culprit or "")
        failures = [*self._failures, _failure(verdict, culprit.exit_code if culprit else None)]
        why = policy.refusal(self._config.restarts, failures)
        if why or self._halting:
            self._conclude(self._halting or policy.final_verdict(failures, why or ""))
            return
        self._failures = failures
        log(f"{verdict.reason}; the commands will start again (restart {len(failures)})")
        self._mailbox.report_soon()
        used = self._journal.state["used"]
        lost = {slot.name: used[slot.name] for slot in generation.gang if not slot.has_ended}
        self._await_ends(lost, self._leases.end_of)

        def save() -> Optional[str]:
            self._append(failures=failures, running=lost)
            if self._artifacts.saves:
                self._artifacts.finish(generation.may_restore_last_state, False, {})
            return self._artifacts.take_over(self._journal.number)  # A save that has timed out may still land.

        self._background(save, self._begin_next_generation)

    def _begin_next_generation(self, error: Optional[str]) -> None:
        if self._generation.lead_interruption:
            self._leave(self._generation.lead_interruption.reason)
            return
        self._generation = self._new_generation()
        self._may_restore = False
        for slot in self._generation.gang:
            slot.state, slot.exit_code, slot.is_ready = "pending", None, False
            if slot.is_connected:
                self._add_to_generation(slot)
        if self._halting:
            self._generation.end_with(self._halting)
        self._prepare(error)

    def _document(self, verdict: Verdict) -> Json:
        # A container that has registered since the generation started has had no part in its outcome.
        current = {} if self._generation.is_started else self._containers
        return containers.add_to_result(super()._document(verdict), self._journal.state, current)

    def _result_with(self, verdict: Verdict, report: Report) -> Json:
        if verdict.is_success and report.error and self._generation.lead_interruption:
            raise Superseded(f"{self._generation.lead_interruption.reason} before its artifacts were safe")
        return super()._result_with(verdict, report)

    def _store_result(self, document: Json) -> Json:
        """Any container that exits before the journal has the result is replaced, and the job would go on."""
        document = dict(document, restarting=None)
        self._append(result=document)
        if self._start_writer:
            self._start_writer.join(5)
        return retry_store(lambda: result.write(self._store, document), MAX_OUTAGE_SECONDS)

    def _release_members(self, written: Json) -> None:
        for slot in self._generation.gang:
            if not slot.is_connected:
                slot.link = None  # Its replacement is a latecomer, and only we can tell it that the job is over.
        super()._release_members(written)

    def _expects_latecomers(self, cause: Optional[str]) -> bool:
        return cause not in ("start_timeout", "stopped") and not self._generation.lead_interruption

    def _append(self, **changes: object) -> None:
        if not self._journal.append(MAX_OUTAGE_SECONDS, **changes):
            raise Superseded("another container has taken over")

    def _background(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """The tasks run one after the other, because each adds to the journal where the one before has ended."""
        self._tasks.append((work, then))
        if len(self._tasks) == 1:
            self._run_first_task()

    def _run_first_task(self) -> None:
        work, then = self._tasks[0]

        def attempt() -> Callable[[], object]:
            try:
                return functools.partial(then, work())
            except Superseded as why:
                return functools.partial(self._leave, str(why))

        def on_done(continuation: Callable[[], object]) -> None:
            self._tasks.popleft()
            has_more = bool(self._tasks)
            continuation()
            if has_more and self._loop.exit_code is None:
                self._run_first_task()

        self._loop.background(attempt, on_done)

    def _leave(self, why: str) -> None:
        if self._loop.exit_code is None:
            log(f"this container leaves the job: {why}")
            self._loop.finish(REPLACE_ME)


def _failure(verdict: Verdict, exit_code: Optional[int]) -> Json:
    return policy.failure(verdict, exit_code, time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()))
