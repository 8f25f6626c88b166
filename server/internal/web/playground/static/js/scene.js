// The question on the page. A scene is plain data, so it can be cloned for undo and kept in the browser's history.

import { cellAt, indexOf, sameCell } from "./geometry.js";

/** @import { Cell, Offset, Shape } from "./geometry.js" */

/**
 * @typedef {Offset & {cost?: number, clear?: Offset[]}} Move
 * @typedef {{from: Cell, to: Cell, cost?: number}} Link
 * @typedef {{value: number, weight?: number, wall?: boolean, exits?: Offset[]}} Terrain
 * @typedef {keyof typeof ALGORITHMS} Algorithm
 * @typedef {(typeof MOVE_SETS)[number]} MoveSet
 * @typedef {(typeof VIEWS)[number]} View
 *
 * @typedef {object} Ground
 * @property {Uint8Array | Float64Array} cells values that `terrain` can reprice, or real weights with Infinity for a wall
 * @property {Float64Array} [heights]
 * @property {Link[]} links
 * @property {object} [frame] only carried along
 * @typedef {Shape & Ground} Board
 *
 * @typedef {object} Rules
 * @property {MoveSet} [moveSet] absent when `moves` is in use. On hexes, orthogonal stands for the six neighbours.
 * @property {Move[]} moves
 * @property {string} corners
 * @property {number} stepCost
 * @property {{cost: number, costPer90: number, maxAngle: number, minRun: number, maxRun: number}} turns
 * @property {Terrain[]} terrain
 * @property {Cell[]} blocked
 * @property {Cell[]} occupied
 * @property {number} agentRadius
 * @property {number} agentSize
 * @property {{distance: number, weight: number}} margin
 * @property {string} charge
 * @property {{maxUp?: number, maxDown?: number, costUp: number, costDown: number}} climb
 *
 * @typedef {object} Query
 * @property {Cell} start
 * @property {Cell[]} goals
 * @property {Offset} [startHeading]
 * @property {Offset} [goalHeading]
 * @property {number} [maxCost]
 * @property {boolean} [closest]
 * @property {number} [snap]
 *
 * @typedef {object} Scene
 * @property {Board} board
 * @property {Rules} rules
 * @property {Query} query
 * @property {View} view what is asked of the server
 * @property {Algorithm[]} algorithms one, or two to compare
 * @property {boolean} smooth
 * @property {number} units how many walk in a crowd
 */

export const WALL = 0;
export const OPEN = 1;
export const DEFAULT_UNITS = 300;

// The most that fits in one request, and on one canvas.
const MAX_CELLS = 4096 * 4096;
const MAX_SIDE = 16384;

export const ALGORITHMS = { ALGORITHM_A_STAR: "A*", ALGORITHM_DIJKSTRA: "Dijkstra", ALGORITHM_BFS: "BFS" };
export const CORNERS = ["CORNERS_BOTH_OPEN", "CORNERS_ONE_OPEN", "CORNERS_ANY"];
export const CHARGES = ["CHARGE_ENTERED", "CHARGE_MEAN"];
export const VIEWS = /** @type {const} */ (["search", "range", "flow", "crowd"]);
export const MOVE_SETS = /** @type {const} */ ([
  "MOVE_SET_ORTHOGONAL", "MOVE_SET_OCTILE", "MOVE_SET_KING", "MOVE_SET_KNIGHT", "MOVE_SET_DEATH_KNIGHT", "MOVE_SET_ANY_ANGLE",
]);

/** @returns {Rules} */
export function defaultRules() {
  return {
    moveSet: MOVE_SETS[0],
    moves: [],
    corners: CORNERS[0],
    stepCost: 1,
    turns: { cost: 0, costPer90: 0, maxAngle: 180, minRun: 0, maxRun: 0 },
    terrain: [],
    blocked: [],
    occupied: [],
    agentRadius: 0,
    agentSize: 0,
    margin: { distance: 0, weight: 0 },
    charge: CHARGES[0],
    climb: { maxUp: undefined, maxDown: undefined, costUp: 0, costDown: 0 },
  };
}

