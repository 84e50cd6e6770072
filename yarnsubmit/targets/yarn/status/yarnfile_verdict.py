"""The verdict on a Yarnfile, or on a service without a record. Its own policies decide what a failure means."""

from __future__ import annotations

from yarnsubmit.model.status import Replica
from yarnsubmit.targets.yarn.status.verdict import Verdict


class YarnfileVerdict(Verdict):
    def _culprit(self) -> str | None:
        """YARN may restart or tolerate a failed container, so that counts only once the service has failed."""
        return self._first_failure() if self._service_has_failed() else None

    def _service_has_failed(self) -> bool:
        evidence = self.evidence
        if evidence.reports_success:
            return evidence.log.has_false_success
        return evidence.log.final == "failed" or (evidence.ended and not self._application_end)

    def _affects_outcome(self, replica: str) -> bool:
        return True

    def _expected_replicas(self) -> tuple[Replica, ...]:
        # A stable service has all of its containers. If they are fewer than planned, it has been flexed down.
        if self.evidence.containers and self.evidence.service_state == "STABLE":
            return ()
        return super()._expected_replicas()

    def _has_started(self) -> bool:
        return not self._unplaced or self._covers_unnamed_replicas(self.evidence.peak_containers)
