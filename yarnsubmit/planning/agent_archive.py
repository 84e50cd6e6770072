"""The agent as one file that Python can run."""

from __future__ import annotations

import hashlib
import io
import zipfile
from functools import cache
from importlib.resources import files


@cache
def agent_archive() -> bytes:
    """Stored, not compressed: the bytes are the same everywhere, and the image's Python needs no zlib."""
    modules = sorted((file for file in files("yarnsubmit.agent").iterdir() if file.name.endswith(".py")), key=str)
    members = {f"yarnsubmit_agent/{module.name}": module.read_bytes() for module in modules}
    members["__main__.py"] = b"from yarnsubmit_agent.main import main\n\nmain()\n"
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def agent_name() -> str:
    return f"{hashlib.sha256(agent_archive()).hexdigest()}.pyz"
