// The page's copy of a scene's terrain, with an image of one pixel to the cell. The viewer computes
// in cells; world units appear only in commands and replies.

import { TERRAIN_STYLES, Terrain } from "./palette.js";

/** @import { Area, Block, Edit, MapDescription, Pair, Point } from "./types.d.ts" */

const TILE_SIDE = 256; // Cells along the side of one read.

/** @type {Record<string, number>} */
const TERRAIN_BY_SYMBOL = { "#": Terrain.WALL, ".": Terrain.FLOOR, "~": Terrain.LOW };
const TERRAIN_BY_EDITED_BYTE = [Terrain.EDITED_WALL, Terrain.FLOOR, Terrain.LOW];

/**
 * @param {Block} a
 * @param {Block} b
 * @returns {Block | null} The cells that they share, if any.
 */
export function intersectBlocks(a, b) {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

/**
 * @param {Area} area
 * @returns {Block[]}
 */
export function getBlocks(area) {
  return "cells" in area ? area.cells.map(([x, y]) => ({ x, y, width: 1, height: 1 })) : [area];
}

export class Grid {
  image;
  /** @type {Set<Block>} */
  unloadedTiles = new Set();
  #origin;
  #mapCells;
  #cells; // With the edits applied.
  /** @type {Map<string, Edit>} By their JSON. */
  #edits = new Map();

  /** @param {MapDescription} description */
  constructor({ width, height, cell_size, origin, hash }) {
    this.hash = hash;
    this.bounds = { x: 0, y: 0, width, height };
    this.cellSize = cell_size;
    this.#origin = origin;
    this.#mapCells = new Uint8Array(width * height);
    this.#cells = new Uint8Array(width * height);
    this.image = new OffscreenCanvas(width, height);
    for (let y = 0; y < height; y += TILE_SIDE) {
      for (let x = 0; x < width; x += TILE_SIDE) {
        const tile = intersectBlocks(this.bounds, { x, y, width: TILE_SIDE, height: TILE_SIDE });
        if (tile) this.unloadedTiles.add(tile);
      }
    }
  }

  /**
   * Rounds to the fewest decimals that resolve a hundredth of a cell, so that commands read well.
   * @param {Point} point
   * @returns {Pair}
   */
  toWorld({ x, y }) {
    const decimals = Math.max(Math.ceil(2 - Math.log10(this.cellSize)), 0);
    const [worldX, worldY] = [x, y].map((cells, axis) =>
      Number((cells * this.cellSize + this.#origin[axis]).toFixed(decimals)));
    return [worldX, worldY];
  }

  /**
   * @param {Pair} position
   * @returns {Point}
   */
  toCells([x, y]) {
    return { x: (x - this.#origin[0]) / this.cellSize, y: (y - this.#origin[1]) / this.cellSize };
  }

  /**
   * Outside the map is wall.
   * @param {number} x
   * @param {number} y
   */
  getTerrain(x, y) {
    const { width, height } = this.bounds;
    return x >= 0 && x < width && y >= 0 && y < height ? this.#cells[y * width + x] : Terrain.WALL;
  }

  /**
   * @param {Block} tile One of `unloadedTiles`.
   * @param {string[]} rows The map's own cells there.
   */
  loadTile(tile, rows) {
    rows.forEach((row, rowIndex) => {
      const offset = (tile.y + rowIndex) * this.bounds.width + tile.x;
      for (let column = 0; column < row.length; column++) {
        this.#mapCells[offset + column] = TERRAIN_BY_SYMBOL[row[column]] ?? Terrain.WEIGHTED;
      }
    });
    this.unloadedTiles.delete(tile);
    this.#writeBlock(tile, null);
    for (const edit of this.#edits.values()) this.#applyEdit(edit, tile);
  }

  /** @param {Edit[]} edits All cells that differ from the map, in disjoint areas. */
  setEdits(edits) {
    const previous = this.#edits;
    this.#edits = new Map(edits.map((edit) => [JSON.stringify(edit), edit]));
    for (const [key, edit] of previous) {
      if (!this.#edits.has(key)) for (const block of getBlocks(edit)) this.#writeBlock(block, null);
    }
    for (const [key, edit] of this.#edits) {
      if (!previous.has(key)) this.#applyEdit(edit, this.bounds);
    }
  }

  /**
   * @param {Edit} edit
   * @param {Block} clip
   */
  #applyEdit(edit, clip) {
    for (const block of getBlocks(edit)) {
      const part = intersectBlocks(block, clip);
      if (part) this.#writeBlock(part, TERRAIN_BY_EDITED_BYTE[edit.terrain] ?? Terrain.WEIGHTED);
    }
  }

  /**
   * @param {Block} block
   * @param {number | null} terrain Null restores the map's own cells.
   */
  #writeBlock(block, terrain) {
    const pixels = new ImageData(block.width, block.height);
    pixels.data.fill(255);
    for (let row = 0; row < block.height; row++) {
      for (let column = 0; column < block.width; column++) {
        const index = (block.y + row) * this.bounds.width + block.x + column;
        this.#cells[index] = terrain ?? this.#mapCells[index];
        pixels.data.set(TERRAIN_STYLES[this.#cells[index]].rgb, 4 * (row * block.width + column));
      }
    }
    this.image.getContext("2d")?.putImageData(pixels, block.x, block.y);
  }
}
