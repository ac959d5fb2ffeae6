// Routes the mouse, pen and touch input of the canvas to the tools and the camera.

import { getToolName } from "./controls.js";
import { TOOLS, beginPan } from "./tools.js";

/** @import { Camera } from "./camera.js" */
/** @import { SceneView } from "./scene_view.js" */
/** @import { Gesture, Point } from "./types.d.ts" */

const WHEEL_PIXELS_PER_DOUBLING = 400;

/** @param {MouseEvent} event */
function getPoint({ offsetX, offsetY }) {
  return { x: offsetX, y: offsetY };
}

/** @param {Iterable<Point>} points The first two are measured. */
function measurePinch([a, b]) {
  return {
    middle: { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 },
    span: Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1),
  };
}

/**
 * One pointer uses the selected tool. Two pan and zoom, with any tool.
 * @param {HTMLCanvasElement} canvas
 * @param {{ camera: Camera, view: SceneView | null, requestFrame(): void }} page
 */
export function listenToPointers(canvas, page) {
  /** @type {Map<number, Point>} The pointers that are pressed, by id. */
  const pointers = new Map();
  /** @type {Gesture | null} */
  let gesture = null;

  canvas.addEventListener("pointerdown", (event) => {
    if (!page.view?.grid) return;
    const point = getPoint(event);
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, point);
    if (pointers.size > 1) gesture = null;
    else if (event.button === 0) gesture = TOOLS[getToolName()].begin(page.view, point);
    else gesture = beginPan(page.camera, point);
    page.requestFrame();
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = pointers.size > 1 && measurePinch(pointers.values());
    pointers.set(event.pointerId, getPoint(event));
    if (before) {
      const after = measurePinch(pointers.values());
      page.camera.pan(before.middle, after.middle);
      page.camera.zoom(after.span / before.span, after.middle);
    }
    gesture?.move(getPoint(event));
    page.requestFrame();
  });
  canvas.addEventListener("pointerup", (event) => gesture?.end?.(event));
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => {
    pointers.delete(pointerId);
    gesture = null;
    page.requestFrame();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    page.camera.zoom(2 ** (-event.deltaY / WHEEL_PIXELS_PER_DOUBLING), getPoint(event));
    page.requestFrame();
  }, { passive: false });
}
