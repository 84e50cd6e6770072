"""What each key of the job file does on each target. `python -m tests.kubernetes.keys` writes docs/targets.md."""

from typing import NamedTuple

from tests.testbed.system import CHECKOUT

PAGE = CHECKOUT / "docs/targets.md"
TARGETS = ("yarn", "kubernetes", "local")
EFFECTS = {
    "yes": "It changes what `render` prints.",
    "tool": "yarnsubmit carries it out by itself. It changes what is uploaded, or how the run is supervised.",
    "record": "It is only kept in the run's record.",
    "warning": "It draws a warning that says how far it holds.",
    "note": "It is not applied, and `submit` says so once.",
    "error": "It is an error, whose message says what to do instead.",
}
BASE = {
    "name": "job",
    "image": "example/one:1",
    "command": ["python", "${{ params.script }}"],
    "params": {"script": "one.py"},
}


class Key(NamedTuple):
    name: str
    change: dict
    effects: str  # one for each of TARGETS
    given: dict = {}  # what it needs beside it


def _resources(**keys):
    return {"resources": keys}


def _made(**keys):
    return {"volumes": {"work": {"path": "/work", "size": "1Gi", **keys}}}


def _board(**keys):
    return {"tensorboard": {"logdir": "/data/logs", **keys}}


def _artifact(**keys):
    return {"artifacts": [{"path": "model", **keys}]}


def _steps(**keys):
    return {"steps": [{"name": "one"}, {"name": "two", **keys}]}


