// The side panel's account of the current step, and of the cell pointed at.

import { find, make, setText } from "./dom.js";
import { indexOf, sameCell } from "./geometry.js";
import { exitsByValue, weightAt } from "./scene.js";
import { arrow, formatCell, formatCost } from "./words.js";

/**
 * @import { Answer } from "./answer.js"
 * @import { Cell } from "./geometry.js"
 * @import { Frame } from "./pane.js"
 * @import { Scene } from "./scene.js"
 */

const narration = find("#narration", HTMLElement);
const inspector = find("#inspector", HTMLElement);
const title = find("#cell-title", HTMLElement);
const tables = find("#cell-states", HTMLElement);

/**
 * @param {Frame} frame
 * @param {Answer[]} answers
 * @param {boolean} playing
 */
export function inspect({ scene, step, pointed, stale }, answers, playing) {
  // A screen reader cannot keep up with playback, so it hears only where that stops.
  narration.ariaLive = inspector.ariaLive = playing ? "off" : "polite";
  const stepOf = (/** @type {Answer} */ answer) => Math.min(step, answer.length);
  setText(narration, stale ? "Asking again…" : [...new Set(answers.map((answer) => answer.narrate(stepOf(answer))))].join("\n"));
  setText(title, pointed ? [formatCell(pointed), ...describeGround(scene, pointed)].join(" · ") : "Point at a cell");

  const content = pointed
    ? (stale ? [] : answers).flatMap((answer) => answer.describe(pointed, stepOf(answer)))
    : [make("p", {}, "Its cost shows here, and how it was reached.")];
  if (content.map((node) => node.textContent).join("") !== tables.textContent) tables.replaceChildren(...content);
}

/** @type {(scene: Scene, cell: Cell) => string[]} */
function describeGround(scene, cell) {
  const { board, rules } = scene;
  const weight = weightAt(scene, cell);
  if (weight === Infinity) return ["wall"];
  if (rules.occupied.some((occupied) => sameCell(occupied, cell))) return ["occupied"];
  const index = indexOf(board, cell);
  const bodyAddsWeight = rules.agentSize > 1 || rules.margin.distance * rules.margin.weight > 0;
  const exits = exitsByValue(rules).get(board.cells[index]);
  const links = board.links.filter(({ from }) => sameCell(from, cell));
  return [
    `${bodyAddsWeight ? "ground of " : ""}weight ${formatCost(weight)}`,
    ...(board.heights ? [`height ${formatCost(board.heights[index])}`] : []),
    ...(exits ? [`only ${exits.map((exit) => arrow(board, exit)).join("")}`] : []),
    ...links.slice(0, 3).map(({ to, cost = 1 }) => `link to ${formatCell(to)} for ${formatCost(cost)}`),
  ];
}
