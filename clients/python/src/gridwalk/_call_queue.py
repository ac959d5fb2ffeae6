"""Sends a scene's calls in order, each as early as is safe."""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, Protocol

import gridwalk.v1.gridwalk_pb2 as pb


@dataclass(eq=False)
class Call:
    """A request, or an `operation` that runs with nothing else in flight."""

    request: pb.Request = field(default_factory=pb.Request)
    operation: Callable[[], Coroutine[Any, Any, None]] | None = None
    timeout_s: float = 0
    # When a read times out, or when the recovery that a write waits for is abandoned.
    deadline: float | None = None
    send_time: float = 0
    result: asyncio.Future[Any] = field(
        default_factory=lambda: asyncio.get_running_loop().create_future())

    def __post_init__(self) -> None:
        self.is_write = self.request.WhichOneof("body") in ("tick", "edit_scene")
        self.is_read = not self.operation and not self.is_write

    def get_remaining_s(self, duration_s: float) -> float:
        """Returns the time until `deadline`, which the first call sets `duration_s` ahead."""
        now = time.monotonic()
        self.deadline = self.deadline or now + duration_s
        return self.deadline - now

    def complete(self, result: object) -> None:
        """Does nothing if the caller has cancelled `self.result`."""
        if self.result.done():
            return
        if isinstance(result, BaseException):
            self.result.set_exception(result.with_traceback(None))
        else:
            self.result.set_result(result)


class CallHandler(Protocol):
    def send_call(self, call: Call) -> asyncio.Future[Any]:
        """Starts `call`."""

    def on_call_result(self, call: Call, result: Any) -> None:
        """Receives the response or the exception, and must `remove` or `requeue` the call."""


class CallQueue:
    """Reads are pipelined. One write is in flight, since repeating two could undo the second."""

    def __init__(self, handler: CallHandler) -> None:
        self.queued: deque[Call] = deque()
        self.in_flight: dict[Call, asyncio.Future[Any]] = {}  # Oldest first.
        self._handler = handler
        self._blocking_call: Call | None = None  # The write or the operation in flight.

    @property
    def is_repeatable(self) -> bool:
        """False if sending the calls in flight to the same replica could give other results.

        A read would see a tick that was applied after it. An edit has no number, so its delayed
        first copy could undo a later write.
        """
        write = self._blocking_call
        return not write or (write is next(iter(self.in_flight)) and write.request.HasField("tick"))

    def append(self, call: Call) -> asyncio.Future[Any]:
        self.queued.append(call)
        self._dispatch()
        return call.result

    def remove(self, call: Call) -> None:
        del self.in_flight[call]
        if call is self._blocking_call:
            self._blocking_call = None

    def requeue(self) -> None:
        """Puts the calls in flight back in the queue. Their responses will be ignored."""
        self.queued.extendleft(reversed(self.in_flight))
        self.in_flight.clear()
        self._blocking_call = None

    def fail_all(self, error: Exception) -> None:
        self.requeue()
        while self.queued:
            self.queued.popleft().complete(error)

    def expire_queued_reads(self, error: Exception) -> None:
        for call in [call for call in self.queued if call.is_read]:
            if call.get_remaining_s(call.timeout_s) <= 0:
                self.queued.remove(call)
                call.complete(error)

    def _dispatch(self) -> None:
        while self.queued and self._can_send(self.queued[0]):
            self._send(self.queued.popleft())

    def _can_send(self, call: Call) -> bool:
        if call.operation:
            return not self.in_flight
        return not self._blocking_call or (self._blocking_call.is_write and not call.is_write)

    def _send(self, call: Call) -> None:
        if not call.is_read:
            self._blocking_call = call
        call.send_time = time.monotonic()
        self.in_flight[call] = self._handler.send_call(call)
        self.in_flight[call].add_done_callback(lambda attempt: self._on_done(call, attempt))

    def _on_done(self, call: Call, attempt: asyncio.Future[Any]) -> None:
        if attempt.cancelled():  # The client is closing.
            return
        result = attempt.exception() or attempt.result()
        if self.in_flight.get(call) is attempt:
            self._handler.on_call_result(call, result)
            self._dispatch()
