"""Run TensorFlow training on Hadoop YARN native services from one job file.

The public API is what this module, `yarnsubmit.errors` and `yarnsubmit.services` export. Anything else may change.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from yarnsubmit.api.client import Client
    from yarnsubmit.api.functions import load, render, submit, wait
    from yarnsubmit.api.jobs import JobFile
    from yarnsubmit.api.log_lines import LogLine
    from yarnsubmit.api.models import Job, Resources, Restarts, Role, Step
    from yarnsubmit.api.run import Run
    from yarnsubmit.errors import YarnsubmitError
    from yarnsubmit.loading.choice import Where
    from yarnsubmit.model.history import RunDetails, RunSummary
    from yarnsubmit.model.status import Replica, Status
    from yarnsubmit.runner.fetch import Fetched

__version__ = "0.1.0"
__all__ = [
    "Client",
    "Fetched",
    "Job",
    "JobFile",
    "LogLine",
    "Replica",
    "Resources",
    "Restarts",
    "Role",
    "Run",
    "RunDetails",
    "RunSummary",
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
    **dict.fromkeys(("Job", "Resources", "Restarts", "Role", "Step"), "api.models"),
    **dict.fromkeys(("Replica", "Status"), "model.status"),
    **dict.fromkeys(("RunDetails", "RunSummary"), "model.history"),
    "Client": "api.client",
    "Fetched": "runner.fetch",
    "JobFile": "api.jobs",
    "LogLine": "api.log_lines",
    "Run": "api.run",
    "Where": "loading.choice",
    "YarnsubmitError": "errors",
}


def __getattr__(name: str) -> Any:
    # Names are imported at their first use, because the command line imports this package too and must start quickly.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = _MODULES.get(name, "api.functions")
    return getattr(import_module(f"{__name__}.{module}"), name)
