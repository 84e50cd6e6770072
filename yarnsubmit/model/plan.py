"""A job and a profile, resolved into what targets need. The run record keeps it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal
from urllib.parse import quote

from yarnsubmit.model.base import Json, RecordModel
from yarnsubmit.model.frameworks import FRAMEWORKS, FrameworkName, Success
from yarnsubmit.model.packages import SUFFIX, Interpreter, Packages
from yarnsubmit.model.scalars import HIDDEN
from yarnsubmit.model.status import Replica, State

TENSORBOARD = "tensorboard"
TensorBoardMode = Literal["role", "beside_lead"]
VARIABLE_PREFIX = "_yarnsubmit_"  # of the shell variables that we add to a script
# This stands for a replica's own folder, whose path is known only on the node. The launch script fills it in.
REPLICA_FOLDER = "<replica-folder>"
# After the commands' grace period, the agent gets this long to end the attempt before the cluster kills it.
_SECONDS_TO_REPORT = 30
_SECONDS_TO_SAVE = 600
_OUTPUT_PLACEHOLDER = re.compile("\0([^\0.]+)\\.([^\0]+)\0")


def output_placeholder(step: str, output: str) -> str:
    """The text that stands for an output until its step has run. It is unique, because no user's text holds a NUL."""
    return f"\0{step}.{output}\0"


class Upload(RecordModel):
    """Something that must reach a replica before its command starts."""

    kind: Literal["folder", "git", "file", "packages", "remote"]
    source: str  # a path on the submitting machine, a URL without credentials, or an hdfs:// URL
    digest: str = ""  # of the content; empty for `remote`, and for `git` until it is fetched
    suffix: str = ""  # says how an archive is unpacked
    size: int = 0  # bytes, before compression
    ref: str | None = None
    commit: str | None = None
    ignore_file: str | None = None  # the path of the outermost file that `code.ignore` names
    is_hdfs_folder: bool = False  # YARN brings only files to a container, so the agent copies this

    @property
    def stored_name(self) -> str:
        placeholder = "<packages>" if self.kind == "packages" else "<git-commit>"
        return f"{self.digest or placeholder}{self.suffix}"

    def as_planned(self) -> Upload:
        """Return a copy without what is known only once the content has been read."""
        return self.model_copy(update={"digest": "", "size": 0, "commit": None})


class RunVolume(RecordModel):
    """A volume that is made for one run."""

    size: int  # MiB
    storage_class: str | None = None
    access: str | None = None
    run: str | None = None  # the run that owns it, if that is another run


class Mount(RecordModel):
    """A volume as one role sees it."""

    name: str
    path: str
    read_only: bool = False
    host_path: str | None = None
    claim: str | None = None
    made: RunVolume | None = None  # set if the volume is made for the run
    hdfs: str | None = None  # a folder that the agent copies; nothing is then mounted at `path`

    @property
    def copy_name(self) -> str:
        """The name of an HDFS volume's copy in the replica's folder."""
        return f"volume-{quote(self.name, safe='')}"

    def path_for(self, *, in_container: bool) -> str:
        """Where the command finds the volume."""
        if self.hdfs:
            return f"{REPLICA_FOLDER}/{self.copy_name}"
        return self.path if in_container else self.host_path or self.path

    def owned_by(self, run: str) -> Mount:
        """Return a copy with which another run can mount this volume of `run`."""
        if self.made is None:
            return self
        return self.model_copy(update={"made": self.made.model_copy(update={"run": run})})


class Destination(RecordModel):
    """The folder in which an artifact is published."""

    name: str  # as it was written
    location: str  # an hdfs:// URL, or a path in `volume`
    volume: Mount | None = None  # as the lead's agent sees it
    overwrite: bool = False


class Artifact(RecordModel):
    path: str
    save_every: int
    publish: Destination | None = None
    optional: bool = False  # a later step may still write it


class ArtifactSource(RecordModel):
    """Another run, whose artifacts are read."""

    run: str
    discarded: tuple[int, ...] = ()


