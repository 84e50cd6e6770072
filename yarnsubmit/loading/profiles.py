"""Reads and checks a profile file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, create_model

from yarnsubmit.loading.binding import bind, check_version
from yarnsubmit.loading.document import Document
from yarnsubmit.loading.nulls import warn_of_nulls
from yarnsubmit.loading.report import Report, dotted, suggestion
from yarnsubmit.loading.tree import Keys
from yarnsubmit.model.base import StrictModel
from yarnsubmit.model.fields import AnyCase, Count, Word
from yarnsubmit.model.profile import PROFILE_VERSION, Profile
from yarnsubmit.model.scalars import quoted


class ProfileFile(NamedTuple):
    default: str | None
    profiles: Mapping[str, Profile]


@dataclass(frozen=True)
class ProfileFormat:
    """The format of a profile file, put together from the profile classes of all targets."""

    classes: Mapping[str, type[Profile]]  # by the target's name

    @cached_property
    def profile_model(self) -> type[Any]:
        """A model with every target's keys, so that another target's key can be told from a misspelt one."""
        fields: dict[str, Any] = {}
        for profile_class in self.classes.values():
            fields |= {name: (field.annotation, field) for name, field in profile_class.model_fields.items()}
        names: Any = Literal[tuple(self.classes)]
        fields["target"] = Annotated[names, AnyCase], Field(description=Profile.model_fields["target"].description)
        description = "One place to run jobs. Relative paths start at the profile file's folder."
        return create_model("Profile", __base__=StrictModel, __doc__=description, **fields)

    @cached_property
    def file_model(self) -> type[Any]:
        profile: Any = self.profile_model
        return create_model(
            "Profiles",
            __base__=StrictModel,
            __doc__="A yarnsubmit profile file, `yarnsubmit.yaml`.",
            version=(Count, Field(PROFILE_VERSION, description="The version of this format.")),
            default=(Word | None, Field(None, description="The profile to use when no option or variable names one.")),
            profiles=(dict[Word, profile], Field(description="Profiles, by name.")),
        )

    def profile(self, target: str, values: Mapping[str, object]) -> Profile:
        """Make a profile from values that come from no file. Raises pydantic's ValidationError."""
        if not values:  # Building the validator would take a twentieth of the time of `status`.
            return self.classes[target].model_construct(target=target)
        return self._for_its_target(self.profile_model.model_validate({"target": target, **values}))

    def read(self, document: Document, report: Report) -> ProfileFile | None:
        """Return the file's profiles, with the paths on this machine made absolute. Problems go to `report`."""
        data = document.data()
        check_version(data, PROFILE_VERSION, report)
        warn_of_nulls(data, (), report)
        declared = list(data["profiles"]) if isinstance(data.get("profiles"), dict) else []
        if (file := bind(self.file_model, data, report)) is None:
            return None
        if file.default and file.default not in declared:
            message = f"there is no profile {quoted(file.default)}{suggestion(file.default, declared)}"
            report.error(("default",), message, "unknown-profile")
        # Binding leaves out a key that is wrong, and that key must not be reported as missing too.
        is_complete = not report.failed

        def absolute(path: str | None) -> str | None:
            return path and os.path.normpath(document.folder / os.path.expanduser(path))  # noqa: PTH111 (Path may raise)

        profiles = {}
        for name, written in file.profiles.items():
            profile = self._for_its_target(written)
            here = report.inside("profiles", name)
            for key in written.model_fields_set - profile.model_fields_set:
                here.error((key,), f"{key} means nothing to the {profile.target} target", "wrong-target", at_key=True)
            _check_values(profile, here)
            if is_complete:
                _check_combinations(profile, here)
            profiles[name] = profile.with_absolute_paths(absolute)
        return ProfileFile(file.default, profiles)

    def _for_its_target(self, written: Any) -> Profile:
        """Turn a `profile_model`, which has been validated, into the class of its target."""
        profile_class = self.classes[written.target]
        keys = written.model_fields_set & profile_class.model_fields.keys()
        return profile_class.model_construct(**{key: getattr(written, key) for key in keys})


@cache  # building the models takes a few milliseconds
def format_for(classes: tuple[tuple[str, type[Profile]], ...]) -> ProfileFormat:
    return ProfileFormat(dict(classes))


def _check_values(profile: Profile, report: Report) -> None:
    for group, values in (("env", profile.env), ("site", profile.site)):
        for name, value in values.items():
            if "${{" in value:
                message = "a profile has no ${{ }} look-ups; put this in the job file"
                report.error((group, name), message, "bad-reference")
    if profile.is_this_machine:
        return
    paths: dict[Keys, str | None] = {("volumes", name): volume.host_path for name, volume in profile.volumes.items()}
    if profile.scratch:
        paths[("scratch",)] = profile.scratch.host_path
    for keys, path in paths.items():
        if path and not path.startswith("/"):
            report.error((*keys, "host_path"), "a path on the cluster's nodes must be absolute", "bad-value")


def _check_combinations(profile: Profile, report: Report) -> None:
    """Report keys that do not go together on the profile's target."""
    for group, combinations in profile.entry_keys.items():
        for keys, entry in _entries(profile, group).items():
            given = entry.model_fields_set - {"description", "owner"}
            if given not in map(set, combinations):
                allowed = " or ".join(" and ".join(combination) for combination in combinations if combination)
                message = f"on the {profile.target} target, {dotted(keys)} takes just {allowed}"
                report.error(keys, message, "wrong-target")
    for problem in profile.problems():
        report.error((problem.key,), problem.message, problem.code)


def _entries(profile: Profile, group: str) -> dict[Keys, StrictModel]:
    value = getattr(profile, group)
    if isinstance(value, dict):
        return {(group, name): entry for name, entry in value.items()}
    return {(group,): value} if value else {}
