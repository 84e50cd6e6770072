"""Submits a plan. Each run id gives one run, however many clients submit it."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from yarnsubmit.errors import ConflictError, UnreachableError, UsageError, YarnsubmitError
from yarnsubmit.loading.report import name_hint
from yarnsubmit.model.plan import ArtifactHistory, ArtifactSource, Plan, YarnfilePlan
from yarnsubmit.model.record import Run
from yarnsubmit.model.scalars import quoted
from yarnsubmit.model.status import LIVE, Observation
from yarnsubmit.planning.own_output import OwnOutput
from yarnsubmit.planning.packager import Packager
from yarnsubmit.records.runs import TransientRecords
from yarnsubmit.runner import artifacts, attempts, background, index, rerun
from yarnsubmit.runner.advance import refresh
from yarnsubmit.runner.changes import differences
from yarnsubmit.runner.find import find_service
from yarnsubmit.runner.state import RunState
from yarnsubmit.runner.stop import stop
from yarnsubmit.runner.wait import Waiter
from yarnsubmit.targets.abilities import SupportsDiscard, SupportsServices, with_hdfs_folders
from yarnsubmit.targets.base import Target

IfRunning = Literal["allow", "skip", "fail"]
OnInterrupt = Literal["stop", "detach"]

_MAX_CLAIM_TRIES = 20
_MAX_REPLACED_IDS = 1000


@dataclass(frozen=True)
class SubmitOptions:
    rerun: bool = False
    if_running: IfRunning = "allow"
    on_interrupt: OnInterrupt = "stop"
    logs_dir: Path | None = None  # the logs that are saved there are not part of the code
    rerun_from: str | None = None  # the step at which the rerun starts; it implies `rerun`
    resume_from: str | None = None  # the run with whose artifacts a new run starts

    @property
    def wants_rerun(self) -> bool:
        return self.rerun or self.rerun_from is not None


def submit_plan(
    target: Target, plan: Plan, git_urls: Mapping[str, str] | None, options: SubmitOptions, waiter: Waiter | None
) -> RunState:
    """Start the plan, or attach to the run that has its id. Without a `waiter`, return once the cluster has the run.

    `git_urls` is None for a plan that comes from a record, whose files are already on the cluster.
    Without a `waiter`, a background client starts later steps and retries.
    With `if_running="skip"`, the result may be the state of the other run.
    """
    with Packager(git_urls or {}, OwnOutput(target.context.state_folder, options.logs_dir)) as packager:
        if git_urls is not None:
            plan = packager.measure(plan)
        return submit_packaged(target, plan, packager, options, waiter)


def submit_packaged(
    target: Target, plan: Plan, packager: Packager, options: SubmitOptions, waiter: Waiter | None
) -> RunState:
    """Like `submit_plan`, for a plan whose uploads have been measured. `packager` is closed before the wait."""
    if options.resume_from is not None and isinstance(plan, YarnfilePlan):
        raise UsageError("--resume-from is for job files; a Yarnfile has no artifacts")
    if options.rerun_from is not None:
        _check_step_name(plan, options.rerun_from)
    submission = _submission_class(target, plan)(target, plan, options)
    try:
        with submission.discarding_on_failure():
            run = submission.claim_or_attach(packager)
        packager.close()
        return waiter.wait(run) if waiter else _detach(target, run)
    except _Skipped as skipped:
        return _state_when_skipped(target, plan, skipped.other)
    except KeyboardInterrupt:
        if options.on_interrupt == "stop":
            submission.stop_after_interrupt(waiter.known if waiter else None)
        raise


def _submission_class(target: Target, plan: Plan) -> type[Submission]:
    if isinstance(plan, YarnfilePlan):
        return YarnfileSubmission
    return UnrecordedSubmission if isinstance(target.records, TransientRecords) else Submission


def _check_step_name(plan: Plan, name: str) -> None:
    steps = plan.step_names
    if name not in steps:
        raise UsageError(f"--rerun-from: the job runs no step {quoted(name)}", hint=name_hint(name, steps))


def _detach(target: Target, run: Run) -> RunState:
    state = refresh(target, run)
    if state.seen.native_id is None and not state.seen.final:  # the client that claimed it may have died
        state = refresh(target, attempts.start(target, state.run, claimed=False))
    if run.plan.needs_client and not state.over:
        background.start_client(target, state.run)
    return state


def _refuse_if_being_removed(run: Run, options: str) -> None:
    if run.is_being_removed:
        command = f"yarnsubmit delete {run.name}{options}"
        hint = f"submit it again when it has gone; if the deletion was interrupted, `{command}` finishes it"
        raise ConflictError(f"{run.name} is being deleted", hint=hint)


def _state_when_skipped(target: Target, plan: Plan, other: Run) -> RunState:
    """Report the other run as live even if it has just ended, because its outcome is not that of this submit."""
    state = refresh(target, other)
    seen = Observation(
        state=state.seen.state if state.seen.state in LIVE else "running",
        native_id=state.seen.native_id,
        reason=f"{plan.name} was skipped for it",
    )
    return RunState(replace(state.run, outcome=None), seen, state.target)


class _Skipped(Exception):
    """Another run of the job is live, and `if_running` is `skip`."""

    def __init__(self, other: Run) -> None:
        super().__init__(other.name)
        self.other = other


class Submission:
    """One `submit` of a job file. The subclasses change how an earlier run of the same name is treated."""

    def __init__(self, target: Target, plan: Plan, options: SubmitOptions) -> None:
        self.target, self.plan, self.options = target, plan, options
        self._observer = target.context.observer
        self._claimed: Run | None = None
        self._has_uploaded = False

    def claim_or_attach(self, packager: Packager) -> Run:
        target = self.target
        is_staged = False
        source = None
        for _ in range(_MAX_CLAIM_TRIES):
            previous = None
            if existing := self._existing_run():
                _refuse_if_being_removed(existing, target.context.options)
                state = refresh(target, existing)
                previous = state.run
                if not self._needs_new_attempt(state):
                    self._report_attaching(previous)
                    return previous
            self._apply_if_running()
            earlier = self._attempts_with_artifacts(previous)
            if not is_staged:
                source = self._resume(earlier)
                self.plan = with_hdfs_folders(target, self.plan)
                target.admit(self.plan)
                if not self._may_publish(previous):
                    continue
                packager.warn_of_unwanted_code(self.plan, self._observer)
                self.plan = packager.fetch(self.plan)
                self.plan = packager.install(self.plan, target.context, previous.plan if previous else None)
                self._has_uploaded = True
                target.stage(self.plan, packager)
                is_staged = True
            succeeded = rerun.succeeded_steps(target.records, previous) if previous else {}
            kept = rerun.steps_to_keep(self.plan, succeeded, self.options.rerun_from)
            history = artifacts.first_history(self.plan, earlier, len(kept), source, target.context)
            run = attempts.claim_first(target, self.plan, previous, kept, self._replaced_ids(previous), history)
            if run is None:  # another client has just made the attempt that we wanted, so we attach to that
                self.options = replace(self.options, rerun=False, rerun_from=None)
            elif other := self._other_active_run():
                self._back_off(run, other)
            else:
                rerun.report_choice(run, succeeded, self._observer)
                return self._start(run)
        raise UnreachableError(f"other clients keep changing the record of {self.plan.name}", hint="try again")

    @contextmanager
    def discarding_on_failure(self) -> Iterator[None]:
        """A submit that has made no record must not leave its uploads behind."""
        try:
            yield
        except BaseException:
            if self._has_uploaded and isinstance(self.target, SupportsDiscard):
                with suppress(YarnsubmitError):  # `delete` and `prune` remove them too
                    self.target.discard(self.plan.name)
            raise

    def stop_after_interrupt(self, known: Run | None) -> None:
        name, known = self.plan.name, known or self._claimed
        try:
            try:
                self._stop_through_record()
            except YarnsubmitError as error:
                if known is None:
                    raise
                self.target.stop(known)  # a record that cannot be read or written must not keep the job running
                self._observer.warn(f"{name} was told to stop, but that is not confirmed ({error})")
        except YarnsubmitError as error:
            command = f"yarnsubmit stop {name}{self.target.context.options}"
            self._observer.warn(f"{name} may still be running ({error}); run: {command}")

    def _attempts_with_artifacts(self, previous: Run | None) -> list[Run]:
        """The run's attempts so far. They are not read if artifacts play no part."""
        if previous and (previous.attempt.history or self.plan.has_artifact_storage):
            return self.target.records.attempts(previous)
        return [previous] if previous and self.options.resume_from else []

    def _resume(self, earlier: list[Run]) -> ArtifactSource | None:
        """Find the run that this one resumes from, and plan for it. Only a run's first submit can choose that."""
        source = None
        if earlier:
            source = self._recorded_source(earlier[0])
        elif self.options.resume_from is not None:
            source = artifacts.find_source(self.target, self.options.resume_from, self.plan)
        if source:
            self.plan = artifacts.resuming(self.target, self.plan)
        return source

    def _recorded_source(self, first: Run) -> ArtifactSource | None:
        source = (first.attempt.history or ArtifactHistory()).resumed_from
        asked = self.options.resume_from
        if asked is not None and source is None:
            raise ConflictError(
                f"{first.name} exists, and was started without --resume-from", hint="use another --run-id"
            )
        if asked is not None and source and asked != source.run:  # a job's name may stand for a newer run by now
            self._observer.warn(f"{first.name} has resumed from {source.run}, and --resume-from cannot change that")
        return source

    def _may_publish(self, previous: Run | None) -> bool:
        """Returns False if another client has just started this very run, which may be what has published."""
        history = previous and previous.attempt.history
        try:
            artifacts.require_free_destinations(self.target, self.plan, history.owner if history else "")
        except ConflictError:
            if previous or self._existing_run() is None:
                raise
            return False
        return True

    def _latest_run(self) -> Run | None:
        return self.target.records.latest(self.plan.name)

    def _existing_run(self) -> Run | None:
        """The run that this submit must either attach to or follow."""
        return self._latest_run()

    def _replaced_ids(self, previous: Run | None) -> dict[str, int]:
        return {}

    def _is_same_run(self, recorded: Plan) -> bool:
        return (recorded.job, recorded.run_id) == (self.plan.job, self.plan.run_id)

    def _needs_new_attempt(self, existing: RunState) -> bool:
        """Return False to attach. Raises ConflictError if neither attaching nor a new attempt would be right."""
        plan, recorded, state = self.plan, existing.run.plan, existing.status.state
        can_rerun = state in ("failed", "stopped")
        if self.options.wants_rerun and self._is_same_run(recorded) and existing.over:
            if can_rerun or (state == "succeeded" and self.options.rerun_from):
                return True
        if self.options.wants_rerun and state == "unknown":
            message = f"{plan.name} may have succeeded ({existing.seen.reason})"
            command = f"yarnsubmit stop {plan.name}{self.target.context.options}"
            raise ConflictError(message, hint=f"to run it again all the same, stop it first: {command}")
        if recorded.content != plan.content:
            raise _other_content(existing, plan, self.target.context.options)
        return False

    def _apply_if_running(self) -> None:
        # If the other run has no record any more, it has backed off for us.
        if (name := self._other_active_run()) and (other := self.target.records.latest(name)):
            if self.options.if_running == "skip":
                raise _Skipped(other)
            hint = f"stop it, or wait for it with: yarnsubmit wait {name}{self.target.context.options}"
            raise ConflictError(f"{name}, another run of this job, has not ended", hint=hint)

    def _other_active_run(self) -> str | None:
        if self.options.if_running == "allow":
            return None
        if isinstance(self.target.records, TransientRecords):
            raise UsageError("--if-running needs run records", hint="set `webhdfs` in the profile")
        active = [entry.status.name for entry in index.runs_of(self.target, self.plan.job) if entry.active]
        return next((name for name in active if name != self.plan.name), None)

    def _back_off(self, run: Run, other: str) -> None:
        """Two runs were claimed at the same time. Each withdraws and waits for a random time, so that one wins."""
        if run.attempt.number == 1:
            self.target.records.of(run).remove()
        else:
            stop(self.target, run, f"it gave way to {other} before it started")
        self.target.context.clock.sleep(random.uniform(0.1, 3))

    def _start(self, run: Run) -> Run:
        self._claimed = run
        run = attempts.start(self.target, run, claimed=True)
        text = f"submitted {run.name}"
        if run.attempt.number > 1:
            text += f", attempt {run.attempt.number}"
        if run.native_id not in (None, run.name) and not self.target.profile.is_this_machine:
            text += f" (its id on the cluster is {run.native_id})"
        self._observer.note(text)
        return run

    def _report_attaching(self, run: Run) -> None:
        if self.options.resume_from is not None:
            self._recorded_source(self.target.records.attempts(run)[0])
        self._observer.note(f"{run.name} has been submitted before; attaching to it")
        for upload in run.plan.uploads:
            if upload.commit and upload.ref != upload.commit:  # its branch may have moved since
                self._observer.note(f"{run.name} keeps the commit {upload.commit[:12]} of {upload.source}")
        for ours, recorded in zip(self.plan.steps, run.plan.steps, strict=False):
            if ours.queue and _short_queue_name(ours.queue) != _short_queue_name(recorded.queue):
                keeps = f"{run.name} keeps the one that it was submitted with"
                self._observer.warn(f"the queue {ours.queue} does not apply: {keeps}")
                return

    def _stop_through_record(self) -> None:
        run = self._latest_run()
        if run and (run.plan.content, run.plan.run_id) == (self.plan.content, self.plan.run_id):
            self._observer.note(f"interrupted; stopping {run.name}")
            if (state := stop(self.target, run, "its submit was interrupted").status.state) in LIVE:
                self._observer.warn(f"{run.name} is still {state}")


