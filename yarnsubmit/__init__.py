"""Run TensorFlow training on Hadoop YARN native services from one job file.

The public API is what this module, `yarnsubmit.errors` and `yarnsubmit.services` export. Anything else may change.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from yarnsubmit.api.functions import load, render, submit, wait
    from yarnsubmit.api.jobs import JobFile
    from yarnsubmit.api.models import Job, Resources, Role, Step
    from yarnsubmit.errors import YarnsubmitError
    from yarnsubmit.loading.choice import Where
    from yarnsubmit.model.status import Replica, Status

__version__ = "0.1.0"
__all__ = [
    "Job",
    "JobFile",
    "Replica",
    "Resources",
    "Role",
    "Status",
    "Step",
    "Where",
    "YarnsubmitError",
    "load",
    "render",
    "submit",
    "wait",
]

# The module of each public name that is not in api/functions.py.
_MODULES = {
    **dict.fromkeys(("Job", "Resources", "Role", "Step"), "api.models"),
    **dict.fromkeys(("Replica", "Status"), "model.status"),
    "JobFile": "api.jobs",
    "Where": "loading.choice",
    "YarnsubmitError": "errors",
}


def __getattr__(name: str) -> Any:
    # Names are imported at their first use, because the command line imports this package too and must start quickly.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = _MODULES.get(name, "api.functions")
    return getattr(import_module(f"{__name__}.{module}"), name)
