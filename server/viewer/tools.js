// What each tool does with a pointer that is pressed on the canvas.

import { getScreenRadius } from "./render_agents.js";
import { Sandbox } from "./sandbox.js";

/** @import { Camera } from "./camera.js" */
/** @import { SceneView } from "./scene_view.js" */
/** @import { Gesture, Point } from "./types.d.ts" */

/** @typedef {(view: SceneView, start: Point) => Gesture} GestureFactory `start` is in pixels. */

const CLICK_PIXELS = 6;
const PICK_PIXELS = 10;
const BRUSH_PIXELS = 10;
const WALL_BYTE = 0;
const FLOOR_BYTE = 1;

/**
 * @param {Camera} camera
 * @param {Point} start
 * @returns {Gesture}
 */
export function beginPan(camera, start) {
  let previous = start;
  return {
    move(point) {
      camera.pan(previous, point);
      previous = point;
    },
  };
}

/**
 * A tool that acts on a click, and pans on a drag.
 * @param {(view: SceneView, position: Point, event: PointerEvent) => void} handleClick
 * @returns {GestureFactory}
 */
function createClickTool(handleClick) {
  return (view, start) => {
    const pan = beginPan(view.host.camera, start);
    let isClick = true;
    return {
      move(point) {
        isClick &&= Math.hypot(point.x - start.x, point.y - start.y) <= CLICK_PIXELS;
        if (!isClick) pan.move(point);
      },
      end(event) {
        if (isClick) handleClick(view, view.host.camera.toCells(start), event);
      },
    };
  };
}

/**
 * @param {SceneView} view
 * @param {Point} position
 * @returns {number | null} The id of the nearest agent that is drawn at or beside `position`.
 */
function pickAgent({ grid, sprites, host }, position) {
  const { scale } = host.camera;
  let pickedId = null;
  let minPixels = Infinity;
  for (const [id, sprite] of sprites) {
    const { x, y } = sprite.position;
    const pixels = Math.hypot(x - position.x, y - position.y) * scale;
    if (grid && pixels < Math.min(minPixels, getScreenRadius(sprite, grid, scale) + PICK_PIXELS)) {
      [pickedId, minPixels] = [id, pixels];
    }
  }
  return pickedId;
}

/** @type {GestureFactory} */
function beginLine(view, start) {
  const { camera } = view.host;
  const from = camera.toCells(start);
  view.clearLine();
  return { move: (point) => view.setLine(from, camera.toCells(point)) };
}

/**
 * A stroke steps along one axis at a time, so that it leaves no diagonal gap.
 * @param {number} terrainByte
 * @returns {GestureFactory}
 */
function createBrushTool(terrainByte) {
  return (view, start) => {
    const { camera } = view.host;
    const side = Math.ceil(BRUSH_PIXELS / camera.scale);
    /** @param {Point} point */
    const getSquare = (point) => {
      const { x, y } = camera.toCells(point);
      return { x: Math.floor(x / side) * side, y: Math.floor(y / side) * side };
    };
    const square = getSquare(start);
    const paintSquare = () => {
      const brush = { ...square, width: side, height: side };
      if (view instanceof Sandbox) view.paintCells(brush, terrainByte);
    };
    paintSquare();
    return {
      move(point) {
        const end = getSquare(point);
        while (square.x !== end.x || square.y !== end.y) {
          const axis = Math.abs(end.x - square.x) > Math.abs(end.y - square.y) ? "x" : "y";
          square[axis] += Math.sign(end[axis] - square[axis]) * side;
          paintSquare();
        }
      },
    };
  };
}

/** @type {Record<string, { begin: GestureFactory, isEdit: boolean, hint: string }>} */
export const TOOLS = {
  select: {
    begin: createClickTool((view, position) => view.selectAgent(pickAgent(view, position))),
    isEdit: false,
    hint: "Click an agent to see what it is doing. Drag to pan.",
  },
  drive: {
    begin: createClickTool((view, position, { shiftKey }) => {
      if (!(view instanceof Sandbox)) return;
      if (shiftKey) view.teleportTank(position);
      else view.driveTank(position);
    }),
    isEdit: true,
    hint: "Click to drive the tank there; Shift-click to put it there. Drag to pan.",
  },
  pack: {
    begin: createClickTool((view, position, { shiftKey }) => {
      if (!(view instanceof Sandbox)) return;
      if (shiftKey) view.removePacks();
      else view.dropPack(position);
    }),
    isEdit: true,
    hint: "Click to drop a pack that chases the tank; Shift-click to remove all.",
  },
  line: {
    begin: beginLine,
    isEdit: false,
    hint: "Drag a line to see where it is blocked; click to remove it. Right-drag to pan.",
  },
  wall: {
    begin: createBrushTool(WALL_BYTE),
    isEdit: true,
    hint: "Paint walls across a route. Right-drag to pan.",
  },
  dig: {
    begin: createBrushTool(FLOOR_BYTE),
    isEdit: true,
    hint: "Turn anything into floor. Right-drag to pan.",
  },
};
