"""A live copy of a map, which the client keeps alive until it is dropped or lost."""

from __future__ import annotations

from typing import TYPE_CHECKING

import gridwalk.v1.gridwalk_pb2 as pb

from ._columns import Integers, set_fields, unpack
from ._errors import SceneLostError
from ._orders import Orders
from ._queries import Queries
from ._recovery_log import get_snapshot_parts, join_snapshot
from ._results import TickResult
from ._settings import Settings

if TYPE_CHECKING:
    from ._scene_session import SceneSession

_MAX_DURATION_S = 60


class Scene(Queries):
    """Calls take effect in the order that they start.

    A write has one of three outcomes: it is applied exactly once; it raises GridwalkError and
    changes nothing; or it raises SceneLostError. Cancelling a call does not withdraw it.
    """

    def __init__(self, settings: Settings, session: SceneSession) -> None:
        super().__init__(settings, session.send, settings.default_deadline_ms)
        self.name = session.name
        self._session = session

    @property
    def server(self) -> str:
        """The address of the server that holds the scene."""
        return self._session.replica.server.address

    @property
    def lost(self) -> bool:
        return isinstance(self._session.end_error, SceneLostError)

    async def tick(self, duration_s: float, orders: Orders | None = None, *,
                   routes: bool = False) -> TickResult:
        """Applies `orders`, and then advances time by `duration_s`."""
        if not 0 <= duration_s <= _MAX_DURATION_S:
            raise ValueError(
                f"duration_s must be between 0 and {_MAX_DURATION_S}, got {duration_s}")
        request = pb.Request()
        request.tick.duration_us, request.tick.routes = round(duration_s * 1e6), routes
        request.tick.orders.extend(orders.groups if orders else ())
        return TickResult(**unpack((await self._send(request, self._settings.timeout_s)).tick))

    async def edit(self, edit: pb.EditScene) -> bytes:
        """Changes cells, obstacles and links outside a tick. Returns a status for each item."""
        response = await self._send(pb.Request(edit_scene=edit), self._settings.timeout_s)
        return response.statuses.statuses

    async def read(self, *, ids: Integers = (), routes: bool = False, omit_agents: bool = False,
                   omit_edits: bool = False) -> pb.SceneContents:
        """Lists the agents (only `ids`, if any are given), obstacles, edits and links."""
        listing = set_fields(pb.ReadScene(), ids=ids, routes=routes, omit_agents=omit_agents,
                             omit_edits=omit_edits)
        return (await self._send(pb.Request(read_scene=listing), self._settings.timeout_s)).contents

    async def save(self) -> pb.SavedScene:
        """Returns the scene's exact state and its map, for `Client.restore_scene`."""
        request = pb.Request(read_scene=pb.ReadScene(rebuild=True))
        contents = (await self._send(request, self._settings.bulk_timeout_s)).contents
        definition = pb.CreateScene(map=contents.info.map, map_hash=contents.info.map_hash,
                                    grid=await self._session.get_grid())
        return pb.SavedScene(create=definition,
                             snapshot=join_snapshot(get_snapshot_parts(contents)))

    async def move_to(self, address: str) -> None:
        """Migrates to the server at `address`. After an error the scene is where it was."""
        await self._session.move_to(address)

    async def drop(self) -> None:
        """Frees the scene and its name. This succeeds for a lost scene too."""
        await self._session.drop()
