"""The queries of a map or a scene."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

import gridwalk.v1.gridwalk_pb2 as pb

from ._columns import Floats, Integers, set_fields, unpack
from ._errors import GridwalkError
from ._results import FoundAgents, Hits, Paths, Points, Verdicts, Views
from ._settings import Settings, to_deadline_ms


class Queries:
    """Each query is a batch, with arguments named as in the schema.

    A segment is from_x, from_y, to_x, to_y. Queries that are awaited together, as by
    `asyncio.gather`, are pipelined.
    """

    def __init__(self, settings: Settings,
                 send: Callable[[pb.Request, float], Awaitable[pb.Response]],
                 deadline_ms: int) -> None:
        self._settings = settings
        self._send = send
        self._deadline_ms = deadline_ms

    def with_deadline(self, deadline_s: float) -> Queries:
        """Returns the same queries, which raise TimeoutError after `deadline_s` on the server."""
        if not deadline_s > 0:
            raise ValueError(f"deadline_s must be positive, got {deadline_s}")
        return Queries(self._settings, self._send, to_deadline_ms(deadline_s))

    async def check_barriers(self, segments: Floats, *, mover: pb.Mover | None = None,
                             max_range: float = 0) -> bytes:
        """Returns a status for each segment. Only STATUS_CLEAR means no barrier."""
        response = await self._query("check_barriers", segments=segments, mover=mover,
                                     max_range=max_range)
        return response.barriers.statuses

    async def find_paths(self, segments: Floats, options: pb.PathOptions | None = None) -> Paths:
        response = await self._query("find_paths", segments=segments, options=options)
        return Paths(**unpack(response.paths))

    async def cast_rays(self, segments: Floats, *, mover: pb.Mover | None = None,
                        land: bool = False, groups: int = 0, radius: float = 0) -> Hits:
        """With `groups`, a projectile of `radius` also stops at the first body of those groups."""
        response = await self._query("cast_rays", segments=segments, mover=mover, land=land,
                                     groups=groups, radius=radius)
        return Hits(**unpack(response.hits))

    async def check_moves(self, counts: Integers, points: Floats, budgets: Floats, *,
                          mover: pb.Mover | None = None, max_detour: float = 0) -> Verdicts:
        response = await self._query("check_moves", counts=counts, points=points, budgets=budgets,
                                     mover=mover, max_detour=max_detour)
        return Verdicts(**unpack(response.verdicts))

    async def pick_points(self, centres: Floats, radius: float, count: int, *,
                          mover: pb.Mover | None = None, seed: int | None = None,
                          anywhere: bool = False) -> Points:
        """Returns the nearest points first, or random ones if `seed` is given."""
        response = await self._query("pick_points", centres=centres, radius=radius, count=count,
                                     mover=mover, random=seed is not None, seed=seed,
                                     anywhere=anywhere)
        return Points(**unpack(response.points))

    async def find_agents(self, centres: Floats, radii: Floats, *, headings: Floats | None = None,
                          half_angles: Floats | None = None, widths: Floats | None = None,
                          groups: Integers | None = None, need_sight: bool = False,
                          count: int = 0,
                          diagonals: pb.Diagonals = pb.DIAGONALS_STRICT) -> FoundAgents:
        """Finds the agents in circles, sectors (`half_angles`) or rectangles (`widths`)."""
        response = await self._query("find_agents", centres=centres, radii=radii,
                                     headings=headings, half_angles=half_angles, widths=widths,
                                     groups=groups, need_sight=need_sight, count=count,
                                     diagonals=diagonals)
        return FoundAgents(**unpack(response.found_agents))

    async def compute_views(self, centres: Floats, radii: Floats, *,
                            diagonals: pb.Diagonals = pb.DIAGONALS_STRICT) -> Views:
        """Returns the field of view from each of `centres`."""
        response = await self._query("compute_views", centres=centres, radii=radii,
                                     diagonals=diagonals)
        return Views(**unpack(response.views))

    async def read_region(self, x: int = 0, y: int = 0, width: int = 0, height: int = 0, *,
                          base_map: bool = False) -> pb.Region:
        """Returns a block of terrain bytes, by default the whole grid with a scene's edits."""
        response = await self._query("read_region", x=x, y=y, width=width, height=height,
                                     base_map=base_map)
        return response.region

    async def describe_map(self) -> pb.MapInfo:
        return (await self._query("describe_map")).map

    async def read_map(self) -> pb.Grid:
        """Returns the map without edits, in a form that `Client.load_map` accepts."""
        return (await self._query("read_map")).grid

    async def _query(self, body_name: str, **fields: object) -> pb.Response:
        request = pb.Request(deadline_ms=self._deadline_ms)
        body = getattr(request, body_name)
        body.SetInParent()
        set_fields(body, **fields)
        try:
            return await self._send(request, self._settings.get_timeout_s(self._deadline_ms))
        except GridwalkError as error:
            if error.code == pb.STATUS_DEADLINE_EXCEEDED:
                raise TimeoutError(str(error)) from error
            raise
