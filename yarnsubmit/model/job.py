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

    cpus: Cores | None = Field(None, description="Cores. Default: 1.")
    memory: Size | None = Field(None, description="As `4Gi`, `4G` or `4096` (MiB), which are the same. Default: 2Gi.")
    gpus: Gpus | None = Field(None, description="Whole GPUs. Default: 0.")
    shm: Size | None = Field(None, description="The size of `/dev/shm` in a container.")
    extra: Annotated[dict[Word, Count], MayBeEmpty] = Field({}, description="Other resource types, by name.")


class Code(StrictModel):
    """A folder, or a git repository. A single value is the folder."""

    model_config = ConfigDict(json_schema_extra=with_short_form({"type": ["string"]}))

    folder: Word | None = Field(None, description="Relative to the job file.")
    git: Word | None = Field(None, description="A repository's URL, or its path relative to the job file.")
    ref: Word | None = Field(None, description="A branch, tag or commit. Default: the repository's HEAD.")
    into: RelativePath | None = Field(None, description="Put the code in this subfolder of the working directory.")
    ignore: Word | None = Field(None, description="Leave out what files of this name list, as in `.gitignore`.")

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
    size: Size | None = Field(None, description="Makes a volume for this run, which lasts until `delete` or `prune`.")
    storage_class: Word | None = Field(None, alias="class", description="Its storage class on Kubernetes.")
    access: Access | None = Field(None, description="Its access mode on Kubernetes.")

    @classmethod
    def long_form(cls, scalar: Any) -> Any:
        path, _, mode = word(scalar).rpartition(":")
        return {"path": path, "read_only": mode.lower() == "ro"} if mode.lower() in ("ro", "rw") else {"path": scalar}


class TensorBoard(StrictModel):
    """A TensorBoard beside the job. A single value is `true` or `false`."""

    model_config = ConfigDict(json_schema_extra=with_short_form({"type": ["boolean", "string"]}))

    enabled: Switch = Field(True, description="`false` leaves it out.")
    logdir: Word = Field("/training_logs", description="A path on a volume, a URL, or else a temporary folder.")
    image: Image | None = Field(None, description="Default: the lead's image.")
    resources: Resources = Field(default_factory=Resources, description="Default: 1 core and 1Gi.")

    @classmethod
    def long_form(cls, scalar: Any) -> Any:
        return {"enabled": scalar}


class Artifact(StrictModel):
    """A file or folder that outlives the container. A single value is its path."""

    model_config = ConfigDict(json_schema_extra=with_short_form({"type": ["string"]}))

    path: Annotated[Word, AfterValidator(_artifact_path)] = Field(description="Relative to the working directory.")
    save_every: Duration | None = Field(None, description="Default: the step's.")
    publish: Word | None = Field(
        None, description="A new folder that gets a copy after a success: an `hdfs://` URL, or `VOLUME:PATH`."
    )
    overwrite: Switch = Field(False, description="Replace that folder, with all that is in it, if it exists.")

    @classmethod
    def long_form(cls, scalar: Any) -> Any:
        return {"path": scalar}


class Restarts(StrictModel):
    """Recovers a step inside its attempt, with no client. A single value is the limit, and `0` turns recovery off."""

    model_config = ConfigDict(json_schema_extra=with_short_form({"type": ["integer", "string"]}))

    limit: Annotated[Count, at_most(MAX_RESTARTS)] = Field(
        description="How often the commands start again after a crash, a memory kill or a hang."
    )
    delay: Delay = Field(5, description="The pause before they start again. It may be `0s`. Default: 5s.")
    never_on: tuple[Annotated[Count, AfterValidator(_failing_exit_code)], ...] = Field(
        (), description="Exit codes after which the step fails without a restart."
    )
    max_losses: Annotated[Count, at_most(MAX_RESTARTS)] = Field(
        10, description="How often they start again after the cluster has lost a container. Default: 10."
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
        None, description="A `requirements.txt`, a `uv.lock` or a list. The packages are installed here, and shipped."
    )
    command: Command | None = Field(None, description="A string goes to `sh -c`; a list is the exact argv.")
    args: tuple[Text, ...] | None = Field(
        None, description="Arguments for the image's ENTRYPOINT, or further words for a list `command`."
    )
    env: Annotated[dict[EnvName, Text], MayBeEmpty] = Field({}, description="Variables. Values arrive as typed.")
    secrets: Annotated[dict[EnvName, Word], MayBeEmpty] | None = Field(
        None, description="A variable's name to the name of a secret in the profile."
    )
    workdir: Word | None = Field(None, description="Where the command starts: absolute, or relative to the code.")
    resources: Resources = Field(default_factory=Resources, description="What one replica gets.")
    replicas: Annotated[Count, at_most(MAX_REPLICAS)] | None = Field(None, description="Default: 1.")
    code: Code | None = Field(None, description="Each replica starts in a writable copy of it.")
    files: Annotated[dict[RelativePath, Word], MayBeEmpty] | None = Field(
        None, description="Files or folders, local or `hdfs://`, by the name they get in the working directory."
    )
    volumes: Annotated[dict[Word, Volume], MayBeEmpty] = Field({}, description="The profile says what each name is.")
    nodes: Annotated[dict[Word, Word], MayBeEmpty] | None = Field(None, description="Labels that a node must have.")
    hadoop: Switch | None = Field(None, description="Set up the class path and library path that libhdfs needs.")


