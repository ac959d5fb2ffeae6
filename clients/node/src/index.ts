/**
 * A client of Gridwalk servers. Start at {@link Client}.
 *
 * `pb` has the generated messages and enums, whose schema documents every field.
 *
 * @module
 */
export * as pb from "./generated/gridwalk_pb.ts";
export { EventType, Status } from "./generated/gridwalk_pb.ts";

export { Client } from "./client.ts";
export type { Column, Fields, Flags } from "./columns.ts";
export { ConnectionError, GridwalkError, SceneLostError, TimeoutError } from "./errors.ts";
export { FLOOR, LOW, Orders, WALL } from "./orders.ts";
export type { Queries } from "./queries.ts";
export type * from "./results.ts";
export type { Scene } from "./scene.ts";
export type { ClientEvents, ClientOptions } from "./settings.ts";
