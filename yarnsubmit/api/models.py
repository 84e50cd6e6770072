"""The models of a job file, with constructors for Python. They add no key and no check of their own."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yarnsubmit.api.values import as_data, given_keys
from yarnsubmit.context import Observer
from yarnsubmit.loading.binding import bind
from yarnsubmit.loading.document import Document, parse_document
from yarnsubmit.loading.report import Report
from yarnsubmit.loading.sizes import warn_of_small_sizes
from yarnsubmit.loading.tree import Keys, Node
from yarnsubmit.model import job as written
from yarnsubmit.model.base import StrictModel
from yarnsubmit.model.scalars import typed

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from yarnsubmit.api.keywords import JobKeys, ResourcesKeys, RestartsKeys, RoleKeys, StepKeys

NO_FILE = Path("<Job>")  # the place of a problem in the text of `Job.to_yaml()`


class _Constructed(StrictModel):  # noqa: PLW1641 (a model that holds mappings has no hash)
    """Checks its keywords as the keys of a job file, and raises InvalidError with the same messages."""

    def __init__(self, /, **keywords: Any) -> None:
        caller = sys._getframe(1)
        place = Document(Path(caller.f_code.co_filename), Path(), [], Node({}, (caller.f_lineno, 1)), ())
        self._fill(keywords, Report.on(place))

    # Without this, pydantic would call the constructor again in the middle of validating.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    def _fill(self, keywords: dict[str, Any], report: Report) -> None:
        given = {key: value for key, value in keywords.items() if value is not None}
        data = as_data(given, (), report, keeps_models=True)
        report.raise_if_failed()
        valid = as_data(data, (), report, keeps_models=True)  # a copy, from which binding removes what it refuses
        bound = self._bind(valid, report)
        report.raise_if_failed()
        for warning in report.problems:
            Observer().problem(warning)
        # A value such as `replicas="${{ params.n }}"` stays as it was given, and is checked when it is filled in.
        values = {key: getattr(bound, key) if bound and valid.get(key) == data[key] else data[key] for key in data}
        self.__setstate__(self.model_construct(**values).__getstate__())

    def _bind(self, data: dict[str, Any], report: Report) -> StrictModel | None:
        warn_of_small_sizes(data, report)
        return bind(type(self), data, report, frozenset(_references(data, ())))

    def __eq__(self, other: object) -> bool:
        """Models are equal if a job file would hold the same for both."""
        if not isinstance(other, StrictModel) or not isinstance(self, type(other)):
            return NotImplemented
        return bool(typed(_data_of(self)) == typed(_data_of(other)))

    def __repr_args__(self) -> list[tuple[str, Any]]:
        return list(given_keys(self).items())


class Resources(_Constructed, written.Resources):
    """What one replica gets: the key `resources` of a job file."""

    if TYPE_CHECKING:

        def __init__(self, **keywords: Unpack[ResourcesKeys]) -> None: ...

    def _bind(self, data: dict[str, Any], report: Report) -> StrictModel | None:
        return _bind_under("resources", data, report)


class Restarts(_Constructed, written.Restarts):
    """The long form of the key `restarts` of a job file."""

    if TYPE_CHECKING:

        def __init__(self, **keywords: Unpack[RestartsKeys]) -> None: ...

    def _bind(self, data: dict[str, Any], report: Report) -> StrictModel | None:
        return _bind_under("restarts", data, report)


class Role(_Constructed, written.Task):
    """A group of identical replicas: an entry of `roles` in a job file."""

    if TYPE_CHECKING:

        def __init__(self, **keywords: Unpack[RoleKeys]) -> None: ...


class Step(_Constructed, written.JobStep):
    """An entry of `steps` in a job file."""

    if TYPE_CHECKING:

        def __init__(self, **keywords: Unpack[StepKeys]) -> None: ...


class Job(_Constructed, written.Job):
    """A job. Its keywords are the keys of a job file, and its relative paths start at the current folder."""

    if TYPE_CHECKING:

        def __init__(self, **keywords: Unpack[JobKeys]) -> None: ...

    def to_yaml(self) -> str:
        """Return the text of a job file that says the same."""
        from yarnsubmit.loading.yaml_writer import write_yaml

        return write_yaml(_data_of(self))

    @classmethod
    def from_yaml(cls, text: str) -> Job:
        """Return the job that the text of a job file describes."""
        document = parse_document(Path("<yaml>"), text.encode(errors="surrogatepass"))
        job = cls.__new__(cls)
        job._fill(document.data(), Report.on(document))
        return job


def _bind_under(key: str, data: dict[str, Any], report: Report) -> StrictModel | None:
    """Check a model as a part of a job, so that a message names `resources.memory`, as it does for a file."""
    stage = {key: data}
    warn_of_small_sizes(stage, report)
    return getattr(bind(written.Stage, stage, report, frozenset(_references(stage, ()))), key, None)


def _data_of(model: StrictModel) -> dict[str, Any]:
    report = Report.on(Document(NO_FILE, Path(), [], Node({}, (1, 1)), ()))
    data: dict[str, Any] = as_data(given_keys(model), (), report)
    report.raise_if_failed()  # `model_copy` checks nothing
    return data


def _references(value: object, keys: Keys) -> Iterator[Keys]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _references(item, (*keys, key))
    elif isinstance(value, str) and "${{" in value:
        yield keys
