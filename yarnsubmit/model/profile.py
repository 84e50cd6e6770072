"""The profile file: where to run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, ClassVar, NamedTuple

from pydantic import Field

from yarnsubmit.model.base import StrictModel
from yarnsubmit.model.fields import (
    EnvName,
    Image,
    Key,
    MayBeEmpty,
    Text,
    Word,
    matching,
)

PROFILE_VERSION = 1

HdfsPath = Annotated[Word, matching(r"(hdfs://[^/]*)?/.+", "an absolute path or an hdfs:// URL")]
Label = Annotated[Word, matching(r"[^=\s]+=\S*", "a label, as gpu_node=true")]
Provided = Annotated[
    Word,
    matching(
        r"[A-Za-z0-9][\w.-]*(\[[\w, -]+\])?( ?(==|[<>!~]=|[<>]) ?[0-9][\w.*+!]*(,(?=.))?)*",
        "a package and its version, as tensorflow==2.20.0",
    ),
]


class Kerberos(StrictModel):
    """The principal that a service's application master logs in as."""

    principal: Annotated[
        Word, matching(r"[^/@\s]+/[^/@\s]+(@[^/@\s]+)?", "a principal with a host part; write user/_HOST@REALM")
    ] = Field(
        description="The principal, in the form `user/_HOST@REALM`. YARN cannot report on a service whose "
        "principal has no host."
    )
    keytab: Annotated[
        Word, matching(r"(file:|hdfs:)/.+", "a keytab's URL: file:///PATH (on every node) or hdfs:///PATH")
    ] = Field(description="`file:///PATH`, present on every node, or `hdfs:///PATH`.")


class VolumeSource(StrictModel):
    """What a volume's name stands for."""

    host_path: Word | None = Field(None, description="A folder that every node has.")
    hdfs: HdfsPath | None = Field(
        None, description="YARN: a folder on HDFS. It is read-only, and is copied to each replica before its command."
    )
    claim: Word | None = Field(None, description="Kubernetes: a PersistentVolumeClaim. Default: the one of this name.")
    description: Text = Field("", description="What the volume holds. Shown by `volume list`.")
    owner: Text = Field("", description="Whom to ask about the volume. Shown by `volume list`.")


class SecretSource(StrictModel):
    """Where a secret's value is kept. Line breaks at the end of a file are no part of it."""

    hdfs: HdfsPath | None = Field(None, description="YARN: a file on HDFS that only its owner can read.")
    file: Word | None = Field(None, description="Local: a file on this machine.")
    secret: Word | None = Field(None, description="Kubernetes: a Secret.")
    key: Word | None = Field(None, description="Kubernetes: the key in that Secret.")


class Scratch(StrictModel):
    """Where volumes are made."""

    host_path: Word | None = Field(None, description="YARN and local: a folder that all nodes share.")
    storage_class: Word | None = Field(
        None, description="Kubernetes: the storage class of new volumes. Default: the cluster's default class."
    )


class Python(StrictModel):
    """The Python of the nodes or the image, over which a job's `requirements` are layered."""

    path: Annotated[Word, matching(r"/.+|[^-/~=][^/=]*", "an absolute path, or a program's name")] = Field(
        "python3", description="The Python interpreter on the nodes, or in the image. Default: `python3`."
    )
    version: Annotated[Word, matching(r"3\.[0-9]{1,2}", "a minor version such as 3.11")] | None = Field(
        None,
        description="Its version, such as `3.11`. A job fails if it finds another. Default: that of the Python "
        "that runs yarnsubmit.",
    )
    platform: Annotated[Word, matching(r"\w[\w-]*", "a platform such as x86_64-manylinux_2_17")] | None = Field(
        None,
        description="The platform to choose wheels for, such as `x86_64-manylinux_2_17`. Default: that of the "
        "machine that submits the job.",
    )
    provided: tuple[Provided, ...] = Field(
        (),
        description="Packages that the nodes already have, such as `tensorflow==2.20.0`. They are never sent with"
        " a job.",
    )


class NodeRule(StrictModel):
    """What a node label of a job file stands for."""

    partition: Word | None = Field(None, description="YARN: a node partition. Needs `placement_constraints`.")
    attribute: Label | None = Field(
        None, description="YARN 3.4: a node attribute, such as `disk=ssd`. Needs `placement_constraints`."
    )
    queue: Word | None = Field(None, description="YARN: a queue whose containers land on such nodes.")
    tolerations: tuple[Word, ...] = Field((), description="Kubernetes: the keys of taints that such nodes have.")


class JobDefaults(NamedTuple):
    """The values that a profile gives to a job that does not set them."""

    queue: str | None = None
    kerberos: Kerberos | None = None
    image: str | None = None


class ProfileProblem(NamedTuple):
    key: str
    message: str
    code: str


class Profile(StrictModel):
    """The keys that every target has. Each target's profile.py adds its own in a subclass."""

    target: Word = Field(description="The kind of cluster.")
    env: Annotated[dict[EnvName, Text], MayBeEmpty] = Field(
        {}, description="Environment variables for every job. A job's own `env` overrides them."
    )
    site: Annotated[dict[Key, Text], MayBeEmpty] = Field(
        {}, description="Values that differ between clusters. A job file reads them as `${{ site.NAME }}`."
    )
    volumes: Annotated[dict[Word, VolumeSource], MayBeEmpty] = Field(
        {}, description="The volumes that jobs can mount, by name."
    )
    secrets: Annotated[dict[Word, SecretSource], MayBeEmpty] = Field(
        {}, description="Where each secret that jobs can use is kept, by name."
    )
    scratch: Scratch | None = Field(None, description="Where volumes are made, for a run or by `volume create`.")
    python: Python = Field(default_factory=Python, description="The Python of the nodes or the image.")

    # For `volumes`, `secrets`, `scratch` and `nodes`: the combinations of keys that an entry may have on this target.
    entry_keys: ClassVar[Mapping[str, Sequence[tuple[str, ...]]]] = {}
    is_this_machine: ClassVar[bool] = False  # jobs run on the machine that submits them
    has_claims: ClassVar[bool] = False  # a volume that the profile does not list is the claim of that name

    @property
    def defaults(self) -> JobDefaults:
        return JobDefaults()

    @property
    def runs_only_processes(self) -> bool:
        """True if a job's `image` must give way to its `environment`."""
        return False

    def uses_container(self, image: str | None) -> bool:
        """Whether a role with this `image` runs in a container."""
        return False

    def problems(self) -> list[ProfileProblem]:
        """The keys that contradict each other."""
        return []

    def with_absolute_paths(self, absolute: Callable[[str | None], str | None]) -> Profile:
        """Return a copy in which `absolute` has been applied to every path on this machine."""
        return self


class ClusterProfile(Profile):
    """The further keys of a target that has nodes and queues."""

    helper_image: Image | None = Field(
        None,
        description="An image with Python 3, for the helper jobs of `volume cp` and similar commands. On YARN the"
        " default is a plain process.",
    )
    queue: Word | None = Field(None, description="The queue for jobs that do not name one.")
    nodes: Annotated[dict[Label, NodeRule], MayBeEmpty] = Field(
        {}, description="How to find the nodes for each label that jobs ask for, such as `gpu_node=true`."
    )
