"""Commands on data volumes: list, create, delete, cp."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from enum import Enum
from typing import TYPE_CHECKING, Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.formats import Format, table
from yarnsubmit.cli.options import Output, TextOrJson
from yarnsubmit.errors import UsageError
from yarnsubmit.model import units
from yarnsubmit.targets.abilities import volumes_of

if TYPE_CHECKING:
    from yarnsubmit.volumes.base import VolumeInfo

HELP = """Manage the volumes that hold your data.

A volume is a named folder that jobs can mount.

Examples:
    yarnsubmit volume list --profile prod
    yarnsubmit volume cp ./mnist datasets:mnist --profile prod
"""
_ON_VOLUME = re.compile(r"(?P<volume>\w[\w.-]*(?:/\w[\w-]*)?):(?P<path>.*)", re.DOTALL)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The volume's name, which job files use to mount it.")]


class Access(str, Enum):
    once = "ReadWriteOnce"
    many = "ReadWriteMany"
    read = "ReadOnlyMany"


def list_volumes(common: Common, output: TextOrJson = Format.text) -> None:
    """List the volumes that jobs can mount.

    These are the profile's volumes, those made by `volume create`, and those that belong to a run.

    Examples:
        yarnsubmit volume list --profile prod
    """
    target = common.target()
    found = sorted(volumes_of(target).list(), key=lambda volume: volume.name)
    now = target.context.clock.now()
    columns = ("NAME", "ACCESS", "SIZE", "STATE", "DESCRIPTION", "OWNER", "AGE")
    text = table([columns, *(_row(volume, now) for volume in found)])
    common.printer.result(output, [volume.model_dump(mode="json") for volume in found], text)


def create(
    common: Common,
    name: Name,
    size: Annotated[
        str | None, typer.Option("--size", metavar="SIZE", help="The size, such as 10Gi. Kubernetes requires it.")
    ] = None,
    storage_class: Annotated[
        str | None, typer.Option("--class", metavar="NAME", help="Kubernetes: the storage class.")
    ] = None,
    access: Annotated[
        Access | None,
        typer.Option(
            case_sensitive=False,
            metavar="MODE",
            help=f"Kubernetes: the access mode, one of {', '.join(Access)}. Default: ReadWriteOnce.",
        ),
    ] = None,
    selector: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE", help="Kubernetes: use an existing PersistentVolume that has this label. Repeatable."
        ),
    ] = None,
    description: Annotated[
        str, typer.Option(metavar="TEXT", help="What the volume holds. Shown by `volume list`.")
    ] = "",
    owner: Annotated[str, typer.Option(metavar="TEXT", help="Whom to ask about it. Shown by `volume list`.")] = "",
    output: Output = Format.text,
) -> None:
    """Create a volume that job files can mount by its name.

    It lasts until you remove it with `volume delete`.

    Examples:
        yarnsubmit volume create datasets --size 10Gi --profile prod
    """
    from yarnsubmit.runner import volumes
    from yarnsubmit.volumes.base import NewVolume

    try:
        mebibytes = None if size is None else units.mebibytes(size)
    except ValueError as error:
        raise UsageError(f"--size: {error}") from None
    labels = _parse_selectors(selector or ())
    wanted = NewVolume(name, mebibytes, storage_class, access.value if access else None, labels, description, owner)
    is_new = volumes.create(common.target(), wanted)
    common.printer.result(
        output, {"name": name, "created": is_new}, f"{name} {'created' if is_new else 'exists already'}"
    )


def delete(common: Common, name: Name, output: Output = Format.text) -> None:
    """Delete a volume and all the files on it.

    Only a volume that `volume create` has made can be deleted.

    Examples:
        yarnsubmit volume delete datasets --profile prod
    """
    from yarnsubmit.runner import volumes

    deleted = volumes.delete(common.target(), name)
    if not deleted:
        common.printer.note(f"there is no volume {name}; nothing to delete")
    common.printer.result(output, {"name": name, "deleted": deleted}, f"{name} deleted" if deleted else "")


def copy(
    common: Common,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A local path, or VOLUME:PATH.")],
    destination: Annotated[str, typer.Argument(metavar="DESTINATION", help="VOLUME:PATH, or a local path.")],
    output: Output = Format.text,
) -> None:
    """Copy a file, or a folder's contents, to or from a volume.

    For a volume that belongs to a run, write RUN/NAME as the VOLUME.

    Examples:
        yarnsubmit volume cp ./mnist datasets:mnist --profile prod
        yarnsubmit volume cp train-nightly/work:model ./model --profile prod
    """
    out_of = _ON_VOLUME.fullmatch(source)
    into = _ON_VOLUME.fullmatch(destination)
    if into and source and not out_of:
        copied = volumes_of(common.target()).copy_in(source, into["volume"], into["path"])
    elif out_of and destination and not into:
        copied = volumes_of(common.target()).copy_out(out_of["volume"], out_of["path"], destination)
    else:
        raise UsageError(
            "give one side as VOLUME:PATH and the other as a local path",
            hint="if the local path contains a colon, start it with ./",
        )
    files = "1 file" if copied.files == 1 else f"{copied.files} files"
    common.printer.result(output, copied.model_dump(), f"copied {files}, {copied.bytes} bytes")


COMMANDS: dict[str, Callable[..., None]] = {"list": list_volumes, "create": create, "delete": delete, "cp": copy}


def _parse_selectors(options: Sequence[str]) -> dict[str, str]:
    labels = {}
    for option in options:
        for pair in option.split(","):
            key, equals, value = pair.partition("=")
            if not (key and equals):
                raise UsageError("--selector takes KEY=VALUE")
            labels[key] = value
    return labels


def _row(volume: VolumeInfo, now: float) -> list[str]:
    age = None
    if volume.created:
        created = datetime.fromisoformat(volume.created.replace("Z", "+00:00"))
        age = units.format_duration(now - created.timestamp())
    state = f"{volume.state}: {volume.reason[:80]}" if volume.reason else volume.state
    cells = (volume.name, volume.access, volume.size, state, volume.description, volume.owner, age)
    return [cell or "-" for cell in cells]
