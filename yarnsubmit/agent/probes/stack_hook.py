"""Every Python process of the command imports a copy of this file as `sitecustomize`, whatever its version.

It has Python write all its threads' stacks on SIGURG. That works even while native code holds the interpreter's lock,
and a process that has no handler ignores this signal.
"""

import os
import sys


def _register(folder):  # type: (str) -> None
    import faulthandler
    import signal

    faulthandler.register(
        signal.SIGURG, os.open(os.path.join(folder, "stacks"), os.O_WRONLY | os.O_APPEND), chain=False
    )


def _import_hidden_module(folder):  # type: (str) -> None
    """Import the `sitecustomize` of the image or the job, if there is one. Ours hides it."""
    sys.path[:] = [path for path in sys.path if path != folder]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


if __name__ == "sitecustomize":
    _folder = os.path.dirname(__file__)
    try:  # noqa: SIM105 (contextlib is slow to import)
        _register(_folder)
    except (ImportError, OSError, RuntimeError):
        pass
    _import_hidden_module(_folder)
