"""The steps that act on servers, relays and the driver's process."""

import asyncio
import signal
import subprocess
import tempfile
from pathlib import Path

from google.protobuf import text_format

from programs import BIN, ENVIRONMENT, ROOT, Server

from ..messages import pb
from .framing import send_once
from .reference import ARENA
from .relay import Relay

POLL_INTERVAL_S, POLL_TIMEOUT_S = 0.01, 20
TOKEN = "conformance-test-token"


async def wait_until_equal(get_actual, expected):
    """Polls the coroutine function `get_actual`."""
    deadline = asyncio.get_running_loop().time() + POLL_TIMEOUT_S
    while (actual := await get_actual()) != expected:
        assert asyncio.get_running_loop().time() < deadline, f"expected {expected}, got {actual}"
        await asyncio.sleep(POLL_INTERVAL_S)


class FaultSteps:
    """Each server has its own copy of the arena, and its own relay under the same name."""

    def __init__(self, driver, exit_stack):
        self.servers, self.relays = {}, {}
        self.directory = Path(exit_stack.enter_context(tempfile.TemporaryDirectory()))
        self._driver = driver
        self._exit_stack = exit_stack

    async def add_server(self, name, flags):
        """In `flags`, {directory} has the file `token` and the output of `make_certificates`."""
        (self.directory / name).mkdir()
        (self.directory / "token").write_text(TOKEN)
        self._get_map_path(name).write_text(ARENA.read_text())
        command = [BIN / "gridwalk-server", "--threads", 1, "--grace-ms", 600_000,
                   *(flag.format(directory=self.directory) for flag in flags),
                   self._get_map_path(name)]
        self.servers[name] = Server(BIN, command, ENVIRONMENT)
        await self.add_balancer(name, [name])

    async def add_balancer(self, name, servers):
        relay = Relay([self.servers[server] for server in servers])
        self.relays[name] = await self._exit_stack.enter_async_context(relay)

    async def make_certificates(self, authority):
        await asyncio.to_thread(
            subprocess.run, [ROOT / "docker/make-certificates.sh", self.directory / authority],
            check=True, capture_output=True)

    async def start(self, server, host="127.0.0.1"):
        """The process gets a free port. Its relay keeps its address."""
        self.servers[server].address = f"{host}:0"
        await asyncio.to_thread(self.servers[server].start)
        self._exit_stack.push_async_callback(self.kill, server)

    async def kill(self, server):
        exit_status = self.servers[server].exit_status
        self.servers[server].kill()
        # Failover would hide a crash.
        assert exit_status in (None, 0, -signal.SIGKILL), f"{server} exited with {exit_status}"
        self.servers[server].address = "127.0.0.1:0"  # Another process may get the old port.

    async def restart(self, server):
        await self.kill(server)
        await self.start(server)

    async def drain(self, server):
        """Waits for the server to exit, which it does once the client has disconnected."""
        self.servers[server].send_signal(signal.SIGTERM)
        process = self.servers[server]
        await wait_until_equal(lambda: asyncio.sleep(0, process.exit_status), 0)
        process.address = "127.0.0.1:0"

    async def reload(self, server):
        """Changes the server's map file, and sends SIGHUP."""
        async def has_new_hash():
            return (await self._send(server, describe)).map.hash != old_hash

        describe = pb.Request(name=ARENA.stem, describe_map={})
        old_hash = (await self._send(server, describe)).map.hash
        path = self._get_map_path(server)
        path.write_text(path.read_text().replace(".", "@", 1))
        self.servers[server].send_signal(signal.SIGHUP)
        await wait_until_equal(has_new_hash, True)

    async def administer(self, server, request):
        """Sends `request`, in protobuf's text format, as an operator's tool does."""
        response = await self._send(server, text_format.Parse(request, pb.Request()))
        assert not response.HasField("error"), response

    async def inject(self, server, fault, kind="tick", count=1):
        """Applies one of the `Relay` faults to each of the next `count` requests of `kind`."""
        self.relays[server].faults += [(kind, fault)] * count

    async def wait_for_faults(self, server):
        await wait_until_equal(lambda: asyncio.sleep(0, self.relays[server].faults), [])

    async def deliver_held_request(self, server):
        await self._send(server, self.relays[server].held_requests.pop())

    async def silence(self, server, silent=True):
        self.relays[server].set_silent(silent)

    async def disconnect(self, server):
        self.relays[server].close_connections()

    async def pause_client(self, duration_ms):
        """Stops the driver's process. The scenario must be exclusive."""
        await self._driver.pause(duration_ms / 1000)

    async def expect_scenes(self, server, scenes):
        async def list_scenes():
            response = await self._send(server, pb.Request(list_scenes={}))
            return sorted(scene.name for scene in response.scenes.scenes)

        await wait_until_equal(list_scenes, scenes)

    def _send(self, server, request):
        return send_once(self.servers[server].address, request)

    def _get_map_path(self, server):
        return self.directory / server / ARENA.name
