// A scene that another program owns. It is only ever read.

import { SceneView } from "./scene_view.js";

const MIN_INTERVAL_MS = 100;
const INTERVALS_PER_POLL = 4; // A crowded scene is polled less often, to leave it to its owner.

export class LiveScene extends SceneView {
  /** @override */
  async poll() {
    const startMs = performance.now();
    await super.poll();
    return Math.max(INTERVALS_PER_POLL * (performance.now() - startMs), MIN_INTERVAL_MS);
  }
}
