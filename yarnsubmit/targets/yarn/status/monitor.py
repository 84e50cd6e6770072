"""Follows the application of one attempt: observes it, finds its logs, and stops it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from yarnsubmit.clients.hadoop.application import Application
from yarnsubmit.clients.hadoop.containers import Container, ContainerRef
from yarnsubmit.clients.logs import Log, LogsUnavailable
from yarnsubmit.model.plan import TENSORBOARD, YarnfilePlan
from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Observation, Replica
from yarnsubmit.records.agent_reports import AgentResult, TensorBoardAddress
from yarnsubmit.records.runs import Records
from yarnsubmit.targets.yarn.status.evidence import Evidence
from yarnsubmit.targets.yarn.status.job_verdict import JobVerdict
from yarnsubmit.targets.yarn.status.restarting_verdict import RestartingVerdict
from yarnsubmit.targets.yarn.status.verdict import Verdict
from yarnsubmit.targets.yarn.status.watch import Watch
from yarnsubmit.targets.yarn.status.yarnfile_verdict import YarnfileVerdict

if TYPE_CHECKING:
    from yarnsubmit.targets.yarn.status.logs import FindContainer


def monitor_for(run: Run, watch: Watch, records: Records) -> Monitor:
    return YarnfileMonitor(watch) if isinstance(run.plan, YarnfilePlan) else JobMonitor(watch, records)


@dataclass
class Monitor(ABC):
    watch: Watch

    @abstractmethod
    def observe(self, run: Run) -> Observation: ...

    @abstractmethod
    def stop(self) -> None: ...

    @abstractmethod
    def _log(self, stream: str, find: FindContainer) -> Log: ...

    def logs(self, replica: Replica) -> Sequence[Log]:
        return [self._log(stream, partial(self._find_container, replica)) for stream in ("stdout", "stderr")]

    def _decide(self, verdict_on: Callable[[Evidence], Verdict]) -> Observation:
        """Gather the costly evidence that the verdict needs, and then ask for the verdict."""
        draft = verdict_on(self.watch.evidence())
        for replica in draft.launches_to_check():
            container = draft.evidence.containers[replica]
            self.watch.check_launch_script(container, try_all_files=not draft.uses_entrypoint(replica))
        return verdict_on(self.watch.evidence()).observation()

    @property
    def _seconds(self) -> float | None:
        return self.watch.app.elapsed if self.watch.app else None

    def _find_container(self, replica: Replica) -> ContainerRef | None:
        watch = self.watch
        if replica.native_id:
            return watch.ref(Container(replica.native_id, replica.node))
        if replica.name not in watch.containers:  # the outcome was recorded before the master's log could be read
            watch.refresh(force=True)
        if container := watch.containers.get(replica.name):
            return watch.ref(container)
        if watch.log_error or (replica.node and not watch.log.containers):
            need = f"only the application master's log names the container of {replica.name}"
            raise LogsUnavailable(f"{need}: {watch.log_error or 'it names none'}", later=watch.awaits_logs)
        return None


@dataclass
class JobMonitor(Monitor):
    records: Records
    _tensorboard: str | None = None

    def observe(self, run: Run) -> Observation:
        self.watch.refresh(force=run.has("result"))
        result = None
        if self._may_have_result(run):
            result = self.records.read(run, "result", AgentResult)
            if result is None:  # the verdict now depends on whether the lead has ever run, so that must be current
                run = run if run.has("lead") else self.records.of(run).with_current_keys()
                result = self._result_among_logs(run)
        verdict = RestartingVerdict if run.step.restarts else JobVerdict
        seen = self._decide(lambda evidence: verdict(run, evidence, result))
        if run.has("tensorboard") and (self._tensorboard is None or run.step.restarts):
            address = self.records.read(run, "tensorboard", TensorBoardAddress)
            self._tensorboard = address.url if address else None
        return seen.with_details(
            native_id=self.watch.app_id,
            seconds=self._seconds,
            tensorboard=self._tensorboard,
            holds_resources=run.step.needs_agent and _may_outlive_outcome(run, seen),
        )

    def stop(self) -> None:
        self.watch.hadoop.rm.kill(self.watch.app_id, "Stopped through yarnsubmit")

    def _log(self, stream: str, find: FindContainer) -> Log:
        from yarnsubmit.targets.yarn.status.logs import ContainerLog

        return ContainerLog(stream, self.watch.hadoop.logs, find)

    def _result_among_logs(self, run: Run) -> AgentResult | None:
        """The lead writes the result to a log file if it cannot write to HDFS."""
        from yarnsubmit.agent.result import LOG_FILE

        lead = self.watch.containers.get(run.step.replicas()[0].name)
        if lead and run.has("lead") and (lead.state != "running" or self.watch.ended):
            with suppress(ValueError):
                return AgentResult.model_validate_json(self.watch.read_small_log(lead, LOG_FILE))
        return None

    def _may_have_result(self, run: Run) -> bool:
        """The agent may have written its result after the record was listed, if something has ended since."""
        if run.has("result"):
            return True
        watch = self.watch
        some_container_ended = any(container.state != "running" for container in watch.containers.values())
        return run.step.needs_agent and (watch.ended or watch.log.final is not None or some_container_ended)


class YarnfileMonitor(Monitor):
    def observe(self, run: Run) -> Observation:
        self.watch.refresh(force=self.watch.service_state != "STABLE")
        seen = self._decide(partial(YarnfileVerdict, run))
        return seen.with_details(native_id=self.watch.app_id, seconds=self._seconds, tensorboard=None)

    def stop(self) -> None:
        rm = self.watch.hadoop.rm
        report = rm.app(self.watch.app_id)
        # A service is stopped by its name, which may belong to a newer application once this one has ended.
        if report and not Application.parse(report).ended:
            rm.stop_service(self.watch.service_name)

    def _log(self, stream: str, find: FindContainer) -> Log:
        from yarnsubmit.targets.yarn.status.logs import YarnfileLog

        return YarnfileLog(stream, self.watch.hadoop.logs, find)


def _may_outlive_outcome(run: Run, seen: Observation) -> bool:
    """YARN keeps waiting for a container that was never placed (before 3.3), and for one that it has lost itself."""
    if run.step.restarts and (seen.state != "succeeded" or any(each.exit_code is None for each in seen.replicas)):
        return True  # it would go on replacing containers for a while
    if run.step.stop_grace and seen.state == "failed" and not run.has("result"):
        return True  # the other replicas may be waiting for one that never started its agent
    unplaced = any(replica.role == TENSORBOARD and replica.native_id is None for replica in seen.replicas)
    lost = any(replica.state == "failed" and replica.exit_code is None for replica in seen.replicas)
    return unplaced or lost
