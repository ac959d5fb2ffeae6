import { setTimeout as sleep } from "node:timers/promises";

import { CallQueue, ExclusiveCall, RequestCall } from "./call-queue.ts";
import type { Call, CallHandler, CallResult } from "./call-queue.ts";
import { tryServers } from "./cluster.ts";
import type { Cluster } from "./cluster.ts";
import {
  ConnectionError,
  createRejection,
  hasCode,
  ignoreError,
  isRequestError,
  SceneLostError,
  TimeoutError,
  toError,
} from "./errors.ts";
import { Fence } from "./fence.ts";
import * as pb from "./generated/gridwalk_pb.ts";
import { createRequest } from "./messages.ts";
import type { RawResponse } from "./messages.ts";
import { createSnapshotRequest, joinSnapshot, RecoveryLog } from "./recovery-log.ts";
import { decodeStatuses } from "./results.ts";
import { getNextBackoffMs } from "./retry.ts";
import { SceneReplica } from "./scene-replica.ts";
import { Scene } from "./scene.ts";
import { Health } from "./server.ts";
import type { Server } from "./server.ts";
import type { Settings } from "./settings.ts";

const { BAD_TICK_NUMBER, NO_SUCH_NAME, STALE_EPOCH, UNAUTHENTICATED } = pb.Status;

/** Returns true if `error` reflects the connection or the replica, and not the request itself. */
function needsRetry(call: RequestCall, error: Error): boolean {
  if (error instanceof TimeoutError) return call.isWrite;
  return (
    error instanceof ConnectionError ||
    hasCode(error, NO_SUCH_NAME, BAD_TICK_NUMBER, UNAUTHENTICATED)
  );
}

/**
 * Keeps a scene running through broken connections, drains and crashes.
 *
 * It sends each call to the current replica until it gets a response. After a failed attempt,
 * `#recoverReplica` runs ahead of the unanswered calls. That replaces the replica if it is lost or
 * unreachable, and otherwise only waits for the backoff.
 */
export class SceneSession implements CallHandler {
  readonly name: string;
  readonly scene: Scene;
  replica: SceneReplica;
  /** What every call throws from now on. */
  endError: Error | undefined;
  readonly #cluster: Cluster;
  readonly #settings: Settings;
  readonly #calls = new CallQueue(this);
  #log: RecoveryLog;
  /** Of any replica, even one whose creation failed. */
  #lastEpoch: bigint;
  #fence: Fence;
  /** Of the last attempt, until a response arrives. */
  #failure: Error | undefined;
  #backoffMs = 0;
  #isSaving = false;
  #isLeaving = false;

  constructor(cluster: Cluster, replica: SceneReplica, log: RecoveryLog) {
    this.name = replica.name;
    this.replica = replica;
    this.scene = new Scene(cluster.settings, this);
    this.#cluster = cluster;
    this.#settings = cluster.settings;
    this.#log = log;
    this.#lastEpoch = replica.epoch;
    this.#fence = this.#createFence();
    replica.server.sessions.add(this);
  }

  /** Throws GridwalkError if a later client run has a scene of this name on any server. */
  async claimName(): Promise<void> {
    await this.#fence.sendDropsAndWait();
    this.#requireLive();
  }

  async send(request: pb.Request, timeoutMs: number): Promise<RawResponse> {
    this.#requireLive();
    const call = new RequestCall(request, timeoutMs);
    this.#calls.appendCall(call);
    return await call.result.promise;
  }

  async getGrid(): Promise<pb.Grid> {
    return this.#log.grid ?? (await this.#cluster.mapCache.fetchGrid(this.replica));
  }

  async moveTo(address: string): Promise<void> {
    const server = this.#cluster.getServer(address);
    await this.#runExclusively(() => this.#migrateScene([server]));
  }

