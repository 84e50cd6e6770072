"""The command `render`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from yarnsubmit.cli.common import Common
from yarnsubmit.cli.options import Settings, settings_of
from yarnsubmit.cli.terminal import write


def render(
    common: Common,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A job file or a Yarnfile.", readable=False)],
    settings: Settings = None,
    run_id: Annotated[
        str | None,
        typer.Option(
            metavar="ID", help="The run id to put in the names. Default: none, so they have only the job's name."
        ),
    ] = None,
    stage: Annotated[
        bool,
        typer.Option(
            "--stage",
            help="Also upload the job's code and files, so that `yarn app -launch` or kubectl can start the result.",
        ),
    ] = False,
    form: Annotated[
        str | None,
        typer.Option("--as", metavar="tfjob", help="Kubernetes: print a TFJob, for Kubeflow's training operator."),
    ] = None,
) -> None:
    """Print what submit would send to the cluster.

    That is a Yarnfile for YARN, and manifests for Kubernetes. No job is started.

    Examples:
        yarnsubmit render job.yaml --target yarn
    """
    from yarnsubmit.loading.document import read_document
    from yarnsubmit.runner.connect import connect
    from yarnsubmit.runner.operations import render_document

    document = read_document(file)
    values = settings_of(settings)
    choice, target = connect(common.where, common.context, document)
    text = render_document(document, values, choice, target, run_id=run_id, stage=stage, form=form)
    common.printer.close()
    write(text.encode(), result=True)
