"""Executes requests through the Python client, as driver.h describes."""

import asyncio
import sys
import time
from array import array
from collections.abc import Awaitable
from typing import Any

from gridwalk import Client, Orders, Scene, pb

from ..frames import encode_frame, read_frame

QUERIES = {"check_barriers": "barriers", "find_paths": "paths", "cast_rays": "hits",
           "check_moves": "verdicts", "pick_points": "points", "read_region": "region",
           "find_agents": "found_agents", "compute_views": "views"}
REPLIES = QUERIES | {"tick": "tick", "edit_scene": "statuses", "load_map": "map",
                     "read_scene": "contents"}


def convert_arguments(query: Any) -> dict[str, Any]:
    """The client names its arguments as the schema does, and takes arrays for columns."""
    arguments = {}
    for field, value in query.ListFields():
        is_column = field.label == field.LABEL_REPEATED
        code = "f" if field.type == field.TYPE_FLOAT else "I"
        arguments[field.name] = array(code, value) if is_column else value
    arguments.pop("random", None)  # A seed implies it.
    return arguments


def convert_result(kind: str, result: Any) -> pb.Response:
    if isinstance(result, pb.Response):
        return result
    if kind not in REPLIES or isinstance(result, pb.SavedScene):
        return pb.Response()
    if isinstance(result, bytes):
        result = {"statuses": result}
    fields: dict[str, Any] = {REPLIES[kind]: getattr(result, "__dict__", result)}
    return pb.Response(**fields)


class Driver:
    def __init__(self, client: Client, address: str) -> None:
        self.client, self.address = client, address
        self.scenes: dict[str, Scene] = {}
        self.saved = pb.SavedScene()

    async def execute(self, request: pb.Request) -> pb.Response:
        kind = request.WhichOneof("body")
        call = self.create_call(kind, request)
        started_ns = time.perf_counter_ns()
        result = await call
        elapsed_ns = time.perf_counter_ns() - started_ns
        if isinstance(result, Scene):
            self.scenes[result.name] = result
        elif isinstance(result, pb.SavedScene):
            self.saved = result
        response = convert_result(kind, result)
        response.id = elapsed_ns
        return response

    def create_call(self, kind: str, request: pb.Request) -> Awaitable[Any]:
        """Nothing of a coroutine runs until it is awaited."""
        name, body = request.name, getattr(request, kind)
        match kind:
            case _ if kind in QUERIES:
                query = getattr(self.scenes.get(name) or self.client.map(name), kind)
                call: Awaitable[Any] = query(**convert_arguments(body))
                return call
            case "tick":
                orders = Orders()
                orders.groups += body.orders
                return self.scenes[name].tick(body.duration_us / 1e6, orders, routes=body.routes)
            case "edit_scene":
                return self.scenes[name].edit(body)
            case "read_scene":
                return self.scenes[name].save() if body.rebuild else self.scenes[name].read()
            case "create_scene" if not body.map:
                return self.client.restore_scene(name, self.saved)
            case "create_scene":
                return self.client.create_scene(name, body.map)
            case "drop_scene":
                return self.scenes.pop(name).drop()
            case "load_map":
                return self.client.load_map(name, getattr(body, body.WhichOneof("source")))
            case "unload_map":
                return self.client.unload_map(name)
        return self.client.call(self.address, request)


async def main(address: str) -> None:
    async with Client(address, timeout_s=60) as client:
        driver, pending_frames = Driver(client, address), []
        while (message := read_frame(sys.stdin.buffer)) is not None:
            if message:
                response = await driver.execute(pb.Request.FromString(message))
                pending_frames.append(encode_frame(response))
            else:
                sys.stdout.buffer.write(b"".join(pending_frames))
                sys.stdout.buffer.flush()
                pending_frames.clear()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
