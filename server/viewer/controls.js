// Reads and updates the controls of the panel.

import { getElement } from "./dom.js";

/** @import { Mover, Options } from "./types.d.ts" */

/** @type {Mover} */
const DEFAULT_MOVER = { size: 1, diagonals: "strict", flies: false };

/** @returns {Mover} */
export function getMover() {
  return {
    size: getElement("size", HTMLInputElement).valueAsNumber,
    diagonals: getElement("diagonals", HTMLSelectElement).value,
    flies: getElement("flies", HTMLInputElement).checked,
  };
}

/**
 * @param {Mover} mover
 * @returns {Options} Those that differ from the defaults.
 */
export function getMoverOptions(mover) {
  return Object.fromEntries(
    Object.entries(mover).filter(([name, value]) => value !== DEFAULT_MOVER[name]));
}

/** In cells. Zero is off. */
export function getFovRadius() {
  return getElement("fov", HTMLInputElement).valueAsNumber;
}

/**
 * @param {"size" | "fov"} id
 * @param {number} [value] Without it, only the slider's label is updated.
 */
export function updateSlider(id, value) {
  const slider = getElement(id, HTMLInputElement);
  if (value !== undefined) slider.valueAsNumber = value;
  getElement(`${id}-value`, HTMLOutputElement).value = slider.valueAsNumber ? slider.value : "off";
}

function getToolInputs() {
  return [...getElement("tools", HTMLElement).querySelectorAll("input")];
}

export function getToolName() {
  return getToolInputs().find(({ checked }) => checked)?.value ?? "select";
}

/**
 * @param {(name: string) => boolean} isEnabled
 * @param {string} selectedName
 */
export function enableTools(isEnabled, selectedName) {
  for (const input of getToolInputs()) {
    input.disabled = !isEnabled(input.value);
    input.checked = input.value === selectedName;
  }
}

/**
 * @param {Record<string, string[]>} namesByHeading
 * @param {string} selectedName
 */
export function listNames(namesByHeading, selectedName) {
  const select = getElement("names", HTMLSelectElement);
  const listed = JSON.stringify(namesByHeading);
  if (select.dataset.listed !== listed) {
    select.dataset.listed = listed;
    const groups = Object.entries(namesByHeading).filter(([, names]) => names.length > 0);
    select.replaceChildren(...groups.map(([label, names]) => {
      const group = Object.assign(document.createElement("optgroup"), { label });
      for (const name of names) group.append(new Option(name, name));
      return group;
    }));
  }
  if (select.value !== selectedName) select.value = selectedName;
}
