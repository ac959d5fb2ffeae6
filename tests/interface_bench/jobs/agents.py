"""Each order, and ticks of crowds. A step is one agent's share of one tick."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from gridwalk import Orders, pb

from ..job import (ALL_INTERFACES, BINARY_INTERFACES, NON_HTTP_INTERFACES, SCENE, Job, Script,
                   create_scene_script)
from ..maps import DUNGEON, FIELD, MAZE, ROOM, RUINS, SWAMP, TestMap, PointPicker

FRAME_US = 50_000
FRAME_COUNT = 10
SPEED = 4
MAX_DISTINCT_POSITIONS = 10_000  # A larger crowd shares them: picking a million is slow.
# The columns of a place order, with the value of each agent.
PROPERTIES: dict[str, dict[str, float]] = {
    "bodies": {"radii": 0.4},
    "watchers": {"views": 8},
    "watchers with sight": {"views": 8, "view_sights": True},
}


def create_tick(orders: Orders | None = None, duration_us: int = 0,
                routes: bool = False) -> pb.Request:
    groups = orders.groups if orders else None
    return pb.Request(name=SCENE, tick=pb.Tick(duration_us=duration_us, routes=routes,
                                               orders=groups))


FRAME = create_tick(duration_us=FRAME_US)


class Crowd:
    """Agents 1 to `count`, each with a goal near it."""

    def __init__(self, test_map: TestMap, count: int) -> None:
        segments = PointPicker(test_map).pick_near_segments(min(count, MAX_DISTINCT_POSITIONS))
        copies = max(count // MAX_DISTINCT_POSITIONS, 1)
        self.test_map, self.count, self.ids = test_map, count, range(1, count + 1)
        self.starts = [n for i in range(0, len(segments), 4) for n in segments[i:i + 2]] * copies
        self.goals = [n for i in range(2, len(segments), 4) for n in segments[i:i + 2]] * copies

    def place(self, **properties: float) -> Orders:
        columns = {name: [value] * self.count for name, value in properties.items()}
        return Orders().place(self.ids, self.starts, [SPEED] * self.count, **columns)

    def list_targets(self) -> list[int]:
        return [*self.ids[1:], 1]

    def start_moving(self) -> pb.Request:
        return create_tick(self.place().move(self.ids, self.goals), FRAME_US)


ORDERS: dict[str, Callable[[Crowd], pb.Request]] = {
    "move":
    lambda crowd: create_tick(Orders().move(crowd.ids, crowd.goals)),
    "move, routes":
    lambda crowd: create_tick(Orders().move(crowd.ids, crowd.goals), routes=True),
    "follow":
    lambda crowd: create_tick(Orders().follow(crowd.ids, crowd.list_targets())),
    "follow, min_range and leash":
    lambda crowd: create_tick(Orders().follow(crowd.ids, crowd.list_targets(
    ), pb.PathOptions(stop_range=8), through_walls=[True] * crowd.count, min_ranges=[6] * crowd.
                                              count, leashes=[20] * crowd.count)),
    "flee":
    lambda crowd: create_tick(Orders().flee(crowd.ids, crowd.list_targets(), [10] * crowd.count)),
    "steer":
    lambda crowd: create_tick(Orders().steer(crowd.ids, [3, 2] * crowd.count)),
    "walk, loop":
    lambda crowd: create_tick(Orders().walk(crowd.ids, [2] * crowd.count, [
        number for i in range(0, 2 * crowd.count, 2) for number in
        (*crowd.starts[i:i + 2], *crowd.goals[i:i + 2])], loops=[True] * crowd.count)),
    "walk":
    lambda crowd: create_tick(Orders().walk(crowd.ids, [1] * crowd.count, crowd.goals)),
    "push":
    lambda crowd: create_tick(Orders().push(crowd.ids, [3, 2] * crowd.count, [4 * FRAME_US] * crowd.
                                            count)),
    "speed":
    lambda crowd: create_tick(Orders().speed(crowd.ids, [2 * SPEED] * crowd.count)),
    "stop":
    lambda crowd: create_tick(Orders().stop(crowd.ids)),
    "remove":
    lambda crowd: create_tick(Orders().remove(crowd.ids)), }


def script_placement(crowd: Crowd, **properties: float) -> Script:
    return create_scene_script(crowd.test_map, crowd.count,
                               [create_tick(crowd.place(**properties))])


def script_order(request: Callable[[Crowd], pb.Request], crowd: Crowd) -> Script:
    script = create_scene_script(crowd.test_map, crowd.count, [request(crowd)],
                                 crowd.start_moving())
    # A text command is a tick with its own planning budget, so a large batch plans more through it.
    return replace(script, verification=[FRAME] if crowd.count < 1000 else [])


def script_listing(crowd: Crowd) -> Script:
    request = pb.Request(name=SCENE, read_scene=pb.ReadScene())
    return create_scene_script(crowd.test_map, crowd.count, [request], crowd.start_moving())


def script_walkers(crowd: Crowd) -> Script:
    frames = FRAME_COUNT if crowd.count < MAX_DISTINCT_POSITIONS else 2
    return create_scene_script(crowd.test_map, frames * crowd.count, [FRAME] * frames,
                               crowd.start_moving())


def script_idle_agents(crowd: Crowd) -> Script:
    return create_scene_script(crowd.test_map, FRAME_COUNT, [FRAME] * FRAME_COUNT,
                               create_tick(crowd.place(), FRAME_US))


def script_followers(crowd: Crowd) -> Script:
    """All follow agent 0, which runs from west to east."""
    picker = PointPicker(crowd.test_map, seed=2)
    orders = (crowd.place().place([0], picker.pick_west(), [2 * SPEED]).move([
        0], picker.pick_east()).follow(crowd.ids, [0] * crowd.count, pb.PathOptions(stop_range=2)))
    return create_scene_script(crowd.test_map, FRAME_COUNT * crowd.count, [FRAME] * FRAME_COUNT,
                               create_tick(orders))


def script_door(crowd: Crowd) -> Script:
    """All move to one goal, and a door just west of it closes and opens alternately."""
    x, y = PointPicker(crowd.test_map, seed=2).pick_east()
    door = pb.Area(x=int(x) - 2, y=min(max(int(y) - 4, 0), crowd.test_map.side - 9), width=1,
                   height=9)
    frames = [create_tick(Orders().put_obstacles([1], [door]), FRAME_US),
              create_tick(Orders().remove_obstacles([1]), FRAME_US)] * (FRAME_COUNT // 2)
    return create_scene_script(crowd.test_map, FRAME_COUNT * crowd.count, frames,
                               create_tick(crowd.place().move(crowd.ids, [x, y] * crowd.count)))


def list_rows(name: str, unit: str, create_script: Callable[[Crowd], Script], test_map: TestMap,
              *counts: int, interfaces: Sequence[str] = ALL_INTERFACES) -> Iterator[Job]:
    def create_crowd_script(count: int) -> Script:
        return create_script(Crowd(test_map, count))

    for count in counts:
        if count > MAX_DISTINCT_POSITIONS:
            interfaces = BINARY_INTERFACES
        elif count == MAX_DISTINCT_POSITIONS and unit == "order":
            interfaces = NON_HTTP_INTERFACES
        yield Job(name, test_map.name, unit, partial(create_crowd_script, count), count, interfaces)


def list_jobs() -> Iterator[Job]:
    yield from list_rows("place", "order", script_placement, ROOM, 10)
    yield from list_rows("place", "order", script_placement, FIELD, 10, 10_000, 1_000_000)
    for name, request in ORDERS.items():
        yield from list_rows(name, "order", partial(script_order, request), ROOM, 10)
        yield from list_rows(name, "order", partial(script_order, request), DUNGEON, 10, 10_000)
    for test_map, counts in [(ROOM, [10]), (FIELD, [10, 10_000])]:
        yield from list_rows("list agents", "agent", script_listing, test_map, *counts)
        for variant in ("bodies", "watchers"):
            yield from list_rows(f"place, {variant}", "order",
                                 partial(script_placement, **PROPERTIES[variant]), test_map,
                                 *counts)
    yield from list_rows("tick walkers", "step", script_walkers, RUINS, 10, 10_000)
    for name, unit, frames in [("tick walkers", "step", script_walkers),
                               ("tick idle agents", "tick", script_idle_agents)]:
        yield from list_rows(name, unit, frames, ROOM, 10)
        yield from list_rows(name, unit, frames, FIELD, 10, 10_000, 1_000_000)
    for name, frames, max_count in [("tick followers", script_followers, 5000),
                                    ("tick with a door", script_door, 1000)]:
        yield from list_rows(name, "step", frames, ROOM, 10)
        for test_map in (DUNGEON, FIELD, MAZE, SWAMP):
            yield from list_rows(name, "step", frames, test_map, 10, max_count)
