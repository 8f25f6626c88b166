// Numbers and searches, in words.

import { ALGORITHMS } from "./scene.js";

/**
 * @import { Result } from "./api.js"
 * @import { Recording } from "./recording.js"
 * @import { Cell, Offset } from "./scene.js"
 */

export const formatCount = new Intl.NumberFormat("en").format;
export const formatCost = new Intl.NumberFormat("en", {
  maximumFractionDigits: 2,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
}).format;
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

/**
 * A cost that fits in a cell.
 * @param {number} cost
 */
export const formatShort = (cost) => (cost >= 1000 && cost < 100_000 ? cost.toFixed() : brief(cost));

/** @type {(cell: Cell) => string} */
export const formatCell = ({ row, col }) => `(${row},\u00a0${col})`;

/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(offset: Offset) => number} */
const octant = ({ dRow, dCol }) => (Math.round(Math.atan2(dRow, dCol) / (Math.PI / 4)) + 8) % 8;

/** @type {(offset: Offset) => string} */
export const arrow = (offset) => `${"→↘↓↙←↖↑↗"[octant(offset)]}\ufe0e`; // as text, not emoji

/** @type {(offset: Offset) => string} */
export function formatHeading(offset) {
  const { dRow, dCol } = offset;
  const names = ["right", "down-right", "down", "down-left", "left", "up-left", "up", "up-right"];
  const isStep = Math.max(Math.abs(dRow), Math.abs(dCol)) === 1;
  return `${arrow(offset)}\u00a0${isStep ? names[octant(offset)] : formatCell({ row: dRow, col: dCol })}`;
}

/** @type {Record<string, string>} */
const MISSES = {
  OUTCOME_START_BLOCKED: "The start is blocked",
  OUTCOME_GOAL_BLOCKED: "The goal is blocked",
  OUTCOME_NONE_WITHIN_MAX_COST: "No path within the cost limit",
  OUTCOME_UNREACHABLE: "No path",
};

/** @param {Result} result */
export function verdict({ outcome, cost, noRoom }) {
  const miss = MISSES[outcome] + (noRoom ? ", as the agent does not fit there" : "");
  if (cost === undefined) return miss;
  return outcome === "OUTCOME_FOUND" ? `Cost ${formatCost(cost)}` : `${miss}; closest for ${formatCost(cost)}`;
}

/**
 * Says what a search did at a step, and why.
 * @param {Recording} recording
 * @param {number} step
 */
export function narrate(recording, step) {
  const name = ALGORITHMS[recording.algorithm];
  if (recording.result && step >= recording.length) return conclude(name, recording.result, recording.length);
  if (recording.length === 0) return recording.finished ? `${name} did not run.` : `${name} is starting…`;
  if (step === 0) return `${name} begins with only the start on its frontier.`;

  const { cell, heading, cost, estimate, discovered } = recording.expansion(Math.min(step, recording.length));
  const reason = {
    ALGORITHM_A_STAR: `cost ${formatCost(cost)} plus estimate ${formatCost(estimate)} is the lowest on the frontier`,
    ALGORITHM_DIJKSTRA: `cost ${formatCost(cost)} is the lowest on the frontier`,
    ALGORITHM_BFS: `it has waited longest, at cost ${formatCost(cost)}`,
  }[recording.algorithm];
  const state = formatCell(cell) + (recording.hasHeadings && heading ? ` heading ${formatHeading(heading)}` : "");
  const gain = discovered ? `It finds a better way to ${plural(discovered, "neighbour")}.` : "It finds nothing new.";
  return `${name} expands ${state}: ${reason}. ${gain}`;
}

/** @type {(name: string, result: Result, recorded: number) => string} */
function conclude(name, result, recorded) {
  const { expanded } = result.stats;
  const path = result.cost === undefined ? "" : `, in ${plural(result.steps, "move")} with ${plural(result.turns, "turn")}`;
  const shown = recorded < expanded ? ` Only the first ${formatCount(recorded)} are shown.` : "";
  return `${name} is done after ${plural(expanded, "expansion")}.${shown}\n${verdict(result)}${path}.`;
}
