"""The job file: what to run."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field

from yarnsubmit.model import units
from yarnsubmit.model.base import StrictModel
from yarnsubmit.model.fields import (
    AnyCase,
    Command,
    Cores,
    Count,
    Delay,
    Duration,
    EnvName,
    FileOrList,
    Image,
    Key,
    MayBeEmpty,
    Native,
    Size,
    Switch,
    Text,
    Word,
    at_most,
    invalid,
    matching,
    parsed,
    with_short_form,
    word,
)
from yarnsubmit.model.frameworks import FrameworkName, RoleName, Success
from yarnsubmit.model.profile import Kerberos
from yarnsubmit.model.scalars import quoted

JOB_VERSION = 1
MAX_REPLICAS = 4096
MAX_STEPS = 100
MAX_ARTIFACTS = 50
MAX_RESTARTS = 100

Access = Literal["ReadWriteOnce", "ReadWriteMany"]


def _whole_gpus(text: str) -> int:
    try:
        return units.count(text)
    except ValueError:
        raise ValueError(f"{quoted(text)} is not a number of GPUs; they are given out whole: 0, 1, 2") from None


def _inside_workdir(path: str) -> str:
    if any(part in ("", ".", "..") for part in path.split("/")):
        raise invalid("bad-value", f'{quoted(path)} is not a plain relative path such as "data/vocab.txt"')
    return path


def _artifact_path(path: str) -> str:
    names = [name for name in path.split("/") if name not in ("", ".")]
    if path.startswith(("/", "~/")) or ".." in names:
        raise invalid("bad-value", f"{quoted(path)} leaves the working directory; an artifact must be inside it")
    if not names:
        raise invalid("bad-value", "the whole working directory cannot be an artifact; name a file or a folder in it")
    return "/".join(names)


def _failing_exit_code(code: int) -> int:
    if not 1 <= code <= 255:
        raise invalid("bad-value", f"{code} is not the exit code of a failure; those go from 1 to 255")
    return code


Gpus = Annotated[Count, parsed(_whole_gpus, "bad-number")]
RelativePath = Annotated[Word, AfterValidator(_inside_workdir)]


class Resources(StrictModel):
    """What one replica gets."""

    cpus: Cores | None = Field(None, description="The number of CPU cores. Default: 1.")
    memory: Size | None = Field(
        None, description="The memory limit. `4Gi`, `4G` and `4096` (MiB) all mean the same. Default: 2Gi."
    )
    gpus: Gpus | None = Field(None, description="The number of GPUs. Default: 0.")
    shm: Size | None = Field(None, description="The size of `/dev/shm` in a container.")
    extra: Annotated[dict[Word, Count], MayBeEmpty] = Field({}, description="Other resource types, by name.")


class Code(StrictModel):
    """A folder, or a git repository. A single value is the folder."""

    model_config = ConfigDict(json_schema_extra=with_short_form({"type": ["string"]}))

    folder: Word | None = Field(None, description="The folder to send, relative to the job file.")
    git: Word | None = Field(None, description="A repository's URL, or its path relative to the job file.")
    ref: Word | None = Field(None, description="A branch, tag or commit. Default: the repository's HEAD.")
    into: RelativePath | None = Field(None, description="Put the code in this subfolder of the working directory.")
    ignore: Word | None = Field(
        None, description="The name of ignore files, such as `.gitignore`. Whatever they list is not sent."
    )

    @classmethod
    def long_form(cls, scalar: Any) -> Any:
        return {"folder": scalar}


class Volume(StrictModel):
    """Where a volume appears. A single value is `PATH` or `PATH:ro`."""

    model_config = ConfigDict(json_schema_extra=with_short_form({"type": ["string"]}))

    path: Annotated[Word, matching(r"(/[^/:]+)+/?", "an absolute path, with `:ro` or `:rw` after it at most")] = Field(
        description="The path in the container."
    )
    read_only: Switch = Field(False, description="Mount it read-only.")
    size: Size | None = Field(
        None,
        description="Create a volume of this size for the run. It lasts until `delete` or `prune` removes the run.",
    )
    storage_class: Word | None = Field(None, alias="class", description="Its storage class on Kubernetes.")
    access: Access | None = Field(None, description="Its access mode on Kubernetes.")

    @classmethod
    def long_form(cls, scalar: Any) -> Any:
        path, _, mode = word(scalar).rpartition(":")
        return {"path": path, "read_only": mode.lower() == "ro"} if mode.lower() in ("ro", "rw") else {"path": scalar}


class TensorBoard(StrictModel):
    """A TensorBoard beside the job. A single value is `true` or `false`."""

    model_config = ConfigDict(json_schema_extra=with_short_form({"type": ["boolean", "string"]}))

    enabled: Switch = Field(True, description="`false` turns TensorBoard off.")
    logdir: Word = Field(
        "/training_logs",
        description="The folder that TensorBoard reads: a path on a volume, or a URL. Default: a temporary folder.",
    )
    image: Image | None = Field(
        None, description="The image that TensorBoard runs in. Default: that of the chief, or else of the workers."
    )
    resources: Resources = Field(
        default_factory=Resources, description="The resources for TensorBoard. Default: 1 core and 1Gi."
    )

    @classmethod
    def long_form(cls, scalar: Any) -> Any:
        return {"enabled": scalar}


class Artifact(StrictModel):
    """A file or folder that outlives the container. A single value is its path."""

    model_config = ConfigDict(json_schema_extra=with_short_form({"type": ["string"]}))

    path: Annotated[Word, AfterValidator(_artifact_path)] = Field(
        description="The file or folder to keep, relative to the working directory."
    )
    save_every: Duration | None = Field(
        None, description="How often this artifact is saved. Default: the step's `save_every`."
    )
    publish: Word | None = Field(
        None, description="After a success, copy the artifact to this new folder: an `hdfs://` URL, or `VOLUME:PATH`."
    )
    overwrite: Switch = Field(False, description="If the `publish` folder exists, replace it and everything in it.")

    @classmethod
    def long_form(cls, scalar: Any) -> Any:
        return {"path": scalar}


class Restarts(StrictModel):
    """Recovers a step inside its attempt, with no client. A single value is the limit, and `0` turns recovery off."""

    model_config = ConfigDict(json_schema_extra=with_short_form({"type": ["integer", "string"]}))

    limit: Annotated[Count, at_most(MAX_RESTARTS)] = Field(
        description="How many times the commands may start again after a crash, a memory kill or a hang."
    )
    delay: Delay = Field(5, description="The pause before they start again. It may be `0s`. Default: 5s.")
    never_on: tuple[Annotated[Count, AfterValidator(_failing_exit_code)], ...] = Field(
        (), description="Exit codes after which the step fails without a restart."
    )
    max_losses: Annotated[Count, at_most(MAX_RESTARTS)] = Field(
        10, description="How many times they may start again after the cluster has lost a container. Default: 10."
    )

    @classmethod
    def long_form(cls, scalar: Any) -> Any:
        return {"limit": 0, "max_losses": 0} if str(scalar).strip() == "0" else {"limit": scalar}


class Overrides(StrictModel):
    """Merged into the native documents, which are then validated. A target reads only its own."""

    yarn: Native = Field(
        {}, description="Part of a Yarnfile. `components` are matched by `name`; `null` removes a key."
    )
    kubernetes: Native = Field({}, description="Parts of the Kubernetes objects.")


class Task(StrictModel):
    """The keys of one role. `env`, `volumes` and `resources` merge with the outer level's; the rest replace."""

    image: Image | None = Field(None, description="A Docker image. Without one, YARN runs a plain process.")
    environment: Word | None = Field(
        None,
        description="A conda-pack or venv-pack archive (a path or `hdfs://`), or the absolute path of an environment "
        "that every node has. It is activated before the command.",
    )
    requirements: FileOrList | None = Field(
        None,
        description="Python packages: a `requirements.txt`, a `uv.lock` or a list. They are installed on the "
        "machine that submits the job, and sent with it.",
    )
    command: Command | None = Field(
        None,
        description="What each replica runs. A string is run by `sh -c`. A list is the program and its exact "
        "arguments.",
    )
    args: tuple[Text, ...] | None = Field(
        None, description="Arguments for the image's ENTRYPOINT, or further words for a list `command`."
    )
    env: Annotated[dict[EnvName, Text], MayBeEmpty] = Field(
        {}, description="Environment variables. Their values are not expanded by a shell."
    )
    secrets: Annotated[dict[EnvName, Word], MayBeEmpty] | None = Field(
        None, description="Environment variables that hold secrets. Each value is the name of a secret in the profile."
    )
    workdir: Word | None = Field(None, description="Where the command starts: absolute, or relative to the code.")
    resources: Resources = Field(
        default_factory=Resources, description="The CPUs, memory and GPUs that each replica gets."
    )
    replicas: Annotated[Count, at_most(MAX_REPLICAS)] | None = Field(
        None, description="How many copies of the command run at the same time. Default: 1."
    )
    code: Code | None = Field(
        None,
        description="The folder or git repository to send with the job. Each replica starts in a writable copy of it.",
    )
    files: Annotated[dict[RelativePath, Word], MayBeEmpty] | None = Field(
        None,
        description="Files or folders to put in the working directory. Each key is the name there, and its value "
        "is a local path or an `hdfs://` URL.",
    )
    volumes: Annotated[dict[Word, Volume], MayBeEmpty] = Field(
        {}, description="The volumes to mount, as `NAME: PATH`. The profile or `volume create` defines each name."
    )
    nodes: Annotated[dict[Word, Word], MayBeEmpty] | None = Field(None, description="Labels that a node must have.")
    hadoop: Switch | None = Field(None, description="Set up the class path and library path that libhdfs needs.")


