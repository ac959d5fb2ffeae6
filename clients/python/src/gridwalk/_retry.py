"""Exponential backoff."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

_T = TypeVar("_T")
_MIN_BACKOFF_S, _MAX_BACKOFF_S = 0.004, 0.256


def get_next_backoff_s(backoff_s: float) -> float:
    return min(max(2 * backoff_s, _MIN_BACKOFF_S), _MAX_BACKOFF_S)


async def retry(timeout_s: float, attempt: Callable[[float], Awaitable[_T]]) -> _T:
    """Calls `attempt(remaining_s)` again after each ConnectionError, for up to `timeout_s`."""
    deadline, remaining_s, backoff_s = time.monotonic() + timeout_s, timeout_s, 0.0
    last_error: ConnectionError | None = None
    while True:
        try:
            return await attempt(remaining_s)
        except TimeoutError as error:
            # If failed connections took most of the time, they are the cause to report.
            raise last_error if last_error and remaining_s < timeout_s / 2 else error
        except ConnectionError as error:
            last_error = error
            remaining_s = deadline - time.monotonic() - backoff_s
            if remaining_s < backoff_s:
                raise
        await asyncio.sleep(backoff_s)
        backoff_s = get_next_backoff_s(backoff_s)