class ArtifactHistory(RecordModel):
    """What an attempt needs to know of the attempts before it."""

    attempt: int = 1
    owner: str = ""  # a random value that marks what this run has published
    discarded: tuple[int, ...] = ()  # the attempts whose saves no longer count, because a rerun has started afresh
    resumed_from: ArtifactSource | None = None  # the first step copies that run's saves

    def for_next(self, attempt: int, *, is_first_step: bool) -> ArtifactHistory:
        source = self.resumed_from if is_first_step else None
        return self.model_copy(update={"attempt": attempt, "resumed_from": source})


class RestartPolicy(RecordModel):
    limit: int
    delay: int
    never_on: tuple[int, ...]
    max_losses: int


class Request(RecordModel):
    """The resources of one replica. Sizes are in MiB."""

    cpus: float = 1
    memory: int = 2048
    gpus: int = 0
    shm: int | None = None
    extra: dict[str, int] = {}

    def plus(self, *, cpus: float, memory: int) -> Request:
        return self.model_copy(update={"cpus": self.cpus + cpus, "memory": self.memory + memory})


class Placement(RecordModel):
    """What a role's `nodes` are translated to on a cluster that has no node labels like those of Kubernetes."""

    partition: str | None = None
    attributes: dict[str, str] = {}
    one_per_node: bool = False


class Role(RecordModel):
    """A group of identical replicas."""

    name: str
    replicas: int = 1
    image: str | None = None
    script: str | None = None  # for `sh -c`
    argv: tuple[str, ...] | None = None
    args: tuple[str, ...] = ()  # for the image's ENTRYPOINT, when there is neither of the above
    env: dict[str, str] = {}
    secrets: dict[str, str] = {}  # for each variable, where the target finds its value
    workdir: str | None = None
    request: Request = Request.model_construct()
    mounts: tuple[Mount, ...] = ()
    nodes: dict[str, str] = {}
    placement: Placement | None = None
    code: Upload | None = None
    code_folder: str | None = None
    environment: Upload | None = None
    environment_folder: str | None = None  # an environment that every node has, in place of an upload
    python: Interpreter | None = None  # what `python` means in the command
    packages: Packages | None = None
    files: dict[str, Upload] = {}
    hadoop: bool = False
    logdir: str | None = None  # TensorBoard's folder as this role sees it; None if that folder cannot be made

    @property
    def uses_entrypoint(self) -> bool:
        return self.script is None and self.argv is None

    @property
    def package_archive(self) -> Upload | None:
        if (packages := self.packages) is None:
            return None
        return Upload(kind="packages", source="packages", digest=packages.digest, suffix=SUFFIX, size=packages.size)

    @property
    def uploads(self) -> list[Upload]:
        uploads = (self.code, self.environment, self.package_archive, *self.files.values())
        return [upload for upload in uploads if upload]

    def with_python(self, python: Interpreter) -> Role:
        return self.model_copy(update={"python": python})

    def with_packages(self, packages: Packages) -> Role:
        return self.model_copy(update={"packages": packages})

    @property
    def hdfs_folders(self) -> dict[str, str]:
        """The folders that the agent copies from HDFS, by the name of each copy in the replica's folder."""
        files = {f"file-{n}": file.source for n, file in enumerate(self.files.values()) if file.is_hdfs_folder}
        return files | {mount.copy_name: mount.hdfs for mount in self.mounts if mount.hdfs}

    def with_files(self, files: dict[str, Upload]) -> Role:
        return self.model_copy(update={"files": files})

    def with_logdir(self, logdir: str | None) -> Role:
        return self.model_copy(update={"logdir": logdir})

    def with_request(self, request: Request) -> Role:
        return self.model_copy(update={"request": request})

    def with_mounts(self, mounts: Iterable[Mount]) -> Role:
        return self.model_copy(update={"mounts": tuple(mounts)})

    def with_outputs(self, value_of: Callable[[str, str], str]) -> Role:
        """See `Step.with_outputs`."""

        def fill(text: str) -> str:
            return _OUTPUT_PLACEHOLDER.sub(lambda found: value_of(found[1], found[2]), text)

        def fill_script(script: str) -> str:
            # Planning has put each placeholder of a script in single quotes, so only that character needs escaping.
            return _OUTPUT_PLACEHOLDER.sub(lambda found: value_of(found[1], found[2]).replace("'", "'\"'\"'"), script)

        def fill_word(word: str) -> str:
            # A shell's script that uses an output starts by assigning it to one of our variables.
            return fill_script(word) if word.startswith(f"{VARIABLE_PREFIX}1=") else fill(word)

        update = {
            "script": self.script and fill_script(self.script),
            "argv": self.argv and tuple(map(fill_word, self.argv)),
            "args": tuple(map(fill_word, self.args)),
            "env": {name: fill(value) for name, value in self.env.items()},
            "workdir": self.workdir and fill(self.workdir),
            "logdir": self.logdir and fill(self.logdir),
        }
        return self.model_copy(update=update)


