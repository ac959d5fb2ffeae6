// Keeps open the view that the address names, through restarts of the server and changes of maps.

import { Camera } from "./camera.js";
import { CommandError, ConnectionError, runCommand } from "./connection.js";
import { enableTools, getToolName, listNames, updateSlider } from "./controls.js";
import { getElement, setText } from "./dom.js";
import { updateInspector } from "./inspector.js";
import { updateLegend } from "./legend.js";
import { LiveScene } from "./live_scene.js";
import { renderFrame } from "./render.js";
import { SANDBOX_PREFIX, Sandbox } from "./sandbox.js";
import { TOOLS } from "./tools.js";

/** @import { SceneView } from "./scene_view.js" */
/** @import { MapDescription, SceneDescription } from "./types.d.ts" */

/**
 * @typedef {object} Catalog
 * @property {string} bootId
 * @property {Map<string, MapDescription>} maps By name.
 * @property {Map<string, SceneDescription>} scenes By name, without the sandboxes.
 */

const CATALOG_INTERVAL_MS = 2000;
const MAX_FRAME_MS = 50;
const SANDBOX_FOV_CELLS = 9;

/** @returns {Promise<Catalog>} */
async function readCatalog() {
  const { maps } = await runCommand("maps"); // First and alone, since it may prompt for the token.
  const [{ scenes }, health] = await Promise.all([runCommand("scenes"), runCommand("health")]);
  const liveScenes = scenes.filter(({ name }) => !name.startsWith(SANDBOX_PREFIX));
  return {
    bootId: health.boot_id,
    maps: new Map(maps.map((map) => [map.name, map])),
    scenes: new Map(liveScenes.map((scene) => [scene.name, scene])),
  };
}

/** @param {unknown} error */
function describeError(error) {
  if (error instanceof ConnectionError) return error.message;
  if (error instanceof CommandError) return `The server answered ${error.status}: ${error.message}`;
  reportError(error);
  return `The viewer failed: ${String(error)}`;
}

/** @param {unknown} error */
function isSceneMissing(error) {
  return error instanceof CommandError && error.status === "NO_SUCH_NAME";
}

/** @param {string} text It stays until the user dismisses it, or opens something else. */
export function showNotice(text) {
  setText("notice-text", text);
  getElement("notice", HTMLElement).hidden = !text;
}

export class Page {
  camera = new Camera();
  /** @type {SceneView | null} */
  view = null;
  #canvas;
  /** @type {Catalog | null} */
  #catalog = null;
  /** Each lasts until its source next succeeds. */
  #problems = { catalog: "", view: "" };
  #isSceneLost = false;
  #isRefreshing = false;
  #refreshTimer = 0;
  #isFrameRequested = false;
  #lastFrameMs = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  requestFrame() {
    if (!this.#isFrameRequested) requestAnimationFrame((nowMs) => this.#drawFrame(nowMs));
    this.#isFrameRequested = true;
  }

  /** @param {unknown} error Null if the view's poll succeeded. */
  reportPoll(error) {
    if (isSceneMissing(error)) {
      // The catalog tells why: a restart, or a scene that was dropped.
      this.#isSceneLost = true;
      void this.refreshCatalog();
    } else {
      this.#setProblem("view", error === null ? "" : describeError(error));
    }
  }

  /** @param {unknown} error */
  reportActionError(error) {
    if (error instanceof ConnectionError || isSceneMissing(error)) this.reportPoll(error);
    else showNotice(describeError(error));
  }

