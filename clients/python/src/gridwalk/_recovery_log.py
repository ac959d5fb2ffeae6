"""What restores a scene: its map, its last snapshot, and a journal of the writes since."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import gridwalk.v1.gridwalk_pb2 as pb

from ._errors import create_rejection

# A snapshot is due when the journaled writes have taken this many times as long as the last
# snapshot did. That bounds both its overhead and the time to replay the journal.
_COST_RATIO = 24
# Fewer writes than this get a snapshot only if replaying them would take over a frame.
_MIN_WRITE_COUNT, _FRAME_S = 32, 0.05
# Bounds the journal if the last snapshot was timed during a pause of the process.
_MAX_WRITE_COUNT = 1200
_ENVELOPE_BYTES = 512  # Of the request around a part of a snapshot.
_MAX_PART_BYTES = 1 << 22


@dataclass(frozen=True)
class JournalEntry:
    request: pb.Request
    statuses: bytes


class RecoveryLog:
    def __init__(self, grid: pb.Grid | None = None, snapshot: bytes = b"") -> None:
        self.grid = grid
        self.write_count = 0  # Since the scene was created.
        # Joined only for a restore, since most snapshots are never used. Empty for a new scene.
        self._snapshot_parts: Sequence[pb.SnapshotPart] = [pb.SnapshotPart(data=snapshot)]
        self._journal: deque[JournalEntry] = deque()
        self._snapshot_elapsed_s = 0.0
        # Both count the writes since the last attempt at a snapshot.
        self._recent_count, self._recent_elapsed_s = 0, 0.0

    @property
    def is_snapshot_due(self) -> bool:
        return self._recent_count >= _MAX_WRITE_COUNT or (
            self._recent_elapsed_s >= _COST_RATIO * self._snapshot_elapsed_s
            and (self._recent_count >= _MIN_WRITE_COUNT or self._recent_elapsed_s >= _FRAME_S))

    def append(self, entry: JournalEntry, elapsed_s: float) -> None:
        self._journal.append(entry)
        self.write_count += 1
        self._recent_count += 1
        self._recent_elapsed_s += elapsed_s

    def set_snapshot(self, parts: Sequence[pb.SnapshotPart], write_count: int,
                     elapsed_s: float) -> None:
        """Stores a snapshot that includes the first `write_count` writes, unless it is older."""
        later_write_count = self.write_count - write_count
        if later_write_count <= len(self._journal):
            while len(self._journal) > later_write_count:
                self._journal.popleft()
            self._snapshot_parts, self._snapshot_elapsed_s = parts, elapsed_s
            self.postpone_snapshot()

    def postpone_snapshot(self) -> None:
        self._recent_count, self._recent_elapsed_s = 0, 0.0

    def list_entries(self, max_frame_bytes: int) -> list[JournalEntry]:
        """Returns the writes that bring an empty scene to the recorded state."""
        part_bytes = min(max(max_frame_bytes - _ENVELOPE_BYTES, 1), _MAX_PART_BYTES)
        snapshot, entries = join_snapshot(self._snapshot_parts), []
        for offset in range(0, len(snapshot), part_bytes):
            request = pb.Request()
            part = request.tick.orders.add(type=pb.ORDER_TYPE_RESTORE).snapshot
            part.offset, part.total_bytes = offset, len(snapshot)
            part.data = snapshot[offset:offset + part_bytes]
            entries.append(JournalEntry(request, bytes([pb.STATUS_OK])))
        return entries + list(self._journal)


def get_snapshot_parts(contents: pb.SceneContents) -> list[pb.SnapshotPart]:
    parts = [group.snapshot for group in contents.rebuild if group.HasField("snapshot")]
    if not parts:
        raise create_rejection(pb.STATUS_UNKNOWN_REQUEST,
                               "the server returned no snapshot: it needs version 0.2 or later")
    return parts


def join_snapshot(parts: Sequence[pb.SnapshotPart]) -> bytes:
    return b"".join(part.data for part in parts)


def get_write_statuses(response: pb.Response) -> bytes:
    """Returns the statuses of a tick or of an edit."""
    return response.tick.statuses or response.statuses.statuses
