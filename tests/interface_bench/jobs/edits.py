"""Scenes, their obstacles, edits and links, and what those cost the queries that follow."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from gridwalk import FLOOR, LOW, WALL, pb

from ..job import (ALL_INTERFACES, NON_HTTP_INTERFACES, SCENE, Job, Script, create_scene,
                   create_scene_script, drop_scene)
from ..maps import ALL_MAPS, DUNGEON, FIELD, MAZE, ROOM, RUINS, SWAMP, TestMap, PointPicker
from .queries import BATCH_SIZE, create_path_request

EditFactory = Callable[[TestMap, int], pb.Request]


def create_edit(**lists: Any) -> pb.Request:
    return pb.Request(name=SCENE, edit_scene=lists)


def pick_obstacle_areas(test_map: TestMap, count: int) -> list[pb.Area]:
    """Blocks of one cell, away from those that a new PointPicker gives."""
    picker = PointPicker(test_map, seed=2)
    return [pb.Area(x=int(x), y=int(y), width=1, height=1)
            for x, y in (picker.pick_anywhere() for _ in range(count))]


def put_obstacles(test_map: TestMap, count: int) -> pb.Request:
    return create_edit(put_obstacles=[
        pb.Obstacle(id=i, cover=LOW if i % 2 else WALL, area=area)
        for i, area in enumerate(pick_obstacle_areas(test_map, count))])


def put_links(test_map: TestMap, count: int) -> pb.Request:
    """Links between random cells. Every fourth is one-way."""
    picker = PointPicker(test_map, seed=3)
    ends = [(picker.pick_anywhere(), picker.pick_anywhere()) for _ in range(count)]
    return create_edit(put_links=[
        pb.Link(id=i, from_x=x1, from_y=y1, to_x=x2, to_y=y2, cost=0.5, one_way=i % 4 == 0)
        for i, ((x1, y1), (x2, y2)) in enumerate(ends, 1)])


def dig_tunnels(test_map: TestMap, count: int) -> pb.Request:
    """Sets rows of 8 cells to floor. Each leads from a passable cell into an impassable one."""
    picker, areas = PointPicker(test_map, seed=3), list[pb.Area]()
    while len(areas) < count:
        x, y = map(int, picker.pick_anywhere())
        if x + 8 <= test_map.side and not test_map.is_passable(x + 1, y):
            areas.append(pb.Area(x=x, y=y, width=8, height=1))
    return create_edit(set_cells=[pb.CellEdit(terrain=FLOOR, area=area) for area in areas])


def script_link_edits(test_map: TestMap, count: int) -> Script:
    requests = [put_links(test_map, count), create_edit(remove_links=range(1, count + 1, 2))]
    script = create_scene_script(test_map, count + count // 2, requests)
    return replace(script, verification=[pb.Request(name=SCENE, read_scene={})],
                   expected_checksum=count // 2)


def script_first_path(create_request: EditFactory, test_map: TestMap, count: int) -> Script:
    """Includes the edit, and all that the first query derives from it."""
    query = create_path_request(SCENE, PointPicker(test_map).pick_far_segments(1), {})
    return create_scene_script(test_map, 1, [create_request(test_map, count), query])


def script_scenes(test_map: TestMap) -> Script:
    return Script(20, [create_scene(test_map), drop_scene()] * 20, test_map)


def script_puts(test_map: TestMap, count: int) -> Script:
    return create_scene_script(test_map, count, [put_obstacles(test_map, count)])


def script_removals(test_map: TestMap, count: int) -> Script:
    return create_scene_script(test_map, count, [create_edit(remove_obstacles=range(count))],
                               put_obstacles(test_map, count))


def script_cell_edits(test_map: TestMap, count: int) -> Script:
    edits = [pb.CellEdit(terrain=WALL, area=area) for area in pick_obstacle_areas(test_map, count)]
    return create_scene_script(test_map, count, [create_edit(set_cells=edits)])


def script_listing(test_map: TestMap, count: int) -> Script:
    return create_scene_script(test_map, count, [pb.Request(name=SCENE, read_scene={})],
                               put_obstacles(test_map, count))


def script_barriers(test_map: TestMap, count: int) -> Script:
    query = pb.Request(
        name=SCENE,
        check_barriers={"segments": PointPicker(test_map).pick_near_segments(BATCH_SIZE)})
    return create_scene_script(test_map, BATCH_SIZE, [query], put_obstacles(test_map, count), query,
                               expected_status="CLEAR")


def script_paths(test_map: TestMap, count: int,
                 create_request: EditFactory = put_obstacles) -> Script:
    """The first query after an edit is another job's, so one comes before the timed ones."""
    segments = PointPicker(test_map).pick_far_segments(test_map.far_path_count)
    return create_scene_script(test_map, test_map.far_path_count,
                               [create_path_request(SCENE, segments, {})],
                               create_request(test_map, count),
                               create_path_request(SCENE, segments[:4],
                                                   {}), expected_status="FOUND")


def script_edit_then_path(test_map: TestMap) -> Script:
    picker = PointPicker(test_map)
    steps = [step for area in pick_obstacle_areas(test_map, 10) for step in (
        create_edit(set_cells=[pb.CellEdit(terrain=WALL, area=area)]),
        create_path_request(SCENE, picker.pick_near_segments(1), {}))]
    return create_scene_script(test_map, 10, steps, expected_status="FOUND")


def list_jobs() -> Iterator[Job]:
    for test_map in (ROOM, FIELD):
        yield Job("create and drop a scene", test_map.name, "scene",
                  partial(script_scenes, test_map))
    for test_map in ALL_MAPS:
        yield Job("edit then path", test_map.name, "pair", partial(script_edit_then_path, test_map))
    for test_map, count in [(ROOM, 10), (FIELD, 10), (FIELD, 200)]:
        yield Job("put and remove links", test_map.name, "edit",
                  partial(script_link_edits, test_map, count), count)
    for variant, create_request, count in [("10 links", put_links, 10),
                                           ("200 links", put_links, 200),
                                           ("1 tunnel", dig_tunnels, 1),
                                           ("50 tunnels", dig_tunnels, 50)]:
        for test_map in (ROOM, DUNGEON, MAZE, RUINS, SWAMP):
            yield Job(f"path far, {variant}", test_map.name, "path",
                      partial(script_paths, test_map, count, create_request))
        for test_map in (ROOM, DUNGEON, RUINS):
            yield Job(f"edit then path far, {variant}", test_map.name, "pair",
                      partial(script_first_path, create_request, test_map, count))
    for name, unit, create_script, maps in [
        ("put obstacles", "obstacle", script_puts, [FIELD]),
        ("remove obstacles", "obstacle", script_removals, [FIELD]),
        ("set cells", "block", script_cell_edits, [FIELD]),
        ("list obstacles", "obstacle", script_listing, [FIELD]),
        ("barrier among obstacles", "line", script_barriers, [FIELD]),
        ("path far among obstacles", "path", script_paths, [DUNGEON, FIELD]),
    ]:
        yield Job(name, ROOM.name, unit, partial(create_script, ROOM, 1), 1)
        for test_map in maps:
            for count in (1, 10_000):
                has_many_calls = count > BATCH_SIZE and create_script in (script_puts,
                                                                          script_removals,
                                                                          script_cell_edits)
                yield Job(name, test_map.name, unit, partial(create_script, test_map, count), count,
                          NON_HTTP_INTERFACES if has_many_calls else ALL_INTERFACES)
