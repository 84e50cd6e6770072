"""`submit --from`: plans a recorded job again, and gives it the code and packages of the recorded run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from yarnsubmit.errors import NotFoundError, RefusedError, UsageError
from yarnsubmit.loading.choice import Choice
from yarnsubmit.loading.document import parse_document
from yarnsubmit.model.packages import Interpreter
from yarnsubmit.model.plan import Plan, Role, Upload, YarnfilePlan
from yarnsubmit.model.record import Run
from yarnsubmit.planning.names import new_run_id
from yarnsubmit.planning.packager import StoredPackager, map_uploads, with_uploads_in_content
from yarnsubmit.planning.provenance import Provenance
from yarnsubmit.runner.find import find_run
from yarnsubmit.runner.operations import require_id_for_rerun
from yarnsubmit.runner.prepare import prepare
from yarnsubmit.runner.state import RunState
from yarnsubmit.runner.submit import SubmitOptions, submit_packaged
from yarnsubmit.runner.uploads import read_upload
from yarnsubmit.runner.wait import Waiter
from yarnsubmit.targets.base import Target


def submit_again(
    name: str,
    settings: Mapping[str, str],
    choice: Choice,
    target: Target,
    waiter: Waiter | None,
    *,
    run_id: str | None,
    options: SubmitOptions,
) -> RunState:
    """The job is planned anew, since its commands may hold the run id and the parameters."""
    require_id_for_rerun(options, run_id)
    run = _find(target, name)
    earlier, source = run.plan, run.plan.source
    if isinstance(earlier, YarnfilePlan):
        raise UsageError(f"{run.name} does not come from a job file", hint="submit its Yarnfile again")
    if source is None or source.job is None:
        why = "was too large to record" if source else "earlier releases did not record"
        command = f"yarnsubmit show {run.name} --code {run.name}-code{target.context.options}"
        raise RefusedError(
            f"the record of {run.name} does not hold its job file, which {why}",
            hint=f"submit the job file; `{command}` gives the code that was sent",
        )
    if run_id == earlier.run_id and name == run.name:
        raise UsageError(f"--from starts a new run, and {run.name} has that id", hint="give another --run-id")
    document = replace(parse_document(Path(f"<{run.name}>"), source.job.encode()), other_folders=source.other_folders)
    settings = {**source.settings, **settings}
    draft = prepare(document, settings, choice, target, new_run_id() if run_id is None else run_id, source)
    plan = _with_uploads_of(earlier, Provenance(document, earlier).added_to(draft, settings))
    if changed := ", ".join(_changed_defaults(earlier, plan)):
        target.context.observer.warn(f"{plan.name} differs from {run.name} in: {changed}")
    return submit_packaged(target, plan, StoredPackager(partial(read_upload, target, run)), options, waiter)


def _find(target: Target, name: str) -> Run:
    try:
        return find_run(target, name)
    except NotFoundError as error:
        message = f"{error.message}; if it has been pruned or deleted, its code has gone with it"
        raise NotFoundError(message, hint=error.hint) from None


def _changed_defaults(earlier: Plan, plan: Plan) -> list[str]:
    """The new run uses today's profile and `--queue`, so its queue and its images may not be the earlier run's."""

    def values(of: Plan) -> dict[str, set[object]]:
        return {"queue": {step.queue for step in of.steps}, "image": {role.image for _, role in of.roles()}}

    return [key for key, found in values(plan).items() if found - values(earlier)[key]]


def _with_uploads_of(earlier: Plan, plan: Plan) -> Plan:
    uploads = {upload.as_planned(): upload for upload in earlier.uploads}
    packages = {role.packages.requirements: role.packages for _, role in earlier.roles() if role.packages}

    def not_sent(what: str) -> RefusedError:
        message = f"{earlier.name} did not send {what}, since the step that needs it was skipped"
        return RefusedError(message, hint="submit the job file instead")

    def recorded(upload: Upload) -> Upload:
        if upload.kind != "packages" and upload not in uploads:
            raise not_sent(upload.source)
        return uploads.get(upload, upload)

    def with_packages(role: Role) -> Role:
        if role.packages is None or role.python is None:
            return role
        if (found := packages.get(role.packages.requirements)) is None:
            raise not_sent(f"the packages of the {role.name}")
        # The packages fit the version of Python for which they were installed, whichever this client has.
        return role.with_packages(found).with_python(Interpreter(path=role.python.path, version=found.version))

    return with_uploads_in_content(map_uploads(plan, recorded).map_roles(with_packages))
