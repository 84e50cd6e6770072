"""The operations behind `yarnsubmit service`: save, start, flex, upgrade and the like."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from yarnsubmit.clients.hadoop.connection import Hadoop
from yarnsubmit.clients.hadoop.reply import rows
from yarnsubmit.clients.hadoop.service_errors import AlreadyStarted
from yarnsubmit.context import Clock, Observer
from yarnsubmit.errors import ConflictError, NotFoundError, RefusedError
from yarnsubmit.loading.report import name_hint
from yarnsubmit.model.base import Json
from yarnsubmit.model.scalars import quoted
from yarnsubmit.yarnfile.differences import Difference, differences
from yarnsubmit.yarnfile.reading import release_of

# A change returns a function to poll, which says what is still awaited, or None once the change has taken effect.
Effect = Callable[[], str | None]

_UPGRADING = ("UPGRADING", "UPGRADING_AUTO_FINALIZE", "EXPRESS_UPGRADING", "CANCEL_UPGRADING")
_ENDED = ("STOPPED", "FAILED", "SUCCEEDED")


@dataclass
class Services:
    hadoop: Hadoop
    clock: Clock
    observer: Observer
    options: str  # see `Context.options`

    def save(self, service: Json) -> None:
        self.hadoop.rm.save_service(service)

    def start(self, name: str) -> None:
        """Start it only if it has ended: YARN takes the start of an upgrading service as the end of the upgrade."""
        if self.describe(name).get("state") in _ENDED and not self.hadoop.rm.apps(name=name, live=True):
            with suppress(AlreadyStarted):
                self.hadoop.rm.change_service(name, {"state": "STARTED"})
                return
        self.observer.note(f"{name} has been started already")

    def flex(self, name: str, counts: Mapping[str, str]) -> Effect:
        """A count with a sign is relative. We check the counts first, because YARN stores even those it refuses."""
        present = {each["name"]: each["number_of_containers"] for each in self._running(name)["components"]}
        wanted = {}
        for component, count in counts.items():
            _require_among(component, present.keys(), "component")
            wanted[component] = int(count)
            if count.startswith(("+", "-")):
                wanted[component] += present[component]
            if wanted[component] < 0:
                raise RefusedError(f"{component} has only {present[component]} containers", hint="remove fewer")
        listed = [{"name": component, "number_of_containers": count} for component, count in wanted.items()]
        self.hadoop.rm.change_service(name, {"state": "FLEX", "components": listed})
        return lambda: _unready(self._live(name), wanted)

    def decommission(self, name: str, instances: Collection[str]) -> Effect:
        service = self._running(name)
        gone = {instance for each in service["components"] for instance in each.get("decommissioned_instances") or ()}
        by_component: dict[str, list[str]] = {}
        for instance in instances:
            if instance in gone:
                continue
            _require_among(instance, _instances(service).keys(), "instance")
            by_component.setdefault(instance.rpartition("-")[0], []).append(instance)
        listed = [{"name": each, "decommissioned_instances": names} for each, names in by_component.items()]
        if listed:
            self.hadoop.rm.change_service(name, {"name": name, "components": listed})
        return lambda: _still_present(self._live(name), instances)

    def set_lifetime(self, name: str, seconds: int) -> None:
        """The lifetime counts from now. It is in effect when this returns."""
        self._live(name)
        self.hadoop.rm.change_service(name, {"lifetime": seconds})

    def upgrade(self, service: Json, only: Collection[str], *, keep_open: bool) -> Effect:
        """`only` names the components or instances to upgrade now."""
        name = service["name"]
        version = str(service["version"])
        present = self._running(name)
        for each in only:
            _require_among(each, {*_instances(present), *(part["name"] for part in present["components"])}, "part")
        # An express upgrade takes one instance after another, in the order of their dependencies. Hadoop 3.1.1 has
        # none, and refuses to upgrade any instance in the state UPGRADING_AUTO_FINALIZE.
        is_express = not keep_open and release_of(self.hadoop.rm.version()) > (3, 1, 1)
        if present.get("state") not in _UPGRADING:
            if present.get("version") == version:
                if changes := differences(service, present):
                    raise ConflictError(
                        f"{name} runs version {version} already, but differs in {changes[0].key}",
                        hint="change `version`",
                    )
                return lambda: None
            self.hadoop.rm.change_service(name, service | {"state": "EXPRESS_UPGRADING" if is_express else "UPGRADING"})
        else:
            self._require_same_upgrade(service, present["state"], is_express=is_express)
        if is_express:
            return lambda: self._upgrading(name, ()) or _not_stable_at(self._live(name), version)
        self._upgrade_instances(name, only)
        if keep_open:
            return lambda: self._upgrading(name, only)
        self.observer.note("this Hadoop does not finalize by itself: if you do not wait, repeat this command later")
        return self._finalize_when_upgraded(name)

    def _require_same_upgrade(self, service: Json, state: str, *, is_express: bool) -> None:
        """An upgrade that is under way may only be continued, with the same spec and in the same way."""
        name = service["name"]
        target = self._stored(f"{name}/upgrade/{service['version']}", name)
        if target is None or differences(service, target):
            raise ConflictError(
                f"{name} is in another upgrade",
                hint=f"keep it with `yarnsubmit service finalize {name}{self.options}`, "
                f"or undo it with `yarnsubmit service cancel {name}{self.options}`",
            )
        if state == "UPGRADING" and is_express:
            raise ConflictError(f"this upgrade of {name} is open", hint="go on with --keep-open, and then finalize it")

    def _finalize_when_upgraded(self, name: str) -> Effect:
        finalizing: Effect | None = None

        def poll() -> str | None:
            nonlocal finalizing
            if awaited := self._upgrading(name, ()):
                return awaited
            if finalizing is None:
                finalizing = self.finalize(name)
            return finalizing()

        return poll

    def finalize(self, name: str) -> Effect:
        if (service := self._running(name)).get("state") in _UPGRADING:
            if left := [each for each, state in _instances(service).items() if "UPGRAD" in state]:
                raise RefusedError(f"{left[0]} has not been upgraded", hint="upgrade the rest, or cancel the upgrade")
            self.hadoop.rm.change_service(name, {"state": "STARTED"})
        else:
            self.observer.note(f"{name} has no open upgrade")
        return lambda: _not_stable_at(self._live(name), None)

    def cancel(self, name: str) -> Effect:
        if (state := self._running(name).get("state")) not in _UPGRADING:
            self.observer.note(f"{name} has no open upgrade")
        elif release_of(version := self.hadoop.rm.version()) <= (3, 1, 1):
            raise RefusedError(
                f"Hadoop {version} cannot cancel an upgrade", hint="stop the service, and start it again"
            )
        elif state != "CANCEL_UPGRADING":
            self.hadoop.rm.change_service(name, {"state": "CANCEL_UPGRADING"})
        return lambda: _not_stable_at(self._live(name), None)

    def differences(self, service: Json) -> list[Difference]:
        """Compare with the running service, or else with the saved one."""
        name = service["name"]
        if not (present := self.describe(name)).get("components"):
            if (stored := self._stored(name, name)) is None:
                raise RefusedError(f"{name} is not running, and its saved spec cannot be read", hint="set `webhdfs`")
            present = stored
        return differences(service, present)

    def describe(self, name: str) -> Json:
        if name == "version" or (service := self.hadoop.rm.service(name)) is None:
            raise NotFoundError(
                f"there is no service {quoted(name)}", hint=f"`yarnsubmit list{self.options}` shows the services"
            )
        return service

    def _live(self, name: str) -> Json:
        if (service := self.describe(name)).get("state") in _ENDED:
            raise RefusedError(
                f"{name} is not running", hint=f"to start it: yarnsubmit service start {name}{self.options}"
            )
        return service

    def _running(self, name: str) -> Json:
        if not (service := self._live(name)).get("components"):
            raise RefusedError(
                f"{name} is still starting", hint=f"try again after: yarnsubmit wait {name}{self.options}"
            )
        return service

    def _stored(self, folder: str, name: str) -> Json | None:
        hdfs = self.hadoop.hdfs
        if hdfs is None:
            return None
        data = hdfs.read(f"{hdfs.home()}/.yarn/services/{folder}/{name}.json")
        return dict(json.loads(data)) if data else None

    def _upgrade_instances(self, name: str, only: Collection[str]) -> None:
        # The application master marks the instances as needing an upgrade a moment after it accepts the new spec.
        for _ in range(20):
            if any("UPGRAD" in state for state in _instances(self._live(name)).values()):
                break
            self.clock.sleep(0.5)
        chosen = _chosen(self._live(name), only)
        if due := [each for each, state in chosen.items() if state in ("NEEDS_UPGRADE", "FAILED_UPGRADE")]:
            listed = [{"component_instance_name": each, "state": "UPGRADING"} for each in due]
            self.hadoop.rm.change_service(name, listed, "component-instances")

    def _upgrading(self, name: str, only: Collection[str]) -> str | None:
        chosen = _chosen(self._live(name), only)
        if failed := next((each for each, state in chosen.items() if state == "FAILED_UPGRADE"), None):
            raise RefusedError(
                f"{failed} failed to upgrade", hint=f"see `yarnsubmit logs {name}{self.options}`, or cancel the upgrade"
            )
        waiting = ((each, state) for each, state in chosen.items() if state not in ("READY", "SUCCEEDED"))
        return next((f"{each} is {state}" for each, state in waiting), None)


def _instances(service: Json) -> dict[str, str]:
    """Map each instance's name to its state."""
    containers = (each for component in rows(service, "components") for each in rows(component, "containers"))
    return {str(each.get("component_instance_name")): str(each.get("state")) for each in containers}


def _chosen(service: Json, only: Collection[str]) -> dict[str, str]:
    listed = _instances(service).items()
    return {name: state for name, state in listed if not only or name in only or name.rpartition("-")[0] in only}


def _still_present(service: Json, instances: Collection[str]) -> str | None:
    for name in _instances(service):
        if name in instances:
            return f"{name} is still there"
    return None


def _unready(service: Json, wanted: Mapping[str, int]) -> str | None:
    for component, count in wanted.items():
        states = list(_chosen(service, [component]).values())
        if len(states) != count or set(states) - {"READY", "SUCCEEDED"}:
            return f"{component} has {len(states)} of {count} containers, {states.count('READY')} of them ready"
    return None


def _not_stable_at(service: Json, version: str | None) -> str | None:
    if service.get("state") == "STABLE" and version in (None, service.get("version")):
        return None
    return f"it is {service.get('state')} at version {service.get('version')}"


def _require_among(name: str, known: Collection[str], what: str) -> None:
    if name not in known:
        raise NotFoundError(f"the service has no {what} {quoted(name)}", hint=name_hint(name, known))
