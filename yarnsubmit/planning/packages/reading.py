"""Reads `requirements` offline: a list, a requirements file with the files that it includes, or a uv.lock."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from yarnsubmit.errors import InvalidError
from yarnsubmit.loading.text import decode
from yarnsubmit.loading.tree import Malformed
from yarnsubmit.model.packages import Requirements
from yarnsubmit.model.scalars import quoted, without_credentials
from yarnsubmit.planning.archives import file_digest

MAX_FILE_BYTES = 16 * 2**20
MAX_FILES = 100

_OPTION = re.compile(r"(--[\w-]+|-\w)[\s=]*(.*)")
_LONG_NAMES = {"-r": "--requirement", "-c": "--constraint", "-i": "--index-url", "-f": "--find-links"}
_INDEX_OPTIONS = ("--index-url", "--extra-index-url", "--find-links", "--trusted-host", "--no-index", "--pre")
_IMPLIED_OPTIONS = ("--only-binary", "--prefer-binary")  # only wheels are installed anyway
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")
# A requirement, as `NAME[EXTRAS] @ ` if it has that, then a specifier, path or URL, and then its markers and hashes.
_PARTS = re.compile(r"([\w.-]+ ?(?:\[[^\]]*\])? ?@ ?)?(.*?)(\[[\w, -]*\])?( ?;.*| --hash.*)?")
_NAMED = re.compile(r"[A-Za-z0-9][\w.-]* ?(\[[^\]]*\])? ?(\(?(?:===?|[<>!~]=|[<>]) ?[\w.*+!-]+[ ,)]*)*")
_NO_BUILDS = "only wheels are installed; build one with `uv build --wheel`, or send the source as `code`"


def read_requirements(written: str | tuple[str, ...], folder: Path) -> Requirements:
    """`folder` is the job file's. Raises InvalidError."""
    reader = Reader(folder)
    if not isinstance(written, str):
        reader.add_lines(_logical_lines("\n".join(written)), None)
        return reader.result(folder)
    if _URL.match(written):
        raise InvalidError("requirements must be a local file, or a list")
    path = Path(os.path.realpath(folder / os.path.expanduser(written)))  # noqa: PTH111 (Path raises for ~nobody)
    if not os.path.lexists(path):
        hint = "a relative path starts at the job file's folder, and packages are listed as [numpy, pandas]"
        raise InvalidError(f"there is no {without_credentials(str(path))}", hint=hint)
    if path.name == "uv.lock":
        if not os.path.isfile(path.with_name("pyproject.toml")):  # noqa: PTH113 (Path may raise)
            raise InvalidError(f"uv reads {path} only with the project's pyproject.toml beside it")
        return Requirements(digest=_digest([without_credentials(_read(path))]), folder=path.parent, is_lock=True)
    if path.suffix.lower() in (".toml", ".lock", ".yaml", ".yml", ".whl") and not path.name.startswith("requirements"):
        raise InvalidError(f"{path.name} is neither a requirements file nor a uv.lock")
    reader.add_file(path)
    return reader.result(path.parent)


