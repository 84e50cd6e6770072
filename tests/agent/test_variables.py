"""The variables that yarnsubmit sets for a command, and what happens when the job sets them too."""

import sys
from types import SimpleNamespace

import pytest

from yarnsubmit.agent import frameworks
from yarnsubmit.model.frameworks import FRAMEWORKS


def test_what_python_prints_is_in_the_log_even_if_the_program_is_killed(site):
    program = "import os; print('epoch 1'); os.kill(os.getpid(), 9)"
    site.submit(site.job([sys.executable, "-c", program]), code=1)
    assert "epoch 1" in site.logs()


def test_env_can_turn_pythons_buffering_back_on(site):
    program = "import sys; print('unbuffered:', sys.stdout.write_through)"
    site.submit(site.job([sys.executable, "-c", program], env={"PYTHONUNBUFFERED": ""}))
    assert "unbuffered: False" in site.logs()


@pytest.mark.parametrize("target", ["yarn", "kubernetes"])
@pytest.mark.parametrize("command", ["true", None], ids=["command", "entrypoint"])
def test_python_is_unbuffered_on_clusters_too(site, target, command):
    site.configure(target=target, env=None)
    assert "PYTHONUNBUFFERED" in site.run("render", site.job(command, image="example/any:1")).expect(0).out


def test_the_job_can_set_the_variables_of_torchrun(site):
    site.configure(secrets={"rank": site.secret("7")})
    script = 'echo "$PET_NPROC_PER_NODE $LOCAL_RANK $PET_NNODES" > "$SHARED/seen"'
    keys = {"framework": "pytorch", "env": {"PET_NPROC_PER_NODE": 4}, "secrets": {"LOCAL_RANK": "rank"}}
    # A value that only the submitter's shell has is not the job's.
    site.run("submit", site.job(script, **keys), env=site.env | {"PET_NNODES": "9"}).expect(0)
    assert site.read("seen") == "4 7 1\n"


def test_a_reserved_variable_is_refused_as_a_secret_too(site):
    site.configure(secrets={"rank": site.secret("7")})
    job = site.job("true", framework="pytorch", secrets={"RANK": "rank"})
    assert "yarnsubmit sets RANK for each replica [reserved-variable]" in site.run("validate", job).expect(3).err


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_each_variable_of_a_framework_is_either_reserved_or_a_default(name):
    config = SimpleNamespace(name="worker-0", role="worker", gpus=0)
    variables = frameworks.FRAMEWORKS[name](config, [("worker-0", "a", 1), ("worker-1", "b", 1)])
    assert set(variables) == FRAMEWORKS[name].reserved_variables | FRAMEWORKS[name].default_variables


@pytest.mark.parametrize("name", ["YARNSUBMIT_ATTEMPT", "YARNSUBMIT_RESTART"])
def test_a_variable_that_is_replaced_draws_a_warning(site, name):
    result = site.run("validate", site.job("true", env={name: "7"})).expect(0)
    assert f"yarnsubmit sets {name} itself" in result.err + result.out