/** @type {(width: number, height: number) => Board} */
export function openBoard(width, height) {
  const fits = [width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE);
  if (!fits || width * height > MAX_CELLS) {
    throw new Error(`The playground cannot show a board of ${width} × ${height}. It takes 1 to 4096 × 4096 cells, up to ${MAX_SIDE} on a side.`);
  }
  const cells = new Uint8Array(width * height).fill(OPEN);
  return { width, height, cells, layout: "LAYOUT_SQUARE", wrapRows: false, wrapCols: false, links: [] };
}

/** @returns {Scene} */
export function blankScene() {
  const [board, rules] = [openBoard(24, 16), defaultRules()];
  return { board, rules, query: queryBetween(board, rules, {}), view: "search", algorithms: ["ALGORITHM_A_STAR"], smooth: false, units: DEFAULT_UNITS };
}

/** @type {(board: Board) => boolean} */
export const hasRealWeights = ({ cells }) => cells instanceof Float64Array;

/** @type {(scene: Scene) => number} */
export const bytesIn = ({ board }) => board.cells.byteLength + (board.heights?.byteLength ?? 0);

/** @type {(rules: Rules) => boolean} */
export const limitsRuns = ({ turns }) => turns.minRun > 0 || turns.maxRun > 0;

/** @type {(rules: Rules) => boolean} */
export const turnsMatter = (rules) => rules.turns.cost > 0 || rules.turns.costPer90 > 0 || rules.turns.maxAngle < 180 || limitsRuns(rules);

/** @type {(rules: Rules) => boolean} */
export const hasCorners = ({ moveSet }) => moveSet === "MOVE_SET_OCTILE" || moveSet === "MOVE_SET_KING";

/** @type {(rules: Rules) => boolean} */
export const isAnyAngle = ({ moveSet }) => moveSet === "MOVE_SET_ANY_ANGLE";

/**
 * Gives the weight that a cell's value has under the rules; Infinity for a wall.
 * @type {(scene: {board: Board, rules: Rules}) => (value: number) => number}
 */
export function weigher({ board, rules }) {
  if (hasRealWeights(board)) return (weight) => weight;
  const table = Float64Array.from({ length: 256 }, (_, value) => (value === WALL ? Infinity : value));
  for (const { value, weight, wall } of rules.terrain) table[value] = wall ? Infinity : (weight ?? table[value]);
  return (value) => table[value];
}

/** @type {(scene: Scene, cell: Cell) => number} */
export function weightAt(scene, cell) {
  if (scene.rules.blocked.some((blocked) => sameCell(blocked, cell))) return Infinity;
  return weigher(scene)(scene.board.cells[indexOf(scene.board, cell)]);
}

/**
 * The only moves that leave a cell, for each one-way value.
 * @type {(rules: Rules) => Map<number, Offset[]>}
 */
export const exitsByValue = ({ terrain }) => new Map(terrain.flatMap(({ value, exits }) => (exits ? [[value, exits]] : [])));

/**
 * Asks for a path between the first and last open cells, unless the ends are given.
 * @type {(board: Board, rules: Rules, ends: {start?: Cell, goals?: Cell[]}) => Query}
 */
export function queryBetween(board, rules, { start, goals }) {
  const weigh = weigher({ board, rules });
  const isOpen = (/** @type {number} */ value) => weigh(value) < Infinity;
  return {
    start: start ?? cellAt(board, Math.max(board.cells.findIndex(isOpen), 0)),
    goals: goals?.length ? goals : [cellAt(board, Math.max(board.cells.findLastIndex(isOpen), 0))],
  };
}

/**
 * The ends that the scene's view has a use for.
 * @type {(scene: Scene) => {cell: Cell, letter: "S" | "G", heading?: Offset}[]}
 */
export function endsOf({ view, query }) {
  const start = { cell: query.start, letter: /** @type {const} */ ("S"), heading: query.startHeading };
  const goals = query.goals.map((cell) => ({ cell, letter: /** @type {const} */ ("G"), heading: view === "crowd" ? undefined : query.goalHeading }));
  return { search: [start, ...goals], range: [start], flow: goals, crowd: goals }[view];
}

/**
 * Forgets the rules that are made of offsets, which mean other directions on another layout.
 * @param {Scene} scene
 */
export function forgetOffsets({ rules, query }) {
  Object.assign(rules, { moveSet: MOVE_SETS[0], moves: [] });
  Object.assign(query, { startHeading: undefined, goalHeading: undefined });
}
