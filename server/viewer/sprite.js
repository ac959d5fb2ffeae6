// An agent as it is drawn: interpolated toward the position and heading that the server last gave.

/** @import { AgentRecord, Point } from "./types.d.ts" */

const TURN_RADIANS_PER_MS = 0.012;

export class Sprite {
  #from;
  #to;
  #durationMs = 1;
  #elapsedMs = 1;

  /**
   * @param {AgentRecord} record
   * @param {Point} position In cells.
   */
  constructor(record, position) {
    this.record = record;
    this.position = position;
    this.heading = record.heading;
    this.#from = position;
    this.#to = position;
  }

  /**
   * @param {AgentRecord} record
   * @param {Point} position
   * @param {number} durationMs Zero for a jump, which must not be drawn as a walk.
   */
  update(record, position, durationMs) {
    this.record = record;
    if (durationMs === 0) this.position = position;
    this.#from = this.position;
    this.#to = position;
    this.#durationMs = Math.max(durationMs, 1);
    this.#elapsedMs = 0;
  }

  /**
   * @param {number} elapsedMs
   * @returns {boolean} Whether it needs another frame.
   */
  advance(elapsedMs) {
    this.#elapsedMs += elapsedMs;
    const [dx, dy] = [this.#to.x - this.#from.x, this.#to.y - this.#from.y];
    const remaining = dx || dy ? Math.max(1 - this.#elapsedMs / this.#durationMs, 0) : 0;
    this.position = { x: this.#to.x - dx * remaining, y: this.#to.y - dy * remaining };

    const difference = this.record.heading - this.heading;
    const turn = Math.atan2(Math.sin(difference), Math.cos(difference));
    const maxTurn = TURN_RADIANS_PER_MS * elapsedMs;
    this.heading += Math.min(Math.max(turn, -maxTurn), maxTurn);
    return remaining > 0 || Math.abs(turn) > maxTurn + 1e-6;
  }
}