class YarnfileSubmission(Submission):
    """All runs of a Yarnfile have the service's name, so a new run id replaces the run before it."""

    def _existing_run(self) -> Run | None:
        latest = self._latest_run()
        if latest is None or latest.plan.run_id == self.plan.run_id:
            return latest
        if number := latest.attempt.replaced.get(self.plan.run_id):  # our id has run, and has been replaced since
            ours = self.target.records.attempts(latest)[number - 1]
            if not self._needs_new_attempt(refresh(self.target, ours)):
                return ours
        return latest

    def _replaced_ids(self, previous: Run | None) -> dict[str, int]:
        if previous is None:
            return {}
        ids = previous.attempt.replaced | {previous.plan.run_id: previous.attempt.number}
        return dict(list(ids.items())[-_MAX_REPLACED_IDS:])

    def _needs_new_attempt(self, existing: RunState) -> bool:
        if self._is_same_run(existing.run.plan) or not isinstance(existing.run.plan, YarnfilePlan):
            return super()._needs_new_attempt(existing)
        if existing.over:
            return True
        if self.options.if_running == "skip":
            raise _Skipped(existing.run)
        message = f"the service {self.plan.name} is still {existing.status.state}"
        command = f"yarnsubmit stop {self.plan.name}{self.target.context.options}"
        raise ConflictError(message, hint=f"use another name, or stop it first: {command}")


