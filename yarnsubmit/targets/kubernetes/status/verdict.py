"""Decides the state of an attempt from a snapshot of its Jobs and pods. Nothing here sends a request."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping

from yarnsubmit.agent.pod import expanded
from yarnsubmit.clients.kubernetes.objects import is_being_deleted, is_terminal
from yarnsubmit.model.status import Cause, Observation, Replica, State, Usage
from yarnsubmit.records.agent_reports import AgentResult, Progress
from yarnsubmit.targets import outcome
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.status import endings
from yarnsubmit.targets.kubernetes.status.snapshot import ReplicaPod, Snapshot, is_past_deadline

# After a member has died, the lead needs its grace period, its wait for late members and its own exit to report that.
_LEAD_REPORT_TIMEOUT = 90
# After the lead has died, a member needs this long to report what the lead had decided.
_MEMBER_REPORT_TIMEOUT = 20
_KILLED_EXIT_CODES = (137, 143)


def verdict(snapshot: Snapshot, first_seen_ended: Mapping[str, float]) -> Observation:
    """`first_seen_ended` says when the caller first saw that a replica had ended, in case the cluster gives no time."""
    rules: _Rules
    if snapshot.step.needs_agent:
        rules = (_RestartRules if snapshot.step.restarts else _AgentRules)(snapshot, first_seen_ended)
    else:
        rules = _CommandRules(snapshot)
    seen = rules.final_verdict() or rules.live_verdict()
    usage = {name: usage for each in snapshot.replicas for name, usage in _reported_usage(each).items()}
    return seen.with_replicas(replica.with_usage(usage.get(replica.name)) for replica in seen.replicas)


class _Rules(ABC):
    """The rules that hold with and without the agent."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.step = snapshot, snapshot.step
        self.replicas = tuple(self._describe(each) for each in snapshot.replicas)

    @abstractmethod
    def final_verdict(self) -> Observation | None:
        """Return None while the outcome is still open."""

    @abstractmethod
    def _has_succeeded(self, ended: ReplicaPod) -> bool:
        """Judge a replica that has ended and still has its pod."""

    @abstractmethod
    def _may_have_timed_out(self, ended: ReplicaPod) -> bool:
        """Say whether a deadline could be what ended this replica."""

    def live_verdict(self) -> Observation:
        snapshot, timeout = self.snapshot, self.step.cluster_timeout
        seen = Observation(state="running" if self._has_started() else "pending", replicas=self.replicas)
        if timeout and snapshot.created is not None and snapshot.now - snapshot.created > timeout:
            return seen.with_fatal(Cause.TIMEOUT, outcome.timeout_reason(self.step))
        if self.step.restarts:
            return seen
        for each in snapshot.gang:
            if each.job.get("spec", {}).get("suspend") and each.job.get("status", {}).get("startTime"):
                why = f"the Job of {each.name} was suspended after it had started, and would run again from the start"
                return seen.with_fatal(Cause.LOST, why)
        return seen

    def _has_started(self) -> bool:
        return self.snapshot.has_gang_started

    def _state(self, replica: ReplicaPod) -> State:
        if not replica.has_ended or _awaits_final_phase(replica):
            return "running" if replica.has_started else "pending"
        if self._may_have_answered_deletion(replica):
            return "unknown"
        if replica.pod:
            return "succeeded" if self._has_succeeded(replica) else "failed"
        if replica.job:
            return replica.counted_as or "failed"
        return "unknown"

    def _may_have_answered_deletion(self, replica: ReplicaPod) -> bool:
        """An ENTRYPOINT may exit with 0 on SIGTERM. Without its Job and its time of deletion, we cannot tell."""
        is_time_lost = bool(replica.pod) and replica.pod["metadata"].get("deletionGracePeriodSeconds") == 0
        is_entrypoint = any(role.uses_entrypoint for role in self.step.roles if role.name == replica.replica.role)
        return is_entrypoint and replica.exit_code == 0 and is_time_lost and not replica.job

    def _describe(self, replica: ReplicaPod) -> Replica:
        state = self._state(replica)
        described = outcome.with_exit(replica.replica, state, 0 if state == "succeeded" else replica.exit_code)
        if not replica.pod:
            return described
        return outcome.placed_on(described, replica.pod["spec"].get("nodeName"), replica.pod["metadata"]["name"])

    def _unknown(self, cause: Cause, reason: str) -> Observation:
        return Observation(state="unknown", final=True, cause=cause, reason=reason, replicas=self.replicas)

    def _job_deleted(self) -> Observation:
        return self._unknown(Cause.LOST, "its Job was deleted before anybody saw it end")

    def _failed_because_of(self, culprit: ReplicaPod, seen: Observation) -> Observation:
        """`seen` holds what the agent has reported, if anything. What the cluster knows about the culprit wins."""
        if self._has_timed_out(culprit):
            # The exit code of a replica that its deadline has ended says nothing about the command.
            replicas = (_stopped(each) if each.state == "failed" else each for each in seen.replicas)
            return outcome.timed_out(seen.with_replicas(replicas), self.step)
        if ending := endings.explain(culprit):
            cause, reason = ending.cause, f"{culprit.name} {ending.text}"
        elif seen.reason:
            cause, reason = seen.cause or Cause.OTHER, seen.reason
        elif culprit.exit_code:
            cause, reason = Cause.EXIT, f"{culprit.name} exited with {culprit.exit_code}"
        else:
            cause, reason = Cause.STOPPED, f"{culprit.name} was stopped"
        reported_code = next(each.exit_code for each in seen.replicas if each.name == culprit.name)
        return outcome.blame(seen, culprit.name, cause, reason, reported_code or culprit.exit_code)

    def _has_timed_out(self, replica: ReplicaPod) -> bool:
        timeout, created = self.step.timeout, self.snapshot.created
        if not timeout or created is None or replica.ended_by_client:
            return False
        ended_at = replica.ended_at or self.snapshot.lead.ended_at or self.snapshot.now
        return self._may_have_timed_out(replica) and ended_at - created >= timeout


