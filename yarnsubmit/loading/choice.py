"""Chooses the profile, from options, the environment and the profile file."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from yarnsubmit.errors import InvalidError, Problem, UsageError
from yarnsubmit.loading.document import Document, read_document
from yarnsubmit.loading.profile_search import FILE_NAMES, find_profile_file
from yarnsubmit.loading.profiles import ProfileFormat
from yarnsubmit.loading.report import Report, Scope, name_hint
from yarnsubmit.model.profile import Profile
from yarnsubmit.model.scalars import quoted

# If one of these is set, this machine is a client of a Hadoop cluster.
_HADOOP_VARIABLES = ("HADOOP_CONF_DIR", "YARN_CONF_DIR", "OOZIE_ACTION_CONF_XML")
_FLAGS = {
    "resource_managers": "--rm",
    "user": "--user",
    "queue": "--queue",
    "context": "--context",
    "namespace": "--namespace",
    "hadoop_version": "--hadoop",
}


@dataclass(frozen=True, kw_only=True)
class Where:
    """Where to run: the options `--config`, `--profile`, `--target`, `--rm` and so on."""

    config: str | os.PathLike[str] | None = None
    profile: str | None = None
    target: str | None = None
    resource_managers: Sequence[str] = ()
    user: str | None = None
    queue: str | None = None
    context: str | None = None
    namespace: str | None = None
    hadoop_version: str | None = None


class Choice(NamedTuple):
    profile: Profile
    scope: Scope | None = None  # where the profile is written, if it comes from a file
    queue: str | None = None  # from `--queue`, which takes precedence over the job file
    explicit: bool = False  # an option chose the profile or the target, and not a default
    options: str = ""  # see `Context.options`


def choose(
    where: Where,
    near: Path | None,
    profile_format: ProfileFormat,
    environ: Mapping[str, str],
    warn: Callable[[str], None],
) -> Choice | None:
    """Return the profile to use, or None if nothing says where to run. `near` is the job file's folder."""
    if where.target is not None and where.target not in profile_format.classes:
        hint = name_hint(where.target, profile_format.classes)
        raise UsageError(f"there is no target {quoted(where.target)}", hint=hint)
    # An unset shell variable gives an empty value. Using the default then could send the job to another cluster.
    if "" in (where.profile, where.config):
        raise UsageError("--profile and --config must not be empty")
    config = _named_file(where, environ)
    path = Path(config) if config else find_profile_file(near, environ, warn)
    chosen = _from_file(path, profile_format, where, environ)
    if chosen is None:
        target = _default_target(where, environ)
        if target is None:
            return None
        chosen = Choice(profile_format.profile(target, {}))
    # A later command has no job file to search from, and may lack the variables that this one was given.
    is_found_again = not config and (near is None or path == find_profile_file(None, environ, lambda _: None))
    options = _same_choice(chosen, where, None if is_found_again else config or path, environ)
    return _with_options(chosen, profile_format, where)._replace(options=options)


def _same_choice(
    choice: Choice, where: Where, config: str | os.PathLike[str] | None, environ: Mapping[str, str]
) -> str:
    """The options that take a later command to the same cluster, whatever the default is by then."""
    flags: dict[str, object] = {"--config": config}
    if choice.scope and (where.profile or environ.get("YARNSUBMIT_PROFILE") or not where.target):
        _, (_, name) = choice.scope
        flags["--profile"] = name
    else:
        flags["--target"] = choice.profile.target
    flags |= {"--user": where.user, "--context": where.context, "--namespace": where.namespace}
    given = [*flags.items(), *(("--rm", url) for url in where.resource_managers)]
    return "".join(f" {flag} {shlex.quote(str(value))}" for flag, value in given if value)


def _named_file(where: Where, environ: Mapping[str, str]) -> str | os.PathLike[str] | None:
    return where.config or environ.get("YARNSUBMIT_CONFIG")


def _requested_target(where: Where) -> str | None:
    """The target that `--target` names, or that the other options imply."""
    if where.target:
        return where.target
    if where.resource_managers or where.hadoop_version is not None:
        return "yarn"
    if where.context or where.namespace:
        return "kubernetes"
    return None


def _default_target(where: Where, environ: Mapping[str, str]) -> str | None:
    """The target to use if no profile is named."""
    if target := _requested_target(where):
        return target
    return "yarn" if any(environ.get(name) for name in _HADOOP_VARIABLES) else None


def _from_file(
    path: Path | None, profile_format: ProfileFormat, where: Where, environ: Mapping[str, str]
) -> Choice | None:
    requested_target = _requested_target(where)
    requested_name = where.profile or environ.get("YARNSUBMIT_PROFILE")
    if path is None:
        if where.profile or (requested_name and not requested_target):
            message = f"profile {quoted(requested_name)} is asked for, but no {FILE_NAMES[0]} was found"
            raise InvalidError(
                message, hint="name the profile file with --config, or with `config` in Python and Airflow"
            )
        return None
    document = read_document(path)
    _refuse_kubeconfig(document)
    report = Report.on(document)
    file = profile_format.read(document, report)
    report.raise_if_failed()
    assert file
    choices = {name: Choice(profile, (document, ("profiles", name))) for name, profile in file.profiles.items()}

    if name := requested_name or file.default:
        if name not in choices:
            raise InvalidError(f"{path} has no profile {quoted(name)}", hint=name_hint(name, choices))
        its_target = choices[name].profile.target
        if requested_target in (None, its_target):
            return choices[name]
        if where.profile:
            raise UsageError(
                f"profile {quoted(name)} is for the {its_target} target, but the options ask for {requested_target}"
            )

    # If the file has a profile for the target, going on without it would drop its settings.
    target = _default_target(where, environ)
    matching = [name for name, profile in file.profiles.items() if target in (None, profile.target)]
    if target and len(matching) == 1:
        return choices[matching[0]]
    if matching and (target or _named_file(where, environ)):
        hint = f"give --profile with one of: {', '.join(matching)}"
        which = f" for the {target} target" if target else ""
        raise UsageError(f"{path} has no `default` profile{which}", hint=hint)
    return None


def _refuse_kubeconfig(document: Document) -> None:
    """Arena's --config names a kubeconfig, so its users are likely to give us one."""
    if document.kind != "profile" and (document.has(("clusters",)) or document.has(("contexts",))):
        message = (
            "this is a kubeconfig, and --config takes a profile file; "
            f"set KUBECONFIG={shlex.quote(str(document.path))} and give --target kubernetes"
        )
        raise InvalidError([Problem(str(document.path), 1, 1, message, "wrong-type")])


def _with_options(choice: Choice, profile_format: ProfileFormat, where: Where) -> Choice:
    """Let options such as `--rm` and `--user` replace the profile's values."""
    given = {key: getattr(where, key) for key in _FLAGS if getattr(where, key) not in (None, (), [])}
    target = choice.profile.target
    if unsupported := sorted(given.keys() - type(choice.profile).model_fields.keys()):
        raise UsageError(f"{_FLAGS[unsupported[0]]} means nothing to the {target} target")
    if "user" in given and getattr(choice.profile, "login", None):
        raise UsageError("--user is for a cluster without Kerberos, and this profile has a `login`")
    try:
        options = profile_format.profile(target, given)
    except ValidationError as failure:
        error = failure.errors()[0]
        raise UsageError(f"{_FLAGS[str(error['loc'][0])]}: {error['msg']}") from None
    profile = choice.profile.model_copy(update={key: getattr(options, key) for key in given})
    explicit = any((where.target, where.profile, where.context, where.namespace, where.resource_managers))
    return Choice(profile, choice.scope, options.defaults.queue, explicit)
