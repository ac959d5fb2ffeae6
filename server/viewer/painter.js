// Drawing primitives. Positions are in cells; widths and radii are in CSS pixels.

/** @import { Camera } from "./camera.js" */
/** @import { Block, Point } from "./types.d.ts" */

export class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
  }

  /**
   * @param {Iterable<Block>} blocks Where they overlap, they are filled once.
   * @param {string} colour
   * @param {number} minPixels Of a side, so that a door shows on a large map.
   */
  fillBlocks(blocks, colour, minPixels = 0) {
    const { context, camera } = this;
    context.beginPath();
    for (const block of blocks) {
      const { x, y } = camera.toScreen(block);
      context.rect(x, y, Math.max(block.width * camera.scale, minPixels),
        Math.max(block.height * camera.scale, minPixels));
    }
    context.fillStyle = colour;
    context.fill();
  }

  /**
   * @param {Point[]} points
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dashes
   */
  strokePolyline(points, colour, width, dashes = []) {
    this.context.beginPath();
    for (const point of points) {
      const { x, y } = this.camera.toScreen(point);
      this.context.lineTo(x, y);
    }
    this.#stroke(colour, width, dashes);
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {string} colour
   */
  fillCircle(centre, radius, colour) {
    this.#traceCircle(centre, radius);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dashes
   */
  strokeCircle(centre, radius, colour, width, dashes = []) {
    this.#traceCircle(centre, radius);
    this.#stroke(colour, width, dashes);
  }

  /**
   * Draws in a frame whose origin is `position` and whose x axis points along `heading`.
   * @param {{ position: Point, heading: number }} pose
   * @param {number} unitPixels
   * @param {(context: CanvasRenderingContext2D) => void} draw
   */
  drawRotated({ position, heading }, unitPixels, draw) {
    const { context } = this;
    const { x, y } = this.camera.toScreen(position);
    context.save();
    context.translate(x, y);
    context.rotate(heading);
    context.scale(unitPixels, unitPixels);
    context.setLineDash([]);
    draw(context);
    context.restore();
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   */
  #traceCircle(centre, radius) {
    const { x, y } = this.camera.toScreen(centre);
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /**
   * @param {string} strokeStyle
   * @param {number} lineWidth
   * @param {number[]} dashes
   */
  #stroke(strokeStyle, lineWidth, dashes) {
    Object.assign(this.context, { strokeStyle, lineWidth, lineCap: "round", lineJoin: "round" });
    this.context.setLineDash(dashes);
    this.context.stroke();
  }
}