class Stage(Task):
    """The keys of replicas that start and end together."""

    roles: Annotated[dict[RoleName, Task], MayBeEmpty] | None = Field(
        None,
        description="The settings of each role: `chief`, `worker`, `ps` or `evaluator`. Without this key, all "
        "replicas are workers.",
    )
    framework: Annotated[FrameworkName, AnyCase] | None = Field(
        None,
        description="The framework whose variables, such as TF_CONFIG, the replicas get. Default with several "
        "replicas: `tensorflow`.",
    )
    success: Annotated[Success, AnyCase] | None = Field(
        None,
        description="With `lead`, the job ends when its lead (the chief, or else the first worker) exits. That is"
        " the default with a chief. With `all`, every worker must finish.",
    )
    tensorboard: TensorBoard | None = Field(None, description="Serve TensorBoard while the job runs.")
    queue: Word | None = Field(None, description="The queue to submit to. Default: the profile's.")
    kerberos: Kerberos | None = Field(
        None, description="The Kerberos principal that the job runs as on YARN. Default: the profile's."
    )
    timeout: Duration | None = Field(
        None, description="The longest that each attempt may take, including its time in the queue."
    )
    start_timeout: Duration | None = Field(
        None, description="The attempt fails if its replicas have not all started within this time. Default: 1h."
    )
    retries: Annotated[Count, at_most(100)] | None = Field(
        None, description="How many times a failed attempt is submitted again. Default: 0."
    )
    restarts: Restarts | None = Field(
        None,
        description="How many times the commands start again after a failure, in the same containers. Unlike "
        "`retries`, this needs no waiting client.",
    )
    stop_grace: Duration | None = Field(
        None,
        description="The time that a command gets to save and exit, between SIGTERM and SIGKILL. It applies on "
        "`stop`, before `timeout`, and when another replica fails.",
    )
    idle_timeout: Duration | None = Field(
        None,
        description="Treat the step as hung, and stop it, if no replica writes output or changes an artifact for "
        "this long.",
    )
    agent: Switch | None = Field(
        None,
        description="`true` runs even a plain job with one replica under the agent, yarnsubmit's helper in the "
        "container. The usage figures in `status`, and `stack`, need it.",
    )
    outputs: tuple[Key, ...] | None = Field(
        None,
        description="The names of small results, such as a loss. The lead (the chief, or else the first worker) "
        "writes them to the file `$YARNSUBMIT_OUTPUT`, as `KEY=VALUE` lines.",
    )
    artifacts: tuple[Artifact, ...] | None = Field(
        None,
        description="Files and folders to keep from the working directory of the lead (the chief, or else the "
        "first worker). A step's list is added to the job's.",
    )
    save_every: Duration | None = Field(
        None, description="How often artifacts are saved while the job runs. Default: 1m."
    )
    overrides: Overrides | None = Field(
        None, description="Native YARN or Kubernetes settings, for anything that has no key of its own."
    )


class JobStep(Stage):
    """One step. It inherits the job's keys."""

    name: Key = Field(description="Later steps read its outputs as `${{ steps.NAME.OUTPUT }}`.")
    skip: Switch = Field(False, description="`true` leaves the step out. The value may come from a parameter.")


class Job(Stage):
    """A yarnsubmit job file."""

    version: Count = Field(JOB_VERSION, description="The version of this format.")
    extends: Word | None = Field(None, description="Another job file, whose keys this one starts from.")
    name: Annotated[Word, matching(r".{1,200}", "a name of at most 200 characters")] = Field(
        description="Each run is named after it."
    )
    description: Text = Field("", description="Shown in the cluster's own view of the job.")
    params: Annotated[dict[Key, Text], MayBeEmpty] = Field(
        {},
        description="Parameters and their defaults. `${{ params.NAME }}` inserts a value, and `--set NAME=VALUE` "
        "changes it.",
    )
    steps: tuple[JobStep, ...] | None = Field(
        None, description="The steps of the job. Each starts when the one before it has succeeded."
    )
