import json
import re
import shlex

import pytest

from tests.docs.test_pages import blocks, in_shell
from tests.importing.samples import OUTSIDE, checked, needs_corpus
from tests.repositories import commit, git, repository
from yarnsubmit.importers.arena import flags as arena_flags

GIT = "--sync-mode=git --sync-source=https://git.example.com/ml/mnist.git"


def submit(shell, flags, *words):
    return shell("arena", "submit", "tf", "--name=train", *shlex.split(flags), *words)


def printed(shell, flags, command="true"):
    return checked(shell, submit(shell, flags, "--print", command))


def test_each_role_gets_its_flags_in_old_and_new_spellings(shell):
    flags = (
        "--workers 2 --ps=1 --chief --evaluator=true --gpus=1 --image=a --psImage=b --ChiefCpu=4 --ps-memory-limit=4Gi"
    )
    job, _ = printed(shell, f"{flags} --selector a=1 --selector b=2 --ps-selector c=3 -e X=1 -eY=qn -d=tfdata:/mnt")
    assert job == {
        "name": "train",
        "image": "a",
        "command": "true",
        "env": {"workers": "2", "gpus": "1", "X": "1", "Y": "qn"},
        "volumes": {"tfdata": "/mnt"},
        "nodes": {"a": "1", "b": "2"},
        "roles": {
            "chief": {"resources": {"cpus": 4, "gpus": 1}},
            "worker": {"replicas": 2, "resources": {"gpus": 1}},
            "ps": {"image": "b", "resources": {"memory": "4Gi"}, "nodes": {"c": "3"}},
            "evaluator": {"resources": {"gpus": 1}},
        },
    }


def test_a_lone_worker_takes_the_chiefs_flags_first(shell):
    job, notes = printed(shell, "--chief-cpu=4 --worker-cpu=2 --worker-memory=1Gi")
    assert job["resources"] == {"cpus": 4, "memory": "1Gi"}
    assert notes == "warning: --worker-cpu: it has no effect on this job\n"


def test_no_flag_is_dropped(shell):
    base = "--image=a --ps=1 --chief --evaluator --tensorboard --data=v:/training_logs --chief=false --workers=2"
    values = {"memory": "3Gi", "timeout": "5m", "selector": "a=b", "data": "a:/b", "success": "AllWorkers"}
    values |= dict.fromkeys(("env", "device", "label", "annotation"), "a=3") | {"name": "other", "logdir": "/a"}
    for name in arena_flags.VALUE_FLAGS:
        flags = f"{base} --chief" if name.startswith("chief") else base
        value = next((value for word, value in values.items() if word in name), "3")
        before, after = (submit(shell, each, "--print", "true") for each in (flags, f"{flags} --{name}={value}"))
        assert after.out != before.expect(0).out, name
        assert after.code == 0 or (name.startswith("sync") and f"--{name}: " in after.expect(2).err)
    for name in (*arena_flags.REFUSED, *arena_flags.REFUSED_SWITCHES):
        assert submit(shell, f"--{name}=true --print true").expect(2).err.startswith(f"error: --{name}: ")
    assert printed(shell, "--worker-port=0 --gang=false --cleanTaskPolicy Running") == printed(shell, "")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--queue --gang true", "--queue: there is no kube-queue"),
        ("--work-image=a true", "did you mean --worker-image?"),
        ("python a.py --lr 1", "--lr: Arena has no such flag; a command with flags of its own goes in quotes"),
        ("--env hunter2 true", "--env: expected KEY=VALUE"),
        ("--env 1A=b true", "--env: env: "),
        ("true --image", "--image: its value is missing"),
        ("--image=A:: true", "--image: image: "),
        ("--workers=x true", '--workers: "x" is not a whole number'),
        ("--workers=0 true", "--workers: a job needs a chief or a worker"),
        ("--worker-cpu=1 --worker-cpu-limit=2 true", "--worker-cpu-limit: a replica has one amount"),
        ("--ps=1 --worker-image=a true", "the ps has no image"),
        ("--data=a:/a --data=a:/b true", "is mounted twice"),
        ("--name=Upper true", "--name needs"),
        ("--sync-source=a true", "--sync-source: it needs --sync-mode=git"),
        (f"{GIT} --working-dir=/app true", "--working-dir: with --sync-mode"),
        (f"{GIT} 'cd /app; python /root/code/mnist/a.py'", "the code is not in /root"),
        ("--tensorboard --tensorboard-image=a true", "--tensorboard-image: /training_logs is on none"),
        ("--starting-timeout=5m true", "--starting-timeout: for a single replica it needs a client that waits"),
        ("--toleration=all true", "--toleration: it is for Kubernetes"),
        ("", "the command is missing"),
    ],
)
def test_what_is_refused(shell, flags, message):
    result = submit(shell, f"--target yarn {flags}").expect(2)
    assert message in result.err and "hunter2" not in result.err


