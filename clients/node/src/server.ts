import type { Cluster } from "./cluster.ts";
import { Connection } from "./connection.ts";
import { TimeoutError } from "./errors.ts";
import * as pb from "./generated/gridwalk_pb.ts";
import { createRequest } from "./messages.ts";
import type { RawResponse } from "./messages.ts";
import { decodeStatuses } from "./results.ts";
import type { SceneSession } from "./scene-session.ts";

const ADDRESS_PATTERN = /^(?:\[([^\]]+)\]|([^:[\]/\s]+))(?::(\d{1,5}))?$/;
const DEFAULT_PORT = 7470;

/** In order of preference. A server is assumed ready until it shows otherwise. */
export enum Health {
  READY,
  DRAINING,
  UNREACHABLE,
}

/** The client's view of one server: its health, its connections and its scenes. */
export class Server {
  readonly address: string;
  readonly host: string;
  readonly port: number;
  readonly sessions = new Set<SceneSession>();
  /** Heartbeats and fences must not wait behind a query, nor ticks behind a map load. */
  readonly controlConnection: Connection;
  readonly mapConnection: Connection;
  health = Health.READY;
  /** The number of replicas that are being created here. */
  pendingSceneCount = 0;
  maxFrameBytes = Infinity;
  readonly #cluster: Cluster;
  readonly #dataConnections: Connection[];
  readonly #mapLoads = new Map<pb.Request, Promise<RawResponse>>();
  #nextConnectionIndex = 0;
  #isHeartbeatPending = false;
  #bootId: bigint | undefined;
  /** The process `#bootId` was running at or after this time. */
  #lastAliveTime = -Infinity;
  #responseCount = 0;

  constructor(cluster: Cluster, address: string) {
    const match = ADDRESS_PATTERN.exec(address);
    const host = match?.[1] ?? match?.[2];
    this.port = Number(match?.[3] ?? DEFAULT_PORT);
    if (!host || this.port > 65535) {
      throw new TypeError(`address must be HOST or HOST:PORT, got "${address}"`);
    }
    this.address = address;
    this.host = host;
    this.#cluster = cluster;
    const createConnection = (): Connection => new Connection(this, cluster.settings);
    this.controlConnection = createConnection();
    this.mapConnection = createConnection();
    this.#dataConnections = Array.from({ length: cluster.settings.connections }, createConnection);
  }

  get connections(): Connection[] {
    return [this.controlConnection, this.mapConnection, ...this.#dataConnections];
  }

  get sceneCount(): number {
    return this.sessions.size + this.pendingSceneCount;
  }

  getNextConnection(): Connection {
    return this.#dataConnections[this.#nextConnectionIndex++ % this.#dataConnections.length]!;
  }

  /** Concurrent callers with the same `request` object share one load. */
  loadMap(request: pb.Request): Promise<RawResponse> {
    return this.#mapLoads.getOrInsertComputed(request, () =>
      this.mapConnection
        .send(request, this.#cluster.settings.bulkTimeoutMs)
        .finally(() => this.#mapLoads.delete(request)),
    );
  }

  onHandshake(connection: Connection, welcome: pb.Welcome, isDraining: boolean): void {
    const frameLimit = welcome.limits.find((limit) => limit.name === "max_frame_bytes");
    this.maxFrameBytes = Number(frameLimit?.value ?? Infinity);
    if (connection === this.controlConnection) this.#detectRestart(welcome);
    else if (welcome.bootId !== this.#bootId) this.startHeartbeat();
    this.#updateHealth(isDraining);
  }

  onResponse(isDraining: boolean): void {
    this.#updateHealth(isDraining);
    this.disconnectIfDrained();
  }

  /** A draining server exits when its last client has disconnected. */
  disconnectIfDrained(): void {
    if (this.health !== Health.DRAINING || this.sceneCount > 0) return;
    for (const connection of this.connections) connection.disconnectIfIdle();
  }

  markUnreachable(): void {
    this.health = Health.UNREACHABLE;
  }

  /** Renews the scenes. With none, the response still shows the server's health. */
  startHeartbeat(): void {
    if (this.#isHeartbeatPending) return;
    this.#isHeartbeatPending = true;
    const responseCount = this.#responseCount;
    void this.#sendHeartbeat()
      .catch((error: unknown) => {
        // A host that vanishes closes no socket.
        if (!(error instanceof TimeoutError) || responseCount !== this.#responseCount) return;
        this.markUnreachable();
        for (const connection of this.connections) connection.disconnect(error.message);
      })
      .finally(() => (this.#isHeartbeatPending = false));
  }

  async #sendHeartbeat(): Promise<void> {
    const renewed = Array.from(this.sessions, (session) => ({ session, replica: session.replica }));
    const scenes = renewed.map(({ session }) => session.name);
    const request = createRequest({ case: "keepAlive", value: { scenes } });
    const sendTime = performance.now();
    const response = await this.controlConnection.send(request, this.#cluster.settings.timeoutMs);
    const statuses = decodeStatuses(response);
    this.#lastAliveTime = sendTime;
    for (const [index, { session, replica }] of renewed.entries()) {
      if (statuses[index] === pb.Status.OK) replica.renewalTime = sendTime;
      else session.probeReplica();
    }
  }

  /** A process that ran at the same time as the last one is its peer behind a load balancer. */
  #detectRestart(welcome: pb.Welcome): void {
    const startTime = performance.now() - Number(welcome.uptimeMs);
    const isOtherProcess = this.#bootId !== undefined && this.#bootId !== welcome.bootId;
    if (isOtherProcess && startTime > this.#lastAliveTime) {
      this.#cluster.notify((client) => client.emit("serverRestarted", this.address));
    }
    this.#bootId = welcome.bootId;
  }

  #updateHealth(isDraining: boolean): void {
    this.#responseCount++;
    const health = isDraining ? Health.DRAINING : Health.READY;
    if (health === this.health) return;
    this.health = health;
    this.#cluster.scheduleMaintenance();
  }
}
