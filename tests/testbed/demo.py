"""Runs a job file on a throw-away Hadoop, whose nodes get TensorFlow from the checkout."""

import json
import sys
import tempfile
from pathlib import Path

from tests.testbed.availability import Unavailable
from tests.testbed.registry import CLUSTERS
from tests.testbed.system import SYSTEM_PATH, TENSORFLOW


def submit(cluster, job_file):
    profile = {"target": "yarn", "env": {"PATH": f"{TENSORFLOW}/bin:{SYSTEM_PATH}"}}
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "yarnsubmit.yaml")
        config.write_text(json.dumps({"default": "demo", "profiles": {"demo": profile}}))
        return cluster.popen([sys.executable, "-m", "yarnsubmit", "submit", job_file, "--config", config]).wait()


def main(job_file):
    cluster = CLUSTERS["yarn-3.4.2"]
    try:
        cluster.require()
    except Unavailable as reason:
        return f"Hadoop cannot run here: {reason}"
    if cluster.is_up():
        return submit(cluster, job_file)
    print("starting Hadoop; the first time, it is installed too", file=sys.stderr)
    try:
        cluster.up()
        return submit(cluster, job_file)
    finally:
        cluster.down()


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
