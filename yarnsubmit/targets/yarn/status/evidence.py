"""What is known about one application at one moment."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from yarnsubmit.clients.hadoop.application import Application
from yarnsubmit.clients.hadoop.containers import Container
from yarnsubmit.clients.hadoop.master_log import MasterLog


class Evidence(NamedTuple):
    app: Application | None  # None once the ResourceManager has forgotten it
    service_state: str | None
    serving: bool  # the service is stable, and will never end by itself
    log: MasterLog
    containers: Mapping[str, Container]  # the latest container of each replica
    script_ran: Mapping[str, bool]  # by container id, for those whose logs were checked for YARN's launch script
    awaits_logs: bool  # a log that we need cannot be read yet, but should come
    archived_at: float | None = None  # when the logs of a forgotten application were aggregated
    peak_containers: int = 0  # the most that we have seen running at once, not counting the master's

    @property
    def ended(self) -> bool:
        return self.app is None or self.app.ended

    @property
    def reports_success(self) -> bool:
        final_status = self.app.final_status if self.app else None
        return self.log.final == "succeeded" or "SUCCEEDED" in (final_status, self.service_state)
