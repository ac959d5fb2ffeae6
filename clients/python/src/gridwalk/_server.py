"""The client's view of one server: its health, its connections and its scenes."""

from __future__ import annotations

import asyncio
import re
import sys
import time
from enum import IntEnum
from itertools import cycle
from typing import TYPE_CHECKING

import gridwalk.v1.gridwalk_pb2 as pb

from ._connection import Connection
from ._errors import GridwalkError

if TYPE_CHECKING:
    from ._cluster import Cluster
    from ._scene_session import SceneSession

_ADDRESS = re.compile(r"(\[[^\]]+\]|[^:\[\]/\s]+)(?::(\d{1,5}))?")
_DEFAULT_PORT = 7470


class Health(IntEnum):
    """In order of preference. A server is assumed ready until it shows otherwise."""

    READY = 0
    DRAINING = 1
    UNREACHABLE = 2


class Server:
    def __init__(self, cluster: Cluster, address: str) -> None:
        match = _ADDRESS.fullmatch(address)
        if not match or int(match[2] or 0) > 65535:
            raise ValueError(f"address must be HOST or HOST:PORT, got '{address}'")
        self.address = address
        self.host, self.port = match[1].strip("[]"), int(match[2] or _DEFAULT_PORT)
        self.health = Health.READY
        self.sessions: set[SceneSession] = set()
        self.pending_scene_count = 0  # Replicas that are being created here.
        self.max_frame_bytes = sys.maxsize
        self._cluster = cluster
        self._settings = cluster.settings
        self.connections = [Connection(self, self._settings)
                            for _ in range(2 + self._settings.connections)]
        # Heartbeats and fences must not wait behind a query, nor ticks behind a map load.
        self.control_connection, self.map_connection, *data_connections = self.connections
        self._data_connections = cycle(data_connections)
        self._map_loads: dict[int, asyncio.Future[pb.Response]] = {}
        self._heartbeat: asyncio.Task[None] | None = None
        self._boot_id: int | None = None
        self._last_alive_time = 0.0  # The process `_boot_id` was running at or after this time.
        self._response_count = 0

    @property
    def scene_count(self) -> int:
        return len(self.sessions) + self.pending_scene_count

    def get_next_connection(self) -> Connection:
        return next(self._data_connections)

    async def load_map(self, request: pb.Request) -> pb.Response:
        """Concurrent callers with the same `request` object share one load."""
        key = id(request)
        if key not in self._map_loads:
            self._map_loads[key] = self.map_connection.send(request, self._settings.bulk_timeout_s)
            self._map_loads[key].add_done_callback(lambda _: self._map_loads.pop(key))
        return await asyncio.shield(self._map_loads[key])

    def on_handshake(self, connection: Connection, response: pb.Response) -> None:
        limits = {limit.name: limit.value for limit in response.welcome.limits}
        self.max_frame_bytes = limits.get("max_frame_bytes", sys.maxsize)
        if connection is self.control_connection:
            self._detect_restart(response.welcome)
        elif response.welcome.boot_id != self._boot_id:
            self.start_heartbeat()
        self._update_health(response)

    def on_response(self, response: pb.Response) -> None:
        self._update_health(response)
        self.disconnect_if_drained()

    def disconnect_if_drained(self) -> None:
        """A draining server exits when its last client has disconnected."""
        if self.health == Health.DRAINING and self.scene_count == 0:
            for connection in self.connections:
                connection.disconnect_if_idle()

    def mark_unreachable(self) -> None:
        self.health = Health.UNREACHABLE

    def start_heartbeat(self) -> None:
        """Renews the scenes. With none, the response still shows the server's health."""
        if not self._heartbeat or self._heartbeat.done():
            self._heartbeat = self._cluster.spawn(self._send_heartbeat())

    async def _send_heartbeat(self) -> None:
        replicas = {session: session.replica for session in self.sessions}
        keep_alive = pb.KeepAlive(scenes=[session.name for session in replicas])
        send_time, response_count = time.monotonic(), self._response_count
        try:
            response = await self.control_connection.send(pb.Request(keep_alive=keep_alive),
                                                          self._settings.timeout_s)
        except TimeoutError as error:
            if response_count == self._response_count:  # A host that vanishes closes no socket.
                self.mark_unreachable()
                for connection in self.connections:
                    connection.disconnect(str(error))
            return
        except (GridwalkError, ConnectionError):
            return
        self._last_alive_time = send_time
        for (session, replica), status in zip(replicas.items(), response.statuses.statuses):
            if status == pb.STATUS_OK:
                replica.renewal_time = send_time
            else:
                session.probe()

    def _detect_restart(self, welcome: pb.Welcome) -> None:
        """A process that ran at the same time as the last one is its peer behind a balancer."""
        start_time = time.monotonic() - welcome.uptime_ms / 1000
        if self._boot_id not in (None, welcome.boot_id) and start_time > self._last_alive_time:
            self._cluster.notify(lambda listener: listener.server_restarted(self.address))
        self._boot_id = welcome.boot_id

    def _update_health(self, response: pb.Response) -> None:
        self._response_count += 1
        health = Health.DRAINING if response.draining else Health.READY
        if health != self.health:
            self.health = health
            self._cluster.schedule_maintenance()
