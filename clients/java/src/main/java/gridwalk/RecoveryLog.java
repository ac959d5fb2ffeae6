package gridwalk;

import com.google.protobuf.ByteString;
import gridwalk.v1.Grid;
import gridwalk.v1.OrderType;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.SceneContents;
import gridwalk.v1.Status;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** What restores a scene: its map, its last snapshot, and a journal of the writes since. */
final class RecoveryLog {
    record Entry(Request request, ByteString statuses) {}

    /**
     * A snapshot is due when the journaled writes have taken this many times as long as the last
     * snapshot did. That bounds both its overhead and the time to replay the journal.
     */
    private static final int COST_RATIO = 24;
    /** Fewer writes than this get a snapshot only if replaying them would take over a frame. */
    private static final int MIN_WRITE_COUNT = 32;
    private static final long FRAME_NANOS = 50_000_000;
    /** Bounds the journal if the last snapshot was timed during a pause of the JVM. */
    private static final int MAX_WRITE_COUNT = 1200;
    /** Of the request around a part of a snapshot. */
    private static final int ENVELOPE_BYTES = 512;
    private static final int MAX_PART_BYTES = 1 << 22;
    private static final ByteString PART_STATUSES =
        ByteString.copyFrom(new byte[] {Status.STATUS_OK_VALUE});

    /** Null until it has been fetched. */
    Grid grid;
    /** Since the scene was created. */
    long writeCount;

    private final Queue<Entry> journal = new ArrayDeque<>();
    /** Empty for a new scene. */
    private ByteString snapshot;
    private long snapshotNanos;
    /** Both count the writes since the last attempt at a snapshot. */
    private int recentCount;
    private long recentNanos;

    RecoveryLog(Grid grid, ByteString snapshot) {
        this.grid = grid;
        this.snapshot = snapshot;
    }

    static ByteString joinSnapshot(SceneContents contents) {
        ByteString joined = ByteString.copyFrom(contents.getRebuildList().stream()
            .map(group -> group.getSnapshot().getData()).toList());
        if (joined.isEmpty()) {
            throw new GridwalkException(Status.STATUS_UNKNOWN_REQUEST,
                "the server returned no snapshot: it needs version 0.2 or later");
        }
        return joined;
    }

    /** Returns the statuses of a tick or of an edit. */
    static ByteString getWriteStatuses(Response response) {
        return response.hasTick() ? response.getTick().getStatuses()
                                  : response.getStatuses().getStatuses();
    }

    boolean isSnapshotDue() {
        return recentCount >= MAX_WRITE_COUNT || recentNanos >= COST_RATIO * snapshotNanos
            && (recentCount >= MIN_WRITE_COUNT || recentNanos >= FRAME_NANOS);
    }

    void append(Request request, Response response, long elapsedNanos) {
        journal.add(new Entry(request, getWriteStatuses(response)));
        writeCount++;
        recentCount++;
        recentNanos += elapsedNanos;
    }

    /** Stores a snapshot that includes the first {@code includedCount} writes, unless older. */
    void setSnapshot(ByteString bytes, long includedCount, long elapsedNanos) {
        long laterWriteCount = writeCount - includedCount;
        if (laterWriteCount <= journal.size()) {
            while (journal.size() > laterWriteCount) {
                journal.remove();
            }
            snapshot = bytes;
            snapshotNanos = elapsedNanos;
            postponeSnapshot();
        }
    }

    void postponeSnapshot() {
        recentCount = 0;
        recentNanos = 0;
    }

    /** Returns the writes that bring an empty scene to the recorded state. */
    List<Entry> listEntries(long maxFrameBytes) {
        int partBytes = (int) Math.min(Math.max(maxFrameBytes - ENVELOPE_BYTES, 1), MAX_PART_BYTES);
        List<Entry> entries = new ArrayList<>();
        for (int offset = 0; offset < snapshot.size(); offset += partBytes) {
            Request.Builder request = Request.newBuilder();
            request.getTickBuilder().addOrdersBuilder().setType(OrderType.ORDER_TYPE_RESTORE)
                .getSnapshotBuilder().setOffset(offset).setTotalBytes(snapshot.size())
                .setData(snapshot.substring(offset, Math.min(offset + partBytes, snapshot.size())));
            entries.add(new Entry(request.build(), PART_STATUSES));
        }
        entries.addAll(journal);
        return entries;
    }
}
