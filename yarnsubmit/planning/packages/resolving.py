"""Chooses the exact packages to ship: those that the job needs, without those that the nodes provide."""

from __future__ import annotations

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from yarnsubmit.model.packages import Requirements, package_name
from yarnsubmit.planning.packages.reading import Reader
from yarnsubmit.planning.packages.uv import Uv, UvFailed

_HASH = re.compile(r" --hash[= ](\S+)")
_EXACT = re.compile(r"[\w.-]+(?:\[.*\])? ?===? ?([\w.+!]+)(?= ?;| --|$)")


@dataclass(frozen=True)
class Resolution:
    pins: list[str]  # one exact requirement for each package, with the hashes that its wheel may have
    wheels: tuple[str, ...]  # the digests of local wheels
    flags: tuple[str, ...]  # for the installer


def resolve(uv: Uv, wanted: Requirements, provided: tuple[str, ...]) -> Resolution:
    flags: tuple[str, ...] = ()
    if wanted.is_lock:
        wanted = _exported(uv, wanted, provided)
        # The lock's hashes say which files are meant, so each may come from whichever of its indexes has it.
        flags = ("--index-strategy=unsafe-first-match",)
    lines = [_HASH.sub("", line) for line in wanted.lines]
    constraints = [_HASH.sub("", line) for line in wanted.constraints]
    excludes: tuple[str, ...] = ()
    if provided:
        lines, constraints = _beside_provided(uv, lines, constraints, provided, flags)
        excludes = ("--excludes", uv.write("provided.txt", map(package_name, provided)))
    pins = uv.compile(lines, *_constraint_options(uv, constraints), "--generate-hashes", *excludes, *flags)
    if wanted.require_hashes:
        flags += ("--require-hashes",)
    return Resolution(_with_written_hashes(pins, wanted), wanted.wheels, flags)


def _constraint_options(uv: Uv, constraints: list[str]) -> list[str]:
    """An empty file is not passed, because uv's warning about it would end up in our error messages."""
    return ["-c", uv.write("constraints.txt", constraints)] if constraints else []


def _exported(uv: Uv, lock: Requirements, provided: tuple[str, ...]) -> Requirements:
    """The project's dependencies, without the project itself, which is sent as `code`."""
    export = ("export", "--frozen", "--format=requirements.txt", "--no-default-groups", "--no-emit-project")
    pruned = [f"--prune={package_name(each)}" for each in provided]
    reader, file = Reader(lock.folder), lock.folder / "uv.lock"
    reader.add_text(uv.run(*export, "--emit-index-url", "--emit-find-links", *pruned), file)
    if provided:  # so that it is an error if the lock and the nodes disagree
        reader.add_text(uv.run(*export), file, constrains=True)
    uv.add_options(reader.options)
    return reader.result(lock.folder)


def _beside_provided(
    uv: Uv, lines: list[str], constraints: list[str], provided: tuple[str, ...], flags: tuple[str, ...]
) -> tuple[list[str], list[str]]:
    """Resolve the job's packages together with the nodes'. Return the requirements, and the versions as constraints.

    So the numpy that is shipped for pandas is one that the nodes' TensorFlow accepts.
    """
    on_nodes = list(provided)
    if not _is_on_index(uv, on_nodes, flags):
        on_nodes = [each if _is_on_index(uv, [each], flags) else _stand_in(each, uv.scratch) for each in provided]
    names = set(map(package_name, provided))
    together = uv.compile([*lines, *on_nodes], *_constraint_options(uv, constraints), "--no-strip-extras", *flags)
    versions = [re.sub(r"^([\w.-]+)\[[^\]]*\]", r"\1", line) for line in together]
    if any(package_name(line) in names and line not in versions for line in together):
        # The nodes have such a package, but not what its extras add.
        alone = uv.compile(on_nodes, *_constraint_options(uv, versions), *flags)
        lines = lines + [line for line in versions if line not in alone]
    return lines, versions


def _is_on_index(uv: Uv, requirements: list[str], flags: tuple[str, ...]) -> bool:
    try:
        uv.compile(requirements, "--no-deps", *flags)
    except UvFailed:
        return False
    return True


def _stand_in(requirement: str, folder: Path) -> str:
    """A site's own build is on no index. An empty wheel tells the resolver its name and version."""
    if not (exact := _EXACT.match(requirement)):
        return requirement
    name, version = package_name(requirement).replace("-", "_"), exact[1]
    path = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        wheel.writestr(f"{name}-{version}.dist-info/METADATA", metadata)
    return f"{name} @ {path.as_uri()}"


def _with_written_hashes(pins: list[str], wanted: Requirements) -> list[str]:
    """The resolver lists the hashes that the index claims. Those that the user has written take their place."""
    written: dict[str, list[str]] = {}
    for line in (*wanted.lines, *wanted.constraints):
        written.setdefault(package_name(line), []).extend(_HASH.findall(line))
    result = []
    for pin in pins:
        hashes = written.get(package_name(pin), [])
        if hashes or wanted.require_hashes:
            pin = _HASH.sub("", pin) + "".join(f" --hash={each}" for each in sorted(set(hashes)))
        result.append(pin)
    return result
