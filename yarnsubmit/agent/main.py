"""Entry point: `python agent.pyz CONFIG_JSON COMMAND...`, with YARNSUBMIT_ROLE and YARNSUBMIT_INDEX set."""

import contextlib
import os
import shutil
import signal
import sys
import tempfile
import time
import traceback
from typing import List

from . import process, result, tensorboard
from .config import Config, say
from .coordinator import Coordinator
from .loop import Loop
from .member import Member
from .pod import PodStore
from .store import FolderStore, Store, StoreError


def main() -> None:
    # Held back until there are handlers: PID 1 would otherwise lose them.
    signal.pthread_sigmask(signal.SIG_BLOCK, process.PASSED_SIGNALS)
    try:
        if len(sys.argv) < 3:
            raise ValueError("expected CONFIG_JSON COMMAND...")
        config = Config(sys.argv[1])
    except (ValueError, TypeError, KeyError) as error:
        say(f"bad agent configuration: {'missing ' if isinstance(error, KeyError) else ''}{error}")
        sys.exit(2)
    store = None
    try:
        store = _open_store(config)
        with contextlib.ExitStack() as cleanup:
            code = _run(config, store, sys.argv[2:], cleanup)
    except (StoreError, OSError) as error:
        say(str(error))
        code = 1
    except Exception:
        say(f"the agent failed:\n{traceback.format_exc()}")
        code = 70
    code = store.leave(code) if store else code
    os._exit(code if config.name in config.gang else 0)  # without waiting for threads that are stuck in a request


def _run(config: Config, store: Store, argv: List[str], cleanup: contextlib.ExitStack) -> int:
    command = process.Command(config.kill_after)
    cleanup.callback(command.kill_and_wait)
    side_tensorboard = None
    if config.is_lead and config.tensorboard.get("beside_lead"):
        side_tensorboard = process.Command(config.kill_after)
        cleanup.callback(side_tensorboard.kill_and_wait)
    process.prctl(process.PR_SET_CHILD_SUBREAPER, 1)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel reaps for us, which is also PID 1's duty

    variables, output_file = {}, ""
    logdir = tensorboard.log_folder(config)
    if logdir:
        variables["YARNSUBMIT_LOGDIR"] = logdir
    if config.is_lead and config.outputs:
        folder = tempfile.mkdtemp(prefix="yarnsubmit-")
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        output_file = variables["YARNSUBMIT_OUTPUT"] = os.path.join(folder, "outputs")
        open(output_file, "w").close()

    loop = Loop()
    member = Member(loop, config, store, argv, variables, command, side_tensorboard)
    if config.is_lead:
        coordinator = Coordinator(loop, config, store, output_file)
        is_first_lead = coordinator.claim()
        earlier_result = store.peek("result.json")
        if earlier_result:
            code = result.announce(earlier_result)
            if earlier_result.get("cause") in result.FROM_OUTSIDE:
                _linger(config.linger)
            return code
        if not is_first_lead:
            say(f"{config.name} has already been started in another container; not running it again")
            return 1
        member.join(coordinator.open(), coordinator.key)
    else:
        member.seek_lead()
    code = loop.run()
    if code and config.name in config.gang and member.has_outlived_a_victim:
        _linger(config.linger)
    return code


def _linger(seconds: float) -> None:
    """YARN's master quits at the first failure that it hears of. Were that ours, the victim's would go unrecorded."""
    came: List[int] = []
    for number in process.ENDING_SIGNALS:
        signal.signal(number, lambda number, _: came.append(number))
    deadline = time.monotonic() + seconds
    while not came and time.monotonic() < deadline:
        time.sleep(0.05)


def _open_store(config: Config) -> Store:
    if "folder" in config.store:
        return FolderStore(config.store["folder"], config.prefix, config.store_timeout)
    if "pod" in config.store:
        return PodStore(config.store)
    from .webhdfs import WebHdfsStore  # http.client is slow to import

    return WebHdfsStore(config.store, config.prefix, config.store_timeout)
