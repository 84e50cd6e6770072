"""Decides the state of an attempt from the evidence. Nothing here sends a request.

YARN's own states are not enough: they say STOPPED or ENDED for success and failure alike. This module has the rules
that hold for every service. job_verdict.py and yarnfile_verdict.py add those that differ.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from yarnsubmit.clients.hadoop.application import Application
from yarnsubmit.clients.hadoop.containers import Container, one_line
from yarnsubmit.model.plan import Role
from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Cause, Observation, Replica, State
from yarnsubmit.targets import outcome
from yarnsubmit.targets.yarn.status import reasons
from yarnsubmit.targets.yarn.status.evidence import Evidence
from yarnsubmit.targets.yarn.status.reasons import ApplicationEnd, Failure

_DOCKER_EXIT_CODES = (7, 29)  # the container executor exits with these when Docker itself fails


@dataclass(frozen=True)
class Verdict(ABC):
    run: Run
    evidence: Evidence

    def observation(self) -> Observation:
        if culprit := self._culprit():
            return self._failed(culprit)
        if self.evidence.reports_success:
            return self._first_bad_launch() or self._succeeded()
        app = self.evidence.app
        if app is None or app.ended:
            return self._ended()
        if app.state != "RUNNING":
            return self._seen("pending", reasons.waiting_in_queue(app), final=False)
        return self._live(app)

    def launches_to_check(self) -> list[str]:
        """The replicas for which the verdict needs `Evidence.script_ran`. Finding that out costs requests."""
        if culprit := self._culprit():
            return [culprit] if self._may_be_bad_launch(culprit) and self._has_image(culprit) else []
        if self.evidence.reports_success:
            return self._first_of_each_image()
        return []

    def uses_entrypoint(self, replica: str) -> bool:
        role = self._role(replica)
        return role is not None and role.uses_entrypoint

    @abstractmethod
    def _culprit(self) -> str | None:
        """The replica whose failure has made the attempt fail."""

    @abstractmethod
    def _affects_outcome(self, replica: str) -> bool: ...

    @abstractmethod
    def _has_started(self) -> bool: ...

    def _succeeded(self) -> Observation:
        caveat = None
        if unconfirmed := self._unconfirmed():
            if self.evidence.awaits_logs or not self.evidence.ended:
                return self._seen("running", "it has ended; waiting for its logs to confirm the outcome", final=False)
            caveat = f"its logs cannot be read, so it is not confirmed {unconfirmed}"
        return self._seen("succeeded", caveat)

    def _unconfirmed(self) -> str | None:
        """What the logs have yet to confirm about a success that YARN reports."""
        return None if self.evidence.log.final else "that its exit 0 was not its answer to a memory kill"

    def _expected_replicas(self) -> tuple[Replica, ...]:
        return self.run.step.replicas()

    @cached_property
    def _replicas(self) -> tuple[Replica, ...]:
        replicas = {replica.name: replica for replica in self._expected_replicas()}
        for name, container in self.evidence.containers.items():
            role, _, index = name.rpartition("-")
            replicas[name] = Replica(
                name=name,
                role=role,
                index=int(index) if index.isdecimal() else 0,
                state="unknown" if container.state == "ended" else container.state,
                exit_code=container.exit_code,
                node=container.node,
                native_id=container.id,
            )
        return tuple(replicas.values())

    @property
    def _unplaced(self) -> list[str]:
        return [each.name for each in self._replicas if each.state == "pending" and self._affects_outcome(each.name)]

    @property
    def _application_end(self) -> ApplicationEnd | None:
        if self.evidence.app:
            return reasons.application_end(self.evidence.app, self.run.step)
        if self._was_cut_off_at_timeout():
            return ApplicationEnd("failed", Cause.TIMEOUT, outcome.timeout_reason(self.run.step))
        return None

    def _was_cut_off_at_timeout(self) -> bool:
        """A forgotten application has timed out if its master's log has no verdict and was aggregated that late."""
        log, archived_at, timeout = self.evidence.log, self.evidence.archived_at, self.run.step.timeout
        if not (timeout and archived_at and log.has_text) or log.final:
            return False
        return archived_at >= self.run.attempt.created + timeout

    def _role(self, replica: str) -> Role | None:
        return self.run.step.role(replica.rpartition("-")[0])

    def _seen(self, state: State, reason: str | None, cause: Cause | None = None, *, final: bool = True) -> Observation:
        return Observation(state=state, final=final, cause=cause, reason=reason, replicas=self._replicas)

    # Failures of containers.

    def _first_failure(self) -> str | None:
        containers = self.evidence.containers
        for name in (*self.evidence.log.failures, *containers):
            container = containers[name]
            if container.state != "failed" or container.ended_with_application or not self._affects_outcome(name):
                continue
            if container.exit_status is not None or self.evidence.ended:  # otherwise the log will soon say more
                return name
        return None

    def _failure(self, replica: str) -> Failure:
        return reasons.container_failure(self.evidence.containers[replica], self._role(replica))

    def _failed(self, culprit: str) -> Observation:
        failure = self._failure(culprit)
        if self._may_be_bad_launch(culprit):
            failure = self._bad_launch(culprit) or failure
        has_exit_status = self.evidence.containers[culprit].exit_status is not None
        return Observation(
            state="failed",
            final=has_exit_status or not self.evidence.awaits_logs,
            cause=failure.cause,
            reason=f"{culprit} {failure.text}",
            failed_replica=culprit,
            replicas=self._replicas,
        )

    # Bad launches: a container with an image may not have run what it was given, whatever its exit code.

    def _has_image(self, replica: str) -> bool:
        role = self._role(replica)
        return bool(role.image) if role else self.evidence.log.has_our_docker_command

    def _first_of_each_image(self) -> list[str]:
        """The replicas of a role share their image, so it is enough to check the first."""
        first = [name for name in self.evidence.containers if name.endswith("-0")]
        return [name for name in first if self._affects_outcome(name) and self._has_image(name)]

    def _may_be_bad_launch(self, failed_replica: str) -> bool:
        exit_status = self.evidence.containers[failed_replica].exit_status
        return self._failure(failed_replica).cause is Cause.EXIT and exit_status not in _DOCKER_EXIT_CODES

    def _script_ran(self, container: Container) -> bool | None:
        return self.evidence.script_ran.get(container.id)

    def _bad_launch(self, replica: str) -> Failure | None:
        """YARN's launch script must run for a command, and must not run for an ENTRYPOINT."""
        script_ran = self._script_ran(self.evidence.containers[replica])
        if self.uses_entrypoint(replica):
            return reasons.NO_DOCKER if script_ran else None
        return reasons.SWALLOWED if script_ran is False else None

    def _first_bad_launch(self) -> Observation | None:
        for name in self._first_of_each_image():
            if failure := self._bad_launch(name):
                exit_code = self.evidence.containers[name].exit_code
                seen = self._seen("failed", None)
                return outcome.blame(seen, name, failure.cause, f"{name} {failure.text}", exit_code)
        return None

    # The application as a whole.

    def _ended(self) -> Observation:
        app, log = self.evidence.app, self.evidence.log
        if end := self._application_end:
            if end.state == "failed" and log.invalid_request:
                return self._seen("failed", f"{end.reason}: {one_line(log.invalid_request)}", end.cause)
            return self._seen(end.state, end.reason, end.cause)
        final = not self.evidence.awaits_logs
        if log.final == "failed" or (app and app.final_status == "FAILED"):
            detail = one_line(app.diagnostics, 200) if app else ""
            return self._seen("failed", reasons.with_detail("a container failed", detail), Cause.OTHER, final=final)
        report = f"YARN reports {app.final_status}" if app else "YARN has forgotten it"
        return self._seen("unknown", f"{report}, and no log that can be read shows how it ended", final=final)

    def _live(self, app: Application) -> Observation:
        state: State = "pending"
        reason: str | None
        if self._has_started():
            state, reason = "running", None
        elif (unplaced := self._unplaced) and not self._covers_unnamed_replicas(app.running_containers):
            reason = reasons.waiting_for_containers(outcome.format_names(unplaced), self._role(unplaced[0]))
        else:
            reason = "its containers are starting"
        fatal = self._fatal(app)
        return Observation(
            state=state,
            reason=reason,
            replicas=self._replicas,
            cause=Cause.START_FAILED if fatal else None,
            fatal=fatal,
            serving=self.evidence.serving,
        )

    def _covers_unnamed_replicas(self, count: int) -> bool:
        """Without a principal or live logs, we know how many containers run, but not which replicas they are."""
        return not self.evidence.containers and count >= max(1, len(self._replicas))

    def _fatal(self, app: Application) -> str | None:
        """Why a live attempt can never succeed."""
        if refusal := self.evidence.log.invalid_request or app.invalid_request:
            return f"YARN will never grant what it asks for: {one_line(refusal)}"
        return None
