"""Asks the cluster whether it could ever run a plan, before anything is created."""

from __future__ import annotations

from yarnsubmit.clients.kubernetes import messages
from yarnsubmit.clients.kubernetes.api import Api, QuotaRefusal, Refusal
from yarnsubmit.clients.kubernetes.objects import labels_of
from yarnsubmit.clients.kubernetes.quantities import amount
from yarnsubmit.context import Observer
from yarnsubmit.errors import CredentialsError, InvalidError, RefusedError
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import TENSORBOARD, Plan, Role, Step
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec import artifacts, claims, preemption
from yarnsubmit.targets.kubernetes.spec.rendering import Rendering
from yarnsubmit.targets.kubernetes.status import obstacles

_DRY_RUN_NAME = "yarnsubmit-dry-run"  # no object has this name, so a refusal is about the content


def admit(api: Api, plan: Plan, observer: Observer) -> None:
    try:
        quotas = api.items("resourcequotas")
    except CredentialsError:  # a pod that cannot fit will still be reported later
        quotas = []
    for step in plan.steps:
        access_modes = {name: _access_modes(api, name) for name in claims.existing_claims(plan, step)}
        rendering = Rendering(plan, step, _DRY_RUN_NAME, _DRY_RUN_NAME, access_modes)
        if service := rendering.tensorboard_service():
            _dry_run(api, service, step)
        for group in artifacts.groups(step):
            job = rendering.job(group)
            if _check_job(api, job, step) and not (step.restarts or preemption.has_markers(step)):
                observer.warn_once("preemption", _preemption_warning(step))
            pod = _check_pod(api, job["spec"]["template"], group.role)
            if sidecars := _unreachable_sidecars(pod["spec"] if pod else job["spec"]["template"]["spec"]):
                observer.warn_once(
                    "sidecars",
                    f"the job cannot end the sidecar {', '.join(sidecars)}, which runs as another user, so its pods "
                    "stay up after the command until a client sees that; wait for the job, set `timeout`, or have the "
                    "sidecar injected as an init container with `restartPolicy: Always`",
                )
        check_quotas(rendering, quotas)


def check_quotas(rendering: Rendering, quotas: list[Json]) -> None:
    """No command starts before every pod has started, so all the pods together must fit into each quota."""
    roles = [role for role in rendering.step.roles if role.name != TENSORBOARD]
    requests = [(role.replicas, {"pods": "1", **rendering.template(role).resources()}) for role in roles]
    for quota in quotas:
        if "scopes" in quota["spec"] or "scopeSelector" in quota["spec"]:  # it may not apply to these pods
            continue
        for name, allowed in quota["spec"].get("hard", {}).items():
            resource = name.removeprefix("requests.").removeprefix("limits.")
            needed = sum(count * amount(request.get(resource, "0")) for count, request in requests)
            if needed > amount(allowed):
                raise RefusedError(
                    f"the replicas together need more {name} than the quota {quota['metadata']['name']} allows "
                    f"({allowed}), so they could never start",
                    hint="ask for less",
                )


def _access_modes(api: Api, name: str) -> list[str]:
    claim = api.get("persistentvolumeclaims", name)
    obstacle = obstacles.of_claim(api, name, claim)
    if obstacle and obstacle.fatal:
        raise RefusedError(f"the job {obstacle.text}", hint=obstacle.hint)
    return list(claim["spec"]["accessModes"]) if claim else []


def _check_job(api: Api, job: Json, step: Step) -> bool:
    """Return whether a queue manages the Job."""
    if (accepted := _dry_run(api, job, step)) is None:
        return bool(step.queue)
    if step.queue and not accepted["spec"].get("suspend"):  # Kueue suspends each Job that it manages
        raise RefusedError(
            f"the queue {step.queue} would have no effect: Kueue does not manage Jobs in {api.namespace}",
            hint="remove `queue`, or use a namespace where it does",
        )
    if "backoffLimitPerIndex" in job["spec"] and "backoffLimitPerIndex" not in accepted["spec"]:
        raise RefusedError("this cluster would run a failed replica again", hint="yarnsubmit needs Kubernetes 1.30")
    return names.QUEUE in labels_of(accepted)


def _preemption_warning(step: Step) -> str:
    if step.roles[0].uses_entrypoint:
        condition, cure = "while no client is waiting", "use `command` in place of the image's ENTRYPOINT"
    elif preemption.is_guarded(step):
        condition, cure = "before any client has seen it start", "set `scratch` in the profile"
    else:
        condition, cure = "while no client is waiting", "name the queue with `queue`"
    return f"if Kueue preempts the job {condition}, it could run the command again; to rule that out, {cure}"


def _check_pod(api: Api, template: Json, role: Role) -> Json | None:
    """Return the pod with what the cluster would inject into it, if the server says."""
    metadata = template["metadata"] | {"name": _DRY_RUN_NAME}
    try:
        return api.create(
            {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}, dry_run=True
        )
    except Refusal as refusal:
        obstacle = obstacles.of_denial(messages.pod_denial(refusal.detail))
        if obstacle.fatal:
            raise RefusedError(f"the {role.name} {obstacle.text}", hint=obstacle.hint) from None
    except CredentialsError:  # the Job controller creates the real pod, with its own rights
        pass
    return None


def _unreachable_sidecars(spec: Json) -> list[str]:
    """A command that is known not to run as root can signal only the processes of its own user."""
    contexts = {
        each["name"]: spec.get("securityContext", {}) | each.get("securityContext", {}) for each in spec["containers"]
    }
    ours = contexts.pop(names.CONTAINER)
    if not (ours.get("runAsUser") or ours.get("runAsNonRoot")):
        return []
    user = ours.get("runAsUser")
    return [name for name, context in contexts.items() if user is None or context.get("runAsUser") != user]


def _dry_run(api: Api, document: Json, step: Step) -> Json | None:
    """Return the object as the server would store it, or None if the server does not say."""
    try:
        return api.create(document, dry_run=True)
    except QuotaRefusal:  # this run's own object may be what fills the quota. If not, the launch will report it.
        return None
    except Refusal as refusal:
        if refusal.status in (400, 422):
            message = f"Kubernetes finds the job's {document['kind']} invalid: {refusal.detail}"
            raise InvalidError(message, hint="correct overrides.kubernetes" if step.overrides else None) from None
        if refusal.status == 404:
            message = f"there is no namespace {api.namespace}"
            raise RefusedError(message, hint="correct `namespace` in the profile") from None
        raise
