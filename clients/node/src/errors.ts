import { create } from "@bufbuild/protobuf";

import * as pb from "./generated/gridwalk_pb.ts";

/** A request was rejected, and changed nothing. */
export class GridwalkError extends Error {
  override readonly name = "GridwalkError";
  readonly code: pb.Status;
  /** The server's whole response, which may also name a limit. */
  readonly error: pb.Error;

  constructor(error: pb.Error) {
    super(`${pb.StatusSchema.value[error.code]?.name ?? error.code}: ${error.message}`);
    this.code = error.code;
    this.error = error;
  }
}

/** No response arrived in time, or a query exceeded its deadline on the server. */
export class TimeoutError extends Error {
  override readonly name = "TimeoutError";
}

/** No server could be reached. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
}

/** The scene could not be recovered. Create it again from the game's state. */
export class SceneLostError extends Error {
  override readonly name = "SceneLostError";
}

export function createRejection(code: pb.Status, message: string): GridwalkError {
  return new GridwalkError(create(pb.ErrorSchema, { code, message }));
}

export function hasCode(error: unknown, ...codes: pb.Status[]): boolean {
  return error instanceof GridwalkError && codes.includes(error.code);
}

/** Returns true for the errors that a server or the network can cause. */
export function isRequestError(error: unknown): error is Error {
  return [GridwalkError, TimeoutError, ConnectionError].some((type) => error instanceof type);
}

export function toError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/** Handles the rejection of a background task whose failure is reported by other means. */
export function ignoreError(): void {}
