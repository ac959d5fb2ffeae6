import { createRejection } from "./errors.ts";
import * as pb from "./generated/gridwalk_pb.ts";
import { createRequest } from "./messages.ts";

/**
 * A snapshot is due when the journaled writes have taken this many times as long as the last
 * snapshot did. That bounds both its overhead and the time to replay the journal.
 */
const COST_RATIO = 24;
/** Fewer writes than this get a snapshot only if replaying them would take over a frame. */
const MIN_WRITE_COUNT = 32;
const FRAME_MS = 50;
/** Bounds the journal if the last snapshot was timed during a pause of the process. */
const MAX_WRITE_COUNT = 1200;
/** Of the request around a part of a snapshot. */
const ENVELOPE_BYTES = 512;
const MAX_PART_BYTES = 2 ** 22;

export interface JournalEntry {
  request: pb.Request;
  statuses: Uint8Array;
}

/** What restores a scene: its map, its last snapshot, and a journal of the writes since. */
export class RecoveryLog {
  grid: pb.Grid | undefined;
  /** Since the scene was created. */
  writeCount = 0;
  /** Empty for a new scene. */
  #snapshot: Uint8Array;
  #snapshotElapsedMs = 0;
  readonly #journal: JournalEntry[] = [];
  /** The writes since the last attempt at a snapshot. */
  #recent = { count: 0, elapsedMs: 0 };

  constructor(grid?: pb.Grid, snapshot: Uint8Array = new Uint8Array()) {
    this.grid = grid;
    this.#snapshot = snapshot;
  }

  get isSnapshotDue(): boolean {
    const { count, elapsedMs } = this.#recent;
    const isAffordable = elapsedMs >= COST_RATIO * this.#snapshotElapsedMs;
    const isUseful = count >= MIN_WRITE_COUNT || elapsedMs >= FRAME_MS;
    return count >= MAX_WRITE_COUNT || (isAffordable && isUseful);
  }

  appendWrite(entry: JournalEntry, elapsedMs: number): void {
    this.#journal.push(entry);
    this.writeCount++;
    this.#recent.count++;
    this.#recent.elapsedMs += elapsedMs;
  }

  /** Stores `snapshot`, which includes the first `writeCount` writes, unless it is older. */
  setSnapshot(snapshot: Uint8Array, writeCount: number, elapsedMs: number): void {
    const includedCount = this.#journal.length - (this.writeCount - writeCount);
    if (includedCount < 0) return;
    this.#journal.splice(0, includedCount);
    this.#snapshot = snapshot;
    this.#snapshotElapsedMs = elapsedMs;
    this.postponeSnapshot();
  }

  postponeSnapshot(): void {
    this.#recent = { count: 0, elapsedMs: 0 };
  }

  /** Returns the writes that bring an empty scene to the recorded state. */
  listEntries(maxFrameBytes: number): JournalEntry[] {
    const partBytes = Math.min(Math.max(maxFrameBytes - ENVELOPE_BYTES, 1), MAX_PART_BYTES);
    const entries: JournalEntry[] = [];
    for (let offset = 0; offset < this.#snapshot.length; offset += partBytes) {
      const snapshot = {
        offset: BigInt(offset),
        totalBytes: BigInt(this.#snapshot.length),
        data: this.#snapshot.subarray(offset, offset + partBytes),
      };
      const orders = [{ type: pb.OrderType.RESTORE, snapshot }];
      const request = createRequest({ case: "tick", value: { orders } });
      entries.push({ request, statuses: Uint8Array.of(pb.Status.OK) });
    }
    return [...entries, ...this.#journal];
  }
}

export function createSnapshotRequest(): pb.Request {
  return createRequest({ case: "readScene", value: { rebuild: true } });
}

export function joinSnapshot(contents: pb.SceneContents): Uint8Array {
  const snapshot = Buffer.concat(contents.rebuild.flatMap((group) => group.snapshot?.data ?? []));
  if (snapshot.length > 0) return snapshot;
  throw createRejection(
    pb.Status.UNKNOWN_REQUEST,
    "the server returned no snapshot: it needs version 0.2 or later",
  );
}
