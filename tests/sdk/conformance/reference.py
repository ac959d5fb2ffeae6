"""The undisturbed server that gives the expected response to each call of a scene."""

import asyncio
import copy
from collections import deque
from contextlib import asynccontextmanager, closing
from pathlib import Path

from programs import BIN, serve

from ..messages import pb
from .framing import open_connection, read_frame, write_frame

ARENA = Path(__file__).with_name("arena.map")


class Reference:
    def __init__(self, writer):
        self._writer = writer
        self._responses = deque()
        self._tick_numbers = {}

    def send(self, scene, request):
        """Writes `request` before it returns, as a call of `scene`. Every scene is of ARENA."""
        request = copy.deepcopy(request)
        request.name = scene
        if request.HasField("create_scene"):
            self.send(scene, pb.Request(drop_scene={}))
            request.create_scene.map, self._tick_numbers[scene] = ARENA.stem, 0
        elif request.HasField("tick"):
            self._tick_numbers[scene] += 1
            request.tick.number = self._tick_numbers[scene]
        write_frame(self._writer, request.SerializeToString())
        self._responses.append(asyncio.get_running_loop().create_future())
        return self._responses[-1]

    async def read_responses(self, reader):
        while True:
            response = pb.Response.FromString(await read_frame(reader))
            if not (future := self._responses.popleft()).cancelled():
                future.set_result(response)


@asynccontextmanager
async def start_reference():
    with serve(BIN, "--threads", 1, ARENA) as server:
        reader, writer = await open_connection(server.address)
        with closing(writer):
            reference = Reference(writer)
            reading = asyncio.create_task(reference.read_responses(reader))
            yield reference
            reading.cancel()
