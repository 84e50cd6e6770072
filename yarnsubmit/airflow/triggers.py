"""The trigger that waits for a run while its task is deferred."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from airflow.triggers.base import BaseTrigger, TriggerEvent
from asgiref.sync import sync_to_async

from yarnsubmit.airflow.compat import task_state
from yarnsubmit.airflow.hooks import YarnsubmitHook

if TYPE_CHECKING:
    from yarnsubmit.airflow.polling import Poller


class YarnsubmitTrigger(BaseTrigger):
    """Waits for a run, streams its logs, and starts its later steps and retries.

    :param run_name: The name of the run.
    :param folder: The job file's folder, where the search for the profile file starts.
    """

    def __init__(
        self, run_name: str, folder: str, yarnsubmit_conn_id: str | None, where: dict[str, Any], poll_interval: float
    ) -> None:
        super().__init__()
        self.run_name = run_name
        self.folder = folder
        self.yarnsubmit_conn_id = yarnsubmit_conn_id
        self.where = where
        self.poll_interval = poll_interval

    def serialize(self) -> tuple[str, dict[str, Any]]:
        names = ("run_name", "folder", "yarnsubmit_conn_id", "where", "poll_interval")
        return f"{__name__}.{type(self).__name__}", {name: getattr(self, name) for name in names}

    async def run(self) -> AsyncIterator[TriggerEvent]:
        from yarnsubmit.errors import YarnsubmitError

        # Requests block, so they are sent from other threads. No thread is held between two polls.
        try:
            poller = await sync_to_async(self._open)()
            while (status := await asyncio.to_thread(poller.poll)) is None:
                await asyncio.sleep(self.poll_interval)
            event: dict[str, Any] = {"status": status.model_dump(mode="json")}
        except YarnsubmitError as error:
            event = {"error": str(error)}
        except asyncio.CancelledError:
            stopping = asyncio.ensure_future(self._stop_if_task_has_ended())
            while not stopping.done():
                with suppress(asyncio.CancelledError):  # Airflow cancels a trigger again and again until it has exited
                    await asyncio.shield(stopping)
            raise
        yield TriggerEvent(event)

    async def _stop_if_task_has_ended(self) -> None:
        """A triggerer that shuts down cancels its triggers too, but then the task stays deferred for the next one."""
        try:
            if await sync_to_async(task_state)(self.task_instance) != "deferred":
                self.log.info("The task has been ended, so %s is stopped", self.run_name)
                poller = await sync_to_async(self._open)()
                await asyncio.to_thread(poller.stop)
        except Exception:
            self.log.exception("%s may still be running", self.run_name)

    def _open(self) -> Poller:
        from yarnsubmit.airflow.polling import Poller

        client = YarnsubmitHook(self.yarnsubmit_conn_id, self.where).get_conn()
        return Poller(client.where, self.folder, self.run_name, lambda text: self.log.info("%s", text))
