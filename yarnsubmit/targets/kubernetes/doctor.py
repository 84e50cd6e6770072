"""The checks of `doctor` on Kubernetes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from yarnsubmit.clients.kubernetes import nodes
from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.clients.kubernetes.quantities import amount
from yarnsubmit.errors import CredentialsError, RefusedError
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Plan, Role
from yarnsubmit.targets.doctor import Check, CheckUnknown, CheckWarning, check
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.launch.admission import check_quotas
from yarnsubmit.targets.kubernetes.profile import KubernetesProfile
from yarnsubmit.targets.kubernetes.spec import claims, pods
from yarnsubmit.targets.kubernetes.spec.artifacts import Group
from yarnsubmit.targets.kubernetes.spec.rendering import Rendering
from yarnsubmit.targets.kubernetes.status import obstacles
from yarnsubmit.targets.kubernetes.volumes.helper_pod import helper_document

_ALL_VERBS = "get list create patch delete"
RIGHTS = {
    "configmaps": _ALL_VERBS,
    "jobs": _ALL_VERBS,
    "pods": _ALL_VERBS,
    "pods/log": "get",
    "pods/exec": "get create",
    "services": "get create delete",
    "secrets": "create delete",
    "persistentvolumeclaims": _ALL_VERBS,
    "events": "list",
    "resourcequotas": "list",
}
_SCHEDULER_TIMEOUT = 20


@dataclass
class Doctor:
    profile: KubernetesProfile
    connect: Callable[[], Api]
    plan: Plan | None

    def checks(self) -> Iterator[Check]:
        for name, probe in (("configuration", self._configuration), ("login", self._login), ("rights", self._rights)):
            result = check(name, probe)
            yield result
            if result.state == "failed":  # every later check would only repeat this failure
                return
        yield check("quota", self._quota)
        yield check("claims", self._claims)
        for rendering in self._renderings:
            for role in rendering.step.roles:
                subject = f"{rendering.step.name} {role.name}".strip()
                yield check(f"nodes for {subject}", partial(self._nodes, rendering, role))

    @cached_property
    def _api(self) -> Api:
        return self.connect()

    @cached_property
    def _renderings(self) -> list[Rendering]:
        plan = self.plan
        return [Rendering(plan, step, plan.name, plan.name) for step in plan.steps] if plan else []

    def _configuration(self) -> str:
        return f"the namespace {self._api.namespace} at {self._api.host}"

    def _login(self) -> str:
        return f"as {self._api.user_name()}"

    def _rights(self) -> str:
        needed = [(verb, resource) for resource, verbs in RIGHTS.items() for verb in verbs.split()]
        if lacking := [f"{verb} {resource}" for verb, resource in needed if not self._api.may(verb, resource)]:
            hint = f"ask for the Role in specs/kubernetes/role.yaml in {self._api.namespace}"
            raise CredentialsError(f"we may not {_first_few(lacking, 6)}", hint=hint)
        return "all that are needed"

    def _quota(self) -> str:
        quotas = self._api.items("resourcequotas")
        for rendering in self._renderings:
            check_quotas(rendering, quotas)
        usages = []
        for quota in quotas:
            for name, limit in quota["status"].get("hard", {}).items():
                used = quota["status"].get("used", {}).get(name, "0")
                usage = f"{name} {used} of {limit}"
                if 0 < amount(limit) <= amount(used):
                    hint = "stop other jobs, or ask for more"
                    raise CheckWarning(f"it is used up ({usage}), so new jobs wait", hint=hint)
                usages.append(usage)
        return ", ".join(dict.fromkeys(usages)) or "none"

    def _claims(self) -> str:
        """Check the claims that the job needs, or without a job those that the profile names."""
        if self.plan:
            wanted = [name for step in self.plan.steps for name in claims.existing_claims(self.plan, step)]
        else:
            wanted = [source.claim or name for name, source in self.profile.volumes.items() if not source.host_path]
        wanted = list(dict.fromkeys(wanted))
        for name in wanted:
            if obstacle := obstacles.of_claim(self._api, name, self._api.get("persistentvolumeclaims", name)):
                error = RefusedError if obstacle.fatal else CheckWarning
                raise error(f"a job {obstacle.text}", hint=obstacle.hint)
        for rendering in self._renderings:
            for name, claim in rendering.claims.items():
                if "storageClassName" not in claim["spec"]:  # the server fills in the default class, if there is one
                    stored = self._api.create(claim, dry_run=True)
                    if stored and not stored["spec"].get("storageClassName"):
                        raise RefusedError(
                            f"the job's claim {name} names no storage class, and the cluster has no default one",
                            hint="set `scratch: {storage_class: NAME}` in the profile",
                        )
        return ", ".join(wanted) or "none is named"

    def _nodes(self, rendering: Rendering, role: Role) -> str:
        spec = rendering.job(Group(role, 0, role.replicas))["spec"]["template"]["spec"]
        placement = {key: spec[key] for key in ("nodeSelector", "tolerations") if key in spec}
        try:
            matching = [node for node in self._api.nodes() if nodes.matches(node, placement)]
        except CredentialsError:
            return self._ask_scheduler(placement)
        if not matching:
            raise RefusedError("none has its labels and no other taints than it tolerates", hint="correct `nodes`")
        requests = rendering.template(role).resources()
        fitting = [node["metadata"]["name"] for node in matching if nodes.is_large_enough(node, requests)]
        if not fitting:
            size = ", ".join(f"{name} {value}" for name, value in requests.items())
            raise RefusedError(f"none of the {len(matching)} that match has {size}", hint="ask for less")
        return _first_few(fitting, 5)

    def _ask_scheduler(self, placement: Json) -> str:
        """Rights in one namespace do not let us list nodes, so we see whether a trial pod gets one."""
        api, name = self._api, f"yarnsubmit-doctor-{os.urandom(6).hex()}"
        deadline = api.clock.monotonic() + _SCHEDULER_TIMEOUT
        try:
            pod = api.create(_trial_pod(name, placement, self.profile.restricted_user))
        except RefusedError as refusal:
            message = f"we may not list nodes, and a trial pod was refused ({refusal.message})"
            raise CheckUnknown(message, hint=refusal.hint) from None
        try:
            while pod and api.clock.monotonic() < deadline:
                if node := pod["spec"].get("nodeName"):
                    return f"{node} matches; whether it is large enough, only those who may list nodes can see"
                if obstacle := obstacles.of_pod(api, pod):
                    raise RefusedError(f"a trial pod {obstacle.text.rstrip('.')}", hint="correct `nodes`")
                api.clock.sleep(0.2)
                pod = api.get("pods", name)
        finally:
            api.delete("pods", name)
        raise CheckUnknown("we may not list nodes, and the scheduler did not answer a trial pod")


def _trial_pod(name: str, placement: Json, restricted_user: int | str | None) -> Json:
    """Return a tiny pod that can be scheduled, but can never start because its image does not exist."""
    size = {"cpu": "1m", "memory": "16Mi"}
    container = {
        "name": names.CONTAINER,
        "image": "yarnsubmit.invalid/none",
        "imagePullPolicy": "Never",
        "resources": {"requests": size, "limits": size},
    }
    spec = {"terminationGracePeriodSeconds": 0, "activeDeadlineSeconds": 60, "containers": [container]}
    return helper_document(name, pods.secured(pods.common_spec(()) | placement | spec, restricted_user))


def _first_few(items: Sequence[str], count: int) -> str:
    shown = ", ".join(items[:count])
    return f"{shown}, ..." if len(items) > count else shown
