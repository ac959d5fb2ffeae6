// The Node.js client's driver for the scenarios in tests/sdk/conformance. See its README.md.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { Client, GridwalkError, Orders, pb } from "gridwalk-client";

const ERROR_NAMES = {
  TimeoutError: "timeout",
  ConnectionError: "connection",
  SceneLostError: "lost",
};
const EVENT_NAMES = {
  serverRestarted: "server_restarted",
  sceneLost: "scene_lost",
  sceneMoved: "scene_moved",
  moveFailed: "move_failed",
};

const writeLine = (fields) => console.log(JSON.stringify(fields));
const decode = (schema, text) => fromBinary(schema, Uint8Array.fromBase64(text));
const encode = (schema, fields) => toBinary(schema, create(schema, fields)).toBase64();
const readOptionalFile = (path) => path && readFileSync(path);

const convertColumn = ([name, column]) => [
  name,
  column instanceof Uint8Array ? column : [...column],
];

/** Converts typed columns to the arrays of a generated message. */
function toPlainColumns(columns) {
  return Object.fromEntries(
    Object.entries(columns)
      .filter(([, column]) => ArrayBuffer.isView(column))
      .map(convertColumn),
  );
}

/** Each public method is an `op` of the driver protocol. */
class DrivenClient {
  #client;
  #scenes = new Map();

  open(command) {
    const { ca, certificate, key } = command;
    const [cert, privateKey] = [certificate, key].map(readOptionalFile);
    this.#client = new Client(command.addresses, {
      token: command.token,
      tls: ca && { ca: readFileSync(ca), cert, key: privateKey },
      timeoutMs: command.timeout_ms,
      idleMs: command.idle_ms,
      recoveryTimeoutMs: command.recovery_timeout_ms,
      connections: command.connections,
      failover: command.failover,
    });
    for (const [name, event] of Object.entries(EVENT_NAMES)) {
      this.#client.on(name, (subject) =>
        writeLine({ client: command.client, event, subject: subject.name ?? subject }),
      );
    }
  }

  close() {
    this.#client?.close();
  }

  async request({ request, server }) {
    const body = await this.#callMethod(decode(pb.RequestSchema, request), server);
    return { response: encode(pb.ResponseSchema, { body }) };
  }

  async call({ request, server }) {
    const response = await this.#client.call(server, decode(pb.RequestSchema, request));
    return { response: encode(pb.ResponseSchema, response) };
  }

  async move_to({ scene, server }) {
    await this.#scenes.get(scene).moveTo(server);
  }

  get_server({ scene }) {
    return { server: this.#scenes.get(scene).server };
  }

  async save({ scene }) {
    return { saved: encode(pb.SavedSceneSchema, await this.#scenes.get(scene).save()) };
  }

  async restore({ scene, saved }) {
    const message = decode(pb.SavedSceneSchema, saved);
    this.#scenes.set(scene, await this.#client.restoreScene(scene, message));
  }

  async #callMethod({ name, body: { case: bodyName, value } }, server) {
    const client = this.#client;
    const target = this.#scenes.get(name) ?? client.getMap(name);
    switch (bodyName) {
      case "loadMap":
        return { case: "map", value: await client.loadMap(name, value.source.value) };
      case "unloadMap":
        return await client.unloadMap(name);
      case "createScene":
        this.#scenes.set(name, await client.createScene(name, value.map, { server }));
        return undefined;
      case "dropScene":
        return await target.drop();
      case "tick": {
        const orders = new Orders();
        for (const group of value.orders) orders.addGroup(group.type, group);
        const result = await target.tick(value.durationUs / 1000, orders, value);
        return { case: "tick", value: toPlainColumns(result) };
      }
      case "editScene":
        return { case: "statuses", value: { statuses: await target.edit(value) } };
      case "readScene": {
        const contents = await target.read(value);
        return {
          case: "contents",
          value: { ...contents, agents: toPlainColumns(contents.agents) },
        };
      }
      case "checkBarriers":
        return {
          case: "barriers",
          value: { statuses: await target.checkBarriers(value.segments) },
        };
      case "describeMap":
        return { case: "map", value: await target.describeMap() };
      default:
        throw new Error(`the driver has no method for ${bodyName}`);
    }
  }
}

const clients = new Map();

async function runCommand(command) {
  try {
    const client = clients.getOrInsertComputed(command.client, () => new DrivenClient());
    writeLine({ id: command.id, ...(await client[command.op](command)) });
  } catch (error) {
    const kind =
      error instanceof GridwalkError
        ? pb.StatusSchema.value[error.code].name
        : ERROR_NAMES[error.name];
    writeLine({ id: command.id, error: kind ?? "other", message: String(error) });
  }
}

createInterface({ input: process.stdin })
  .on("line", (line) => void runCommand(JSON.parse(line)))
  .on("close", () => clients.forEach((client) => client.close()));
