/** Executes and times requests for `./dev bench`. See tests/interface_bench/drivers/driver.h. */
import { create, fromBinary, ScalarType, toBinary } from "@bufbuild/protobuf";
import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { Client, Orders, pb } from "gridwalk-client";
import type { Fields, Scene } from "gridwalk-client";

import { FrameDecoder } from "../dist/frames.js";

type ResponseCase = pb.Response["body"]["case"];

const address = process.argv[2]!;
using client = new Client(address, { timeoutMs: 60_000 });
const scenes = new Map<string, Scene>();
let savedScene = create(pb.SavedSceneSchema);

function convertField(field: DescField, value: unknown): unknown {
  const schema = field.message;
  if (field.fieldKind !== "list") return schema ? convertMessage(schema, value as object) : value;
  if (schema) return (value as object[]).map((item) => convertMessage(schema, item));
  if (field.scalar === ScalarType.FLOAT) return Float32Array.from(value as number[]);
  if (field.scalar === ScalarType.FIXED32) return Uint32Array.from(value as number[]);
  return field.scalar === ScalarType.SFIXED32 ? Int32Array.from(value as number[]) : value;
}

/** Returns the fields of `message` as a game passes them: with a typed array for each column. */
function convertMessage<T extends object>(schema: DescMessage, message: T): Fields<T> {
  const entries = Object.entries(message).flatMap(([name, value]) => {
    const field = schema.field[name];
    return field ? [[name, convertField(field, value)]] : [];
  });
  return Object.fromEntries(entries) as Fields<T>;
}

/** Returns a response with the columns of `result`, and `elapsedNs` as its id. */
function createResponse(bodyCase: ResponseCase, result: unknown, elapsedNs: bigint): pb.Response {
  if (!bodyCase) return create(pb.ResponseSchema, { id: elapsedNs });
  const value = convertColumns(result instanceof Uint8Array ? { statuses: result } : result);
  const body = { case: bodyCase, value } as pb.Response["body"];
  return create(pb.ResponseSchema, { id: elapsedNs, body });
}

function convertColumns(result: unknown): object {
  const entries = Object.entries(result as object).map(([name, value]: [string, unknown]) => {
    if (name === "agents" && !ArrayBuffer.isView(value)) return [name, convertColumns(value)];
    const isColumn = ArrayBuffer.isView(value) && !(value instanceof Uint8Array);
    return [name, isColumn ? Array.from(value as Float32Array) : value];
  });
  return Object.fromEntries(entries) as object;
}

/** The member of `Response.body` that holds the result, and the call to time. */
type Call = [ResponseCase, () => Promise<unknown>];

function createQueryCall({ name, body }: pb.Request): Call | undefined {
  const queries = scenes.get(name) ?? client.getMap(name);
  switch (body.case) {
    case "checkBarriers": {
      const { segments = [], ...options } = convertMessage(pb.CheckBarriersSchema, body.value);
      return ["barriers", () => queries.checkBarriers(segments, options)];
    }
    case "findPaths": {
      const { segments = [], options } = convertMessage(pb.FindPathsSchema, body.value);
      return ["paths", () => queries.findPaths(segments, options)];
    }
    case "castRays": {
      const { segments = [], ...options } = convertMessage(pb.CastRaysSchema, body.value);
      return ["hits", () => queries.castRays(segments, options)];
    }
    case "checkMoves": {
      const fields = convertMessage(pb.CheckMovesSchema, body.value);
      const { counts = [], points = [], budgets = [], ...options } = fields;
      return ["verdicts", () => queries.checkMoves(counts, points, budgets, options)];
    }
    case "pickPoints": {
      const { centres = [], mover, anywhere } = convertMessage(pb.PickPointsSchema, body.value);
      const { radius, count, random, seed } = body.value;
      const options = { mover, anywhere, seed: random ? seed : undefined };
      return ["points", () => queries.pickPoints(centres, radius, count, options)];
    }
    case "findAgents": {
      const fields = convertMessage(pb.FindAgentsSchema, body.value);
      const { centres = [], radii = [], ...options } = fields;
      return ["foundAgents", () => queries.findAgents(centres, radii, options)];
    }
    case "computeViews": {
      const fields = convertMessage(pb.ComputeViewsSchema, body.value);
      const { centres = [], radii = [], ...options } = fields;
      return ["views", () => queries.computeViews(centres, radii, options)];
    }
    case "readRegion":
      return ["region", () => queries.readRegion(body.value)];
    default:
      return undefined;
  }
}

function createSceneCall({ name, body }: pb.Request): Call | undefined {
  const scene = scenes.get(name)!;
  switch (body.case) {
    case "tick": {
      const { orders: groups = [], routes } = convertMessage(pb.TickSchema, body.value);
      const orders = new Orders();
      for (const group of groups) orders.addGroup(group.type!, group);
      return ["tick", () => scene.tick(body.value.durationUs / 1000, orders, { routes })];
    }
    case "editScene": {
      const edits = convertMessage(pb.EditSceneSchema, body.value);
      return ["statuses", () => scene.edit(edits)];
    }
    case "readScene":
      if (!body.value.rebuild) return ["contents", () => scene.read()];
      return [undefined, async () => (savedScene = await scene.save())];
    case "createScene": {
      const { map } = body.value;
      const createScene = (): Promise<Scene> =>
        map ? client.createScene(name, map) : client.restoreScene(name, savedScene);
      return [undefined, async () => scenes.set(name, await createScene())];
    }
    case "dropScene":
      scenes.delete(name);
      return [undefined, () => scene.drop()];
    default:
      return undefined;
  }
}

function createMapCall({ name, body }: pb.Request): Call | undefined {
  if (body.case === "unloadMap") return [undefined, () => client.unloadMap(name)];
  if (body.case !== "loadMap") return undefined;
  return ["map", () => client.loadMap(name, body.value.source.value!)];
}

async function executeRequest(request: pb.Request): Promise<pb.Response> {
  const call = createQueryCall(request) ?? createSceneCall(request) ?? createMapCall(request);
  const startNs = process.hrtime.bigint();
  if (!call) {
    const response = await client.call(address, request);
    return { ...response, id: process.hrtime.bigint() - startNs };
  }
  const result = await call[1]();
  return createResponse(call[0], result, process.hrtime.bigint() - startNs);
}

const decoder = new FrameDecoder();
const pendingFrames: Uint8Array[] = [];
for await (const chunk of process.stdin) {
  for (const message of decoder.decode(chunk as Buffer)) {
    if (message.length === 0) {
      process.stdout.write(Buffer.concat(pendingFrames.splice(0)));
      continue;
    }
    const response = await executeRequest(fromBinary(pb.RequestSchema, message));
    const bytes = toBinary(pb.ResponseSchema, response);
    const header = Buffer.alloc(4);
    header.writeUInt32BE(bytes.length);
    pendingFrames.push(header, bytes);
  }
}
