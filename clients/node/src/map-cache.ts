import * as pb from "./generated/gridwalk_pb.ts";
import { createRequest } from "./messages.ts";
import type { SceneReplica } from "./scene-replica.ts";

/**
 * The maps of a client's scenes, kept so that a scene can be restored where its map is absent.
 * It holds the latest version of each name. A scene keeps a reference to its own version.
 */
export class MapCache {
  readonly #entries = new Map<string, { mapHash: bigint; grid: Promise<pb.Grid> }>();

  /** Returns the map of `replica`. Scenes of one map share one download. */
  fetchGrid(replica: SceneReplica): Promise<pb.Grid> {
    const { map, mapHash } = replica.definition;
    const cached = this.#entries.get(map);
    if (cached?.mapHash === mapHash) return cached.grid;
    const grid = replica
      .sendBulk(createRequest({ case: "readMap", value: {} }))
      .then((response) => response.decodeBody(pb.GridSchema));
    this.#entries.set(map, { mapHash, grid });
    grid.catch(() => {
      if (this.#entries.get(map)?.grid === grid) this.evictMap(map);
    });
    return grid;
  }

  evictMap(name: string): void {
    this.#entries.delete(name);
  }
}
