"""Renders one step as Kubernetes objects: a Job for each role, and the objects that their pods need."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from yarnsubmit.agent.pod import ARTIFACTS_PORT, JOB_HAS_FAILED, LEAD_PORT, SOME_NEVER_STARTED
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import TENSORBOARD, Plan, Role, Step
from yarnsubmit.planning.agent_archive import agent_archive
from yarnsubmit.planning.artifact_settings import artifact_settings
from yarnsubmit.planning.launch import AGENT, agent_settings
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec import artifacts, claims, overrides, packages, pods, preemption
from yarnsubmit.targets.kubernetes.spec.artifacts import Group
from yarnsubmit.targets.kubernetes.spec.settings import StepSettings
from yarnsubmit.targets.kubernetes.spec.template import (
    AGENT_FOLDER,
    PACKAGES_CLAIM_FOLDER,
    POD_IP,
    TENSORBOARD_PORT,
    Template,
)

# A pod's deadline keeps its log, but counts only from the pod's start. A Job's deadline also covers the wait for a
# node, but deletes the pods. So both are set, and the Job's comes this many seconds later.
_JOB_DEADLINE_MARGIN = 40
# A new lead waits this many seconds unless it knows that the old one has gone. It often cannot know, because a deleted
# pod's address no longer answers.
_STORE_LEASE = 60
_ONE_NODE = "yarnsubmit/one-node"  # the label of the pods that must share a node


@dataclass(frozen=True)
class Rendering:
    plan: Plan
    step: Step
    name: str  # of the attempt
    attempt_label: str
    access_modes: Mapping[str, Collection[str]] = field(default_factory=dict)  # of the claims that exist, by name
    lead_node: str | None = None  # the node on which another run's artifacts are mounted already

    def documents(self) -> list[Json]:
        """Return every object, with placeholders for the values that only a launch knows."""
        documents = [*self.claims.values(), *self.services()]
        if self.step.needs_agent:
            documents += [self.agent_config_map(), self.agent_secret("<random>", "<time>")]
        return documents + [self.job(group) for group in artifacts.groups(self.step)]

    @cached_property
    def claims(self) -> dict[str, Json]:
        return claims.own_claims(self.plan, self.step)

    def roles_on_one_node(self) -> set[str]:
        """Raises RefusedError if the roles cannot share their claims."""
        own = {name: claim["spec"]["accessModes"] for name, claim in self.claims.items()}
        return claims.roles_on_one_node(self.plan, self.step, {**own, **self.access_modes})

    def job_metadata(self, group: Group) -> Json:
        metadata = self.metadata(names.job_name(self.name, group.role.name, group.first_index), group.role)
        metadata["labels"] |= _group_labels(group)
        return metadata

    def job(self, group: Group) -> Json:
        metadata = self.job_metadata(group)
        if self.step.queue:
            metadata["labels"][names.QUEUE] = self.step.queue
        if self.plan.description:
            metadata["annotations"] = {names.DESCRIPTION: self.plan.description}
        job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": self._job_spec(group)}
        return overrides.apply(job, self.step, "job", group.role.name)

    def template(self, role: Role, first_index: int = 0) -> Template:
        template = self._template(role, first_index)
        if self._is_lead(role, first_index) and preemption.is_guarded(self.step):
            mounts = (*template.agent_mounts, *preemption.marker_mounts(self.plan.name, self.step))
            return replace(template, guarded_attempt=self.name, agent_mounts=mounts)
        return template

    def _template(self, role: Role, first_index: int) -> Template:
        if not self.step.needs_agent:
            return Template(self.plan, self.step, role)
        lead_host = f"{names.job_name(self.name, self.step.roles[0].name)}-0.{self.name}"
        store = {"pod": AGENT_FOLDER, "lead": lead_host, "mailbox": artifacts.mailbox_folder(self.step)}
        settings: Json = agent_settings(self.step, role) | {"store": store, "host_variable": POD_IP}
        settings["prefix"] = names.mailbox_prefix(self.name)
        if self.step.restarts:
            settings["store_lease"] = _STORE_LEASE
        if self.step.tensorboard:
            settings["tensorboard"]["port"] = TENSORBOARD_PORT
        sources = [{"configMap": {"name": self._agent_config_map_name}}, {"secret": {"name": self._agent_secret_name}}]
        settings |= artifact_settings(self.plan.name, self.step, self._artifacts_folder, in_container=True)
        if self.step.has_artifact_storage:
            settings["artifacts"]["port"] = ARTIFACTS_PORT
        mounts = []
        if self._is_lead(role, first_index):
            if packages.large_archives(self.step):
                settings["shared_packages"] = PACKAGES_CLAIM_FOLDER
            # A run that has been resumed from may have been deleted since, and a pod would wait for its claim.
            has_other = artifacts.other_runs_claim(self.step) in self.access_modes
            mounts = artifacts.lead_mounts(self.plan.name, self.step, with_other_run=has_other)
        volume = {"projected": {"sources": sources}}
        return Template(
            self.plan, self.step, role, settings, volume, first_index=first_index, agent_mounts=tuple(mounts)
        )

    def _is_lead(self, role: Role, first_index: int) -> bool:
        return role.name == self.step.roles[0].name and not first_index

    def _artifacts_folder(self, run: str) -> str:
        return artifacts.OWN_FOLDER if run == self.plan.name else artifacts.OTHER_FOLDER

    def services(self) -> list[Json]:
        return [service for service in (self._lead_service(), self.tensorboard_service()) if service]

    def tensorboard_service(self) -> Json | None:
        role = next((role for role in self.step.roles if self.template(role).serves_tensorboard), None)
        if role is None or not self.step.needs_agent:
            return None
        ports = [{"name": "http", "port": TENSORBOARD_PORT}]
        spec = {"type": "NodePort", "selector": self._first_pod_of(role), "ports": ports}
        service = self._service(names.tensorboard_service(self.name), spec)
        return overrides.apply(service, self.step, "tensorboard_service")

    def agent_config_map(self) -> Json:
        return {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": self._agent_config_map_name, "labels": names.labels(self.plan.name)},
            "immutable": True,
            "binaryData": {AGENT: base64.b64encode(agent_archive()).decode()},
        }

    def agent_secret(self, key: str, launched: str) -> Json:
        return {
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": self.metadata(self._agent_secret_name),
            "immutable": True,
            "stringData": {"key": key, "launched": launched},
        }

    def metadata(self, name: str, role: Role | None = None) -> Json:
        return {"name": name, "labels": self._labels(role)}

    def pod_labels(self, role: Role) -> dict[str, str]:
        labels = self._labels(role)
        if role.name in self.roles_on_one_node():
            labels[_ONE_NODE] = self.attempt_label
        return labels

    def placement(self, role: Role) -> Json:
        settings, tied = StepSettings.of(self.step), self.roles_on_one_node()
        spec = pods.placement(role.nodes, settings.taints_for(role.nodes))
        if role.name in tied:
            # The first pod to be scheduled chooses the node for all, so each asks for what any of them needs.
            nodes = dict(claims.nodes_wanted_by(self.step, tied))
            spec |= pods.placement(nodes, settings.taints_for(nodes))
            term = {
                "labelSelector": {"matchLabels": {_ONE_NODE: self.attempt_label}},
                "topologyKey": "kubernetes.io/hostname",
            }
            spec["affinity"] = {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
        return spec

    def _job_spec(self, group: Group) -> Json:
        role = group.role
        spec: Json = {"completionMode": "Indexed", "completions": group.replicas, "parallelism": group.replicas}
        spec |= self._failure_policy(group)
        if self.step.cluster_timeout:
            spec["activeDeadlineSeconds"] = self.step.cluster_timeout + _JOB_DEADLINE_MARGIN
        labels, fields = self.pod_labels(role) | _group_labels(group), self._pod_fields(role)
        if self.lead_node and self._is_lead(role, group.first_index):
            fields["affinity"] = fields.get("affinity", {}) | pods.node_affinity(self.lead_node)
        spec["template"] = self.template(role, group.first_index).document(labels, fields)
        return spec

    def _failure_policy(self, group: Group) -> Json:
        if self.step.restarts and group.role.name != TENSORBOARD:
            # A policy would make the Job wait for a pod on a dead node. The lead must wait for its claim in any case.
            is_lead = self._is_lead(group.role, group.first_index)
            return {"backoffLimit": self.step.max_replacements} | (_fail_job_on(JOB_HAS_FAILED) if is_lead else {})
        # No pod is ever replaced. With a limit for each index, one failure does not delete the other pods and logs.
        if group.replicas == 1:
            return {"backoffLimit": 0}
        return {"backoffLimitPerIndex": 0} | (_fail_job_on(SOME_NEVER_STARTED) if self.step.needs_agent else {})

    def _pod_fields(self, role: Role) -> Json:
        spec: Json = {}
        if self.step.needs_agent:
            spec["subdomain"] = self.name
        if self.step.cluster_timeout:
            spec["activeDeadlineSeconds"] = self.step.cluster_timeout
        if self.step.stop_grace:
            spec["terminationGracePeriodSeconds"] = self.step.stop_grace + self.step.seconds_after_grace
        return spec | self.placement(role)

    def _lead_service(self) -> Json | None:
        """This headless Service gives the lead a name in DNS, by which the other agents find it."""
        if not self.step.needs_agent:
            return None
        spec = {
            "clusterIP": "None",
            "publishNotReadyAddresses": True,
            "selector": self._first_pod_of(self.step.roles[0]),
            "ports": [{"name": "agent", "port": LEAD_PORT}],
        }
        return self._service(self.name, spec)

    def _service(self, name: str, spec: Json) -> Json:
        return {"apiVersion": "v1", "kind": "Service", "metadata": self.metadata(name), "spec": spec}

    def _first_pod_of(self, role: Role) -> dict[str, str]:
        return {names.ATTEMPT: self.attempt_label, names.ROLE: role.name, names.INDEX: "0"}

    def _labels(self, role: Role | None) -> dict[str, str]:
        labels = names.labels(self.plan.name) | {names.ATTEMPT: self.attempt_label}
        if role:
            labels[names.ROLE] = role.name
        return labels

    @property
    def _agent_config_map_name(self) -> str:
        return f"{self.plan.name}.agent.{hashlib.sha256(agent_archive()).hexdigest()[:12]}"

    @property
    def _agent_secret_name(self) -> str:
        return names.key_secret(self.attempt_label)


def _fail_job_on(exit_code: int) -> Json:
    codes = {"containerName": names.CONTAINER, "operator": "In", "values": [exit_code]}
    return {"podFailurePolicy": {"rules": [{"action": "FailJob", "onExitCodes": codes}]}}


def _group_labels(group: Group) -> dict[str, str]:
    return {names.FIRST_INDEX: str(group.first_index)} if group.first_index else {}
