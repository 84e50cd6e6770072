"""Plans and checks every run of a sweep, and uploads what they share. No run starts here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from yarnsubmit.errors import ConflictError, UsageError
from yarnsubmit.loading.choice import Choice
from yarnsubmit.loading.document import Document
from yarnsubmit.loading.report import Report, name_hint
from yarnsubmit.loading.unchecked import mapping
from yarnsubmit.model.plan import Plan
from yarnsubmit.model.scalars import quoted
from yarnsubmit.planning.packager import Packager
from yarnsubmit.planning.provenance import Provenance
from yarnsubmit.runner import artifacts
from yarnsubmit.runner.advance import refresh
from yarnsubmit.runner.changes import differences
from yarnsubmit.runner.prepare import MAX_RUN_ID, check_run_id, prepare
from yarnsubmit.runner.state import RunState
from yarnsubmit.runner.sweep.grid import ID_SUFFIX_LENGTH, Grid, combinations, run_id_of
from yarnsubmit.targets.abilities import SupportsDiscard, with_hdfs_folders
from yarnsubmit.targets.base import Target


@dataclass
class Member:
    """One run of a sweep."""

    plan: Plan
    state: RunState | None = None  # as last seen; None until the run exists
    must_start: bool = True  # it is new, or gets a new attempt

    @property
    def is_live(self) -> bool:
        return self.state is not None and not self.state.over


def plan_runs(
    document: Document, settings: Mapping[str, str], grid: Grid, sweep_id: str, choice: Choice, target: Target
) -> tuple[list[Plan], dict[str, str]]:
    """Return the plans, and the URL to fetch for each repository in them. This sends no request."""
    check_run_id(sweep_id, MAX_RUN_ID - ID_SUFFIX_LENGTH)
    if document.kind == "yarnfile":
        raise UsageError("a sweep needs a job file; a Yarnfile has no parameters")
    all_values = combinations(grid, settings)
    _check_names(document, grid)
    plans, provenance = [], Provenance(document)
    git_urls: dict[str, str] = {}
    for values in all_values:
        draft = prepare(document, {**settings, **values}, choice, target, run_id_of(sweep_id, values))
        plans.append(provenance.added_to(draft, {**settings, **values}).in_sweep(sweep_id))
        git_urls |= dict(draft.git_urls)
    _check_destinations(plans)
    return plans, git_urls


def _check_names(document: Document, grid: Grid) -> None:
    if document.kind != "job":  # `prepare` says what is wrong with it
        return
    report, declared = Report.on(document), mapping(document.data(), "params")
    for name in grid.keys() - declared.keys():
        hint = name_hint(name, declared.keys()) or "declare it under `params`"
        report.error(("params",), f"--grid {quoted(name)}: the job has no such parameter; {hint}", "unknown-param")
    report.raise_if_failed()


def _check_destinations(plans: Sequence[Plan]) -> None:
    publishers: dict[str, str] = {}
    for plan in plans:
        for destination in (each for step in plan.steps for each in step.destinations):
            if publishers.setdefault(destination.name, plan.name) != plan.name:
                message = f"several runs of the sweep would publish to {destination.name}"
                raise UsageError(message, hint="put ${{ run.id }} in that path")


def look_up(target: Target, members: Sequence[Member], *, rerun: bool) -> None:
    """Find the runs that exist. Raises ConflictError if the sweep cannot go on with them."""
    recorded = target.records.store.runs()
    for member in members:
        if member.plan.name in recorded and (run := target.records.latest(member.plan.name)):
            member.state = refresh(target, run)
            member.must_start = rerun and member.state.status.state in ("failed", "stopped")
    for member in members:
        if member.state and not member.must_start:
            _attach(target, member, member.state.run.plan, rerun)


def _attach(target: Target, member: Member, recorded: Plan, rerun: bool) -> None:
    if recorded.content != member.plan.content:
        changed = ", ".join(differences(recorded, member.plan)) or "settings"
        if not rerun or (recorded.job, recorded.run_id) != (member.plan.job, member.plan.run_id):
            raise ConflictError(
                f"{recorded.name} exists with another job file, parameters or code (it differs in: {changed})",
                hint="use another --run-id, or add --rerun to keep the runs that have not failed as they are",
            )
        target.context.observer.warn(f"the runs that have not failed are kept, though they differ in: {changed}")
    member.plan = recorded


def stage(target: Target, members: Sequence[Member], packager: Packager, *, rerun: bool) -> None:
    """Ask whether the cluster can run each new plan, and then upload the code and the packages, once."""
    for recorded in (member.state.run.plan for member in members if member.state):
        packager.keep_packages_of(recorded)
        if not rerun:  # a rerun may be meant to get a correction that has been pushed since
            packager.keep_commits_of(recorded)
    starting = [member for member in members if member.must_start]
    admitted: set[str] = set()
    for member in starting:
        if (needs := _needs_of(member.plan)) not in admitted:
            admitted.add(needs)
            target.admit(with_hdfs_folders(target, member.plan))
        history = member.state.run.attempt.history if member.state else None
        artifacts.require_free_destinations(target, member.plan, history.owner if history else "")
    for member in starting:
        packager.warn_of_unwanted_code(member.plan, target.context.observer)
        member.plan = packager.install(packager.fetch(member.plan), target.context)
    uploaded: set[tuple[str, ...]] = set()
    for member in starting:
        if member.plan.uploads and (names := tuple(each.stored_name for each in member.plan.uploads)) not in uploaded:
            uploaded.add(names)
            target.stage(member.plan, packager)


def discard_unused(target: Target, members: Sequence[Member]) -> None:
    """Staging may have made something for a run that was then never started."""
    if isinstance(target, SupportsDiscard):
        for member in members:
            if member.state is None and any(role.packages for _, role in member.plan.roles()):
                target.discard(member.plan.name)


def _needs_of(plan: Plan) -> str:
    """All that a plan asks of the cluster. Most sweeps change only the commands, so one answer serves all runs."""
    role_keys = {"script", "argv", "args", "env", "workdir", "logdir"}
    return "".join(step.model_dump_json(exclude={"roles": {"__all__": role_keys}}) for step in plan.steps)
