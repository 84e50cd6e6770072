"""Adds to a plan where it has come from: the job as it was written, its parameters, its commit and its submitter."""

from __future__ import annotations

import getpass
import os
import re
import socket
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from yarnsubmit.loading.document import Document
from yarnsubmit.loading.unchecked import mapping, tasks_in
from yarnsubmit.model.plan import Checkout, Plan, Source, YarnfilePlan
from yarnsubmit.model.scalars import HIDDEN, without_credentials
from yarnsubmit.model.secrets import is_secret, with_secrets_hidden
from yarnsubmit.planning.planner import Draft

MAX_RECORDED_JOB = 2**17  # characters; on Kubernetes a whole record has 1 MiB, which the plan needs
_REFERENCE = re.compile(r"\$\{\{\s*([\w.-]+)\s*\}\}")
_STAND_IN = re.compile(r"parameter-([\w-]+?)-goes-here")


class Provenance:
    """One instance serves all plans that are made from one job file."""

    def __init__(self, document: Document, earlier: Plan | None = None) -> None:
        """`earlier` is the plan from whose record the document comes, for `submit --from`."""
        self._document = document
        self._earlier = earlier
        self._checkouts = dict(earlier.source.checkouts) if earlier and earlier.source else {}
        self._asked: set[str] = set()  # the folders that git has been asked about

    def added_to(self, draft: Draft, settings: Mapping[str, str]) -> Plan:
        from yarnsubmit.loading.yaml_writer import write_yaml

        plan, document, earlier = draft.plan, self._document, self._earlier
        if isinstance(plan, YarnfilePlan):
            return plan
        job = document.data()
        defaults = mapping(job, "params")
        secret = _used_as_secrets(job) | set(earlier.source.secret_params if earlier and earlier.source else ())
        for values in (defaults, draft.params):
            secret |= {name for name, value in values.items() if _looks_secret(name, value)}
        # A secret that only logs in to a repository or an index is not in the plan, and must stay out of the record.
        withheld = secret - _used_in(_with_logins(document.data(), lambda _: ""))
        defaults |= _without(withheld, defaults)
        source = Source(
            job=write_yaml(_with_logins(job, _without_login)) if len(repr(job)) <= MAX_RECORDED_JOB else None,
            other_folders=dict(document.other_folders),
            settings=_without(withheld, settings),
            params=_without(withheld, draft.params),
            secret_params=tuple(sorted(secret & draft.params.keys())),
            uploads=dict(draft.uploads),
            requirements=dict(draft.requirements),
            checkouts=self._checkouts_of(plan),
            copied_from=earlier.name if earlier else None,
            submitter=_submitter(),
        )
        return plan.model_copy(update={"source": source})

    def _checkouts_of(self, plan: Plan) -> dict[str, Checkout]:
        folders = {role.code.source for _, role in plan.roles() if role.code and role.code.kind == "folder"}
        if not self._earlier and (new_folders := folders - self._asked):
            from yarnsubmit.planning.git import checkout_of

            self._checkouts |= {folder: checkout for folder in new_folders if (checkout := checkout_of(folder))}
            self._asked |= new_folders
        return {folder: checkout for folder, checkout in self._checkouts.items() if folder in folders}


def _looks_secret(name: str, value: str) -> bool:
    return is_secret(name, value) or without_credentials(value) != value


def _without(withheld: set[str], values: Mapping[str, str]) -> dict[str, str]:
    """A URL keeps all but its login, since it still has to name the same repository."""
    kept = dict(values)
    for name in withheld & values.keys():
        plain = without_credentials(values[name])
        kept[name] = HIDDEN if plain == values[name] else plain
    return kept


def _with_logins(job: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """Change the values that may hold a login which only the client uses."""
    for _, task in tasks_in(job):
        if "git" in (code := mapping(task, "code")):
            code["git"] = change(code["git"])
        if isinstance(lines := task.get("requirements"), list):
            lines[:] = map(change, lines)
    return job


def _without_login(text: str) -> str:
    return without_credentials(_REFERENCE.sub(r"${{\1}}", text))  # a space would end the URL


def _with_stand_ins(value: Any) -> Any:
    """Replace each reference with a plain word, which the rules for secrets treat like any value."""
    if isinstance(value, dict):
        return {key: _with_stand_ins(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_stand_ins(item) for item in value]
    return _REFERENCE.sub(lambda found: found[1].replace("params.", "parameter-") + "-goes-here", value)


def _used_in(job: dict[str, Any]) -> set[str]:
    return set(_STAND_IN.findall(repr(_with_stand_ins(job))))


def _used_as_secrets(job: dict[str, Any]) -> set[str]:
    """The parameters that stand where a secret does, as in `--password ${{ params.p }}`."""
    marked = _with_stand_ins(job)
    before, after = (Counter(_STAND_IN.findall(repr(data))) for data in (marked, with_secrets_hidden(marked)))
    return set(before - after)


def _submitter() -> str:
    try:
        user = getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        user = f"uid-{os.getuid()}"
    return f"{user}@{socket.gethostname()}"
