import { EventEmitter } from "node:events";

import { clone, create, fromBinary } from "@bufbuild/protobuf";
import type { MessageInitShape } from "@bufbuild/protobuf";

import { Cluster, tryServers } from "./cluster.ts";
import { buildMessage } from "./columns.ts";
import type { Fields } from "./columns.ts";
import { createRejection } from "./errors.ts";
import * as pb from "./generated/gridwalk_pb.ts";
import { createRequest } from "./messages.ts";
import type { RawResponse } from "./messages.ts";
import { Queries } from "./queries.ts";
import { RecoveryLog } from "./recovery-log.ts";
import { retry } from "./retry.ts";
import { SceneReplica } from "./scene-replica.ts";
import { SceneSession } from "./scene-session.ts";
import type { Scene } from "./scene.ts";
import type { Server } from "./server.ts";
import { Settings } from "./settings.ts";
import type { ClientEvents, ClientOptions } from "./settings.ts";

interface Placement {
  /** The address of the server. Default: the ready server with fewest of this client's scenes. */
  server?: string;
}

/**
 * A client of one or more servers that hold the same maps. It reconnects by itself, and keeps the
 * process running until it is closed.
 *
 * A call throws GridwalkError if it was rejected, TimeoutError if it got no response, and
 * ConnectionError if no server could be reached.
 */
export class Client extends EventEmitter<ClientEvents> implements Disposable {
  readonly #settings: Settings;
  readonly #cluster: Cluster;

  /** Each address is HOST or HOST:PORT. The default port is 7470. */
  constructor(addresses: string | readonly string[], options: ClientOptions = {}) {
    super();
    this.#settings = new Settings(options);
    this.#cluster = new Cluster([addresses].flat(), this.#settings, this);
  }

  /** Fails the pending calls. Scenes that were not dropped expire after `idleMs`. */
  close(): void {
    this.#cluster.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  /** Returns the queries of the map `name`, which use the servers in round-robin order. */
  getMap(name: string): Queries {
    return new Queries(this.#settings, (request, timeoutMs) =>
      this.#cluster.queryMap(name, request, timeoutMs),
    );
  }

  /** Creates a scene, which replaces one of this name from an earlier run on any server. */
  async createScene(name: string, map: string, { server }: Placement = {}): Promise<Scene> {
    return await this.#createScene(name, create(pb.SavedSceneSchema, { create: { map } }), server);
  }

  /** Creates a scene from the result of `Scene.save`. The servers need not have its map. */
  async restoreScene(
    name: string,
    saved: pb.SavedScene,
    { server }: Placement = {},
  ): Promise<Scene> {
    if (!saved.snapshot.length) {
      throw createRejection(pb.Status.BAD_SNAPSHOT, "saved.snapshot is empty");
    }
    return await this.#createScene(name, buildMessage(pb.SavedSceneSchema, saved), server);
  }

  /** Loads a grid, or a file's `content`, into every server, and keeps it for those that restart. */
  async loadMap(name: string, source: Fields<pb.Grid> | Fields<pb.MapFile>): Promise<pb.MapInfo> {
    const value: pb.LoadMap["source"] =
      "content" in source
        ? { case: "file", value: buildMessage(pb.MapFileSchema, source) }
        : { case: "grid", value: buildMessage(pb.GridSchema, source as Fields<pb.Grid>) };
    const request = createRequest({ case: "loadMap", value: { source: value } }, { name });
    const response = await this.#cluster.broadcast((server) => server.loadMap(request));
    this.#cluster.mapLoads.set(name, request);
    return response.decodeBody(pb.MapInfoSchema);
  }

  /** Removes a map from every server. Its scenes continue, and can still move. */
  async unloadMap(name: string): Promise<void> {
    this.#cluster.mapLoads.delete(name);
    this.#cluster.mapCache.evictMap(name);
    const request = createRequest({ case: "unloadMap", value: {} }, { name });
    await this.#cluster.broadcast((server, timeoutMs) =>
      server.getNextConnection().send(request, timeoutMs),
    );
  }

  /**
   * Sends `request` unchanged to the server at `address`. Calls may overtake each other.
   *
   * It is retried after a disconnection, unless it is a tick with no number or creates a scene with
   * no epoch.
   */
  async call(
    address: string,
    request: MessageInitShape<typeof pb.RequestSchema>,
  ): Promise<pb.Response> {
    const message = clone(pb.RequestSchema, create(pb.RequestSchema, request));
    const connection = this.#cluster.getServer(address).getNextConnection();
    const timeoutMs = this.#settings.getTimeoutMs(message.deadlineMs);
    const send = (remainingMs: number): Promise<RawResponse> =>
      connection.send(message, remainingMs);
    const response = await (isIdempotent(message) ? retry(timeoutMs, send) : send(timeoutMs));
    return fromBinary(pb.ResponseSchema, response.bytes);
  }

  async #createScene(name: string, saved: pb.SavedScene, address?: string): Promise<Scene> {
    const cluster = this.#cluster;
    const candidates = address === undefined ? cluster.servers : [cluster.getServer(address)];
    if (cluster.sceneNames.has(name)) {
      throw createRejection(
        pb.Status.NAME_TAKEN,
        `this client already has a scene named "${name}"`,
      );
    }
    cluster.sceneNames.add(name);
    const session = await retry(this.#settings.timeoutMs, () =>
      tryServers(candidates, (server) => this.#createSession(name, saved, server)),
    ).catch((error: unknown) => {
      cluster.sceneNames.delete(name);
      throw error;
    });
    await session.claimName();
    return session.scene;
  }

  async #createSession(name: string, saved: pb.SavedScene, server: Server): Promise<SceneSession> {
    const { map = "", mapHash = 0n, grid } = saved.create ?? {};
    const { idleMs, failover } = this.#settings;
    const log = new RecoveryLog(grid, saved.snapshot);
    const replica = new SceneReplica(this.#cluster, server, name, { map, mapHash, idleMs });
    await replica.createScene(log);
    if (failover) log.grid ??= await this.#cluster.mapCache.fetchGrid(replica);
    return new SceneSession(this.#cluster, replica, log);
  }
}

function isIdempotent({ body, epoch }: pb.Request): boolean {
  if (body.case === "tick") return body.value.number !== 0n;
  return body.case !== "createScene" || epoch !== 0n;
}
