"""The package's entry point."""

from __future__ import annotations

import copy
import ssl
from functools import partial

import gridwalk.v1.gridwalk_pb2 as pb

from ._cluster import Cluster, try_servers
from ._errors import create_rejection
from ._queries import Queries
from ._recovery_log import RecoveryLog
from ._retry import retry
from ._scene import Scene
from ._scene_replica import SceneReplica
from ._scene_session import SceneSession
from ._server import Server
from ._settings import DEFAULT_TIMEOUT_S, Listener, Settings


class Client:
    """A client of one or more servers that hold the same maps. Create it in a running event loop.

    It connects on demand, and reconnects. A call raises GridwalkError if it was rejected,
    TimeoutError if it got no response, and ConnectionError if no server could be reached.

    Args:
        addresses: Each is HOST or HOST:PORT. The default port is 7470.
        token: The servers' token.
        tls: True verifies each server's host name against the system's certificate authorities.
            A context can name another authority, and a client certificate.
        timeout_s: How long a query may take, with its retries.
        idle_s: How long the servers keep scenes after this client stops renewing them.
        connections: The number for each server. A scene stays on one of them.
        failover: Keep snapshots, and restore a scene when its server fails.
        recovery_timeout_s: How long a write waits for a server, before its scene is lost.
        listener: Is notified of restarts, and of scenes that are lost or moved.
    """

    def __init__(self, *addresses: str, token: str | None = None,
                 tls: ssl.SSLContext | bool = False, timeout_s: float = DEFAULT_TIMEOUT_S,
                 idle_s: float = 60, connections: int = 4, failover: bool = True,
                 recovery_timeout_s: float = 60, listener: Listener = Listener()) -> None:
        tls_context = ssl.create_default_context() if tls is True else tls or None
        self._settings = Settings(addresses, token or "", tls_context, timeout_s, idle_s,
                                  connections, failover, recovery_timeout_s, listener)
        self._cluster = Cluster(self._settings)

    async def __aenter__(self) -> Client:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Fails the pending calls. Scenes that were not dropped expire after `idle_s`."""
        await self._cluster.close()

    def map(self, name: str) -> Queries:
        """Returns the queries of the map `name`, which use the servers in round-robin order."""
        return Queries(self._settings, partial(self._cluster.query_map, name),
                       self._settings.default_deadline_ms)

    async def create_scene(self, name: str, map_name: str, *, server: str | None = None) -> Scene:
        """Creates a scene, which replaces one of this name from an earlier run on any server.

        It is created on `server`, or else on the ready server with fewest of this client's scenes.
        """
        return await self._create_scene(name, pb.SavedScene(create={"map": map_name}), server)

    async def restore_scene(self, name: str, saved: pb.SavedScene, *,
                            server: str | None = None) -> Scene:
        """Creates a scene from the result of `Scene.save`. The servers need not have its map."""
        if not saved.snapshot:
            raise create_rejection(pb.STATUS_BAD_SNAPSHOT, "saved.snapshot is empty")
        return await self._create_scene(name, saved, server)

    async def load_map(self, name: str, source: pb.Grid | pb.MapFile) -> pb.MapInfo:
        """Loads a map into every server, and keeps it for those that restart."""
        request = pb.Request(name=name, load_map=pb.LoadMap(grid=source)
                             if isinstance(source, pb.Grid) else pb.LoadMap(file=source))
        response = await self._cluster.broadcast(lambda server, _: server.load_map(request))
        self._cluster.map_loads[name] = request
        return response.map

    async def unload_map(self, name: str) -> None:
        """Removes a map from every server. Its scenes continue, and can still move."""
        self._cluster.map_loads.pop(name, None)
        self._cluster.map_cache.evict(name)
        request = pb.Request(name=name, unload_map=pb.Empty())
        await self._cluster.broadcast(
            lambda server, timeout_s: server.get_next_connection().send(request, timeout_s))

    async def call(self, address: str, request: pb.Request) -> pb.Response:
        """Sends `request` unchanged to the server at `address`. Calls may overtake each other.

        It is retried after a disconnection, unless it is a tick with no number or creates a scene
        with no epoch.
        """
        connection = self._cluster.get_server(address).get_next_connection()
        timeout_s = self._settings.get_timeout_s(request.deadline_ms)
        if (request.HasField("tick") and not request.tick.number
                or request.HasField("create_scene") and not request.epoch):
            return await connection.send(request, timeout_s)
        return await retry(timeout_s, partial(connection.send, copy.copy(request)))

    async def _create_scene(self, name: str, saved: pb.SavedScene, address: str | None) -> Scene:
        cluster = self._cluster
        candidates = cluster.servers if address is None else [cluster.get_server(address)]
        if name in cluster.scene_names:
            raise create_rejection(pb.STATUS_NAME_TAKEN,
                                   f"this client already has a scene named '{name}'")
        cluster.scene_names.add(name)
        try:
            session = await retry(self._settings.timeout_s, lambda _: try_servers(
                candidates, partial(self._create_session, name, saved)))
        except BaseException:
            cluster.scene_names.remove(name)
            raise
        try:
            await session.claim_name()
        except BaseException:
            session.end(RuntimeError(f"the creation of scene '{name}' was cancelled"))
            raise
        return session.scene

    async def _create_session(self, name: str, saved: pb.SavedScene,
                              server: Server) -> SceneSession:
        definition = pb.CreateScene(map=saved.create.map, map_hash=saved.create.map_hash,
                                    idle_ms=round(self._settings.idle_s * 1000))
        log = RecoveryLog(saved.create.grid if saved.create.HasField("grid") else None,
                          saved.snapshot)
        replica = SceneReplica(self._cluster, server, name, definition)
        await replica.create(log)
        if self._settings.failover and log.grid is None:
            log.grid = await self._cluster.map_cache.fetch_grid(replica)
        return SceneSession(self._cluster, replica, log)
