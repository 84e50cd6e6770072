"""The manual's crontab line, run as cron runs it."""

import re
import subprocess
import sys
from pathlib import Path

from tests.testbed.system import CHECKOUT


def crontab_command():
    """Cron ends the command at the first bare %, and takes the backslash off the others."""
    manual = (CHECKOUT / "docs/cron-and-oozie.md").read_text()
    line = re.search(r"^(?:[0-9*]+ ){5}(.+)", manual, re.MULTILINE)[1]
    return re.split(r"(?<!\\)%", line)[0].replace(r"\%", "%")


def test_the_line_is_silent_and_runs_once_a_day(site):
    site.job('echo "$YARNSUBMIT_RUN_ID" >> "$SHARED/runs"').rename(site.folder / "train.yaml")
    command = crontab_command().replace("/opt/yarnsubmit/bin", str(Path(sys.executable).parent))
    command = command.replace("/srv/ml", str(site.folder))
    env = {"PATH": "/usr/bin:/bin", "HOME": site.env["HOME"], "SHELL": "/bin/sh"}
    for _ in range(2):
        ended = subprocess.run(["/bin/sh", "-c", command], env=env, cwd="/", capture_output=True, timeout=300)
        assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")
    days = site.read("runs").split()
    assert len(days) == len(set(days))  # two, if midnight came between
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", days[0])
