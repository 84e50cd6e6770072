"""Show recorded moments to the YARN target in place of a cluster. No other module here imports yarnsubmit."""

import json

from yarnsubmit.clients.hadoop.containers import ContainerRef
from yarnsubmit.clients.logs import LogsUnavailable
from yarnsubmit.context import Clock, Context
from yarnsubmit.errors import UnreachableError
from yarnsubmit.records.runs import Records
from yarnsubmit.records.store import MemoryStore
from yarnsubmit.targets.yarn.profile import YarnProfile
from yarnsubmit.targets.yarn.target import YarnTarget


class RecordedHadoop:
    """Answers as the ResourceManager, the log servers and the clock would at `moment`."""

    live = True

    def __init__(self):
        self.moment = None
        self.requests = []
        self.rm = self.logs = self

    def fail_fast(self):
        return self

    def app(self, app_id):
        self.requests.append("application")
        return self.moment.app

    def apps(self, name):
        return [self.moment.app]

    def attempts(self, app_id):
        return self.moment.attempts

    def archived_master(self, app_id):
        return self.moment.archived_at and (ContainerRef(app_id, "its master"), self.moment.archived_at)

    def service(self, name):
        self.requests.append("service")
        if not self.moment.service_readable:
            raise UnreachableError("YARN cannot describe the service just now")
        return self.moment.service

    def stop_service(self, name):
        self.requests.append("stop")

    def read(self, ref, file, offset):
        self.requests.append(file)
        lines = self._readable(self.moment.master_log)
        if file == self.moment.master_log_file:
            yield "".join(f"{line}\n" for line in lines).encode()[offset:]

    def length(self, ref, file):
        self.requests.append(file)
        return self._readable(self.moment.log_lengths.get(ref.container_id)).get(file, 0)

    def _readable(self, log):
        if log is None:
            raise LogsUnavailable("cannot read the log", later=self.moment.logs_come_later)
        return log

    def now(self):
        return (self.moment.app or {}).get("finishedTime", 0) / 1000 + self.moment.seconds_since_end

    def monotonic(self):
        return 1000 + self.moment.seconds_since_end


def replay(*moments, written_late=None, then_stop=False):
    """Let one client observe each moment in turn. Returns its last observation, and the requests that it took.

    The documents `written_late` appear after the client has listed the record.
    """
    hadoop, store = RecordedHadoop(), MemoryStore()
    clock = Clock(now=hadoop.now, monotonic=hadoop.monotonic)
    target = YarnTarget(YarnProfile(target="yarn"), Context(clock=clock, environ={}))
    target._hadoop, target.records = hadoop, Records(store)
    for moment in moments:
        hadoop.moment, hadoop.requests = moment, []
        if moment.record:
            name = moment.record["1.attempt.json"]["plan"]["name"]
            store.make(name)
            for key, document in moment.record.items():
                store.create(name, key, json.dumps(document).encode())
            run = target.records.latest(name)
            for key, document in (written_late or {}).items():
                store.create(name, key, json.dumps(document).encode())
        else:
            run = target.find_service(moment.app["name"])
        observation = target.observe(run).model_dump(mode="json")
    if then_stop:
        target.stop(run)
    return observation, hadoop.requests
