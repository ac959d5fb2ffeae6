"""Formats a Request as commands of the command line and the HTTP port: one for each item."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from typing import Any

from gridwalk import LOW, pb

SIMPLE_COMMANDS = {
    "drop_scene": "drop", "describe_map": "describe", "unload_map": "unload", "list_maps": "maps",
    "list_scenes": "scenes", "get_health": "health", "get_stats": "stats", "hello": "hello"}
SEGMENT_COMMANDS = {"check_barriers": "barrier", "find_paths": "path", "cast_rays": "ray"}
QUERIES = {*SEGMENT_COMMANDS, "check_moves", "pick_points", "find_agents", "compute_views"}
OPERANDS = {
    "segments", "counts", "points", "budgets", "centres", "radii", "headings", "half_angles",
    "widths", "random", "seed"}
# The option that each optional column becomes.
FIND_COLUMNS = {"headings": "heading", "half_angles": "half_angle", "widths": "width"}
ORDER_COLUMNS = {
    "radii": "radius", "fixed": "fixed", "views": "view", "view_sights": "view_sight",
    "through_walls": "through_walls", "min_ranges": "min_range", "leashes": "leash", "loops":
    "loop"}
SNAPSHOT_FILE = "bench.scene"  # In the command's working directory.


def format_commands(request: pb.Request) -> Iterator[str]:
    kind = request.WhichOneof("body")
    body = getattr(request, kind)
    options = list(_format_options(body)) if kind in QUERIES else []
    if kind == "pick_points":
        options = [option for option in options if not option.startswith(("radius=", "count="))]
    for verb, *operands in _list_commands(kind, body):
        yield " ".join(map(str, [verb, request.name, *operands, *options]))


def _list_commands(kind: str, body: Any) -> Iterator[Sequence[object]]:
    """A verb and what follows the name, for each."""
    if kind in SIMPLE_COMMANDS:
        yield [SIMPLE_COMMANDS[kind]]
    elif kind in SEGMENT_COMMANDS:
        yield from ([SEGMENT_COMMANDS[kind], *ends]
                    for ends in _split_points(body.segments, repeat(2)))
    elif kind == "check_moves":
        for budget, points in zip(body.budgets, _split_points(body.points, body.counts)):
            yield ["check", budget, *points]
    elif kind == "pick_points":
        for seed, centre in enumerate(_split_points(body.centres, repeat(1)), body.seed):
            seed_option = [f"seed={seed}"] if body.random else []
            yield ["points", *centre, body.radius, body.count, *seed_option]
    elif kind in ("find_agents", "compute_views"):
        verb, columns = ("find", FIND_COLUMNS) if kind == "find_agents" else ("fov", {})
        for index, centre in enumerate(_split_points(body.centres, repeat(1))):
            yield [verb, *centre, body.radii[index], *_format_columns(body, columns, index)]
    elif kind == "read_region":
        yield ["read", *_get_rectangle(body)]
    elif kind == "create_scene":
        yield ["scene", body.map] if body.map else ["restore", SNAPSHOT_FILE]
    elif kind == "keep_alive":
        yield from (["keep", scene] for scene in body.scenes)
    elif kind == "read_scene":
        yield from [["save", SNAPSHOT_FILE]] if body.rebuild else [["agents"], ["obstacles"]]
    elif kind == "load_map":
        settings = (f"{setting.name}={setting.value}" for setting in body.file.settings)
        yield ["upload", shlex.quote(body.file.file_name), *settings]
    elif kind == "edit_scene":
        yield from (["set", *_get_rectangle(edit.area), edit.terrain] for edit in body.set_cells)
        yield from (["unblock", obstacle] for obstacle in body.remove_obstacles)
        yield from (_format_obstacle(put.id, put.area, put.cover) for put in body.put_obstacles)
        yield from (["unlink", link] for link in body.remove_links)
        for link in body.put_links:
            yield ["link", link.id, link.from_x, link.from_y, link.to_x, link.to_y,
                   f"cost={link.cost}", f"one_way={str(link.one_way).lower()}"]
    elif kind == "tick":
        routes = ["routes=true"] if body.routes else []
        for group in body.orders:
            yield from ([*order, *routes] for order in _list_orders(group))
        if body.duration_us:
            yield ["tick", body.duration_us // 1000, *routes]
    else:
        raise ValueError(f"no command corresponds to the request {kind}")


def _list_orders(group: pb.OrderGroup) -> Iterator[Sequence[object]]:
    verb = pb.OrderType.Name(group.type).removeprefix("ORDER_TYPE_").lower()
    points = _split_points(group.points, group.counts or repeat(1))
    options = list(_format_options(group.options))
    for i, agent in enumerate(group.ids):
        if verb == "put_obstacle":
            yield _format_obstacle(agent, group.areas[i], group.terrain)
        elif verb == "remove_obstacle":
            yield ["unblock", agent]
        else:
            own = slice(i, i + 1)  # Empty of a column that this type of order lacks.
            speed = (f"speed={speed}" if verb == "place" else speed for speed in group.speeds[own])
            yield [verb, agent, *group.targets[own], *next(points, []), *speed,
                   *group.distances[own], *(us // 1000 for us in group.durations_us[own]),
                   *_format_columns(group, ORDER_COLUMNS, i), *options]


def _format_columns(message: Any, columns: dict[str, str], index: int) -> Iterator[str]:
    for column, option in columns.items():
        if values := getattr(message, column):
            value = bool(values[index]) if isinstance(values, bytes) else values[index]
            yield f"{option}={str(value).lower()}"


def _format_options(message: Any) -> Iterator[str]:
    for field, value in message.ListFields():
        if field.message_type:
            yield from _format_options(value)
        elif field.enum_type:
            choice = field.enum_type.values_by_number[value].name.split("_", 1)[1]
            yield f"{field.name}={choice.lower()}"
        elif field.name == "avoid":
            yield "avoid=" + ",".join(map(str, value))
        elif field.name not in OPERANDS:
            yield f"{field.name}={str(value).lower()}"


def _format_obstacle(obstacle: int, area: pb.Area, cover: int) -> list[object]:
    return ["block", obstacle, *_get_rectangle(area), "cover=low" if cover == LOW else ""]


def _get_rectangle(area: pb.Area) -> list[int]:
    return [area.x, area.y, area.width, area.height]


def _split_points(column: Sequence[float], counts: Iterable[int]) -> Iterator[list[float]]:
    """Cuts a column of points into runs of `counts` points."""
    numbers = iter(column)
    for count in counts:
        if not (points := list(islice(numbers, 2 * count))):
            return
        yield points
