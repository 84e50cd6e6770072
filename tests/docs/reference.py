"""Writes docs/reference.md from the models and the command line."""

import typer

from tests.testbed.system import CHECKOUT
from yarnsubmit.cli.app import build
from yarnsubmit.clients.hadoop.settings import Login
from yarnsubmit.model import job, profile
from yarnsubmit.targets.registry import profile_format

PAGE = CHECKOUT / "docs/reference.md"
FORMAT = profile_format()
JOB_MODELS = {
    "Any role, step or job": (job.Task, None),
    "A step or a job": (job.Stage, job.Task),
    "Only a job": (job.Job, job.Stage),
    "Only a step": (job.JobStep, job.Stage),
    "`resources`": (job.Resources, None),
    "`code`": (job.Code, None),
    "`volumes.NAME`": (job.Volume, None),
    "`tensorboard`": (job.TensorBoard, None),
    "An entry of `artifacts`": (job.Artifact, None),
    "`restarts`": (job.Restarts, None),
    "`kerberos`": (profile.Kerberos, None),
    "`overrides`": (job.Overrides, None),
}
PROFILE_MODELS = {
    "The file": (FORMAT.file_model, None),
    "`profiles.NAME`": (FORMAT.profile_model, None),
    "`login`": (Login, None),
    "A profile's `volumes.NAME`": (profile.VolumeSource, None),
    "`secrets.NAME`": (profile.SecretSource, None),
    "`python`": (profile.Python, None),
    "`scratch`": (profile.Scratch, None),
    "`nodes.LABEL=VALUE`": (profile.NodeRule, None),
}


def table(heading, rows):
    lines = [heading, ["---"] * len(heading), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def meaning(field):
    return f"Required. {field.description}" if field.is_required() else field.description


def keys(title, model, base):
    """Return the section on a model's keys, without those that it inherits from `base`."""
    is_profile = model is FORMAT.profile_model
    rows = []
    for name, field in model.model_fields.items():
        if base and name in base.model_fields:
            continue
        row = [f"`{field.alias or name}`", meaning(field)]
        if is_profile:
            row.append(", ".join(target for target, own in FORMAT.classes.items() if name in own.model_fields))
        rows.append(row)
    heading = ["Key", "Meaning", "Targets"] if is_profile else ["Key", "Meaning"]
    return f"### {title}\n\n{table(heading, rows)}"


def leaves(command, words=()):
    for name, inner in getattr(command, "commands", {}).items():
        yield from leaves(inner, (*words, name))
    if not hasattr(command, "commands"):
        yield " ".join(words), command


def options(command):
    return {
        "`" + " ".join([", ".join(option.opts), *filter(None, [option.metavar])]) + "`": option.help or ""
        for option in command.params
        if option.param_type_name == "option"
    }


def commands():
    found = dict(leaves(typer.main.get_command(build())))
    common = dict(options(found["status"]).items() & options(found["render"]).items())
    yield "These options follow the command's name. `init`, `import` and `schema` take only the last two."
    yield table(["Option", "Meaning"], [row for row in options(found["status"]).items() if row[0] in common])
    for name, command in found.items():
        arguments = {each.metavar: each.help for each in command.params if each.param_type_name == "argument"}
        yield f"### `{' '.join([name, *arguments])}`\n\n{command.help}"
        yield f"```shell\n{command.epilog}\n```"
        rows = [(f"`{metavar}`", text) for metavar, text in arguments.items()]
        if rows := rows + [row for row in options(command).items() if row[0] not in common]:
            yield table(["Argument or option", "Meaning"], rows)


def page():
    parts = [
        "# Reference",
        "`make schemas` writes this page from the models and the command line.",
        "## Job files",
        *(keys(title, *models) for title, models in JOB_MODELS.items()),
        "## Profiles",
        *(keys(title, *models) for title, models in PROFILE_MODELS.items()),
        "## Commands",
        *commands(),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
