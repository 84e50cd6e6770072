"""Turns an Airflow connection into a `Client`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from yarnsubmit.airflow.compat import BaseHook

if TYPE_CHECKING:
    from yarnsubmit.api.client import Client


class YarnsubmitHook(BaseHook):
    """Says where jobs run.

    :param yarnsubmit_conn_id: A connection whose extra holds keywords of `Where`, such as `{"profile": "prod"}`.
    :param where: Further keywords of `Where`, which take precedence over the connection's.
    """

    conn_name_attr = "yarnsubmit_conn_id"
    default_conn_name = "yarnsubmit_default"
    conn_type = "yarnsubmit"
    hook_name = "yarnsubmit"

    def __init__(self, yarnsubmit_conn_id: str | None = None, where: Mapping[str, Any] | None = None) -> None:
        super().__init__()
        self.yarnsubmit_conn_id = yarnsubmit_conn_id
        self.where = dict(where or {})

    @classmethod
    def get_ui_field_behaviour(cls) -> dict[str, Any]:
        return {
            "hidden_fields": ["host", "schema", "login", "password", "port"],
            "relabeling": {},
            "placeholders": {"extra": '{"config": "/etc/yarnsubmit/yarnsubmit.yaml", "profile": "prod"}'},
        }

    def get_conn(self) -> Client:
        from yarnsubmit.api.client import Client
        from yarnsubmit.errors import UsageError

        where = self.where
        if self.yarnsubmit_conn_id is not None:
            connection = self.get_connection(self.yarnsubmit_conn_id)
            if unused := [key for key in self.get_ui_field_behaviour()["hidden_fields"] if getattr(connection, key)]:
                message = f"the connection {self.yarnsubmit_conn_id} sets {', '.join(unused)}, which would not be used"
                raise UsageError(message, hint='put the settings in its extra, as in {"profile": "prod"}')
            where = connection.extra_dejson | where
        return Client(**where)
