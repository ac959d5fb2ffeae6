"""A client's settings and its listener."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from ssl import SSLContext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._scene import Scene

DEFAULT_TIMEOUT_S = 5
_BULK_EXTRA_TIMEOUT_S = 60
_MAX_HEARTBEAT_INTERVAL_S = 1
_MAX_DEADLINE_MS = 2**31 - 1


class Listener:
    """Receives a client's notifications on the event loop. Override the methods that you need."""

    def server_restarted(self, address: str) -> None:
        """A new process has replaced the server at `address`."""

    def scene_lost(self, scene: Scene) -> None:
        """From now on the calls of `scene` raise SceneLostError, and its name is free."""

    def scene_moved(self, scene: Scene) -> None:
        """`scene` has migrated or failed over to `scene.server`, with its exact state."""

    def move_failed(self, scene: Scene, cause: Exception) -> None:
        """`scene` is still on a draining server. The client will retry the migration."""


@dataclass(frozen=True)
class Settings:
    """The validated arguments of `Client`."""

    addresses: tuple[str, ...]
    token: str = field(repr=False)
    tls: SSLContext | None
    timeout_s: float
    idle_s: float
    connections: int
    failover: bool
    recovery_timeout_s: float
    listener: Listener

    def __post_init__(self) -> None:
        for is_valid, message in [
            (self.addresses, "addresses must name at least one server"),
            (len(set(self.addresses)) == len(self.addresses),
             f"addresses must be distinct, got {self.addresses}"),
            (self.timeout_s > 0, f"timeout_s must be positive, got {self.timeout_s}"),
            (0.1 <= self.idle_s < 24 * 86400,
             f"idle_s must be between 0.1 s and 24 days, got {self.idle_s}"),
            (self.connections > 0, f"connections must be at least 1, got {self.connections}"),
            (self.recovery_timeout_s >= 0,
             f"recovery_timeout_s must not be negative, got {self.recovery_timeout_s}"),
        ]:
            if not is_valid:
                raise ValueError(message)

    @property
    def heartbeat_interval_s(self) -> float:
        """Short enough that a scene survives two missed heartbeats."""
        return min(self.idle_s / 4, _MAX_HEARTBEAT_INTERVAL_S)

    @property
    def bulk_timeout_s(self) -> float:
        """For a request that transfers a map or a snapshot, or builds an index."""
        return self.timeout_s + _BULK_EXTRA_TIMEOUT_S

    @property
    def default_deadline_ms(self) -> int:
        """Ends a query on the server before `timeout_s`. Zero selects the server's default."""
        if self.timeout_s == DEFAULT_TIMEOUT_S:
            return 0
        return to_deadline_ms(self.timeout_s - self._deadline_margin_s)

    def get_timeout_s(self, deadline_ms: int) -> float:
        """Returns the timeout of a request that the server may work on for `deadline_ms`."""
        return max(self.timeout_s, deadline_ms / 1000 + self._deadline_margin_s)

    @property
    def _deadline_margin_s(self) -> float:
        return min(0.4 * self.timeout_s, 2)


def to_deadline_ms(deadline_s: float) -> int:
    return math.ceil(min(deadline_s * 1000, _MAX_DEADLINE_MS))
