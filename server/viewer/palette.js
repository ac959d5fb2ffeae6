// The colours that the canvas and the legend share.

/** @import { AgentState } from "./types.d.ts" */

/** The classes of cell that a grid stores. */
export const Terrain = { UNLOADED: 0, WALL: 1, FLOOR: 2, LOW: 3, WEIGHTED: 4, EDITED_WALL: 5 };

/** By terrain class. */
export const TERRAIN_STYLES = [
  { name: "", rgb: [13, 17, 25], isWall: false },
  { name: "wall", rgb: [88, 103, 134], isWall: true },
  { name: "floor", rgb: [24, 31, 45], isWall: false },
  { name: "low", rgb: [27, 84, 128], isWall: false },
  { name: "weighted", rgb: [31, 56, 46], isWall: false },
  { name: "edited wall", rgb: [150, 116, 226], isWall: true },
];

export const OBSTACLE_COLOURS = { wall: "#c8703c", low: "#2f9e97" };
export const LINK_COLOUR = "#f06bdc";
/** Added to the colours beneath it. */
export const SIGHT_COLOUR = "#40330c";
export const OUTLINE_COLOUR = "#0d1119";
export const ROUTE_COLOUR = "#ffb443";
export const SUCCESS_COLOUR = "#5fe0a5";
export const FAILURE_COLOUR = "#ff5566";

/** @type {Record<AgentState, string>} */
export const STATE_COLOURS = {
  idle: "#4b5871",
  moving: "#ffffff",
  in_range: SUCCESS_COLOUR,
  waiting_to_plan: "#7fe7ff",
  waiting_for_others: "#ffd84a",
  blocked: FAILURE_COLOUR,
};

const GROUP_COLOURS = ["#3f9be0", "#a273e8", "#7fae3a", "#b8925a", "#2fa79d", "#c9629a"];

/**
 * The value of the lowest group in a mask, or 0.
 * @param {number} groups
 */
export function getLowestGroup(groups) {
  return (groups & -groups) >>> 0;
}

/** @param {number} groups A mask, whose lowest group decides. */
export function getGroupColour(groups) {
  if (groups === 0) return "#8f9db4";
  return GROUP_COLOURS[Math.log2(getLowestGroup(groups)) % GROUP_COLOURS.length];
}