class UnrecordedSubmission(Submission):
    """On a cluster that keeps no records, a service with the run's name is the only sign of an earlier submit."""

    def claim_or_attach(self, packager: Packager) -> Run:
        if isinstance(self.target, SupportsServices):
            self.plan = self.plan.with_name(self.target.service_name(self.plan))
        return super().claim_or_attach(packager)

    def _latest_run(self) -> Run | None:
        if claimed_by_us := super()._latest_run():
            return claimed_by_us
        if (service := find_service(self.target, self.plan.name)) is None:
            return None
        if not service.plan.content:
            self._observer.warn(f"with no record, it cannot be checked that {service.name} had the same content")
        if self.options.wants_rerun:
            raise UsageError("--rerun needs a record", hint="set `webhdfs` in the profile, or delete the run first")
        # A service's version is the start of its content's hash.
        return replace(service, plan=self.plan) if self.plan.content.startswith(service.plan.content) else service


def _other_content(existing: RunState, plan: Plan, options: str) -> ConflictError:
    state = existing.status.state
    message = f"{plan.name} exists ({state}) with another job file, parameters or code"
    if not isinstance(existing.run.plan, YarnfilePlan) and (changed := differences(existing.run.plan, plan)):
        message += f" (it differs in: {', '.join(changed)})"
    if state in ("failed", "stopped"):
        return ConflictError(message, hint="add --rerun to run it with this content")
    command = f"yarnsubmit wait {plan.name}{options}"
    return ConflictError(message, hint=f"`{command}` gives its outcome; to run the job again, use another --run-id")


def _short_queue_name(queue: str | None) -> str:
    return (queue or "default").removeprefix("root.")
