"""Finds out why a pod has not started, and whether waiting can help."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from yarnsubmit.clients.kubernetes import messages
from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.clients.kubernetes.objects import claims_of, is_being_deleted, labels_of, parse_time
from yarnsubmit.errors import CredentialsError
from yarnsubmit.model.base import Json
from yarnsubmit.targets.kubernetes import names

PROVISIONING_HINT = "check its class and access mode"
NO_CLASS = "it names no storage class, and the cluster has no default one; `scratch` in the profile can name one"

_PULL_ERRORS = ("ErrImagePull", "ImagePullBackOff")
_CONFIG_ERRORS = ("InvalidImageName", "ErrImageNeverPull", "CreateContainerConfigError")
_SETUP_EVENTS = ("FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox")
_USUAL_START_SECONDS = 2  # the events of a younger pod are not worth a request


@dataclass(frozen=True)
class Obstacle:
    text: str  # continues a sentence that starts with the name of what waits
    fatal: bool = False  # waiting cannot help
    hint: str | None = None

    def describe(self, subject: str) -> str:
        return f"{subject} {self.text}; {self.hint}" if self.hint else f"{subject} {self.text}"


def of_job(api: Api, job: Json) -> Obstacle | None:
    """Explain why a Job has not created a pod."""
    if job["spec"].get("suspend"):
        queue = labels_of(job).get(names.QUEUE)
        return Obstacle(f"waits in the queue {queue}" if queue else "waits, because its Job is suspended")
    warnings = _warnings(api, job, ["FailedCreate"])
    return of_denial(messages.pod_denial(warnings[0])) if warnings else None


def of_denial(denial: messages.Failure) -> Obstacle:
    """Explain the API server's refusal to create a pod."""
    if not isinstance(denial, messages.QuotaExceeded):
        hint = "set `pod_security: restricted` in the profile" if messages.needs_restricted_pods(denial) else None
        return Obstacle(f"is refused a pod: {denial.text}", denial.permanent, hint)
    if denial.permanent:
        return Obstacle(f"asks for more than the whole quota ({denial.text})", fatal=True, hint="ask for less")
    return Obstacle(f"waits for quota ({denial.text})")


def of_pod(api: Api, pod: Json) -> Obstacle | None:
    if not pod["spec"].get("nodeName"):
        return _of_unscheduled_pod(api, pod)
    for status in (*pod["status"].get("initContainerStatuses", ()), *pod["status"].get("containerStatuses", ())):
        if obstacle := _of_container(api, pod, status):
            return obstacle
    age = api.now() - parse_time(pod["metadata"]["creationTimestamp"])
    if age < _USUAL_START_SECONDS or not (warnings := _warnings(api, pod, _SETUP_EVENTS)):
        return None
    failure = messages.mount_failure(warnings[0])
    hint = "make it, or correct the profile" if failure.permanent else None
    return Obstacle(f"cannot start: {failure.text}", failure.permanent, hint)


def of_claim(api: Api, name: str, claim: Json | None) -> Obstacle | None:
    """A claim that only waits for its first consumer is no obstacle."""
    needs = f"needs the claim {name}"
    if claim is None or is_being_deleted(claim):
        return Obstacle(f"{needs}, which is not in {api.namespace}", fatal=True, hint="see `yarnsubmit volume list`")
    if claim["status"].get("phase") == "Lost":
        return Obstacle(f"{needs}, which has lost its volume", fatal=True)
    if failure := provisioning_failure(api, claim):
        return Obstacle(f"{needs}, which gets no volume ({failure.text})", failure.permanent, PROVISIONING_HINT)
    return None


def provisioning_failure(api: Api, claim: Json) -> messages.Failure | None:
    if claim["status"].get("phase") != "Pending":
        return None
    # Such a claim could still get a volume that was made by hand. Kubernetes says when it has found none.
    if not claim.get("spec", {}).get("storageClassName"):
        if any(map(messages.lacks_storage_class, _warnings(api, claim, ["FailedBinding"], kind="Normal"))):
            return messages.Failure(NO_CLASS, permanent=True)
    warnings = _warnings(api, claim, ["ProvisioningFailed"])
    return messages.provisioning_failure(warnings[0]) if warnings else None


def _of_unscheduled_pod(api: Api, pod: Json) -> Obstacle | None:
    for name in claims_of(pod):
        if obstacle := of_claim(api, name, api.get("persistentvolumeclaims", name)):
            return obstacle
    for condition in pod["status"].get("conditions", ()):
        if condition["type"] == "PodScheduled" and condition.get("message"):
            return Obstacle(f"waits for a node: {messages.scheduling_failure(condition['message']).text}")
    return None


def _of_container(api: Api, pod: Json, status: Json) -> Obstacle | None:
    waiting = status["state"].get("waiting", {})
    reason, message = waiting.get("reason"), waiting.get("message", "")
    if reason in _PULL_ERRORS:
        if not messages.explains_pull_failure(message):
            message = next(filter(messages.is_pull_failure, _warnings(api, pod, ["Failed"])), message)
        text = f"cannot pull the image {status['image']} ({message})"
        return Obstacle(text, messages.pull_failure(message).permanent, "check its name and `pull_secrets`")
    if reason in _CONFIG_ERRORS:
        return Obstacle(f"cannot start: {message}", messages.container_config_failure(message).permanent)
    return Obstacle(f"cannot start yet: {message}") if message else None


def _warnings(api: Api, item: Json, reasons: Collection[str], kind: str = "Warning") -> list[str]:
    """Return the messages of an object's events that have one of these reasons, newest first."""
    try:
        events = api.items("events", fields=f"involvedObject.uid={item['metadata']['uid']},type={kind}")
    except CredentialsError:  # events only explain a wait, so we can do without them
        return []
    events.sort(key=lambda event: event.get("lastTimestamp") or "", reverse=True)
    return [event["message"] for event in events if event.get("reason") in reasons and event.get("message")]
