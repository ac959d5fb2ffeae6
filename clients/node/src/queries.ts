import { buildMessage } from "./columns.ts";
import type { Column, Fields } from "./columns.ts";
import { GridwalkError, TimeoutError } from "./errors.ts";
import * as pb from "./generated/gridwalk_pb.ts";
import { createRequest } from "./messages.ts";
import type { RawResponse, RequestBody } from "./messages.ts";
import * as results from "./results.ts";
import { MAX_DURATION_MS, requireRange } from "./settings.ts";
import type { Settings } from "./settings.ts";

export type SendFunction = (request: pb.Request, timeoutMs: number) => Promise<RawResponse>;

/** The fields of the request `T` that are not positional arguments. */
type Options<T, Positional extends keyof T> = Omit<Fields<T>, Positional>;

/**
 * The queries of a map or a scene. Each is a batch, with arguments named as in the schema.
 *
 * A segment is fromX, fromY, toX, toY. Columns are copied before a method returns, so their arrays
 * can be reused at once. Queries that are awaited together, as by `Promise.all`, are pipelined.
 */
export class Queries {
  readonly #settings: Settings;
  readonly #send: SendFunction;
  readonly #deadlineMs: number;

  constructor(settings: Settings, send: SendFunction, deadlineMs = settings.defaultDeadlineMs) {
    this.#settings = settings;
    this.#send = send;
    this.#deadlineMs = deadlineMs;
  }

  /** Returns the same queries, which throw TimeoutError after `deadlineMs` on the server. */
  withDeadline(deadlineMs: number): Queries {
    requireRange("deadlineMs", deadlineMs, 1, MAX_DURATION_MS);
    return new Queries(this.#settings, this.#send, Math.ceil(deadlineMs));
  }

  /** Returns a status for each segment. Only `Status.CLEAR` means no barrier. */
  async checkBarriers(
    segments: Column,
    options?: Options<pb.CheckBarriers, "segments">,
  ): Promise<Uint8Array> {
    const value = buildMessage(pb.CheckBarriersSchema, { ...options, segments });
    return results.decodeStatuses(await this.#sendQuery({ case: "checkBarriers", value }));
  }

  async findPaths(segments: Column, options?: Fields<pb.PathOptions>): Promise<results.Paths> {
    const value = buildMessage(pb.FindPathsSchema, { segments, options });
    return results.decodePaths(await this.#sendQuery({ case: "findPaths", value }));
  }

  /** With `groups`, a projectile of `radius` also stops at the first body of those groups. */
  async castRays(
    segments: Column,
    options?: Options<pb.CastRays, "segments">,
  ): Promise<results.Hits> {
    const value = buildMessage(pb.CastRaysSchema, { ...options, segments });
    return results.decodeHits(await this.#sendQuery({ case: "castRays", value }));
  }

  /** Each move is a polyline of its count of `points`, and may be as long as its budget. */
  async checkMoves(
    counts: Column,
    points: Column,
    budgets: Column,
    options?: Options<pb.CheckMoves, "counts" | "points" | "budgets">,
  ): Promise<results.Verdicts> {
    const value = buildMessage(pb.CheckMovesSchema, { ...options, counts, points, budgets });
    return results.decodeVerdicts(await this.#sendQuery({ case: "checkMoves", value }));
  }

  /** Returns the nearest points first, or random ones if `seed` is given. */
  async pickPoints(
    centres: Column,
    radius: number,
    count: number,
    options: Pick<Fields<pb.PickPoints>, "mover" | "anywhere"> & { seed?: number | bigint } = {},
  ): Promise<results.Points> {
    const random = options.seed !== undefined;
    const seed = BigInt.asUintN(64, BigInt(options.seed ?? 0));
    const fields = { ...options, centres, radius, count, random, seed };
    const value = buildMessage(pb.PickPointsSchema, fields);
    return results.decodePoints(await this.#sendQuery({ case: "pickPoints", value }));
  }

  /** Finds the agents in circles, sectors (`halfAngles`) or rectangles (`widths`). */
  async findAgents(
    centres: Column,
    radii: Column,
    options?: Options<pb.FindAgents, "centres" | "radii">,
  ): Promise<results.FoundAgents> {
    const value = buildMessage(pb.FindAgentsSchema, { ...options, centres, radii });
    return results.decodeFoundAgents(await this.#sendQuery({ case: "findAgents", value }));
  }

  /** Returns the field of view from each of `centres`. */
  async computeViews(
    centres: Column,
    radii: Column,
    options?: Options<pb.ComputeViews, "centres" | "radii">,
  ): Promise<results.Views> {
    const value = buildMessage(pb.ComputeViewsSchema, { ...options, centres, radii });
    return results.decodeViews(await this.#sendQuery({ case: "computeViews", value }));
  }

  /** Returns a block of terrain bytes. The default is the whole grid. */
  async readRegion(block: Fields<pb.ReadRegion> = {}): Promise<pb.Region> {
    const value = buildMessage(pb.ReadRegionSchema, block);
    return (await this.#sendQuery({ case: "readRegion", value })).decodeBody(pb.RegionSchema);
  }

  async describeMap(): Promise<pb.MapInfo> {
    return (await this.#sendQuery({ case: "describeMap", value: {} })).decodeBody(pb.MapInfoSchema);
  }

  /** Returns the map without edits, in a form that `Client.loadMap` accepts. */
  async readMap(): Promise<pb.Grid> {
    return (await this.#sendQuery({ case: "readMap", value: {} })).decodeBody(pb.GridSchema);
  }

  async #sendQuery(body: RequestBody): Promise<RawResponse> {
    const request = createRequest(body, { deadlineMs: this.#deadlineMs });
    try {
      return await this.#send(request, this.#settings.getTimeoutMs(this.#deadlineMs));
    } catch (error) {
      if (error instanceof GridwalkError && error.code === pb.Status.DEADLINE_EXCEEDED) {
        throw new TimeoutError(error.message, { cause: error });
      }
      throw error;
    }
  }
}
