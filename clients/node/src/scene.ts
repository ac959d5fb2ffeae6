import { create } from "@bufbuild/protobuf";

import { buildMessage } from "./columns.ts";
import type { Fields } from "./columns.ts";
import { SceneLostError } from "./errors.ts";
import * as pb from "./generated/gridwalk_pb.ts";
import { createRequest } from "./messages.ts";
import type { RawResponse, RequestBody } from "./messages.ts";
import type { Orders } from "./orders.ts";
import { Queries } from "./queries.ts";
import { createSnapshotRequest, joinSnapshot } from "./recovery-log.ts";
import * as results from "./results.ts";
import type { SceneSession } from "./scene-session.ts";
import { requireRange } from "./settings.ts";
import type { Settings } from "./settings.ts";

const MAX_TICK_MS = 60_000;

/**
 * A live copy of a map, which the client keeps alive until it is dropped or lost. Calls take effect
 * in the order that they start.
 *
 * A write has one of three outcomes: it is applied exactly once; it throws GridwalkError and
 * changes nothing; or it throws SceneLostError.
 */
export class Scene extends Queries implements AsyncDisposable {
  readonly name: string;
  readonly #settings: Settings;
  readonly #session: SceneSession;

  constructor(settings: Settings, session: SceneSession) {
    super(settings, (request, timeoutMs) => session.send(request, timeoutMs));
    this.name = session.name;
    this.#settings = settings;
    this.#session = session;
  }

  /** The address of the server that holds the scene. */
  get server(): string {
    return this.#session.replica.server.address;
  }

  get isLost(): boolean {
    return this.#session.endError instanceof SceneLostError;
  }

  /** Applies `orders`, and then advances time by `durationMs`. */
  async tick(
    durationMs: number,
    orders?: Orders,
    { routes = false }: { routes?: boolean } = {},
  ): Promise<results.TickResult> {
    const durationUs = Math.round(requireRange("durationMs", durationMs, 0, MAX_TICK_MS) * 1000);
    const value = { durationUs, routes, orders: [...(orders?.groups ?? [])] };
    return results.decodeTickResult(await this.#send({ case: "tick", value }));
  }

  /** Changes cells, obstacles and links outside a tick. Returns a status for each item. */
  async edit(edits: Fields<pb.EditScene>): Promise<Uint8Array> {
    const value = buildMessage(pb.EditSceneSchema, edits);
    return results.decodeStatuses(await this.#send({ case: "editScene", value }));
  }

  /** Lists the agents (only `ids`, if any are given), obstacles, edits and links. */
  async read(options: Omit<Fields<pb.ReadScene>, "rebuild"> = {}): Promise<results.SceneContents> {
    const value = buildMessage(pb.ReadSceneSchema, options);
    return results.decodeSceneContents(await this.#send({ case: "readScene", value }));
  }

  /** Returns the scene's exact state and its map, for `Client.restoreScene`. */
  async save(): Promise<pb.SavedScene> {
    const response = await this.#session.send(
      createSnapshotRequest(),
      this.#settings.bulkTimeoutMs,
    );
    const contents = response.decodeBody(pb.SceneContentsSchema);
    const grid = buildMessage(pb.GridSchema, await this.#session.getGrid());
    return create(pb.SavedSceneSchema, {
      create: { map: contents.info?.map, mapHash: contents.info?.mapHash, grid },
      snapshot: joinSnapshot(contents),
    });
  }

  /** Migrates to the server at `address`. After an error the scene is where it was. */
  moveTo(address: string): Promise<void> {
    return this.#session.moveTo(address);
  }

  /** Frees the scene and its name. This succeeds for a lost scene too. */
  drop(): Promise<void> {
    return this.#session.drop();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.drop();
  }

  #send(body: RequestBody): Promise<RawResponse> {
    return this.#session.send(createRequest(body), this.#settings.timeoutMs);
  }
}
