// Names the colours of the canvas.

import { createElement, getElement } from "./dom.js";
import {
  LINK_COLOUR, OBSTACLE_COLOURS, SIGHT_COLOUR, STATE_COLOURS, TERRAIN_STYLES,
  getGroupColour, getLowestGroup,
} from "./palette.js";

/** @import { SceneView } from "./scene_view.js" */

/**
 * @param {"cell" | "disc" | "ring"} shape
 * @param {string} colour
 * @param {string} name
 */
function createEntry(shape, colour, name) {
  const swatch = createElement("i", shape);
  swatch.style.color = colour;
  return createElement("li", "", swatch, name);
}

/** @param {SceneView | null} view Only the groups that it has are listed. */
export function updateLegend(view) {
  const sprites = view?.sprites.values() ?? [];
  const groups = [...new Set(Array.from(sprites, ({ record }) => getLowestGroup(record.groups)))]
    .toSorted((a, b) => a - b);
  const legend = getElement("legend", HTMLElement);
  if (legend.dataset.groups === groups.join()) return;
  legend.dataset.groups = groups.join();
  legend.replaceChildren(
    createElement("ul", "",
      ...TERRAIN_STYLES.filter(({ name }) => name)
        .map(({ name, rgb }) => createEntry("cell", `rgb(${rgb.join()})`, name)),
      createEntry("cell", OBSTACLE_COLOURS.wall, "obstacle"),
      createEntry("cell", OBSTACLE_COLOURS.low, "low obstacle"),
      createEntry("cell", LINK_COLOUR, "link"),
      createEntry("cell", SIGHT_COLOUR, "in sight")),
    createElement("ul", "",
      ...groups.map((group) => createEntry("disc", getGroupColour(group), `group ${group}`)),
      ...Object.entries(STATE_COLOURS)
        .map(([state, colour]) => createEntry("ring", colour, state.replaceAll("_", " ")))));
}
