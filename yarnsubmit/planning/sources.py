"""Turns the paths and URLs in `code`, `files` and `environment` into uploads."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from yarnsubmit.loading.report import Report
from yarnsubmit.loading.tree import Keys
from yarnsubmit.model.job import Code
from yarnsubmit.model.plan import Upload
from yarnsubmit.model.scalars import quoted, without_credentials

NOT_RECORDED = "the earlier run did not send this, and --from reads no files; submit the job file instead"
_PACKED = ".tar.gz"
_ENVIRONMENT_SUFFIXES = (".tar.gz", ".tgz", ".tar", ".zip")
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")


@dataclass(frozen=True)
class Sources:
    folder: Path  # the job file's folder, where relative paths start
    git_urls: dict[str, str] = field(default_factory=dict)  # credentials stay here, outside the plan
    found: dict[str, Upload] = field(default_factory=dict)  # what each setting has led to, for the record

    def code(self, code: Code, report: Report) -> Upload | None:
        return self._noted(_code_key(code), self._code(code, report))

    def file(self, source: str, keys: Keys, report: Report) -> Upload | None:
        return self._noted(_file_key(source), self._file(source, keys, report))

    def _noted(self, key: str, upload: Upload | None) -> Upload | None:
        if upload:
            self.found[key] = upload
        return upload

    def _code(self, code: Code, report: Report) -> Upload | None:
        if code.git and not code.folder:
            if code.ignore:
                message = "ignore goes with a folder; a repository is sent with the files that are committed"
                report.error(("code", "ignore"), message, "bad-value")
            return self._repository(code.git, code.ref, report)
        if code.git or not code.folder:
            report.error(("code",), "code needs either a folder or `git`", "bad-value")
        elif code.ref:
            report.error(("code", "ref"), "ref goes with `git`; a folder is sent as it is", "bad-value")
        elif _URL.match(code.folder):
            report.error(("code",), "code is a local folder; for a repository write `code: {git: URL}`", "bad-value")
        elif upload := self._file(code.folder, ("code",), report):
            if upload.kind == "folder":
                return self._with_ignore_file(upload, code.ignore, report) if code.ignore else upload
            report.error(("code",), f"{upload.source} is not a folder; a single file goes in `files`", "bad-value")
        return None

    def environment_folder(self, source: str) -> str | None:
        """Return `source` if it names a folder on the nodes. The submitting machine need not have that folder."""
        is_archive = source.lower().endswith(_ENVIRONMENT_SUFFIXES) or os.path.isfile(source)  # noqa: PTH113
        return source if source.startswith("/") and not is_archive else None

    def environment(self, source: str, report: Report) -> Upload | None:
        """Return the archive to send, or None if there is none."""
        if self.environment_folder(source):
            return None
        suffix = next((suffix for suffix in _ENVIRONMENT_SUFFIXES if source.lower().endswith(suffix)), None)
        if suffix is None:
            message = (
                "environment must be a .tar.gz, .tgz, .tar or .zip archive, as conda-pack and venv-pack write them, "
                "or the absolute path of a folder that every node has"
            )
            report.error(("environment",), message, "bad-value")
            return None
        upload = self.file(source, ("environment",), report)
        if upload is None:
            return None
        return Upload(kind=upload.kind, source=upload.source, suffix=suffix)

    def _file(self, source: str, keys: Keys, report: Report) -> Upload | None:
        if source.startswith(("hdfs://", "viewfs://")):
            # Without the slash, only the cluster can say whether it is a folder. It is asked at submission.
            return Upload(kind="remote", source=source, is_hdfs_folder=source.endswith("/"))
        if _URL.match(source):
            report.error(keys, f"{quoted(source)} is neither a local path nor an hdfs:// URL", "bad-value")
            return None
        path = self._path(source)
        if os.path.isdir(path):  # noqa: PTH112 (Path raises for a folder that we may not enter)
            return Upload(kind="folder", source=path, suffix=_PACKED)
        if os.path.isfile(path):  # noqa: PTH113
            return Upload(kind="file", source=path)
        report.error(keys, f"there is no {path}; a relative path starts at the job file's folder", "missing-file")
        return None

    def _with_ignore_file(self, upload: Upload, name: str, report: Report) -> Upload | None:
        if "/" in name:
            message = "ignore is a file's name, such as .gitignore; it is looked for in the folder and above it"
            report.error(("code", "ignore"), message, "bad-value")
            return None
        job_folder = os.path.realpath(report.origin(("code",))[0].folder)  # of the file that has `code`
        outermost = find_ignore_file(Path(upload.source), name, Path(job_folder))
        if outermost is None:
            message = f"there is no {name} in {upload.source} or above it; create it, or remove `ignore`"
            report.error(("code", "ignore"), message, "missing-file")
            return None
        return Upload(kind="folder", source=upload.source, suffix=upload.suffix, ignore_file=str(outermost))

    def _repository(self, url: str, ref: str | None, report: Report) -> Upload | None:
        if ref and not re.fullmatch(r"[^-+\s:~^?*\[\\][^\s:~^?*\[\\]*", ref):
            report.error(("code", "ref"), f"{quoted(ref)} is not the name of a branch, tag or commit", "bad-value")
            return None
        if not re.match(r"[^/]+:", url):  # neither a URL nor `host:path`
            url = self._path(url)
        self.git_urls[without_credentials(url)] = url
        return Upload(kind="git", source=without_credentials(url), ref=ref, suffix=_PACKED)

    def _path(self, written: str) -> str:
        return os.path.realpath(self.folder / os.path.expanduser(written))  # noqa: PTH111 (Path raises for ~nobody)


@dataclass(frozen=True)
class RecordedSources(Sources):
    """Answers from the record of an earlier run. The files may have changed since, or be on another machine."""

    recorded: Mapping[str, Upload] = field(default_factory=dict)

    def _code(self, code: Code, report: Report) -> Upload | None:
        return self._recorded(_code_key(code), ("code",), report)

    def _file(self, source: str, keys: Keys, report: Report) -> Upload | None:
        if _URL.match(source):
            return super()._file(source, keys, report)
        return self._recorded(_file_key(source), keys, report)

    def _recorded(self, key: str, keys: Keys, report: Report) -> Upload | None:
        if key not in self.recorded:
            report.error(keys, f"{keys[0]}: {NOT_RECORDED}", "not-recorded")
        return self.recorded.get(key)


def _code_key(code: Code) -> str:
    return json.dumps(["code", code.folder, code.git and without_credentials(code.git), code.ref, code.ignore])


def _file_key(source: str) -> str:
    return json.dumps(["file", source])


def find_ignore_file(folder: Path, name: str, job_folder: Path) -> Path | None:
    """Return the outermost file of this name in the folder or above it.

    The search ends at the root of the folder's git repository or, if it is in none, at the job file's folder.
    """
    upward = [folder, *folder.parents]
    top = next((each for each in upward if os.path.exists(each / ".git")), None)  # noqa: PTH110 (Path may raise)
    if top is None:
        top = job_folder if job_folder in upward else folder
    candidates = [each / name for each in reversed(upward) if each.is_relative_to(top)]
    return next((path for path in candidates if os.path.isfile(path)), None)  # noqa: PTH113
