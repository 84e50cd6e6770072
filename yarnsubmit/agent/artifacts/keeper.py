"""What one agent does about artifacts. Every agent restores them, and the lead's also saves and publishes them."""

import contextlib
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Callable, Dict, Iterator, List, Optional, Tuple, TypeVar

from ..config import Config, Json, log, native_path
from ..loop import Loop
from ..store import MAX_OUTAGE_SECONDS
from . import download, fence, peers, resume, viewer
from .hooks import Hooks, Report
from .originals import Originals
from .publish import FileSystem, LocalFileSystem, Publication
from .saver import Saver
from .saves import FOLDER, SaveId, is_within
from .scan import Changed, Scan
from .schedule import Schedule
from .storage import ArtifactError, FolderStorage, Storage, Unavailable, explain

T = TypeVar("T")

_MAX_REPORTED_NAMES = 1000
_MAX_WARNING_LENGTH = 250  # On Kubernetes the whole result must fit in a termination message.


class Keeper(Hooks):
    """Its settings come from planning/artifact_settings.py."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._settings = config.artifacts
        self._paths: List[Json] = self._settings.get("paths", [])
        self._listed: List[str] = [path["path"] for path in self._paths]
        self.saves = bool(self._paths)
        self._workdir = os.path.realpath(os.getcwd())
        self._has_ended = threading.Event()
        self._is_interrupted = False
        self._savers: List[Saver] = []
        self._schedules: List[Schedule] = []
        self._threads: List[threading.Thread] = []
        self._at_start: Dict[str, int] = {}  # the times of the files that this replica will not save
        self._unlisted: List[str] = []  # the paths that the lead has restored, and that its step does not list
        self._staging = ""
        self._is_serving = False
        self._originals = Originals(self._workdir, self._listed) if config.restarts else None

    # Before the command

    def take_over(self, term: int) -> Optional[str]:
        """Make sure that no earlier generation can save any more. Return what went wrong, if anything did."""
        self._staging = fence.staging_name(self._settings["attempt"], term)
        try:
            with _failing_as("cannot take over the artifacts"):
                self._despite_outage(lambda: fence.take_over(self._open_storage()))
        except ArtifactError as error:
            return str(error)
        return None

    def prepare(self, key: str) -> Optional[str]:
        """Restore the artifacts, and check where they will be published. Return what went wrong, if anything did."""
        try:
            if "view" in self._settings:
                self._start_viewing()
            elif self._config.is_lead:
                for destination, publication in self._publications().items():
                    with _failing_as(f"cannot publish to {destination}"):
                        self._despite_outage(publication.require_writable)
                restored = self._restore(lambda: self._open_as_lead(key))
                self._unlisted = [path for path in restored if not self._is_listed(path)]
                self._at_start = self._file_times(self._unlisted)
                self.saves = self.saves or bool(self._unlisted)
            elif self._config.is_in_gang:
                self._restore(lambda: self._open_as_member(key))
                self._at_start = self._file_times(self._listed)
        except ArtifactError as error:
            return str(error)
        return None

    def _open_as_lead(self, key: str) -> Storage:
        storage = self._open_storage()
        if not self._staging:  # If a later lead has removed ours, it must not come back.
            storage.make_folder()
        source = self._settings.get("resume")
        if source:
            resume.copy_saves(self._open_storage(source["folder"]), source["run"], source["discarded"], storage)
        if "port" in self._settings and len(self._config.gang) > 1 and not self._is_serving:
            self._is_serving = True
            peers.serve(storage, self._config.host, self._settings["port"], key)
        return storage

    def _open_as_member(self, key: str) -> Storage:
        port = self._settings.get("port")
        storage = peers.LeadStorage(self._config.store["lead"], port, key) if port else self._open_storage()
        while "resume" in self._settings and not resume.is_copied(storage):
            time.sleep(1)
        return storage

    def _restore(self, open_storage: Callable[[], Storage]) -> List[str]:
        with _failing_as("cannot restore the artifacts"):
            if self._originals:
                self._originals.put_back()
            storage = self._despite_outage(open_storage)
            paths = self._despite_outage(lambda: download.restore(storage, self._accepts, self._workdir))
        if paths:
            log(f"restored {', '.join(paths)}")
        return paths

    def _is_listed(self, name: str) -> bool:
        return any(is_within(name, path) for path in self._listed)

    def _accepts(self, save: SaveId) -> bool:
        return save.attempt not in self._settings.get("discarded", ())

    def _start_viewing(self) -> None:
        with _failing_as("cannot read the artifacts"):
            folder = os.path.join(self._workdir, self._settings["view"])
            events = viewer.EventFiles(self._open_storage(), self._accepts, folder)
            events.refresh()

        def follow() -> None:
            while not self._has_ended.wait(viewer.REFRESH_SECONDS):
                with contextlib.suppress(ArtifactError, OSError):
                    events.refresh()

        threading.Thread(target=follow, daemon=True).start()

    # While it runs

    def command_has_started(self, loop: Loop) -> None:
        """Each path has its own thread, so that a busy or a large one does not hold back the others."""
        settings = self._settings
        if self._has_ended.is_set():  # This is a restart.
            self._has_ended = threading.Event()
        self._savers, self._schedules, self._threads = [], [], []
        if not self._config.is_lead:
            return
        for path in self._paths:
            identity = (settings.get("step", ""), settings["attempt"], settings.get("discarded", ()))
            saver = Saver(self._open_storage(), path["path"], *identity, spool_folder=os.path.expanduser("~"))
            schedule = Schedule(saver, self._workdir, path["save_every"], self._has_ended)
            self._savers.append(saver)
            self._schedules.append(schedule)
            self._threads.append(loop.background(schedule.save_while_running))

    def idle_seconds(self) -> float:
        """How long ago one of the paths last changed in this replica."""
        try:
            return min([Scan(self._workdir, path).idle_seconds(set()) for path in self._listed], default=float("inf"))
        except Changed:
            return 0
        except OSError:
            return float("inf")

    def grace_has_begun(self) -> None:
        for schedule in self._schedules:
            schedule.hurry()

    def command_is_ending(self) -> None:
        """From now on, a file that nobody has open may be one that a dying process has left half written."""
        self._has_ended.set()

    def interrupt(self) -> None:
        """The attempt has failed after all, so nothing more may be published."""
        self._is_interrupted = True

    # After it

    def written_files(self) -> List[str]:
        """The files that this replica's command has left in the artifacts' paths."""
        if self._config.is_lead or not self._config.is_in_gang:
            return []
        return self._changed_files(self._listed)[:_MAX_REPORTED_NAMES]

    def _changed_files(self, paths: List[str]) -> List[str]:
        return [name for name, mtime in self._file_times(paths).items() if self._at_start.get(name) != mtime]

    def _file_times(self, paths: List[str]) -> Dict[str, int]:
        times = {}
        for path in paths:
            with contextlib.suppress(Changed, OSError):
                found = Scan(self._workdir, path).found
                times.update({name: each.mtime_ns for name, each in found.items() if each.kind != FOLDER})
        return times

    def finish(self, is_good: bool, has_succeeded: bool, written: Dict[str, List[str]]) -> Report:
        """Save what the lead's command has left, and publish it if the step has succeeded.

        `is_good` says that this command exited with 0. `written` holds the `written_files` of the other replicas.
        """
        self._has_ended.set()
        if self._config.stop_grace and not is_good:
            log("the command has not exited with 0, so what it has left can be fetched, but will not be restored")
        errors, missing = self._save_at_end(is_good, has_succeeded)
        if has_succeeded and not errors:
            try:
                self._publish()
            except ArtifactError as error:
                errors.append(str(error))
        not_in_verdict = errors[1:] if has_succeeded else errors  # After a success, the first becomes the verdict.
        for error_text in not_in_verdict:
            log(error_text)
        warnings = [f"the command left nothing at these artifacts' paths: {', '.join(missing)}"] if missing else []
        if has_succeeded:
            warnings += self._unsaved_elsewhere(written) + self._unsaved_here()
        saved = [position for position, saver in enumerate(self._savers) if saver.has_save]
        return Report(saved, [text[:_MAX_WARNING_LENGTH] for text in warnings], errors[0] if errors else None)

    def _save_at_end(self, is_good: bool, has_succeeded: bool) -> Tuple[List[str], List[str]]:
        """Return the errors, and the paths that a successful command should have written but has not."""
        max_outage = MAX_OUTAGE_SECONDS if has_succeeded else self._config.store_timeout

        def save(thread: threading.Thread, schedule: Schedule) -> Scan:
            thread.join()  # A save that is on its way may be the last good one.
            return schedule.save_at_end(is_good, max_outage)

        with ThreadPoolExecutor(max(1, len(self._schedules))) as pool:
            futures = [pool.submit(save, *each) for each in zip(self._threads, self._schedules)]
        errors, missing = [], []
        for path, future in zip(self._paths, futures):
            try:
                scan = future.result()
            except ArtifactError as error:
                errors.append(str(error))
                continue
            if scan.refused:
                errors.append(scan.refused[0])
            elif not scan.found and has_succeeded and "publish" in path:
                errors.append(f"the artifact {path['path']} cannot be published: the command did not write it")
            elif not scan.found and has_succeeded and not path.get("optional"):
                missing.append(path["path"])
        return errors, missing

    def _unsaved_elsewhere(self, written: Dict[str, List[str]]) -> List[str]:
        for replica, names in sorted(written.items()):
            for name in names:
                if not os.path.lexists(download.local_path(self._workdir, name)):
                    return [f"only the lead's files are saved, and it lacks some that {replica} wrote, such as {name}"]
        return []

    def _unsaved_here(self) -> List[str]:
        names = [name for name in self._changed_files(self._unlisted) if not self._is_listed(name)]
        return [f"the command's change to {name} is not saved; list it under `artifacts`" for name in names[:1]]

    def _publish(self) -> None:
        """All folders are written before any is shown, so that a full quota leaves none of them."""
        publications = self._publications()
        try:
            for destination, publication in publications.items():
                paths = [path["path"] for path in self._paths if path.get("publish", {}).get("name") == destination]
                with _failing_as(f"cannot publish to {destination}"):
                    self._despite_outage(lambda: publication.write(self._workdir, paths))  # noqa: B023 (called at once)
            for destination, publication in publications.items():
                with _failing_as(f"cannot publish to {destination}"):
                    if self._is_interrupted:
                        raise ArtifactError("the job was interrupted")
                    self._despite_outage(publication.reveal)
                log(f"published {destination}")
        finally:
            for publication in publications.values():
                publication.abandon()

    def _publications(self) -> Dict[str, Publication]:
        destinations = [path["publish"] for path in self._paths if "publish" in path]
        run, owner = self._settings["run"], self._settings["owner"]
        return {
            each["name"]: Publication(self._file_system(each), each["folder"], each["overwrite"], run, owner)
            for each in destinations
        }

    def _despite_outage(self, work: Callable[[], T]) -> T:
        deadline = time.monotonic() + MAX_OUTAGE_SECONDS
        while True:
            try:
                return work()
            except Unavailable:
                if time.monotonic() > deadline:
                    raise
                time.sleep(1)

    def _open_storage(self, folder: Optional[str] = None) -> Storage:
        storage: Storage
        if "webhdfs" in self._config.store:
            from .hdfs import HdfsStorage  # Imported late, because http.client is slow to import.

            storage = HdfsStorage(self._config.store, folder or self._settings["folder"])
        else:
            storage = FolderStorage(native_path(folder or self._settings["folder"]))
        storage.staging = "" if folder else self._staging
        return storage

    def _file_system(self, destination: Json) -> FileSystem:
        if not destination.get("on_hdfs"):
            return LocalFileSystem()
        from .hdfs import HdfsFileSystem

        return HdfsFileSystem(self._config.store)


@contextlib.contextmanager
def _failing_as(what: str) -> Iterator[None]:
    try:
        yield
    except ArtifactError as error:
        raise ArtifactError(f"{what}: {error}") from None
    except OSError as error:
        raise ArtifactError(f"{what}: {explain(error)}") from None
    except Changed:
        raise ArtifactError(f"{what}: the files still change after the command's end") from None
