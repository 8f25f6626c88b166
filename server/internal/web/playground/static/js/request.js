// A scene in the API's JSON, with defaults left out so that it reads well.

import { toBase64 } from "./base64.js";
import { isHex } from "./geometry.js";
import { DEFAULT_UNITS, defaultRules, hasCorners, turnsMatter } from "./scene.js";

/** @import { Board, Scene } from "./scene.js" */

/** @type {(board: Board) => object} */
export function cellsJson({ width, height, cells }) {
  if (cells instanceof Uint8Array) return { width, height, cells: toBase64(cells) };
  return { width, height, weights: Array.from(cells, (weight) => (weight === Infinity ? "Infinity" : weight)) };
}

/**
 * What every call begins with.
 * @param {Scene} scene
 * @param {(board: Board) => object} writeCells
 */
export function worldJson({ board, rules }, writeCells = cellsJson) {
  const defaults = defaultRules();
  return {
    grid: {
      ...writeCells(board),
      heights: board.heights && Array.from(board.heights),
      layout: isHex(board) ? board.layout : undefined,
      wrapRows: board.wrapRows || undefined,
      wrapCols: board.wrapCols || undefined,
      links: board.links.length ? board.links : undefined,
      frame: board.frame,
    },
    rules: {
      ...changed(rules, defaults),
      ...(!hasCorners(rules) && { corners: undefined }),
      turns: changed(rules.turns, defaults.turns),
      climb: board.heights && changed(rules.climb, defaults.climb), // flat ground has nothing to climb
    },
  };
}

/**
 * The rest of the body of Solve or Trace.
 * @param {Scene} scene
 */
export function searchJson({ query, algorithms, smooth }, algorithm = algorithms[0]) {
  const { goals, closest, ...rest } = query;
  return {
    query: { ...rest, ...(goals.length === 1 ? { goal: goals[0] } : { goals }), closest: closest || undefined },
    options: { algorithm, smooth: smooth || undefined },
  };
}

/**
 * The rest of the body of SolveField: to the goals for a flow field, and from the start for a range.
 * @param {Scene} scene
 */
export function fieldJson({ view, rules, query }) {
  const ends = view === "flow"
    ? { origins: query.goals, originHeading: query.goalHeading, direction: "DIRECTION_TO_ORIGINS" }
    : { origins: [query.start], originHeading: query.startHeading };
  return { ...ends, maxCost: query.maxCost, includeMoves: !turnsMatter(rules), crop: true };
}

/**
 * What a link holds: the body of Solve, and the page's own settings.
 * @param {Scene} scene
 */
export function sceneJson(scene) {
  const { algorithms, view, units } = scene;
  return { ...worldJson(scene), ...searchJson(scene), compareWith: algorithms[1], ...changed({ view, units }, { view: "search", units: DEFAULT_UNITS }) };
}

/** @type {(values: object, defaults: Record<string, unknown>) => object | undefined} */
function changed(values, defaults) {
  const entries = Object.entries(values).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(defaults[name]));
  return entries.length ? Object.fromEntries(entries) : undefined;
}
