// The client reaches every field of the schema. A mock server records what the typed methods send.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";

import { create, fromBinary, ScalarType, toBinary } from "@bufbuild/protobuf";
import { reflect } from "@bufbuild/protobuf/reflect";
import { Client, LOW, Orders, pb } from "gridwalk-client";

import { FrameDecoder, writeFrame } from "../dist/frames.js";

/** Reached only through `Client.call` or by recovery, which the conformance scenarios cover. */
const UNTYPED_FIELDS = [
  "Request.id",
  "Request.list_maps",
  "Request.list_scenes",
  "Request.get_health",
  "Request.get_stats",
  "GetStats.scenes",
  "KeepAlive.scenes",
  "CreateScene.grid",
];

const RESPONSE_CASES = {
  hello: "welcome",
  keepAlive: "statuses",
  checkBarriers: "barriers",
  findPaths: "paths",
  castRays: "hits",
  checkMoves: "verdicts",
  pickPoints: "points",
  readRegion: "region",
  findAgents: "foundAgents",
  computeViews: "views",
  tick: "tick",
  editScene: "statuses",
  createScene: "scene",
  readScene: "contents",
  loadMap: "map",
  describeMap: "map",
  readMap: "grid",
};

function createSampleValue(field) {
  if (field.message) return createSample(field.message);
  const samples = {
    [ScalarType.BYTES]: Uint8Array.of(1),
    [ScalarType.STRING]: "a",
    [ScalarType.BOOL]: true,
    [ScalarType.UINT64]: 1n,
    [ScalarType.FIXED64]: 1n,
  };
  return samples[field.scalar] ?? 1;
}

function createSampleEntry(field) {
  const value = createSampleValue(field);
  return [field.localName, field.fieldKind === "list" ? [value] : value];
}

/** Returns the fields of a message, each with a value that is not its default. */
function createSample(schema, ...omittedNames) {
  const fields = schema.fields.filter((field) => !omittedNames.includes(field.localName));
  return Object.fromEntries(fields.map(createSampleEntry));
}

const getFieldName = (field) => `${field.parent.name}.${field.name}`;

function listSchemaFields(schema) {
  return schema.fields.flatMap((field) => [
    getFieldName(field),
    ...(field.message ? listSchemaFields(field.message) : []),
  ]);
}

function listSetFields(message) {
  return message.fields
    .filter((field) => message.isSet(field))
    .flatMap((field) => {
      const values = field.fieldKind === "list" ? [...message.get(field)] : [message.get(field)];
      return [getFieldName(field), ...(field.message ? values.flatMap(listSetFields) : [])];
    });
}

