"""What the artifacts' paths held when the container started, such as a folder that came with the code."""

import os
import shutil
import tempfile
from typing import List, Optional

from .download import local_path, remove, require_inside


class Originals:
    def __init__(self, workdir: str, paths: List[str]) -> None:
        self._workdir = workdir
        self._paths = paths
        self._copies: Optional[str] = None

    def put_back(self) -> None:
        """The first call notes what the paths hold, and each later one makes them hold that again.

        A path that has no good save yet must not keep the half-written checkpoint of a command that has crashed.
        """
        is_first_call = self._copies is None
        self._copies = self._copies or tempfile.mkdtemp(prefix=".yarnsubmit-", dir=os.path.expanduser("~"))
        for number, path in enumerate(self._paths):
            live, copy = local_path(self._workdir, path), os.path.join(self._copies, str(number))
            if is_first_call:
                _copy(live, copy)
            else:
                require_inside(self._workdir, path)
                remove(live)
                _copy(copy, live)


def _copy(source: str, destination: str) -> None:
    if os.path.isdir(source) and not os.path.islink(source):
        shutil.copytree(source, destination, symlinks=True)
    elif os.path.lexists(source):
        os.makedirs(os.path.dirname(destination), exist_ok=True)
        shutil.copy2(source, destination, follow_symlinks=False)
