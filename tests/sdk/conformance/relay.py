"""A loopback relay between a client and its servers, which injects faults."""

import asyncio
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import cycle

from ..messages import pb
from .framing import open_connection, read_frame, write_frame

RESPONSE_DELAY_S = 0.2


@dataclass(eq=False)
class RelayedConnection:
    client_writer: asyncio.StreamWriter
    is_silent: bool  # It discards every frame, and never closes.
    response_fault: str | None = None
    responses_before_fault: int = 0
    pending_count: int = 0


class Relay:
    """Connects each client to the next of `servers`, as a load balancer does if there are several.

    A fault applies to one request of a given kind:
      cut_request     closes the connection in place of the request
      cut_response    closes the connection in place of the response
      delay_response  holds the response for RESPONSE_DELAY_S
      stall           makes the connection silent, as a request that never ends does
      hold_request    closes the connection, and keeps the request in `held_requests`
      expire          responds with STATUS_DEADLINE_EXCEEDED
    """

    def __init__(self, servers):
        self.faults = []  # (kind of request, fault), each used once.
        self.held_requests = []
        self._servers = cycle(servers)
        self._connections = set()
        self._is_silent = False

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.close_connections()

    def set_silent(self, is_silent):
        """A connection that has been silent stays so, as one does after a NAT has dropped it."""
        self._is_silent = is_silent
        for connection in self._connections:
            connection.is_silent |= is_silent

    def close_connections(self):
        for connection in self._connections:
            connection.client_writer.transport.abort()

    async def _serve(self, client_reader, client_writer):
        connection = RelayedConnection(client_writer, self._is_silent)
        self._connections.add(connection)
        with closing(client_writer), suppress(OSError, asyncio.CancelledError):
            server_reader, server_writer = await open_connection(next(self._servers).address)
            with closing(server_writer):
                await asyncio.gather(self._relay_requests(connection, client_reader, server_writer),
                                     self._relay_responses(connection, server_reader))
        self._connections.remove(connection)

    async def _relay_requests(self, connection, client_reader, server_writer):
        with closing(server_writer), suppress(OSError, EOFError):
            while True:
                body = await read_frame(client_reader)
                fault = None if connection.response_fault else self._take_fault(body)
                if fault == "hold_request":
                    self.held_requests.append(pb.Request.FromString(body))
                if fault in ("cut_request", "hold_request"):
                    return connection.client_writer.transport.abort()
                connection.is_silent |= fault == "stall"
                if connection.is_silent:
                    continue
                if fault:
                    connection.response_fault = fault
                    connection.responses_before_fault = connection.pending_count
                connection.pending_count += 1
                write_frame(server_writer, body)

    async def _relay_responses(self, connection, server_reader):
        with suppress(OSError, EOFError):
            while True:
                body, fault = await read_frame(server_reader), None
                connection.pending_count -= 1
                connection.responses_before_fault -= 1
                if connection.responses_before_fault == -1:
                    fault, connection.response_fault = connection.response_fault, None
                if fault == "cut_response":
                    for _ in range(connection.pending_count):  # Those behind it take effect too.
                        await read_frame(server_reader)
                    break
                if fault == "delay_response":
                    await asyncio.sleep(RESPONSE_DELAY_S)
                if fault == "expire":
                    error = pb.Error(code=pb.STATUS_DEADLINE_EXCEEDED, message="injected")
                    body = pb.Response(error=error).SerializeToString()
                if not connection.is_silent:
                    write_frame(connection.client_writer, body)
        if not connection.is_silent:
            connection.client_writer.close()

    def _take_fault(self, body):
        if self.faults and pb.Request.FromString(body).HasField(self.faults[0][0]):
            return self.faults.pop(0)[1]
        return None
