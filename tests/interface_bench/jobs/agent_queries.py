"""Requests that read the agents of a scene: finds, rays against bodies, save and restore."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from gridwalk import Orders, pb

from ..job import NON_HTTP_INTERFACES, SCENE, Job, Script, create_scene_script, drop_scene
from ..maps import DUNGEON, FIELD, ROOM, RUINS, PointPicker
from .agents import FRAME, FRAME_US, PROPERTIES, Crowd, create_tick, list_rows

QUERY_COUNT = 200
FIND_OPTIONS = {
    "": {},
    ", sector": {"headings": [1] * QUERY_COUNT, "half_angles": [0.5] * QUERY_COUNT},
    ", rectangle": {"headings": [1] * QUERY_COUNT, "widths": [3] * QUERY_COUNT},
    ", need_sight": {"need_sight": True},
    ", nearest of 200 cells": {"radii": [200] * QUERY_COUNT, "count": 5},
}
SAVE = pb.Request(name=SCENE, read_scene={"rebuild": True})
RESTORE = pb.Request(name=SCENE, create_scene={})  # See drivers/driver.h.


def pick_agent_positions(crowd: Crowd) -> list[tuple[float, float]]:
    offsets = (2 * (index % crowd.count) for index in range(QUERY_COUNT))
    return [(crowd.starts[offset], crowd.starts[offset + 1]) for offset in offsets]


def script_query(crowd: Crowd, request: pb.Request, expected_status: str = "") -> Script:
    """An untimed query builds the spatial index."""
    return create_scene_script(crowd.test_map, QUERY_COUNT, [request],
                               create_tick(crowd.place(**PROPERTIES["bodies"])), request,
                               expected_status=expected_status)


def script_finds(options: dict, crowd: Crowd) -> Script:
    centres = [number for position in pick_agent_positions(crowd) for number in position]
    fields = {"centres": centres, "radii": [12] * QUERY_COUNT} | options
    return script_query(crowd, pb.Request(name=SCENE, find_agents=fields))


def script_body_rays(crowd: Crowd) -> Script:
    """Each ray is aimed at a body."""
    picker = PointPicker(crowd.test_map, seed=3)
    segments = [number for position in pick_agent_positions(crowd)
                for number in (*picker.pick_near(position), *position)]
    fields = {"segments": segments, "groups": 1, "radius": 0.25}
    return script_query(crowd, pb.Request(name=SCENE, cast_rays=fields), "BLOCKED")


def script_snapshot(timed_request: pb.Request, crowd: Crowd) -> Script:
    """Saves, drops, restores and ticks a scene of movers and followers with bodies and views."""
    orders: Orders = crowd.place(**PROPERTIES["bodies"], **PROPERTIES["watchers"])
    orders.move(crowd.ids, crowd.goals).follow(crowd.ids[1::10], crowd.ids[::10])
    requests = [SAVE, drop_scene(), RESTORE, FRAME]
    index = requests.index(timed_request)
    script = create_scene_script(crowd.test_map, crowd.count, [timed_request],
                                 create_tick(orders, FRAME_US))
    return replace(script, preparation=requests[:index], verification=requests[index + 1:])


def list_jobs() -> Iterator[Job]:
    queries = {f"find agents{variant}": partial(script_finds, options)
               for variant, options in FIND_OPTIONS.items()}
    for name, create_script in (queries | {"ray against bodies": script_body_rays}).items():
        for test_map, counts in [(ROOM, [10]), (RUINS, [10, 10_000]), (FIELD, [10_000])]:
            yield from list_rows(name, "query", create_script, test_map, *counts)
    for name, request in [("save", SAVE), ("restore", RESTORE)]:
        for test_map, counts in [(ROOM, [10]), (DUNGEON, [10, 2000]), (FIELD, [10, 10_000])]:
            yield from list_rows(name, "agent", partial(script_snapshot, request), test_map,
                                 *counts, interfaces=NON_HTTP_INTERFACES)
