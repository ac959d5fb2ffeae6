// Measures paths per second in pipelined batches on one connection, to compare with
// `gridwalk load`. As in a game, each batch is built anew and each result is read.
// Arguments: the server, the name of a map, a MovingAI scenario file for it, and seconds.
import { readFileSync } from "node:fs";

import { Client, Status } from "gridwalk-client";

const BATCH_SIZE = 1000;
const PIPELINE_DEPTH = 4;
const WARM_UP_MS = 500;

const [address, mapName, scenarioFile, seconds] = process.argv.slice(2);
if (!address || !mapName || !scenarioFile || !seconds) {
  throw new Error("usage: path-rate.ts SERVER MAP SCENARIO_FILE SECONDS");
}
using client = new Client(address, { connections: 1, token: process.env.GRIDWALK_TOKEN });
const map = client.getMap(mapName);
const { cellSize = 1, originX = 0, originY = 0 } = (await map.describeMap()).settings ?? {};

// A row ends in the start cell, the goal cell and the length.
const segments = Float32Array.from(
  readFileSync(scenarioFile, "utf8")
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields.length >= 9)
    .flatMap((fields) => fields.slice(-5, -1)),
  (cell, index) => (index % 2 ? originY : originX) + (Number(cell) + 0.5) * cellSize,
);
if (segments.length === 0) throw new Error(`${scenarioFile} has no queries`);

const batch = new Float32Array(4 * BATCH_SIZE);
let nextIndex = 0;

/** Returns the number of paths found. */
async function sendBatches(endTime: number): Promise<number> {
  let foundCount = 0;
  while (performance.now() < endTime) {
    for (let index = 0; index < batch.length; index++) {
      batch[index] = segments[nextIndex]!;
      nextIndex = (nextIndex + 1) % segments.length;
    }
    const paths = await map.findPaths(batch);
    for (const status of paths.statuses) foundCount += Number(status === Status.FOUND);
  }
  return foundCount;
}

async function measureRate(durationMs: number): Promise<number> {
  const startTime = performance.now();
  const senders = Array.from({ length: PIPELINE_DEPTH }, () => sendBatches(startTime + durationMs));
  const foundCount = (await Promise.all(senders)).reduce((sum, count) => sum + count);
  return (1000 * foundCount) / (performance.now() - startTime);
}

await measureRate(WARM_UP_MS);
console.log(`${Math.round(await measureRate(1000 * Number(seconds)))} paths per second`);
