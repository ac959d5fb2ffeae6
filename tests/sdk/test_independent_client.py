"""A client generated from the schema by Python's own protobuf, with none of our clients' code."""

import math
import socket
import struct
import unittest

from programs import BIN, serve

from .messages import pb

SPEED, FRAME_US = 20, 50_000


class IndependentClientTest(unittest.TestCase):
    def setUp(self):
        server = self.enterContext(serve(BIN))
        self.socket = self.enterContext(socket.create_connection(("127.0.0.1", server.port), 60))
        self.stream = self.enterContext(self.socket.makefile("rb"))

    def send_request(self, **fields):
        body = pb.Request(id=7, **fields).SerializeToString()
        self.socket.sendall(struct.pack(">I", len(body)) + body)
        (length,) = struct.unpack(">I", self.stream.read(4))
        response = pb.Response.FromString(self.stream.read(length))
        self.assertEqual((response.id, response.error.message), (7, ""))
        return response

    def test_an_agent_crosses_the_dungeon_tick_by_tick(self):
        scale = self.send_request(name="dungeon", describe_map={}).map.settings
        grid = self.send_request(name="dungeon", read_region={}).region

        def get_centre(index):
            row, column = divmod(index, grid.width)
            return [scale.origin_x + (column + 0.5) * scale.cell_size,
                    scale.origin_y + (row + 0.5) * scale.cell_size]

        def get_terrain(x, y):
            column = math.floor((x - scale.origin_x) / scale.cell_size)
            row = math.floor((y - scale.origin_y) / scale.cell_size)
            return int(grid.cells[row * grid.width + column])

        start, goal = get_centre(grid.cells.index(1)), get_centre(grid.cells.rindex(1))
        self.assertGreater(math.dist(start, goal), 400 * scale.cell_size)
        self.send_request(name="run", epoch=1, create_scene={"map": "dungeon"})
        tick = self.send_request(name="run", epoch=1, tick={"number": 1, "routes": True, "orders": [
            {"type": pb.ORDER_TYPE_PLACE, "ids": [5], "points": start, "speeds": [SPEED]},
            {"type": pb.ORDER_TYPE_MOVE, "ids": [5], "points": goal, "tags": [9]}]}).tick
        self.assertEqual(list(tick.statuses), [pb.STATUS_OK, pb.STATUS_FOUND])
        route = list(zip(tick.route_points[0::2], tick.route_points[1::2]))
        step_length = SPEED * FRAME_US / 1e6
        frame_count = sum(map(math.dist, route, route[1:])) / step_length

        position, frame = start, 0
        while not tick.event_ids and frame <= frame_count + 1:
            frame += 1
            tick = self.send_request(name="run", epoch=1,
                                     tick={"number": 1 + frame, "duration_us": FRAME_US}).tick
            self.assertEqual(tick.ids, [5])
            previous, position = position, [tick.x[0], tick.y[0]]
            self.assertLess(math.dist(previous, position), step_length + scale.cell_size / 64)
            self.assertNotIn(get_terrain(*position), (0, 2))

        self.assertEqual(position, goal)
        self.assertAlmostEqual(frame, frame_count, delta=1.01)
        self.assertEqual((tick.event_ids, tick.event_tags, list(tick.event_types)),
                         ([5], [9], [pb.EVENT_TYPE_ARRIVED]))
