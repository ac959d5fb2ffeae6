"""The steps that call a client. Each writes its commands before its first `await`."""

import asyncio
from base64 import b64decode, b64encode
from collections import Counter

from google.protobuf import text_format

from ..messages import pb
from .fault_steps import TOKEN, wait_until_equal
from .game import Game
from .reference import ARENA

DEFAULT_SETTINGS = {"timeout_ms": 20_000, "idle_ms": 60_000, "recovery_timeout_ms": 20_000,
                    "connections": 2, "failover": True, "token": TOKEN}
COMPARED_KINDS = ("tick", "edit_scene", "read_scene", "check_barriers")


class ClientSteps:
    """The steps of one client. A step's `client` key selects it, and the default is "main"."""

    def __init__(self, client_id, driver, reference, faults, seed):
        self.observed = Counter()  # The names of the events and statuses in the ticks' results.
        self._id, self._driver, self._reference, self._faults = client_id, driver, reference, faults
        self._seed = seed
        self._addresses, self._games, self._saved = {}, {}, None
        self._reference_names = {}

    @property
    def scenes(self):
        return list(self._games)

    async def open(self, servers=None, tls=None, **settings):
        """`tls` has paths in the scenario's directory. With it, the relays are bypassed."""
        targets = self._faults.relays if tls is None else self._faults.servers
        self._addresses = {name: targets[name].address for name in servers or self._faults.servers}
        paths = {key: str(self._faults.directory / path) for key, path in (tls or {}).items()}
        await self._send_command("open", addresses=list(self._addresses.values()),
                                 **DEFAULT_SETTINGS | settings | paths)

    async def close(self):
        if self._addresses:
            self._addresses = {}
            await self._send_command("close")

    async def load_map(self, name, repeat=1):
        """Loads the arena as `name`, with its file repeated `repeat` times."""
        file = {"content": ARENA.read_bytes() * repeat, "file_name": ARENA.name}
        await self._send(pb.Request(name=name, load_map={"file": file}))

    async def create(self, scenes, server=None, map=ARENA.stem):
        requests = [pb.Request(name=scene, create_scene={"map": map}) for scene in scenes]
        await asyncio.gather(*(self._send(request, server=self._addresses.get(server))
                               for request in requests))
        for scene, request in zip(scenes, requests):
            self._reference_names[scene] = f"{self._id}/{scene}"
            self._games[scene] = Game(f"{self._seed}/{scene}")
            self._reference.send(self._reference_names[scene], request)

    async def send(self, request, name, count=1, compare=True):
        """Sends `request`, in protobuf's text format, through the client's method for its body."""
        message = text_format.Parse(request, pb.Request(name=name))
        for _ in range(count):
            await (self._send_and_compare(message) if compare else self._send(message))

    async def call(self, server, request):
        """Sends `request` through the client's `call`. The reference does not get it."""
        await self._send(text_format.Parse(request, pb.Request()), "call", self._addresses[server])

    async def play(self, frames=1, scenes=None):
        """Plays frames of the seeded game in each of `scenes`, which default to all."""
        for _ in range(frames):
            await self.start_frame(scenes)

    def start_frame(self, scenes=None):
        calls = []
        for scene in scenes or self._games:
            for request in self._games[scene].generate_frame():
                request.name = scene
                calls.append(self._send_and_compare(request))
        return asyncio.gather(*calls)

    async def add_walkers(self, scene, count):
        request = self._games[scene].generate_walkers(count)
        request.name = scene
        await self._send_and_compare(request)

    async def move_to(self, scene, server):
        await self._send_command("move_to", scene=scene, server=self._addresses[server])

    async def save(self, scene):
        self._saved = (await self._send_command("save", scene=scene))["saved"]

    async def restore(self, scene, continues):
        """Restores the last save as `scene`, which takes over the game of the scene `continues`."""
        await self._send_command("restore", scene=scene, saved=self._saved)
        self._games[scene] = self._games.pop(continues)
        self._reference_names[scene] = self._reference_names.pop(continues)

    async def get_server(self, scene):
        address = (await self._send_command("get_server", scene=scene))["server"]
        return next(name for name in self._addresses if self._addresses[name] == address)

    async def expect_server(self, server, scenes=None):
        for scene in scenes or self._games:
            await wait_until_equal(lambda: self.get_server(scene), server)

    async def expect_events(self, **counts):
        """The listener has had exactly these `counts` of the events named, and no scene_lost."""
        async def count_events():
            actual = Counter(event for event, _ in self._driver.events[self._id])
            return {event: actual[event] for event in expected}

        expected = {"scene_lost": 0} | counts
        await wait_until_equal(count_events, expected)

    async def wait_for_event(self, event):
        async def has_event():
            return any(name == event for name, _ in self._driver.events[self._id])

        await wait_until_equal(has_event, True)

    async def expect_observed(self, names):
        """The results of the ticks have had these event types or statuses, so the run was real."""
        assert set(names) <= set(self.observed), f"expected {names}, got {self.observed}"
        assert "STATUS_BAD_ENUM" not in self.observed, "the server lacks a type of order"

    def _send_command(self, op, **arguments):
        return self._driver.send_command(self._id, op, **arguments)

    def _send(self, request, op="request", server=None):
        return self._send_command(op, request=b64encode(request.SerializeToString()).decode(),
                                  server=server)

    def _send_and_compare(self, request):
        reply = self._send(request)
        if request.name not in self._games or request.WhichOneof("body") not in COMPARED_KINDS:
            return reply
        expected = self._reference.send(self._reference_names[request.name], request)
        return self._compare(request, reply, expected)

    async def _compare(self, request, reply, expected_response):
        actual = pb.Response.FromString(b64decode((await reply)["response"]))
        expected = await expected_response
        for response in actual, expected:
            if response.HasField("contents"):
                response.contents.ClearField("info")
        assert actual.SerializeToString() == expected.SerializeToString(), (
            f"{format_message(request)}\nexpected {format_message(expected)}\n"
            f"got      {format_message(actual)}")
        self.observed.update(map(pb.EventType.Name, actual.tick.event_types))
        self.observed.update(map(pb.Status.Name, actual.tick.statuses))


def format_message(message):
    return text_format.MessageToString(message, as_one_line=True,
                                       use_short_repeated_primitives=True)
