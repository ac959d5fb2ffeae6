"""The Python client's conformance driver. See README.md."""

import asyncio
import json
import ssl
import sys
from base64 import b64decode, b64encode

from gridwalk import Client, GridwalkError, Listener, Orders, SceneLostError, pb

ERROR_NAMES = {TimeoutError: "timeout", ConnectionError: "connection", SceneLostError: "lost"}


def write_line(**fields):
    print(json.dumps(fields), flush=True)


def encode(message):
    return b64encode(message.SerializeToString()).decode()


class DrivenClient(Listener):
    def __init__(self, name):
        self._name, self._scenes = name, {}

    def server_restarted(self, address):
        write_line(client=self._name, event="server_restarted", subject=address)

    def scene_lost(self, scene):
        write_line(client=self._name, event="scene_lost", subject=scene.name)

    def scene_moved(self, scene):
        write_line(client=self._name, event="scene_moved", subject=scene.name)

    def move_failed(self, scene, cause):
        write_line(client=self._name, event="move_failed", subject=scene.name)

    async def open(self, addresses, timeout_ms, idle_ms, recovery_timeout_ms, ca=None,
                   certificate=None, key=None, **settings):
        tls = ssl.create_default_context(cafile=ca) if ca else False
        if certificate:
            tls.load_cert_chain(certificate, key)
        self._client = Client(*addresses, timeout_s=timeout_ms / 1000, idle_s=idle_ms / 1000,
                              recovery_timeout_s=recovery_timeout_ms / 1000, tls=tls, listener=self,
                              **settings)

    async def close(self):
        await self._client.close()

    async def request(self, request, server=None):
        response = await self._call_method(pb.Request.FromString(b64decode(request)), server)
        return {"response": encode(response or pb.Response())}

    async def call(self, request, server):
        response = await self._client.call(server, pb.Request.FromString(b64decode(request)))
        return {"response": encode(response)}

    async def move_to(self, scene, server):
        await self._scenes[scene].move_to(server)

    async def get_server(self, scene):
        return {"server": self._scenes[scene].server}

    async def save(self, scene):
        return {"saved": encode(await self._scenes[scene].save())}

    async def restore(self, scene, saved):
        message = pb.SavedScene.FromString(b64decode(saved))
        self._scenes[scene] = await self._client.restore_scene(scene, message)

    async def _call_method(self, request, server):
        client, name = self._client, request.name
        target = self._scenes.get(name) or client.map(name)
        match request.WhichOneof("body"):
            case "load_map":
                await client.load_map(name, request.load_map.file)
            case "unload_map":
                await client.unload_map(name)
            case "create_scene":
                self._scenes[name] = await client.create_scene(name, request.create_scene.map,
                                                               server=server)
            case "drop_scene":
                await target.drop()
            case "tick":
                orders = Orders()
                orders.groups += request.tick.orders
                result = await target.tick(request.tick.duration_us / 1e6, orders,
                                           routes=request.tick.routes)
                return pb.Response(tick=vars(result))
            case "edit_scene":
                return pb.Response(statuses={"statuses": await target.edit(request.edit_scene)})
            case "read_scene":
                return pb.Response(contents=await target.read())
            case "check_barriers":
                statuses = await target.check_barriers(request.check_barriers.segments)
                return pb.Response(barriers={"statuses": statuses})
            case "describe_map":
                return pb.Response(map=await target.describe_map())


async def run_command(clients, id, client, op, **arguments):
    try:
        method = getattr(clients.setdefault(client, DrivenClient(client)), op)
        write_line(id=id, **await method(**arguments) or {})
    except GridwalkError as error:
        write_line(id=id, error=pb.Status.Name(error.code), message=str(error))
    except Exception as error:
        write_line(id=id, error=ERROR_NAMES.get(type(error), "other"), message=repr(error))


async def main():
    commands, clients = asyncio.StreamReader(limit=1 << 26), {}
    await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(commands), sys.stdin)
    async with asyncio.TaskGroup() as tasks:
        async for line in commands:
            tasks.create_task(run_command(clients, **json.loads(line)))


asyncio.run(main())
