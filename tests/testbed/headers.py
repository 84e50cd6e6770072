"""Installs what the Kerberos extra is compiled with, if it can. Exits with 1 if that is missing."""

import os
import shutil
import sys

from tests.testbed.apt import apt_install
from tests.testbed.availability import Unavailable

PACKAGES = {"krb5-config": "libkrb5-dev", "gcc": "gcc"}


def missing():
    return [package for program, package in PACKAGES.items() if not shutil.which(program)]


if __name__ == "__main__":
    try:
        if os.geteuid() == 0:
            apt_install(missing())
    except Unavailable as reason:
        print(reason, file=sys.stderr)
    sys.exit(f"the Kerberos extra is left out: it needs {' and '.join(missing())}" if missing() else 0)
