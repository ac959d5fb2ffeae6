import type { ConnectionOptions } from "node:tls";

import type { Scene } from "./scene.ts";

export interface ClientOptions {
  /** The servers' token. */
  token?: string;
  /**
   * True verifies each server's host name against Node's certificate authorities. The options of
   * `tls.connect` can name another authority (`ca`) and a client certificate (`cert`, `key`).
   */
  tls?: boolean | ConnectionOptions;
  /** How long a query may take, with its retries. Default 5,000. */
  timeoutMs?: number;
  /** How long the servers keep scenes after this client stops renewing them. Default 60,000. */
  idleMs?: number;
  /** The number for each server. A scene stays on one of them. Default 4. */
  connections?: number;
  /** Keep snapshots, and restore a scene when its server fails. Default true. */
  failover?: boolean;
  /** How long a write waits for a server, before its scene is lost. Default 60,000. */
  recoveryTimeoutMs?: number;
}

/** The events of a `Client`, with their arguments. */
export interface ClientEvents {
  /** A new process has replaced the server at `address`. */
  serverRestarted: [address: string];
  /** From now on the calls of `scene` throw SceneLostError, and its name is free. */
  sceneLost: [scene: Scene];
  /** `scene` has migrated or failed over to `scene.server`, with its exact state. */
  sceneMoved: [scene: Scene];
  /** `scene` is still on a draining server. The client will retry the migration. */
  moveFailed: [scene: Scene, cause: Error];
}

const DEFAULT_TIMEOUT_MS = 5000;
const BULK_EXTRA_TIMEOUT_MS = 60_000;
const MAX_HEARTBEAT_INTERVAL_MS = 1000;
/** About 24 days. A longer timer would fire at once. */
export const MAX_DURATION_MS = 2 ** 31 - 1;

export function requireRange(name: string, value: number, min: number, max: number): number {
  if (value >= min && value <= max) return value;
  throw new RangeError(`${name} must be between ${min} and ${max}, got ${value}`);
}

/** The validated options of a client, and the timeouts that derive from them. */
export class Settings {
  readonly token: string;
  readonly tls: ConnectionOptions | undefined;
  readonly timeoutMs: number;
  readonly idleMs: number;
  readonly connections: number;
  readonly failover: boolean;
  readonly recoveryTimeoutMs: number;

  constructor({
    token = "",
    tls = false,
    timeoutMs = DEFAULT_TIMEOUT_MS,
    idleMs = 60_000,
    connections = 4,
    failover = true,
    recoveryTimeoutMs = 60_000,
    ...unknownOptions
  }: ClientOptions) {
    const [unknownName] = Object.keys(unknownOptions);
    if (unknownName) throw new TypeError(`Client has no option ${unknownName}`);
    this.token = token;
    this.tls = tls === true ? {} : tls || undefined;
    this.timeoutMs = requireRange("timeoutMs", timeoutMs, 1, MAX_DURATION_MS);
    this.idleMs = Math.round(requireRange("idleMs", idleMs, 100, MAX_DURATION_MS));
    this.connections = requireRange("connections", connections, 1, 1024);
    this.failover = failover;
    this.recoveryTimeoutMs = requireRange("recoveryTimeoutMs", recoveryTimeoutMs, 0, Infinity);
  }

  /** Short enough that a scene survives two missed heartbeats. */
  get heartbeatIntervalMs(): number {
    return Math.min(this.idleMs / 4, MAX_HEARTBEAT_INTERVAL_MS);
  }

  /** For a request that transfers a map or a snapshot, or builds an index. */
  get bulkTimeoutMs(): number {
    return this.timeoutMs + BULK_EXTRA_TIMEOUT_MS;
  }

  /** Ends a query on the server before `timeoutMs`. Zero selects the server's default. */
  get defaultDeadlineMs(): number {
    if (this.timeoutMs === DEFAULT_TIMEOUT_MS) return 0;
    return Math.ceil(this.timeoutMs - this.#deadlineMarginMs);
  }

  /** Returns the timeout of a request that the server may work on for `deadlineMs`. */
  getTimeoutMs(deadlineMs: number): number {
    return Math.max(this.timeoutMs, deadlineMs + this.#deadlineMarginMs);
  }

  get #deadlineMarginMs(): number {
    return Math.min(0.4 * this.timeoutMs, 2000);
  }
}
