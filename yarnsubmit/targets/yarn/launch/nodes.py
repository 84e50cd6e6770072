"""Asks the cluster whether any node could ever take each role."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from yarnsubmit.clients.hadoop.reply import rows
from yarnsubmit.clients.hadoop.resource_manager import ResourceManager
from yarnsubmit.errors import RefusedError
from yarnsubmit.loading.report import listing_hint, name_hint
from yarnsubmit.loading.unchecked import mapping
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Placement, Role, Step
from yarnsubmit.model.scalars import quoted
from yarnsubmit.targets.yarn.spec.overrides import sets_placement
from yarnsubmit.targets.yarn.spec.placement import has_affinity
from yarnsubmit.yarnfile.models import GPU

_GONE = ("DECOMMISSIONED", "DECOMMISSIONING", "LOST", "REBOOTED", "SHUTDOWN")
_CENTRAL_PREFIX = "rm.yarn.io/"  # an attribute without a prefix has this one


class Nodes:
    """Each fact is fetched only if a step needs it, and only once."""

    def __init__(self, rm: ResourceManager) -> None:
        self._rm = rm

    def admit(self, step: Step) -> None:
        if step.queue_places and (queue := self._queue(step.queue)) and not _partition_of(queue):
            raise RefusedError(
                f"the queue {step.queue} has no default-node-label-expression, so its containers land on any node",
                hint="correct `nodes` in the profile",
            )
        for role in step.roles:
            if role.placement:
                self.require_constraints()
                self._check_version(role.placement)
            if (role.placement or role.request.gpus) and not sets_placement(step.overrides):
                self._check_role(role, step.queue)

    def require_constraints(self) -> None:
        if self._scheduler.get("type") == "fairScheduler":
            raise RefusedError(
                "this cluster's FairScheduler ignores placement constraints, so the job would wait forever",
                hint="remove them, or map the labels in the profile's `nodes` to queues",
            )

    def _check_version(self, placement: Placement) -> None:
        if not placement.one_per_node and not has_affinity(version := self._rm.version()):
            raise RefusedError(
                f"this cluster runs Hadoop {version}, where the job's placement constraints would wait forever",
                hint=f"set `hadoop_version: {version}` in the profile",
            )

    def _check_role(self, role: Role, queue_name: str | None) -> None:
        placement = role.placement or Placement()
        if not (role.placement or self._exclusive):
            return
        # Without a name, the scheduler's own rules choose the queue, which may have a partition.
        queue = self._queue(queue_name)
        if placement.partition:
            self._check_partition(role, placement.partition, queue if queue_name else {})
        partition = placement.partition or _partition_of(queue)
        where = f"the partition {partition}" if partition else "the default partition"
        nodes = [node for node in self._nodes if self._serves(node, partition)]
        for name, value in placement.attributes.items():
            wanted = f"{name.removeprefix(_CENTRAL_PREFIX)}={value}"
            known = {attribute for node in nodes for attribute in _attributes(node)}
            nodes = [node for node in nodes if wanted in _attributes(node)]
            if not nodes:
                hint = listing_hint(known) or "correct `nodes` in the profile"
                raise RefusedError(f"{role.name} needs {wanted}, and no such node is in {where}", hint=hint)
        if role.placement and not nodes:
            raise RefusedError(f"{role.name} needs {where}, which has no node", hint="ask an administrator")
        nodes = self._with_gpus(role, nodes, where)
        if placement.one_per_node and role.replicas > len(nodes):
            raise RefusedError(
                f"before Hadoop 3.4 each {role.name} needs a node of its own, and {where} has {len(nodes)} for "
                f"{role.replicas}",
                hint="use fewer replicas, or map the label to a queue",
            )

    def _check_partition(self, role: Role, partition: str, queue: Json) -> None:
        if partition not in self._partitions:
            hint = name_hint(partition, self._partitions.keys()) or "correct `nodes` in the profile"
            raise RefusedError(
                f"{role.name} needs the partition {quoted(partition)}, which this cluster lacks", hint=hint
            )
        if self._queues and not any(_may_use(each, partition) for each in self._queues):
            raise RefusedError(
                f"{role.name} needs the partition {partition}, which no queue may use",
                hint="have it added to a queue's accessible-node-labels",
            )
        if queue and not _may_use(queue, partition):
            raise RefusedError(
                f"the queue {queue.get('queueName')} may not use the partition {partition}",
                hint="name another with --queue",
            )

    def _with_gpus(self, role: Role, nodes: list[Json], where: str) -> list[Json]:
        enough = [node for node in self._nodes if _gpus(node) >= role.request.gpus]
        usable = [node for node in nodes if node in enough]
        if enough and not usable:  # if no node has enough, those that do may just be down
            names = sorted({_label(node) or "default" for node in enough})
            raise RefusedError(
                f"{role.name} asks for {role.request.gpus} GPUs, which no node that it may use in {where} has",
                hint=f"with `nodes`, send it to the partition that has them: {', '.join(names)}",
            )
        return usable or nodes

    def _serves(self, node: Json, partition: str) -> bool:
        """The default partition may also borrow from those that are not exclusive."""
        return _label(node) == partition or (not partition and _label(node) not in self._exclusive)

    def _queue(self, name: str | None) -> Json:
        """The result is empty for an unknown queue, which YARN will refuse, and for a scheduler without partitions."""
        wanted = name or "default"
        named = (queue for queue in self._queues if wanted in (queue.get("queuePath"), queue.get("queueName")))
        return next(named, {})

    @cached_property
    def _queues(self) -> list[Json]:
        return list(leaf_queues(self._scheduler))

    @cached_property
    def _scheduler(self) -> Json:
        return self._rm.scheduler()

    @cached_property
    def _partitions(self) -> dict[str, bool]:
        """Maps the name of each partition to whether it is exclusive."""
        return {str(row.get("name")): str(row.get("exclusivity")).lower() != "false" for row in self._rm.partitions()}

    @property
    def _exclusive(self) -> set[str]:
        return {name for name, is_exclusive in self._partitions.items() if is_exclusive}

    @cached_property
    def _nodes(self) -> list[Json]:
        return [node for node in self._rm.nodes() if node.get("state") not in _GONE]


def leaf_queues(queue: Json) -> Iterator[Json]:
    for child in rows(queue, "queues", "queue"):
        if rows(child, "queues", "queue"):
            yield from leaf_queues(child)
        else:
            yield child


def _may_use(queue: Json, partition: str) -> bool:
    return bool({"*", partition} & set(_texts(queue.get("nodeLabels"))))


def _partition_of(queue: Json) -> str:
    return str(queue.get("defaultNodeLabelExpression") or "").strip().removeprefix("<DEFAULT_PARTITION>")


def _texts(value: object) -> list[str]:
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item]


def _label(node: Json) -> str:
    labels = _texts(node.get("nodeLabels"))
    return labels[0] if labels else ""


def _attributes(node: Json) -> list[str]:
    return [
        f"{row.get('prefix')}/{row.get('name')}={row.get('value')}".removeprefix(_CENTRAL_PREFIX)
        for row in rows(node, "nodeAttributesInfo", "nodeAttributeInfo")
    ]


def _gpus(node: Json) -> int:
    """Add the used to the available ones, because old releases of Hadoop give no total."""
    counts = (
        row.get("value", 0)
        for part in ("usedResource", "availableResource")
        for row in rows(mapping(node.get(part)), "resourceInformations", "resourceInformation")
        if row.get("name") == GPU
    )
    return sum(map(int, counts))
