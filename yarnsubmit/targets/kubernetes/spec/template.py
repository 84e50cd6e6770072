"""Renders one role as a pod template."""

from __future__ import annotations

from dataclasses import dataclass

from yarnsubmit.clients.kubernetes.mesh import NO_MESH
from yarnsubmit.clients.kubernetes.rotation import MARKER
from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import TENSORBOARD, Mount, Plan, Role, Step, Upload
from yarnsubmit.planning.launch import AGENT, identity, inputs, is_shell_variable, launch_script
from yarnsubmit.targets.kubernetes import names
from yarnsubmit.targets.kubernetes.spec import overrides, packages, pods, preemption
from yarnsubmit.targets.kubernetes.spec.settings import StepSettings
from yarnsubmit.targets.kubernetes.spec.uploads import Uploads, without_packages

OUR_FOLDER = "/yarnsubmit"
AGENT_FOLDER = f"{OUR_FOLDER}/agent"
PACKAGES_CLAIM_FOLDER = f"{OUR_FOLDER}/large-packages"
_PACKAGES_FOLDER = f"{OUR_FOLDER}/packages"
_HOME_FOLDER = f"{OUR_FOLDER}/home"
_UPLOADS_FOLDER = f"{OUR_FOLDER}/uploads"
_SECRETS_FOLDER = f"{OUR_FOLDER}/secrets"

POD_IP = "YARNSUBMIT_POD_IP"
TENSORBOARD_PORT = 6006
GPU = "nvidia.com/gpu"

# A process has the parent 0 only in a container, where `kill -1` reaches no further than the pod.
_TERMINATE_POD = '[ "$PPID" != 0 ] || kill -TERM -1 2>/dev/null || :'
# These lines surround a command that runs without the agent. The first makes sure that a stopped command never counts
# as a success. The second keeps a sidecar from holding the pod after the command has exited.
_BEFORE_COMMAND = "trap 'while kill -0 -1 2>/dev/null; do sleep 0.1; done; exit 143' TERM"
_AFTER_COMMAND = f"code=$?; {_TERMINATE_POD}; exit $code"