class Stage(Task):
    """The keys of replicas that start and end together."""

    roles: Annotated[dict[RoleName, Task], MayBeEmpty] | None = Field(
        None, description="`chief`, `worker`, `ps`, `evaluator`. Without it, the task is the role `worker`."
    )
    framework: Annotated[FrameworkName, AnyCase] | None = Field(
        None, description="Whose variables replicas get. Default with several replicas: `tensorflow`."
    )
    success: Annotated[Success, AnyCase] | None = Field(
        None, description="`lead`: the lead's exit ends the job (default with a chief). `all`: every worker's."
    )
    tensorboard: TensorBoard | None = Field(None, description="Serve TensorBoard while the job runs.")
    queue: Word | None = Field(None, description="Default: the profile's.")
    kerberos: Kerberos | None = Field(None, description="The service's principal. Default: the profile's.")
    timeout: Duration | None = Field(None, description="For each attempt, time in the queue included.")
    start_timeout: Duration | None = Field(None, description="All replicas must start within it. Default: 1h.")
    retries: Annotated[Count, at_most(100)] | None = Field(None, description="Attempts after a failed one. Default: 0.")
    restarts: Restarts | None = Field(None, description="Start the commands again after a failure, with no client.")
    stop_grace: Duration | None = Field(
        None, description="The time between SIGTERM and SIGKILL: on `stop`, before `timeout`, and when a peer fails."
    )
    idle_timeout: Duration | None = Field(
        None, description="The step has hung if no replica writes output or changes an artifact for this long."
    )
    agent: Switch | None = Field(
        None, description="`true` puts even a plain job with one replica under the agent, for usage and `stack`."
    )
    outputs: tuple[Key, ...] | None = Field(
        None, description="Small values that the lead writes to the file `$YARNSUBMIT_OUTPUT`, as `KEY=VALUE` lines."
    )
    artifacts: tuple[Artifact, ...] | None = Field(
        None, description="Files and folders to keep, from the lead. A step's list is added to the job's."
    )
    save_every: Duration | None = Field(None, description="How often artifacts are saved while it runs. Default: 1m.")
    overrides: Overrides | None = Field(None, description="The escape hatch, for settings that have no key here.")


class JobStep(Stage):
    """One step. It inherits the job's keys."""

    name: Key = Field(description="Later steps read its outputs as `${{ steps.NAME.OUTPUT }}`.")
    skip: Switch = Field(False, description="Leave the step out. It may come from a parameter.")


class Job(Stage):
    """A yarnsubmit job file."""

    version: Count = Field(JOB_VERSION, description="The version of this format.")
    extends: Word | None = Field(None, description="Another job file, whose keys this one starts from.")
    name: Annotated[Word, matching(r".{1,200}", "a name of at most 200 characters")] = Field(
        description="Each run is named after it."
    )
    description: Text = Field("", description="Shown in the cluster's own view of the job.")
    params: Annotated[dict[Key, Text], MayBeEmpty] = Field({}, description="Defaults for `--set KEY=VALUE`.")
    steps: tuple[JobStep, ...] | None = Field(None, description="They run in this order, each after the one before.")
