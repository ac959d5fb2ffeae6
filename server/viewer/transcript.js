// The list of commands and replies.

import { createElement, getElement } from "./dom.js";

const MAX_ENTRIES = 40;
const SUCCESSES = new Set(["OK", "CLEAR", "FOUND", "ARRIVED", "REROUTED"]);

/**
 * A drag sends one command many times, so of consecutive uses only the last is kept.
 * @param {string} command
 * @param {string} outcome A status, or an event with its reason.
 * @param {string} detail
 */
export function logCommand(command, outcome, detail = "") {
  const list = getElement("transcript", HTMLElement);
  const [name] = command.split(" ");
  const severity = outcome.endsWith("PARTIAL") ? "warning" : "failure";
  const entry = createElement("li", "", createElement("code", "", command),
    createElement("b", SUCCESSES.has(outcome) ? "success" : severity, outcome), ` ${detail}`);
  entry.dataset.command = name;
  const latest = list.firstElementChild;
  if (name !== "tick" && latest?.getAttribute("data-command") === name) latest.remove();
  list.prepend(entry);
  list.children.item(MAX_ENTRIES)?.remove();
}
