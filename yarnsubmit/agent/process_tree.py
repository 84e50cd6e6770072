"""Finds the processes of a command. It needs Linux, and each call reads the status of every process on the node."""

import contextlib
import os
from typing import Collection, Dict, List, Tuple


def process_status(pid: int) -> List[bytes]:
    """The fields of /proc/PID/stat from the state on, or none if there is no such process."""
    with contextlib.suppress(OSError), open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
        return file.read(4096).rpartition(b")")[2].split()
    return []


def program_name(pid: int) -> str:
    with contextlib.suppress(OSError), open(f"/proc/{pid}/cmdline", "rb") as file:
        return os.path.basename(os.fsdecode(file.read(4096).partition(b"\0")[0]))
    return ""


def children_by_parent() -> Dict[int, List[Tuple[int, int]]]:
    """Map each process id to the id and the process group of each of its children."""
    children: Dict[int, List[Tuple[int, int]]] = {}
    with contextlib.suppress(OSError):
        if os.readlink("/proc/self") != str(os.getpid()):
            return {}  # This PID namespace has kept its parent's /proc, where the numbers mean other processes.
        for entry in os.listdir("/proc"):
            status = process_status(int(entry)) if entry.isdecimal() else []
            if status:
                children.setdefault(int(status[1]), []).append((int(entry), int(status[2])))
    return children


def descendants(ancestor: int = 0) -> List[int]:
    """The ids of all processes below that one, or below this one."""
    children = children_by_parent()
    found = children.pop(ancestor or os.getpid(), [])
    for pid, _ in found:
        found.extend(children.pop(pid, []))
    return [pid for pid, _ in found]


def signal_descendants(number: int, spared_group: int = -1, spared_children: Collection[int] = ()) -> int:
    """Signal every process below this one, but none below a spared child. Return how many were found."""
    children = children_by_parent()
    found = [(pid, group) for pid, group in children.pop(os.getpid(), []) if pid not in spared_children]
    for pid, group in found:
        found.extend(children.pop(pid, []))
        if group != spared_group:
            with contextlib.suppress(OSError):
                os.kill(pid, number)
    return len(found)
