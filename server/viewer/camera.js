// Which part of the grid the canvas shows. Screen points are in CSS pixels.

/** @import { Block, Point } from "./types.d.ts" */

const MAX_SCALE = 160;
const MARGIN = 24;

export class Camera {
  scale = 1; // Pixels along a cell's side.
  #minScale = 1;
  #centre = { x: 0, y: 0 }; // In cells, so that it stays in the middle when the canvas is resized.
  #size = { width: 1, height: 1 };
  /** @type {Block | null} What it keeps in view until the user pans or zooms. */
  #fittedBlock = null;

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.#size = { width, height };
    if (this.#fittedBlock) this.fit(this.#fittedBlock);
  }

  /** @param {Block} block */
  fit(block) {
    const availableWidth = Math.max(this.#size.width - 2 * MARGIN, 1);
    const availableHeight = Math.max(this.#size.height - 2 * MARGIN, 1);
    this.scale = Math.min(availableWidth / block.width, availableHeight / block.height, MAX_SCALE);
    this.#minScale = this.scale / 2;
    this.#centre = { x: block.x + block.width / 2, y: block.y + block.height / 2 };
    this.#fittedBlock = block;
  }

  /** @param {Point} position In cells. It is centred if it is off the canvas. */
  reveal(position) {
    const { x, y } = this.toScreen(position);
    if (x >= 0 && y >= 0 && x < this.#size.width && y < this.#size.height) return;
    this.#centre = position;
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  pan(from, to) {
    this.#fittedBlock = null;
    this.#centre = {
      x: this.#centre.x - (to.x - from.x) / this.scale,
      y: this.#centre.y - (to.y - from.y) / this.scale,
    };
  }

  /**
   * @param {number} factor
   * @param {Point} pivot What is under it stays there.
   */
  zoom(factor, pivot = this.toScreen(this.#centre)) {
    const anchor = this.toCells(pivot);
    this.scale = Math.min(Math.max(this.scale * factor, this.#minScale), MAX_SCALE);
    this.pan(this.toScreen(anchor), pivot);
  }

  /** @param {Point} point */
  toCells({ x, y }) {
    return {
      x: this.#centre.x + (x - this.#size.width / 2) / this.scale,
      y: this.#centre.y + (y - this.#size.height / 2) / this.scale,
    };
  }

  /** @param {Point} position */
  toScreen({ x, y }) {
    return {
      x: (x - this.#centre.x) * this.scale + this.#size.width / 2,
      y: (y - this.#centre.y) * this.scale + this.#size.height / 2,
    };
  }

  /** @returns {Block} The cells that cover the canvas. They may reach outside the grid. */
  getVisibleBlock() {
    const { x, y } = this.toCells({ x: 0, y: 0 });
    return {
      x: Math.floor(x),
      y: Math.floor(y),
      width: Math.ceil(this.#size.width / this.scale) + 1,
      height: Math.ceil(this.#size.height / this.scale) + 1,
    };
  }
}
