"""The schema's messages of the same names, with each column as an `array` or as bytes.

`numpy.asarray` takes an `array` without copying it. Points are x0, y0, x1, y1, ...
"""

from __future__ import annotations

from array import array
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate


@dataclass(frozen=True)
class Points:
    statuses: bytes
    counts: array[int]
    points: array[float]

    def points_of(self, item: int) -> array[float]:
        """Returns the slice of `points` that belongs to the item with index `item`."""
        return _slice_points(self.points, self.counts[item], self._end_offsets[item])

    @cached_property
    def _end_offsets(self) -> list[int]:
        return list(accumulate(self.counts))


@dataclass(frozen=True)
class Paths(Points):
    flags: bytes
    lengths: array[float]
    costs: array[float]
    link_counts: array[int]
    link_ids: array[int]
    link_indexes: array[int]

    def get_links(self, item: int) -> list[tuple[int, int]]:
        """Returns the id of each link of path `item`, and the index of its entry point."""
        if not self.link_counts:
            return []
        end = self._link_end_offsets[item]
        start = end - self.link_counts[item]
        return list(zip(self.link_ids[start:end], self.link_indexes[start:end]))

    @cached_property
    def _link_end_offsets(self) -> list[int]:
        return list(accumulate(self.link_counts))


@dataclass(frozen=True)
class Hits:
    statuses: bytes
    stops: array[float]
    cells: array[int]
    normals: array[int]
    distances: array[float]
    has_agents: bytes
    agents: array[int]


@dataclass(frozen=True)
class Verdicts:
    statuses: bytes
    indexes: array[int]
    stops: array[float]


@dataclass(frozen=True)
class FoundAgents:
    statuses: bytes
    counts: array[int]
    ids: array[int]

    def get_ids(self, item: int) -> array[int]:
        """Returns the agents around centre `item`, nearest first."""
        end = self._end_offsets[item]
        return self.ids[end - self.counts[item]:end]

    @cached_property
    def _end_offsets(self) -> list[int]:
        return list(accumulate(self.counts))


@dataclass(frozen=True)
class Views:
    statuses: bytes
    windows: array[int]
    bits: bytes

    def is_visible(self, item: int, x: int, y: int) -> bool:
        """Returns whether the cell (`x`, `y`) is in the field of view with index `item`."""
        left, top, width, height = self.windows[4 * item:4 * item + 4]
        column, row = x - left, y - top
        if not (0 <= column < width and 0 <= row < height):
            return False
        offset = self._start_offsets[item] + row * _get_row_bytes(width) + column // 8
        return bool(self.bits[offset] >> column % 8 & 1)

    @cached_property
    def _start_offsets(self) -> list[int]:
        sizes = zip(self.windows[2::4], self.windows[3::4])
        return list(accumulate((_get_row_bytes(width) * height for width, height in sizes),
                               initial=0))


@dataclass(frozen=True)
class TickResult:
    statuses: bytes
    ids: array[int]
    x: array[float]
    y: array[float]
    headings: array[float]
    event_ids: array[int]
    event_tags: array[int]
    event_types: bytes
    route_ids: array[int]
    route_counts: array[int]
    route_points: array[float]
    event_reasons: bytes
    event_others: array[int]

    def routes(self) -> dict[int, array[float]]:
        """Returns each agent's slice of `route_points`."""
        routes = zip(self.route_ids, self.route_counts, accumulate(self.route_counts))
        return {agent: _slice_points(self.route_points, count, end) for agent, count, end in routes}


def _slice_points(points: array[float], count: int, end: int) -> array[float]:
    return points[2 * (end - count):2 * end]


def _get_row_bytes(width: int) -> int:
    return (width + 7) // 8
