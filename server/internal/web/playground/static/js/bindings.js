// How each control of the rules form is read from a scene, and written to it.

import { isHex } from "./geometry.js";
import { guarded, guardsDiagonals, isDiagonal, isPricedByLength, movesOf, neighbours, priced } from "./moves.js";
import { DEFAULT_UNITS, forgetOffsets, hasCorners, isAnyAngle } from "./scene.js";

/**
 * @import { Range } from "./fields.js"
 * @import { Layout, Offset } from "./geometry.js"
 * @import { Algorithm, MoveSet, Scene, View } from "./scene.js"
 */

/**
 * @typedef {object} Binding
 * @property {(scene: Scene) => string | number | boolean | undefined} get
 * @property {(scene: Scene, value: any) => void} set takes a select's text, a checkbox's state, or a number that may be absent
 * @property {Range} [range] for a number
 * @property {string} [field] the API's name, as the server's errors give it
 * @property {(scene: Scene) => boolean} [applies] otherwise the control is hidden
 */

const MAX_BODY = 1024;
const MAX_RUN = 64;
const MAX_UNITS = 2000;

/** @type {(offset: Offset | undefined) => string} */
export const offsetValue = (offset) => (offset ? `${offset.dRow},${offset.dCol}` : "");

/** @type {(value: string) => Offset | undefined} */
export function parseOffset(value) {
  const [dRow, dCol] = value.split(",").map(Number);
  return value ? { dRow, dCol } : undefined;
}

/** @type {(...views: View[]) => (scene: Scene) => boolean} */
const inViews = (...views) => ({ view }) => views.includes(view);

/**
 * Binds a control to the value at a path in the scene, which is also its path in the API.
 * @type {(path: string, more?: Partial<Binding> & {empty?: number}) => Binding}
 */
function at(path, { empty, ...more } = {}) {
  const names = path.split(".");
  const last = String(names.pop());
  const owner = (/** @type {any} */ scene) => names.reduce((object, name) => object[name], scene);
  return {
    get: (scene) => owner(scene)[last],
    set: (scene, value) => (owner(scene)[last] = value ?? empty),
    field: path.replace("board.", "grid.").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    ...more,
  };
}

/** @type {(name: "startHeading" | "goalHeading", view: View) => Binding} */
const heading = (name, view) => at(`query.${name}`, {
  get: ({ query }) => offsetValue(query[name]),
  set: ({ query }, value) => (query[name] = parseOffset(value)),
  applies: inViews("search", view),
});

/** @type {(path: string, range?: Range) => Binding} */
const amount = (path, range = {}) => at(path, { range, empty: 0 });

/** @type {Record<string, Binding>} */
export const BINDINGS = {
  algorithm: { get: ({ algorithms }) => algorithms[0], set: ({ algorithms }, value) => (algorithms[0] = value), applies: inViews("search") },
  compareWith: {
    get: ({ algorithms }) => algorithms[1],
    set: ({ algorithms }, /** @type {Algorithm | ""} */ value) => algorithms.splice(1, 1, ...(value ? [value] : [])),
    applies: inViews("search"),
  },
  moveSet: at("rules.moveSet", {
    set(scene, /** @type {MoveSet | ""} */ value) {
      const moves = isAnyAngle(scene.rules) ? neighbours(scene.board).map((move) => guarded(scene.board, priced(scene.board, move, true), true)) : movesOf(scene);
      Object.assign(scene.rules, { moves: value ? [] : moves, moveSet: value || undefined });
    },
  }),
  corners: at("rules.corners", { applies: ({ rules }) => hasCorners(rules) }),
  byLength: {
    get: isPricedByLength,
    set: ({ board, rules }, value) => (rules.moves = rules.moves.map((move) => priced(board, move, value))),
    applies: ({ rules }) => !rules.moveSet,
  },
  guardDiagonals: {
    get: guardsDiagonals,
    set: ({ board, rules }, value) => (rules.moves = rules.moves.map((move) => guarded(board, move, value))),
    applies: ({ board, rules }) => rules.moves.some((move) => isDiagonal(board, move)),
  },
  stepCost: at("rules.stepCost", { range: {}, empty: 1 }),
  turnCost: amount("rules.turns.cost"),
  costPer90: amount("rules.turns.costPer90"),
  maxAngle: at("rules.turns.maxAngle", { range: { max: 180 }, empty: 180 }),
  startHeading: heading("startHeading", "range"),
  goalHeading: heading("goalHeading", "flow"),

  maxCost: at("query.maxCost", { range: {}, applies: inViews("search", "range", "flow") }),
  snap: at("query.snap", { range: {}, applies: inViews("search") }),
  minRun: amount("rules.turns.minRun", { max: MAX_RUN, whole: true }),
  maxRun: amount("rules.turns.maxRun", { max: MAX_RUN, whole: true }),
  agentRadius: amount("rules.agentRadius", { max: MAX_BODY }),
  agentSize: amount("rules.agentSize", { max: MAX_BODY, whole: true }),
  marginDistance: amount("rules.margin.distance", { max: MAX_BODY }),
  marginWeight: amount("rules.margin.weight"),
  closest: at("query.closest", { applies: inViews("search") }),

  layout: at("board.layout", {
    set(scene, /** @type {Layout} */ layout) {
      const wasHex = isHex(scene.board);
      scene.board.layout = layout;
      if (wasHex !== isHex(scene.board)) forgetOffsets(scene);
    },
  }),
  wrapCols: at("board.wrapCols"),
  wrapRows: at("board.wrapRows"),
  costUp: amount("rules.climb.costUp"),
  costDown: amount("rules.climb.costDown"),
  maxUp: at("rules.climb.maxUp", { range: {} }),
  maxDown: at("rules.climb.maxDown", { range: {} }),
  charge: at("rules.charge"),

  view: at("view"),
  units: at("units", { range: { min: 1, max: MAX_UNITS, whole: true }, empty: DEFAULT_UNITS, applies: inViews("crowd") }),
  smooth: at("smooth", { field: "options.smooth", applies: inViews("search") }),
};
