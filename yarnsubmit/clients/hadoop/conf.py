"""Hadoop's XML configuration, read by Hadoop's own rules."""

from __future__ import annotations

import codecs
import copy
import os
import pwd
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote
from xml.parsers import expat

from yarnsubmit.errors import InvalidError, Problem

SITE_FILES = ("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml")
MAX_FILE_BYTES = 16 * 2**20
MAX_INCLUDES = 100
MAX_SUBSTITUTIONS = 20  # Hadoop's own limit

_VARIABLE = re.compile(r"\$\{([^${} ]+)\}")
_ENVIRONMENT_VARIABLE = re.compile(r"env\.([^:-]+)(?:(:?-)(.*))?", re.DOTALL)


def login_name(environ: Mapping[str, str]) -> str:
    """Return the name of the current user. A container's user id may have no entry in the user database."""
    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return environ.get("USER") or environ.get("LOGNAME") or str(os.getuid())


class Configuration:
    """Keys and values. A later file wins, unless an earlier one made the key final."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        self.files: list[Path] = []
        self._environ = environ
        self._values: dict[str, str] = {}
        self._final: set[str] = set()

    def define(self, key: str, value: str, *, final: bool = False) -> None:
        if value and key not in self._final:
            self._values[key] = value
        if final:
            self._final.add(key)

    def with_value(self, key: str, value: str) -> Configuration:
        changed = copy.copy(self)
        changed._values = self._values | {key: value}
        return changed

    def suffixes(self, key: str) -> list[str]:
        """Return every X for which `key.X` is set."""
        return [name.removeprefix(f"{key}.") for name in self._values if name.startswith(f"{key}.")]

    def get(self, key: str, default: str = "") -> str:
        """Return the value, trimmed and expanded. As in Hadoop, a variable that is not set stays as written."""
        value = self._values.get(key, default)
        for _ in range(MAX_SUBSTITUTIONS + 1):
            variable = _VARIABLE.search(value)
            if variable is None:
                return value.strip()
            replacement = self._look_up(variable[1])
            if replacement is None:
                return value.strip()
            value = value[: variable.start()] + replacement + value[variable.end() :]
        raise InvalidError(
            f"{key} in Hadoop's configuration needs more than {MAX_SUBSTITUTIONS} substitutions",
            hint="look for a ${...} that refers to itself",
        )

    def get_list(self, key: str) -> list[str]:
        return [item.strip() for item in self.get(key).split(",") if item.strip()]

    def _look_up(self, name: str) -> str | None:
        if match := _ENVIRONMENT_VARIABLE.fullmatch(name):
            variable, operator, default = match.groups()
            value = self._environ.get(variable)
            return default if value is None or (operator == ":-" and not value) else value
        if name == "user.name":
            return self._values.get(name) or login_name(self._environ)
        if name == "user.home":
            return self._environ.get("HOME")
        return self._values.get(name)


def read_configuration(environ: Mapping[str, str], names: Sequence[str] = SITE_FILES) -> Configuration:
    """Read the site files of HADOOP_CONF_DIR and YARN_CONF_DIR, with Oozie's action configuration on top."""
    folders = [Path(environ[name]) for name in ("HADOOP_CONF_DIR", "YARN_CONF_DIR") if environ.get(name)]
    paths = [folder / name for folder in folders for name in names]
    if action := environ.get("OOZIE_ACTION_CONF_XML"):
        paths.append(Path(action))
    configuration = Configuration(environ)
    for path in dict.fromkeys(Path(os.path.realpath(path)) for path in paths):
        if (content := _read_file(path)) is not None:
            _FileParser(path, configuration, included=[]).parse(content)
            configuration.files.append(path)
    return configuration


def _read_file(path: Path) -> bytes | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InvalidError(f"cannot read {path}: {error.strerror}", hint="check its permissions") from None
    if len(content) > MAX_FILE_BYTES:
        raise InvalidError(f"{path} is over {MAX_FILE_BYTES >> 20} MiB", hint="check that it is Hadoop's configuration")
    return content


class _FileParser:
    """Puts the properties of one file, and of what it includes, into a configuration."""

    def __init__(self, path: Path, configuration: Configuration, included: list[Path]) -> None:
        self._path = path
        self._configuration = configuration
        self._included = included
        self._open_tags: list[str] = []
        self._ignore_below: int | None = None
        self._fields: dict[str, str] = {}
        self._text: list[str] = []
        self._missing_include: InvalidError | None = None

    def parse(self, content: bytes) -> None:
        # An editor that saves as UTF-16 leaves `encoding="UTF-8"` in the first line.
        is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        self._expat = expat.ParserCreate("UTF-16" if is_utf16 else None)
        self._expat.buffer_text = True
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._text.append
        self._expat.EntityDeclHandler = self._refuse_entity
        try:
            self._expat.Parse(content, True)
        except expat.ExpatError as error:
            raise self._problem(f"malformed XML: {expat.ErrorString(error.code)}; correct the file") from None
        except (LookupError, ValueError):
            raise self._problem("this encoding cannot be read; save the file as UTF-8") from None

    def _problem(self, message: str) -> InvalidError:
        line, column = self._expat.CurrentLineNumber, self._expat.CurrentColumnNumber + 1
        return InvalidError([Problem(str(self._path), line, column, message, "hadoop-conf")])

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise self._problem(f'XML entities such as "{name}" are not read; use ${{key}} or <xi:include> instead')

    def _start(self, qualified_tag: str, attributes: dict[str, str]) -> None:
        tag = qualified_tag.rpartition(":")[2]
        self._open_tags.append(tag)
        self._text.clear()
        if self._ignore_below is not None:
            return
        if tag == "property":
            self._fields = attributes
        elif tag == "include":
            self._include(attributes.get("href", ""))
        elif tag == "fallback":
            self._missing_include = None

    def _end(self, _: str) -> None:
        tag = self._open_tags.pop()
        if self._ignore_below is not None:
            if len(self._open_tags) < self._ignore_below:
                self._ignore_below = None
        elif tag in ("name", "value", "final"):
            self._fields[tag] = "".join(self._text)
        elif tag == "property" and (key := self._fields.get("name", "").strip()):
            final = self._fields.get("final", "").strip() == "true"
            self._configuration.define(key, self._fields.get("value", ""), final=final)
        elif tag == "include" and self._missing_include:
            raise self._missing_include

    def _include(self, href: str) -> None:
        name = unquote(re.sub(r"^file:(//)?", "", href)) if href.startswith("file:") else href
        path = self._path.parent / name
        content = _read_file(path)
        if content is None:
            self._missing_include = self._problem(
                f'the included "{href}" is not a file on this machine; correct href, or add <xi:fallback/>'
            )
            return
        self._included.append(path)
        if len(self._included) > MAX_INCLUDES:
            raise self._problem(f"more than {MAX_INCLUDES} includes; look for a file that includes itself")
        _FileParser(path, self._configuration, self._included).parse(content)
        self._ignore_below = len(self._open_tags)  # the include was found, so its fallback is skipped
