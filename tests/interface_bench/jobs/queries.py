"""Each query on every map, and then each of its options on a few."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from gridwalk import pb

from ..job import SCENE, Job, Script, create_scene_script
from ..maps import (ALL_MAPS, DIAGONAL_MAPS, DUNGEON, FIELD, NOISE, ROOM, RUINS, SWAMP, PointPicker,
                    TestMap)

BATCH_SIZE = 1000
Options = dict[str, Any]

MOVERS: dict[str, Options] = {
    "size 3": {"mover": {"size": 3}},
    "flies": {"mover": {"flies": True}},
    "diagonals always": {"mover": {"diagonals": pb.DIAGONALS_ALWAYS}},
}
PATH_OPTIONS: dict[str, Options] = MOVERS | {
    "diagonals none": {"mover": {"diagonals": pb.DIAGONALS_NONE}},
    "diagonals one_side": {"mover": {"diagonals": pb.DIAGONALS_ONE_SIDE}},
    "cells": {"shape": pb.SHAPE_CELLS},
    "smooth": {"shape": pb.SHAPE_SMOOTH},
    "stop_range": {"stop_range": 6},
    "need_sight": {"need_sight": True},
    "max_cost": {"max_cost": 200},
    "max_points": {"max_points": 2},
}
WALL_OPTIONS: dict[str, Options] = {
    "unreachable": {}, "partial": {"partial": True}, "snap": {"snap": 3}}


def create_picker(test_map: TestMap, options: Options) -> PointPicker:
    """A large mover needs a margin of passable cells."""
    return PointPicker(test_map, margin=options.get("mover", {}).get("size", 1) // 2)


def script_query(test_map: TestMap, item_count: int, expected_status: str = "",
                 **body: Any) -> Script:
    return Script(item_count, [pb.Request(name=test_map.name, **body)], test_map,
                  expected_status=expected_status)


def create_path_request(name: str, segments: Sequence[float], options: Options) -> pb.Request:
    return pb.Request(name=name, find_paths={"segments": segments, "options": options})


def script_barriers(test_map: TestMap, options: Options) -> Script:
    segments = create_picker(test_map, options).pick_near_segments(BATCH_SIZE)
    return script_query(test_map, BATCH_SIZE, "CLEAR",
                        check_barriers={"segments": segments, **options})


def script_far_barriers(test_map: TestMap, _: Options) -> Script:
    return script_query(
        test_map, BATCH_SIZE,
        check_barriers={"segments": PointPicker(test_map).pick_far_segments(BATCH_SIZE)})


def script_single_barriers(test_map: TestMap, _: Options) -> Script:
    picker = PointPicker(test_map)
    return Script(100, [
        pb.Request(name=test_map.name, check_barriers={"segments": picker.pick_near_segments(1)})
        for _ in range(100)], test_map, expected_status="CLEAR")


def script_rays(test_map: TestMap, options: Options) -> Script:
    segments = create_picker(test_map, options).pick_near_segments(BATCH_SIZE)
    return script_query(test_map, BATCH_SIZE, "CLEAR", cast_rays={"segments": segments, **options})


def script_moves(test_map: TestMap, options: Options) -> Script:
    """Each has two steps of up to two cells, some of them through a wall."""
    picker, points = create_picker(test_map, options), list[float]()
    for _ in range(BATCH_SIZE):
        middle = picker.pick_anywhere()
        points += [*picker.pick_near(middle, 2), *middle, *picker.pick_near(middle, 2)]
    return script_query(
        test_map, BATCH_SIZE, check_moves={
            "counts": [3] * BATCH_SIZE, "points": points, "budgets": [8] * BATCH_SIZE, **options})


def script_corner_moves(test_map: TestMap, _: Options) -> Script:
    """The straight line of each move cuts the corner of a wall, so its route must bend."""
    picker, points = PointPicker(test_map), list[float]()
    while len(points) < 4 * 100:
        x, y = map(int, picker.pick_anywhere())
        if (not test_map.is_passable(x + 1, y) and test_map.is_passable(x, y + 1)
                and test_map.is_passable(x + 1, y + 1)):
            points += [x + 0.75, y + 0.25, x + 1.75, y + 1.25]
    fields = {"counts": [2] * 100, "points": points, "budgets": [4] * 100}
    script = script_query(test_map, 100, check_moves=fields)
    return replace(script, expected_checksum=2 * 100)  # A valid move's index is its point count.


def script_detour_moves(test_map: TestMap, _: Options) -> Script:
    return script_query(test_map, 100, check_moves={
        "counts": [2] * 100, "points": PointPicker(test_map).pick_near_segments(100),
        "budgets": [40] * 100, "max_detour": 16})


def script_views(test_map: TestMap, options: Options) -> Script:
    picker = PointPicker(test_map)
    centres = [number for _ in range(100) for number in picker.pick_anywhere()]
    return script_query(test_map, 100, compute_views={
        "centres": centres, "radii": [options.get("radius", 12)] * 100})


def script_points(test_map: TestMap, options: Options) -> Script:
    picker = create_picker(test_map, options)
    centres = [number for _ in range(100) for number in picker.pick_anywhere()]
    return script_query(test_map, 100,
                        pick_points={"centres": centres, "radius": 8, "count": 10, **options})


def script_near_paths(test_map: TestMap, options: Options) -> Script:
    count = 10 * test_map.far_path_count
    request = create_path_request(test_map.name,
                                  PointPicker(test_map).pick_near_segments(count), options)
    return Script(count, [request], test_map, expected_status="FOUND")


def script_single_paths(test_map: TestMap, options: Options) -> Script:
    picker = PointPicker(test_map)
    requests = [
        create_path_request(test_map.name, picker.pick_near_segments(1), options)
        for _ in range(100)]
    return Script(100, requests, test_map, expected_status="FOUND")


def script_far_paths(test_map: TestMap, options: Options) -> Script:
    request = create_path_request(
        test_map.name,
        create_picker(test_map, options).pick_far_segments(test_map.far_path_count), options)
    return Script(test_map.far_path_count, [request], test_map,
                  expected_status="" if "max_cost" in options else "FOUND")


def script_shared_goal(test_map: TestMap, options: Options) -> Script:
    picker = PointPicker(test_map)
    goal = picker.pick_east()
    segments = [number for _ in range(100) for number in (*picker.pick_west(), *goal)]
    return Script(100, [create_path_request(test_map.name, segments, options)], test_map,
                  expected_status="FOUND")


def script_avoidance(test_map: TestMap, _: Options) -> Script:
    """Each goal has eight avoided cells near it."""
    picker = PointPicker(test_map)
    requests = []
    for _path in range(test_map.far_path_count):
        goal = picker.pick_east()
        avoided_cells = [int(number) for _cell in range(8) for number in picker.pick_near(goal, 3)]
        requests.append(
            create_path_request(test_map.name, [*picker.pick_west(), *goal],
                                {"avoid": avoided_cells}))
    return Script(test_map.far_path_count, requests, test_map, expected_status="FOUND")


def script_wall(test_map: TestMap, options: Options) -> Script:
    """A wall cuts the scene in two. With `snap` each path starts in it."""
    segments, middle = PointPicker(test_map).pick_far_segments(
        test_map.far_path_count), test_map.side // 2
    if "snap" in options:
        segments[::4] = [middle + 1.5] * test_map.far_path_count
    wall = {"id": 1, "area": {"x": middle, "width": 2, "height": test_map.side}}
    expected_status = "FOUND" if "snap" in options else "PARTIAL" if options else "UNREACHABLE"
    return create_scene_script(test_map, test_map.far_path_count,
                               [create_path_request(SCENE, segments, options)],
                               pb.Request(name=SCENE, edit_scene={"put_obstacles": [wall]}),
                               expected_status=expected_status)


def list_jobs() -> Iterator[Job]:
    def list_rows(name: str, unit: str, create_script: Callable[[TestMap, Options], Script],
                  maps: Sequence[TestMap], options: Options | None = None) -> Iterator[Job]:
        return (Job(name, test_map.name, unit, partial(create_script, test_map, options or {}))
                for test_map in maps)

    def list_variants(name: str, unit: str, create_script: Callable[[TestMap, Options], Script],
                      variants: dict[str, Options], maps: Sequence[TestMap]) -> Iterator[Job]:
        yield from list_rows(name, unit, create_script, ALL_MAPS)
        for variant, options in variants.items():
            yield from list_rows(f"{name}, {variant}", unit, create_script, maps, options)

    basic_maps, large_maps = [ROOM, DUNGEON], [DUNGEON, FIELD, SWAMP]
    yield from list_variants("barrier", "line", script_barriers,
                             MOVERS | {"max_range": {"max_range": 8}}, basic_maps)
    yield from list_rows("barrier, one a call", "line", script_single_barriers, basic_maps)
    yield from list_rows("barrier far", "line", script_far_barriers, [ROOM, DUNGEON, FIELD])
    landing: Options = {"mover": {"flies": True}, "land": True}
    yield from list_variants("ray", "ray", script_rays,
                             {"size 3": MOVERS["size 3"], "land": landing}, [ROOM, SWAMP])
    yield from list_variants("check move", "move", script_moves, {"size 3": MOVERS["size 3"]},
                             basic_maps)
    for variant, create_script in [("around a corner", script_corner_moves),
                                   ("max_detour 16", script_detour_moves)]:
        yield from list_rows(f"check move, {variant}", "move", create_script,
                             [ROOM, DUNGEON, NOISE, RUINS])
    yield from list_variants("field of view", "view", script_views, {"radius 60": {"radius": 60}},
                             [DUNGEON, FIELD, RUINS])
    yield from list_variants("points", "centre", script_points, {
        "random": {"random": True, "seed": 1}, "anywhere": {"anywhere": True},
        "radius 200": {"radius": 200}}, [ROOM, FIELD])
    yield from list_rows("path near", "path", script_near_paths, ALL_MAPS)
    yield from list_rows("path near, one a call", "path", script_single_paths, basic_maps)
    yield from list_variants("path far", "path", script_far_paths, PATH_OPTIONS,
                             [ROOM, *large_maps])
    yield from list_rows("path far", "path", script_far_paths, DIAGONAL_MAPS)
    for rule in ("diagonals none", "diagonals one_side", "diagonals always"):
        yield from list_rows(f"path far, {rule}", "path", script_far_paths, DIAGONAL_MAPS,
                             PATH_OPTIONS[rule])
    yield from list_rows("path far, one goal", "path", script_shared_goal, [*large_maps, NOISE])
    yield from list_rows("path far, avoid", "path", script_avoidance, [ROOM, *large_maps])
    for variant, options in WALL_OPTIONS.items():
        yield from list_rows(f"path far, {variant}", "path", script_wall, [ROOM, *large_maps],
                             options)