def test_a_problem_with_the_profile_names_the_flag(shell):
    message = submit(shell, "--target local --data=absent:/data true").expect(3).err
    assert '--data: the profile has no volume "absent"' in message


@pytest.mark.parametrize(
    ("words", "command"),
    [
        ("-- python a.py -q --print -n 1", "python a.py -q --print -n 1"),
        ("\"'python a.py'\"", "python a.py"),
        ("--shell bash 'a b'", ["bash", "-c", "a b"]),
        (f"{GIT} 'cd /root/code/mnist && ls'", "cd code/mnist && ls"),
        ("--data=a:/data 'ls /data/x /data2 hdfs://h/data'", "ls ${{ volumes.a }}/x /data2 hdfs://h/data"),
    ],
)
def test_the_command(shell, words, command):
    assert checked(shell, submit(shell, f"--print {words}"))[0]["command"] == command


def test_logins_are_not_printed(shell):
    login = "--env=GIT_SYNC_USERNAME=me --env=GIT_SYNC_PASSWORD=hunter2/@"
    result = submit(shell, f"{GIT} {login} --env=API_KEY=hunter2 --print true")
    job, notes = checked(shell, result)
    assert (job["code"]["git"], job["secrets"]) == ("https://git.example.com/ml/mnist.git", {"API_KEY": "api-key"})
    assert "hunter2" not in result.out + notes


def test_a_job_from_git_with_data_is_found_by_its_name(site):
    code = repository(site.folder / "models.git")
    commit(code, {"main.sh": "exit 9"})
    git(code, "switch", "--create", "fix")
    commit(code, {"main.sh": 'echo "$YARNSUBMIT_ROLE $GIT_SYNC_BRANCH"; echo ran >> "$1/$YARNSUBMIT_ROLE"; exit $2'})
    flags = ["--name=train", "--chief", "--success-policy=ChiefWorker", "--data=shared:/mnt", "--syncMode=git"]
    flags += [f"--syncSource={code}", "--env=GIT_SYNC_BRANCH=fix", "sh code/models/main.sh /mnt"]
    assert site.run("arena", "submit", "tfjob", *flags, "0").expect(0).out == "train\n"
    site.wait(0, "train")
    assert "exists already" in site.run("arena", "submit", "tfjob", *flags, "0").expect(6).err
    assert site.read("chief") == "ran\n"
    assert site.run("arena", "logs", "train").expect(0).out == "chief \n"
    assert site.run("arena", "log", "-i", "train-worker-0", "train", "--loglevel=info").expect(0).out == "worker \n"
    assert site.run("arena", "--target", "local", "get", "train", "-o", "json").json["state"] == "succeeded"
    assert re.search(r"(?m)^train +succeeded", site.run("arena", "ls", "-T", "tfjob").expect(0).out)
    site.run("arena", "get", "tr").expect(6)
    assert site.run("arena", "del", "absent", "train").expect(0).out == "train deleted\n"
    site.run("arena", "submit", "tfjob", *flags, "3")
    site.wait(1, "train")


