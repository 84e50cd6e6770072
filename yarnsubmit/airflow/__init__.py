"""An Airflow provider, for Airflow 2.11 and 3. Install it as `yarnsubmit[airflow]`.

Airflow imports these modules whenever it parses a DAG, so they import the rest of yarnsubmit only when a task runs.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from yarnsubmit import __version__

if TYPE_CHECKING:
    from yarnsubmit.airflow.hooks import YarnsubmitHook
    from yarnsubmit.airflow.operators import YarnsubmitOperator
    from yarnsubmit.airflow.triggers import YarnsubmitTrigger

__all__ = ["YarnsubmitHook", "YarnsubmitOperator", "YarnsubmitTrigger"]

_MODULES = {"YarnsubmitHook": "hooks", "YarnsubmitOperator": "operators", "YarnsubmitTrigger": "triggers"}


def __getattr__(name: str) -> Any:
    # Airflow calls `get_provider_info` while it is still being imported itself, so this module must not import it.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def get_provider_info() -> dict[str, Any]:
    """The entry point through which Airflow finds the connection type."""
    return {
        "package-name": "yarnsubmit",
        "name": "yarnsubmit",
        "description": "Runs training jobs on Hadoop YARN, on Kubernetes and locally.",
        "versions": [__version__],
        "connection-types": [{"connection-type": "yarnsubmit", "hook-class-name": f"{__name__}.hooks.YarnsubmitHook"}],
    }