  async drop(): Promise<void> {
    await this.#runExclusively(async () => {
      await this.replica.dropScene();
      this.end(new Error(`scene "${this.name}" was dropped`));
    }).catch(ignoreError); // `end` fails this call too.
  }

  /** Fails every call with `error`, and frees the name. */
  end(error: Error): void {
    if (this.endError) return;
    this.endError = error;
    this.#calls.failCalls(error);
    this.#log = new RecoveryLog();
    this.#cluster.sceneNames.delete(this.name);
    this.replica.server.sessions.delete(this);
    this.replica.server.disconnectIfDrained();
  }

  /** Runs at each heartbeat, and whenever a server's health changes. */
  runMaintenance(): void {
    void this.#fence.sendDrops();
    if (this.#failure) this.#calls.expireQueuedReads(this.#createTimeoutError());
    const { health } = this.replica.server;
    if (health === Health.READY || !this.#cluster.hasReadyServer) return;
    if (health === Health.UNREACHABLE) this.probeReplica();
    else if (!this.#isLeaving) void this.#leaveDrainingServer();
  }

  /** Makes an idle scene find out whether its replica needs recovery. */
  probeReplica(): void {
    if (!this.#calls.isEmpty) return;
    const request = createRequest({ case: "describeMap", value: {} });
    this.send(request, this.#settings.timeoutMs).catch(ignoreError);
  }

  sendRequest(call: RequestCall): Promise<RawResponse> {
    const timeoutMs = call.isWrite ? call.timeoutMs : call.getRemainingMs(call.timeoutMs);
    if (timeoutMs <= 0) return Promise.reject(this.#createTimeoutError());
    if (this.replica.isLost) return Promise.reject(new ConnectionError(this.#failure?.message));
    call.sendTime = performance.now();
    return this.replica.send(call.request, timeoutMs);
  }

  onCallResult(call: Call, result: CallResult): void {
    if (result instanceof Error) {
      this.#onCallError(call, result);
      return;
    }
    this.#calls.removeCall(call);
    if (call instanceof ExclusiveCall) {
      call.result.resolve();
    } else if (result) {
      call.result.resolve(result);
      this.#failure = undefined;
      this.#backoffMs = 0;
      if (call.isWrite) this.#recordWrite(call, result);
    }
  }

  #onCallError(call: Call, error: Error): void {
    if (hasCode(error, STALE_EPOCH)) {
      this.#abandonScene(error);
    } else if (call instanceof RequestCall && needsRetry(call, error)) {
      this.#startRecovery(call, error);
    } else {
      this.#calls.removeCall(call);
      call.result.reject(error);
    }
  }

  // Snapshots

  #recordWrite(call: RequestCall, response: RawResponse): void {
    if (call.request.body.case === "tick") this.replica.nextTick++;
    if (!this.#settings.failover) return;
    const entry = { request: call.request, statuses: decodeStatuses(response) };
    this.#log.appendWrite(entry, performance.now() - call.sendTime);
    if (!this.#log.isSnapshotDue || this.#isSaving) return;
    this.#isSaving = true;
    void this.#takeSnapshot()
      .catch(() => this.#log.postponeSnapshot())
      .finally(() => (this.#isSaving = false));
  }

  /** Sends the request at once, so that it precedes the next write on the connection. */
  async #takeSnapshot(): Promise<void> {
    const [replica, log, writeCount] = [this.replica, this.#log, this.#log.writeCount];
    const sendTime = performance.now();
    const response = await replica.sendBulk(createSnapshotRequest());
    const contents = response.decodeBody(pb.SceneContentsSchema);
    const epoch = contents.info?.epoch;
    if (epoch !== replica.epoch) {
      throw createRejection(STALE_EPOCH, `scene "${this.name}" now has epoch ${epoch}`);
    }
    log.setSnapshot(joinSnapshot(contents), writeCount, performance.now() - sendTime);
  }

  // Failover

  #startRecovery(call: RequestCall, error: Error): void {
    const { replica } = this;
    const wasDropped = hasCode(error, NO_SUCH_NAME) && !replica.isRestartedOrExpired;
    if (!replica.isLost) this.#failure = error;
    const needsNewReplica =
      this.#settings.failover &&
      replica.server.health === Health.READY &&
      !this.#calls.isRepeatable;
    replica.isLost ||= needsNewReplica || hasCode(error, NO_SUCH_NAME, BAD_TICK_NUMBER);
    if (error instanceof TimeoutError) call.timeoutMs *= 2; // The write may simply need longer.
    const recovery = new ExclusiveCall(() => this.#recoverReplica(wasDropped));
    recovery.result.promise.catch(ignoreError);
    this.#calls.requeueCalls(recovery);
  }

  async #recoverReplica(wasDropped: boolean): Promise<void> {
    const { replica } = this;
    const { failover, recoveryTimeoutMs } = this.#settings;
    if (wasDropped) await this.#createFence().sendDropsAndWait(); // Detects a later client run.
    if (wasDropped || (replica.isLost && !failover))
      return this.#loseScene(`${this.#failure?.message}`);
    if (this.#backoffMs > 0) await sleep(this.#backoffMs);
    this.#backoffMs = getNextBackoffMs(this.#backoffMs);
    if (!replica.isLost && replica.server.health !== Health.UNREACHABLE) return;
    const candidates = this.#cluster.servers.filter(
      (server) => replica.isLost || server !== replica.server,
    );
    try {
      if (failover && candidates.length > 0) return await this.#replaceReplica(candidates);
    } catch (error) {
      if (hasCode(error, STALE_EPOCH)) throw error;
      this.#failure = toError(error);
    }
    if ((this.#calls.findQueuedWrite()?.getRemainingMs(recoveryTimeoutMs) ?? Infinity) <= 0) {
      this.#loseScene(
        `no server took it within the recovery timeout of ${recoveryTimeoutMs} ms ` +
          `(${this.#failure?.message})`,
      );
    }
  }

  async #replaceReplica(candidates: readonly Server[]): Promise<void> {
    const replica = await tryServers(candidates, async (server) => {
      this.#requireLive();
      const candidate = new SceneReplica(this.#cluster, server, this.name, this.replica.definition);
      this.#lastEpoch = candidate.epoch;
      await candidate.createScene(this.#log);
      return candidate;
    });
    if (this.endError) return await replica.dropScene();
    this.replica.server.sessions.delete(this);
    this.replica = replica;
    replica.server.sessions.add(this);
    this.#fence = this.#createFence(); // It also drops the previous replica.
    await this.claimName();
    this.#cluster.notify((client) => client.emit("sceneMoved", this.scene));
  }

  #createFence(): Fence {
    const owner = { server: this.replica.server, name: this.name, epoch: this.#lastEpoch };
    return new Fence(this.#cluster, owner, (error) => {
      // Otherwise the higher epoch may be our own.
      if (owner.epoch === this.#lastEpoch) this.#abandonScene(error);
    });
  }

  // Migration

  async #leaveDrainingServer(): Promise<void> {
    const others = this.#cluster.servers.filter((server) => server !== this.replica.server);
    this.#isLeaving = true;
    try {
      await this.#runExclusively(() => this.#migrateScene(others));
    } catch (error) {
      if (!this.endError) {
        this.#cluster.notify((client) => client.emit("moveFailed", this.scene, toError(error)));
      }
    }
    this.#isLeaving = false;
  }

  async #migrateScene(candidates: readonly Server[]): Promise<void> {
    if (candidates.includes(this.replica.server)) return;
    try {
      if (!this.replica.isLost) {
        this.#log.grid = await this.getGrid();
        await this.#takeSnapshot();
      }
    } catch (error) {
      // With failover, the log is complete without this snapshot.
      const canContinue = this.#settings.failover && isRequestError(error);
      if (!canContinue || hasCode(error, STALE_EPOCH)) throw error;
    }
    await this.#replaceReplica(candidates);
  }

  async #runExclusively(operation: () => Promise<void>): Promise<void> {
    this.#requireLive();
    const call = new ExclusiveCall(operation);
    this.#calls.appendCall(call);
    await call.result.promise;
  }

  // Termination

  #loseScene(reason: string): void {
    if (this.endError) return;
    this.#abandonScene(new SceneLostError(`scene "${this.name}" is lost: ${reason}`));
    this.#cluster.notify((client) => client.emit("sceneLost", this.scene));
  }

  #abandonScene(error: Error): void {
    this.end(error);
    void this.replica.dropScene();
  }

  #requireLive(): void {
    if (this.endError) throw this.endError;
  }

  #createTimeoutError(): TimeoutError {
    return new TimeoutError(
      `scene "${this.name}" was not recovered in time (${this.#failure?.message})`,
    );
  }
}
