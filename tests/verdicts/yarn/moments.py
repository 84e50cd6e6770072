"""One recorded moment of a job, and the edits that derive a moment which would be too costly to record."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

RECORDINGS = Path(__file__).with_name("recordings")


@dataclass(frozen=True)
class Moment:
    app: dict | None  # None once the ResourceManager has forgotten the application
    service: dict | None
    master_log: list[str] | None  # None if it cannot be read
    log_lengths: dict[str, dict[str, int]]  # by container and file; the logs of other containers cannot be read
    record: dict[str, dict]
    service_readable: bool = True
    master_log_file: str = "serviceam-err.txt"
    logs_come_later: bool = False  # what the log client says of a log that it cannot read
    seconds_since_end: int = 0
    attempts: tuple[dict, ...] = ()
    archived_at: float | None = None  # when its logs were aggregated, if HDFS has them

    def edited(self, **fields):
        return replace(self, **fields)

    def with_app(self, **fields):
        return replace(self, app=self.app | fields)

    def with_component(self, **fields):
        return replace(self, service=self.service | {"components": [*self.service["components"], fields]})

    def still_running(self, containers=0):
        """As it was before the ResourceManager heard of the end. `containers` does not count the master's."""
        return self.with_app(
            state="RUNNING", finalStatus="UNDEFINED", diagnostics="", finishedTime=0, runningContainers=containers + 1
        )

    def forgotten(self):
        return replace(self, app=None)

    def without_logs(self, *, later=False):
        return replace(self, master_log=None, log_lengths={}, logs_come_later=later)

    def without_container_logs(self, *, later=False):
        return replace(self, log_lengths={}, logs_come_later=later)

    def without_log_files(self, *files):
        kept = {
            container: {file: length for file, length in lengths.items() if file not in files}
            for container, lengths in self.log_lengths.items()
        }
        assert kept != self.log_lengths
        return replace(self, log_lengths=kept)

    def log_cut_before(self, text):
        return replace(self, master_log=self.master_log[: self._line_with(text)])

    def log_from(self, text):
        return self.master_log[self._line_with(text) :]

    def _line_with(self, text):
        return next(number for number, line in enumerate(self.master_log) if text in line)

    def log_followed_by(self, *lines):
        return replace(self, master_log=[*self.master_log, *lines])

    def without_document(self, kind):
        record = dict(self.record)
        del record[f"1.{kind}.json"]
        return replace(self, record=record)

    def with_document(self, kind, **fields):
        key = f"1.{kind}.json"
        return replace(self, record=self.record | {key: self.record.get(key, {}) | fields})

    def without_record(self):
        """A service that another tool started, or a cluster without HDFS."""
        return replace(self, service={"id": self.app["id"]}, record={})

    def replacing(self, old, new):
        """Replace text wherever it occurs in the moment's JSON."""
        text = json.dumps(vars(self))
        assert old in text
        return Moment(**json.loads(text.replace(old, new)))


def recorded(scenario, moment="ended", *, on="yarn-3.4.2"):
    return Moment(**json.loads((RECORDINGS / on / f"{scenario}.json").read_text())[moment])