class Step(RecordModel):
    """Replicas that start and end together. The first role is the lead's."""

    name: str = ""
    roles: tuple[Role, ...]
    framework: FrameworkName | None = None
    success: Success = "all"
    tensorboard: TensorBoardMode | None = None
    queue: str | None = None
    queue_places: bool = False  # the queue stands for a label in `nodes`
    principal: str | None = None
    keytab: str | None = None
    docker_client_config: str | None = None
    timeout: int | None = None
    start_timeout: int | None = None
    retries: int = 0
    restarts: RestartPolicy | None = None
    stop_grace: int | None = None
    idle_timeout: int | None = None
    agent: bool = False  # the job asks for the agent, whether or not anything else needs it
    outputs: tuple[str, ...] = ()
    artifacts: tuple[Artifact, ...] = ()
    restores: bool = False  # it gets the artifacts of an earlier step, or of another run
    views: ArtifactSource | None = None  # its TensorBoard shows that run's artifacts
    # `Run.step` fills in these two for each attempt.
    history: ArtifactHistory | None = None
    failures: int = 0  # how often the step has failed in this submission
    overrides: Json = {}
    # The profile's values that only one target understands. It is None in a plan that was recorded without them.
    target_settings: Json | None = None

    def with_outputs(self, value_of: Callable[[str, str], str]) -> Step:
        """Fill in the outputs of earlier steps. `value_of` is given the name of a step and the name of its output."""
        return self.with_roles(role.with_outputs(value_of) for role in self.roles)

    def with_roles(self, roles: Iterable[Role]) -> Step:
        return self.model_copy(update={"roles": tuple(roles)})

    def with_tensorboard(self, mode: TensorBoardMode, roles: Iterable[Role]) -> Step:
        return self.model_copy(update={"tensorboard": mode, "roles": tuple(roles)})

    def role(self, name: str) -> Role | None:
        return next((role for role in self.roles if role.name == name), None)

    @property
    def has_artifact_storage(self) -> bool:
        return bool(self.artifacts) or self.restores

    @property
    def destinations(self) -> list[Destination]:
        return list(dict.fromkeys(artifact.publish for artifact in self.artifacts if artifact.publish))

    @property
    def publish_mounts(self) -> list[Mount]:
        """The volumes that the lead needs in order to publish."""
        return list(dict.fromkeys(each.volume for each in self.destinations if each.volume))

    @property
    def asks_for_agent(self) -> bool:
        """Whether it has a key that is there only to have the agent watch over the command."""
        return bool(self.agent or self.restarts or self.stop_grace or self.idle_timeout)

    @property
    def needs_agent(self) -> bool:
        if self.asks_for_agent or self.has_artifact_storage or any(role.hdfs_folders for role in self.roles):
            return True
        if self.framework and FRAMEWORKS[self.framework].always_needs_agent:
            return True
        return sum(role.replicas for role in self.roles) > 1 or bool(self.outputs) or self.tensorboard is not None

    @property
    def max_replacements(self) -> int:
        """How many containers the cluster replaces before it gives up. One loss may take several of them at once."""
        return self.restarts.limit + self.restarts.max_losses + len(self.replicas()) if self.restarts else 0

    @property
    def seconds_after_grace(self) -> int:
        """How long the agent may take to save and to report, once the commands have ended."""
        return _SECONDS_TO_SAVE if self.has_artifact_storage else _SECONDS_TO_REPORT

    @property
    def agent_timeout(self) -> int | None:
        """The timeout, if the agent enforces it. The cluster's kill would give no grace, and look like a lost node."""
        return self.timeout if self.stop_grace or self.restarts else None

    @property
    def cluster_timeout(self) -> int | None:
        """When the cluster kills the attempt."""
        return self.agent_timeout + self.seconds_after_grace if self.agent_timeout else self.timeout

    def replicas(self, state: State = "pending") -> tuple[Replica, ...]:
        """Every replica of the step, all in this state. The lead comes first."""
        return tuple(
            Replica(name=f"{role.name}-{index}", role=role.name, index=index, state=state)
            for role in self.roles
            for index in range(role.replicas)
        )

    def with_target_settings(self, settings: Json) -> Step:
        return self.model_copy(update={"target_settings": settings})


