// A map, shown through a scratch scene with a tank and packs that chase it. Real ticks move them.

import { formatCommand, runCommand, sendWithoutReply } from "./connection.js";
import { getMover, getMoverOptions } from "./controls.js";
import { setText } from "./dom.js";
import { intersectBlocks } from "./grid.js";
import { SceneView } from "./scene_view.js";
import { logCommand } from "./transcript.js";

/** @import { Grid } from "./grid.js" */
/** @import { ViewHost } from "./scene_view.js" */
/** @import { Argument, Block, MapDescription, Pair, Point, Replies } from "./types.d.ts" */

export const SANDBOX_PREFIX = "viewer-";

const TANK_ID = 1;
const TICK_MS = 50;
const MAX_STEPS_PER_TICK = 4;
const IDLE_INTERVAL_MS = 1000;
const SCENE_IDLE_MS = 300_000; // The server drops the scene this long after the page dies.
const SNAP_CELLS = 16;
const TANK_RADIUS_PER_SIZE = 0.45;
const PACK = { count: 12, groups: 2, radiusCells: 0.36, rangeCells: 1, relativeSpeed: 0.75 };

/**
 * Runs a command, and adds it to the transcript.
 * @template {keyof Replies} Name
 * @param {Name} name
 * @param {Argument[]} args
 */
async function runLoggedCommand(name, ...args) {
  const reply = await runCommand(name, ...args);
  logCommand(formatCommand(name, ...args), reply.status);
  return reply;
}

/**
 * In world units a second: a few seconds across a small map, and never too fast to watch.
 * @param {Grid} grid
 */
function getTankSpeed({ bounds, cellSize }) {
  return Math.min(Math.ceil(Math.max(bounds.width, bounds.height) / 6), 30) * cellSize;
}

/**
 * @param {number} cells
 * @param {Grid} grid
 */
function toWorldLength(cells, grid) {
  return Number((cells * grid.cellSize).toPrecision(3));
}

export class Sandbox extends SceneView {
  /** @type {number[]} */
  #packIds = [];
  #isCreated = false;
  #hasTank = false;
  /** @type {Point | null} Where the tank was last seen, in cells. */
  #tankPosition = null;
  #nextTickMs = 0;
  #isAtRest = true;

  /**
   * @param {MapDescription} map
   * @param {ViewHost} host
   */
  constructor(map, host) {
    super(SANDBOX_PREFIX + Math.random().toString(36).slice(2, 8), host);
    this.map = map;
    this.isEditable = true;
    this.tankId = TANK_ID;
    this.selectedId = TANK_ID;
  }

  /** @override */
  close() {
    super.close();
    setText("mover-warning", "");
    sendWithoutReply("drop", this.scene); // If this fails, the scene's idle time drops it.
  }