/** Responds to each request with a sample of its response type. */
async function connectToMock(context) {
  const requests = [];
  const server = createServer((socket) => {
    const decoder = new FrameDecoder();
    socket.on("error", () => {}); // The client resets its connections when it closes.
    socket.on("data", (chunk) => {
      for (const frame of decoder.decode(chunk)) {
        const request = fromBinary(pb.RequestSchema, frame);
        const name = RESPONSE_CASES[request.body.case] ?? "done";
        const body = { case: name, value: createSample(pb.ResponseSchema.field[name].message) };
        if (name === "welcome") body.value.limits = [];
        requests.push(request);
        writeFrame(socket, toBinary(pb.ResponseSchema, create(pb.ResponseSchema, { body })));
      }
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const client = new Client(`127.0.0.1:${server.address().port}`, { token: "a", failover: false });
  context.after(() => {
    client.close();
    server.close();
  });
  return { client, requests, scene: await client.createScene("scene", "map") };
}

function createEveryOrder() {
  const [one, point, areas] = [[1], [1, 1], [createSample(pb.AreaSchema)]];
  const options = createSample(pb.PathOptionsSchema);
  return new Orders()
    .place(one, point, {
      mover: options.mover,
      speeds: one,
      headings: one,
      radii: one,
      masses: one,
      fixed: [true],
      groups: one,
      collides: one,
      views: one,
      viewGroups: one,
      viewSights: [true],
      tags: one,
    })
    .move(one, point, { options })
    .follow(one, one, { offsets: point, throughWalls: [true], minRanges: one, leashes: one })
    .flee(one, one, one)
    .walk(one, one, point, { loops: [true] })
    .steer(one, point)
    .push(one, point, one)
    .setSpeeds(one, one)
    .stop(one)
    .remove(one)
    .putObstacles(one, areas, LOW)
    .removeObstacles(one)
    .setCells(areas, LOW)
    .putLinks(one, point, point, one, { oneWays: [true] })
    .removeLinks(one);
}

/** Returns the schema and the result of each query that has columns. */
async function runEveryQuery(queries) {
  const column = [1];
  await queries.checkBarriers(column, createSample(pb.CheckBarriersSchema));
  await queries.readRegion(createSample(pb.ReadRegionSchema));
  await queries.describeMap();
  await queries.readMap();
  const pickOptions = createSample(pb.PickPointsSchema, "random");
  return [
    [pb.PathsSchema, await queries.findPaths(column, createSample(pb.PathOptionsSchema))],
    [pb.HitsSchema, await queries.castRays(column, createSample(pb.CastRaysSchema))],
    [
      pb.VerdictsSchema,
      await queries.checkMoves(column, column, column, createSample(pb.CheckMovesSchema)),
    ],
    [pb.PointsSchema, await queries.pickPoints(column, 1, 1, pickOptions)],
    [
      pb.FoundAgentsSchema,
      await queries.findAgents(column, column, createSample(pb.FindAgentsSchema)),
    ],
    [
      pb.ViewsSchema,
      await queries.computeViews(column, column, createSample(pb.ComputeViewsSchema)),
    ],
  ];
}

test("the typed methods set every field of a request, and send every order type", async (context) => {
  const { client, requests, scene } = await connectToMock(context);
  await runEveryQuery(scene.withDeadline(1000));
  await scene.tick(1, createEveryOrder(), { routes: true });
  await scene.edit(createSample(pb.EditSceneSchema));
  await scene.read(createSample(pb.ReadSceneSchema, "rebuild"));
  const saved = await scene.save();
  saved.snapshot = Uint8Array.from({ length: 5_000_000 }); // Takes two parts.
  await client.restoreScene("restored", saved);
  await client.loadMap("grid", createSample(pb.GridSchema));
  await client.loadMap("file", createSample(pb.MapFileSchema));
  await client.unloadMap("file");
  await scene.drop();

  const setFields = requests.flatMap((request) =>
    listSetFields(reflect(pb.RequestSchema, request)),
  );
  const reachedFields = new Set([...setFields, ...UNTYPED_FIELDS]);
  assert.deepEqual(
    new Set(listSchemaFields(pb.RequestSchema)).difference(reachedFields),
    new Set(),
  );
  const sentTypes = requests
    .flatMap(({ body }) => body.value.orders ?? [])
    .map((group) => group.type);
  const allTypes = pb.OrderTypeSchema.values.map((value) => value.number).filter(Boolean);
  assert.deepEqual(new Set(sentTypes), new Set(allTypes));
});

test("every column of a response is returned as an array of its type", async (context) => {
  const { scene } = await connectToMock(context);
  const arrayTypes = {
    [ScalarType.FLOAT]: Float32Array,
    [ScalarType.FIXED32]: Uint32Array,
    [ScalarType.SFIXED32]: Int32Array,
    [ScalarType.BYTES]: Uint8Array,
  };
  const contents = await scene.read();
  const results = [
    ...(await runEveryQuery(scene)),
    [pb.TickResultSchema, await scene.tick(1)],
    [pb.AgentsSchema, contents.agents],
  ];
  for (const [schema, result] of results) {
    for (const field of schema.fields) {
      assert.deepEqual(
        result[field.localName],
        arrayTypes[field.scalar].of(1),
        getFieldName(field),
      );
    }
  }
  const expectedNames = Object.keys(createSample(pb.SceneContentsSchema, "rebuild"));
  assert.deepEqual(Object.keys(contents), expectedNames);
});

test("frames are decoded wherever the stream is split", () => {
  const stream = Buffer.from([0, 0, 0, 2, 7, 8, 0, 0, 0, 0, 0, 0, 0, 1, 9]);
  for (let chunkBytes = 1; chunkBytes <= stream.length; chunkBytes++) {
    const decoder = new FrameDecoder();
    const frames = [];
    for (let offset = 0; offset < stream.length; offset += chunkBytes) {
      frames.push(...decoder.decode(stream.subarray(offset, offset + chunkBytes)));
    }
    assert.deepEqual(
      frames.map((frame) => [...frame]),
      [[7, 8], [], [9]],
    );
  }
  const tlsAlert = [0x15, 3, 3, 0, 2];
  for (const greeting of ["HTTP/1.1", tlsAlert]) {
    assert.throws(() => new FrameDecoder().decode(Buffer.from(greeting)), /not a Gridwalk server/);
  }
});