def test_a_retry_starts_with_no_command_waiting(site):
    script = 'touch "/mnt/$YARNSUBMIT_ATTEMPT"; test "$YARNSUBMIT_ATTEMPT" = 2'
    done = site.run("arena", "submit", "tf", "--name=train", "--retry=1", "--data=shared:/mnt", script).expect(0)
    assert done.out == "train\n"
    assert "no memory is requested for worker, so each replica gets the default limit of 2Gi" in done.err
    site.await_files("2")
    assert site.wait(0, "train")["attempt"] == 2


@needs_corpus
def test_each_real_command_line_becomes_a_valid_job_file_or_names_its_flag(shell):
    lines = [json.loads(line)["argv"] for line in (OUTSIDE / "corpus/arena-commands.jsonl").read_text().splitlines()]
    made = 0
    for argv in lines:
        if (result := shell("arena", *argv, "--print")).code:
            named = re.findall(r"(?m)^(?:error: )?(--[\w-]+): ", result.err)
            assert result.code == 2 and named
            assert set(named) <= {"--work-image", "--config-file", "--gang", "--role-sequence"}
        else:
            checked(shell, result)
            made += 1
            assert "yourpwd" not in result.out
    assert made >= 42


def test_the_arena_page(site):
    commands, printing = blocks("docs/migrating.md", "sh", "Arena's command lines")
    (shown,) = blocks("docs/migrating.md", "yaml", "Arena's command lines")
    output = in_shell(site, commands).stdout
    assert "I am worker 0" in output and "hello deleted" in output and "\nshared " in output
    assert in_shell(site, printing).stdout == shown


def test_the_import_page(site):
    (commands,) = blocks("docs/migrating.md", "sh", "Import a file")
    written, shown = blocks("docs/migrating.md", "yaml", "Import a file")
    (site.folder / "yarnsubmit.yaml").unlink()
    site.write("tfjob.yaml", written)
    in_shell(site, commands)
    assert (site.folder / "job.yaml").read_text() == shown


@pytest.mark.parametrize("flag", ["--debug", "--profile prod", "-n 5"])
def test_our_options_are_not_taken_from_a_command_without_quotes(shell, flag):
    assert "quotes" in submit(shell, f"--print python train.py {flag}").expect(2).err


@pytest.mark.parametrize(
    "rest", ["'export P=/root/code/mnist; cd code && python a.py'", "--tensorboard --logdir /root/code/logs 'a b'"]
)
def test_a_path_into_the_code_that_would_be_wrong_is_refused(shell, rest):
    assert "the code is not in /root" in submit(shell, f"--print {GIT} {rest}").expect(2).err


def test_only_this_machines_paths_are_rewritten(shell):
    job, _ = printed(shell, f"{GIT} -d d:/data", "scp /data/a host:/data/a ${HOME}/code; P=/lib:/data b")
    assert job["command"] == "scp ${{ volumes.d }}/a host:/data/a code; P=/lib:${{ volumes.d }} b"


def test_a_namespace_may_have_a_commands_name(shell):
    shell("arena", "-n", "data", "submit", "tf", "--name=a", "--image=i", "--print", "a b").expect(0)


@pytest.mark.parametrize(
    "words", [("arena", "list"), ("arena", "submit", "tf", "--name=a", "--worker-memory=1Gi", "a b"), ("list",)]
)
@pytest.mark.parametrize("header", [{"apiVersion": "v1", "kind": "Config"}, {}])
def test_a_kubeconfig_given_as_config_is_recognised(shell, words, header):
    kubeconfig = shell.write("admin.conf", header | {"clusters": [], "contexts": [], "users": []})
    (message,) = shell(*words, "--config", kubeconfig).expect(3).err.splitlines()
    assert "this is a kubeconfig" in message and "KUBECONFIG=admin.conf" in message
