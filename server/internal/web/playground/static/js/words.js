// Numbers, cells and outcomes, in words.

import { angleOf, isHex, lengthOf } from "./geometry.js";

/**
 * @import { Result } from "./api.js"
 * @import { Cell, Offset, Shape } from "./geometry.js"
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

/** @type {(shape: Shape, offset: Offset) => number} */
const octant = (shape, offset) => (Math.round(angleOf(shape, offset) / (Math.PI / 4)) + 8) % 8;

/** @type {(shape: Shape, offset: Offset) => string} */
export const arrow = (shape, offset) => `${"→↘↓↙←↖↑↗"[octant(shape, offset)]}\ufe0e`; // as text, not emoji

/** @type {(shape: Shape, offset: Offset) => string} */
export function formatHeading(shape, offset) {
  const names = ["right", "down-right", "down", "down-left", "left", "up-left", "up", "up-right"];
  const isStep = lengthOf(shape, offset) <= (isHex(shape) ? 1 : Math.SQRT2);
  return `${arrow(shape, offset)}\u00a0${isStep ? names[octant(shape, offset)] : formatCell({ row: offset.dRow, col: offset.dCol })}`;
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
