import type { EventEmitter } from "node:events";

import type { Connection } from "./connection.ts";
import { GridwalkError, hasCode, isRequestError } from "./errors.ts";
import * as pb from "./generated/gridwalk_pb.ts";
import { MapCache } from "./map-cache.ts";
import type { RawResponse } from "./messages.ts";
import { retry } from "./retry.ts";
import type { SceneSession } from "./scene-session.ts";
import { Health, Server } from "./server.ts";
import type { ClientEvents, Settings } from "./settings.ts";

/** A client's servers, the choice among them, and its heartbeat. */
export class Cluster {
  readonly settings: Settings;
  readonly servers: Server[];
  /** Of the scenes that are live or being created. */
  readonly sceneNames = new Set<string>();
  /** The request of each `Client.loadMap`. */
  readonly mapLoads = new Map<string, pb.Request>();
  readonly mapCache = new MapCache();
  readonly #emitter: EventEmitter<ClientEvents>;
  readonly #heartbeatTimer: NodeJS.Timeout;
  /** Counts from the start time in microseconds, to stay below a client that starts later. */
  #nextEpoch = BigInt(Date.now()) * 1000n;

  constructor(
    addresses: readonly string[],
    settings: Settings,
    emitter: EventEmitter<ClientEvents>,
  ) {
    if (addresses.length === 0 || new Set(addresses).size < addresses.length) {
      throw new TypeError(
        `addresses must be one or more distinct servers, got [${addresses.join()}]`,
      );
    }
    this.settings = settings;
    this.#emitter = emitter;
    this.servers = addresses.map((address) => new Server(this, address));
    this.#heartbeatTimer = setInterval(() => this.#sendHeartbeats(), settings.heartbeatIntervalMs);
    this.#sendHeartbeats();
  }

  get hasReadyServer(): boolean {
    return this.servers.some((server) => server.health === Health.READY);
  }

  close(): void {
    const error = new Error("the client is closed");
    clearInterval(this.#heartbeatTimer);
    for (const session of this.#listSessions()) session.end(error);
    for (const connection of this.servers.flatMap((server) => server.connections)) {
      connection.close(error);
    }
  }

  /** Each replica takes the next epoch, and so supersedes the earlier ones. */
  takeEpoch(): bigint {
    return this.#nextEpoch++;
  }

  /** Defers `emit`, so that a listener neither sees nor interrupts an update in progress. */
  notify(emit: (client: EventEmitter<ClientEvents>) => void): void {
    queueMicrotask(() => emit(this.#emitter));
  }

  scheduleMaintenance(): void {
    setImmediate(() => this.#maintainSessions());
  }

  getServer(address: string): Server {
    const server = this.servers.find((candidate) => candidate.address === address);
    if (server) return server;
    const addresses = this.servers.map((candidate) => candidate.address).join(", ");
    throw new TypeError(`address must be one of ${addresses}, got "${address}"`);
  }

  /** Uses the healthiest servers in round-robin order. */
  queryMap(name: string, request: pb.Request, timeoutMs: number): Promise<RawResponse> {
    request.name = name;
    return retry(timeoutMs, (remainingMs) => {
      this.servers.push(this.servers.shift()!);
      const server = this.servers.reduce((best, next) => (next.health < best.health ? next : best));
      return this.sendWithMap(server, server.getNextConnection(), request, remainingMs);
    });
  }

  /** Calls `send` for every server, and returns one of the responses. */
  async broadcast(
    send: (server: Server, timeoutMs: number) => Promise<RawResponse>,
  ): Promise<RawResponse> {
    const sendWithRetries = (server: Server): Promise<RawResponse> =>
      retry(this.settings.timeoutMs, (remainingMs) => send(server, remainingMs));
    return (await Promise.all(this.servers.map(sendWithRetries)))[0]!;
  }

  /** Sends `request`. If it needs a map from `Client.loadMap` that is missing, loads that first. */
  async sendWithMap(
    server: Server,
    connection: Connection,
    request: pb.Request,
    timeoutMs: number,
  ): Promise<RawResponse> {
    try {
      return await connection.send(request, timeoutMs);
    } catch (error) {
      const mapName = request.body.case === "createScene" ? request.body.value.map : request.name;
      const loadRequest = this.mapLoads.get(mapName);
      if (!loadRequest || !hasCode(error, pb.Status.NO_SUCH_NAME)) throw error;
      await server.loadMap(loadRequest);
      const isBehindBalancer = connection.bootId !== server.mapConnection.bootId;
      if (isBehindBalancer) await connection.send(loadRequest, this.settings.bulkTimeoutMs);
      return await connection.send(request, timeoutMs);
    }
  }

  #sendHeartbeats(): void {
    for (const server of this.servers) server.startHeartbeat();
    this.#maintainSessions();
  }

  #maintainSessions(): void {
    for (const session of this.#listSessions()) session.runMaintenance();
  }

  #listSessions(): SceneSession[] {
    return this.servers.flatMap((server) => [...server.sessions]);
  }
}

/** A rejection is the most informative error, unless another server may still accept a retry. */
function rankError(error: Error): number {
  if (hasCode(error, pb.Status.DRAINING)) return 2;
  return error instanceof GridwalkError ? 0 : 1;
}

/** Tries the ready `candidates`, or all if none is ready, the one with fewest scenes first. */
export async function tryServers<T>(
  candidates: readonly Server[],
  attempt: (server: Server) => Promise<T>,
): Promise<T> {
  const ready = candidates.filter((server) => server.health === Health.READY);
  const ordered = (ready.length ? ready : candidates).toSorted(
    (a, b) => a.health - b.health || a.sceneCount - b.sceneCount,
  );
  const errors: Error[] = [];
  for (const server of ordered) {
    server.pendingSceneCount++;
    try {
      return await attempt(server);
    } catch (error) {
      if (!isRequestError(error) || hasCode(error, pb.Status.STALE_EPOCH)) throw error;
      errors.push(error);
    } finally {
      server.pendingSceneCount--;
    }
  }
  throw errors.reduce((best, next) => (rankError(next) < rankError(best) ? next : best));
}
