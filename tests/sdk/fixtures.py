"""What the tests of the Python package share."""

import asyncio
import unittest

from gridwalk import Client, pb
from programs import BIN, serve

ROWS = ["#################",
        "#.......#.......#",
        "#...............#",  # The door is in column 8.
        "#.......#.......#",
        "#.......#.......#",
        "#.......#.......#",
        "#.......#.......#",
        "#...............#",
        "#################"]
HALL = pb.Grid(width=len(ROWS[0]), height=len(ROWS),
               cells=bytes(cell == "." for row in ROWS for cell in row))
DOOR = pb.Area(x=8, y=2, width=1, height=1)


class ClientTestCase(unittest.IsolatedAsyncioTestCase):
    """`client` is connected to a server that has the map "hall", and `hall` queries that map."""

    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(serve(BIN, "--threads", 2))

    async def asyncSetUp(self):
        asyncio.get_running_loop().set_debug(False)  # Debug mode would take most of the time.
        self.client = await self.enterAsyncContext(Client(self.server.address, timeout_s=60))
        await self.client.load_map("hall", HALL)
        self.hall = self.client.map("hall")

    async def create_scene(self, orders=None):
        scene = await self.client.create_scene(self.id(), "hall")
        await scene.tick(0, orders)
        return scene
