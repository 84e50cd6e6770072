"""Renders a job as a TFJob, for sites that run Kubeflow's training operator. The operator replaces the agent."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from yarnsubmit.errors import InvalidError
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import TENSORBOARD, Plan, Role, Step
from yarnsubmit.planning.planner import DEFAULT_START_TIMEOUT
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec import overrides
from yarnsubmit.targets.kubernetes.spec.packages import large_archives
from yarnsubmit.targets.kubernetes.spec.rendering import Rendering
from yarnsubmit.targets.kubernetes.spec.template import Template

_REPLICA_TYPES = {"chief": "Chief", "worker": "Worker", "ps": "PS", "evaluator": "Evaluator"}
_INDEX_FIELD = "metadata.labels['training.kubeflow.org/replica-index']"


def documents(rendering: Rendering, warn: Callable[[str], object]) -> list[Json]:
    plan, step = rendering.plan, rendering.step
    if unsupported := "; ".join(_unsupported_settings(plan, step)):
        hint = "remove that, or submit the job without an operator"
        raise InvalidError(f"a TFJob cannot carry {unsupported}", hint=hint)
    for text in _differences(plan, step):
        warn(text)
    roles = tuple(role for role in step.roles if role.name != TENSORBOARD)
    rendering = replace(rendering, step=step.model_copy(update={"roles": roles}))

    metadata: Json = {"name": rendering.name, "labels": names.labels(plan.name)}
    if step.queue:
        metadata["labels"][names.QUEUE] = step.queue
    if plan.description:
        metadata["annotations"] = {names.DESCRIPTION: plan.description}
    job = {"apiVersion": "kubeflow.org/v1", "kind": "TFJob", "metadata": metadata, "spec": _spec(rendering)}
    claims = [claim for name, claim in rendering.claims.items() if name != names.markers_claim_name(plan.name)]
    return [*claims, overrides.apply(job, step, "job")]


def _spec(rendering: Rendering) -> Json:
    step = rendering.step
    policy: Json = {"cleanPodPolicy": "Running", "backoffLimit": 0}  # otherwise a ps would outlive the job
    if step.timeout:
        policy["activeDeadlineSeconds"] = step.timeout
    replica_specs = {_REPLICA_TYPES[role.name]: _replica_spec(rendering, role) for role in step.roles}
    spec: Json = {"runPolicy": policy, "tfReplicaSpecs": replica_specs}
    if step.success == "all":
        spec["successPolicy"] = "AllWorkers"
    return spec


def _replica_spec(rendering: Rendering, role: Role) -> Json:
    template = Template(rendering.plan, rendering.step, role, container_name="tensorflow", index_field=_INDEX_FIELD)
    pod = template.document(rendering.pod_labels(role), rendering.placement(role))
    return {"replicas": role.replicas, "restartPolicy": "Never", "template": pod}


def _unsupported_settings(plan: Plan, step: Step) -> Iterator[str]:
    if len(plan.steps) > 1:
        yield "steps: it runs one"
    if step.outputs:
        yield "outputs"
    if step.artifacts:
        yield "artifacts"
    if step.retries:
        yield "retries: it restarts single pods, not the whole job"
    for key in ("restarts", "stop_grace", "idle_timeout", "agent"):
        if getattr(step, key):
            yield f"{key}: it runs without yarnsubmit's agent"
    if step.framework not in (None, "tensorflow"):
        yield f"framework: {step.framework}"
    if step.success == "all" and step.role("chief"):
        yield "success: all, with a chief: the chief's exit always ends it"
    by_role = (step.overrides.get("roles") or {}).values()
    if (step.overrides.get("job") or {}).get("spec") or any(parts and parts.get("job") for parts in by_role):
        yield "overrides for a Job's spec, or for one role's Job"


def _differences(plan: Plan, step: Step) -> Iterator[str]:
    if step.tensorboard:
        yield "a TFJob has no tensorboard, so that is left out, with $YARNSUBMIT_LOGDIR"
    if step.start_timeout != DEFAULT_START_TIMEOUT:
        yield "a TFJob has no start_timeout, so that is left out"
    if step.role("evaluator"):
        yield "the operator lists the evaluator in every replica's TF_CONFIG"
    if plan.uploads:
        yield "a TFJob cannot hold code and files; `render --stage` sends them to the cluster first"
    if large_archives(step) and len(step.replicas()) > 1:
        yield "the packages are on a ReadWriteOnce claim, so the pods of a TFJob can only start on one node"
