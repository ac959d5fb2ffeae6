// The page's copy of one scene, kept current by polling. A subclass adds what is particular to a
// live scene or to the sandbox.

import { formatCommand, runCommand } from "./connection.js";
import { getFovRadius, getMover, getMoverOptions } from "./controls.js";
import { Grid, intersectBlocks } from "./grid.js";
import { Sprite } from "./sprite.js";
import { logCommand } from "./transcript.js";

/** @import { Camera } from "./camera.js" */
/** @import { AgentRecord, Goal, LineResult, Link, Obstacle, Point, Reply } from "./types.d.ts" */

/**
 * @typedef {object} ViewHost
 * @property {Camera} camera
 * @property {() => void} requestFrame
 * @property {(error: unknown) => void} reportPoll Takes null after a poll that succeeded.
 * @property {(error: unknown) => void} reportActionError
 */

const RETRY_INTERVAL_MS = 1000;
const TILES_PER_POLL = 4;

export class SceneView {
  isEditable = false;
  isClosed = false;
  /** @type {Grid | null} */
  grid = null;
  /** @type {Map<number, Sprite>} By id. */
  sprites = new Map();
  /** @type {Obstacle[]} */
  obstacles = [];
  /** @type {Link[]} */
  links = [];
  /** @type {number | null} */
  selectedId = null;
  /** @type {AgentRecord | null | undefined} With its route. Undefined until it has been read. */
  selectedAgent;
  /** @type {Reply<"fov"> | null} Of the selected agent. */
  fieldOfView = null;
  /** @type {LineResult | null} */
  line = null;
  /** @type {number | null} The agent that is drawn as a tank. */
  tankId = null;
  /** @type {Goal | null} */
  goal = null;

  #queue = Promise.resolve();
  #hasFailed = false;
  #isPollRequested = false;
  #endSleep = () => {};
  #lastPollMs = 0;
  /** @type {{ from: Point, to: Point } | null} */
  #lineEnds = null;
  #loggedLine = "";

  /**
   * @param {string} scene The name that commands use.
   * @param {ViewHost} host
   */
  constructor(scene, host) {
    this.scene = scene;
    this.host = host;
  }

