// Describes the selected agent.

import { createElement, getElement } from "./dom.js";

/** @import { SceneView } from "./scene_view.js" */
/** @import { AgentRecord, Pair } from "./types.d.ts" */

/** @type {Record<string, string>} */
const EXPLANATIONS = {
  UNREACHABLE: "no path leads to its goal",
  LIMIT: "every path costs more than its max_cost",
  START_BLOCKED: "it is inside a wall or an obstacle",
  GOAL_BLOCKED: "it cannot stand at its goal",
  TOO_FAR: "it reached the end of its leash",
};

/** @param {number} value */
function formatNumber(value) {
  return `${Number(Math.abs(value) < 1 ? value.toPrecision(2) : value.toFixed(2))}`;
}

/** @param {Pair} pair */
function formatPair(pair) {
  return pair.map(formatNumber).join(", ");
}

/** @param {Pair[]} route */
function describeRoute(route) {
  if (route.length < 2) return "none";
  const length = route.slice(1).reduce(
    (sum, [x, y], index) => sum + Math.hypot(x - route[index][0], y - route[index][1]), 0);
  return `${route.length} points, length ${formatNumber(length)}`;
}

/**
 * @param {AgentRecord} agent
 * @returns {Record<string, string | number | false | undefined>} False and undefined are omitted.
 */
function describeAgent(agent) {
  const { reason, goal, velocity, radius, mass = 1 } = agent;
  const weight = agent.fixed ? "fixed" : `mass ${formatNumber(mass)}`;
  return {
    State: agent.state.replaceAll("_", " "),
    Reason: reason && [reason, EXPLANATIONS[reason]].filter(Boolean).join(": "),
    Order: agent.order ?? "none",
    Goal: goal && formatPair(goal),
    Target: agent.target,
    Velocity: velocity && formatPair(velocity),
    Route: describeRoute(agent.route ?? []),
    Speed: agent.speed === 0 ? "0, so it cannot move" : formatNumber(agent.speed),
    Position: formatPair([agent.x, agent.y]),
    Mover: `size ${agent.size}, ${agent.diagonals}${agent.flies ? ", flies" : ""}`,
    Body: radius > 0 ? `radius ${formatNumber(radius)}, ${weight}` : "none",
    Groups: agent.groups,
    View: agent.view > 0 && formatNumber(agent.view),
  };
}

/** @param {SceneView | null} view */
export function updateInspector(view) {
  const input = getElement("agent-id", HTMLInputElement);
  if (document.activeElement !== input) input.value = `${view?.selectedId ?? ""}`;
  const agent = view?.selectedAgent;
  const rows = agent === null
    ? [["State", `no agent has id ${view?.selectedId}`]]
    : Object.entries(agent ? describeAgent(agent) : {})
      .filter(([, value]) => value !== undefined && value !== false);
  const list = getElement("inspector", HTMLElement);
  const shown = JSON.stringify(rows);
  if (list.dataset.shown === shown) return;
  list.dataset.shown = shown;
  list.replaceChildren(...rows.flatMap(([name, value]) => [
    createElement("dt", "", name),
    createElement("dd", name === "Reason" ? "failure" : "", `${value}`),
  ]));
}
