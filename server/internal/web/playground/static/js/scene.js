// The question on the page, and the request that asks it.

/**
 * @typedef {{row: number, col: number}} Cell
 * @typedef {{dRow: number, dCol: number}} Offset
 * @typedef {Offset & {cost?: number, clear?: Offset[]}} Move
 * @typedef {{width: number, height: number, cells: Uint8Array}} Board
 * @typedef {keyof typeof ALGORITHMS} Algorithm
 * @typedef {keyof typeof MOVE_SETS} MoveSet
 *
 * @typedef {object} Rules
 * @property {MoveSet} [moveSet] absent when `moves` is in use
 * @property {Move[]} moves
 * @property {string} corners
 * @property {number} stepCost
 * @property {{cost: number, costPer90: number, maxAngle: number}} turns
 * @property {{value: number, weight?: number, wall?: boolean}[]} terrain
 * @property {Cell[]} blocked
 * @property {Cell[]} occupied
 * @property {number} agentRadius
 * @property {number} agentSize
 * @property {{distance: number, weight: number}} margin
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
 * @typedef {{board: Board, rules: Rules, query: Query, algorithms: Algorithm[]}} Scene
 */

export const WALL = 0;
export const OPEN = 1;

// The most that fits in one request, and on one canvas.
const MAX_CELLS = 4096 * 4096;
const MAX_SIDE = 16384;

export const ALGORITHMS = { ALGORITHM_A_STAR: "A*", ALGORITHM_DIJKSTRA: "Dijkstra", ALGORITHM_BFS: "BFS" };
export const CORNERS = ["CORNERS_BOTH_OPEN", "CORNERS_ONE_OPEN", "CORNERS_ANY"];

/**
 * Whether a move set has a move of so many rows and columns, either way.
 * @satisfies {Record<string, (rows: number, cols: number) => boolean>}
 */
export const MOVE_SETS = {
  MOVE_SET_ORTHOGONAL: (rows, cols) => rows + cols === 1,
  MOVE_SET_OCTILE: (rows, cols) => Math.max(rows, cols) === 1,
  MOVE_SET_KING: (rows, cols) => Math.max(rows, cols) === 1,
  MOVE_SET_KNIGHT: (rows, cols) => rows * cols === 2,
  MOVE_SET_DEATH_KNIGHT: (rows, cols) => (rows === 2 && cols === 1) || (rows === 0 && cols === 2),
};

/** @returns {Rules} */
export function defaultRules() {
  return {
    moveSet: "MOVE_SET_ORTHOGONAL",
    moves: [],
    corners: CORNERS[0],
    stepCost: 1,
    turns: { cost: 0, costPer90: 0, maxAngle: 180 },
    terrain: [],
    blocked: [],
    occupied: [],
    agentRadius: 0,
    agentSize: 0,
    margin: { distance: 0, weight: 0 },
  };
}

/** @type {(width: number, height: number) => Board} */
export function openBoard(width, height) {
  const fits = [width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE);
  if (!fits || width * height > MAX_CELLS) {
    throw new Error(`The playground cannot show a board of ${width} × ${height}. It takes 1 to 4096 × 4096 cells, up to ${MAX_SIDE} on a side.`);
  }
  return { width, height, cells: new Uint8Array(width * height).fill(OPEN) };
}

/** @type {(board: {width: number}, cell: Cell) => number} */
export const indexOf = ({ width }, { row, col }) => row * width + col;

/** @type {(board: {width: number}, index: number) => Cell} */
export const cellAt = ({ width }, index) => ({ row: Math.floor(index / width), col: index % width });

/** @type {(board: Board, cell: Cell) => boolean} */
export const contains = ({ width, height }, { row, col }) => row >= 0 && row < height && col >= 0 && col < width;

/** @type {(a: Cell, b: Cell) => boolean} */
export const sameCell = (a, b) => a.row === b.row && a.col === b.col;

/** @type {(rules: Rules) => boolean} */
export const turnsMatter = ({ turns }) => turns.cost > 0 || turns.costPer90 > 0 || turns.maxAngle < 180;

/** @type {(rules: Rules) => boolean} */
export const hasCorners = ({ moveSet }) => moveSet === "MOVE_SET_OCTILE" || moveSet === "MOVE_SET_KING";

/**
 * The weight of each cell value under the rules; Infinity for a wall.
 * @param {Rules} rules
 */
export function weights({ terrain }) {
  const table = Array.from({ length: 256 }, (_, value) => (value === WALL ? Infinity : value));
  for (const { value, weight } of terrain) table[value] = weight ?? Infinity;
  return table;
}

/**
 * Asks for a path between the first and last open cells, unless the ends are given.
 * @param {Board} board
 * @param {Rules} rules
 * @param {{start?: Cell, goals?: Cell[]}} [ends]
 * @returns {Query}
 */
export function queryBetween(board, rules, { start, goals } = {}) {
  const table = weights(rules);
  const isOpen = (/** @type {number} */ value) => table[value] < Infinity;
  return {
    start: start ?? cellAt(board, Math.max(board.cells.findIndex(isOpen), 0)),
    goals: goals?.length ? goals : [cellAt(board, Math.max(board.cells.findLastIndex(isOpen), 0))],
  };
}

/**
 * The scene as the body of Solve or Trace, with defaults left out so that it reads well.
 * @param {Scene} scene
 * @param {object} [grid] the board in another form than bytes
 */
export function toRequest({ board, rules, query, algorithms }, grid) {
  const { goals, closest, ...rest } = query;
  const defaults = defaultRules();
  return {
    grid: grid ?? { width: board.width, height: board.height, cells: board.cells.toBase64() },
    rules: {
      ...changed(rules, defaults),
      ...(!hasCorners(rules) && { corners: undefined }),
      turns: turnsMatter(rules) ? changed(rules.turns, defaults.turns) : undefined,
    },
    query: { ...rest, ...(goals.length === 1 ? { goal: goals[0] } : { goals }), closest: closest || undefined },
    options: { algorithm: algorithms[0] },
  };
}

/** @type {(values: object, defaults: Record<string, unknown>) => object} */
function changed(values, defaults) {
  const differs = (/** @type {[string, unknown]} */ [name, value]) => JSON.stringify(value) !== JSON.stringify(defaults[name]);
  return Object.fromEntries(Object.entries(values).filter(differs));
}
