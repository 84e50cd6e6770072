"""The forms in which the library takes a job."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from yarnsubmit.api.values import parameter_texts
from yarnsubmit.errors import UsageError
from yarnsubmit.loading.document import Document, extended, parse_document, read_document

if TYPE_CHECKING:
    from typing import TypeAlias

    from yarnsubmit.api.models import Job
    from yarnsubmit.yarnfile.models import Service

    AnyJob: TypeAlias = "Job | JobFile | Service | str | os.PathLike[str]"


@dataclass(frozen=True)
class JobFile:
    """A job file or a Yarnfile that `load` has read and checked."""

    path: Path
    params: Mapping[str, str]
    _document: Document = field(repr=False)


def document_and_settings(job: AnyJob, params: Mapping[str, object] | None = None) -> tuple[Document, dict[str, str]]:
    """A model is written as text and then parsed like a file, so that both are treated alike."""
    settings = parameter_texts(params)
    if isinstance(job, str | os.PathLike):
        return read_document(Path(job)), settings
    if isinstance(job, JobFile):
        return job._document, {**job.params, **settings}
    from yarnsubmit.api.models import NO_FILE, Job

    if isinstance(job, Job):
        return extended(parse_document(NO_FILE, job.to_yaml().encode())), settings
    from yarnsubmit.yarnfile.models import Service

    if isinstance(job, Service):
        return parse_document(Path(f"{job.name}.json"), json.dumps(job.to_document(), indent=2).encode()), settings
    raise UsageError(f"expected a Job or the path of a job file, not a value of the type {type(job).__name__}")