class Checkout(RecordModel):
    """The state of a code folder that lies in a git repository."""

    commit: str
    uncommitted_changes: bool


class Source(RecordModel):
    """What a plan was made from. It is enough to plan the job again without any of the user's files."""

    # As YAML: merged with the files that it extends, with its references, and without logins. None if it is too large.
    job: str | None = None
    other_folders: dict[str, str] = {}  # see `Document`
    settings: dict[str, str] = {}  # the values of `--set`
    params: dict[str, str] = {}
    secret_params: tuple[str, ...] = ()  # the names of those that are never shown
    uploads: dict[str, Upload] = {}  # see `Sources.found`
    requirements: dict[str, str] = {}  # see `PythonPlanner.digests`
    checkouts: dict[str, Checkout] = {}  # by the path of the folder
    submitter: str | None = None
    copied_from: str | None = None  # the run that `submit --from` has named


class Plan(RecordModel):
    """Everything that one run does."""

    name: str  # the name of the run
    job: str
    run_id: str
    description: str = ""
    content: str = ""  # a hash of the job, its parameters and its code
    steps: tuple[Step, ...]
    source: Source | None = None
    sweep: str | None = None  # the id of the sweep that it belongs to

    @property
    def visible_params(self) -> dict[str, str] | None:
        if (source := self.source) is None:
            return None
        return {name: HIDDEN if name in source.secret_params else value for name, value in source.params.items()}

    def in_sweep(self, sweep: str) -> Plan:
        return self.model_copy(update={"sweep": sweep})

    def roles(self) -> Iterator[tuple[Step, Role]]:
        return ((step, role) for step in self.steps for role in step.roles)

    @property
    def step_names(self) -> list[str]:
        """It is empty for a job without `steps`."""
        return [step.name for step in self.steps if step.name]

    @property
    def has_artifact_storage(self) -> bool:
        return any(step.has_artifact_storage for step in self.steps)

    @property
    def needs_agent(self) -> bool:
        return any(step.needs_agent for step in self.steps)

    @property
    def needs_client(self) -> bool:
        """Whether a client must stay, to start a later step or a retry."""
        return len(self.steps) > 1 or any(step.retries for step in self.steps)

    def with_placeholders(self) -> Plan:
        """Return a copy in which outputs read `<steps.STEP.NAME>`, to show and check before any step has run."""
        return self.with_steps(step.with_outputs(lambda step, name: f"<steps.{step}.{name}>") for step in self.steps)

    def with_steps(self, steps: Iterable[Step]) -> Plan:
        return self.model_copy(update={"steps": tuple(steps)})

    def map_roles(self, change: Callable[[Role], Role]) -> Plan:
        return self.with_steps(step.with_roles(map(change, step.roles)) for step in self.steps)

    def with_name(self, name: str) -> Plan:
        return self.model_copy(update={"name": name})

    @property
    def uploads(self) -> list[Upload]:
        """The uploads that are sent from the submitting machine, without repeats."""
        uploads = (upload for _, role in self.roles() for upload in role.uploads)
        return list(dict.fromkeys(upload for upload in uploads if upload.kind != "remote"))


class YarnfilePlan(Plan):
    """A native Yarnfile, which is sent as it is. Its one step only lists the components."""

    yarnfile: Json

    @property
    def needs_agent(self) -> bool:
        return False