  /** @override */
  async poll() {
    const { grid } = this;
    if (!grid || !this.#isCreated) return this.#createScene();
    const durationMs = this.#advanceClock();
    const isActive = durationMs === 0 || (await this.#runTick(durationMs));
    await this.readContents(grid);
    const tank = this.sprites.get(TANK_ID)?.record;
    if (tank) this.#tankPosition = grid.toCells([tank.x, tank.y]);
    this.#isAtRest = !isActive && this.sprites.values().every(({ record }) =>
      record.state !== "moving" && record.state !== "waiting_to_plan");
    return this.#isAtRest ? IDLE_INTERVAL_MS : this.#nextTickMs - performance.now();
  }

  /**
   * @override
   * @param {number} elapsedMs
   */
  getInterpolationMs(elapsedMs) {
    return Math.min(Math.max(elapsedMs, TICK_MS), MAX_STEPS_PER_TICK * TICK_MS);
  }

  /**
   * @override
   * @param {number | null} id Null selects the tank.
   */
  selectAgent(id) {
    super.selectAgent(id ?? TANK_ID);
  }

  /** @override */
  handleMoverChange() {
    this.runAction(async (grid) => {
      const { goal } = this;
      await this.#placeTank(grid, this.#tankPosition);
      if (goal) await this.#moveTank(grid, goal.position);
    });
  }

  /** @param {Point} position */
  driveTank(position) {
    this.runAction((grid) => this.#moveTank(grid, position));
  }

  /** @param {Point} position */
  teleportTank(position) {
    this.runAction((grid) => this.#placeTank(grid, position));
  }

  /**
   * @param {Block} brush
   * @param {number} terrainByte
   */
  paintCells(brush, terrainByte) {
    this.runAction(async ({ bounds }) => {
      const block = intersectBlocks(brush, bounds);
      if (!block) return;
      const { x, y, width, height } = block;
      await runLoggedCommand("set", this.scene, x, y, width, height, terrainByte);
    });
  }

  /** @param {Point} position */
  dropPack(position) {
    this.runAction(async (grid) => {
      const origin = await this.#findPassablePoint(grid, position, {});
      if (!origin) return;
      const radius = PACK.count * grid.cellSize;
      const { points } = await runCommand("points", this.scene, ...origin, radius, PACK.count);
      const options = {
        speed: Number((PACK.relativeSpeed * getTankSpeed(grid)).toPrecision(3)),
        radius: toWorldLength(PACK.radiusCells, grid),
        groups: PACK.groups,
      };
      const ids = points.map((_, index) => TANK_ID + 1 + this.#packIds.length + index);
      this.#packIds.push(...ids);
      await Promise.all(ids.map((id, index) =>
        runLoggedCommand("place", this.scene, id, ...points[index], options)));
      await this.#chaseTank(grid, ids);
    });
  }

  removePacks() {
    this.runAction(() =>
      Promise.all(this.#packIds.splice(0).map((id) => runLoggedCommand("remove", this.scene, id))));
  }

  async #createScene() {
    await runLoggedCommand("scene", this.scene, this.map.name, { idle_ms: SCENE_IDLE_MS });
    if (this.isClosed) this.close();
    else await super.poll();
    if (this.grid) await this.#placeTank(this.grid, null);
    this.#isCreated = true;
    return 0;
  }

  /**
   * The scene's clock follows the real one, whether polls come early after an action or late over
   * a slow connection.
   * @returns {number} The duration of the tick that is due, or 0.
   */
  #advanceClock() {
    const nowMs = performance.now();
    const stepCount = Math.max(Math.round((nowMs - this.#nextTickMs) / TICK_MS) + 1, 0);
    const maxStepCount = this.#isAtRest ? 1 : MAX_STEPS_PER_TICK;
    this.#nextTickMs += stepCount * TICK_MS;
    return Math.min(stepCount, maxStepCount) * TICK_MS;
  }

  /**
   * @param {number} durationMs
   * @returns {Promise<boolean>} Whether anything moved or happened.
   */
  async #runTick(durationMs) {
    const { agents, events } = await runCommand("tick", this.scene, durationMs);
    for (const { type, reason } of events.filter(({ id }) => id === TANK_ID)) {
      const command = formatCommand("tick", this.scene, durationMs);
      const detail = reason === "PARTIAL" ? "short of the goal" : "";
      logCommand(command, reason === "FOUND" ? type : `${type} ${reason}`, detail);
      if (this.goal) this.goal.isReachable = reason === "FOUND";
      if (type === "ARRIVED" && reason === "FOUND") this.goal = null;
    }
    return agents.length > 0 || events.length > 0;
  }

  /**
   * Searches in growing circles.
   * @param {Grid} grid
   * @param {Point} near
   * @param {Argument} mover
   * @param {number} radiusCells
   * @returns {Promise<Pair | null>}
   */
  async #findPassablePoint(grid, near, mover, radiusCells = 4) {
    const { width, height } = grid.bounds;
    const centre = grid.toWorld({
      x: Math.min(Math.max(near.x, 0.5), width - 0.5),
      y: Math.min(Math.max(near.y, 0.5), height - 0.5),
    });
    const { points } = await runCommand("points", this.scene, ...centre,
      radiusCells * grid.cellSize, 1, { anywhere: true }, mover);
    if (points.length > 0 || radiusCells > width + height) return points.at(0) ?? null;
    return this.#findPassablePoint(grid, near, mover, 4 * radiusCells);
  }

  /**
   * If the mover fits nowhere, this removes the tank, so that none answers for another size.
   * @param {Grid} grid
   * @param {Point | null} near Null is the middle of the map.
   */
  async #placeTank(grid, near) {
    const mover = getMover();
    const middle = { x: grid.bounds.width / 2, y: grid.bounds.height / 2 };
    const point = await this.#findPassablePoint(grid, near ?? middle, getMoverOptions(mover));
    if (this.isClosed) return;
    const hadTank = this.#hasTank;
    this.#hasTank = point !== null;
    this.goal = null;
    this.sprites.delete(TANK_ID);
    setText("mover-warning", point ? "" : `A mover of size ${mover.size} fits nowhere here.`);
    if (!point) {
      await runLoggedCommand("remove", this.scene, TANK_ID);
      return;
    }
    const radius = toWorldLength(TANK_RADIUS_PER_SIZE * mover.size, grid);
    const body = { speed: getTankSpeed(grid), radius, fixed: true };
    await runLoggedCommand("place", this.scene, TANK_ID, ...point, body, mover);
    this.#tankPosition = grid.toCells(point);
    if (!hadTank) await this.#chaseTank(grid, this.#packIds);
  }

  /**
   * @param {Grid} grid
   * @param {Point} position
   */
  async #moveTank(grid, position) {
    if (!this.#hasTank) return;
    // With snap, a tank that was painted over gets out.
    const options = { partial: true, snap: SNAP_CELLS * grid.cellSize };
    const goal = grid.toWorld(position);
    const { status } = await runLoggedCommand("move", this.scene, TANK_ID, ...goal, options);
    this.goal = { position, isReachable: status === "FOUND" };
  }

  /**
   * @param {Grid} grid
   * @param {number[]} ids
   */
  async #chaseTank(grid, ids) {
    if (!this.#hasTank) return;
    const options = { stop_range: toWorldLength(PACK.rangeCells, grid) };
    await Promise.all(ids.map((id) =>
      runLoggedCommand("follow", this.scene, id, TANK_ID, options)));
  }
}
