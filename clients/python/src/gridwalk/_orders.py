"""Builds a tick's orders from columns."""

from __future__ import annotations

from collections.abc import Iterable

import gridwalk.v1.gridwalk_pb2 as pb

from ._columns import Flags, Floats, Integers, set_fields

WALL, FLOOR, LOW = 0, 1, 2
"""Terrain bytes."""


class Orders:
    """The orders of one tick. Each method adds an order for each of `ids`, and returns `self`.

    Arguments are the columns of the schema's `OrderGroup`. A tick's statuses are in the order of
    addition. An order's events echo its entry in `tags`.
    """

    def __init__(self) -> None:
        self.groups: list[pb.OrderGroup] = []

    def add(self, order_type: pb.OrderType, **fields: object) -> Orders:
        """Adds a group with any `fields` of `OrderGroup`. The other methods are typed forms."""
        self.groups.append(set_fields(pb.OrderGroup(type=order_type), **fields))
        return self

    def place(self, ids: Integers, points: Floats, speeds: Floats | None = None, *,
              mover: pb.Mover | None = None, headings: Floats | None = None,
              radii: Floats | None = None, masses: Floats | None = None,
              fixed: Flags | None = None, groups: Integers | None = None,
              collides: Integers | None = None, views: Floats | None = None,
              view_groups: Integers | None = None, view_sights: Flags | None = None,
              tags: Integers | None = None) -> Orders:
        """Adds agents, or teleports them and ends their orders. They keep what is not given."""
        options = None if mover is None else pb.PathOptions(mover=mover)
        return self.add(pb.ORDER_TYPE_PLACE, ids=ids, points=points, speeds=speeds, options=options,
                        headings=headings, radii=radii, masses=masses, fixed=fixed, groups=groups,
                        collides=collides, views=views, view_groups=view_groups,
                        view_sights=view_sights, tags=tags)

    def move(self, ids: Integers, points: Floats, options: pb.PathOptions | None = None, *,
             tags: Integers | None = None) -> Orders:
        return self.add(pb.ORDER_TYPE_MOVE, ids=ids, points=points, options=options, tags=tags)

    def follow(self, ids: Integers, targets: Integers, options: pb.PathOptions | None = None, *,
               offsets: Floats | None = None, through_walls: Flags | None = None,
               min_ranges: Floats | None = None, leashes: Floats | None = None,
               tags: Integers | None = None) -> Orders:
        return self.add(pb.ORDER_TYPE_FOLLOW, ids=ids, targets=targets, options=options,
                        points=offsets, through_walls=through_walls, min_ranges=min_ranges,
                        leashes=leashes, tags=tags)

    def flee(self, ids: Integers, targets: Integers, distances: Floats, *,
             tags: Integers | None = None) -> Orders:
        """Each agent walks until it is at least its distance from its target."""
        return self.add(pb.ORDER_TYPE_FLEE, ids=ids, targets=targets, distances=distances,
                        tags=tags)

    def walk(self, ids: Integers, counts: Integers, points: Floats, *, loops: Flags | None = None,
             tags: Integers | None = None) -> Orders:
        """Each agent walks through its count of `points`."""
        return self.add(pb.ORDER_TYPE_WALK, ids=ids, counts=counts, points=points, loops=loops,
                        tags=tags)

    def steer(self, ids: Integers, velocities: Floats, *, tags: Integers | None = None) -> Orders:
        """Each agent moves at its velocity until its next order, and slides along walls."""
        return self.add(pb.ORDER_TYPE_STEER, ids=ids, points=velocities, tags=tags)

    def push(self, ids: Integers, vectors: Floats, durations_us: Integers, *,
             tags: Integers | None = None) -> Orders:
        """Displaces each agent by its vector, as a dash or a knockback."""
        return self.add(pb.ORDER_TYPE_PUSH, ids=ids, points=vectors, durations_us=durations_us,
                        tags=tags)

    def speed(self, ids: Integers, speeds: Floats) -> Orders:
        return self.add(pb.ORDER_TYPE_SPEED, ids=ids, speeds=speeds)

    def stop(self, ids: Integers) -> Orders:
        return self.add(pb.ORDER_TYPE_STOP, ids=ids)

    def remove(self, ids: Integers) -> Orders:
        return self.add(pb.ORDER_TYPE_REMOVE, ids=ids)

    def put_obstacles(self, ids: Integers, areas: Iterable[pb.Area], cover: int = WALL) -> Orders:
        """`cover` is WALL or LOW."""
        return self.add(pb.ORDER_TYPE_PUT_OBSTACLE, ids=ids, areas=areas, terrain=cover)

    def remove_obstacles(self, ids: Integers) -> Orders:
        return self.add(pb.ORDER_TYPE_REMOVE_OBSTACLE, ids=ids)

    def set_cells(self, areas: Iterable[pb.Area], terrain: int) -> Orders:
        return self.add(pb.ORDER_TYPE_SET_CELLS, areas=areas, terrain=terrain)

    def put_links(self, ids: Integers, entries: Floats, exits: Floats, costs: Floats, *,
                  one_ways: Flags | None = None) -> Orders:
        """Joins each point of `entries` to its point of `exits`."""
        return self.add(pb.ORDER_TYPE_PUT_LINK, ids=ids, points=entries, exits=exits, costs=costs,
                        one_ways=one_ways)

    def remove_links(self, ids: Integers) -> Orders:
        return self.add(pb.ORDER_TYPE_REMOVE_LINK, ids=ids)