class _CommandRules(_Rules):
    """For one command without the agent. Its pod's status is all the evidence there is."""

    def final_verdict(self) -> Observation | None:
        replica = self.snapshot.lead
        state = self._state(replica)
        if state == "unknown":
            return self._job_deleted()
        seen = Observation(state=state, final=True, replicas=self.replicas)
        if state == "failed":
            return self._failed_because_of(replica, seen)
        return seen if state == "succeeded" else None

    def _has_succeeded(self, ended: ReplicaPod) -> bool:
        if ended.exit_code != 0:
            return False
        if ended.ended_by_client:
            return ended.ended_by_client == names.ENDED_AFTER_EXIT
        return not endings.disruption(ended) and not is_past_deadline(ended.pod)

    def _may_have_timed_out(self, ended: ReplicaPod) -> bool:
        return not ended.termination or is_past_deadline(ended.pod)


class _AgentRules(_Rules):
    """For replicas under the agent. The lead leaves the result in its termination message, or a member does for it."""

    def __init__(self, snapshot: Snapshot, first_seen_ended: Mapping[str, float]) -> None:
        super().__init__(snapshot)
        self._first_seen_ended = first_seen_ended
        self._lead, *self._members = snapshot.gang

    def final_verdict(self) -> Observation | None:
        if result := _agent_result(self._lead):
            return self._as_reported(result)
        return self._after_lead_ended() if self._lead.has_ended else self._while_lead_lives()

    def _after_lead_ended(self) -> Observation | None:
        """The lead has ended without a result, or its pod has gone."""
        lead = self._lead
        if result := self._members_result():
            return self._as_reported(result)
        may_be_reported = self.snapshot.has_gang_started and not all(each.has_ended for each in self._members)
        if may_be_reported and self._seconds_since_end(lead) < _MEMBER_REPORT_TIMEOUT:
            return None
        state = self._state(lead)
        if state == "unknown":
            return self._job_deleted()
        if state != "succeeded":
            return self._failed_because_of(lead, self._all_stopped())
        if self.step.outputs:
            reason = f"{lead.name} succeeded, but its pod was removed before anybody had read its outputs"
            return self._unknown(Cause.OUTPUTS, reason)
        # The lead's agent exits with 0 only if the whole attempt has succeeded.
        others = (outcome.with_exit(each, "unknown", None) for each in self.replicas[1:])
        return Observation(state="succeeded", final=True, replicas=(self.replicas[0], *others))

    def _while_lead_lives(self) -> Observation | None:
        """A member's failure is left to the lead to report, unless the lead cannot know of it or takes too long."""
        failed = [each for each in self._members if each.has_ended and self._state(each) != "succeeded"]
        if not failed:
            return None
        first = min(failed, key=lambda each: each.ended_at or self.snapshot.now)
        lead_knows = self.snapshot.has_gang_started and not _never_met_lead(first)
        grace = self.step.stop_grace + self.step.seconds_after_grace if self.step.stop_grace else 0
        if lead_knows and self._seconds_since_end(first) < _LEAD_REPORT_TIMEOUT + grace:
            return None
        if result := self._members_result():
            return self._as_reported(result)
        return self._failed_because_of(first, self._all_stopped())

    def _members_result(self) -> AgentResult | None:
        """A member can have heard of a success only from the lead, so that wins over another's report of a loss."""
        results = [result for member in self._members if (result := _agent_result(member))]
        successes = [result for result in results if result.state == "succeeded"]
        return next(iter(successes + results), None)

    def _as_reported(self, result: AgentResult) -> Observation:
        seen = outcome.as_reported(result, self._all_stopped().replicas)
        culprit = next((each for each in self.snapshot.replicas if each.name == result.culprit), None)
        # Only the cluster knows who sent a signal, and whether a process was killed for lack of memory.
        if result.state == "failed" and culprit and (result.came_from_outside or culprit.was_oom_killed):
            return self._failed_because_of(culprit, seen)
        return seen

    def _all_stopped(self) -> Observation:
        """A failure without the containers' exit codes, which are those of the agents and not of the commands."""
        replicas = tuple(each if each.state == "pending" else _stopped(each) for each in self.replicas)
        return Observation(state="failed", final=True, replicas=replicas)

    def _seconds_since_end(self, replica: ReplicaPod) -> float:
        return self.snapshot.now - (replica.ended_at or self._first_seen_ended[replica.name])

    def _has_succeeded(self, ended: ReplicaPod) -> bool:
        return ended.exit_code == 0

    def _may_have_timed_out(self, ended: ReplicaPod) -> bool:
        return True  # another replica's deadline ends this one too


