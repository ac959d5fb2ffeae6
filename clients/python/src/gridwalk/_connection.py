"""A pipelined connection to one server."""

from __future__ import annotations

import asyncio
from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING

import gridwalk.v1.gridwalk_pb2 as pb

from ._errors import GridwalkError, create_rejection
from ._framed_socket import FramedSocket
from ._settings import Settings

if TYPE_CHECKING:
    from ._server import Server

# A timer that fires this late shows that the event loop was blocked, and not that the server was.
_PAUSE_THRESHOLD_S = 0.05
_PAUSE_GRACE_S = 1


@dataclass(eq=False)
class _PendingRequest:
    body: bytes
    response: asyncio.Future[pb.Response]
    timer: asyncio.TimerHandle | None = None

    def complete(self, result: pb.Response | Exception) -> None:
        if self.timer:
            self.timer.cancel()
        if self.response.done():
            return
        if isinstance(result, Exception):
            self.response.set_exception(result)
            self.response.exception()  # Keeps asyncio from logging it if no caller is waiting.
        else:
            self.response.set_result(result)


class Connection:
    """Connects on demand, and never retries: a disconnection fails every pending request."""

    def __init__(self, server: Server, settings: Settings) -> None:
        self.boot_id: int | None = None  # From the last handshake.
        self._server = server
        self._settings = settings
        self._loop = asyncio.get_running_loop()
        self._pending: deque[_PendingRequest] = deque()  # Oldest first.
        self._socket: FramedSocket | None = None
        self._connecting: asyncio.Task[None] | None = None
        self._is_established = False  # The handshake has completed.
        self._is_closed = False

    def send(self, request: pb.Request, timeout_s: float) -> asyncio.Future[pb.Response]:
        """Serializes and queues `request` before it returns."""
        if self._is_closed:
            raise RuntimeError("the client is closed")
        pending = _PendingRequest(request.SerializeToString(), self._loop.create_future())
        pending.timer = self._loop.call_later(timeout_s, self._on_timer, pending, timeout_s)
        if self._is_established:
            self._transmit(pending)
        else:
            self._pending.append(pending)
            if not self._socket:
                self._connect()
        return pending.response

    def disconnect(self, reason: str) -> None:
        self._reset(ConnectionError(f"no connection to {self._server.address}: {reason}"))

    def disconnect_if_idle(self) -> None:
        if not self._pending:
            self.disconnect("it is idle")

    def close(self) -> None:
        self._is_closed = True
        self._reset(RuntimeError("the client is closed"))

    def _connect(self) -> None:
        hello = pb.Request(hello=pb.Hello(token=self._settings.token)).SerializeToString()
        self._socket = FramedSocket(self._on_response, self._fail)
        self._connecting = self._loop.create_task(
            self._socket.connect(self._server.host, self._server.port, self._settings.tls, hello))

    def _reset(self, error: Exception) -> None:
        if self._socket and self._connecting:
            self._socket.close()
            self._connecting.cancel()
        self._socket, self._is_established = None, False
        while self._pending:
            self._pending.popleft().complete(error)

    def _fail(self, reason: str) -> None:
        """Only a failed handshake marks the server: a broken socket is worth one more attempt."""
        if not self._is_established:
            self._server.mark_unreachable()
        self.disconnect(reason)

    def _on_response(self, response: pb.Response) -> None:
        if not self._is_established:
            self._complete_handshake(response)
        elif not self._pending:
            self._fail(f"received a response with no request pending: {response}")
        else:
            self._pending.popleft().complete(
                GridwalkError(response.error) if response.HasField("error") else response)
            self._server.on_response(response)

    def _complete_handshake(self, response: pb.Response) -> None:
        if response.HasField("welcome"):
            self.boot_id, self._is_established = response.welcome.boot_id, True
            self._server.on_handshake(self, response)
            queued, self._pending = self._pending, deque()
            for pending in queued:
                self._transmit(pending)
        elif response.error.code == pb.STATUS_UNAUTHENTICATED:
            self._server.mark_unreachable()
            self._reset(GridwalkError(response.error))
        else:
            self._fail(response.error.message)

    def _transmit(self, pending: _PendingRequest) -> None:
        assert self._socket
        size, limit = len(pending.body), self._server.max_frame_bytes
        if size > limit:  # The server would close the connection on every retry.
            pending.complete(create_rejection(
                pb.STATUS_OVER_LIMIT, f"the request has {size} bytes; max_frame_bytes is {limit}"))
        else:
            self._pending.append(pending)
            self._socket.send(pending.body)

    def _on_timer(self, pending: _PendingRequest, timeout_s: float) -> None:
        assert pending.timer
        if self._loop.time() - pending.timer.when() > _PAUSE_THRESHOLD_S:
            pending.timer = self._loop.call_later(_PAUSE_GRACE_S, self._expire, pending, timeout_s)
        else:
            self._expire(pending, timeout_s)

    def _expire(self, pending: _PendingRequest, timeout_s: float) -> None:
        """Responses come in order, so the requests behind `pending` need a new socket."""
        pending.complete(
            TimeoutError(f"{self._server.address} did not respond within {timeout_s:.3g} s"))
        self._fail("another request on the connection timed out")
