"""One TCP or TLS socket and its frames."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from ssl import SSLContext
from typing import cast

from google.protobuf.message import DecodeError

import gridwalk.v1.gridwalk_pb2 as pb

_HEADER_BYTES = 4
_MAX_FRAME_BYTES = 1 << 30
# The first bytes of another protocol, such as a TLS alert, read as a far greater length.
_MAX_FIRST_FRAME_BYTES = 1 << 16
_INITIAL_BUFFER_BYTES = 1 << 16
_MAX_RETAINED_BYTES = 1 << 23


class FramedSocket(asyncio.BufferedProtocol):
    """Reads into one reused buffer, since a stream copies a large response three times.

    Neither callback is called after `close`.
    """

    def __init__(self, on_response: Callable[[pb.Response], None],
                 on_failure: Callable[[str], None]) -> None:
        self._on_response, self._on_failure = on_response, on_failure
        self._buffer = memoryview(bytearray(_INITIAL_BUFFER_BYTES))
        self._used_bytes = 0
        self._max_frame_bytes = _MAX_FIRST_FRAME_BYTES
        self._transport: asyncio.Transport | None = None
        self._is_closed = False

    async def connect(self, host: str, port: int, tls: SSLContext | None,
                      first_frame: bytes) -> None:
        try:
            await asyncio.get_running_loop().create_connection(lambda: self, host, port, ssl=tls)
        except (OSError, UnicodeError) as error:
            self.connection_lost(error)
        else:
            self.send(first_frame)

    def send(self, body: bytes) -> None:
        # A transport that is closing is about to report the cause.
        if self._transport and not self._transport.is_closing():
            self._transport.write(len(body).to_bytes(_HEADER_BYTES, "big") + body)

    def close(self) -> None:
        self._is_closed = True
        if self._transport:
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if self._is_closed:
            self._transport.abort()

    def connection_lost(self, error: Exception | None) -> None:
        self._transport = None
        self._fail((str(error) or repr(error)) if error else "the server closed the connection")

    def eof_received(self) -> None:
        self._fail("the server closed the connection")

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer[self._used_bytes:]

    def buffer_updated(self, nbytes: int) -> None:
        self._used_bytes += nbytes
        offset, frame_bytes = 0, _HEADER_BYTES
        while not self._is_closed and self._used_bytes - offset >= _HEADER_BYTES:
            length = int.from_bytes(self._buffer[offset:offset + _HEADER_BYTES], "big")
            if length >= self._max_frame_bytes:
                return self._fail(f"invalid frame length {length}: check the port and tls")
            frame_bytes = _HEADER_BYTES + length
            if offset + frame_bytes > self._used_bytes:
                break
            self._deliver(self._buffer[offset + _HEADER_BYTES:offset + frame_bytes])
            offset, frame_bytes = offset + frame_bytes, _HEADER_BYTES
        self._compact(offset, frame_bytes)

    def _deliver(self, body: memoryview) -> None:
        self._max_frame_bytes = _MAX_FRAME_BYTES
        try:
            response = pb.Response.FromString(body)
        except DecodeError as error:
            self._fail(f"invalid response: {error}")
        else:
            self._on_response(response)

    def _compact(self, offset: int, frame_bytes: int) -> None:
        """Discards the first `offset` bytes, and makes space for a frame of `frame_bytes`."""
        remainder = self._buffer[offset:self._used_bytes]
        capacity = len(self._buffer)
        if frame_bytes > capacity or (offset and capacity > _MAX_RETAINED_BYTES):
            # The margin serves a snapshot that grows a little each time.
            capacity = max(frame_bytes + frame_bytes // 4, len(remainder), _INITIAL_BUFFER_BYTES)
            self._buffer = memoryview(bytearray(capacity))
        elif not offset:
            return
        self._used_bytes = len(remainder)
        self._buffer[:self._used_bytes] = remainder

    def _fail(self, reason: str) -> None:
        if not self._is_closed:
            self.close()
            self._on_failure(reason)
