"""The names, labels and annotations that this target gives to Kubernetes objects."""

from __future__ import annotations

import hashlib

from yarnsubmit.model.plan import Mount
from yarnsubmit.model.record import Run
from yarnsubmit.planning.names import MAX_NAME_LENGTH, safe_name

KIND = "yarnsubmit/kind"  # record, upload, packages, helper or volume
RUN = "yarnsubmit/run"
ATTEMPT = "yarnsubmit/attempt"
ROLE = "yarnsubmit/role"
FIRST_INDEX = "yarnsubmit/first-index"  # on a Job that has the replicas after the lead, and on its pods
KEEP = "yarnsubmit/keep"  # marks an upload that `prune` must not remove
INDEX = "batch.kubernetes.io/job-completion-index"
QUEUE = "kueue.x-k8s.io/queue-name"
DESCRIPTION = "kubernetes.io/description"
CONTAINER = "main"

# A client puts this annotation on each pod or Job that it ends. The value says whether the command was still running.
ENDED = "yarnsubmit/ended"
ENDED_WHILE_RUNNING = "running"
ENDED_AFTER_EXIT = "over"  # only a sidecar was left

MAX_ATTEMPT_NAME_LENGTH = MAX_NAME_LENGTH - len("-tensorboard-4095")  # a pod's host name is ATTEMPT-ROLE-INDEX

PART_KEY = "part"  # the key under which a ConfigMap holds its part of an upload
_PART_BYTES = 900 * 1024  # leaves room in a ConfigMap for what gzip adds to data that it cannot shrink


def labels(run: str | None = None, kind: str | None = None) -> dict[str, str]:
    found = {"app.kubernetes.io/managed-by": "yarnsubmit", RUN: run, KIND: kind}
    return {key: value for key, value in found.items() if value}


def attempt_label(run: Run) -> str:
    """Return a value for the label ATTEMPT that no attempt of a deleted run with the same name has."""
    return f"{run.attempt.native_name}.{run.attempt.owner[:16]}"


def key_secret(attempt_label: str) -> str:
    return f"{attempt_label}.yarnsubmit-key"


def mailbox_prefix(attempt: str) -> str:
    """The start of the names of the agent's documents. It is needed because attempts may share one claim."""
    return f"{attempt}."


def record_name(run: str) -> str:
    return f"{run}.record"


def job_name(attempt: str, role: str, first_index: int = 0) -> str:
    return f"{attempt}-{role}-rest" if first_index else f"{attempt}-{role}"


def artifacts_claim_name(run: str) -> str:
    """This name has two dots, and those from `run_claim_name` have one, so they cannot be the same."""
    return f"{run}.saved.artifacts"


def markers_claim_name(run: str) -> str:
    return f"{run}.started.markers"


def first_pod_key(attempt: str) -> str:
    """The document of the record that names the pod in which the attempt's lead has started."""
    return f"{attempt}.first-pod.json"


def run_claim_name(run: str, volume: str) -> str:
    """A run's name never holds a dot, so the claims of different runs cannot have the same name."""
    return f"{run}.{safe_name(volume)}"


def claim_name(run: str, mount: Mount) -> str | None:
    """Return None for a host path."""
    return run_claim_name(mount.made.run or run, mount.name) if mount.made else mount.claim


def tensorboard_service(attempt: str) -> str:
    return f"{attempt}--tensorboard"


def part_names(prefix: str, size: int) -> list[str]:
    """The names of the parts into which an upload of this size is split, so that each fits into a ConfigMap."""
    return [f"{prefix}.{number}" for number in range(size // _PART_BYTES + 1)]


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
