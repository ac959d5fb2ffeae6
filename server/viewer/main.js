// Connects the page's controls to its state, and starts it.

import { updateSlider } from "./controls.js";
import { getElement, setText } from "./dom.js";
import { getBlocks, intersectBlocks } from "./grid.js";
import { Page, showNotice } from "./page.js";
import { listenToPointers } from "./pointer.js";

const ZOOM_STEP = 1.5;

const canvas = getElement("canvas", HTMLCanvasElement);
export const page = new Page(canvas);

/**
 * @param {string} id
 * @param {"change" | "click" | "input"} type
 * @param {() => void} listener
 */
function addListener(id, type, listener) {
  getElement(id, HTMLElement).addEventListener(type, () => {
    listener();
    page.requestFrame();
  });
}

/** @param {PointerEvent} event */
function showPointerPosition({ offsetX, offsetY }) {
  const { view } = page;
  if (!view?.grid) return;
  const position = page.camera.toCells({ x: offsetX, y: offsetY });
  const cell = { x: Math.floor(position.x), y: Math.floor(position.y), width: 1, height: 1 };
  const obstacles = view.obstacles
    .filter((obstacle) => getBlocks(obstacle).some((block) => intersectBlocks(block, cell)))
    .map(({ id }) => `, obstacle ${id}`);
  const world = view.grid.toWorld(position).join(", ");
  setText("position", `${world} in cell ${cell.x}, ${cell.y}${obstacles.join("")}`);
}

function selectAgentById() {
  const input = getElement("agent-id", HTMLInputElement);
  const id = input.value && input.validity.valid ? input.valueAsNumber : null;
  page.view?.selectAgent(id);
  const sprite = id === null ? undefined : page.view?.sprites.get(id);
  if (sprite) page.camera.reveal(sprite.position);
}

addListener("zoom-in", "click", () => page.camera.zoom(ZOOM_STEP));
addListener("zoom-out", "click", () => page.camera.zoom(1 / ZOOM_STEP));
addListener("zoom-fit", "click", () => page.view?.grid && page.camera.fit(page.view.grid.bounds));
addListener("names", "change", () => {
  const show = getElement("names", HTMLSelectElement).value;
  location.hash = new URLSearchParams({ show }).toString();
});
addListener("tools", "change", () => {}); // The next frame shows the tool's hint.
addListener("size", "input", () => updateSlider("size"));
addListener("mover", "change", () => page.view?.handleMoverChange());
addListener("fov", "input", () => {
  updateSlider("fov");
  page.view?.requestPoll();
});
addListener("agent-id", "input", selectAgentById);
addListener("notice-dismiss", "click", () => showNotice(""));
canvas.addEventListener("pointermove", showPointerPosition);
addEventListener("hashchange", () => {
  showNotice("");
  page.openView();
});
addEventListener("pagehide", () => page.closeView());
new ResizeObserver(() => {
  page.camera.resize(canvas.clientWidth, canvas.clientHeight);
  page.requestFrame();
}).observe(canvas);
listenToPointers(canvas, page);

void page.refreshCatalog();
