"""TensorBoard's folder, port and published address."""

import contextlib
import os
import sys
import tempfile
import time
from typing import Dict, List, Optional

from . import wire
from .config import Config, log, native_path
from .loop import Loop
from .process import Command
from .store import Store, StoreError


def log_folder(config: Config) -> Optional[str]:
    """Choose the folder. A TensorBoard beside the lead gets a temporary one if the given one is not writable."""
    logdir = native_path(config.tensorboard.get("logdir") or "")
    if not config.tensorboard.get("beside_lead") or "://" in logdir:
        return logdir or None
    with contextlib.suppress(OSError):
        os.makedirs(logdir, exist_ok=True)
        if os.access(logdir, os.W_OK | os.X_OK):
            return os.path.abspath(logdir)
    with contextlib.suppress(OSError, KeyError):
        return tempfile.mkdtemp(prefix="training_logs-", dir=os.environ["HOME"])
    return tempfile.mkdtemp(prefix="training_logs-")


def serve(
    loop: Loop, config: Config, store: Store, command: Command, argv: List[str], variables: Dict[str, str]
) -> None:
    """Start TensorBoard on a free port, and publish its address once it answers."""
    holder = wire.reserve_port(config.host, config.tensorboard.get("port", 0))
    port = holder.getsockname()[1]
    if sys.platform != "linux":
        holder.close()
    bound_to = wire.bind_address(config.host)
    local_address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound_to, bound_to)

    def publish() -> None:
        with holder:
            while not wire.answers(local_address, port):
                if command.has_exited:
                    return
                time.sleep(0.2)
        try:
            address = {"url": f"http://{wire.address(config.host, port)}/"}
            if store.create("tensorboard.json", address) != address and config.restarts:  # We replace a lost lead.
                store.replace("tensorboard.json", address)
        except StoreError as error:
            log(str(error))

    command.start([*argv, "--host", bound_to, "--port", str(port)], variables)
    loop.background(publish)
