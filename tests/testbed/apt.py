"""Installing Debian's packages."""

import os
from pathlib import Path

from tests.testbed.availability import Unavailable
from tests.testbed.locks import lock
from tests.testbed.system import run, system_program, write_script


def apt_install(packages):
    if not packages:
        return
    if os.geteuid() or not system_program("apt-get"):
        raise Unavailable(f"it takes root and apt-get to install {', '.join(packages)}")
    with lock("apt"):
        _install(packages)


def _install(packages):
    policy = Path("/usr/sbin/policy-rc.d")  # keeps Debian from starting services; an existing one is left alone
    ours = not policy.exists()
    if ours:
        write_script(policy, "exit 101")
    try:
        apt = ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"]
        env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        run(*apt, "update", env=env)
        run(*apt, "install", "-y", "--no-install-recommends", *packages, env=env)
    finally:
        if ours:
            policy.unlink()
