"""A client's servers, the choice among them, and its background tasks."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import gridwalk.v1.gridwalk_pb2 as pb

from ._connection import Connection
from ._errors import REQUEST_ERRORS, GridwalkError, has_code
from ._map_cache import MapCache
from ._retry import retry
from ._server import Health, Server
from ._settings import Listener, Settings

if TYPE_CHECKING:
    from ._scene_session import SceneSession

_T = TypeVar("_T")


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.servers = [Server(self, address) for address in settings.addresses]
        self.scene_names: set[str] = set()  # Of the scenes that are live or being created.
        self.map_loads: dict[str, pb.Request] = {}  # The request of each `Client.load_map`.
        self.map_cache = MapCache()
        # Each replica takes the next epoch, and so supersedes the earlier ones. Epochs count from
        # the start time in microseconds, to stay below those of a client that starts later.
        self.epochs = count(time.time_ns() // 1000)
        self._tasks: set[asyncio.Task[Any]] = set()
        self._loop = asyncio.get_running_loop()
        self.spawn(self._run_heartbeats())

    @property
    def has_ready_server(self) -> bool:
        return any(server.health == Health.READY for server in self.servers)

    def spawn(self, coroutine: Coroutine[Any, Any, _T]) -> asyncio.Task[_T]:
        """Runs `coroutine` until it ends or the client closes."""
        task = self._loop.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def close(self) -> None:
        for session in self._list_sessions():
            session.end(RuntimeError("the client is closed"))
        for task in self._tasks:
            task.cancel()
        for server in self.servers:
            for connection in server.connections:
                connection.close()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def notify(self, callback: Callable[[Listener], None]) -> None:
        self._loop.call_soon(callback, self.settings.listener)

    def schedule_maintenance(self) -> None:
        self._loop.call_soon(self._maintain_sessions)

    def get_server(self, address: str) -> Server:
        for server in self.servers:
            if server.address == address:
                return server
        raise ValueError(f"address must be one of {self.settings.addresses}, got '{address}'")

    async def query_map(self, name: str, request: pb.Request, timeout_s: float) -> pb.Response:
        """Uses the healthiest servers in round-robin order."""
        def attempt(remaining_s: float) -> Awaitable[pb.Response]:
            self.servers.append(self.servers.pop(0))
            server = min(self.servers, key=lambda server: server.health)
            return self.send_with_map(server, server.get_next_connection(), request, remaining_s)

        request.name = name
        return await retry(timeout_s, attempt)

    async def broadcast(
            self, send: Callable[[Server, float], Awaitable[pb.Response]]) -> pb.Response:
        """Calls `send(server, timeout_s)` for every server, and returns one of the responses."""
        responses: list[pb.Response] = await asyncio.gather(
            *(retry(self.settings.timeout_s, partial(send, server)) for server in self.servers))
        return responses[0]

    async def send_with_map(self, server: Server, connection: Connection, request: pb.Request,
                            timeout_s: float) -> pb.Response:
        """Sends `request`. If it needs a map from `Client.load_map` that is missing, loads it."""
        try:
            return await connection.send(request, timeout_s)
        except GridwalkError as error:
            load_request = self.map_loads.get(request.create_scene.map or request.name)
            if error.code != pb.STATUS_NO_SUCH_NAME or load_request is None:
                raise
        await server.load_map(load_request)
        if connection.boot_id != server.map_connection.boot_id:  # Behind a load balancer.
            await connection.send(load_request, self.settings.bulk_timeout_s)
        return await connection.send(request, timeout_s)

    async def _run_heartbeats(self) -> NoReturn:
        while True:
            for server in self.servers:
                server.start_heartbeat()
            self._maintain_sessions()
            await asyncio.sleep(self.settings.heartbeat_interval_s)

    def _maintain_sessions(self) -> None:
        for session in self._list_sessions():
            session.maintain()

    def _list_sessions(self) -> list[SceneSession]:
        return [session for server in self.servers for session in server.sessions]


async def try_servers(candidates: Sequence[Server],
                      attempt: Callable[[Server], Awaitable[_T]]) -> _T:
    """Tries the ready `candidates`, or all if none is ready, the one with fewest scenes first."""
    ready = [server for server in candidates if server.health == Health.READY]
    errors: list[Exception] = []
    for server in sorted(ready or candidates, key=lambda s: (s.health, s.scene_count)):
        server.pending_scene_count += 1
        try:
            return await attempt(server)
        except REQUEST_ERRORS as error:
            if has_code(error, pb.STATUS_STALE_EPOCH):
                raise
            errors.append(error)
        finally:
            server.pending_scene_count -= 1
    # A rejection is the most informative error, unless another server may still accept a retry.
    raise min(errors, key=lambda error: (has_code(error, pb.STATUS_DRAINING),
                                         not isinstance(error, GridwalkError)))
