"""What `doctor --run` can learn from its trial job only on YARN."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from yarnsubmit.clients.hadoop.containers import Container
from yarnsubmit.clients.logs import LogsUnavailable
from yarnsubmit.errors import RefusedError
from yarnsubmit.model.record import Run
from yarnsubmit.model.status import Observation
from yarnsubmit.targets.doctor import Check, CheckUnknown, CheckWarning, check
from yarnsubmit.targets.yarn.status.queue_rules import overruled_settings
from yarnsubmit.targets.yarn.status.watch import LOG_WAIT_SECONDS, Watch


def trial_checks(run: Run, seen: Observation, watch: Watch) -> Iterator[Check]:
    yield check("hdfs from containers", partial(_hdfs, run, seen, watch))
    yield check("real queue", partial(_queue, run, watch))
    if seen.state == "succeeded":
        yield check("aggregated logs", partial(_aggregated_logs, seen, watch))


def _hdfs(run: Run, seen: Observation, watch: Watch) -> str:
    addresses = ", ".join(watch.hadoop.site.webhdfs_for_containers)
    if seen.state == "succeeded" or run.has("lead"):
        return f"a container wrote a file through {addresses}"
    # The agent exits with 1 if it cannot write. Any other end says nothing about HDFS.
    if not any(each.role == "chief" and each.exit_code == 1 for each in seen.replicas):
        raise CheckUnknown("no container got far enough to try")
    raise RefusedError(
        f"the first container wrote nothing through {addresses}",
        hint="containers must reach the NameNodes and DataNodes; `container_webhdfs` can give them other addresses",
    )


def _queue(run: Run, watch: Watch) -> str:
    watch.refresh()
    if watch.app is None:
        raise CheckUnknown("the ResourceManager has forgotten the job")
    if overruled := [warning for _, warning in overruled_settings(run, watch.app)]:
        raise CheckWarning("; ".join(overruled), hint="correct `queue`, or ask an administrator about its rules")
    return watch.app.queue


def _aggregated_logs(seen: Observation, watch: Watch) -> str:
    """A node serves logs for only half a minute after the end, if they are aggregated."""
    clock = watch.clock
    deadline = clock.monotonic() + LOG_WAIT_SECONDS
    cause = "they are empty, or the master's log does not name their container"
    while clock.monotonic() < deadline:
        watch.refresh(force=True)
        lead = seen.replicas[0]
        container = Container(lead.native_id, lead.node) if lead.native_id else watch.containers.get(lead.name)
        try:
            if container and watch.hadoop.logs.length_after_aggregation(watch.ref(container), "stdout.txt"):
                return "they can be read after they have left the node"
        except LogsUnavailable as error:
            cause = error.message
            if not error.later:
                break
        clock.sleep(2)
    raise CheckWarning(
        f"logs cannot be read once they have left the node: {cause}",
        hint="have log aggregation turned on, and set `history_server` in the profile",
    )
