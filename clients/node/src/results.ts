/** The schema's messages of the same names, with each column as a typed array. */
import { toBinary } from "@bufbuild/protobuf";
import type { DescMessage } from "@bufbuild/protobuf";

import { decodeColumns } from "./columns.ts";
import type { TypedColumns } from "./columns.ts";
import * as pb from "./generated/gridwalk_pb.ts";
import type { RawResponse } from "./messages.ts";

export interface Points extends TypedColumns<pb.Points, "points"> {
  /** Returns the part of `points` that belongs to the item with index `item`. */
  getPoints(item: number): Float32Array;
}

export interface Paths extends TypedColumns<pb.Paths, "lengths" | "costs" | "points"> {
  /** Returns the part of `points` that belongs to the path with index `item`. */
  getPoints(item: number): Float32Array;
  /** Returns each link that the path takes, with the index of its entry among the path's points. */
  getLinks(item: number): { id: number; index: number }[];
}

export type Hits = TypedColumns<pb.Hits, "stops" | "distances", "cells" | "normals">;

export type Verdicts = TypedColumns<pb.Verdicts, "stops">;

export interface FoundAgents extends TypedColumns<pb.FoundAgents> {
  /** Returns the agents around the centre with index `item`, nearest first. */
  getIds(item: number): Uint32Array;
}

export interface Views extends TypedColumns<pb.Views, never, "windows"> {
  /** Returns true if the cell `x`, `y` is in the field of view with index `item`. */
  isVisible(item: number, x: number, y: number): boolean;
}

export interface TickResult extends TypedColumns<
  pb.TickResult,
  "x" | "y" | "headings" | "routePoints"
> {
  /** Returns each agent's part of `routePoints`. */
  getRoutes(): Map<number, Float32Array>;
}

export type Agents = TypedColumns<
  pb.Agents,
  "x" | "y" | "headings" | "speeds" | "goals" | "radii" | "masses" | "views" | "routePoints"
>;

export interface SceneContents extends Omit<pb.SceneContents, "agents" | "rebuild" | `$${string}`> {
  agents: Agents;
}

function decode<Result>(response: RawResponse, schema: DescMessage): Result {
  return decodeColumns(schema, response.getBody(schema));
}

/** Returns a function that gives an item's start and end in a column with `stride` per count. */
function createRangeFinder(
  counts: Uint32Array,
  stride: number,
): (item: number) => [number, number] {
  let ends: Uint32Array | undefined;
  return (item) => {
    let total = 0;
    ends ??= counts.map((count) => (total += count * stride));
    const end = ends[item];
    if (end === undefined) throw new RangeError(`item must be below ${ends.length}, got ${item}`);
    return [ends[item - 1] ?? 0, end];
  };
}

export function decodePoints(response: RawResponse): Points {
  const columns = decode<Points>(response, pb.PointsSchema);
  const findRange = createRangeFinder(columns.counts, 2);
  return { ...columns, getPoints: (item) => columns.points.subarray(...findRange(item)) };
}

export function decodePaths(response: RawResponse): Paths {
  const columns = decode<Paths>(response, pb.PathsSchema);
  const findPointRange = createRangeFinder(columns.counts, 2);
  const findLinkRange = createRangeFinder(columns.linkCounts, 1);
  return {
    ...columns,
    getPoints: (item) => columns.points.subarray(...findPointRange(item)),
    getLinks(item) {
      const [start, end] = columns.linkCounts.length ? findLinkRange(item) : [0, 0];
      return Array.from(columns.linkIds.subarray(start, end), (id, offset) => ({
        id,
        index: columns.linkIndexes[start + offset]!,
      }));
    },
  };
}

export function decodeHits(response: RawResponse): Hits {
  return decode(response, pb.HitsSchema);
}

export function decodeVerdicts(response: RawResponse): Verdicts {
  return decode(response, pb.VerdictsSchema);
}

export function decodeFoundAgents(response: RawResponse): FoundAgents {
  const columns = decode<FoundAgents>(response, pb.FoundAgentsSchema);
  const findRange = createRangeFinder(columns.counts, 1);
  return { ...columns, getIds: (item) => columns.ids.subarray(...findRange(item)) };
}

export function decodeViews(response: RawResponse): Views {
  const columns = decode<Views>(response, pb.ViewsSchema);
  const getWindow = (item: number) => {
    const [left = 0, top = 0, width = 0, height = 0] = columns.windows.subarray(4 * item);
    return { left, top, width, height, rowBytes: Math.ceil(width / 8) };
  };
  const bitmapSizes = Uint32Array.from(columns.statuses, (_, item) => {
    const { rowBytes, height } = getWindow(item);
    return rowBytes * height;
  });
  const findRange = createRangeFinder(bitmapSizes, 1);
  return {
    ...columns,
    isVisible(item, x, y) {
      const [start] = findRange(item);
      const { left, top, width, height, rowBytes } = getWindow(item);
      const [column, row] = [Math.floor(x) - left, Math.floor(y) - top];
      if (!(column >= 0 && column < width && row >= 0 && row < height)) return false;
      return ((columns.bits[start + row * rowBytes + (column >> 3)]! >> (column & 7)) & 1) === 1;
    },
  };
}

export function decodeTickResult(response: RawResponse): TickResult {
  const columns = decode<TickResult>(response, pb.TickResultSchema);
  const findRange = createRangeFinder(columns.routeCounts, 2);
  const getRoute = (id: number, item: number) =>
    [id, columns.routePoints.subarray(...findRange(item))] as const;
  return { ...columns, getRoutes: () => new Map(Array.from(columns.routeIds, getRoute)) };
}

export function decodeSceneContents(response: RawResponse): SceneContents {
  const { info, agents, obstacles, edits, links } = response.decodeBody(pb.SceneContentsSchema);
  const agentBytes = agents ? toBinary(pb.AgentsSchema, agents) : new Uint8Array();
  return { info, agents: decodeColumns(pb.AgentsSchema, agentBytes), obstacles, edits, links };
}

/** Decodes the statuses of a batch, an edit or a tick, and nothing else. */
export function decodeStatuses(response: RawResponse): Uint8Array {
  // TickResult.statuses has the field number of Statuses.statuses.
  const isTick = response.bodySchema === pb.TickResultSchema;
  const bytes = isTick ? response.bodyBytes : response.getBody(pb.StatusesSchema);
  return decodeColumns<TypedColumns<pb.Statuses>>(pb.StatusesSchema, bytes).statuses;
}
