"""The verdict on a step that has `restarts`. YARN replaces a container that fails, so that alone decides nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from yarnsubmit.model.status import Cause, Observation, Replica
from yarnsubmit.records.agent_reports import AgentResult
from yarnsubmit.targets import outcome
from yarnsubmit.targets.yarn.status.job_verdict import JobVerdict


@dataclass(frozen=True)
class RestartingVerdict(JobVerdict):
    def observation(self) -> Observation:
        seen = super().observation()
        if seen.state == "pending" and self.run.has("started"):
            return self._seen("running", "YARN is replacing its application master", final=False)
        if (replaced := self._masters_replaced()) and seen.state in ("running", "succeeded"):
            times = "once" if replaced == 1 else f"{replaced} times"
            return seen.with_notes([f"YARN has replaced the application master {times}, and the job went on"])
        return seen

    def _masters_replaced(self) -> int:
        """A container's id holds the number of the master that it was made for."""
        app = self.evidence.app
        found = re.search(r"_([0-9]+)_[0-9]+$", app.master_container or "") if app else None
        return int(found[1]) - 1 if found else 0

    def _culprit(self) -> str | None:
        return None

    def _ended(self) -> Observation:
        """Without a result from the agent, the containers may have failed so often that YARN has given up."""
        evidence = self.evidence
        if self._application_end or not evidence.log.replaced:
            return super()._ended()
        last_failures = evidence._replace(containers={**evidence.containers, **evidence.log.replaced})
        seen = JobVerdict(self.run, last_failures).observation()
        return seen.with_reason(f"{seen.reason}, and YARN does not replace it any more")

    def _from_agent(self, result: AgentResult) -> Observation:
        seen = outcome.as_reported(result, self._replicas_at(result))
        end = self._application_end
        if result.came_from_outside and end and end.cause in (Cause.TIMEOUT, Cause.STOPPED):
            return outcome.ended_from_outside(seen, end.state, end.cause, end.reason)
        return seen

    def _replicas_at(self, result: AgentResult) -> Iterator[Replica]:
        """The replicas in the containers that gave the result. YARN may have replaced those since."""
        reports = {report.name: report for report in result.replicas if report.native_id}
        for replica in self._replicas:
            report = reports.get(replica.name, replica)
            is_same = report.native_id == replica.native_id
            yield replica if is_same else outcome.placed_on(replica, report.node, report.native_id)
