/** Exponential backoff. */
import { setTimeout as sleep } from "node:timers/promises";

import { ConnectionError, TimeoutError } from "./errors.ts";

const MIN_BACKOFF_MS = 4;
const MAX_BACKOFF_MS = 256;

export function getNextBackoffMs(backoffMs: number): number {
  return Math.min(Math.max(2 * backoffMs, MIN_BACKOFF_MS), MAX_BACKOFF_MS);
}

/** Calls `attempt` again after each ConnectionError, for up to `timeoutMs`. */
export async function retry<T>(
  timeoutMs: number,
  attempt: (remainingMs: number) => Promise<T>,
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  let lastError: ConnectionError | undefined;
  for (let remainingMs = timeoutMs, backoffMs = 0; ; backoffMs = getNextBackoffMs(backoffMs)) {
    try {
      return await attempt(remainingMs);
    } catch (error) {
      // If failed connections took most of the time, they are the cause to report.
      if (error instanceof TimeoutError && lastError && remainingMs < timeoutMs / 2)
        throw lastError;
      remainingMs = deadline - performance.now() - backoffMs;
      if (!(error instanceof ConnectionError) || remainingMs < backoffMs) throw error;
      lastError = error;
    }
    await sleep(backoffMs);
  }
}
