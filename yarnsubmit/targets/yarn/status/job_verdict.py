"""The verdict on a step of a job file. Its first failure ends it, and the agent may have reported the result."""

from __future__ import annotations

from dataclasses import dataclass

from yarnsubmit.clients.hadoop.application import Application
from yarnsubmit.clients.hadoop.containers import one_line
from yarnsubmit.model.status import Cause, Observation
from yarnsubmit.records.agent_reports import AgentResult
from yarnsubmit.targets import outcome
from yarnsubmit.targets.yarn.status import reasons
from yarnsubmit.targets.yarn.status.verdict import Verdict


@dataclass(frozen=True)
class JobVerdict(Verdict):
    result: AgentResult | None = None

    def observation(self) -> Observation:
        return self._from_agent(self.result) if self.result else super().observation()

    def launches_to_check(self) -> list[str]:
        if self.result:
            return []
        if self._awaits_agents() and not self._culprit():
            return self._first_of_each_image()
        return super().launches_to_check()

    def _culprit(self) -> str | None:
        return None if self._lead_may_be_in_grace() else self._first_failure()

    def _lead_may_be_in_grace(self) -> bool:
        """No failure is reported during `stop_grace`, because a client may kill an attempt that has an outcome."""
        lead = self._replicas[0]
        is_live = self.run.has("started") and not self.evidence.ended and lead.state == "running"
        return is_live and self.run.step.stop_grace is not None

    def _affects_outcome(self, replica: str) -> bool:
        return outcome.affects_outcome(self.run.step, replica.rpartition("-")[0])

    def _awaits_agents(self) -> bool:
        return self.run.step.needs_agent and not self.run.has("started") and not self.evidence.ended

    def _has_started(self) -> bool:
        if self.run.step.needs_agent:
            return self.run.has("started")
        # The count falls to zero again before the master ends, and that must not look like a start timeout.
        return not self._unplaced or self.evidence.peak_containers > 0

    def _fatal(self, app: Application) -> str | None:
        # The other replicas would wait until the start timeout for one that never ran its agent.
        if self._awaits_agents() and (bad_launch := self._first_bad_launch()):
            return bad_launch.reason
        # Under `restarts`, YARN would repeat such a launch without end.
        if self._awaits_agents() and (errors := self.evidence.log.launch_errors):
            return f"its containers could not be started: {one_line(next(iter(errors.values())))}"
        return super()._fatal(app)

    def _succeeded(self) -> Observation:
        if self.run.step.needs_agent and not self.run.has("lead"):  # its agent writes this before anything else
            lead = self._replicas[0]
            failure = reasons.SWALLOWED if self._has_image(lead.name) else reasons.NO_AGENT
            return outcome.blame(self._seen("failed", None), lead.name, failure.cause, f"{lead.name} {failure.text}", 0)
        seen = super()._succeeded()
        if not seen.final:
            return seen
        return seen.with_replicas(outcome.with_exit(replica, "succeeded", 0) for replica in seen.replicas)

    def _unconfirmed(self) -> str | None:
        has_command_in_image = any(role.image and not role.uses_entrypoint for role in self.run.step.roles)
        if has_command_in_image and not any(map(self._script_ran, self.evidence.containers.values())):
            return "that the image's ENTRYPOINT ran the command"
        if self.run.step.outputs and self.evidence.awaits_logs:
            return "what its outputs are"
        return super()._unconfirmed()

    def _from_agent(self, result: AgentResult) -> Observation:
        seen = outcome.as_reported(result, self._replicas)
        if not result.came_from_outside:
            return seen
        if end := self._application_end:
            return outcome.ended_from_outside(seen, end.state, end.cause, end.reason)
        culprit = self._killed_by_yarn() or result.culprit or ""
        container = self.evidence.containers.get(culprit)
        if container is None or container.exit_status is None:
            return self._not_explained_yet(seen)
        if container.ended_by_yarn or (container.exit_status and result.cause is Cause.LOST):
            failure = self._failure(culprit)
            cause = Cause.LOST if failure.cause is Cause.EXIT else failure.cause
            return outcome.blame(seen, culprit, cause, f"{culprit} {failure.text}", container.exit_code)
        return seen

    def _killed_by_yarn(self) -> str | None:
        """A replica that YARN killed may have taken a peer down with it, and the agent may then blame that peer."""
        first = self._first_failure()
        return first if first and self.evidence.containers[first].ended_by_yarn else None

    def _not_explained_yet(self, seen: Observation) -> Observation:
        """The agent has reported a signal or a loss. Wait for YARN to say why, for as long as it still may."""
        if self.evidence.ended and not self.evidence.awaits_logs:
            return seen
        return Observation(
            state=seen.state if self.evidence.ended else "running",
            cause=seen.cause,
            reason=seen.reason if self.evidence.ended else f"it is ending: {seen.reason}",
            failed_replica=seen.failed_replica,
            outputs=seen.outputs,
            replicas=seen.replicas,
        )
