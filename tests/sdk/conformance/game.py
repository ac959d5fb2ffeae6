"""Generates the frames of a seeded game on the arena, with every type of order."""

import random

from ..messages import pb
from .reference import ARENA

FLOOR_CELLS = [(x, y) for y, row in enumerate(ARENA.read_text().split("map")[1].split())
               for x, cell in enumerate(row) if cell == "."]
DOORS = [(8, 2), (8, 7), (22, 4), (4, 8), (27, 8)]
AGENT_COUNT, LINK_COUNT = 24, 3
FRAME_US = 50_000


class Game:
    def __init__(self, seed):
        self._rng = random.Random(seed)
        self._is_populated = False

    def generate_frame(self):
        """Returns the requests of one frame: a tick, sometimes an edit, and a query."""
        rng = self._rng
        orders = [] if self._is_populated else self._generate_population()
        self._is_populated = True
        orders += [self._generate_order(rng.randrange(AGENT_COUNT)) for _ in range(3)]
        duration_us = rng.choice([0, FRAME_US, FRAME_US, FRAME_US, 8 * FRAME_US])
        requests = [pb.Request(tick={"duration_us": duration_us, "orders": orders,
                                     "routes": rng.random() < 0.3})]
        if rng.random() < 0.1:
            requests.append(pb.Request(edit_scene=self._generate_edit()))
        segments = [value for x, y in DOORS for value in (x - 0.5, y + 0.5, x + 1.5, y + 0.5)]
        return requests + [pb.Request(check_barriers={"segments": segments})]

    def generate_walkers(self, count):
        """Returns a tick that sends `count` agents without bodies to random goals."""
        starts, goals = ([value for _ in range(count) for value in self._generate_point()]
                         for _ in range(2))
        return pb.Request(tick={"orders": [
            {"type": pb.ORDER_TYPE_PLACE, "ids": range(count), "points": starts},
            {"type": pb.ORDER_TYPE_MOVE, "ids": range(count), "points": goals}]})

    def _generate_population(self):
        return [self._generate_link(link) for link in range(LINK_COUNT)] + [
            order for agent in range(AGENT_COUNT)
            for order in (self._generate_place(agent), self._generate_move(agent))]

    def _generate_order(self, agent):
        rng = self._rng
        target, vector = rng.randrange(AGENT_COUNT), [rng.uniform(-4, 4), rng.uniform(-4, 4)]
        door = rng.randrange(len(DOORS))
        return rng.choice([
            self._generate_place(agent), self._generate_move(agent), self._generate_move(agent),
            self._generate_link(rng.randrange(LINK_COUNT)),
            create_order("FOLLOW", agent, targets=[target], options={"stop_range": 3},
                         min_ranges=[rng.choice([0, 2])], leashes=[rng.choice([0, 12])]),
            create_order("FLEE", agent, targets=[target], distances=[8]),
            create_order("STEER", agent, points=vector),
            create_order("PUSH", agent, points=vector, durations_us=[6 * FRAME_US]),
            create_order("WALK", agent, counts=[2], points=[2.5, 9.5, 12.5, 9.5], loops=b"\1"),
            create_order("SPEED", agent, speeds=[rng.uniform(2, 9)]),
            create_order(rng.choice(["STOP", "REMOVE"]), agent),
            create_order("PUT_OBSTACLE", door, areas=[{"cells": DOORS[door]}]),
            create_order("REMOVE_OBSTACLE", door)])

    def _generate_place(self, agent):
        rng = self._rng
        return create_order("PLACE", agent, points=self._generate_point(),
                            speeds=[rng.uniform(2, 9)], radii=[rng.choice([0, 0.3, 0.45])],
                            masses=[rng.choice([1, 4])], views=[rng.choice([0, 0, 5])])

    def _generate_move(self, agent):
        options = self._rng.choice([{}, {"partial": True}, {"need_sight": True, "stop_range": 6}])
        return create_order("MOVE", agent, points=self._generate_point(), options=options,
                            tags=[self._rng.randrange(1000)])

    def _generate_link(self, link):
        return create_order("PUT_LINK", link, points=self._generate_point(),
                            exits=self._generate_point(), costs=[1])

    def _generate_edit(self):
        rng = self._rng
        area = {"cells": rng.choice(FLOOR_CELLS + DOORS * 20)}
        return pb.EditScene(set_cells=[{"terrain": rng.choice([0, 1, 1, 2]), "area": area}],
                            remove_obstacles=[rng.randrange(len(DOORS))])

    def _generate_point(self):
        return [value + self._rng.uniform(0.2, 0.8) for value in self._rng.choice(FLOOR_CELLS)]


def create_order(type_name, order_id, **fields):
    return pb.OrderGroup(type=f"ORDER_TYPE_{type_name}", ids=[order_id], **fields)
