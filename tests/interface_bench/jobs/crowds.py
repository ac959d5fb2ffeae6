"""Ticks of steering agents, loops, bodies, watchers, groups around a target, and links."""

from collections.abc import Iterator
from functools import partial
from math import isqrt

from gridwalk import Orders, pb

from ..job import Job, Script, create_scene_script
from ..maps import DUNGEON, FIELD, ROOM, RUINS, SWAMP, PointPicker
from .agents import (FRAME, FRAME_COUNT, FRAME_US, ORDERS, PROPERTIES, SPEED, Crowd, create_tick,
                     list_rows)
from .edits import put_links

GROUP_FRAME_COUNT = 40  # Two seconds: enough for the group to close in on its target.


def script_standing_order(order: str, crowd: Crowd) -> Script:
    return create_scene_script(crowd.test_map, FRAME_COUNT * crowd.count, [FRAME] * FRAME_COUNT,
                               crowd.start_moving(), ORDERS[order](crowd))


def script_walkers(variant: str, crowd: Crowd) -> Script:
    orders = crowd.place(**PROPERTIES[variant]).move(crowd.ids, crowd.goals)
    return create_scene_script(crowd.test_map, FRAME_COUNT * crowd.count, [FRAME] * FRAME_COUNT,
                               create_tick(orders, FRAME_US))


def script_group(variant: str, crowd: Crowd) -> Script:
    """The agents start around agent 0, which walks east at half their speed."""
    picker, count = PointPicker(crowd.test_map, seed=2), crowd.count
    centre, targets = picker.pick_west(), [0] * count
    crowd.starts = [n for _ in targets for n in picker.pick_near(centre, 3 + isqrt(count))]
    orders = (crowd.place(**PROPERTIES.get(variant, {}))
              .place([0], centre, [SPEED / 2], radii=[0.4 if variant == "bodies" else 0],
                     fixed=[True])
              .move([0], picker.pick_east()))
    if variant == "flee":
        orders.flee(crowd.ids, targets, [8 + isqrt(count)] * count)
    elif variant == "min_range":
        orders.follow(crowd.ids, targets, pb.PathOptions(stop_range=8), min_ranges=[6] * count)
    else:
        orders.follow(crowd.ids, targets, pb.PathOptions(stop_range=1),
                      leashes=[4] * count if variant == "leash" else None)
    return create_scene_script(crowd.test_map, GROUP_FRAME_COUNT * count,
                               [FRAME] * GROUP_FRAME_COUNT, create_tick(orders),
                               expected_status="EVENT_BLOCKED" if variant == "leash" else "")


def script_link_users(link_count: int, crowd: Crowd) -> Script:
    """Each agent starts near the entry of a link, with a goal near its exit."""
    edit, picker = put_links(crowd.test_map, link_count), PointPicker(crowd.test_map)
    links = [edit.edit_scene.put_links[agent % link_count] for agent in crowd.ids]
    crowd.starts = [n for link in links for n in picker.pick_near((link.from_x, link.from_y), 1)]
    goals = [n for link in links for n in picker.pick_near((link.to_x, link.to_y))]
    requests = [create_tick(Orders().move(crowd.ids, goals)), *[FRAME] * FRAME_COUNT]
    return create_scene_script(crowd.test_map, crowd.count, requests, edit,
                               create_tick(crowd.place()), expected_status="EVENT_TOOK_LINK")


def list_jobs() -> Iterator[Job]:
    walkers = {order.removeprefix("walk, "): partial(script_standing_order, order)
               for order in ("steer", "walk, loop")}
    walkers |= {variant: partial(script_walkers, variant) for variant in PROPERTIES}
    for variant, create_script in walkers.items():
        for test_map, counts in [(ROOM, [10]), (RUINS, [10, 10_000]), (FIELD, [10_000])]:
            yield from list_rows(f"tick walkers, {variant}", "step", create_script, test_map,
                                 *counts)
    for variant in ("", "bodies", "min_range", "leash", "flee"):
        name = f"tick a group, {variant}".removesuffix(", ")
        for test_map, counts in [(ROOM, [10]), (DUNGEON, [500]), (RUINS, [10, 500]),
                                 (SWAMP, [500])]:
            yield from list_rows(name, "step", partial(script_group, variant), test_map, *counts)
    for link_count in (10, 200):
        for test_map, counts in [(ROOM, [10]), (DUNGEON, [500]), (RUINS, [10, 500])]:
            yield from list_rows(f"move and tick, {link_count} links", "agent",
                                 partial(script_link_users, link_count), test_map, *counts)
