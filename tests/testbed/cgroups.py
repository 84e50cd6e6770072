"""A cgroup v1 subtree for a cluster that runs containers."""

import os
import subprocess
from pathlib import Path

from tests.testbed.availability import Unavailable
from tests.testbed.system import wait_for

ROOT = Path("/sys/fs/cgroup")
CONTROLLERS = ("cpu", "cpuacct", "cpuset", "memory", "devices", "freezer", "blkio", "pids", "systemd")


def require_v1():
    if not all((ROOT / name / "tasks").exists() and not (ROOT / name).is_symlink() for name in CONTROLLERS):
        raise Unavailable(f"it needs cgroup v1 with one mount for each of: {' '.join(CONTROLLERS)}")


def mount_commands():
    """Shell lines for a /sys that shows only the cgroups of the caller's cgroup namespace."""
    return [
        "umount -l /sys",
        "mount -t sysfs sysfs /sys",
        f"mount -t tmpfs -o mode=755 tmpfs {ROOT}",
        *(
            f"mount --mkdir -t cgroup -o {name.replace('systemd', 'none,name=systemd')} cgroup {ROOT / name}"
            for name in CONTROLLERS
        ),
    ]


class Cgroups:
    """One folder for each controller, listed in the file `record` so that any process can clean up."""

    def __init__(self, record):
        self.record = record

    def folders(self):
        return [Path(line) for line in self.record.read_text().splitlines()] if self.record.exists() else []

    def create(self, name):
        """Make children of the caller's cgroups, so that any limit on the caller still holds."""
        rows = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
        current = {controller.removeprefix("name="): path for _, controller, path in rows}
        folders = [Path(f"{ROOT / each}{current[each]}", f"{name}-{os.getpid()}") for each in CONTROLLERS]
        self.record.write_text("".join(f"{folder}\n" for folder in folders))
        for folder in folders:
            folder.mkdir()
            for setting in (folder / "cpuset.cpus", folder / "cpuset.mems"):
                if setting.exists():
                    setting.write_text((folder.parent / setting.name).read_text())

    def joined(self, argv):
        """The command that runs `argv` in these cgroups."""
        joins = "".join(f"echo 0 > '{folder}/cgroup.procs'; " for folder in self.folders())
        return ["/bin/sh", "-ec", f'{joins}exec "$@"', "sh", *argv]

    def remove(self):
        for folder in self.folders():
            wait_for(f"{folder} to empty", lambda folder=folder: _removed(folder), 30)
        self.record.unlink(missing_ok=True)


def _removed(folder):
    subprocess.run(["find", folder, "-depth", "-type", "d", "-delete"], capture_output=True)
    return not folder.exists()
