"""`doctor --run`, which submits a real job."""

import pytest

from tests.doctor.findings import examined
from tests.sites import on

FROM_TRIAL = {"trial job", "python in containers", "peers", "gpus in containers", "logs", "cleanup"}


def trial_runs(site):
    return [run["name"] for run in site.run("list", "-o", "json").expect(0).json if run["job"] == "doctor-trial"]


@on("local", "yarn-fair", "kubernetes")
@pytest.mark.release_on("yarn-fair", "kubernetes")
def test_a_healthy_site_reports_what_its_containers_see_and_keeps_nothing(site):
    checks = examined(site, "--run", site.job("true"))
    on_yarn = {"hdfs from containers", "real queue", "aggregated logs"} if site.target == "yarn" else set()
    assert {name: checks[name]["state"] for name in FROM_TRIAL | on_yarn} == dict.fromkeys(FROM_TRIAL | on_yarn, "ok")
    assert checks["python in containers"]["found"].startswith("Python 3.")
    assert checks["gpus in containers"]["found"] == "0 can be seen, and 0 was asked for"
    assert trial_runs(site) == []


def test_a_gpu_that_the_container_does_not_see(site):
    job = site.job("true", resources={"gpus": 2})
    assert examined(site, "--run", job, code=1)["gpus in containers"]["state"] == "failed"
    site.write("bin/nvidia-smi", "#!/bin/sh\necho 'GPU 0: Tesla T4 (UUID: GPU-1)'\n", 0o755)
    site.configure(env={"PATH": f"{site.folder}/bin:{site.profile['env']['PATH']}"})
    assert examined(site, "--run", job)["gpus in containers"]["found"] == "1 can be seen, and 1 was asked for"


def test_containers_without_python(site):
    site.configure(env={"PATH": str(site.folder / "empty")})
    checks = examined(site, "--run", code=1)
    assert checks["trial job"]["state"] == "failed" and "Python 3.6" in checks["trial job"]["cure"]
    assert checks["cleanup"]["state"] == "ok" and trial_runs(site) == []


@on("yarn-3.1.1")
@pytest.mark.release
def test_containers_that_cannot_reach_hdfs(site):
    site.configure(container_webhdfs=["http://master.test:1"])
    checks = examined(site, "--run", code=1)
    assert checks["hdfs from containers"]["state"] == "failed"
    assert "http://master.test:1" in checks["hdfs from containers"]["found"]
    assert trial_runs(site) == []
