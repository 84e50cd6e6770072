"""Chooses the profile and opens its target."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from yarnsubmit.context import Context
from yarnsubmit.errors import UsageError
from yarnsubmit.loading.choice import Choice, Where, choose
from yarnsubmit.loading.document import Document
from yarnsubmit.targets.base import Target
from yarnsubmit.targets.registry import open_target, profile_format


def choose_profile(where: Where, context: Context, near: Path | None) -> Choice | None:
    """Return None if nothing says where to run. `near` is the job file's folder."""
    return choose(where, near, profile_format(), context.environ, context.observer.warn)


def connect(where: Where, context: Context, document: Document | None = None) -> tuple[Choice, Target]:
    """Return the profile and the target that the options ask for. No request is sent yet."""
    choice = choose_profile(where, context, document.folder if document else None)
    if choice is None and document and document.kind == "yarnfile":
        # The first search has already given any warnings.
        choice = choose(
            replace(where, target="yarn"), document.folder, profile_format(), context.environ, lambda _: None
        )
    if choice is None:
        raise UsageError(
            "nothing says where to run",
            hint="give --profile NAME, --rm URL or --target local, set `default` in yarnsubmit.yaml, "
            "or point HADOOP_CONF_DIR to a cluster's configuration",
        )
    return choice, open_target(choice.profile, replace(context, options=choice.options))
