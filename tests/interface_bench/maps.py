"""The maps, each generated from a seed, and positions on them."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from gridwalk import FLOOR, LOW, WALL, pb
from programs import BIN, ROOT

Point = tuple[float, float]

NEAR_CELLS = 12  # Cells on either axis: the range of a near query.
TERRAIN_COSTS = {3: 1.5, 4: 3, 5: 8, 6: 0.25}
MUD, ROAD = (3, 4, 5), 6


@dataclass(frozen=True)
class TestMap:
    name: str
    side: int
    generate_cells: Callable[[int, Random], bytes]
    far_path_count: int  # In one batch: low where a search may be slow.
    index_diagonals: int = 0

    @cached_property
    def cells(self) -> bytes:
        return self.generate_cells(self.side, Random(self.name.split("+")[0]))

    def create_load_request(self, name: str, **settings: bool) -> pb.Request:
        costs = [
            pb.TerrainCost(terrain=terrain, cost=cost) for terrain, cost in TERRAIN_COSTS.items()
            if terrain in self.cells]
        grid = pb.Grid(
            width=self.side, height=self.side, cells=self.cells,
            settings=pb.MapSettings(costs=costs, index_diagonals=self.index_diagonals, **settings))
        return pb.Request(name=name, load_map=pb.LoadMap(grid=grid))

    def is_passable(self, x: int, y: int) -> bool:
        inside = 0 <= x < self.side and 0 <= y < self.side
        return inside and self.cells[y * self.side + x] not in (WALL, LOW)


class PointPicker:
    """Picks centres of free cells, the same ones on every run."""

    def __init__(self, test_map: TestMap, margin: int = 0, seed: int = 1) -> None:
        self.test_map, self.random = test_map, Random(seed)
        self.margin_offsets = range(-margin, margin + 1)

    def pick_within(self, left: int, top: int, width: int, height: int) -> Point:
        while True:
            x, y = left + self.random.randrange(width), top + self.random.randrange(height)
            if all(
                    self.test_map.is_passable(x + dx, y + dy) for dx in self.margin_offsets
                    for dy in self.margin_offsets):
                return x + 0.5, y + 0.5

    def pick_anywhere(self) -> Point:
        return self.pick_within(0, 0, self.test_map.side, self.test_map.side)

    def pick_west(self) -> Point:
        return self.pick_within(0, 0, self.test_map.side // 3, self.test_map.side)

    def pick_east(self) -> Point:
        third = self.test_map.side // 3
        return self.pick_within(self.test_map.side - third, 0, third, self.test_map.side)

    def pick_near(self, point: Point, max_offset: int = NEAR_CELLS) -> Point:
        return self.pick_within(
            int(point[0]) - max_offset,
            int(point[1]) - max_offset, 2 * max_offset + 1, 2 * max_offset + 1)

    def pick_near_segments(self, count: int) -> list[float]:
        starts = [self.pick_anywhere() for _ in range(count)]
        return [number for start in starts for number in (*start, *self.pick_near(start))]

    def pick_far_segments(self, count: int) -> list[float]:
        return [number for _ in range(count) for number in (*self.pick_west(), *self.pick_east())]


def _generate_room(side: int, _: Random) -> bytes:
    """Four walls, and a pillar at every fifth cell."""
    return bytes(WALL if {x, y} & {0, side - 1} or x % 5 == y % 5 == 0 else FLOOR
                 for y in range(side) for x in range(side))


def _generate_field(side: int, _: Random) -> bytes:
    return bytes([FLOOR]) * side**2


def _generate_maze(side: int, random: Random) -> bytes:
    """Corridors one cell wide, with one path between any two cells."""
    cells, stack = bytearray(side**2), [(1, 1)]
    cells[side + 1] = FLOOR
    while stack:
        x, y = stack[-1]
        steps = [(u, v) for u, v in [(x - 2, y), (x + 2, y), (x, y - 2), (x, y + 2)]
                 if 0 < u < side and 0 < v < side and cells[v * side + u] == WALL]
        if steps:
            u, v = random.choice(steps)
            cells[v * side + u] = cells[(y + v) // 2 * side + (x + u) // 2] = FLOOR
            stack.append((u, v))
        else:
            stack.pop()
    return bytes(cells)


def _generate_noise(side: int, random: Random) -> bytes:
    return bytes(random.choices([WALL, LOW, FLOOR], [20, 5, 75], k=side**2))


def _generate_swamp(side: int, random: Random) -> bytes:
    """Patches of 8 x 8 cells: pools, firm ground, and three depths of mud."""
    patches = random.choices([LOW, FLOOR, *MUD], [1, 3, 2, 2, 2], k=(side // 8)**2)
    return bytes(patches[y // 8 * (side // 8) + x // 8] for y in range(side) for x in range(side))


def _generate_ruins(side: int, random: Random) -> bytes:
    """Open ground with straight walls of 3 to 24 cells."""
    cells = bytearray([FLOOR]) * side**2
    for _ in range(side**2 // 250):
        start = random.randrange(side - 24) * side + random.randrange(side - 24)
        length, stride = random.randint(3, 24), random.choice([1, side])
        cells[start:start + length * stride:stride] = bytes([WALL]) * length
    return bytes(cells)


def _generate_roads(side: int, random: Random) -> bytes:
    """Ruins, crossed by straight roads that cost less than floor."""
    cells = bytearray(_generate_ruins(side, random))
    for _ in range(side // 48):
        row, column = random.randrange(side), random.randrange(side)
        cells[row * side:(row + 1) * side] = cells[column::side] = bytes([ROAD]) * side
    return bytes(cells)


def _read_dungeon(_side: int, _random: Random) -> bytes:
    file = ROOT / "maps/bundled/dungeon.png"
    reply = subprocess.check_output([BIN / "gridwalk", "--json", "inspect", file])
    symbols = "".join(json.loads(reply)["rows"]).encode()
    return symbols.translate(bytes.maketrans(b"#.~", bytes([WALL, FLOOR, LOW])))


ROOM = TestMap("room", 16, _generate_room, far_path_count=100)
DUNGEON = TestMap("dungeon", 512, _read_dungeon, far_path_count=100)
FIELD = TestMap("field", 4096, _generate_field, far_path_count=4)
MAZE = TestMap("maze", 511, _generate_maze, far_path_count=10)
NOISE = TestMap("noise", 512, _generate_noise, far_path_count=10)
SWAMP = TestMap("swamp", 256, _generate_swamp, far_path_count=10)
RUINS = TestMap("ruins", 600, _generate_ruins, far_path_count=20)
ROADS = TestMap("roads", 300, _generate_roads, far_path_count=10)
ALL_MAPS = (ROOM, DUNGEON, FIELD, MAZE, NOISE, SWAMP, RUINS, ROADS)
# Copies with an index for every diagonal rule.
DIAGONAL_MAPS = [
    replace(test_map, name=f"{test_map.name}+diagonals", index_diagonals=0b1110)
    for test_map in (ROOM, DUNGEON, ROADS)]
