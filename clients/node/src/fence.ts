import type { Cluster } from "./cluster.ts";
import { GridwalkError } from "./errors.ts";
import * as pb from "./generated/gridwalk_pb.ts";
import { createRequest } from "./messages.ts";
import { Health } from "./server.ts";
import type { Server } from "./server.ts";

/** A server that has not yet been found unreachable delays a new replica by at most this. */
const MAX_WAIT_MS = 1000;

/**
 * Keeps a scene's name to one owner across servers.
 *
 * Whoever creates a replica then drops that name on every other server, under the replica's epoch.
 * That removes any older replica, and is rejected where a later client run owns the name. Of two
 * runs that race, at least one sees the other, because each creates before it drops.
 */
export class Fence {
  readonly #timeoutMs: number;
  readonly #request: pb.Request;
  readonly #unfencedServers: Set<Server>;
  readonly #onStale: (error: GridwalkError) => void;

  constructor(
    cluster: Cluster,
    owner: { server: Server; name: string; epoch: bigint },
    onStale: (error: GridwalkError) => void,
  ) {
    const { name, epoch } = owner;
    this.#timeoutMs = cluster.settings.timeoutMs;
    this.#request = createRequest({ case: "dropScene", value: {} }, { name, epoch });
    this.#unfencedServers = new Set(cluster.servers.filter((server) => server !== owner.server));
    this.#onStale = onStale;
  }

  /** Sends the drop to each reachable server that has not had it. Never rejects. */
  async sendDrops(): Promise<void> {
    const reachable = [...this.#unfencedServers].filter(
      ({ health }) => health !== Health.UNREACHABLE,
    );
    await Promise.all(reachable.map((server) => this.#sendDrop(server)));
  }

  async sendDropsAndWait(): Promise<void> {
    const timeout = Promise.withResolvers<void>();
    const timer = setTimeout(timeout.resolve, MAX_WAIT_MS);
    await Promise.race([this.sendDrops(), timeout.promise]);
    clearTimeout(timer);
  }

  async #sendDrop(server: Server): Promise<void> {
    this.#unfencedServers.delete(server);
    try {
      await server.controlConnection.send(this.#request, this.#timeoutMs);
    } catch (error) {
      if (!(error instanceof GridwalkError)) this.#unfencedServers.add(server);
      else if (error.code === pb.Status.STALE_EPOCH) this.#onStale(error);
    }
  }
}
