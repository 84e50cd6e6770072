"""What can be done to a volume. An order has an `action`, a `root` that must be there, and a `path` below it."""

import contextlib
import errno
import os
import shutil
import stat
from typing import Any, BinaryIO, Callable, Dict, Iterator, List

from .stream import Progress, Refusal, Sender, explained, native, receive

Json = Dict[str, Any]


def carry_out(order: Json, incoming: BinaryIO, send: Callable[[Iterator[bytes]], None]) -> Json:
    """The answer has `error` if it failed."""
    try:
        root = existing_root(order)
        if order["action"] == "make":
            for path in order["paths"]:
                make(root, path)
        elif order["action"] == "remove":
            remove(root, order["path"])
        elif order["action"] == "put":
            receive(incoming, inside(root, order["path"]), native(order["name"]), _unheard)
        else:
            sender = Sender(inside(root, order["path"]))
            send(sender.pieces(_unheard))
            return sender.summary
        return {}
    except Refusal as refusal:
        return {"error": str(refusal)}
    except OSError as error:
        return {"error": failure(error)}


def failure(error: OSError) -> str:
    cures = {errno.ENOENT: "check the path", errno.ENOSPC: "make room", errno.EDQUOT: "make room"}
    return f"{explained(error)}; {cures.get(error.errno or 0, 'check what is there, and who may use it')}"


_unheard: Progress = lambda done, total: None  # noqa: E731 (the client counts the bytes at its own end)


def existing_root(order: Json) -> str:
    root = native(order["root"])
    if not os.path.isdir(root):
        raise Refusal(f"there is no folder {root}; make it, or correct `host_path` in the profile")
    return root


def inside(root: str, path: str) -> str:
    """The place that `path` names, unless a link on the way leads out of the volume."""
    root = os.path.realpath(root)
    place = os.path.realpath(os.path.join(root, native(path)))
    if os.path.commonpath([root, place]) != root:
        raise Refusal(f"{path} is behind a link that leads out of the volume; name a path in the volume")
    return place + "/" * path.endswith("/")


def make(root: str, path: str) -> None:
    """Others may pass through the folders above, since Docker must, also where root has no special rights."""
    folders = _down(root, path)
    for folder in folders:
        mode = 0o700 if folder == folders[-1] else 0o711
        with contextlib.suppress(FileExistsError):
            os.mkdir(folder, mode)
            os.chmod(folder, mode)  # whatever the umask
        _require_own(folder)


def remove(root: str, path: str) -> None:
    folders = _down(root, path)
    for folder in folders:
        if not os.path.lexists(folder):
            return
        _require_own(folder)
    # Another client may be removing it too, so only what is left in the end counts.
    for parent, inner, _ in os.walk(folders[-1]):
        for name in inner:
            with contextlib.suppress(OSError):
                if not os.path.islink(os.path.join(parent, name)):
                    os.chmod(os.path.join(parent, name), 0o700)  # a job may have closed it to writing
    shutil.rmtree(folders[-1], ignore_errors=True)
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(folders[-1])


def _down(root: str, path: str) -> List[str]:
    names = native(path).split("/")
    if {"", ".", ".."} & set(names):
        raise Refusal(f"{path} is no folder that yarnsubmit makes; its record is damaged")
    return [os.path.join(root, *names[: length + 1]) for length in range(len(names))]


def _require_own(folder: str) -> None:
    """Anyone may write to scratch, and so could have put a link or a folder of their own under our name."""
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid():
        raise Refusal(f"{folder} is a link, or belongs to another user; have it removed, or use another scratch")