_DATA = {"volumes": {"data": "/data"}}
_GIT = {"git": "repository"}
_KERBEROS = {"principal": "etl/_HOST@EXAMPLE.COM", "keytab": "file:///etc/etl.keytab"}
KEYS = [
    Key("version", {"version": 2}, "error error error"),
    Key("name", {"name": "other"}, "yes yes yes"),
    Key("extends", {"extends": "base.yaml"}, "yes yes yes"),
    Key("description", {"description": "Trains."}, "yes yes record"),
    Key("params", {"params": {"script": "two.py"}}, "yes yes yes"),
    Key("image", {"image": "example/two:1"}, "yes yes note"),
    Key("environment", {"environment": "env.tar.gz"}, "yes yes yes", {"image": None}),
    Key("requirements", {"requirements": ["numpy"]}, "yes yes yes"),
    Key("command", {"command": "echo two"}, "yes yes yes"),
    Key("args", {"args": ["two"]}, "yes yes yes"),
    Key("args (for an ENTRYPOINT)", {"args": ["two"]}, "yes yes error", {"command": None}),
    Key("env", {"env": {"A": "1"}}, "yes yes yes"),
    Key("secrets", {"secrets": {"A": "key"}}, "yes yes yes"),
    Key("workdir", {"workdir": "/tmp"}, "yes yes yes"),
    Key("resources.cpus", _resources(cpus=2), "yes yes note"),
    Key("resources.cpus (a fraction)", _resources(cpus=0.5), "error yes note"),
    Key("resources.memory", _resources(memory="3Gi"), "yes yes note"),
    Key("resources.gpus", _resources(gpus=1), "yes yes note"),
    Key("resources.shm", _resources(shm="1Gi"), "warning yes note"),
    Key("resources.extra", _resources(extra={"example.com/fpga": 1}), "yes yes note"),
    Key("replicas", {"replicas": 2}, "yes yes yes"),
    Key("roles", {"roles": {"chief": {}, "worker": {}}}, "yes yes yes"),
    Key("framework", {"framework": "pytorch"}, "yes yes tool", {"replicas": 2}),
    Key("success", {"success": "lead"}, "yes yes tool", {"replicas": 2}),
    Key("code.folder", {"code": "src"}, "yes yes yes"),
    Key("code.git", {"code": _GIT}, "yes yes yes"),
    Key("code.ref", {"code": _GIT | {"ref": "v2"}}, "tool tool tool", {"code": _GIT}),
    Key("code.into", {"code": {"folder": "src", "into": "sub"}}, "yes yes yes", {"code": "src"}),
    Key("code.ignore", {"code": {"folder": "src", "ignore": ".gitignore"}}, "yes yes tool", {"code": "src"}),
    Key("files", {"files": {"a.txt": "src/a.txt"}}, "yes yes yes"),
    Key("files (on HDFS)", {"files": {"a.txt": "hdfs:///a.txt"}}, "yes error error"),
    Key("files (a folder on HDFS)", {"files": {"data": "hdfs:///data/"}}, "yes error error"),
    Key(
        "volumes (by reference)", _DATA | {"env": {"A": "${{ volumes.data }}"}}, "yes yes yes", {"env": {"A": "/data"}}
    ),
    Key("volumes.path", _DATA, "yes yes warning", {"env": {"A": "/data"}}),
    Key("volumes.read_only", {"volumes": {"data": "/data:ro"}}, "yes yes note", _DATA),
    Key("volumes.size", _made(size="2Gi"), "warning yes warning", _made()),
    Key("volumes.class", _made(**{"class": "fast"}), "warning yes warning", _made()),
    Key("volumes.access", _made(access="ReadWriteMany"), "warning yes warning", _made()),
    Key("nodes", {"nodes": {"ssd_node": "true"}}, "yes yes note"),
    Key("hadoop", {"hadoop": True}, "yes yes yes"),
    Key("tensorboard.enabled", {"tensorboard": True}, "yes yes tool", _resources(cpus=2)),
    Key("tensorboard.logdir", _board(logdir="/data/other"), "yes yes yes", _DATA | _board()),
    Key("tensorboard.image", _board(image="example/board:1"), "yes yes note", _DATA | _board()),
    Key("tensorboard.resources", _board(resources={"memory": "3Gi"}), "yes yes note", _DATA | _board()),
    Key("queue", {"queue": "ml"}, "yes yes note"),
    Key("kerberos", {"kerberos": _KERBEROS}, "yes error note"),
    Key("timeout", {"timeout": "1h"}, "yes yes tool"),
    Key("start_timeout", {"start_timeout": "5m"}, "yes yes tool", {"replicas": 2}),
    Key("start_timeout (one replica)", {"start_timeout": "5m"}, "tool tool tool"),
    Key("retries", {"retries": 2}, "tool tool tool"),
    Key("restarts.limit", {"restarts": 2}, "yes yes tool"),
    Key("restarts.delay", {"restarts": {"limit": 2, "delay": "0s"}}, "yes yes tool", {"restarts": 2}),
    Key("restarts.never_on", {"restarts": {"limit": 2, "never_on": [3]}}, "yes yes tool", {"restarts": 2}),
    Key("restarts.max_losses", {"restarts": {"limit": 2, "max_losses": 1}}, "yes yes tool", {"restarts": 2}),
    Key("stop_grace", {"stop_grace": "2m"}, "yes yes tool"),
    Key("idle_timeout", {"idle_timeout": "15m"}, "yes yes tool"),
    Key("agent", {"agent": True}, "yes yes tool"),
    Key("outputs", {"outputs": ["accuracy"]}, "yes yes tool"),
    Key("artifacts.path", {"artifacts": ["model"]}, "yes yes tool"),
    Key("artifacts.save_every", _artifact(save_every="5m"), "yes yes tool", _artifact()),
    Key("artifacts.publish", _artifact(publish="data:v1"), "yes yes tool", _artifact()),
    Key("artifacts.publish (to HDFS)", _artifact(publish="hdfs:///v1"), "yes error error", _artifact()),
    Key(
        "artifacts.overwrite",
        _artifact(publish="data:v1", overwrite=True),
        "yes yes tool",
        _artifact(publish="data:v1"),
    ),
    Key("save_every", {"save_every": "5m"}, "yes yes tool", _artifact()),
    Key("steps", _steps(), "yes yes yes"),
    Key("steps.name", _steps(name="three"), "tool tool yes", _steps()),
    Key("steps.skip", _steps(skip=True), "yes yes yes", _steps()),
    Key("overrides.yarn", {"overrides": {"yarn": {"description": "x"}}}, "yes - -"),
    Key("overrides.kubernetes", {"overrides": {"kubernetes": {"pod": {"spec": {"priority": 0}}}}}, "- yes -"),
]


def page():
    legend = [f"| {effect} | {meaning} |" for effect, meaning in EFFECTS.items()]
    rows = [
        f"| `{name}`{' (' * bool(case)}{case} | {' | '.join(key.effects.split())} |"
        for key in KEYS
        for name, _, case in [key.name.partition(" (")]
        if name != "version"
    ]
    lines = [
        "# Keys by target",
        "",
        "What each key of the [job file](job-file.md) does on [YARN](yarn.md), on [Kubernetes](kubernetes.md) and on",
        "this machine. A test changes each key in turn and checks this table, which `make schemas` writes from",
        "`tests/kubernetes/keys.py`.",
        "",
        *["| Entry | Meaning |", "| --- | --- |", *legend, "| - | It is addressed to another target. |", ""],
        *["| Key | YARN | Kubernetes | Local |", "| --- | --- | --- | --- |", *rows],
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
