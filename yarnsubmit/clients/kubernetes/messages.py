"""Turns the messages of Kubernetes into types, where it offers nothing but text."""

from __future__ import annotations

import re
from dataclasses import dataclass

from yarnsubmit.clients.kubernetes.quantities import amount

_DENIAL_PREFIX = re.compile(r'(.*Error creating: )?(pods "[^"]*" is forbidden: )?')
_QUOTA = re.compile(r"exceeded quota: .*requested: (?P<requested>\S+), used: \S+, limited: (?P<limited>\S+)")
_MISSING_IMAGE = re.compile(
    r"not found|manifest unknown|name unknown|access denied|denied:|unauthorized|40[13] |no match for platform", re.I
)
_MISSING_VOLUME_SOURCE = re.compile(r'" not found|references non-existent|hostPath type check failed')
_MISSING_STORAGE = re.compile(r"not found|not supported|unsupported|InvalidArgument|only .* supported", re.I)
_TRANSIENT = re.compile(
    r"timed out|timeout|try again|status unknown for quota|failed calling webhook|serviceaccount .default."
    r"|etcdserver"
)
_REFUSED_POD = re.compile(r" is forbidden: | is invalid: |denied (the )?request|cannot be handled as a Pod")


@dataclass(frozen=True)
class Failure:
    text: str  # in the words of Kubernetes
    permanent: bool  # trying again will not help


class QuotaExceeded(Failure):
    """This is permanent if the pod alone asks for more than the whole quota."""


def is_about_quota(message: str) -> bool:
    return "exceeded quota" in message


def is_about_rights(message: str) -> bool:
    """Tell a 403 for lack of rights from the 403 of a quota or an admission policy."""
    return " cannot " in message and ("User " in message or "ownerReference" in message)


def pod_denial(message: str) -> Failure:
    """Read the API server's refusal of a new pod, or a Job's `FailedCreate` event, which quotes it."""
    text = _DENIAL_PREFIX.sub("", message, count=1)
    if quota := _QUOTA.search(text):
        requested, limited = _quantities(quota["requested"]), _quantities(quota["limited"])
        is_too_large = any(amount(requested[name]) > amount(limited[name]) for name in requested.keys() & limited)
        return QuotaExceeded(quota[0], permanent=is_too_large)
    return Failure(text, permanent=bool(_REFUSED_POD.search(message)) and not _TRANSIENT.search(text))


def needs_restricted_pods(denial: Failure) -> bool:
    return 'violates PodSecurity "restricted' in denial.text


def lacks_storage_class(event_message: str) -> bool:
    return "no storage class is set" in event_message


def explains_pull_failure(message: str) -> bool:
    """An older kubelet says only "Back-off pulling image", and leaves the cause to an event."""
    return "Error" in message or "error" in message or "failed" in message


def is_pull_failure(event_message: str) -> bool:
    return event_message.startswith("Failed to pull")


def pull_failure(message: str) -> Failure:
    return Failure(message, permanent=bool(_MISSING_IMAGE.search(message)))


def container_config_failure(message: str) -> Failure:
    return Failure(message, permanent=not _TRANSIENT.search(message))


def mount_failure(message: str) -> Failure:
    return Failure(message, permanent=bool(_MISSING_VOLUME_SOURCE.search(message)))


def provisioning_failure(message: str) -> Failure:
    return Failure(message, permanent=bool(_MISSING_STORAGE.search(message)))


def scheduling_failure(message: str) -> Failure:
    """Keep the count of unsuitable nodes, and drop the scheduler's notes on what else it has tried."""
    return Failure(re.split(" (?:no new claims|preemption:)", message)[0], permanent=False)


def _quantities(text: str) -> dict[str, str]:
    """Read a list such as `pods=1,requests.memory=2Gi`."""
    return dict(pair.split("=") for pair in text.split(","))
