"""What the tests of sites with other servers and settings share."""

import json

from tests.testbed.system import wait_for


def two_workers_with_artifacts(site, **keys):
    command = 'echo "from $YARNSUBMIT_INDEX"; mkdir -p model; echo weights > model/w; '
    command += '[ "$YARNSUBMIT_INDEX" != 0 ] || echo accuracy=0.9 >> "$YARNSUBMIT_OUTPUT"'
    return site.job(command, replicas=2, artifacts=["model"], outputs=["accuracy"], **keys)


def check_two_workers_with_artifacts(site, **keys):
    """Run such a job to its end, and look at it with each command that reads a run."""
    status = site.submit(two_workers_with_artifacts(site, **keys))
    assert (status["outputs"], status["artifacts"], status["warnings"]) == ({"accuracy": "0.9"}, ["model"], [])
    assert site.status()["state"] == "succeeded"
    logs = wait_for("the logs", lambda: (done := site.run("logs", site.name)).code == 0 and done.out, pause=3)
    assert "from 0" in logs and "from 1" in logs
    site.run("fetch", site.name, "--to", "fetched").expect(0)
    assert (site.folder / "fetched/model/w").read_text() == "weights\n"
    return status


def plain_service(site, command, **component):
    """Write a Yarnfile that runs the command once."""
    component = {"name": "main", "number_of_containers": 1, "restart_policy": "NEVER", **component}
    component |= {"launch_command": command, "resource": {"cpus": 1, "memory": "256"}}
    return site.write("Yarnfile.json", json.dumps({"name": site.name, "version": "1", "components": [component]}))
