"""The command `schema`."""

from __future__ import annotations

import json
from enum import Enum
from typing import Annotated

import typer

from yarnsubmit.cli.common import Offline
from yarnsubmit.cli.terminal import write


class SchemaName(str, Enum):
    job = "job"
    profile = "profile"
    yarn_service = "yarn-service"


def schema(
    common: Offline,
    name: Annotated[
        SchemaName,
        typer.Argument(metavar="job|profile|yarn-service", help="The kind of file. yarn-service is a Yarnfile."),
    ],
) -> None:
    """Print the JSON Schema of job files, profiles or Yarnfiles.

    Examples:
        yarnsubmit schema job > job.schema.json
    """
    write(schema_text(name).encode(), result=True)


def schema_text(name: SchemaName) -> str:
    from yarnsubmit.model.job import Job
    from yarnsubmit.model.schema import json_schema
    from yarnsubmit.targets.registry import profile_format
    from yarnsubmit.yarnfile import schema as yarnfile_schema

    if name is SchemaName.yarn_service:
        return yarnfile_schema.schema_text()
    model = Job if name is SchemaName.job else profile_format().file_model
    return json.dumps(json_schema(model), indent=2) + "\n"