class _RestartRules(_AgentRules):
    """With `restarts`, the Jobs replace pods that fail. So a pod's end decides nothing, unless it leaves a result."""

    def final_verdict(self) -> Observation | None:
        lead = self._lead
        if result := _agent_result(lead) or self._members_result():
            return outcome.as_reported(result, self._all_stopped().replicas)
        if lead.counted_as == "succeeded" or not lead.job:
            return self._after_lead_ended() if lead.has_ended else None
        # The lead's agent may yet write a result, unless it has ended or has never started.
        given_up = next((each for each in self.snapshot.gang if each.is_given_up), None)
        if given_up is None or (lead.has_started and not lead.has_ended):
            return None
        if self._has_timed_out(given_up):
            return outcome.timed_out(self._all_stopped(), self.step)
        seen = self._failed_because_of(given_up, self._all_stopped())
        return seen.with_reason(f"{seen.reason}, and Kubernetes does not replace it any more")

    def live_verdict(self) -> Observation:
        seen = super().live_verdict()
        if not seen.fatal and (given_up := next((each for each in self._members if each.is_given_up), None)):
            return seen.with_fatal(Cause.LOST, f"Kubernetes does not replace {given_up.name} any more")
        return seen

    def _has_started(self) -> bool:
        """A pod that waits to replace a lost one must not look like a job that has never started."""
        has_lost_pod = any(each.job.get("status", {}).get("failed") for each in self.snapshot.gang)
        has_terminating_pod = any(is_being_deleted(pod) for pod in self.snapshot.pods)
        return super()._has_started() or has_lost_pod or has_terminating_pod


def _stopped(replica: Replica) -> Replica:
    return outcome.with_exit(replica, "stopped", None)


def _agent_result(replica: ReplicaPod) -> AgentResult | None:
    try:
        return AgentResult.model_validate(expanded(replica.termination.get("message", "")))
    except ValueError:
        return None


def _reported_usage(replica: ReplicaPod) -> dict[str, Usage]:
    try:
        return Progress.model_validate_json(replica.termination["message"]).usage
    except (KeyError, ValueError):
        return {}


def _never_met_lead(member: ReplicaPod) -> bool:
    """An agent that has met the lead either exits with 0 or leaves a result, unless it is killed."""
    if not member.pod or _agent_result(member):
        return False
    return not member.has_started or member.exit_code not in (None, 0, *_KILLED_EXIT_CODES)


def _awaits_final_phase(replica: ReplicaPod) -> bool:
    """The reason why a pod was ended appears only with its final phase, a moment after its container's exit."""
    if not replica.termination or is_terminal(replica.pod) or is_being_deleted(replica.pod):
        return False
    return len(replica.pod["spec"]["containers"]) == 1  # a sidecar could put off that phase for good
