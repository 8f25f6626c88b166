// The side panel's account of the current step, and of the cell pointed at.

import { find, make, setText } from "./dom.js";
import { ALGORITHMS, indexOf, sameCell, weights } from "./scene.js";
import { formatCell, formatCost, formatCount, formatHeading, narrate } from "./words.js";

/**
 * @import { Frame } from "./pane.js"
 * @import { Recording } from "./recording.js"
 * @import { Cell, Scene } from "./scene.js"
 */

const narration = find("#narration", HTMLElement);
const inspector = find("#inspector", HTMLElement);
const title = find("#cell-title", HTMLElement);
const tables = find("#cell-states", HTMLElement);

/**
 * @param {Frame} frame
 * @param {Recording[]} recordings
 * @param {boolean} playing
 */
export function inspect({ scene, step, pointed }, recordings, playing) {
  // A screen reader cannot keep up with playback, so it hears only where that stops.
  narration.ariaLive = inspector.ariaLive = playing ? "off" : "polite";
  setText(narration, recordings.map((recording) => narrate(recording, step)).join("\n"));
  setText(title, pointed ? `${formatCell(pointed)} · ${describeGround(scene, pointed)}` : "Point at a cell");

  const content = pointed
    ? recordings.map((recording) => stateTable(recording, pointed, step))
    : [make("p", {}, "Its cost shows here, for each heading when turns have a price.")];
  if (content.map((node) => node.textContent).join("") !== tables.textContent) tables.replaceChildren(...content);
}

/** @type {(scene: Scene, cell: Cell) => string} */
function describeGround({ board, rules }, cell) {
  const weight = weights(rules)[board.cells[indexOf(board, cell)]];
  const isWall = weight === Infinity || rules.blocked.some((blocked) => sameCell(blocked, cell));
  if (isWall) return "wall";
  if (rules.occupied.some((occupied) => sameCell(occupied, cell))) return "occupied";
  const bodyAddsWeight = rules.agentSize > 1 || rules.margin.distance * rules.margin.weight > 0;
  return `${bodyAddsWeight ? "ground of " : ""}weight ${formatCost(weight)}`;
}

/** @type {(recording: Recording, cell: Cell, step: number) => HTMLElement} */
function stateTable(recording, cell, step) {
  const name = ALGORITHMS[recording.algorithm];
  const states = recording.statesAt(cell, step);
  if (states.length === 0) return make("p", {}, `Not reached by ${name}.`);
  /** @type {(tag: "th" | "td", texts: string[]) => HTMLElement} */
  const row = (tag, texts) => make("tr", {}, ...texts.map((text) => make(tag, {}, text)));
  return make("table", {},
    row("th", [`${name} arrives`, "Cost", "Expanded"]),
    ...states.map(({ heading, cost, expandedAt }) => row("td", [
      heading ? formatHeading(heading) : "at the start",
      formatCost(cost),
      expandedAt ? `step ${formatCount(expandedAt)}` : "waiting",
    ])),
  );
}