  /** Polls until the view is closed. */
  async run() {
    if (this.isClosed) return;
    let intervalMs = RETRY_INTERVAL_MS;
    this.#isPollRequested = false;
    await this.#enqueue(async () => {
      intervalMs = await this.poll();
      this.#finishPoll(null);
    }, (error) => this.#finishPoll(error));
    const isUrgent = this.#isPollRequested || this.grid?.unloadedTiles.size;
    const timer = setTimeout(() => this.#endSleep(), isUrgent && !this.#hasFailed ? 0 : intervalMs);
    this.#endSleep = () => {
      this.#endSleep = () => {};
      clearTimeout(timer);
      void this.run();
    };
  }

  close() {
    this.isClosed = true;
  }

  requestPoll() {
    this.#isPollRequested = true;
    this.#endSleep();
  }

  /**
   * Brings the view up to date.
   * @returns {Promise<number>} The milliseconds until the next poll.
   */
  async poll() {
    const description = await runCommand("describe", this.scene);
    // The scene's owner may have created it again, from another map.
    if (description.hash !== this.grid?.hash && !this.isClosed) {
      this.grid = new Grid(description);
      this.sprites.clear();
      this.host.camera.fit(this.grid.bounds);
    }
    if (this.grid) await this.readContents(this.grid);
    return 0;
  }

  /**
   * Runs a user's action between polls. While the server does not answer, it is dropped.
   * @param {(grid: Grid) => Promise<unknown>} action
   */
  runAction(action) {
    const { grid } = this;
    if (!grid || this.#hasFailed) return;
    const run = async () => this.#hasFailed || (await action(grid));
    void this.#enqueue(run, (error) => this.host.reportActionError(error));
    this.requestPoll();
  }

  /** @param {number | null} id */
  selectAgent(id) {
    this.selectedId = id;
    this.selectedAgent = undefined;
    this.fieldOfView = null;
    this.requestPoll();
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  setLine(from, to) {
    this.#lineEnds = { from, to };
    this.requestPoll();
  }

  clearLine() {
    this.#lineEnds = null;
    this.line = null;
  }

  handleMoverChange() {
    this.requestPoll();
  }

  /** @param {Grid} grid */
  async readContents(grid) {
    const results = await Promise.allSettled([
      this.#readTiles(grid),
      this.#readObstacles(grid),
      this.#readAgents(grid),
      this.#readSelection(grid),
      this.#checkLine(grid),
    ]);
    const failure = results.find((result) => result.status === "rejected");
    if (failure) throw failure.reason;
  }

  /**
   * Runs jobs one at a time and in order.
   * @param {() => Promise<unknown>} job
   * @param {(error: unknown) => void} handleError
   */
  #enqueue(job, handleError) {
    this.#queue = this.#queue
      .then(() => this.isClosed || job())
      .catch((error) => this.isClosed || handleError(error))
      .then(() => this.host.requestFrame());
    return this.#queue;
  }

  /** @param {unknown} error */
  #finishPoll(error) {
    this.#hasFailed = error !== null;
    if (!this.isClosed) this.host.reportPoll(error);
  }

  /**
   * Reads the map's own cells, which never change: a door that shuts needs no new read.
   * @param {Grid} grid
   */
  async #readTiles(grid) {
    const visibleBlock = this.host.camera.getVisibleBlock();
    const { visible = [], hidden = [] } = Object.groupBy(grid.unloadedTiles, (tile) =>
      intersectBlocks(tile, visibleBlock) ? "visible" : "hidden");
    await Promise.all([...visible, ...hidden].slice(0, TILES_PER_POLL).map(async (tile) => {
      const { x, y, width, height } = tile;
      const { rows } = await runCommand("read", this.scene, x, y, width, height, { base: true });
      grid.loadTile(tile, rows);
    }));
  }

  /** @param {Grid} grid */
  async #readObstacles(grid) {
    const { obstacles, edits, links } = await runCommand("obstacles", this.scene);
    this.obstacles = obstacles;
    this.links = links;
    grid.setEdits(edits);
  }

  /** @param {Grid} grid */
  async #readAgents(grid) {
    const { agents } = await runCommand("agents", this.scene);
    const elapsedMs = Math.min(performance.now() - this.#lastPollMs, RETRY_INTERVAL_MS);
    this.#lastPollMs = performance.now();
    const previous = this.sprites;
    this.sprites = new Map(agents.map((record) => {
      const position = grid.toCells([record.x, record.y]);
      const sprite = previous.get(record.id) ?? new Sprite(record, position);
      const distance = Math.hypot(record.x - sprite.record.x, record.y - sprite.record.y);
      const isJump = distance > 2 * record.speed * (elapsedMs / 1000) + 2 * grid.cellSize;
      sprite.update(record, position, isJump ? 0 : this.getInterpolationMs(elapsedMs));
      return [record.id, sprite];
    }));
  }

  /**
   * How long a sprite takes to reach its new position.
   * @param {number} elapsedMs Since the previous poll.
   */
  getInterpolationMs(elapsedMs) {
    return elapsedMs;
  }

  /** @param {Grid} grid */
  async #readSelection(grid) {
    const id = this.selectedId;
    if (id === null) return;
    const { agents } = await runCommand("agents", this.scene, { id, routes: true });
    const agent = agents.at(0) ?? null;
    const radius = getFovRadius() * grid.cellSize;
    let fieldOfView = null;
    if (agent && radius > 0) {
      const { x, y, diagonals } = agent;
      fieldOfView = await runCommand("fov", this.scene, x, y, radius, { diagonals });
    }
    if (id !== this.selectedId) return;
    this.selectedAgent = agent;
    this.fieldOfView = fieldOfView;
  }

  /**
   * Every poll asks again, since any edit can change the answer.
   * @param {Grid} grid
   */
  async #checkLine(grid) {
    if (!this.#lineEnds) return;
    const { from, to } = this.#lineEnds;
    const mover = getMoverOptions(getMover());
    const args = [this.scene, ...grid.toWorld(from), ...grid.toWorld(to), mover];
    const { status } = await runCommand("barrier", ...args);
    const ray = status === "BLOCKED" ? await runCommand("ray", ...args) : null;
    const hit = ray?.status === "BLOCKED" ? ray : undefined; // Not if the start is blocked.
    if (!this.#lineEnds || this.isClosed) return;
    const stop = hit && grid.toCells(hit.stop);
    this.line = { from, to, isClear: status === "CLEAR", stop, cell: hit?.cell };
    const command = formatCommand("barrier", ...args);
    const detail = hit ? `at cell ${hit.cell.join(", ")}` : "";
    const summary = `${command} ${status} ${detail}`;
    if (summary !== this.#loggedLine) logCommand(command, status, detail);
    this.#loggedLine = summary;
  }
}
