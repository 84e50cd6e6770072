"""Entry point: `python agent.pyz CONFIG_JSON COMMAND...`, with YARNSUBMIT_ROLE and YARNSUBMIT_INDEX set."""

import contextlib
import functools
import os
import shutil
import signal
import sys
import tempfile
import time
import traceback
from typing import List

from . import process, reaper, result, tensorboard, wire
from .artifacts.hooks import Hooks
from .config import Config, log
from .coordinator import Coordinator
from .frameworks import FRAMEWORKS
from .loop import Loop
from .member import Member, Parts
from .pod import PodStore
from .probes import Probes
from .probes.output import Output
from .probes.stacks import Stacks
from .store import FolderStore, Store, StoreError


def main() -> None:
    # Block signals until there are handlers for them. As PID 1, the agent would otherwise lose them.
    signal.pthread_sigmask(signal.SIG_BLOCK, reaper.FORWARDED_SIGNALS)
    config = _read_config()
    store = None
    try:
        store = _open_store(config)
        with contextlib.ExitStack() as cleanup:
            code = _run(config, store, sys.argv[2:], cleanup)
    except (StoreError, OSError) as error:
        log(str(error))
        code = 1
    except Exception:
        log(f"the agent failed:\n{traceback.format_exc()}")
        code = 70
    if store:
        code = store.before_exit(code)
    os._exit(code if config.is_in_gang else 0)  # This does not wait for threads that are stuck in a request.


def _read_config() -> Config:
    try:
        if len(sys.argv) < 3:
            raise ValueError("expected CONFIG_JSON COMMAND...")
        config = Config(sys.argv[1])
        if config.framework is not None and config.framework not in FRAMEWORKS:
            raise ValueError(f"unknown framework: {config.framework}")
        return config
    except KeyError as error:
        log(f"bad agent configuration: missing {error}")
    except (ValueError, TypeError) as error:
        log(f"bad agent configuration: {error}")
    sys.exit(2)


def _run(config: Config, store: Store, argv: List[str], cleanup: contextlib.ExitStack) -> int:
    output, stacks = Output(), Stacks(cleanup, argv, config.extend_pythonpath)
    cleanup.callback(output.drain)
    presence = wire.reserve_port(config.host) if config.restarts else None  # The reaper must inherit it.
    command = process.Command(config.kill_after, bool(config.stop_grace), output.descriptors)
    cleanup.callback(command.kill_and_wait)
    side_tensorboard = None
    if config.is_lead and config.tensorboard.get("beside_lead"):
        side_tensorboard = process.Command(config.kill_after)
        cleanup.callback(side_tensorboard.kill_and_wait)
    output.relay()
    reaper.prctl(reaper.PR_SET_CHILD_SUBREAPER, 1)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The kernel then reaps our children, which PID 1 must see to.

    variables = {}
    logdir = tensorboard.log_folder(config)
    if logdir:
        variables["YARNSUBMIT_LOGDIR"] = logdir
    if config.is_lead and config.outputs:
        variables["YARNSUBMIT_OUTPUT"] = _make_output_file(cleanup)

    hooks = Hooks()
    if config.artifacts:
        from .artifacts.keeper import Keeper

        hooks = Keeper(config)
    probes = Probes(config, command, output, stacks, hooks)
    return serve(Parts(Loop(), config, store, argv, variables, command, side_tensorboard, hooks, probes, presence))


def serve(parts: Parts) -> int:
    """Play this replica's part in the attempt, and return the agent's exit code."""
    config, store = parts.config, parts.store
    member_class, coordinator_class = Member, Coordinator
    if config.restarts:
        from .recovery.coordinator import RestartingCoordinator
        from .recovery.member import RestartingMember

        member_class, coordinator_class = RestartingMember, RestartingCoordinator
    member = member_class(parts)
    if config.is_lead:
        output_file = parts.variables.get("YARNSUBMIT_OUTPUT", "")
        coordinator = coordinator_class(parts.loop, config, store, output_file, parts.artifacts)
        earlier_result = coordinator.claim()
        if earlier_result:
            code = result.announce(earlier_result)
            if earlier_result.get("cause") in result.EXTERNAL_CAUSES and not config.restarts:
                _linger(config.linger)
            return code
        member.join(coordinator.open(), store.key)
    else:
        member.find_lead()
    if config.shared_packages:
        from . import package_relay

        package_relay.serve(config, store.key)
    if config.hdfs_folders:
        from .hdfs_copy import copy_inputs

        member.prepare(lambda: copy_inputs(config))
    if config.artifacts and not config.restarts:  # With restarts, the lead says when to restore them.
        member.prepare(functools.partial(parts.artifacts.prepare, store.key))
    code = parts.loop.run()
    if code and config.is_in_gang and member.peer_was_interrupted and not config.restarts:
        _linger(config.linger)
    return code


def _make_output_file(cleanup: contextlib.ExitStack) -> str:
    folder = tempfile.mkdtemp(prefix="yarnsubmit-")
    cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
    path = os.path.join(folder, "outputs")
    open(path, "w").close()
    return path


def _linger(seconds: float) -> None:
    """Wait before exiting, unless a signal comes.

    YARN's application master quits at the first failure that it hears of. If that were ours, it would never record
    why the interrupted replica failed.
    """
    received: List[int] = []
    for number in reaper.ENDING_SIGNALS:
        signal.signal(number, lambda number, _: received.append(number))
    deadline = time.monotonic() + seconds
    while not received and time.monotonic() < deadline:
        time.sleep(0.05)


def _open_store(config: Config) -> Store:
    if "folder" in config.store:
        return FolderStore(config.store["folder"], config.prefix, config.store_timeout)
    if "pod" in config.store:
        return PodStore(config.store, config.prefix, config.is_lead, bool(config.restarts))
    from .hdfs_store import WebHdfsStore  # Imported late, because http.client is slow to import.

    return WebHdfsStore(config.store, config.prefix, config.store_timeout)
