"""Plans one role: applies what it inherits, fills in its references, and looks up its volumes and secrets."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, TypeVar

from yarnsubmit.loading.references import Names, Pieces, joined, prefixed
from yarnsubmit.loading.report import Report
from yarnsubmit.model.job import Resources, Task
from yarnsubmit.model.plan import VARIABLE_PREFIX, Mount, Request, Role, Upload
from yarnsubmit.model.profile import Profile, SecretSource
from yarnsubmit.model.scalars import quoted
from yarnsubmit.planning import exposed_secrets, unexpanded
from yarnsubmit.planning.commands import fill_text, plan_command, split
from yarnsubmit.planning.packages.roles import PythonPlanner
from yarnsubmit.planning.sources import Sources
from yarnsubmit.planning.volumes import Volumes, warn_of_mount_paths

T = TypeVar("T", bound=Task)

# Planning a file or a volume takes about five times as long as a word, so it counts as that many toward the limit.
_VALUES_PER_ENTRY = 5
_RESERVED_VARIABLES = frozenset(f"YARNSUBMIT_{name}" for name in ("RUN_ID", "ROLE", "INDEX", "OUTPUT", "LOGDIR"))
_REPLACED_VARIABLES = ("YARNSUBMIT_ATTEMPT", "YARNSUBMIT_RESTART")  # not an error, so that older job files still run
# The clusters' names for the resources that have a key of their own in a job file.
_RESOURCE_KEYS = {
    "yarn.io/gpu": "gpus",
    "nvidia.com/gpu": "gpus",
    "memory-mb": "memory",
    "memory": "memory",
    "vcores": "cpus",
    "cpu": "cpus",
}


def inherit(outer: Task, inner: T) -> T:
    """Return `inner` with the settings that it does not have taken from `outer`."""
    inherited = (outer.model_fields_set & type(inner).model_fields.keys()) - inner.model_fields_set
    update: dict[str, Any] = {key: getattr(outer, key) for key in inherited}
    update["env"] = outer.env | inner.env
    update["volumes"] = outer.volumes | inner.volumes
    resources = _written_values(inner.resources)
    if outer.resources.extra:
        resources["extra"] = outer.resources.extra | inner.resources.extra
    update["resources"] = outer.resources.model_copy(update=resources)
    return inner.model_copy(update=update)


def resource_request(resources: Resources, report: Report, **defaults: Any) -> Request:
    for name in resources.extra.keys() & _RESOURCE_KEYS.keys():
        message = f"write {name} as resources.{_RESOURCE_KEYS[name]}"
        report.error(("resources", "extra", name), message, "bad-value", at_key=True)
    return Request(**(defaults | _written_values(resources)))


def _written_values(resources: Resources) -> dict[str, Any]:
    return {key: getattr(resources, key) for key in resources.model_fields_set}


@dataclass(frozen=True)
class RolePlanner:
    profile: Profile | None  # without one, only the job file itself is checked
    names: Names
    sources: Sources
    volumes: Volumes
    python: PythonPlanner
    is_complete: bool  # False if invalid keys were left out of the job, which must not be reported as missing too

    def plan(self, name: str, task: Task, report: Report) -> Role:
        self._count_entries(task, report)
        image, environment = self._runtime(task, report)
        mounts = self.volumes.mounts(task, report)
        names = self.names_for(task, mounts)
        warn_of_mount_paths(task, mounts, report, in_container=self.in_container(task))

        command = plan_command(task, names, report)
        if not task.command and not task.image and self.is_complete:
            report.error(("args",), f"the {name} has nothing to run; give a `command`, or an `image`", "no-command")
        env = self._env(task, names, report)
        unexpanded.check_env(env, report)
        workdir = None
        if task.workdir:
            workdir = fill_text(task.workdir, ("workdir",), names, report)
            unexpanded.check_workdir(workdir, env, report)
        python, packages = self.python.plan(
            task, report, in_container=self.in_container(task), has_environment=bool(environment)
        )
        return Role(
            name=name,
            replicas=1 if task.replicas is None else task.replicas,
            image=image,
            script=command.script,
            argv=command.argv,
            args=command.args,
            env=env,
            secrets=self._secrets(task, report),
            workdir=workdir,
            request=resource_request(task.resources, report),
            mounts=mounts,
            nodes=task.nodes or {},
            code=self.sources.code(task.code, report) if task.code else None,
            code_folder=task.code.into if task.code else None,
            environment=self.sources.environment(environment, report) if environment else None,
            environment_folder=self.sources.environment_folder(environment) if environment else None,
            python=python,
            packages=packages,
            files=self._files(task, report),
            hadoop=bool(task.hadoop),
        )

    @property
    def runs_only_processes(self) -> bool:
        return self.profile is not None and self.profile.runs_only_processes

    def in_container(self, task: Task) -> bool:
        return self.profile.uses_container(task.image) if self.profile else bool(task.image)

    def names_for(self, task: Task, mounts: tuple[Mount, ...]) -> Names:
        """The names that this role's references can use, which include the paths of its volumes."""
        if not mounts:
            return self.names.without({"volumes": "list the volume under `volumes`"})
        in_container = self.in_container(task)
        paths = {mount.name: mount.path_for(in_container=in_container) for mount in mounts}
        return self.names.with_values(prefixed("volumes", paths))

    def _count_entries(self, task: Task, report: Report) -> None:
        groups = (task.files, task.volumes, task.nodes, task.secrets, task.resources.extra)
        entries = sum(len(group) for group in groups if group)
        self.names.size.add(_VALUES_PER_ENTRY * entries, 0, (), report)

    def _runtime(self, task: Task, report: Report) -> tuple[str | None, str | None]:
        """Return the image and the packed environment that take effect."""
        if self.in_container(task):
            if task.image:
                return task.image, None
            default_image = self.profile.defaults.image if self.profile else None
            return default_image, task.environment
        if task.image and self.runs_only_processes:
            if task.environment:
                return None, task.environment
            message = "the profile has `runtime: process`, so the image cannot run; add an `environment` to use instead"
            report.error(("image",), message, "no-docker")
        return task.image, task.environment

    def _files(self, task: Task, report: Report) -> dict[str, Upload]:
        sources = task.files or {}
        uploads = {}
        for name, source in sources.items():
            if any(str(folder) in sources for folder in PurePosixPath(name).parents):
                message = f"{quoted(name)} lies inside another of the files"
                report.error(("files", name), message, "bad-value", at_key=True)
            if upload := self.sources.file(source, ("files", name), report):
                uploads[name] = upload
        return uploads

    def _env(self, task: Task, names: Names, report: Report) -> dict[str, str]:
        """The profile's variables and the role's own. The role's variables and secrets take precedence."""
        secrets = task.secrets or {}
        profile_env = self.profile.env if self.profile else {}
        values: dict[str, Pieces] = {name: [value] for name, value in profile_env.items() if name not in secrets}
        values |= {name: split(template, ("env", name), names, report) for name, template in task.env.items()}
        env = {}
        for name, pieces in values.items():
            env[name] = joined(pieces)
            exposed_secrets.check_variable(name, pieces, report)
            if name in secrets:
                report.error(("secrets", name), f"{name} is in both env and secrets", "repeated-key", at_key=True)
        for group, variables in (("env", env), ("secrets", secrets)):
            for name in variables:
                if name in _RESERVED_VARIABLES or name.startswith(VARIABLE_PREFIX):
                    report.error((group, name), f"yarnsubmit sets {name} itself", "reserved-variable", at_key=True)
                elif name in _REPLACED_VARIABLES:
                    message = f"yarnsubmit sets {name} itself; use another name for your value"
                    report.warning((group, name), message, "reserved-variable", at_key=True)
        return env

    def _secrets(self, task: Task, report: Report) -> dict[str, str]:
        """For each variable, where the target finds its value."""
        known = self.profile.secrets if self.profile else {}
        locations = {}
        for variable, name in (task.secrets or {}).items():
            locations[variable] = _location(known[name]) if name in known else "/unknown"
            if self.profile and name not in known:
                # The message does not repeat the name, because people paste the secret itself here.
                listed = ", ".join(sorted(known)) or "none"
                message = f"secrets.{variable} must name one of the profile's secrets (it has: {listed})"
                report.error(("secrets", variable), message, "unknown-secret")
        return locations


def _location(source: SecretSource) -> str:
    return source.hdfs or source.file or f"{source.secret}/{source.key}"
