"""Lets the product judge a recorded moment, with no cluster."""

import copy
import json
from dataclasses import dataclass, field
from datetime import datetime, timezone
from functools import cache
from pathlib import Path

import yaml

from yarnsubmit.context import Observer
from yarnsubmit.errors import CredentialsError
from yarnsubmit.records.runs import TransientRecords
from yarnsubmit.targets.kubernetes.status.watch import Watch

RECORDINGS = Path(__file__).with_name("recordings")
NAMESPACE = "team"
RUN = "train-1"
_TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


@cache
def _load(scenario):
    return yaml.safe_load((RECORDINGS / f"{scenario}.yaml").read_text())


class Moment:
    """A private copy of one recorded moment, which a test may edit. It answers in place of the API client."""

    namespace = NAMESPACE

    def __init__(self, scenario, name):
        self.record = copy.deepcopy(_load(scenario)["record"])
        self.objects = copy.deepcopy(_load(scenario)["moments"][name])
        self.time = self.objects.pop("now")
        self.may_read_events = True

    def now(self):
        return self.time

    def get(self, plural, name):
        return next((item for item in self.objects[plural] if item["metadata"]["name"] == name), None)

    def items(self, plural, *, labels="", fields=""):
        if plural == "events" and not self.may_read_events:
            raise CredentialsError('User "alice" cannot list resource "events"')
        wanted = {("metadata", "labels", key): value for key, value in _pairs(labels)}
        wanted |= {tuple(key.split(".")): value for key, value in _pairs(fields)}
        return [item for item in self.objects[plural] if all(_at(item, path) == wanted[path] for path in wanted)]

    # For edits.

    @property
    def step(self):
        return self.record["1.attempt.json"]["plan"]["steps"][0]

    def job(self, role="worker"):
        return self.get("jobs", f"{RUN}-{role}")

    def pod(self, replica="worker-0"):
        (pod,) = (pod for pod in self.objects["pods"] if pod["metadata"]["name"].startswith(f"{RUN}-{replica}-"))
        return pod

    def container(self, replica="worker-0"):
        """The status of the container that runs the command."""
        return next(each for each in self.pod(replica)["status"]["containerStatuses"] if each["name"] == "main")


def _pairs(selector):
    return [term.split("=") for term in selector.split(",") if term]


def _at(item, path):
    for key in path:
        item = item.get(key, {})
    return item


def timestamp(seconds):
    return datetime.fromtimestamp(seconds, timezone.utc).strftime(_TIME_FORMAT)


def seconds(timestamp):
    return datetime.strptime(timestamp, _TIME_FORMAT).replace(tzinfo=timezone.utc).timestamp()


@dataclass
class Verdict:
    state: str
    final: bool
    replicas: str  # as in "worker-0 failed 3, ps-0 stopped", where a number is an exit code
    reason: str | None = None
    blamed: str | None = None
    cause: str | None = None
    fatal: str | None = None  # why waiting is pointless
    outputs: dict = field(default_factory=dict)
    tensorboard: str | None = None
    warnings: list = field(default_factory=list)


def observe(*moments):
    """Show one client these moments in turn. Return its last observation, as JSON, and its warnings."""
    api, observer, warnings = copy.copy(moments[0]), Observer(), []
    observer.warn = warnings.append
    records = TransientRecords()
    records.store.make(RUN)
    watch = Watch(api, records.store, observer)
    for moment in moments:
        vars(api).update(vars(moment))
        for key, document in moment.record.items():
            records.store.create(RUN, key, json.dumps(document).encode())
        seen = watch.observe(records.latest(RUN))
    return seen.model_dump(mode="json"), warnings


def replay(*moments):
    seen, warnings = observe(*moments)
    return Verdict(
        state=seen["state"],
        final=seen["final"],
        replicas=", ".join(map(_describe, seen["replicas"])),
        reason=seen["reason"],
        blamed=seen["failed_replica"],
        cause=seen["cause"],
        fatal=seen["fatal"],
        outputs=seen["outputs"],
        tensorboard=seen["tensorboard"],
        warnings=warnings,
    )


def _describe(replica):
    text = f"{replica['name']} {replica['state']}"
    return text if replica["exit_code"] is None else f"{text} {replica['exit_code']}"