@dataclass
class Reader:
    """Joins files into one list whose paths are absolute, so that uv needs none of the files."""

    job_folder: Path
    lines: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    wheels: list[str] = field(default_factory=list)  # the digests of local wheels
    require_hashes: bool = False
    _content: list[str] = field(default_factory=list)  # without comments, logins and the paths of this machine
    _seen: set[tuple[Path, bool]] = field(default_factory=set)

    def result(self, folder: Path) -> Requirements:
        return Requirements(
            digest=_digest([*self._content, *self.wheels]),
            folder=folder,
            lines=tuple(self.lines),
            constraints=tuple(self.constraints),
            options=tuple(self.options),
            wheels=tuple(self.wheels),
            require_hashes=self.require_hashes,
        )

    def add_file(self, path: Path, *, constrains: bool = False) -> None:
        if (path, constrains) in self._seen:
            return
        self._seen.add((path, constrains))
        if len(self._seen) > MAX_FILES:
            raise InvalidError(f"the requirements include over {MAX_FILES} files")
        self.add_text(_read(path), path, constrains=constrains)

    def add_text(self, text: str, file: Path, *, constrains: bool = False) -> None:
        self.add_lines(_logical_lines(text), file, constrains=constrains)

    def add_lines(self, lines: Iterable[tuple[int, str]], file: Path | None, *, constrains: bool = False) -> None:
        for number, line in lines:
            self._content.append(without_credentials(line))
            try:
                if option := _OPTION.fullmatch(line):
                    self._add_option(_LONG_NAMES.get(option[1], option[1]), option[2].strip("\"'"), file, constrains)
                else:
                    (self.constraints if constrains else self.lines).append(self._requirement(line, file))
            except ValueError as error:
                raise InvalidError(f"{file}:{number}: {error}" if file else f"entry {number}: {error}") from None

    def _add_option(self, name: str, value: str, file: Path | None, constrains: bool) -> None:
        if name in ("--requirement", "--constraint"):
            if _URL.match(value):
                raise ValueError(f"{name} must name a local file")
            self.add_file(self._find(value, file), constrains=constrains or name == "--constraint")
        elif name == "--find-links" and not (_URL.match(value) or value.startswith("${")):
            self.options.append(f"{name} {self._find(value, file).as_uri()}")
        elif name in _INDEX_OPTIONS:
            self.options.append(f"{name} {value}".strip())
        elif name == "--require-hashes":
            self.require_hashes = True
        elif name not in _IMPLIED_OPTIONS:
            is_build = name in ("-e", "--editable", "--no-binary")
            raise ValueError(f"{name} cannot be used: {_NO_BUILDS}" if is_build else f"{name} is not a known option")

    def _requirement(self, line: str, file: Path | None) -> str:
        parts = _PARTS.fullmatch(line)
        assert parts
        name, place, extras, rest = parts.groups("")
        if place.startswith("file:"):
            place = unquote(urlsplit(place).path)
        elif place.startswith(("git+", "hg+", "svn+", "bzr+")):
            raise ValueError(f"a repository cannot be used: {_NO_BUILDS}")
        elif _URL.match(place) or "${" in place:
            return line
        elif not (name or place.startswith((".", "~")) or "/" in place or place.endswith(".whl")):
            if not _NAMED.fullmatch(place):
                raise ValueError(f"{quoted(without_credentials(line))} is not a requirement such as numpy>=1.26")
            return line
        wheel = self._find(place, file)
        if wheel.suffix != ".whl":
            raise ValueError(f"{wheel} cannot be used: {_NO_BUILDS}")
        self.wheels.append(_wheel_digest(wheel))
        name = name or f"{wheel.name.partition('-')[0]}{extras} @ "
        return f"{name}{wheel.as_uri()} {rest.strip()}".strip()

    def _find(self, written: str, file: Path | None) -> Path:
        """pip starts some paths at the file that names them, and others where it is run, so both are tried."""
        folders = [file.parent, self.job_folder] if file else [self.job_folder]
        paths = [os.path.realpath(folder / os.path.expanduser(written)) for folder in folders]  # noqa: PTH111
        if found := next(filter(os.path.exists, paths), None):
            return Path(found)
        raise ValueError(f"there is no {paths[0]}")


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. Comments are dropped, and a line that ends with a backslash is continued."""
    words: list[str] = []
    first = 0
    for number, line in enumerate([*text.split("\n"), ""], 1):
        line = re.sub(r"(^|\s)#.*", "", line).strip()
        first = first or number
        words += line.removesuffix("\\").split()
        if not line.endswith("\\"):
            if words:
                yield first, " ".join(words)
            words, first = [], 0


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
        if len(raw) > MAX_FILE_BYTES:
            raise InvalidError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MiB")
        return decode(raw)
    except OSError as error:
        raise InvalidError(f"cannot read {path}: {error.strerror}") from None
    except Malformed as error:
        raise InvalidError(f"{path}:{error.position[0]}: {error}") from None


def _wheel_digest(path: Path) -> str:
    try:
        return file_digest(path)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None


def _digest(content: list[str]) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
