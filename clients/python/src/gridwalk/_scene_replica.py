"""A scene's copy on one server, with its connection, its epoch and its tick numbers."""

from __future__ import annotations

import asyncio
import copy
import time
from contextlib import suppress
from typing import TYPE_CHECKING

import gridwalk.v1.gridwalk_pb2 as pb

from ._errors import REQUEST_ERRORS, GridwalkError, create_rejection, get_status_name
from ._recovery_log import JournalEntry, RecoveryLog, get_write_statuses
from ._retry import retry
from ._server import Health, Server

if TYPE_CHECKING:
    from ._cluster import Cluster

_FIRST_ERROR_STATUS = 32
# A replay gives these if the agent was placed by a tool, outside the journal.
_TOLERATED_STATUSES = (pb.STATUS_NO_SUCH_AGENT, pb.STATUS_NO_SUCH_TARGET)


class SceneReplica:
    def __init__(self, cluster: Cluster, server: Server, name: str,
                 definition: pb.CreateScene) -> None:
        self.server = server
        self.name = name
        self.definition = copy.copy(definition)
        self.epoch: int = next(cluster.epochs)
        self.next_tick = 1
        self.renewal_time: float = time.monotonic()  # Its idle time restarted at or after this.
        self.is_lost = False  # No further call may be sent to it.
        self._cluster = cluster
        self._connection = server.get_next_connection()
        self._boot_id: int | None = None

    @property
    def is_restarted_or_expired(self) -> bool:
        """True if a restart or the idle time explains its absence. Otherwise it was dropped."""
        return (self._connection.boot_id != self._boot_id
                or time.monotonic() - self.renewal_time >= self.definition.idle_ms / 1000)

    def send(self, request: pb.Request, timeout_s: float) -> asyncio.Future[pb.Response]:
        """Addresses `request` to this replica, and numbers a tick with `next_tick`."""
        request.name, request.epoch = self.name, self.epoch
        if request.HasField("tick"):
            request.tick.number = self.next_tick
        return self._connection.send(request, timeout_s)

    def send_bulk(self, request: pb.Request) -> asyncio.Future[pb.Response]:
        return self.send(request, self._cluster.settings.bulk_timeout_s)

    async def create(self, log: RecoveryLog) -> None:
        """Creates the scene on the server, in the state that `log` records."""
        await self._create_empty(log.grid)
        try:
            await self._replay(log.list_entries(self.server.max_frame_bytes))
        except GridwalkError:
            await self.drop()
            raise

    async def drop(self) -> None:
        """Never fails: an unreachable replica expires after its idle time."""
        async def attempt(timeout_s: float) -> None:
            if self.server.health != Health.UNREACHABLE:
                await self.send(pb.Request(drop_scene=pb.Empty()), timeout_s)

        with suppress(*REQUEST_ERRORS):
            await retry(self._cluster.settings.timeout_s, attempt)

    async def _create_empty(self, grid: pb.Grid | None) -> None:
        settings = self._cluster.settings
        request = pb.Request(name=self.name, epoch=self.epoch, create_scene=self.definition)
        try:
            response = await self._cluster.send_with_map(self.server, self._connection, request,
                                                         settings.timeout_s)
            self._boot_id = self._connection.boot_id
        except GridwalkError as error:
            if grid is None or error.code not in (pb.STATUS_NO_SUCH_NAME, pb.STATUS_HASH_MISMATCH):
                raise
            request.create_scene.grid.CopyFrom(grid)
            response = await self.server.map_connection.send(request, settings.bulk_timeout_s)
            self._boot_id = self.server.map_connection.boot_id
        self.definition.map_hash = response.scene.map_hash

    async def _replay(self, entries: list[JournalEntry]) -> None:
        """Pipelines the writes. That is safe, since a failure abandons the whole replica."""
        responses = []
        for entry in entries:
            is_tick = entry.request.HasField("tick")
            if is_tick:
                entry.request.tick.quiet = True
            responses.append(self.send_bulk(entry.request))
            self.next_tick += is_tick
        for entry, result in zip(entries, await asyncio.gather(*responses, return_exceptions=True)):
            if isinstance(result, BaseException):
                raise result
            self._check_statuses(get_write_statuses(result), entry.statuses)

    def _check_statuses(self, statuses: bytes, expected_statuses: bytes) -> None:
        """Rejects a replica on which an order newly fails, as it does under a lower limit."""
        if statuses == expected_statuses:
            return
        for status, expected in zip(statuses, expected_statuses):
            if status >= _FIRST_ERROR_STATUS and status not in (expected, *_TOLERATED_STATUSES):
                raise create_rejection(get_status_name(status),
                                       f"{self.server.address} cannot restore scene '{self.name}'")
