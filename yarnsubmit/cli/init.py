"""The command `init`, which writes a starter job file."""

from __future__ import annotations

import json
import os
import shlex
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from yarnsubmit.cli.common import Offline
from yarnsubmit.cli.schema import SchemaName, schema_text
from yarnsubmit.cli.terminal import printable
from yarnsubmit.errors import ConflictError, RefusedError, UsageError

_SCHEMA = "job.schema.json"
_CODE = "code: {folder: ., ignore: .gitignore}"
_HEADER = """\
# yaml-language-server: $schema={schema}
# Run it on this machine:  yarnsubmit submit {file} --target local
# To run it on YARN, set HADOOP_CONF_DIR or write a profile, and give --target yarn instead.
version: 1
name: {name}
# image: registry.example.com/ml/tensorflow:gpu  # without one, YARN runs a plain process
{code:<48} # each replica starts in a copy of this folder
{requirements:<48} # installed here, and sent with the job
params: {{epochs: 5}}                              # --set epochs=10
"""
_PLAIN = """\
command: echo training for ${{ params.epochs }} epochs
# artifacts: [model.keras]                       # kept for `yarnsubmit fetch`
resources: {cpus: 1, memory: 2Gi, gpus: 0}
timeout: 6h
"""
_KERAS = """\
command: python train.py --epochs ${{ params.epochs }}
artifacts: [checkpoints, model.keras]            # kept for a retry, and for `yarnsubmit fetch`
replicas: 2
resources: {cpus: 1, memory: 3Gi, gpus: 0}
timeout: 6h
"""
_KERAS_GITIGNORE = ".venv/\n__pycache__/\n/checkpoints/\n/model.keras\n"


def init(
    common: Offline,
    file: Annotated[
        Path, typer.Argument(metavar="[FILE]", help="The file to write. Default: job.yaml.", readable=False)
    ] = Path("job.yaml"),
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The job's name.")] = "train",
    keras: Annotated[
        bool, typer.Option("--keras", help="Also write a Keras project that trains one model on two workers.")
    ] = False,
) -> None:
    """Write a starter job file.

    It also writes job.schema.json, which gives your editor completion. No file is ever overwritten.

    Examples:
        yarnsubmit init
        yarnsubmit init --keras --name mnist
    """
    if file.suffix.lower() == ".json" or not (name.strip() and name.isprintable()):
        raise UsageError(
            "init writes YAML, for a job with a printable name", hint="try: yarnsubmit init job.yaml --name train"
        )
    shell_word = shlex.quote(str(file))
    # A folder without a .gitignore may be no project at all, such as a home folder, so it is not sent unasked.
    is_project = keras or os.path.isfile(file.parent / ".gitignore")  # noqa: PTH113 (Path may raise)
    header = _HEADER.format(
        schema=_SCHEMA,
        code=_CODE if is_project else f"# {_CODE}",
        requirements="requirements: requirements.txt" if keras else _requirements_line(file.parent),
        file=printable(shell_word).replace("\n", " "),
        name=_yaml_scalar(name),
    )
    texts = {file: header + (_KERAS if keras else _PLAIN)}
    unless_present = {file.parent / _SCHEMA: schema_text(SchemaName.job)}
    if keras:
        starter = files("yarnsubmit.cli") / "starter"
        texts[file.parent / "train.py"] = (starter / "train.py.txt").read_text()
        texts[file.parent / "requirements.txt"] = (starter / "requirements.txt").read_text()
        unless_present[file.parent / ".gitignore"] = _KERAS_GITIGNORE
    for path in texts:
        if os.path.lexists(path):
            raise ConflictError(f"{path} exists already", hint="use an empty folder" if keras else "name another file")
    for path, text in (texts | unless_present).items():
        _write_if_absent(path, text)
    common.printer.note(f"wrote {', '.join(map(str, texts))}")
    common.printer.suggest("run it on this machine", f"yarnsubmit submit {shell_word} --target local")


def _write_if_absent(path: Path, text: str) -> None:
    try:
        with suppress(FileExistsError), path.open("x", encoding="utf-8") as output:
            output.write(text)
    except OSError as error:
        raise RefusedError(f"cannot write {path}: {error.strerror}") from None


def _requirements_line(folder: Path) -> str:
    for name in ("requirements.txt", "uv.lock"):
        if os.path.isfile(folder / name):  # noqa: PTH113 (Path may raise)
            return f"requirements: {name}"
    return "# requirements: requirements.txt"


def _yaml_scalar(name: str) -> str:
    """Quote the name, unless it is a plain word."""
    if name.replace("-", "_").isidentifier() and name.lower() != "null":
        return name
    return json.dumps(name, ensure_ascii=False)
