// Each method of the client against a real server. The conformance scenarios cover failures.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, test } from "node:test";
import { promisify } from "node:util";

import { Client, EventType, GridwalkError, Orders, Status, pb } from "gridwalk-client";

import { startServer } from "./server.js";

const ROOM = `
......#..
......#..
......#..`;

const server = await startServer();
const client = new Client(server.address);
after(() => {
  client.close();
  server[Symbol.dispose]();
});
const content = Buffer.from(ROOM);
await client.loadMap("room", { content, settings: [{ name: "blocked", value: "#" }] });
const room = client.getMap("room");

function assertColumn(actual, type, expected) {
  assert.deepEqual(actual, type.from(expected));
}

test("barriers, rays, move checks and points return typed columns", async () => {
  const segments = Float32Array.of(0.5, 0.5, 5.5, 0.5, 0.5, 0.5, 8.5, 0.5);
  assertColumn(await room.checkBarriers(segments), Uint8Array, [Status.CLEAR, Status.BLOCKED]);
  const hits = await room.castRays(segments.subarray(4));
  assertColumn(hits.cells, Int32Array, [6, 0]);
  assertColumn(hits.normals, Int32Array, [-1, 0]);
  const verdicts = await room.checkMoves([2], [0.5, 0.5, 4.5, 0.5], [1]);
  assertColumn(verdicts.statuses, Uint8Array, [Status.TOO_FAR]);
  const points = await room.pickPoints([0.5, 0.5, 7.5, 1.5], 0.1, 3, { seed: 0 });
  assertColumn(points.getPoints(1), Float32Array, [7.5, 1.5]);
});

test("a batch of paths larger than a socket read is split by item", async () => {
  const pathCount = 20_000;
  const segments = Array.from({ length: pathCount }, (_, item) => [
    0.5,
    0.5,
    0.5 + (item % 9),
    0.5,
  ]);
  const paths = await room.findPaths(segments.flat(), { shape: pb.Shape.CELLS });
  for (let item = 0; item < pathCount; item++) {
    assert.equal(paths.getPoints(item).at(-2), item % 9 < 6 ? 0.5 + (item % 9) : undefined);
  }
  assert.throws(() => paths.getPoints(pathCount), RangeError);
});

test("pipelined queries get their own responses, although their array is reused", async () => {
  const segment = Float32Array.of(0.5, 0.5, 0, 0.5);
  const pending = Array.from({ length: 500 }, (_, index) => {
    segment[2] = 0.5 + (index % 6);
    return room.findPaths(segment);
  });
  for (const [index, paths] of (await Promise.all(pending)).entries()) {
    assert.equal(paths.lengths[0], index % 6);
  }
});

test("a field of view includes the walls that bound it", async () => {
  const views = await room.computeViews([8.5, 1.5, 0.5, 1.5], [20, 20]);
  const drawRow = (item) =>
    Array.from({ length: 10 }, (_, x) => +views.isVisible(item, x, 1)).join("");
  assert.deepEqual([drawRow(0), drawRow(1)], ["0000001110", "1111111000"]);
});

test("an agent crosses a link, and is found and listed", async () => {
  await using scene = await client.createScene("links", "room");
  const orders = new Orders()
    .putLinks([7], [5.5, 0.5], [7.5, 0.5], [1])
    .place([1, 2], [0.5, 0.5, 0.5, 2.5], { speeds: [100, 1] })
    .move([1], [8.5, 0.5], { tags: [9] });
  const first = await scene.tick(1, orders, { routes: true });
  assertColumn(first.getRoutes().get(1).subarray(0, 2), Float32Array, [0.5, 0.5]);
  const second = await scene.tick(1000);
  assertColumn(second.eventTypes, Uint8Array, [EventType.TOOK_LINK, EventType.ARRIVED]);
  assertColumn(second.eventTags, Uint32Array, [9, 9]);

  const paths = await scene.findPaths([0.5, 0.5, 1.5, 0.5, 0.5, 0.5, 8.5, 0.5]);
  assert.deepEqual([paths.getLinks(0), paths.getLinks(1)], [[], [{ id: 7, index: 1 }]]);
  const found = await scene.findAgents([0.5, 2.5, 8, 0.5], [1, 20]);
  assertColumn(found.getIds(1), Uint32Array, [1, 2]);
  assertColumn((await scene.read({ ids: [1] })).agents.x, Float32Array, [8.5]);
});

test("a map that was read can be loaded again", async () => {
  const copy = await client.loadMap("copy", await room.readMap());
  assert.equal(copy.hash, (await room.describeMap()).hash);
  const region = await client.getMap("copy").readRegion({ x: 5, y: 0, width: 2, height: 1 });
  assertColumn(region.cells, Uint8Array, [1, 0]);
  await client.unloadMap("copy");
  await assert.rejects(
    client.getMap("copy").describeMap(),
    (error) => error instanceof GridwalkError && error.code === Status.NO_SUCH_NAME,
  );
});

test("an invalid argument is rejected before it is sent, and the scene continues", async () => {
  await using scene = await client.createScene("arguments", "room");
  const segment = [0.5, 0.5, 1.5, 0.5];
  await assert.rejects(
    scene.findPaths(segment, { stop_range: 1 }),
    /PathOptions has no field stop_range/,
  );
  await assert.rejects(scene.findPaths([segment]), /segments\[0\] must be a number/);
  await assert.rejects(scene.tick(NaN), /durationMs must be between 0 and 60000, got NaN/);
  await assert.rejects(scene.tick(0, new Orders().setCells([{ x: 0.5 }], 1)), /Area.x/);
  assert.throws(() => new Orders().stop([2 ** 32]), /ids\[0\] must be a number that fits/);
  assert.throws(() => new Orders().move([1], [0, 0], { speeds: [1] }), /no field speeds/);
  assert.throws(() => new Client("host:70000"), /address must be HOST or HOST:PORT/);
  assert.throws(() => new Client("host", { timeout: 1 }), /no option timeout/);
  const result = await scene.tick(0, new Orders().place([1], [0.5, 0.5], { collides: [~0] }));
  assertColumn(result.statuses, Uint8Array, [Status.OK]);
});

test("the example runs, and its process exits", async () => {
  const example = `${import.meta.dirname}/../examples/game-loop.ts`;
  const options = { timeout: 60_000 };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [example, server.address],
    options,
  );
  assert.match(stdout, /^20 guards made [1-9]\d* trips\n$/);
});
