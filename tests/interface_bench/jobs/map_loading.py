"""Loading maps, from cells and from each file format, and reading them back."""

import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from random import Random

from gridwalk import FLOOR, WALL, pb
from programs import BUILD

from ..binary_formats import ENCODERS
from ..job import BINARY_INTERFACES, NON_HTTP_INTERFACES, Job, Script
from ..maps import ALL_MAPS, DIAGONAL_MAPS, DUNGEON, FIELD, NOISE, ROOM, TestMap, PointPicker
from .queries import create_path_request

NAME = "loaded"
UNLOAD = pb.Request(name=NAME, unload_map=pb.Empty())
SMALL_SIDE, LARGE_SIDE = 64, 1024
VIEWER_TILE_SIDE = 256


def script_load(test_map: TestMap, index_off: bool) -> Script:
    return Script(test_map.side**2, [test_map.create_load_request(NAME, index_off=index_off)],
                  after=[UNLOAD])


def script_first_use(test_map: TestMap) -> Script:
    """The first query of a new kind of mover derives its layer."""
    x, y = PointPicker(test_map, margin=1).pick_anywhere()
    query = create_path_request(NAME, [x, y, x, y], {"mover": {"size": 3}})
    return Script(test_map.side**2, [query],
                  before=[test_map.create_load_request(NAME, index_off=True)], after=[UNLOAD],
                  expected_status="FOUND")


def script_read(test_map: TestMap, side: int) -> Script:
    request = pb.Request(name=test_map.name, read_region=pb.ReadRegion(width=side, height=side))
    return Script(side**2, [request], test_map)


@cache
def write_formats(temporary_directory: Path, side: int) -> Path:
    """A directory that holds one noisy grid in each text or image format."""
    directory = temporary_directory / str(side)
    directory.mkdir()
    subprocess.run([BUILD / "tests/maps_timing", "--write", directory, str(side)], check=True)
    return directory


def script_file(path: Path, side: int, settings: dict[str, str]) -> Script:
    """With no index, which would cost far more than the reading."""
    file = pb.MapFile(content=path.read_bytes(), file_name=str(path), settings=[
        pb.Setting(name=name, value=value) for name, value in {"index": "off", **settings}.items()])
    return Script(side**2, [pb.Request(name=NAME, load_map=pb.LoadMap(file=file))], after=[UNLOAD])


def script_upload(directory: Path, file_format: str, side: int) -> Script:
    return script_file(write_formats(directory, side) / file_format, side, {})


def script_binary_upload(directory: Path, file_format: str, side: int) -> Script:
    cells = bytes(Random(side).choices([WALL, FLOOR], [1, 3], k=side**2))
    path = directory / f"{file_format}_{side}"
    path.write_bytes(ENCODERS[file_format](side, cells))
    settings = {"width": str(side), "height": str(side)} if file_format == "raw" else {}
    return replace(script_file(path, side, settings), expected_checksum=cells.count(FLOOR))


def list_jobs(temporary_directory: Path) -> Iterator[Job]:
    for name, index_off in [("load cells", False), ("load cells, no index", True)]:
        for test_map in ALL_MAPS if index_off else [*ALL_MAPS, *DIAGONAL_MAPS]:
            yield Job(name, test_map.name, "cell", partial(script_load, test_map, index_off),
                      interfaces=BINARY_INTERFACES)
    formats = sorted(path.name for path in write_formats(temporary_directory, SMALL_SIDE).iterdir())
    for file_format in [*formats, *ENCODERS]:
        create_script = script_binary_upload if file_format in ENCODERS else script_upload
        for side in (SMALL_SIDE, LARGE_SIDE):
            yield Job("load a file", file_format, "cell",
                      partial(create_script, temporary_directory, file_format, side), side**2,
                      NON_HTTP_INTERFACES)
    for test_map in (ROOM, DUNGEON, FIELD, NOISE):
        yield Job("first use of a mover", test_map.name, "cell",
                  partial(script_first_use, test_map))
    for test_map, side in [(ROOM, ROOM.side), (FIELD, VIEWER_TILE_SIDE), (FIELD, FIELD.side)]:
        yield Job("read cells", test_map.name, "cell", partial(script_read, test_map, side),
                  side**2)
