"""Writes a square grid of FLOOR and WALL bytes in each binary map format."""

import struct
import zlib

from gridwalk import FLOOR, WALL


def encode_gat(side: int, cells: bytes) -> bytes:
    records = {FLOOR: struct.pack("<16xI", 0), WALL: struct.pack("<16xI", 1)}
    return b"GRAT\1\2" + struct.pack("<II", side, side) + b"".join(records[c] for c in cells)


def encode_map_cache(side: int, cells: bytes) -> bytes:
    stream = zlib.compress(bytes(cell == WALL for cell in cells), 1)
    entry = struct.pack("<12shhi", b"noise", side, side, len(stream)) + stream
    return struct.pack("<IH2x", 8 + len(entry), 1) + entry


def encode_mir_0(side: int, cells: bytes) -> bytes:
    records = {FLOOR: struct.pack("<H10x", 0), WALL: struct.pack("<H10x", 0x8000)}
    return struct.pack("<hh48x", side, side) + _join_columns(side, cells, records)


def encode_mir_1(side: int, cells: bytes) -> bytes:
    key, mask = 0x1234, 0xAA38AA38
    records = {FLOOR: struct.pack("<I2xH7x", mask, key),
               WALL: struct.pack("<I2xH7x", mask ^ 0x20000000, key)}
    header = struct.pack("<21s3H27x", b"\x10Map 2010 Ver 1.0", side ^ key, key, side ^ key)
    return header + _join_columns(side, cells, records)


def _join_columns(side: int, cells: bytes, records: dict[int, bytes]) -> bytes:
    return b"".join(records[cell] for x in range(side) for cell in cells[x::side])


ENCODERS = {"raw": lambda _side, cells: cells, "gat": encode_gat, "map_cache": encode_map_cache,
            "mir_0": encode_mir_0, "mir_1": encode_mir_1}
