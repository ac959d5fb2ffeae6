// Draws a frame: the scene, and over it the selection, the tank's goal and the user's line.

import { Painter } from "./painter.js";
import { FAILURE_COLOUR, ROUTE_COLOUR, SUCCESS_COLOUR } from "./palette.js";
import { drawAgents, drawTank, getScreenRadius } from "./render_agents.js";
import { drawFieldOfView, drawLinks, drawObstacles, drawTerrain } from "./render_terrain.js";

/** @import { Camera } from "./camera.js" */
/** @import { Grid } from "./grid.js" */
/** @import { SceneView } from "./scene_view.js" */
/** @import { Goal, LineResult } from "./types.d.ts" */

/**
 * Green as far as it is known to be clear, and red from there on.
 * @param {Painter} painter
 * @param {LineResult} line
 */
function drawLine(painter, { from, to, isClear, stop, cell }) {
  if (cell) {
    painter.fillBlocks([{ x: cell[0], y: cell[1], width: 1, height: 1 }], `${FAILURE_COLOUR}90`);
  }
  if (!isClear) {
    painter.strokePolyline([stop ?? from, to], FAILURE_COLOUR, 2, [5, 7]);
    for (const end of [from, to]) painter.fillCircle(end, 4, FAILURE_COLOUR);
  }
  const clearEnd = isClear ? to : stop;
  if (!clearEnd) return;
  painter.strokePolyline([from, clearEnd], SUCCESS_COLOUR, 2.5);
  for (const end of [from, clearEnd]) painter.fillCircle(end, 4.5, SUCCESS_COLOUR);
}

/**
 * A ring around a dot, or around a red cross if the route stops short of it.
 * @param {Painter} painter
 * @param {Goal} goal
 */
function drawGoal(painter, { position, isReachable }) {
  painter.strokeCircle(position, 10, isReachable ? ROUTE_COLOUR : FAILURE_COLOUR, 2);
  if (isReachable) {
    painter.fillCircle(position, 4, ROUTE_COLOUR);
    return;
  }
  const arm = 4 / painter.camera.scale;
  for (const dy of [arm, -arm]) {
    const ends = [-1, 1].map((sign) => ({ x: position.x + sign * arm, y: position.y + sign * dy }));
    painter.strokePolyline(ends, FAILURE_COLOUR, 3);
  }
}

/**
 * Draws the selected agent's route, its goal or target, and the range of its view.
 * @param {Painter} painter
 * @param {SceneView} view
 * @param {Grid} grid
 */
function drawSelection(painter, view, grid) {
  const agent = view.selectedAgent;
  const sprite = agent && view.sprites.get(agent.id);
  if (!agent || !sprite) return;
  const { scale } = painter.camera;
  const route = (agent.route ?? []).map((point) => grid.toCells(point));
  if (route.length > 1) painter.strokePolyline([sprite.position, ...route], ROUTE_COLOUR, 2.5);
  for (const turn of route.slice(1)) painter.fillCircle(turn, 3.5, ROUTE_COLOUR);
  if (agent.view > 0) {
    painter.strokeCircle(sprite.position, (agent.view / grid.cellSize) * scale, "#fff6", 1, [3, 5]);
  }
  if (agent.id === view.tankId) return;
  const target = agent.target === undefined ? undefined : view.sprites.get(agent.target);
  const destination = agent.goal ? grid.toCells(agent.goal) : target?.position;
  const isReachable = agent.state !== "blocked";
  if (destination) {
    const colour = isReachable ? ROUTE_COLOUR : FAILURE_COLOUR;
    painter.strokePolyline([route.at(-1) ?? sprite.position, destination], colour, 1.5, [2, 6]);
    if (agent.goal) drawGoal(painter, { position: destination, isReachable });
  }
  painter.strokeCircle(sprite.position, getScreenRadius(sprite, grid, scale) + 5, ROUTE_COLOUR, 2);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {SceneView | null} view
 */
export function renderFrame(canvas, camera, view) {
  // Setting the size also clears it.
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  if (!view?.grid || !context) return;
  context.scale(devicePixelRatio, devicePixelRatio);
  const { grid } = view;
  const painter = new Painter(context, camera);
  drawTerrain(painter, grid);
  drawObstacles(painter, view.obstacles);
  if (view.fieldOfView) drawFieldOfView(painter, view.fieldOfView);
  drawLinks(painter, grid, view.links);
  if (view.line) drawLine(painter, view.line);
  if (view.goal) drawGoal(painter, view.goal);
  drawSelection(painter, view, grid);
  const tank = view.tankId === null ? undefined : view.sprites.get(view.tankId);
  drawAgents(painter, grid, view.sprites.values().filter((sprite) => sprite !== tank));
  if (tank) drawTank(painter, tank);
}
