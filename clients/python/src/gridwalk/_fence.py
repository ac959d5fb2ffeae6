"""Keeps a scene's name to one owner across servers.

Whoever creates a replica then drops that name on every other server, under the replica's epoch.
That removes any older replica, and is rejected where a later client run owns the name. Of two runs
that race, at least one sees the other, because each creates before it drops.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

import gridwalk.v1.gridwalk_pb2 as pb

from ._errors import GridwalkError
from ._server import Health, Server

if TYPE_CHECKING:
    from ._cluster import Cluster

# A server that has not yet been found unreachable delays a new replica by at most this.
_MAX_WAIT_S = 1


class Fence:
    def __init__(self, cluster: Cluster, name: str, epoch: int, owner: Server,
                 on_stale: Callable[[GridwalkError], None]) -> None:
        self._cluster = cluster
        self._request = pb.Request(name=name, epoch=epoch, drop_scene=pb.Empty())
        self._unfenced_servers = [server for server in cluster.servers if server is not owner]
        self._on_stale = on_stale

    def send(self) -> list[asyncio.Task[None]]:
        """Sends the drop to each reachable server that has not had it."""
        reachable = [server for server in self._unfenced_servers
                     if server.health != Health.UNREACHABLE]
        for server in reachable:
            self._unfenced_servers.remove(server)
        return [self._cluster.spawn(self._send_to(server)) for server in reachable]

    async def send_and_wait(self) -> None:
        if tasks := self.send():
            await asyncio.wait(tasks, timeout=_MAX_WAIT_S)

    async def _send_to(self, server: Server) -> None:
        try:
            await server.control_connection.send(self._request, self._cluster.settings.timeout_s)
        except GridwalkError as error:
            if error.code == pb.STATUS_STALE_EPOCH:
                self._on_stale(error)
        except (ConnectionError, TimeoutError):
            self._unfenced_servers.append(server)
