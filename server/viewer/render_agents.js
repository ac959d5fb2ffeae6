// Draws agents: the fill shows the group, and the outline the state.

import { OUTLINE_COLOUR, ROUTE_COLOUR, STATE_COLOURS, getGroupColour } from "./palette.js";

/** @import { Grid } from "./grid.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Sprite } from "./sprite.js" */

const MIN_BODY_PIXELS = 2.5;
const MIN_ARROW_PIXELS = 6;
const MIN_TANK_PIXELS = 22;
const ARROW_VERTICES = [[1, 0], [-0.8, 0.75], [-0.4, 0], [-0.8, -0.75]];

/** @type {[string, number, number, number, number, number][]} A colour, and a rounded rectangle. */
const TANK_PARTS = [
  ["#8a5a14", -0.46, -0.42, 0.92, 0.24, 0.08],
  ["#8a5a14", -0.46, 0.18, 0.92, 0.24, 0.08],
  [ROUTE_COLOUR, -0.38, -0.28, 0.76, 0.56, 0.1],
  ["#fff0d1", 0, -0.06, 0.64, 0.12, 0.03],
  ["#fff0d1", -0.22, -0.18, 0.36, 0.36, 0.18],
];

/**
 * The radius on the screen of a body's disc, or of the arrow of an agent that has none.
 * @param {Sprite} sprite
 * @param {Grid} grid
 * @param {number} scale
 */
export function getScreenRadius({ record }, grid, scale) {
  return record.radius > 0
    ? Math.max((record.radius / grid.cellSize) * scale, MIN_BODY_PIXELS)
    : Math.max(0.45 * record.size * scale, MIN_ARROW_PIXELS);
}

/**
 * @param {Painter} painter
 * @param {Sprite} sprite
 * @param {number} radius In pixels. The outline lies within it.
 */
function drawBody(painter, sprite, radius) {
  const { position, heading, record } = sprite;
  painter.fillCircle(position, radius, STATE_COLOURS[record.state]);
  painter.fillCircle(position, radius - Math.min(0.3 * radius, 2.5), getGroupColour(record.groups));
  if (radius < 2 * MIN_BODY_PIXELS) return;
  const length = (0.6 * radius) / painter.camera.scale;
  const tip = {
    x: position.x + length * Math.cos(heading),
    y: position.y + length * Math.sin(heading),
  };
  painter.strokePolyline([position, tip], OUTLINE_COLOUR, Math.max(radius / 6, 1));
}

/**
 * @param {Painter} painter
 * @param {Sprite} sprite
 * @param {number} radius In pixels.
 */
function drawArrow(painter, sprite, radius) {
  painter.drawRotated(sprite, radius, (context) => {
    context.beginPath();
    for (const [x, y] of ARROW_VERTICES) context.lineTo(x, y);
    context.closePath();
    context.fillStyle = getGroupColour(sprite.record.groups);
    context.strokeStyle = STATE_COLOURS[sprite.record.state];
    context.lineWidth = Math.min(0.2, 2 / radius);
    context.fill();
    context.stroke();
  });
}

/**
 * @param {Painter} painter
 * @param {Sprite} sprite
 */
export function drawTank(painter, sprite) {
  const sidePixels = Math.max(sprite.record.size * painter.camera.scale, MIN_TANK_PIXELS);
  painter.drawRotated(sprite, sidePixels, (context) => {
    context.strokeStyle = OUTLINE_COLOUR;
    context.lineWidth = 0.035;
    for (const [colour, ...geometry] of TANK_PARTS) {
      context.beginPath();
      context.roundRect(...geometry);
      context.fillStyle = colour;
      context.fill();
      context.stroke();
    }
  });
}

/**
 * @param {Painter} painter
 * @param {Grid} grid
 * @param {Iterable<Sprite>} sprites
 */
export function drawAgents(painter, grid, sprites) {
  const { camera } = painter;
  const visible = camera.getVisibleBlock();
  for (const sprite of sprites) {
    const radius = getScreenRadius(sprite, grid, camera.scale);
    const margin = radius / camera.scale;
    const [x, y] = [sprite.position.x - visible.x, sprite.position.y - visible.y];
    if (Math.min(x, y, visible.width - x, visible.height - y) < -margin) continue;
    (sprite.record.radius > 0 ? drawBody : drawArrow)(painter, sprite, radius);
  }
}
