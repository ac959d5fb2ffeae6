"""The maps of a client's scenes, kept so that a scene can be restored where its map is absent."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

import gridwalk.v1.gridwalk_pb2 as pb

if TYPE_CHECKING:
    from ._scene_replica import SceneReplica


class MapCache:
    """Holds the latest version of each map name. A scene keeps a reference to its own version."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[int, asyncio.Future[pb.Response]]] = {}

    async def fetch_grid(self, replica: SceneReplica) -> pb.Grid:
        """Returns the map of `replica`. Scenes of one map share one download."""
        name, map_hash = replica.definition.map, replica.definition.map_hash
        cached_hash, response = self._entries.get(name, (None, None))
        if not response or cached_hash != map_hash or (response.done() and response.exception()):
            response = replica.send_bulk(pb.Request(read_map=pb.Empty()))
            self._entries[name] = (map_hash, response)
        return (await asyncio.shield(response)).grid

    def evict(self, name: str) -> None:
        self._entries.pop(name, None)
