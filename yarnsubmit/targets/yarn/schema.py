"""Checks a service document against the Yarnfile schema, and by the rules that a schema cannot express."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from yarnsubmit.loading.report import dotted, nearest, suggestion
from yarnsubmit.loading.tree import Keys
from yarnsubmit.model.scalars import quoted

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError

_TYPES = {"object": "a mapping", "array": "a list", "string": "text", "integer": "a whole number"}


@dataclass(frozen=True)
class Fault:
    keys: Keys
    message: str
    code: str
    at_key: bool = False


def schema_text() -> str:
    return files(__package__).joinpath("service.schema.json").read_text(encoding="utf-8")


@cache
def _validator() -> Draft202012Validator:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(json.loads(schema_text()))


def faults(service: dict[str, Any]) -> list[Fault]:
    found = [fault for error in _validator().iter_errors(service) for fault in _explain(error)]
    return list(dict.fromkeys([*found, *_across_fields(service)]))


def _explain(error: ValidationError) -> Iterator[Fault]:
    keys: Keys = tuple(error.absolute_path)
    schema: dict[str, Any] = dict(error.schema) if isinstance(error.schema, dict) else {}
    value: Any = error.instance
    inside = f" in {dotted(keys)}" if keys else ""
    if error.validator == "additionalProperties":
        for key in value.keys() - schema["properties"].keys():
            message = f"unknown key {quoted(key)}{inside}{suggestion(key, schema['properties'].keys())}"
            yield Fault((*keys, key), message, "unknown-key", at_key=True)
    elif error.validator == "required":
        strays = value.keys() - schema.get("properties", value).keys()
        for key in schema["required"]:
            if key not in value and not any(nearest(stray, [key]) for stray in strays):
                yield Fault(keys, f"the key {quoted(key)} is missing{inside}", "missing-key")
    elif error.validator == "enum":
        choices = [choice for choice in schema["enum"] if isinstance(choice, str)]
        yield Fault(keys, f"{dotted(keys)}: {quoted(value)} is unknown{suggestion(str(value), choices)}", "bad-value")
    elif error.validator in ("minLength", "minItems"):
        yield Fault(keys, f"{dotted(keys)} must not be empty", "no-value")
    elif error.validator == "maxLength":
        yield Fault(keys, f"{dotted(keys)} is over {schema['maxLength']} characters long", "limit")
    elif "title" in schema:
        yield Fault(keys, f"{dotted(keys)}: {quoted(value)} is not {schema['title']}", "bad-value")
    else:
        wanted = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
        yield Fault(keys, f"{dotted(keys)}: expected {_TYPES[wanted]}", "wrong-type")


def _across_fields(service: dict[str, Any]) -> Iterator[Fault]:
    listed = service.get("components")
    components = {
        n: item for n, item in enumerate(listed if isinstance(listed, list) else ()) if isinstance(item, dict)
    }
    names = {str(component.get("name")) for component in components.values()}
    seen = {str(service.get("name"))}
    for number, component in components.items():
        keys, name = ("components", number), str(component.get("name"))
        if name in seen and "name" in component:
            yield Fault(
                (*keys, "name"), f"the service or another component is already called {quoted(name)}", "repeated-name"
            )
        seen.add(name)
        artifact = component.get("artifact") or service.get("artifact")
        kind = (artifact.get("type") or "DOCKER") if isinstance(artifact, dict) else None
        if kind == "SERVICE":
            continue  # its settings are another service's
        needed = {
            "number_of_containers": "number_of_containers" in component,
            "resource": component.get("resource") or service.get("resource"),
            "launch_command": component.get("launch_command") or kind == "DOCKER",
        }
        for key in (key for key, given in needed.items() if not given):
            yield Fault(keys, f"the key {quoted(key)} is missing in {dotted(keys)}", "missing-key")
        dependencies = component.get("dependencies")
        for index, other in enumerate(dependencies if isinstance(dependencies, list) else ()):
            if str(other) not in names:
                message = f"there is no component {quoted(other)}{suggestion(str(other), names)}"
                yield Fault((*keys, "dependencies", index), message, "unknown-component")
