"""The keywords of the public constructors, for type checkers. A test compares their names with the models' keys.

A number or a switch may also be text, which lets it hold a reference such as `${{ params.workers }}`.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, TypedDict

from yarnsubmit.model import job

PathText = str | os.PathLike[str]
LongForm = Mapping[str, Any]  # the keys that a job file has at that place


class ResourcesKeys(TypedDict, total=False):
    cpus: float | str | None
    memory: int | str | None
    gpus: int | str | None
    shm: int | str | None
    extra: Mapping[str, int | str] | None


class _Limited(TypedDict):
    limit: int | str


class RestartsKeys(_Limited, total=False):
    delay: str | timedelta | None
    never_on: Sequence[int | str] | None
    max_losses: int | str | None


class RoleKeys(TypedDict, total=False):
    image: str | None
    environment: PathText | None
    requirements: PathText | Sequence[str] | None
    command: str | Sequence[str | float] | None
    args: Sequence[str | float] | None
    env: Mapping[str, PathText | float] | None
    secrets: Mapping[str, str] | None
    workdir: str | None
    resources: job.Resources | ResourcesKeys | None
    replicas: int | str | None
    code: PathText | LongForm | job.Code | None
    files: Mapping[str, PathText] | None
    volumes: Mapping[str, str | LongForm | job.Volume] | None
    nodes: Mapping[str, str] | None
    hadoop: bool | str | None


class _StageKeys(RoleKeys, total=False):
    roles: Mapping[str, job.Task] | None
    framework: str | None
    success: str | None
    tensorboard: bool | str | LongForm | None
    queue: str | None
    kerberos: Mapping[str, str] | None
    timeout: str | timedelta | None
    start_timeout: str | timedelta | None
    retries: int | str | None
    restarts: int | str | RestartsKeys | job.Restarts | None
    stop_grace: str | timedelta | None
    idle_timeout: str | timedelta | None
    agent: bool | str | None
    outputs: Sequence[str] | None
    artifacts: Sequence[str | LongForm | job.Artifact] | None
    save_every: str | timedelta | None
    overrides: LongForm | None


class _Named(_StageKeys):
    name: str


class StepKeys(_Named, total=False):
    skip: bool | str | None


class JobKeys(_Named, total=False):
    version: int | None
    extends: PathText | None
    description: str | None
    params: Mapping[str, PathText | float] | None
    steps: Sequence[job.JobStep] | None


class WhereKeys(TypedDict, total=False):
    config: PathText | None
    profile: str | None
    target: str | None
    resource_managers: Sequence[str]
    user: str | None
    queue: str | None
    context: str | None
    namespace: str | None
    hadoop_version: str | None
