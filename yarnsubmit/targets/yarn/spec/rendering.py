"""Renders one step of a job file as a service document."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import quote

from yarnsubmit.clients.hadoop.master_log import NO_DOCKER_SIGN
from yarnsubmit.loading.unchecked import mapping
from yarnsubmit.model.plan import REPLICA_FOLDER, TENSORBOARD, Plan, Role, Step
from yarnsubmit.model.record import record_key
from yarnsubmit.planning.agent_archive import agent_name
from yarnsubmit.planning.artifact_settings import artifact_settings
from yarnsubmit.planning.launch import AGENT, agent_settings, identity, inputs, is_shell_variable, launch_script
from yarnsubmit.targets.yarn.paths import HdfsPaths
from yarnsubmit.targets.yarn.spec import placement
from yarnsubmit.targets.yarn.spec.overrides import merged, sets_gpus
from yarnsubmit.targets.yarn.spec.supervisor import supervised
from yarnsubmit.yarnfile import encoding
from yarnsubmit.yarnfile.models import (
    Artifact,
    Component,
    ConfigFile,
    Configuration,
    KerberosPrincipal,
    Resource,
    Service,
)
from yarnsubmit.yarnfile.restarts import FAILURE_THRESHOLD, RUN_ONCE, replacing

_CERTIFICATES = "ca.pem"
_REQUIRE_DOCKER = (
    f"if [ -e {NO_DOCKER_SIGN} ]; then "
    "echo yarnsubmit: this node does not run Docker, so the image cannot be used >&2; exit 78; fi; "
)
# The news of a container's end goes from its node to the master one heartbeat at a time. It arrives within this time.
_LINGER_SECONDS = 10


@dataclass(frozen=True)
class Rendering:
    plan: Plan
    step: Step
    paths: HdfsPaths
    number: int  # of the attempt
    name: str

    @classmethod
    def of(cls, plan: Plan, step: Step, paths: HdfsPaths, number: int = 1, name: str | None = None) -> Rendering:
        return cls(plan, step, paths, number, name or paths.service_name(plan, number))

    def document(self) -> dict[str, Any]:
        return merged(self.service().to_document(), self.step.overrides)

    def service(self) -> Service:
        step = self.step
        principal = KerberosPrincipal(principal_name=step.principal, keytab=step.keytab) if step.principal else None
        return Service(
            name=self.name,
            version=self.plan.content[:12],
            description=self.plan.description or None,
            queue=step.queue,
            lifetime=step.cluster_timeout,
            kerberos_principal=principal,
            docker_client_config=step.docker_client_config if any(role.image for role in step.roles) else None,
            configuration=Configuration(properties=self._failure_properties()),
            quicklinks=self._quicklinks(),
            components=[self._component(role) for role in step.roles],
        )

    def _failure_properties(self) -> dict[str, str]:
        if self.step.restarts:
            return replacing(self.step.max_replacements)
        if self.step.stop_grace and len(self.step.replicas()) > 1:  # a master that gives up kills the other replicas
            return RUN_ONCE | {FAILURE_THRESHOLD: str(len(self.step.replicas()))}
        return RUN_ONCE

    def _quicklinks(self) -> dict[str, str] | None:
        """Links are fixed before the port is known, so this one leads to the file that holds the address."""
        if not (self.step.tensorboard and self.paths.site.webhdfs):
            return None
        path = quote(f"{self.paths.record(self.plan.name)}/{record_key(self.number, 'tensorboard')}")
        login = "" if self.paths.secure else f"&user.name={quote(self.paths.user)}"
        return {"TensorBoard address": f"{self.paths.site.webhdfs[0]}/webhdfs/v1{path}?op=OPEN{login}"}

    def _component(self, role: Role) -> Component:
        env, command = self._entrypoint_mode(role) if role.uses_entrypoint else self._shell_mode(role)
        env["YARNSUBMIT_INDEX"] = "${COMPONENT_ID}"
        if self._must_not_see_gpus(role):
            env.setdefault("CUDA_VISIBLE_DEVICES", "-1")
        properties = {}
        if len(self.step.roles) > 1 and role is self.step.roles[0]:
            properties[encoding.DOMINANT] = "true"
        elif len(self.step.roles) > 1 and role.name == TENSORBOARD:
            properties[FAILURE_THRESHOLD] = "10"  # so that its failure ends nothing else
        if self._needs_host_network(role):
            properties["docker.network"] = "host"
        request = role.request
        return Component(
            name=role.name,
            number_of_containers=role.replicas,
            restart_policy="ON_FAILURE" if self.step.restarts and role.name != TENSORBOARD else "NEVER",
            artifact=Artifact(id=role.image) if role.image else None,
            resource=Resource.of(
                cpus=max(1, int(request.cpus)), memory=request.memory, gpus=request.gpus, extra=request.extra
            ),
            launch_command=command,
            placement_policy=placement.policy(role),
            configuration=Configuration(properties=properties or None, env=env, files=self._files(role) or None),
        )

    def _needs_host_network(self, role: Role) -> bool:
        """Replicas and TensorBoard are reached at their node's address. The nodes' default network may be a bridge."""
        is_reached = len(self.step.replicas()) > 1 or self.step.tensorboard is not None
        overridden = mapping(self.step.overrides, "configuration", "properties")
        is_chosen = "docker.network" in overridden or "YARN_CONTAINER_RUNTIME_DOCKER_CONTAINER_NETWORK" in role.env
        return bool(role.image) and is_reached and not is_chosen

    def _must_not_see_gpus(self, role: Role) -> bool:
        """On a node that does not isolate GPUs, TensorFlow in a ps would take the memory of the workers' GPUs."""
        others_have_some = any(each.request.gpus for each in self.step.roles)
        return others_have_some and not role.request.gpus and not sets_gpus(self.step.overrides)

    def _entrypoint_mode(self, role: Role) -> tuple[dict[str, str], str | None]:
        words = [word for argument in role.args for word in encoding.entrypoint_words(argument)]
        env = role.env | identity(self.plan.run_id, self.step, role, "") | self._docker_env(role)
        env[encoding.ENTRYPOINT_MODE] = "true"
        return env, ",".join(words) or None

    def _shell_mode(self, role: Role) -> tuple[dict[str, str], str]:
        late = {
            name: value
            for name, value in role.env.items()
            if is_shell_variable(name) or encoding.is_set_by_yarn(name, entrypoint=False) or REPLICA_FOLDER in value
        }
        env = {name: value for name, value in role.env.items() if name not in late}
        env |= identity(self.plan.run_id, self.step, role, "")
        supervise = partial(supervised, node_timeout=self._node_timeout)
        script = launch_script(role, agent=self._agent(role), late_env=late, supervise=supervise)
        if role.image:
            script = _REQUIRE_DOCKER + script
        # Without the braces, the redirections that YARN appends would apply only to the last command.
        command = f"{{ {script}; }}"
        encoded = {name: encoding.for_shell_mode(value) for name, value in env.items()}
        return encoded | self._docker_env(role), encoding.for_shell_mode(command)

    def _docker_env(self, role: Role) -> dict[str, str]:
        if not role.image:
            return {}
        mounted = [mount for mount in role.mounts if not mount.hdfs]
        if role is self.step.roles[0]:
            mounted += self.step.publish_mounts
        mounts = [f"{mount.host_path}:{mount.path}:{'ro' if mount.read_only else 'rw'}" for mount in mounted]
        if role.hadoop:  # Hadoop's client looks up its user, and under Kerberos its realm
            mounts.append("/etc/passwd:/etc/passwd:ro")
            if self.paths.secure:
                mounts.append("/etc/krb5.conf:/etc/krb5.conf:ro")
        tmpfs = ["/dev/shm"] if role.request.shm else []
        if self.step.tensorboard == "beside_lead" and role.logdir:
            tmpfs.append(role.logdir)
        env = {}
        for name, ours in ((encoding.MOUNTS, mounts), (encoding.TMPFS_MOUNTS, tmpfs)):
            if ours:
                from_job = [role.env[name]] if role.env.get(name) else []
                env[name] = ",".join(from_job + ours)
        return env

    def _files(self, role: Role) -> list[ConfigFile]:
        files = [
            ConfigFile(
                type="ARCHIVE" if item.unpack else "STATIC", dest_file=item.name, src_file=self.paths.of(item.upload)
            )
            for item in inputs(role)
        ]
        if self.step.needs_agent:
            ours = {AGENT: agent_name()}
            if self.paths.certificates:
                ours[_CERTIFICATES] = self.paths.certificates[0]
            files += [
                ConfigFile(
                    type="STATIC", dest_file=name, src_file=self.paths.for_yarn(f"{self.paths.uploads}/{stored}")
                )
                for name, stored in ours.items()
            ]
        return files

    @property
    def _node_timeout(self) -> float:
        """A command must have ended by the time that YARN gives up on its silent node, since a retry may then start."""
        expiry = self.paths.site.node_expiry
        return max(expiry * 0.75, expiry - 30)

    def _agent(self, role: Role) -> dict[str, Any] | None:
        if not self.step.needs_agent:
            return None
        store = self.paths.store_settings(self.paths.record(self.plan.name), f"~/{_CERTIFICATES}", self.step.keytab)
        record = {"store": store, "prefix": f"{self.number}.", "node_timeout": self._node_timeout}
        in_container = bool(self.step.roles[0].image)
        record |= artifact_settings(self.plan.name, self.step, self.paths.artifacts, in_container=in_container)
        return agent_settings(self.step, role) | record | {"linger": _LINGER_SECONDS}
