"""Packs the agent, or the volume helper, into one file that Python can run."""

from __future__ import annotations

import hashlib
import io
import zipfile
from functools import cache
from importlib.resources import files


@cache
def agent_archive() -> bytes:
    return _archive("main", "", "artifacts/", "probes/", "recovery/")


@cache
def volume_helper_archive() -> bytes:
    return _archive("volume_helper.over_hdfs", "", "volume_helper/")


def _archive(main: str, *folders: str) -> bytes:
    """The archive is not compressed, so its bytes are the same everywhere and the image's Python needs no zlib."""
    members = {
        f"yarnsubmit_agent/{folder}{file.name}": file.read_bytes()
        for folder in folders
        for file in sorted(files("yarnsubmit.agent").joinpath(folder).iterdir(), key=str)
        if file.name.endswith(".py")
    }
    members["__main__.py"] = f"from yarnsubmit_agent.{main} import main\n\nmain()\n".encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def agent_name() -> str:
    return f"{hashlib.sha256(agent_archive()).hexdigest()}.pyz"
