"""The protocol's frames, on asyncio streams."""

import asyncio
from contextlib import closing

from ..messages import pb


async def read_frame(reader):
    return await reader.readexactly(int.from_bytes(await reader.readexactly(4), "big"))


def write_frame(writer, body):
    if not writer.is_closing():
        writer.write(len(body).to_bytes(4, "big") + body)


def open_connection(address):
    return asyncio.open_connection(*address.split(":"))


async def send_once(address, request):
    """Sends `request` on a connection of its own, and returns the response."""
    reader, writer = await open_connection(address)
    with closing(writer):
        write_frame(writer, request.SerializeToString())
        return pb.Response.FromString(await read_frame(reader))
