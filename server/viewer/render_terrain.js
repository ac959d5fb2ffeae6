// Draws the cells of a scene: terrain, obstacles, links and the field of view.

import { getBlocks, intersectBlocks } from "./grid.js";
import {
  LINK_COLOUR, OBSTACLE_COLOURS, OUTLINE_COLOUR, SIGHT_COLOUR, TERRAIN_STYLES,
} from "./palette.js";

/** @import { Grid } from "./grid.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Block, Link, Obstacle, Reply } from "./types.d.ts" */

const MIN_RELIEF_SCALE = 5; // Pixels a cell from which walls get highlights and shadows.
const MIN_OBSTACLE_PIXELS = 2;

/**
 * @param {Block} block
 * @param {number} thickness In cells.
 * @returns {Generator<Block>}
 */
function* generateGridLines(block, thickness) {
  for (let x = block.x; x < block.x + block.width; x++) yield { ...block, x, width: thickness };
  for (let y = block.y; y < block.y + block.height; y++) yield { ...block, y, height: thickness };
}

/**
 * The strips along the top and left edges of walls, or of the floor beside them.
 * @param {Grid} grid
 * @param {Block} block
 * @param {boolean} isInWall
 * @param {number} depth In cells.
 * @returns {Generator<Block>}
 */
function* generateEdges(grid, block, isInWall, depth) {
  /** @type {(x: number, y: number) => boolean} */
  const isWall = (x, y) => TERRAIN_STYLES[grid.getTerrain(x, y)].isWall;
  for (let y = block.y; y < block.y + block.height; y++) {
    for (let x = block.x; x < block.x + block.width; x++) {
      if (isWall(x, y) !== isInWall) continue;
      if (isWall(x, y - 1) !== isInWall) yield { x, y, width: 1, height: depth };
      if (isWall(x - 1, y) !== isInWall) yield { x, y, width: depth, height: 1 };
      if (!isInWall && isWall(x - 1, y - 1)) yield { x, y, width: depth, height: depth };
    }
  }
}

/**
 * @param {Painter} painter
 * @param {Grid} grid
 */
export function drawTerrain(painter, grid) {
  const { camera, context } = painter;
  const block = intersectBlocks(camera.getVisibleBlock(), grid.bounds);
  if (!block) return;
  const corner = camera.toScreen(block);
  context.imageSmoothingEnabled = camera.scale < 1;
  context.drawImage(grid.image, block.x, block.y, block.width, block.height,
    corner.x, corner.y, block.width * camera.scale, block.height * camera.scale);
  if (camera.scale < MIN_RELIEF_SCALE) return;
  const pixel = 1 / camera.scale;
  painter.fillBlocks(generateGridLines(block, pixel), "#ffffff0a");
  painter.fillBlocks(generateEdges(grid, block, true, Math.max(0.06, pixel)), "#ffffff38");
  painter.fillBlocks(generateEdges(grid, block, false, Math.max(0.2, 3 * pixel)), "#00000047");
}

/**
 * @param {Painter} painter
 * @param {Obstacle[]} obstacles
 */
export function drawObstacles(painter, obstacles) {
  for (const cover of /** @type {const} */ (["low", "wall"])) {
    const blocks = obstacles.filter((obstacle) => obstacle.cover === cover).flatMap(getBlocks);
    painter.fillBlocks(blocks, OBSTACLE_COLOURS[cover], MIN_OBSTACLE_PIXELS);
  }
}

/**
 * An end that can be entered is a disc, and the exit of a one-way link is a ring.
 * @param {Painter} painter
 * @param {Grid} grid
 * @param {Link[]} links
 */
export function drawLinks(painter, grid, links) {
  for (const link of links) {
    const ends = [grid.toCells(link.from), grid.toCells(link.to)];
    painter.strokePolyline(ends, LINK_COLOUR, 1.5, [2, 6]);
    for (const end of ends) painter.fillCircle(end, 6, LINK_COLOUR);
    if (link.one_way) painter.fillCircle(ends[1], 4, OUTLINE_COLOUR);
  }
}

/**
 * @param {Painter} painter
 * @param {Reply<"fov">} fieldOfView
 */
export function drawFieldOfView(painter, { x, y, rows }) {
  const runs = rows.flatMap((row, rowIndex) => Array.from(row.matchAll(/1+/g), (run) =>
    ({ x: x + run.index, y: y + rowIndex, width: run[0].length, height: 1 })));
  painter.context.globalCompositeOperation = "lighter";
  painter.fillBlocks(runs, SIGHT_COLOUR);
  painter.context.globalCompositeOperation = "source-over";
}
