import type { Cluster } from "./cluster.ts";
import type { Connection } from "./connection.ts";
import { createRejection, GridwalkError, hasCode, ignoreError } from "./errors.ts";
import * as pb from "./generated/gridwalk_pb.ts";
import { createRequest } from "./messages.ts";
import type { RawResponse } from "./messages.ts";
import type { JournalEntry, RecoveryLog } from "./recovery-log.ts";
import { decodeStatuses } from "./results.ts";
import { retry } from "./retry.ts";
import { Health } from "./server.ts";
import type { Server } from "./server.ts";

const FIRST_ERROR_STATUS = 32;
/** A replay gives these if the agent was placed by a tool, outside the journal. */
const TOLERATED_STATUSES: number[] = [pb.Status.NO_SUCH_AGENT, pb.Status.NO_SUCH_TARGET];

export type SceneDefinition = Pick<pb.CreateScene, "map" | "mapHash" | "idleMs">;

/** A scene's copy on one server, with its connection, its epoch and its tick numbers. */
export class SceneReplica {
  readonly server: Server;
  readonly name: string;
  readonly definition: SceneDefinition;
  readonly epoch: bigint;
  nextTick = 1n;
  /** Its idle time was restarted at or after this time. */
  renewalTime = performance.now();
  /** No further call may be sent to it. */
  isLost = false;
  readonly #cluster: Cluster;
  readonly #connection: Connection;
  #bootId: bigint | undefined;

  constructor(cluster: Cluster, server: Server, name: string, definition: SceneDefinition) {
    this.server = server;
    this.name = name;
    this.definition = { ...definition };
    this.epoch = cluster.takeEpoch();
    this.#cluster = cluster;
    this.#connection = server.getNextConnection();
  }

  /** True if a restart or the idle time explains its absence. Otherwise it was dropped. */
  get isRestartedOrExpired(): boolean {
    const isExpired = performance.now() - this.renewalTime >= this.definition.idleMs;
    return isExpired || this.#connection.bootId !== this.#bootId;
  }

  /** Addresses `request` to this replica, and numbers a tick with `nextTick`. */
  send(request: pb.Request, timeoutMs: number): Promise<RawResponse> {
    request.name = this.name;
    request.epoch = this.epoch;
    if (request.body.case === "tick") request.body.value.number = this.nextTick;
    return this.#connection.send(request, timeoutMs);
  }

  sendBulk(request: pb.Request): Promise<RawResponse> {
    return this.send(request, this.#cluster.settings.bulkTimeoutMs);
  }

  /** Creates the scene on the server, in the state that `log` records. */
  async createScene(log: RecoveryLog): Promise<void> {
    await this.#createEmptyScene(log.grid);
    try {
      await this.#replayWrites(log.listEntries(this.server.maxFrameBytes));
    } catch (error) {
      if (error instanceof GridwalkError) await this.dropScene();
      throw error;
    }
  }

  /** Never rejects: an unreachable replica expires after its idle time. */
  async dropScene(): Promise<void> {
    await retry(this.#cluster.settings.timeoutMs, async (remainingMs) => {
      if (this.server.health === Health.UNREACHABLE) return;
      await this.send(createRequest({ case: "dropScene", value: {} }), remainingMs);
    }).catch(ignoreError);
  }

  async #createEmptyScene(grid: pb.Grid | undefined): Promise<void> {
    const { name, epoch, server } = this;
    const { timeoutMs, bulkTimeoutMs } = this.#cluster.settings;
    const buildRequest = (attachedGrid?: pb.Grid): pb.Request =>
      createRequest(
        { case: "createScene", value: { ...this.definition, grid: attachedGrid } },
        { name, epoch },
      );
    let response: RawResponse;
    try {
      response = await this.#cluster.sendWithMap(
        server,
        this.#connection,
        buildRequest(),
        timeoutMs,
      );
      this.#bootId = this.#connection.bootId;
    } catch (error) {
      if (!grid || !hasCode(error, pb.Status.NO_SUCH_NAME, pb.Status.HASH_MISMATCH)) throw error;
      response = await server.mapConnection.send(buildRequest(grid), bulkTimeoutMs);
      this.#bootId = server.mapConnection.bootId;
    }
    this.definition.mapHash = response.decodeBody(pb.SceneInfoSchema).mapHash;
  }

  /** Pipelines the writes. That is safe, since a failure abandons the whole replica. */
  async #replayWrites(entries: JournalEntry[]): Promise<void> {
    const replayWrite = async ({ request, statuses }: JournalEntry): Promise<void> => {
      if (request.body.case === "tick") request.body.value.quiet = true;
      const response = this.sendBulk(request);
      if (request.body.case === "tick") this.nextTick++;
      this.#checkStatuses(decodeStatuses(await response), statuses);
    };
    for (const result of await Promise.allSettled(entries.map(replayWrite))) {
      if (result.status === "rejected") throw result.reason;
    }
  }

  /** Rejects a replica on which an order newly fails, as it does under a lower limit. */
  #checkStatuses(statuses: Uint8Array, expectedStatuses: Uint8Array): void {
    const newError = statuses.find(
      (status, index) =>
        status >= FIRST_ERROR_STATUS &&
        status !== expectedStatuses[index] &&
        !TOLERATED_STATUSES.includes(status),
    );
    if (newError) {
      throw createRejection(newError, `${this.server.address} cannot restore scene "${this.name}"`);
    }
  }
}