  /** Reads the server's maps and scenes, now and then at intervals. */
  async refreshCatalog() {
    if (this.#isRefreshing) return;
    this.#isRefreshing = true;
    clearTimeout(this.#refreshTimer);
    try {
      const previous = this.#catalog;
      this.#catalog = await readCatalog();
      this.#setProblem("catalog", "");
      const change = this.#describeChange(previous, this.#catalog);
      if (change) showNotice(change);
      if (change || !this.view || this.#isSceneLost) this.openView();
      this.#listCatalog(this.#catalog);
    } catch (error) {
      this.#setProblem("catalog", describeError(error));
    }
    this.#isRefreshing = false;
    this.#refreshTimer = setTimeout(() => void this.refreshCatalog(), CATALOG_INTERVAL_MS);
  }

  /** Replaces the view by a new one of the map or scene that the address names. */
  openView() {
    if (!this.#catalog) return;
    const name = this.#getRequestedName();
    const map = this.#catalog.maps.get(name);
    this.closeView();
    if (map) this.view = new Sandbox(map, this);
    else if (this.#catalog.scenes.has(name)) this.view = new LiveScene(name, this);
    const absence = name ? `No map or scene is called ${name}.` : "The server has no maps.";
    this.#setProblem("view", this.view ? "" : absence);
    for (const id of ["position", "transcript"]) setText(id, "");
    enableTools((tool) => Boolean(map) || !TOOLS[tool].isEdit, map ? "drive" : "select");
    updateSlider("fov", map ? SANDBOX_FOV_CELLS : 0);
    this.#listCatalog(this.#catalog);
    void this.view?.run();
  }

  closeView() {
    this.view?.close();
    this.view = null;
    this.#isSceneLost = false;
    this.requestFrame();
  }

  /** Without a name in the address, the map on show stays, or else the first one opens. */
  #getRequestedName() {
    const shownName = this.view instanceof Sandbox ? this.view.map.name : undefined;
    const names = [...this.#catalog?.maps.keys() ?? []].toSorted();
    return new URLSearchParams(location.hash.slice(1)).get("show") ?? shownName ?? names[0] ?? "";
  }

  /**
   * @param {Catalog | null} previous
   * @param {Catalog} current
   * @returns {string} Why the view must be opened again, if it must.
   */
  #describeChange(previous, current) {
    const { view } = this;
    if (previous && previous.bootId !== current.bootId) {
      return view instanceof Sandbox
        ? "The server has restarted, so the sandbox was reset."
        : "The server has restarted. Its scenes are gone until their owners restore them.";
    }
    if (!(view instanceof Sandbox)) return "";
    const map = current.maps.get(view.map.name);
    if (!map) return `The map ${view.map.name} was removed from the server.`;
    if (map.hash !== view.map.hash) {
      return `The map ${map.name} was replaced, so the sandbox was reset to the new one.`;
    }
    return this.#isSceneLost ? "The server dropped the sandbox, so it was reset." : "";
  }

  /** @param {Catalog} catalog */
  #listCatalog({ maps, scenes }) {
    const [mapNames, sceneNames] = [maps, scenes].map((byName) => [...byName.keys()].toSorted());
    listNames({ "Maps": mapNames, "Live scenes": sceneNames }, this.#getRequestedName());
    const scene = this.view && scenes.get(this.view.scene);
    const map = scene && maps.get(scene.map);
    const isOutdated = map && map.hash !== scene.hash;
    setText("map-warning",
      isOutdated ? `The map ${map.name} was replaced. This scene keeps the earlier one.` : "");
  }

  /**
   * @param {"catalog" | "view"} source
   * @param {string} text
   */
  #setProblem(source, text) {
    this.#problems[source] = text;
    const problem = this.#problems.view || this.#problems.catalog;
    const isStale = Boolean(this.#problems.view && this.view?.grid);
    setText("problem", isStale ? `${problem} The picture is out of date.` : problem);
    this.#canvas.classList.toggle("stale", isStale);
  }

  /** @param {number} nowMs */
  #drawFrame(nowMs) {
    this.#isFrameRequested = false;
    const elapsedMs = Math.min(nowMs - this.#lastFrameMs, MAX_FRAME_MS);
    this.#lastFrameMs = nowMs;
    const { view } = this;
    for (const sprite of view?.sprites.values() ?? []) {
      if (sprite.advance(elapsedMs)) this.requestFrame();
    }
    renderFrame(this.#canvas, this.camera, view);
    updateInspector(view);
    updateLegend(view);
    setText("hint", TOOLS[getToolName()].hint);
    setText("summary", view?.grid
      ? `${view.grid.bounds.width} × ${view.grid.bounds.height} cells of size ` +
        `${view.grid.cellSize} · agents: ${view.sprites.size}`
      : "");
  }
}