@dataclass(frozen=True)
class Template:
    plan: Plan
    step: Step
    role: Role
    agent_settings: Json | None = None
    agent_volume: Json | None = None
    container_name: str = names.CONTAINER
    index_field: str = f"metadata.annotations['{names.INDEX}']"  # the field of the pod that holds its index
    first_index: int = 0  # of the replica that has the index 0 in this Job
    agent_mounts: tuple[Mount, ...] = ()
    guarded_attempt: str | None = None  # the attempt's name, if this pod must not be its second lead

    def document(self, labels: dict[str, str], fields: Json) -> Json:
        """`fields` are added to the pod's spec."""
        volumes, volume_mounts = self._volumes()
        container = self._container()
        if volume_mounts:
            container["volumeMounts"] = volume_mounts
        spec = pods.common_spec(StepSettings.of(self.step).pull_secrets) | fields
        spec["shareProcessNamespace"] = True  # otherwise the command would be PID 1, which ignores signals
        spec["containers"] = [overrides.apply(container, self.step, "container", self.role.name)]
        if volumes:
            spec["volumes"] = volumes
        template = {"metadata": {"labels": labels, "annotations": dict(NO_MESH)}, "spec": spec}
        template = overrides.apply(template, self.step, "pod", self.role.name)
        return template | {"spec": pods.secured(template["spec"], StepSettings.of(self.step).restricted_user)}

    @property
    def serves_tensorboard(self) -> bool:
        is_lead = self.role.name == self.step.roles[0].name
        return self.role.name == TENSORBOARD or (is_lead and self.step.tensorboard == "beside_lead")

    def script(self) -> str:
        late_env = {name: value for name, value in self.role.env.items() if is_shell_variable(name)}
        lines = [*self._input_commands(), launch_script(self.role, agent=self.agent_settings, late_env=late_env)]
        if self.guarded_attempt:
            lines[:0] = preemption.guard_lines(self.step, self.guarded_attempt)
        if self.first_index:
            lines.insert(0, f"export YARNSUBMIT_INDEX=$((YARNSUBMIT_INDEX + {self.first_index}))")
        if not self.agent_settings:
            lines = [_BEFORE_COMMAND, "(", *lines, ")", _AFTER_COMMAND]
        if self.container_name == names.CONTAINER:  # we never read the log of a TFJob
            lines.insert(0, f"echo '{MARKER}'")
        return "\n".join(lines)

    def resources(self) -> dict[str, str]:
        """Return the container's requests, which are also its limits."""
        request = self.role.request
        cpu = f"{int(request.cpus)}" if request.cpus % 1 == 0 else f"{max(1, round(request.cpus * 1000))}m"
        devices = {name: str(count) for name, count in {GPU: request.gpus, **request.extra}.items() if count}
        return {"cpu": cpu, "memory": f"{request.memory}Mi", **devices}

    def _input_commands(self) -> list[str]:
        """Return the shell lines that put the code, files, secrets and agent into the working directory."""
        uploads = Uploads(self.plan)
        lines = []
        for item in inputs(self.role):
            if item.upload.kind == "remote":
                lines.append(f"ln -s {_SECRETS_FOLDER}/{item.name} .")
                continue
            if item.upload.kind == "packages":
                lines += self._package_commands(item.upload, item.name)
                continue
            parts = " ".join(f"{_UPLOADS_FOLDER}/{file}" for file in uploads.files(item.upload))
            if item.unpack:
                lines.append(_unpack_command(parts, item.name, item.upload.suffix))
            elif uploads.claim:
                lines.append(f"ln -s {parts} {item.name}")
            else:
                lines.append(f"cat {parts} > {item.name}; chmod 555 {item.name}")
        if self.agent_settings:
            lines.append(f"ln -s {AGENT_FOLDER}/{AGENT} .")
        return ["set -e", *lines] if lines else []

    def _package_commands(self, archive: Upload, folder: str) -> list[str]:
        if not packages.is_large(archive):
            parts = " ".join(f"{_PACKAGES_FOLDER}/{name}" for name in packages.config_maps(archive))
            return [_unpack_command(parts, folder, archive.suffix)]
        if self._mounts_large_packages:
            return [_unpack_command(f"{PACKAGES_CLAIM_FOLDER}/{archive.stored_name}", folder, archive.suffix)]
        assert self.role.python and self.agent_settings
        python, agent, copy = self.role.python.path, f"{AGENT_FOLDER}/{AGENT}", folder + archive.suffix
        return [
            packages.download_command(python, agent, self.agent_settings, archive, copy),
            _unpack_command(copy, folder, archive.suffix),
            f"rm {copy}",
        ]

    @property
    def _mounts_large_packages(self) -> bool:
        """The lead mounts their claim, and the others download from its agent. Without an agent, all pods mount it."""
        return not self.agent_settings or "shared_packages" in self.agent_settings

    def _container(self) -> Json:
        container: Json = {"name": self.container_name, "image": self.role.image}
        if self.role.uses_entrypoint:
            if self.role.args:
                container["args"] = [pods.escape(word) for word in self.role.args]
            # The delay lets the Job count a deleted pod as failed before its program can exit with 0.
            container["lifecycle"] = {"preStop": {"sleep": {"seconds": 5}}}
        else:
            container["workingDir"] = _HOME_FOLDER
            container["command"] = ["/bin/sh", "-c", pods.escape(self.script())]
            if not self.agent_settings:  # Kubernetes signals only the shell, which does not pass the signal on
                container["lifecycle"] = {"preStop": {"exec": {"command": ["/bin/sh", "-c", _TERMINATE_POD]}}}
        # On the lead, a dead TensorBoard would make Kueue evict healthy training for not being ready.
        if self.agent_settings and self.role.name == TENSORBOARD:
            container["readinessProbe"] = {"tcpSocket": {"port": TENSORBOARD_PORT}, "periodSeconds": 2}
        container["env"] = self._env()
        container["resources"] = {"requests": self.resources(), "limits": self.resources()}
        return container

    def _env(self) -> list[Json]:
        role = self.role
        # Variables that would change how the shell works are set by the script, just before the command.
        values = {name: text for name, text in role.env.items() if role.uses_entrypoint or not is_shell_variable(name)}
        values |= identity(self.plan.run_id, self.step, role, "")
        env: dict[str, Json] = {name: {"name": name, "value": pods.escape(text)} for name, text in values.items()}
        env["YARNSUBMIT_INDEX"] = _variable_from_field("YARNSUBMIT_INDEX", self.index_field)
        if self.agent_settings:
            env[POD_IP] = _variable_from_field(POD_IP, "status.podIP")
        if self.guarded_attempt:
            variable = preemption.guard_variable(self.plan.name, self.guarded_attempt)
            env[variable["name"]] = variable
        if not role.request.gpus:
            env.setdefault(pods.VISIBLE_GPUS, dict(pods.NO_GPUS))
        return list(env.values())

    def _volumes(self) -> tuple[list[Json], list[Json]]:
        """Return the pod's `volumes` and its container's `volumeMounts`."""
        role = self.role
        volumes, volume_mounts = pods.volumes(self.plan.name, (*role.mounts, *self.agent_mounts))

        def add(name: str, path: str, source: Json) -> None:
            volumes.append({"name": name, **source})
            volume_mounts.append({"name": name, "mountPath": path})

        if not role.uses_entrypoint:
            add("home", _HOME_FOLDER, {"emptyDir": {}})
        if uploads := without_packages(role.uploads):
            add("uploads", _UPLOADS_FOLDER, Uploads(self.plan).volume(uploads))
        if role.package_archive and not packages.is_large(role.package_archive):
            config_maps = packages.config_maps(role.package_archive)
            add("packages", _PACKAGES_FOLDER, pods.parts_volume({name: name for name in config_maps}))
        if (claim := packages.run_claim(self.plan.name, self.step)) and self._mounts_large_packages:
            source = {"persistentVolumeClaim": {"claimName": claim, "readOnly": True}}
            add("large-packages", PACKAGES_CLAIM_FOLDER, source)
        if role.secrets:
            add("secrets", _SECRETS_FOLDER, _secrets_volume(role))
        if self.agent_volume:
            add("agent", AGENT_FOLDER, self.agent_volume)
        if role.request.shm:
            add("shm", "/dev/shm", {"emptyDir": {"medium": "Memory", "sizeLimit": f"{role.request.shm}Mi"}})
        is_mounted = any(mount.path == role.logdir for mount in role.mounts)
        if self.step.tensorboard == "beside_lead" and role.logdir is not None and not is_mounted:
            add("logdir", role.logdir, {"emptyDir": {}})
        return volumes, volume_mounts


def _variable_from_field(name: str, path: str) -> Json:
    return {"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}}


def _secrets_volume(role: Role) -> Json:
    sources = []
    for number, source in enumerate(role.secrets.values()):
        secret, _, key = source.partition("/")
        sources.append({"secret": {"name": secret, "items": [{"key": key, "path": f"secret-{number}"}]}})
    return {"projected": {"sources": sources}}


def _unpack_command(parts: str, folder: str, suffix: str) -> str:
    """Return the shell line that joins the parts of an archive, and unpacks it into a new folder."""
    if suffix == ".zip":
        return f"mkdir {folder}; cat {parts} > {folder}.zip; unzip -q {folder}.zip -d {folder}; rm {folder}.zip"
    flags = "-xof" if suffix == ".tar" else "-xzof"
    return f"mkdir {folder}; cat {parts} | tar {flags} - -C {folder}"
